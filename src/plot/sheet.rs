//! The numbers that a figure plots, as tables.

use super::{Chart, CornerPlot, Figure, Layer, Mark};
use crate::analysis::density::PROBABILITIES;
use crate::data::{Column, Table, Values};
use crate::math::stats::{extent, significant};
use crate::project::wording::Cells;
use std::ops::Range;

/// One series of a figure.
pub struct Sheet {
    pub title: String,
    pub table: Table,
}

impl Sheet {
    fn new(title: &str, columns: Vec<(&str, Vec<f64>)>) -> Self {
        let n_rows = columns.iter().map(|column| column.1.len()).min().unwrap_or(0);
        let column = |(name, mut values): (&str, Vec<f64>)| {
            values.truncate(n_rows);
            Column::numbers(name, values)
        };
        Self { title: title.to_owned(), table: Table { columns: columns.into_iter().map(column).collect() } }
    }

    /// Some of the rows, with enough digits to tell the values of a column apart.
    pub fn cells(&self, rows: Range<usize>) -> Cells {
        let rows = rows.start.min(self.table.n_rows())..rows.end.min(self.table.n_rows());
        let mut cells = vec![Vec::new(); rows.len()];
        for column in &self.table.columns {
            let Values::Numbers(values) = &column.values else { continue };
            let (low, high) = extent(values);
            let shared_digits = (low.abs().max(high.abs()) / (high - low)).log10().min(10.0) as usize;
            for (row, &value) in cells.iter_mut().zip(&values[rows.clone()]) {
                let (exact, rounded) = (value.to_string(), significant(value, 5 + shared_digits));
                row.push(match value.is_nan() {
                    true => "–".to_owned(),
                    false if exact.len() <= rounded.len().max(8) => exact,
                    false => rounded,
                });
            }
        }
        (self.table.columns.iter().map(|column| column.name.clone()).collect(), cells)
    }
}

impl Figure {
    pub fn sheets(&self) -> Vec<Sheet> {
        match self {
            Self::Chart(chart) => of_chart(chart),
            Self::Corner(plot) => of_corner(plot),
        }
    }
}

/// The data come first.
fn of_chart(chart: &Chart) -> Vec<Sheet> {
    let is_data = |layer: &Layer| matches!(layer.mark, Mark::Points { .. } | Mark::Histogram { .. });
    let sheets = chart.panels.iter().flat_map(|panel| {
        let (data, rest): (Vec<&Layer>, Vec<&Layer>) = panel.layers.iter().partition(|layer| is_data(layer));
        data.into_iter().chain(rest).filter_map(|layer| of_layer(layer, &chart.x.label, &panel.y.label))
    });
    sheets.collect()
}

fn of_layer(layer: &Layer, across: &str, up: &str) -> Option<Sheet> {
    let (mut title, numbered): (_, Vec<String>);
    title = layer.label.as_deref().unwrap_or(up);
    let row_numbers = layer.rows.iter().map(|found| found.rows.iter().map(|row| (row + 1) as f64).collect());
    let mut columns: Vec<(&str, Vec<f64>)> = row_numbers.map(|numbers| ("Row", numbers)).collect();
    let mut add = |name, values: &[f64]| columns.push((name, values.to_vec()));
    match &layer.mark {
        Mark::Points { x, y, errors } => {
            add(across, x);
            add(up, y);
            errors.iter().for_each(|errors| add("Error", errors));
        }
        Mark::Rings { x, y } | Mark::Line { x, y } => {
            add(across, x);
            add(up, y);
        }
        Mark::Spans { x, errors, .. } => {
            title = "Errors in x";
            add(across, x);
            add("Error", errors);
        }
        Mark::Bundle { x, ys } => {
            numbered = (1..=ys.len()).map(|number| format!("Curve {number}")).collect();
            add(across, x);
            numbered.iter().zip(ys).for_each(|(name, y)| add(name, y));
        }
        Mark::Band { x, low, high } => {
            add(across, x);
            add("Lower edge", low);
            add("Upper edge", high);
        }
        Mark::Histogram { edges, heights, .. } => {
            add("From", edges);
            add("To", edges.get(1..)?);
            add(up, heights);
        }
        Mark::HorizontalRule(_) | Mark::VerticalRule(_) if layer.label.is_none() => return None,
        Mark::HorizontalRule(y) => add(up, &[*y]),
        Mark::VerticalRule(x) => add(across, &[*x]),
        Mark::Window(from, to) => add(across, &[*from, *to]),
        Mark::Marker(..) | Mark::Stretches(_) | Mark::Labels { .. } => return None,
        Mark::Heat(heat) => {
            let place = |idx: usize| heat.place((idx % heat.size()) as f64, (idx / heat.size()) as f64);
            let (x, y): (Vec<f64>, Vec<f64>) = (0..heat.values.len()).map(place).unzip();
            add(across, &x);
            add(up, &y);
            add(title, &heat.values);
        }
    }
    Some(Sheet::new(title, columns))
}

fn of_corner(plot: &CornerPlot) -> Vec<Sheet> {
    let mut sheets = Vec::new();
    let mut add = |label: &str, what: &str, columns| {
        let title = if label.is_empty() { what.to_owned() } else { format!("{what} ({label})") };
        sheets.push(Sheet::new(&title, columns));
    };
    for quantity in &plot.quantities {
        let name = quantity.name.as_str();
        let marginals = plot.clouds.iter().filter_map(|cloud| {
            let marginal = cloud.corner.marginal(name)?;
            let some = |values: &[f64]| values.iter().copied().step_by(8).collect();
            Some((&cloud.label, (some(&marginal.grid()), some(&marginal.density))))
        });
        let bells = plot.gaussians.iter().filter_map(|found| Some((&found.label, found.bell(name)?)));
        for (label, (values, density)) in marginals.chain(bells) {
            add(label, &format!("Density of {name}"), vec![(name, values), ("Density", density)]);
        }
    }
    for (idx, y) in plot.quantities.iter().enumerate() {
        for (x, cloud) in plot.quantities[..idx].iter().flat_map(|x| plot.clouds.iter().map(move |c| (x, c)))
        {
            let Some(regions) = cloud.corner.outlines(&x.name, &y.name) else { continue };
            let mut columns = ["Probability", "Outline", &x.name, &y.name].map(|name| (name, Vec::new()));
            for (rings, probability) in regions.iter().zip(PROBABILITIES) {
                for (ring, number) in rings.iter().zip(1..) {
                    for row in ring.iter().map(|&[x, y]| [probability, f64::from(number), x, y]) {
                        columns.iter_mut().zip(row).for_each(|(column, value)| column.1.push(value));
                    }
                }
            }
            add(&cloud.label, &format!("Contours of {} and {}", x.name, y.name), columns.into());
        }
    }
    let truths = plot.quantities.iter().filter_map(|found| Some((found.name.as_str(), vec![found.truth?])));
    if truths.clone().next().is_some() {
        add("", "True values", truths.collect());
    }
    sheets
}
