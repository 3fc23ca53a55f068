//! The model as a sampler sees it: a density over the unconstrained space.

use super::Model;
use super::engine::{Machine, Node, gradient};
use super::prior::Prior;
use crate::math::Points;
use crate::math::random::Rng;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::rc::Rc;

/// Never NaN or +∞. Where the model is undefined, the likelihood is zero.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Density {
    pub log_likelihood: f64,
    /// Of the coordinates, so the Jacobian is included.
    pub log_prior: f64,
}

impl Density {
    pub fn log_posterior(self) -> f64 {
        self.log_prior + self.log_likelihood
    }

    /// ln of this density over `other`, at inverse temperature `beta`. Taking differences first keeps
    /// the prior from being lost beside a huge log likelihood.
    pub fn log_ratio(self, other: Self, beta: f64) -> f64 {
        match self.log_likelihood {
            f64::NEG_INFINITY => f64::NEG_INFINITY,
            _ => (self.log_prior - other.log_prior) + beta * (self.log_likelihood - other.log_likelihood),
        }
    }

    pub fn is_possible(self) -> bool {
        self.log_likelihood > f64::NEG_INFINITY
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub evaluations: u64,
    /// How many of them found the model undefined.
    pub undefined: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.evaluations += other.evaluations;
        self.undefined += other.undefined;
    }
}

/// A clone has its own scratch space and seams, and adds to the same tally.
#[derive(Clone)]
pub struct Target {
    pub model: Rc<Model>,
    pub tally: Rc<Cell<Tally>>,
    /// One for each `Program`, built when first needed.
    machines: [Option<Machine>; 5],
    seams: Vec<f64>,
    thinning: usize,
    prior: Prior,
}

#[derive(Clone, Copy)]
enum Program {
    Density,
    Gradient,
    Objective,
    ObjectiveGradient,
    Quantities,
}

impl Target {
    pub fn new(model: Rc<Model>) -> Self {
        Self {
            prior: Prior::new(&model),
            model,
            tally: Rc::default(),
            machines: Default::default(),
            seams: Vec::new(),
            thinning: 1,
        }
    }

    pub fn dim(&self) -> usize {
        self.model.dim()
    }

    /// Roughly the nanoseconds that `density` takes.
    pub fn cost(&mut self) -> f64 {
        self.machine(Program::Density).cost()
    }

    /// Turns each uniform coordinate's range by a fraction of its width. A periodic parameter can
    /// then be cut open far from its mode.
    pub fn with_seams(&self, turns: &[f64]) -> Self {
        let coordinates = self.model.parts.coordinates.iter().zip(turns);
        let seams = coordinates.filter_map(|(coordinate, &turn)| coordinate.seam.map(|_| turn)).collect();
        let mut turned = Self { seams, ..self.clone() };
        for machine in turned.machines.iter_mut().flatten() {
            set_seams(machine, &self.model, &turned.seams);
        }
        turned
    }

    /// The target whose likelihood uses about one row in `thinning`. See `Model::n_separable_rows`.
    pub fn thinned(&self, thinning: usize) -> Self {
        let machines = if thinning == self.thinning { self.machines.clone() } else { Default::default() };
        Self { thinning, machines, ..self.clone() }
    }

    pub fn draw_prior(&mut self, rng: &mut Rng, u: &mut [f64]) {
        self.prior.draw(&self.model, rng, u);
    }

    /// The coordinates at which the parameters have these values, before any turn of the seams.
    pub fn coordinates_of(&mut self, parameters: &[f64]) -> Vec<f64> {
        self.prior.coordinates_of(&self.model, parameters)
    }

    pub fn density(&mut self, u: &[f64]) -> Density {
        let outputs = self.machine(Program::Density).run(u);
        let raw = [outputs[0], outputs[1]];
        self.checked(raw)
    }

    /// The same at many points, which is several times quicker where the rows are few.
    pub fn densities(&mut self, points: &Points) -> Vec<Density> {
        self.at_each(Program::Density, points)
    }

    /// Also writes the gradient of the log posterior.
    pub fn gradient(&mut self, u: &[f64], gradient: &mut [f64]) -> Density {
        self.with_gradient(Program::Gradient, u, gradient)
    }

    /// The likelihood, and the prior density of the user's own parameters with no Jacobian. Their
    /// product is what the MAP maximises.
    pub fn objective(&mut self, u: &[f64]) -> Density {
        let outputs = self.machine(Program::Objective).run(u);
        let raw = [outputs[0], outputs[1]];
        self.checked(raw)
    }

    pub fn objectives(&mut self, points: &Points) -> Vec<Density> {
        self.at_each(Program::Objective, points)
    }

    pub fn objective_gradient(&mut self, u: &[f64], gradient: &mut [f64]) -> Density {
        self.with_gradient(Program::ObjectiveGradient, u, gradient)
    }

    /// The values of the parameters, then of the derived quantities.
    pub fn quantities(&mut self, u: &[f64]) -> &[f64] {
        self.machine(Program::Quantities).run(u)
    }

    pub fn quantities_at(&mut self, points: &Points) -> Points {
        self.machine(Program::Quantities).run_each(points)
    }

    /// The values of the parameters alone.
    pub fn parameters(&mut self, u: &[f64]) -> Vec<f64> {
        let n_parameters = self.model.parts.parameters.len();
        self.quantities(u)[..n_parameters].to_vec()
    }

    fn at_each(&mut self, program: Program, points: &Points) -> Vec<Density> {
        let outputs = self.machine(program).run_each(points);
        outputs.iter().map(|raw| self.checked([raw[0], raw[1]])).collect()
    }

    fn with_gradient(&mut self, program: Program, u: &[f64], gradient: &mut [f64]) -> Density {
        let outputs = self.machine(program).run(u);
        gradient.copy_from_slice(&outputs[2..]);
        let raw = [outputs[0], outputs[1]];
        self.checked(raw)
    }

    fn checked(&mut self, [log_likelihood, log_prior]: [f64; 2]) -> Density {
        let is_defined = |x: f64| x < f64::INFINITY;
        let mut tally = self.tally.get();
        tally.evaluations += 1;
        // Far enough out, a transform overflows. The prior has no mass there, so that is not the model's fault.
        tally.undefined += u64::from(!is_defined(log_likelihood) && log_prior > f64::NEG_INFINITY);
        self.tally.set(tally);
        let or_zero = |x: f64| if is_defined(x) { x } else { f64::NEG_INFINITY };
        let log_prior = or_zero(log_prior);
        Density {
            log_likelihood: if log_prior.is_finite() { or_zero(log_likelihood) } else { log_prior },
            log_prior,
        }
    }

    #[inline]
    fn machine(&mut self, program: Program) -> &mut Machine {
        self.machines[program as usize].get_or_insert_with(|| {
            let mut machine =
                self.model.by_coordinates(&outputs(&self.model, program, self.thinning)).hastened();
            set_seams(&mut machine, &self.model, &self.seams);
            machine
        })
    }
}

fn set_seams(machine: &mut Machine, model: &Model, seams: &[f64]) {
    for (idx, &seam) in seams.iter().enumerate() {
        machine.set_input(model.dim() + idx, seam);
    }
}

#[cold]
fn outputs(model: &Model, program: Program, thinning: usize) -> Vec<Node> {
    let (totals, likelihood) = (&model.totals, model.thinned_likelihood(thinning));
    let mut outputs = match program {
        Program::Density | Program::Gradient => {
            vec![(likelihood + model.graph.at(totals.to_flat)).node, totals.log_prior_of_u]
        }
        Program::Objective | Program::ObjectiveGradient => vec![likelihood.node, totals.log_prior],
        Program::Quantities => return model.quantity_nodes(),
    };
    if matches!(program, Program::Gradient | Program::ObjectiveGradient) {
        let sum = model.graph.at(outputs[0]) + model.graph.at(outputs[1]);
        outputs.extend(gradient(sum, &model.coordinate_nodes()));
    }
    outputs
}
