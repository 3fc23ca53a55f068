//! Drawing coordinates from the prior, and finding the coordinates of given parameter values.

use super::Model;
use super::distributions::Law;
use super::engine::{Machine, Node};
use super::parts::Sampling;
use crate::math::random::{self, Rng};
use crate::model::transform::Transform;

#[derive(Clone)]
pub struct Prior {
    /// Gives each coordinate's two anchors, then its setting if it has one.
    machine: Machine,
    values: Vec<f64>,
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    place: std::ops::Range<usize>,
    /// Whether the anchors or setting depend on a coordinate drawn since the machine last ran.
    is_stale: bool,
    law: Option<Law>,
}

impl Prior {
    pub fn new(model: &Model) -> Self {
        let graph = &model.graph;
        let (mut outputs, mut steps): (Vec<Node>, _) = (Vec::new(), Vec::new());
        let mut first_unseen = model.parts.coordinates.first().map(|coordinate| coordinate.input);
        for coordinate in &model.parts.coordinates {
            let start = outputs.len();
            outputs.extend(coordinate.anchors);
            let mut law = None;
            if let Sampling::Inverted(distribution, is_bounded, setting) = &coordinate.sampling {
                outputs.extend(setting);
                law = Some(Law::new(distribution, *is_bounded));
            }
            let needs_values =
                law.is_some() || matches!(coordinate.transform, Transform::Gamma | Transform::Beta);
            let is_unseen = |node: Node| Some(node) >= first_unseen && graph.at(node).varies();
            let is_stale = needs_values
                && graph
                    .reach(&outputs[start..], |node| !is_unseen(node))
                    .into_iter()
                    .any(|node| is_unseen(node) && graph.kind(node) == super::engine::Kind::Input);
            if is_stale {
                first_unseen = Some(coordinate.input);
            }
            steps.push(Step { place: start..outputs.len(), is_stale, law });
        }
        let mut machine = model.by_coordinates(&outputs);
        Self { values: machine.run(&[]).to_vec(), machine, steps }
    }

    pub fn draw(&mut self, model: &Model, rng: &mut Rng, u: &mut [f64]) {
        for (idx, (step, coordinate)) in self.steps.iter_mut().zip(&model.parts.coordinates).enumerate() {
            if step.is_stale {
                self.values.copy_from_slice(self.machine.run(&u[..idx]));
            }
            let values = &self.values[step.place.clone()];
            let anchors = [values[0], values[1]];
            u[idx] = match (&mut step.law, &coordinate.sampling) {
                (Some(law), _) => coordinate.transform.inverse(law.draw(&values[2..], rng), anchors),
                (None, Sampling::StandIn(width)) => width * random::normal(rng),
                (None, _) => coordinate.transform.draw(anchors, rng),
            };
        }
    }

    /// The coordinates at which the parameters have these values, with all seams at zero. A value
    /// outside its prior's range gives a coordinate that is not finite.
    pub fn coordinates_of(&mut self, model: &Model, parameters: &[f64]) -> Vec<f64> {
        let mut u = Vec::new();
        let (mut stick, mut stick_left) = (None, 1.0);
        for (step, coordinate) in self.steps.iter().zip(&model.parts.coordinates) {
            let anchors = &self.machine.run(&u)[step.place.clone()];
            let parameter = &model.parts.parameters[coordinate.parameter];
            let mut value = parameters[coordinate.parameter];
            if parameter.coordinate.is_none() {
                if stick.replace(parameter.span) != Some(parameter.span) {
                    stick_left = parameter.limits[1].unwrap_or(1.0);
                }
                (value, stick_left) = (value / stick_left, stick_left - value);
            }
            u.push(coordinate.transform.inverse(value, [anchors[0], anchors[1]]));
        }
        u
    }
}
