use super::Domain::{Positive, Real};
use super::{Distribution, Transform, whole_line};
use crate::math::random;

pub static NORMAL: Distribution = Distribution {
    name: "normal",
    help: "The Gaussian, with its standard deviation (not its variance).",
    arguments: &[("mean", Real), ("sd", Positive)],
    values: Real,
    support: whole_line,
    log_density: |x, args| ((x - args[0]) / args[1]).ln_standard_normal() - args[1].ln(),
    log_tails: |x, args| [x - args[0], args[0] - x].map(|distance| (distance / args[1]).ln_phi()),
    centre_and_spread: |args| [args[0], args[1]],
    draw: |args, rng| args[0] + args[1] * random::normal(rng),
    transform: Some(Transform::Normal),
};
