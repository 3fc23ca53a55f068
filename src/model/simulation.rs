//! New data drawn from a likelihood.

use super::distributions::{Law, POISSON};
use super::engine::{Expr, Machine, Node};
use super::{Family, Observations};
use crate::math::allowance;
use crate::math::random::{self, Rng};
use std::collections::HashMap;

/// The cells in which a process's rate is taken as constant.
const N_CELLS: usize = 20_000;

impl<'m> Observations<'m> {
    /// New observations of a sequential model, each drawn given the simulated one before it.
    pub fn simulate_in_turn(&self, parameters: &[f64], rng: &mut Rng) -> Vec<f64> {
        let Family::Rows(distribution) = self.likelihood.family else { return Vec::new() };
        let mut law = Law::new(distribution, self.likelihood.bounds.map(|end| end.is_some()));
        let build = || {
            let graph = &self.model.graph;
            let items: Vec<Node> = self.values.iter().map(|_| graph.input().node).collect();
            let setting = self.setting_given(graph.stack(&items));
            Machine::new(graph, &[self.model.parameter_nodes(), items].concat(), &setting)
        };
        let mut settings = self.likelihood.sequential_settings.get_or_init(build).clone();
        let (n_rows, first_rng) = (self.values.len(), rng.clone());
        let mut inputs = [parameters, &vec![0.0; n_rows]].concat();
        // A pass with the same random numbers settles at least one more row, and the error in the rest shrinks.
        for _ in 0..=n_rows {
            if !allowance::spend(settings.cost() + 50.0 * n_rows as f64) {
                break;
            }
            *rng = first_rng.clone();
            let settings = settings.run(&inputs);
            let draw = |row: usize| {
                law.draw(&settings[row..].iter().step_by(n_rows).copied().collect::<Vec<_>>(), rng)
            };
            let drawn: Vec<f64> = (0..n_rows).map(draw).collect();
            let is_settled = drawn.iter().zip(&inputs[parameters.len()..]).all(|(new, old)| {
                (new - old).abs() <= 1e-12 * new.abs() || new == old || new.is_nan() && old.is_nan()
            });
            inputs[parameters.len()..].copy_from_slice(&drawn);
            if is_settled {
                break;
            }
        }
        inputs.split_off(parameters.len())
    }

    /// The setting with another vector in place of the observed column, and of its shifted copies.
    fn setting_given(&self, observed: Expr<'m>) -> Vec<Node> {
        let mut replacements = HashMap::from([(self.likelihood.observed, observed)]);
        for &(result, argument) in &self.model.parts.lagged {
            let argument = observed.graph.at(argument).rebuilt(|part| replacements.get(&part.node).copied());
            replacements.insert(result, argument.previous());
        }
        let replaced =
            |part: Expr<'m>| self.in_every_row(part.rebuilt(|part| replacements.get(&part.node).copied()));
        self.setting().into_iter().map(replaced).collect()
    }

    /// What a `Law` needs: the arguments, then the two ends of the range.
    pub(super) fn setting(&self) -> Vec<Expr<'m>> {
        let graph = &self.model.graph;
        let ends = self.likelihood.bounds.iter().zip([f64::NEG_INFINITY, f64::INFINITY]);
        self.arguments()
            .into_iter()
            .chain(ends.map(|(end, open)| end.map_or(graph.constant(open), |end| graph.at(end))))
            .collect()
    }

    /// None for a process whose rate depends on other columns, which have no values between events.
    pub fn simulator(&self) -> Option<Simulator> {
        let Family::Rows(distribution) = self.likelihood.family else {
            let [Some(from), Some(to)] = self.window() else { return None };
            let width = (to - from) / N_CELLS as f64;
            let centres: Vec<f64> = (0..N_CELLS).map(|idx| from + (idx as f64 + 0.5) * width).collect();
            let total = self.model.by_parameters(&[self.likelihood.arguments[1]]);
            let rate = self.rate_on_grid(&centres).filter(|rate| allowance::spend(rate.cost()))?;
            return Some(Simulator::Process { rate, total, from, width });
        };
        let setting: Vec<Node> = self.setting().into_iter().map(|part| self.in_every_row(part)).collect();
        let law = Law::new(distribution, self.likelihood.bounds.map(|end| end.is_some()));
        Some(Simulator::Rows { settings: self.model.by_parameters(&setting), n_rows: self.values.len(), law })
    }
}

pub enum Simulator {
    Rows { settings: Machine, n_rows: usize, law: Law },
    Process { rate: Machine, total: Machine, from: f64, width: f64 },
}

impl Simulator {
    /// New observations. Each row of a sequential model is drawn given the real row before it.
    pub fn simulate(&mut self, parameters: &[f64], rng: &mut Rng) -> Vec<f64> {
        const MAX_EVENTS: f64 = 1e7;
        let Self::Process { rate, total, from, width } = self else {
            let mut simulated = Vec::new();
            self.for_each_row(parameters, |_, law, setting| simulated.push(law.draw(setting, rng)));
            return simulated;
        };
        let n_events =
            Law::new(&POISSON, [false; 2]).draw(&[total.run(parameters)[0], 0.0, f64::INFINITY], rng);
        if n_events.is_nan() {
            return vec![f64::NAN];
        }
        let add = |sum: &mut f64, rate: &f64| {
            *sum += rate.max(0.0);
            Some(*sum)
        };
        let cumulative: Vec<f64> = rate.run(parameters).iter().scan(0.0, add).collect();
        let draw = |_| {
            let goal = random::uniform(rng) * cumulative[N_CELLS - 1];
            *from
                + (cumulative.partition_point(|&sum| sum < goal) as f64 + 1.0 - random::uniform(rng)) * *width
        };
        let mut times: Vec<f64> = (0..n_events.min(MAX_EVENTS) as usize).map(draw).collect();
        times.sort_by(f64::total_cmp);
        times
    }

    /// For a process, the integral of its rate over the window, and the total that the model states.
    pub fn integral_and_total(&mut self, parameters: &[f64]) -> Option<(f64, f64)> {
        let Self::Process { rate, total, width, .. } = self else { return None };
        Some((rate.run(parameters).iter().sum::<f64>() * *width, total.run(parameters)[0]))
    }

    /// Visits each row with its distribution and that distribution's setting.
    pub fn for_each_row(&mut self, parameters: &[f64], mut visit: impl FnMut(usize, &mut Law, &[f64])) {
        let Self::Rows { settings, n_rows, law } = self else { return };
        let settings = settings.run(parameters);
        let mut setting = Vec::new();
        for row in 0..*n_rows {
            setting.clear();
            setting.extend(settings[row..].iter().step_by(*n_rows));
            visit(row, law, &setting);
        }
    }
}
