use super::Domain::{NonNegative, Positive};
use super::{Distribution, Transform, from_zero};
use crate::math::random;
use crate::model::engine::Op;

pub static GAMMA: Distribution = Distribution {
    name: "gamma",
    help: "A positive number with mean shape / rate.",
    arguments: &[("shape", Positive), ("rate", Positive)],
    values: NonNegative,
    support: from_zero,
    log_density: |x, args| {
        let (shape, rate) = (args[0].positive(), args[1]);
        (shape - 1.0).xlogy(x) - rate * x + (shape * rate.ln() - shape.lgamma())
    },
    log_tails: |x, args| [Op::GammaLower, Op::GammaUpper].map(|tail| args[0].binary(tail, args[1] * x).ln()),
    centre_and_spread: |args| [args[0] / args[1], args[0].sqrt() / args[1]],
    draw: |args, rng| random::log_gamma(rng, args[0]).exp() / args[1],
    transform: Some(Transform::Gamma),
};
