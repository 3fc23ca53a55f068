//! The data beside the curves that sets of parameter values give, as plain numbers.

use super::summary::QUANTILES;
use crate::math::Points;
use crate::math::stats::Sorted;
use crate::model::{Abscissa, Family, Model, Observations};

/// The most points of a curve for each draw, when it is known only at the rows.
const MAX_ROW_VALUES: usize = 2_000_000;
const GRID_RANGE: std::ops::RangeInclusive<usize> = 400..=2400;

pub struct Curves {
    pub x_label: String,
    pub y_label: String,
    pub data: Data,
    pub grid: Vec<f64>,
    /// The curve on the grid, for each set of values.
    pub lines: Vec<Vec<f64>>,
    /// Named terms of the first curve.
    pub components: Vec<(String, Vec<f64>)>,
    /// Whether the curve means anything between the points of the grid.
    pub is_smooth: bool,
}

pub enum Data {
    /// The errors and the residuals, in units of those errors, are for the first set of values.
    Points {
        x: Vec<f64>,
        y: Vec<f64>,
        errors: Option<Vec<f64>>,
        residuals: Vec<f64>,
    },
    Histogram(Histogram),
}

pub struct Histogram {
    pub edges: Vec<f64>,
    pub counts: Vec<f64>,
}

impl Curves {
    /// `x` names the column that the user wants on the x axis. There may be no sets of values.
    pub fn of(model: &Model, observations: &Observations, x: Option<&str>, sets: &Points) -> Self {
        let (column, is_smooth) = match observations.abscissa(x) {
            Abscissa::Histogram => return Self::over_histogram(observations, sets),
            Abscissa::Smooth(column) => (Some(column), true),
            Abscissa::Rows(column) => (column, false),
        };
        let y = observations.values.clone();
        let x = column.map_or_else(
            || (1..=y.len()).map(|row| row as f64).collect(),
            |column| model.column_values(column),
        );
        let mut curves = Self::bare(
            column.map_or("Row", |column| &model.parts.columns[column].label),
            observations.label,
            Data::Histogram(Histogram::new(&[], [None; 2], false)),
        );
        let (grid, first) = (grid_over(&x), sets.iter().next());
        if let Some((column, mut machine)) = column
            .filter(|_| is_smooth)
            .and_then(|column| Some((column, observations.curve_on_grid(column, &grid)?)))
        {
            curves.lines = sets.iter().map(|set| machine.run(set).to_vec()).collect();
            let components = first.iter().flat_map(|set| {
                let machines = observations.components_on_grid(column, &grid).into_iter();
                machines.map(|(name, mut machine)| (name.to_owned(), machine.run(set).to_vec()))
            });
            curves.components = components.collect();
            curves.grid = grid;
        } else {
            let mut order: Vec<usize> = (0..x.len()).collect();
            order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
            let mut machine = observations.curve_at_rows();
            let line = |set| {
                let values = machine.run(set);
                order.iter().map(|&row| values[row]).collect()
            };
            curves.lines = sets.iter().take((MAX_ROW_VALUES / x.len()).max(1)).map(line).collect();
            (curves.grid, curves.is_smooth) = (order.iter().map(|&row| x[row]).collect(), false);
        }
        let errors = first.map(|set| observations.moments().run(set)[y.len()..].to_vec());
        curves.data = Data::Points {
            residuals: first.map_or(Vec::new(), |set| residuals(observations, set)),
            errors,
            x,
            y,
        };
        curves
    }

    /// For a model with no `~` likelihood: the columns that it uses, with no curve.
    pub fn of_columns(model: &Model) -> Option<Self> {
        let columns = &model.parts.columns;
        let (first, x) = (columns.first()?, model.column_values(0));
        Some(match columns.get(1).filter(|second| second.rows == first.rows) {
            Some(second) => Self::of_points(&first.label, &second.label, x, model.column_values(1)),
            None => Self::of_events(&first.label, &x),
        })
    }

    pub fn of_points(x_label: &str, y_label: &str, x: Vec<f64>, y: Vec<f64>) -> Self {
        Self::bare(x_label, y_label, Data::Points { x, y, errors: None, residuals: Vec::new() })
    }

    pub fn of_events(label: &str, values: &[f64]) -> Self {
        Self::bare(label, "Count", Data::Histogram(Histogram::new(values, [None; 2], false)))
    }

    fn bare(x_label: &str, y_label: &str, data: Data) -> Self {
        let (x_label, y_label) = (x_label.to_owned(), y_label.to_owned());
        Self {
            x_label,
            y_label,
            data,
            grid: Vec::new(),
            lines: Vec::new(),
            components: Vec::new(),
            is_smooth: true,
        }
    }

    fn over_histogram(observations: &Observations, sets: &Points) -> Self {
        let histogram = Histogram::of(observations);
        let lines = histogram
            .expected(observations)
            .map_or(Vec::new(), |expected| sets.iter().map(expected).collect());
        let grid = histogram.edges.windows(2).map(|pair| f64::midpoint(pair[0], pair[1])).collect();
        Self { grid, lines, ..Self::bare(observations.label, "Count", Data::Histogram(histogram)) }
    }

    /// The curves' `QUANTILES` at each point of the grid.
    pub fn quantiles(&self) -> [Vec<f64>; 5] {
        let at = |idx: usize| {
            let values: Vec<f64> =
                self.lines.iter().map(|line| line[idx]).filter(|value| value.is_finite()).collect();
            let sorted = Sorted::new(&values, None);
            QUANTILES.map(|p| sorted.quantile(p))
        };
        let rows: Vec<[f64; 5]> = (0..self.grid.len()).map(at).collect();
        std::array::from_fn(|which| rows.iter().map(|row| row[which]).collect())
    }
}

/// (observed − mean) / sd for each row.
pub(super) fn residuals(observations: &Observations, parameters: &[f64]) -> Vec<f64> {
    let mut moments = observations.moments();
    let (means, sds) = moments.run(parameters).split_at(observations.values.len());
    observations
        .values
        .iter()
        .zip(means.iter().zip(sds))
        .map(|(y, (mean, sd))| if y == mean { 0.0 } else { (y - mean) / sd })
        .collect()
}

fn extent(values: &[f64]) -> (f64, f64) {
    values
        .iter()
        .filter(|x| x.is_finite())
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &x| (low.min(x), high.max(x)))
}

/// Even steps over the data, joined by even ratios where the data span decades, as they may on a log axis.
fn grid_over(x: &[f64]) -> Vec<f64> {
    let ((low, high), n) = (extent(x), (2 * x.len()).clamp(*GRID_RANGE.start(), *GRID_RANGE.end()));
    let mut grid: Vec<f64> = (0..=n).map(|idx| low + (high - low) * idx as f64 / n as f64).collect();
    if low > 0.0 && high > 100.0 * low {
        grid.extend((1..200).map(|idx| low * (high / low).powf(f64::from(idx) / 200.0)));
        grid.sort_by(f64::total_cmp);
    }
    grid
}

impl Histogram {
    pub(super) fn of(observations: &Observations) -> Self {
        let is_discrete = matches!(observations.likelihood.family, Family::Rows(distribution) if distribution.is_discrete());
        Self::new(&observations.values, observations.window(), is_discrete)
    }

    /// Values that come in steps, such as clock ticks, get bins of a whole number of steps.
    fn new(values: &[f64], window: [Option<f64>; 2], is_discrete: bool) -> Self {
        let (least, greatest) = extent(values);
        if least > greatest {
            return Self { edges: vec![0.0, 1.0], counts: vec![0.0] };
        }
        let (mut low, mut high) = (window[0].unwrap_or(least), window[1].unwrap_or(greatest));
        let mut width = (high - low) / (3.0 * (values.len() as f64).sqrt()).clamp(5.0, 200.0).round();
        let tick = if is_discrete { Some(1.0) } else { tick(values) };
        if let Some(tick) = tick.filter(|&tick| tick > width / 200.0) {
            width = (width / tick).round().max(1.0) * tick;
            (low, high) = (least - ((least - low) / tick).floor() * tick - tick / 2.0, high + tick / 2.0);
        }
        if !width.is_normal() {
            (low, high, width) = (least - 0.5, least + 0.5, 1.0);
        }
        let n_bins = (((high - low) / width - 1e-9).ceil() as usize).clamp(1, 1000);
        let mut counts = vec![0.0; n_bins];
        values
            .iter()
            .filter(|x| x.is_finite())
            .for_each(|x| counts[(((x - low) / width) as usize).min(n_bins - 1)] += 1.0);
        Self { edges: (0..=n_bins).map(|idx| low + width * idx as f64).collect(), counts }
    }

    /// A function from the parameters to the count expected in each bin.
    pub(super) fn expected(
        &self,
        observations: &Observations,
    ) -> Option<impl FnMut(&[f64]) -> Vec<f64> + use<>> {
        let (low, width) = (self.edges[0], self.edges[1] - self.edges[0]);
        let is_discrete = matches!(observations.likelihood.family, Family::Rows(distribution) if distribution.is_discrete());
        let n_parts = if is_discrete { (width as usize).clamp(1, 100) } else { 16 };
        let step = width / n_parts as f64;
        let grid: Vec<f64> =
            (0..self.counts.len() * n_parts).map(|idx| low + (idx as f64 + 0.5) * step).collect();
        let mut rate = observations.rate_on_grid(&grid)?;
        Some(move |parameters: &[f64]| {
            rate.run(parameters).chunks(n_parts).map(|parts| parts.iter().sum::<f64>() * step).collect()
        })
    }
}

/// The step that the values come in, if many of them repeat.
fn tick(values: &[f64]) -> Option<f64> {
    let mut some: Vec<f64> = values.iter().copied().filter(|x| x.is_finite()).take(5000).collect();
    let n = some.len();
    some.sort_unstable_by(f64::total_cmp);
    some.dedup();
    some.windows(2).map(|pair| pair[1] - pair[0]).min_by(f64::total_cmp).filter(|_| 4 * some.len() < 3 * n)
}
