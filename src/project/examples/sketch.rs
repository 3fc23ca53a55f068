//! An example's data and true curve, as the few points that a thumbnail needs.

use super::Example;
use crate::math::stats::extent;
use crate::model::{Abscissa, Model, Source};

const N_GRID: usize = 150;
const N_BINS: usize = 72;

/// Both coordinates run from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Sketch {
    pub points: Vec<[f64; 2]>,
    /// For a list of events it is the outline of their histogram, and for unrelated rows their mean.
    pub line: Vec<[f64; 2]>,
}

impl Example {
    pub fn sketch(&self) -> Option<Sketch> {
        let recipe = self.recipe();
        let table = recipe.table().ok()?;
        let model = Model::compile(&recipe.model, &[Source::whole("data", &table)]).ok()?;
        let truth = model.parts.parameters.iter().map(|parameter| recipe.truth.get(&parameter.name).copied());
        let truth = truth.collect::<Option<Vec<_>>>()?;
        let observations = model.observations().next()?;
        let paired = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(&x, &y)| [x, y]).collect();
        let (points, line) = match observations.abscissa(None) {
            Abscissa::Histogram => (Vec::new(), histogram(&observations.values)),
            Abscissa::Rows(_) => {
                let rows: Vec<f64> = (0..observations.values.len()).map(|row| row as f64).collect();
                let mean = observations.values.iter().sum::<f64>() / rows.len() as f64;
                (paired(&rows, &observations.values), vec![[-0.5, mean], [rows.len() as f64 - 0.5, mean]])
            }
            Abscissa::Smooth(column) => {
                let x = model.column_values(column);
                let (from, width) = span(&x);
                let grid: Vec<f64> =
                    (0..=N_GRID).map(|idx| from + width * idx as f64 / N_GRID as f64).collect();
                let line = paired(&grid, observations.curve_on_grid(column, &grid)?.run(&truth));
                (paired(&x, &observations.values), line)
            }
        };
        Some(Sketch { points, line }.scaled())
    }
}

impl Sketch {
    fn scaled(mut self) -> Self {
        for axis in 0..2 {
            let (from, width) =
                span(&Vec::from_iter(self.points.iter().chain(&self.line).map(|point| point[axis])));
            for point in self.points.iter_mut().chain(&mut self.line) {
                point[axis] = (point[axis] - from) / width;
            }
        }
        self
    }
}

/// The least value, and how far the others reach beyond it.
fn span(values: &[f64]) -> (f64, f64) {
    let (least, greatest) = extent(values);
    (least, greatest - least)
}

fn histogram(values: &[f64]) -> Vec<[f64; 2]> {
    let (from, width) = span(values);
    let mut counts = [0.0; N_BINS];
    for value in values {
        counts[(((value - from) / width * N_BINS as f64) as usize).min(N_BINS - 1)] += 1.0;
    }
    let top = |(bin, &count): (usize, &f64)| [[bin as f64, count], [bin as f64 + 1.0, count]];
    counts.iter().enumerate().flat_map(top).collect()
}
