//! The data beside the curves that sets of parameter values give, as plain numbers.

mod cycle;
mod data;
mod histogram;

pub use cycle::Cycle;
pub use data::{Data, Scatter};
pub use histogram::Histogram;

use super::summary::QUANTILES;
use crate::math::Points;
use crate::math::stats::{Sorted, extent, significant};
use crate::model::engine::Machine;
use crate::model::{Abscissa, Family, Model, Observations};
use std::cell::RefCell;

/// Roughly the nanoseconds that the curves of one figure may take. A dear model gets fewer of them.
const BUDGET: f64 = 2e7;
/// The page's engine is built for size, and takes about this many times as long as a machine's cost says.
pub const PAGE_SLOWDOWN: f64 = 3.0;
const MIN_LINES: usize = 20;
const MIN_GRID: usize = 100;
const GRID_RANGE: std::ops::RangeInclusive<usize> = 400..=1200;

/// One likelihood, made ready once so that each further curve costs a single run of a machine.
pub struct Curves {
    pub x_label: String,
    pub y_label: String,
    pub data: Data,
    /// NaN separates the stretches of different groups.
    pub grid: Vec<f64>,
    pub cycle: Option<Cycle>,
    line: Option<Tracer>,
    components: Vec<(String, Tracer)>,
}

/// How the reader wants the data laid along x.
#[derive(Clone, Copy, Default)]
pub struct Framing<'a> {
    /// The name of the column for the axis.
    pub x: Option<&'a str>,
    /// If the curve is periodic at these parameters, the data are folded on to one period.
    pub folded_at: Option<&'a [f64]>,
    /// The stretch of the axis that is zoomed in on, where curves get a finer grid.
    pub window: Option<(f64, f64)>,
    /// The width of a histogram's bins.
    pub bin_width: Option<f64>,
}

type Trace = dyn FnMut(&[f64]) -> Vec<f64>;

/// A function of the parameters, with its cost in nanoseconds.
struct Tracer(RefCell<Box<Trace>>, f64);

impl Tracer {
    fn of(machine: Machine) -> Self {
        let (cost, mut machine) = (machine.cost(), machine.hastened());
        Self(RefCell::new(Box::new(move |parameters| machine.run(parameters).to_vec())), cost)
    }

    fn at(&self, parameters: &[f64]) -> Vec<f64> {
        self.0.borrow_mut()(parameters)
    }
}

impl Curves {
    pub fn of(model: &Model, observations: &Observations, framing: Framing) -> Self {
        let (column, is_smooth) = match observations.abscissa(framing.x) {
            Abscissa::Histogram => return Self::over_histogram(model, observations, framing.bin_width),
            Abscissa::Smooth(column) => (Some(column), true),
            Abscissa::Rows(column) => (column, false),
        };
        let y = observations.values.clone();
        let count = || observations.rows().map_or_else(|| (0..y.len()).collect(), <[usize]>::to_vec);
        let x = column.map_or_else(
            || count().into_iter().map(|row| (row + 1) as f64).collect(),
            |column| model.column_values(column),
        );
        let error_column = column.and_then(|column| observations.error_column(column));
        let (errors, has_fitted_errors) = observations.error_bars(error_column);
        let (moments, stride) = observations.light_moments();
        let mut scatter = Scatter {
            x_errors: error_column.map(|column| model.column_values(column)),
            x_column: column,
            group_column: observations.group_column(),
            errors: Some(Tracer::of(errors)),
            moments: Some(Tracer::of(moments)),
            n_passed_over: stride - 1,
            offsets: None,
            has_fitted_errors,
            x,
            y,
        };
        let x_label = column.map_or("Row", |column| &model.parts.columns[column].label);
        let mut curves = Self::of_points(x_label, observations.label, Vec::new(), Vec::new());
        let smooth = column.filter(|_| is_smooth);
        if smooth
            .and_then(|column| curves.trace_smoothly(observations, column, &mut scatter, framing))
            .is_none()
        {
            let groups = scatter.group_column.filter(|_| column.is_some() && column != scatter.group_column);
            curves.trace_at_rows(observations, &scatter.x, groups.map(|column| model.column_values(column)));
        }
        Self { data: Data::Points(scatter), ..curves }
    }

    fn trace_smoothly(
        &mut self,
        observations: &Observations,
        column: usize,
        scatter: &mut Scatter,
        Framing { folded_at, window, .. }: Framing,
    ) -> Option<()> {
        let cycle =
            folded_at.and_then(|parameters| Cycle::over(observations, column, &scatter.x, parameters));
        let mut shown = grid_over(if cycle.is_some() { &[0.0, 1.0] } else { &scatter.x }, window);
        let unfolded = |&x: &f64| cycle.map_or(x, |cycle| cycle.at(x));
        let mut grid: Vec<f64> = shown.iter().map(unfolded).collect();
        let mut line = observations.curve_on_grid(column, &grid)?;
        // A dear curve gets a coarser grid, since a band needs a least number of them.
        let excess = PAGE_SLOWDOWN * line.cost() * MIN_LINES as f64 / BUDGET;
        let stride = (excess as usize).min(grid.len() / MIN_GRID);
        if stride > 1 {
            shown = shown.iter().step_by(stride).chain(shown.last()).copied().collect();
            grid = shown.iter().map(unfolded).collect();
            line = observations.curve_on_grid(column, &grid)?;
        }
        self.line = Some(Tracer::of(line));
        let components = observations.components_on_grid(column, &grid).into_iter();
        self.components = components.map(|(name, machine)| (name.to_owned(), Tracer::of(machine))).collect();
        (self.grid, self.cycle) = (shown, cycle);
        scatter.offsets = observations.offsets().map(Tracer::of);
        if scatter.offsets.is_some() {
            self.y_label += " − offset";
        }
        if let Some(cycle) = cycle {
            self.x_label = format!("Phase of {} (period {})", self.x_label, significant(cycle.period, 5));
            scatter.x.iter_mut().for_each(|x| *x = cycle.phase(*x));
            scatter.x_errors.iter_mut().flatten().for_each(|error| *error /= cycle.period);
        }
        Some(())
    }

    fn trace_at_rows(&mut self, observations: &Observations, x: &[f64], groups: Option<Vec<f64>>) {
        let group = |row: usize| groups.as_ref().map_or(0.0, |groups| groups[row]);
        let mut order: Vec<usize> = (0..x.len()).collect();
        order.sort_unstable_by(|&a, &b| group(a).total_cmp(&group(b)).then(x[a].total_cmp(&x[b])));
        let order = order.chunk_by(|&a, &b| group(a) == group(b)).collect::<Vec<_>>().join(&usize::MAX);
        let arranged =
            move |values: &[f64]| order.iter().map(|&row| *values.get(row).unwrap_or(&f64::NAN)).collect();
        self.grid = arranged(x);
        let mut machine = observations.curve_at_rows();
        let cost = machine.cost();
        self.line = Some(Tracer(RefCell::new(Box::new(move |set| arranged(machine.run(set)))), cost));
    }

    fn over_histogram(model: &Model, observations: &Observations, bin_width: Option<f64>) -> Self {
        let histogram = Histogram::of(observations).rebinned(&observations.values, bin_width);
        let line =
            histogram.expected(observations).map(|expected| Tracer(RefCell::new(Box::new(expected)), 0.0));
        let grid: Vec<f64> = histogram.edges.array_windows().map(|&[a, b]| f64::midpoint(a, b)).collect();
        // Only a Poisson process has a rate that is written as a sum of terms.
        let is_process = matches!(observations.likelihood.family, Family::Process);
        let column = model
            .parts
            .columns
            .iter()
            .position(|found| is_process && found.name == observations.likelihood.name);
        let width = histogram.edges[1] - histogram.edges[0];
        let per_bin = |(name, mut rate): (&str, Machine)| {
            let counts = move |set: &[f64]| rate.run(set).iter().map(|rate| rate * width).collect();
            (name.to_owned(), Tracer(RefCell::new(Box::new(counts)), 0.0))
        };
        let rates = column.into_iter().flat_map(|column| observations.components_on_grid(column, &grid));
        let components = rates.map(per_bin).collect();
        Self { grid, line, components, ..Self::bare(observations.label, "Count", Data::Histogram(histogram)) }
    }

    /// For a model with no `~` likelihood: the columns that it uses, with no curve.
    pub fn of_columns(model: &Model, bin_width: Option<f64>) -> Option<Self> {
        let columns = &model.parts.columns;
        let (first, x) = (columns.first()?, model.column_values(0));
        Some(match columns.get(1).filter(|second| second.rows == first.rows) {
            Some(second) => Self::of_points(&first.label, &second.label, x, model.column_values(1)),
            None => Self::of_events(&first.label, &x, bin_width),
        })
    }

    pub fn of_points(x_label: &str, y_label: &str, x: Vec<f64>, y: Vec<f64>) -> Self {
        Self::bare(x_label, y_label, Data::Points(Scatter { x, y, ..Scatter::default() }))
    }

    pub fn of_events(label: &str, values: &[f64], bin_width: Option<f64>) -> Self {
        let histogram = Histogram::new(values, [None; 2], false).rebinned(values, bin_width);
        Self::bare(label, "Count", Data::Histogram(histogram))
    }

    fn bare(x_label: &str, y_label: &str, data: Data) -> Self {
        let (x_label, y_label) = (x_label.to_owned(), y_label.to_owned());
        Self { x_label, y_label, data, grid: Vec::new(), cycle: None, line: None, components: Vec::new() }
    }

    /// The curve on the grid.
    pub fn line(&self, parameters: &[f64]) -> Option<Vec<f64>> {
        self.line.as_ref().map(|line| line.at(parameters))
    }

    /// The curves of the first sets: at most `limit`, and fewer if each takes long.
    pub fn lines(&self, sets: &Points, limit: usize) -> Vec<Vec<f64>> {
        let Some(line) = &self.line else { return Vec::new() };
        traced(sets, limit, line.1, self.grid.len(), &mut |set| line.at(set))
    }

    /// The named terms of the curve.
    pub fn components(&self, parameters: &[f64]) -> impl Iterator<Item = (&str, Vec<f64>)> {
        self.components.iter().map(|(name, tracer)| (name.as_str(), tracer.at(parameters)))
    }

    pub fn has_components(&self) -> bool {
        !self.components.is_empty()
    }

    /// (observed − mean) / sd for each row, or for each bin. It is NaN for a row that is passed over.
    pub fn residuals(&self, parameters: &[f64]) -> Option<Vec<f64>> {
        match &self.data {
            Data::Points(scatter) => {
                let stride = scatter.n_passed_over + 1;
                let y: Vec<f64> = scatter.y.iter().copied().step_by(stride).collect();
                let found = standardised(&y, &scatter.moments.as_ref()?.at(parameters));
                let mut residuals = vec![f64::NAN; scatter.y.len()];
                residuals.iter_mut().step_by(stride).zip(found).for_each(|(place, value)| *place = value);
                Some(residuals)
            }
            Data::Histogram(histogram) => {
                let means = self.line(parameters)?;
                let sds = means.iter().map(|mean| mean.sqrt()).collect();
                Some(standardised(&histogram.counts, &[means, sds].concat()))
            }
        }
    }
}

/// The curves of the first sets, each of `n_points` that take `cost` nanoseconds: at most `limit`, and
/// fewer if that would take long.
pub fn traced(
    sets: &Points,
    limit: usize,
    cost: f64,
    n_points: usize,
    trace: &mut dyn FnMut(&[f64]) -> Vec<f64>,
) -> Vec<Vec<f64>> {
    let affordable = (BUDGET / (PAGE_SLOWDOWN * cost + 30.0 * n_points as f64)) as usize;
    sets.iter().take(limit.min(affordable.max(MIN_LINES))).map(trace).collect()
}

/// The `QUANTILES` of some curves at each point of their grid.
pub fn quantiles(lines: &[Vec<f64>]) -> [Vec<f64>; 5] {
    let at = |idx: usize| {
        let values: Vec<f64> = lines.iter().map(|line| line[idx]).filter(|value| value.is_finite()).collect();
        let sorted = Sorted::new(&values, None);
        QUANTILES.map(|p| sorted.quantile(p))
    };
    let rows: Vec<[f64; 5]> = (0..lines.first().map_or(0, Vec::len)).map(at).collect();
    std::array::from_fn(|which| rows.iter().map(|row| row[which]).collect())
}

/// (observed − mean) / sd for each row.
pub(super) fn residuals(observations: &Observations, parameters: &[f64]) -> Vec<f64> {
    standardised(&observations.values, observations.moments().run(parameters))
}

/// `moments` holds every mean, and then every sd.
fn standardised(values: &[f64], moments: &[f64]) -> Vec<f64> {
    let (means, sds) = moments.split_at(values.len());
    let residual = |(y, (mean, sd)): (&f64, (&f64, &f64))| if y == mean { 0.0 } else { (y - mean) / sd };
    values.iter().zip(means.iter().zip(sds)).map(residual).collect()
}

/// Even steps over the data and over the window, joined by even ratios where the data span decades, as
/// they may on a log axis.
pub fn grid_over(x: &[f64], window: Option<(f64, f64)>) -> Vec<f64> {
    let ((low, high), n) = (extent(x), (2 * x.len()).clamp(*GRID_RANGE.start(), *GRID_RANGE.end()));
    let steps =
        |low: f64, high: f64, n: usize| (0..=n).map(move |idx| low + (high - low) * idx as f64 / n as f64);
    let window = window.map(|(from, to)| (from.max(low), to.min(high))).filter(|(from, to)| from < to);
    let mut grid: Vec<f64> = match window {
        Some((from, to)) => steps(low, high, *GRID_RANGE.start()).chain(steps(from, to, 800)).collect(),
        None => steps(low, high, n).collect(),
    };
    if low > 0.0 && high > 30.0 * low {
        grid.extend((1..200).map(|idx| low * (high / low).powf(f64::from(idx) / 200.0)));
    }
    grid.sort_unstable_by(f64::total_cmp);
    grid
}
