//! First choices for a table, from the names and values of its columns.

use super::{Background, Residuals, Scatter, Template, curves, events};
use crate::data::{Column, Table, Values};
use std::collections::BTreeSet;

const MAX_GROUPS: usize = 20;

fn cells(column: &Column) -> Option<&[f64]> {
    let Values::Numbers(cells) = &column.values else { return None };
    cells.iter().any(|cell| cell.is_finite()).then_some(cells)
}

/// The columns that hold any number.
pub fn numeric_columns(table: &Table) -> Vec<&Column> {
    table.columns.iter().filter(|column| cells(column).is_some()).collect()
}

/// The columns that sort the rows into a few groups.
pub fn group_columns(table: &Table) -> Vec<&Column> {
    fn is_few<T: Ord>(values: impl ExactSizeIterator<Item = Option<T>>) -> bool {
        let (limit, mut seen) = (MAX_GROUPS.min(values.len() / 2), BTreeSet::new());
        let mut values = values;
        values.all(|value| value.is_some_and(|value| !seen.insert(value) || seen.len() <= limit))
            && seen.len() > 1
    }
    let is_grouping = |column: &&Column| match &column.values {
        Values::Text(cells) => is_few(cells.iter().map(Some)),
        Values::Numbers(cells) => {
            is_few(cells.iter().map(|&cell| (cell.fract() == 0.0 || cell.is_nan()).then_some(cell as i64)))
        }
    };
    table.columns.iter().filter(is_grouping).collect()
}

/// Whether this name marks the error bars of any column, or of one of these in particular.
fn is_error(name: &str, of: &[&str]) -> bool {
    let name = name.to_lowercase();
    let is_marked = |other: &&str| {
        let other = other.to_lowercase();
        let mark = name.strip_prefix(&other).or(name.strip_suffix(&other)).map(|mark| mark.trim_matches('_'));
        mark.is_some_and(|mark| ["d", "e", "s", "u", "δ", "σ", "sd", "std", "delta"].contains(&mark))
    };
    of.iter().any(is_marked)
        || ["err", "sigma", "uncert", "stdev", "fehler"].iter().any(|word| name.contains(word))
        || ["sd", "std", "unc", "σ", "dx", "dy"].contains(&name.as_str())
}

impl Template {
    /// None if the table has no numbers.
    pub fn guess(position: usize, table: &Table) -> Option<Self> {
        let columns = numeric_columns(table);
        let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        let (errors, values): (Vec<usize>, Vec<usize>) =
            (0..names.len()).partition(|&idx| idx > 0 && is_error(names[idx], &names));
        let (x, y) = (*values.first()?, values.get(1).copied());
        // Error bars are named after their column, or else follow it.
        let owner = |error: usize| {
            let is_named = |&&idx: &&usize| {
                names[error].split('_').any(|word| word == names[idx]) || {
                    let rest = names[error].replacen(names[idx], "", 1);
                    rest != names[error] && (rest.len() <= 2 || is_error(&rest, &[]))
                }
            };
            values.iter().find(is_named).or(values.iter().rfind(|&&idx| idx < error)).copied()
        };
        let error_of = |idx: Option<usize>| {
            errors
                .iter()
                .find(|&&error| idx.is_some() && owner(error) == idx)
                .map(|&error| names[error].to_owned())
        };
        let (mut dx, mut dy, y_column) = (error_of(Some(x)), error_of(y), columns[y.unwrap_or(x)]);
        if y.is_none() {
            dy = dx.take();
        }
        let is_whole =
            cells(y_column)?.iter().all(|&cell| cell.is_nan() || cell >= 0.0 && cell.fract() == 0.0);
        let is_count =
            is_whole && ["count", "events"].iter().any(|word| y_column.label().to_lowercase().contains(word));
        let is_rising = cells(columns[x])?.is_sorted_by(|a, b| a <= b || a.is_nan() || b.is_nan());
        let is_lifetime = names[x].to_lowercase().contains("life") && !is_rising;
        let shape = match y {
            None if dy.is_some() => &curves::CONSTANT,
            None if is_rising => &events::BURST,
            Some(_) if !is_lifetime => &curves::LINE,
            _ => &events::LIFETIMES,
        };
        let template = Self {
            table: position,
            count: 0,
            background: Background::None,
            has_dips: false,
            range: [None; 2],
            x: names[x].to_owned(),
            y: y_column.name.clone(),
            scatter: match dy {
                Some(_) => Scatter::Bars,
                None if is_count => Scatter::Counts,
                None => Scatter::Unknown,
            },
            group: None,
            residuals: Residuals::Independent,
            calibration: None,
            shape,
            dx,
            dy,
        };
        Some(template.with_shape(shape))
    }
}
