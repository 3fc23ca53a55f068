use super::Domain::{Count, NonNegative};
use super::{Distribution, from_zero, sample};
use crate::model::engine::Op;

pub static POISSON: Distribution = Distribution {
    name: "poisson",
    help: "Counts of independent events.",
    arguments: &[("mean", NonNegative)],
    values: Count,
    support: from_zero,
    log_density: |k, args| k.xlogy(args[0]) - args[0] - (k + 1.0).lgamma(),
    log_tails: |k, args| [Op::GammaUpper, Op::GammaLower].map(|tail| (k + 1.0).binary(tail, args[0]).ln()),
    centre_and_spread: |args| [args[0], args[0].sqrt()],
    draw: |args, rng| if args[0] == 0.0 { 0.0 } else { sample(rand_distr::Poisson::new(args[0]), rng) },
    transform: None,
};
