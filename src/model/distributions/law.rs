//! A distribution on plain numbers, for drawing from it and for checking a fit row by row.

use super::Distribution;
use crate::math::allowance;
use crate::math::random::{self, Rng};
use crate::math::special::log_add;
use crate::model::engine::{Expr, Graph, Machine, Node};

/// Its methods take `setting`: the arguments, then the two ends of the range it is truncated to.
#[derive(Clone)]
pub struct Law {
    distribution: &'static Distribution,
    density: Machine,
    tails: Machine,
}

impl Law {
    /// `is_bounded` says which ends of the range are finite.
    pub fn new(distribution: &'static Distribution, is_bounded: [bool; 2]) -> Self {
        let graph = Graph::default();
        let n_args = distribution.arguments.len();
        let inputs: Vec<Expr> = (0..n_args + 3).map(|_| graph.input()).collect();
        let (args, x) = (&inputs[..n_args], inputs[n_args + 2]);
        let bounds = [0, 1].map(|end| is_bounded[end].then_some(inputs[n_args + end]));
        let inputs: Vec<Node> = inputs.iter().map(|input| input.node).collect();
        Self {
            distribution,
            density: Machine::new(&graph, &inputs, &[distribution.log_density(x, args, bounds).node]),
            tails: Machine::new(&graph, &inputs, &distribution.log_tails(x, args).map(|tail| tail.node)),
        }
    }

    pub fn log_density(&mut self, x: f64, setting: &[f64]) -> f64 {
        self.density.set_input(setting.len(), x);
        self.density.run(setting)[0]
    }

    pub fn draw(&mut self, setting: &[f64], rng: &mut Rng) -> f64 {
        const MAX_TRIES: usize = 30;
        let (args, &[low, high]) = setting.split_last_chunk().unwrap_or((&[], &[f64::NAN; 2]));
        if !args.iter().zip(self.distribution.arguments).all(|(&arg, (_, domain))| domain.contains(arg)) {
            return f64::NAN;
        }
        let tries = (0..MAX_TRIES).take_while(|_| allowance::spend(50.0));
        let found = tries.map(|_| (self.distribution.draw)(args, rng)).find(|x| (low..=high).contains(x));
        found.unwrap_or_else(|| self.quantile(random::uniform(rng), setting, [low, high]))
    }

    /// Inverts the distribution function by bisection, working in whichever tail the range lies in.
    pub(super) fn quantile(&mut self, p: f64, setting: &[f64], [low, high]: [f64; 2]) -> f64 {
        if !allowance::spend(64.0 * self.tails.cost()) {
            return f64::NAN;
        }
        let is_discrete = self.distribution.is_discrete();
        let (mut low, mut high) =
            (if is_discrete { low.ceil() - 1.0 } else { low }.max(-1e300), high.min(1e300));
        let mut tails = |x: f64| {
            self.tails.set_input(setting.len(), x);
            let tails = self.tails.run(setting);
            [tails[0], tails[1]]
        };
        let (at_low, at_high) = (tails(low), tails(high));
        let side = usize::from(at_low[0] > at_low[1]);
        let goal = log_add((1.0 - p).ln() + at_low[side], p.ln() + at_high[side]);
        if !goal.is_finite() {
            return f64::NAN;
        }
        // Halving the range of the bit patterns finds a number of any size in 64 steps.
        let ordered = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
        for _ in 0..64 {
            let [a, b] = [low, high].map(|x| ordered(x.to_bits() as i64));
            let middle = f64::from_bits(ordered(a.midpoint(b)) as u64);
            if (tails(middle)[side] < goal) == (side == 0) { low = middle } else { high = middle }
        }
        if is_discrete { high.floor() } else { high }
    }
}
