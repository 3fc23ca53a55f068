//! The row of each window, and the totals.

use super::{Column, Plan, Windows};
use crate::lab::Numbers;
use crate::lab::widgets::cell::Cell;
use crate::lab::widgets::compare::{Attempt, chi_squared};
use crate::lab::widgets::run::numbers::numbers;
use crate::lab::widgets::spectrum::Window;
use crate::project::Report;
use crate::project::wording::Cells;

/// The fits as far as they have come.
pub struct Tally {
    pub cells: Cells,
    pub notes: Vec<String>,
    pub numbers: Numbers,
}

impl Windows {
    /// There is an attempt for each of the plan's specs.
    pub fn tally(&self, plan: &Plan, attempts: &[Attempt]) -> Tally {
        let has_truth = plan.windows.iter().any(|window| !window.truth.is_empty());
        let columns: Vec<&Column> =
            self.columns.iter().filter(|column| has_truth || column.source().0.is_some()).collect();
        let (mut rows, mut notes) = (Vec::new(), Vec::from_iter(plan.missing.clone()));
        for (window, attempts) in plan.windows.iter().zip(attempts.chunks(self.n_fits())) {
            let found: Vec<Numbers> = attempts.iter().map(found_by).collect();
            let cell = |column: &&Column| {
                let (fit, name) = column.source();
                Cell::of(name, fit.map_or(&window.truth, |fit| &found[fit]))
            };
            rows.push((window.id.as_str(), window.label.as_str(), Vec::from_iter(columns.iter().map(cell))));
            notes.extend(attempts.iter().filter_map(|attempt| trouble(window, attempt)));
        }
        if columns.iter().any(|column| column.has_total) {
            // Windows that share no channel are independent, so their variances add.
            let total = |(idx, column): (usize, &&Column)| {
                let sum = |term: fn(&Cell) -> f64| match column.has_total {
                    true => rows.iter().map(|row| term(&row.2[idx])).sum(),
                    false => f64::NAN,
                };
                let (value, variance) = (sum(|cell| cell.value), sum(|cell| cell.error * cell.error));
                Cell { name: column.source().1.to_owned(), value, error: variance.sqrt() }
            };
            rows.push(("total", "Total", columns.iter().enumerate().map(total).collect()));
            let overlaps =
                plan.windows.windows(2).filter(|pair| pair[0].channels.end > pair[1].channels.start);
            notes.extend(overlaps.map(|pair| {
                format!(
                    "The windows at {} and {} overlap, so the total may count some channels twice.",
                    pair[0].label, pair[1].label
                )
            }));
        }

        let mut numbers = Numbers::new();
        for (id, _, cells) in &rows {
            for (Column { name, .. }, cell) in columns.iter().zip(cells) {
                numbers
                    .extend([(format!("{id}.{name}"), cell.value), (format!("{id}.{name}.sd"), cell.error)]);
            }
        }
        numbers.retain(|_, value| value.is_finite());
        let header =
            ["Peak".to_owned()].into_iter().chain(columns.iter().map(|column| column.heading.clone()));
        let line = |(_, label, cells): &(_, &str, Vec<Cell>)| {
            [(*label).to_owned()].into_iter().chain(cells.iter().map(Cell::worded)).collect()
        };
        Tally { cells: (header.collect(), rows.iter().map(line).collect()), notes, numbers }
    }
}

fn found_by(attempt: &Attempt) -> Numbers {
    let Some(Ok((model, findings))) = *attempt else { return Numbers::new() };
    let mut found = numbers(&Report { findings: findings.clone(), gallery: None });
    if let Some(value) = chi_squared(model, findings) {
        found.entry("chi_squared".to_owned()).or_insert(value);
    }
    found
}

fn trouble(window: &Window, attempt: &Attempt) -> Option<String> {
    match (*attempt)? {
        Ok((_, findings)) => {
            Some(format!("{}: do not trust this fit. {}", window.label, findings.troubles.first()?))
        }
        Err(message) => Some(format!("{}: the fit could not be run. {message}", window.label)),
    }
}
