use super::{Distribution, Domain::Positive, Transform, between_arguments};
use crate::math::random;

pub static LOGUNIFORM: Distribution = Distribution {
    name: "loguniform",
    help: "Every factor of ten between lo and hi is equally likely. Suits a scale of unknown size.",
    arguments: &[("lo", Positive), ("hi", Positive)],
    values: Positive,
    support: between_arguments,
    log_density: |x, args| -x.ln() - (args[1].ln() - args[0].ln()).positive().ln(),
    log_tails: |x, args| {
        let [x, lo, hi] = [x, args[0], args[1]].map(|value| value.ln());
        [x - lo, hi - x].map(|part| (part / (hi - lo)).ln())
    },
    centre_and_spread: |args| {
        let mean = (args[1] - args[0]) / (args[1] / args[0]).ln();
        [mean, (mean * (0.5 * (args[0] + args[1]) - mean)).sqrt()]
    },
    draw: |args, rng| (args[0].ln() + (args[1].ln() - args[0].ln()) * random::uniform(rng)).exp(),
    transform: Some(Transform::LogUniform),
};
