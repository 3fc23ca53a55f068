use super::Domain::{Positive, Real};
use super::{Distribution, NORMAL, Transform, from_zero};

pub static LOGNORMAL: Distribution = Distribution {
    name: "lognormal",
    help: "A positive number whose natural logarithm is normal(mu, sigma).",
    arguments: &[("mu", Real), ("sigma", Positive)],
    values: Positive,
    support: from_zero,
    log_density: |x, args| (NORMAL.log_density)(x.ln(), args) - x.ln(),
    log_tails: |x, args| (NORMAL.log_tails)(x.ln(), args),
    centre_and_spread: |args| {
        let mean = (args[0] + 0.5 * args[1].square()).exp();
        [mean, mean * (args[1].square().exp() - 1.0).sqrt()]
    },
    draw: |args, rng| (NORMAL.draw)(args, rng).exp(),
    transform: Some(Transform::LogNormal),
};
