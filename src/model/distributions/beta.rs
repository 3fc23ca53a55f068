use super::Domain::{Positive, Probability};
use super::{Distribution, Transform, sample};
use crate::model::engine::Op;

pub static BETA: Distribution = Distribution {
    name: "beta",
    help: "A fraction between 0 and 1, with mean a / (a + b).",
    arguments: &[("a", Positive), ("b", Positive)],
    values: Probability,
    support: |args| [0.0, 1.0].map(|end| Some(args[0].graph.constant(end))),
    log_density: |x, args| {
        let (a, b) = (args[0].positive(), args[1].positive());
        (a - 1.0).xlogy(x) + (b - 1.0).xlogy(1.0 - x) - a.ln_beta(b)
    },
    log_tails: |x, args| {
        [[args[0], args[1], x], [args[1], args[0], 1.0 - x]]
            .map(|args| x.graph.apply(Op::BetaLower, &args).ln())
    },
    centre_and_spread: |args| {
        let mean = args[0] / (args[0] + args[1]);
        [mean, (mean * (1.0 - mean) / (args[0] + args[1] + 1.0)).sqrt()]
    },
    draw: |args, rng| sample(rand_distr::Beta::new(args[0], args[1]), rng),
    transform: Some(Transform::Beta),
};
