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
    pub prior: Option<&'a Points>,
    pub truth: Option<&'a [f64]>,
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

    /// Each graph with its title.
    pub fn at(&self, values: &[f64]) -> Vec<(String, Figure)> {
        self.figures(&|machine, name, colour, _| vec![self.line(machine, values, colour).label(name)])
    }

    pub fn over(&self, crowd: &Crowd) -> Vec<(String, Figure)> {
        self.figures(&|machine, name, colour, is_alone| {
            let (cost, x) = (machine.cost(), || self.grid.clone());
            let mut lines = |sets: &Points, limit: usize| {
                traced(sets, limit, cost, self.grid.len(), &mut |set| self.heights(machine, set))
            };
            let band = |low, high, colour| Layer::new(Mark::Band { x: x(), low, high }, colour);
            let (label, colour) = if is_alone { (crowd.label, POSTERIOR) } else { (name, colour) };
            let mut layers = Vec::new();
            if let Some(prior) = crowd.prior.filter(|_| is_alone) {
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
            layers.extend(crowd.truth.map(|truth| self.line(machine, truth, NEUTRAL).label(TRUTH)));
            layers
        })
    }

    /// `draw` is given a function's machine, name and colour, and whether it has its graph to itself.
    fn figures(&self, draw: &dyn Fn(&mut Machine, &str, usize, bool) -> Vec<Layer>) -> Vec<(String, Figure)> {
        let mut machines = self.machines.borrow_mut();
        let mut machines = machines.iter_mut();
        let figure = |(title, names): &(String, Vec<String>)| {
            let functions = names.iter().enumerate().zip(&mut machines);
            let (mut layers, mut on_top) = (Vec::new(), Vec::new());
            for layer in
                functions.flat_map(|((idx, name), machine)| draw(machine, name, idx, names.len() == 1))
            {
                if layer.colour == NEUTRAL { on_top.push(layer) } else { layers.push(layer) }
            }
            layers.append(&mut on_top);
            let [x, y] = self.plan.axes.clone();
            (title.clone(), Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers).weight(0.8)] }))
        };
        self.plan.graphs.iter().map(figure).collect()
    }

    fn heights(&self, machine: &mut Machine, values: &[f64]) -> Vec<f64> {
        machine.run(values).iter().copied().cycle().take(self.grid.len()).collect()
    }

    fn line(&self, machine: &mut Machine, values: &[f64], colour: usize) -> Layer {
        Layer::new(Mark::Line { x: self.grid.clone(), y: self.heights(machine, values) }, colour)
    }
}
