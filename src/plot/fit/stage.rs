//! The data of a model or a table, made ready for curves to be drawn over them.

use crate::analysis::curves::{Curves, Data, Scatter};
use crate::data::{Table, Values};
use crate::math::stats::extent;
use crate::model::{Model, Observations};
use crate::plot::{Axis, Layer, Mark, NEUTRAL, Rows};
use crate::project::Dataset;
use std::sync::Arc;

/// The colours before it are those of curves.
const FIRST_GROUP_COLOUR: usize = 2;

/// It borrows nothing, so it can be kept for as long as the model and the data stay the same.
pub struct Stage {
    /// One for each likelihood.
    pub(super) plots: Vec<Plot>,
    pub(super) n_parameters: usize,
}

pub(super) struct Plot {
    pub curves: Curves,
    pub axes: [Axis; 2],
    /// The row behind each point.
    rows: Option<Rows>,
    /// The name of each group, and the positions of its points.
    groups: Vec<(String, Vec<usize>)>,
    absent: Vec<Absent>,
}

/// A row that was excluded when the stage was made.
struct Absent {
    row: usize,
    at: (f64, f64),
    /// The position of a point of the same group.
    fellow: Option<usize>,
}

impl Stage {
    /// `x` names the column that the user wants on the x axis.
    pub fn new(model: &Model, tables: &[Dataset], x: Option<&str>) -> Self {
        Self::build(model, tables, x, None)
    }

    /// With periodic data folded on to the period that these parameters give. None if there are no such data.
    pub fn folded(model: &Model, tables: &[Dataset], x: Option<&str>, parameters: &[f64]) -> Option<Self> {
        let repeats = |found: Observations| Curves::cycle_of(model, &found, x, parameters).is_some();
        model.observations().any(repeats).then(|| Self::build(model, tables, x, Some(parameters)))
    }

    /// Two columns of a table against each other, or a histogram of one. None unless they hold numbers.
    pub fn of_table(tables: &[Dataset], table: usize, x: &str, y: Option<&str>) -> Option<Self> {
        let dataset = tables.get(table)?;
        let contents = dataset.table().ok()?;
        let mut rows = dataset.kept_rows(&contents);
        let column = |name: &str| {
            let column = contents.column(name)?;
            let Values::Numbers(cells) = &column.values else { return None };
            Some((column.label(), cells))
        };
        let picked = |cells: &[f64], rows: &[usize]| rows.iter().map(|&row| cells[row]).collect::<Vec<_>>();
        let (x_label, x) = column(x)?;
        let plot = match y {
            None => Plot::bare(Curves::of_events(x_label, &picked(x, &rows))),
            Some(y) => {
                let (y_label, y) = column(y)?;
                rows.retain(|&row| !x[row].is_nan() && !y[row].is_nan());
                let curves = Curves::of_points(x_label, y_label, picked(x, &rows), picked(y, &rows));
                let absent = |row: usize| Absent { row, at: (x[row], y[row]), fellow: None };
                let absent = excluded_rows(dataset, &contents).into_iter().map(absent).collect();
                Plot { rows: Some(Rows { table, rows }), absent, ..Plot::bare(curves) }
            }
        };
        Some(Self { plots: vec![plot], n_parameters: 0 })
    }

    fn build(model: &Model, tables: &[Dataset], x: Option<&str>, folded_at: Option<&[f64]>) -> Self {
        let plot = |observations: Observations| {
            let mut plot = Plot::bare(Curves::of(model, &observations, x, folded_at));
            plot.trace_rows(model, &observations, tables);
            plot
        };
        let mut plots: Vec<Plot> = model.observations().map(plot).collect();
        if plots.is_empty() {
            plots.extend(Curves::of_columns(model).map(Plot::bare));
        }
        Self { plots, n_parameters: model.parts.parameters.len() }
    }

    pub fn has_components(&self) -> bool {
        self.plots.iter().any(|plot| plot.curves.has_components())
    }

    /// Whether the data were folded from so many periods that they are hard to read any other way.
    pub fn is_best_folded(&self) -> bool {
        self.plots.iter().any(|plot| plot.curves.cycle.is_some_and(|cycle| cycle.n_repeats > 25.0))
    }
}

impl Plot {
    fn bare(curves: Curves) -> Self {
        let mut axes = [Axis::new(&curves.x_label), Axis::new(&curves.y_label)];
        if let (Data::Points(Scatter { x, y, .. }), None) = (&curves.data, curves.cycle) {
            (axes[0].is_log, axes[1].is_log) = (spans_decades(x, 50.0), spans_decades(y, 300.0));
        }
        Self { curves, axes, rows: None, groups: Vec::new(), absent: Vec::new() }
    }

    /// Goes back to the table for what the model does not hold: the names of groups, and excluded rows.
    fn trace_rows(&mut self, model: &Model, observations: &Observations, tables: &[Dataset]) -> Option<()> {
        let Data::Points(scatter) = &self.curves.data else { return None };
        let (columns, observed) = (&model.parts.columns, observations.column()?);
        let (table, rows) = (observed.id.0, &observed.rows);
        let dataset = tables.get(table).filter(|_| rows.len() == scatter.y.len())?;
        self.rows = Some(Rows { table, rows: rows.to_vec() });
        if dataset.excluded.is_empty() && scatter.group_column.is_none() {
            return None;
        }
        // The tables may be newer than the model.
        let contents: Arc<Table> =
            dataset.table().ok().filter(|found| rows.last() < Some(&found.n_rows()))?;
        let values = |column: usize| {
            let (owner, position) = columns[column].id;
            Some(&contents.columns.get(position).filter(|_| owner == table)?.values)
        };
        let group_cells = scatter.group_column.and_then(values);
        let group_name = |row: usize| {
            let cell = match group_cells? {
                Values::Numbers(cells) => cells[row].to_string(),
                Values::Text(cells) => cells[row].clone(),
            };
            Some(format!("{} = {cell}", columns[scatter.group_column?].name))
        };
        let (codes, mut seen) = (scatter.group_column.map(|column| model.column_values(column)), Vec::new());
        for (idx, code) in codes.into_iter().flatten().enumerate() {
            let group = seen.iter().position(|&found| found == code).unwrap_or(seen.len());
            if group == seen.len() {
                self.groups.push((group_name(rows[idx])?, Vec::new()));
                seen.push(code);
            }
            self.groups[group].1.push(idx);
        }

        let mut absent = excluded_rows(dataset, &contents);
        absent.retain(|row| rows.binary_search(row).is_err());
        let cells = |column: usize| match values(column).filter(|_| !absent.is_empty())? {
            Values::Numbers(cells) => Some(absent.iter().map(|&row| cells[row]).collect::<Vec<_>>()),
            Values::Text(_) => None,
        };
        let counted = || Some(absent.iter().map(|row| (row + 1) as f64).collect());
        let (x, y) = (scatter.x_column.map_or_else(counted, cells)?, observations.values_elsewhere(&cells)?);
        for ((&row, x), y) in absent.iter().zip(x).zip(y) {
            let group = group_name(row).and_then(|name| self.groups.iter().find(|group| group.0 == name));
            let x = self.curves.cycle.map_or(x, |cycle| cycle.phase(x));
            self.absent.push(Absent { row, at: (x, y), fellow: group.map(|group| group.1[0]) });
        }
        Some(())
    }

    /// The data as layers. `tables` say which rows are excluded by now. Error bars that depend on
    /// the parameters are drawn only if those are `is_fitted`.
    pub fn data(&self, parameters: Option<&[f64]>, is_fitted: bool, tables: &[Dataset]) -> Vec<Layer> {
        let scatter = match &self.curves.data {
            Data::Points(scatter) => scatter,
            Data::Histogram(bins) => {
                let (edges, heights) = (bins.edges.clone(), bins.counts.clone());
                let mark = Mark::Histogram { edges, heights, is_filled: false };
                return vec![Layer::new(mark, NEUTRAL).label("Data")];
            }
        };
        let errors = match scatter.has_fitted_errors {
            true => parameters.filter(|_| is_fitted).and_then(|parameters| scatter.errors(parameters)),
            false => scatter.errors(&[]),
        };
        let offsets = parameters.and_then(|parameters| scatter.offsets(parameters));
        let offset =
            |idx: Option<usize>| offsets.as_ref().zip(idx).map_or(0.0, |(offsets, idx)| offsets[idx]);
        let y: Vec<f64> = scatter.y.iter().enumerate().map(|(idx, y)| y - offset(Some(idx))).collect();
        let spans =
            scatter.x_errors.clone().map(|errors| Mark::Spans { x: scatter.x.clone(), y: y.clone(), errors });
        let mut layers: Vec<Layer> = spans.map(|mark| Layer::new(mark, NEUTRAL)).into_iter().collect();
        let absent =
            self.absent.iter().map(|found| (found.row, found.at.0, found.at.1 - offset(found.fellow)));
        layers.extend(self.points(&scatter.x, &y, errors.as_deref(), absent.collect(), tables));
        layers
    }

    /// A layer of points for each group, and one of rings for the rows that are excluded. Each of
    /// `absent` is a row with its x and y.
    pub fn points(
        &self,
        x: &[f64],
        y: &[f64],
        errors: Option<&[f64]>,
        mut absent: Vec<(usize, f64, f64)>,
        tables: &[Dataset],
    ) -> Vec<Layer> {
        let excluded =
            self.rows.as_ref().and_then(|rows| Some((&tables.get(rows.table)?.excluded, &rows.rows)));
        let traced = |layer: Layer, rows: Vec<usize>| Layer {
            rows: self.rows.as_ref().map(|found| Rows { table: found.table, rows }),
            ..layer
        };
        let whole =
            [("Data".to_owned(), if self.groups.is_empty() { (0..x.len()).collect() } else { Vec::new() })];
        let mut layers = Vec::new();
        for (group, (name, members)) in
            if self.groups.is_empty() { &whole[..] } else { &self.groups }.iter().enumerate()
        {
            let mut members = members.clone();
            if let Some((excluded, rows)) = excluded.filter(|found| !found.0.is_empty()) {
                let leaving = members.extract_if(.., |idx| excluded.contains(&rows[*idx]));
                absent.extend(leaving.map(|idx| (rows[idx], x[idx], y[idx])));
            }
            let picked = |values: &[f64]| members.iter().map(|&idx| values[idx]).collect();
            let mark = Mark::Points { x: picked(x), y: picked(y), errors: errors.map(picked) };
            let colour = if self.groups.is_empty() { NEUTRAL } else { FIRST_GROUP_COLOUR + group };
            let rows = self.rows.iter().flat_map(|found| members.iter().map(|&idx| found.rows[idx]));
            layers.push(traced(Layer::new(mark, colour).label(name), rows.collect()));
        }
        let (out, back): (Vec<_>, Vec<_>) = absent
            .into_iter()
            .partition(|found| excluded.is_none_or(|(excluded, _)| excluded.contains(&found.0)));
        for (points, is_out) in [(back, false), (out, true)].into_iter().filter(|found| !found.0.is_empty()) {
            let (x, y) = points.iter().map(|point| (point.1, point.2)).unzip();
            let layer = match is_out {
                true => {
                    Layer::new(Mark::Rings { x, y }, NEUTRAL).label(&format!("Left out ({})", points.len()))
                }
                false => Layer::new(Mark::Points { x, y, errors: None }, NEUTRAL),
            };
            layers.push(traced(layer, points.iter().map(|point| point.0).collect()));
        }
        layers
    }
}

/// The rows that nothing but a click has left out.
fn excluded_rows(dataset: &Dataset, table: &Table) -> Vec<usize> {
    if dataset.excluded.is_empty() {
        return Vec::new();
    }
    let mut rows = Dataset { excluded: Default::default(), ..dataset.clone() }.kept_rows(table);
    rows.retain(|row| dataset.excluded.contains(row));
    rows
}

/// Whether a log axis suits values better than a linear one: they are positive, their ends are this
/// ratio apart, and they do not just run evenly up from near zero.
pub fn spans_decades(values: &[f64], ratio: f64) -> bool {
    let (low, high) = extent(values);
    let n_below = values.iter().filter(|&&value| value < low.sqrt() * high.sqrt()).count();
    low > 0.0 && high >= ratio * low && 4 * n_below >= values.len()
}
