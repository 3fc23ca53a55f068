use super::{Distribution, Domain::Real, Transform, between_arguments};
use crate::math::random;

pub static UNIFORM: Distribution = Distribution {
    name: "uniform",
    help: "Every value between lo and hi is equally likely.",
    arguments: &[("lo", Real), ("hi", Real)],
    values: Real,
    support: between_arguments,
    log_density: |_, args| -(args[1] - args[0]).positive().ln(),
    log_tails: |x, args| [x - args[0], args[1] - x].map(|part| (part / (args[1] - args[0])).ln()),
    centre_and_spread: |args| [0.5 * (args[0] + args[1]), (args[1] - args[0]) / 12f64.sqrt()],
    draw: |args, rng| args[0] + (args[1] - args[0]) * random::uniform(rng),
    transform: Some(Transform::Uniform),
};
