//! Graphs of a model's own functions, with no data: at one set of values, or over many.

use super::fit::{N_BAND_CURVES, POSTERIOR, PRIOR, TRUTH};
use super::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};
use crate::analysis::curves::{grid_over, quantiles, traced};
use crate::infer::Failure;
use crate::math::Points;
use crate::model::Model;
use crate::model::engine::Machine;
use crate::project::{Dataset, with_sources};
use std::cell::RefCell;

/// What to draw. The graphs share their axes.
#[derive(Clone, PartialEq)]
pub struct Plan {
    /// The first has a range.
    pub axes: [Axis; 2],
    /// The title of each graph, and the names of its functions.
    pub graphs: Vec<(String, Vec<String>)>,
}

/// Many sets of the parameters.
pub struct Crowd<'a> {
    /// What the legend calls them.
    pub label: &'a str,
    pub draws: &'a Points,
    /// Without a number of curves, they are drawn as bands.
    pub n_curves: Option<usize>,
    /// For the graphs that have one function.
    pub prior: Option<Points>,
    pub truth: Option<Vec<f64>>,
}

pub struct Graphs {
    plan: Plan,
    grid: Vec<f64>,
    /// For the functions of one graph after another.
    machines: RefCell<Vec<Machine>>,
}

impl Graphs {
    pub fn new(plan: &Plan, text: &str, tables: &[Dataset]) -> Result<Self, String> {
        let (low, high) = plan.axes[0].range.unwrap_or((0.0, 1.0));
        // There are no points to resolve, and a page may hold a dozen graphs.
        let mut grid: Vec<f64> = grid_over(&[low, high], None).into_iter().step_by(3).collect();
        grid.push(high);
        let functions: Vec<&str> =
            plan.graphs.iter().flat_map(|graph| &graph.1).map(String::as_str).collect();
        let machines = with_sources(tables, |sources| Model::tabulate(text, sources, &functions, &grid))
            .map_err(|failure| match failure {
                // Its line is not one that the author wrote.
                Failure::Model(problems) => format!("A graph cannot be drawn. {}", problems[0].message),
                Failure::Other(message) => message,
            })?;
        Ok(Self { plan: plan.clone(), grid, machines: RefCell::new(machines) })
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.plan.graphs.len()
    }

    /// One graph, with its title.
    pub fn at(&self, graph: usize, values: &[f64]) -> (String, Figure) {
        self.figure(graph, &|machine, name, colour, _| vec![self.line(machine, values, colour).label(name)])
    }

    pub fn over(&self, graph: usize, crowd: &Crowd) -> (String, Figure) {
        self.figure(graph, &|machine, name, colour, is_alone| {
            let (cost, x) = (machine.cost(), || self.grid.clone());
            let mut lines = |sets: &Points, limit: usize| {
                traced(sets, limit, cost, self.grid.len(), &mut |set| self.heights(machine, set))
            };
            let band = |low, high, colour| Layer::new(Mark::Band { x: x(), low, high }, colour);
            let (label, colour) = if is_alone { (crowd.label, POSTERIOR) } else { (name, colour) };
            let mut layers = Vec::new();
            if let Some(prior) = crowd.prior.as_ref().filter(|_| is_alone) {
                let [lowest, .., highest] = quantiles(&lines(prior, N_BAND_CURVES));
                layers.push(band(lowest, highest, PRIOR).label("Prior, 95%"));
            }
            let ys = lines(crowd.draws, crowd.n_curves.unwrap_or(N_BAND_CURVES));
            if crowd.n_curves.is_some() {
                layers.push(Layer::new(Mark::Bundle { x: x(), ys }, colour).label(label));
            } else {
                let [lowest, _, median, _, highest] = quantiles(&ys);
                layers.push(band(lowest, highest, colour).label(&format!("{label}, 95%")));
                layers.push(Layer::new(Mark::Line { x: x(), y: median }, colour));
            }
            layers.extend(crowd.truth.as_ref().map(|truth| self.line(machine, truth, NEUTRAL).label(TRUTH)));
            layers
        })
    }

    /// `draw` is given a function's machine, name and colour, and whether it has its graph to itself.
    fn figure(
        &self,
        graph: usize,
        draw: &dyn Fn(&mut Machine, &str, usize, bool) -> Vec<Layer>,
    ) -> (String, Figure) {
        let (title, names) = &self.plan.graphs[graph];
        let first: usize = self.plan.graphs[..graph].iter().map(|graph| graph.1.len()).sum();
        let machines = &mut self.machines.borrow_mut()[first..];
        let functions = names.iter().enumerate().zip(machines);
        let layers = functions.flat_map(|((idx, name), machine)| draw(machine, name, idx, names.len() == 1));
        let (truths, mut layers): (Vec<_>, Vec<_>) = layers.partition(|layer| layer.colour == NEUTRAL);
        layers.extend(truths);
        let [x, y] = self.plan.axes.clone();
        (title.clone(), Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers).weight(0.8)] }))
    }

    fn heights(&self, machine: &mut Machine, values: &[f64]) -> Vec<f64> {
        machine.run(values).iter().copied().cycle().take(self.grid.len()).collect()
    }

    fn line(&self, machine: &mut Machine, values: &[f64], colour: usize) -> Layer {
        Layer::new(Mark::Line { x: self.grid.clone(), y: self.heights(machine, values) }, colour)
    }
}
