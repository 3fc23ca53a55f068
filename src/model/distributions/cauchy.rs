use super::Domain::{Positive, Real};
use super::{Distribution, sample, whole_line};
use crate::model::engine::Op;
use std::f64::consts::PI;

pub static CAUCHY: Distribution = Distribution {
    name: "cauchy",
    help: "The Lorentzian, with its half width at half maximum. Its tails are very heavy.",
    arguments: &[("loc", Real), ("scale", Positive)],
    values: Real,
    support: whole_line,
    log_density: |x, args| -((x - args[0]) / args[1]).square().ln_1p() - (PI * args[1].positive()).ln(),
    log_tails: |x, args| {
        [args[0] - x, x - args[0]].map(|distance| (args[1].binary(Op::Atan2, distance) / PI).ln())
    },
    centre_and_spread: |args| [args[0], args[1]],
    draw: |args, rng| sample(rand_distr::Cauchy::new(args[0], args[1]), rng),
    transform: None,
};
