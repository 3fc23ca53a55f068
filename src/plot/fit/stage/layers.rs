//! The data of a stage as layers.

use super::Plot;
use crate::analysis::curves::Data;
use crate::plot::{Layer, Mark, NEUTRAL, Rows};
use crate::project::Dataset;
use std::borrow::Cow;

/// The colours before it are those of curves.
const FIRST_GROUP_COLOUR: usize = 2;

impl Plot {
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
        let mut y = Cow::from(&scatter.y);
        if let Some(offsets) = &offsets {
            y.to_mut().iter_mut().zip(offsets).for_each(|(y, offset)| *y -= offset);
        }
        let spans = scatter.x_errors.clone().map(|errors| Mark::Spans {
            x: scatter.x.clone(),
            y: y.to_vec(),
            errors,
        });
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
            let mut members = Cow::from(members);
            if let Some((excluded, rows)) = excluded.filter(|found| !found.0.is_empty()) {
                let leaving = members.to_mut().extract_if(.., |idx| excluded.contains(&rows[*idx]));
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
