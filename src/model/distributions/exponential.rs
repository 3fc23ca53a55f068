use super::Domain::{NonNegative, Positive};
use super::{Distribution, from_zero};
use crate::math::random;

pub static EXPONENTIAL: Distribution = Distribution {
    name: "exponential",
    help: "Waiting times and lifetimes. The rate is one over the mean.",
    arguments: &[("rate", Positive)],
    values: NonNegative,
    support: from_zero,
    log_density: |x, args| args[0].ln() - args[0] * x,
    log_tails: |x, args| [(-args[0] * x).ln_1m_exp(), -args[0] * x],
    centre_and_spread: |args| [1.0 / args[0]; 2],
    draw: |args, rng| -random::uniform(rng).ln() / args[0],
    transform: None,
};
