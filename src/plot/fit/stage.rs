//! The data of a model or a table, made ready for curves to be drawn over them.

mod layers;

use crate::analysis::curves::{Curves, Data, Framing, Scatter};
use crate::data::{Table, Values};
use crate::math::Points;
use crate::math::stats::extent;
use crate::model::{Model, Observations};
use crate::plot::{Axis, Layer, Rows};
use crate::project::Dataset;
use std::cell::RefCell;
use std::sync::Arc;

/// It borrows nothing, so it can be kept for as long as the model and the data stay the same.
pub struct Stage {
    /// One for each likelihood.
    pub(super) plots: Vec<Plot>,
    pub(super) n_parameters: usize,
}

pub(super) struct Plot {
    pub curves: Curves,
    pub axes: [Axis; 2],
    /// The last that were drawn, after the sets of parameters that they are for.
    pub prior_curves: RefCell<(Points, Vec<Layer>)>,
    /// The row behind each point.
    rows: Option<Rows>,
    /// The column whose cells are the heights of the points, just as they stand.
    column: Option<String>,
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
        Self::framed(model, tables, Framing { x, ..Framing::default() })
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
            None => Plot::bare(Curves::of_events(x_label, &picked(x, &rows), None)),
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

    pub fn framed(model: &Model, tables: &[Dataset], framing: Framing) -> Self {
        let plot = |observations: Observations| {
            let mut plot = Plot::bare(Curves::of(model, &observations, framing));
            plot.trace_rows(model, &observations, tables);
            plot
        };
        let mut plots: Vec<Plot> = model.observations().map(plot).collect();
        if plots.is_empty() {
            plots.extend(Curves::of_columns(model, framing.bin_width).map(Plot::bare));
        }
        Self { plots, n_parameters: model.parts.parameters.len() }
    }

    /// The column whose cells are the heights of a table's points. There is none if they are computed.
    pub fn movable_column(&self, table: usize) -> Option<&str> {
        let plot =
            self.plots.iter().find(|plot| plot.rows.as_ref().is_some_and(|rows| rows.table == table))?;
        plot.column.as_deref()
    }

    pub fn has_components(&self) -> bool {
        self.plots.iter().any(|plot| plot.curves.has_components())
    }
}

impl Plot {
    fn bare(curves: Curves) -> Self {
        let mut axes = [Axis::new(&curves.x_label), Axis::new(&curves.y_label)];
        if let (Data::Points(Scatter { x, y, .. }), None) = (&curves.data, curves.cycle) {
            (axes[0].is_log, axes[1].is_log) = (spans_decades(x, 50.0), spans_decades(y, 300.0));
        }
        Self {
            curves,
            axes,
            rows: None,
            column: None,
            groups: Vec::new(),
            absent: Vec::new(),
            prior_curves: RefCell::default(),
        }
    }

    /// Goes back to the table for what the model does not hold: the names of groups, and excluded rows.
    fn trace_rows(&mut self, model: &Model, observations: &Observations, tables: &[Dataset]) -> Option<()> {
        let Data::Points(scatter) = &self.curves.data else { return None };
        let (columns, observed) = (&model.parts.columns, observations.column()?);
        let (table, rows) = (observed.id.0, &observed.rows);
        let dataset = tables.get(table).filter(|_| rows.len() == scatter.y.len())?;
        self.rows = Some(Rows { table, rows: rows.to_vec() });
        let plain = model.parts.observed_column(observations.likelihood).filter(|_| !scatter.has_offsets());
        self.column = plain.map(|column| column.name.clone());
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
