use super::Domain::{Positive, Real};
use super::{Distribution, sample, whole_line};
use crate::math::special::HALF_LN_TAU;
use crate::model::engine::Op;

pub static STUDENT_T: Distribution = Distribution {
    name: "student_t",
    help: "Like a normal with heavier tails, so that outliers have little pull. nu = 4 is a common choice.",
    arguments: &[("nu", Positive), ("loc", Real), ("scale", Positive)],
    values: Real,
    support: whole_line,
    log_density: |x, args| {
        let (nu, z) = (args[0], (x - args[1]) / args[2]);
        // For large nu the log gammas cancel to noise, and Stirling's series is exact to the last digit.
        let exact = (0.5 * nu).ln_beta(x.graph.constant(0.5)) + 0.5 * nu.ln();
        let series = HALF_LN_TAU + (0.25 - 1.0 / (24.0 * nu.square())) / nu;
        let normaliser = nu.excess_over(x.graph.constant(1e3)).choose(series, exact) + args[2].ln();
        -0.5 * (nu + 1.0) * (z.square() / nu).ln_1p() - normaliser
    },
    log_tails: |x, args| {
        let (graph, nu, z) = (x.graph, args[0], (x - args[1]) / args[2]);
        let far = 0.5 * graph.apply(Op::BetaLower, &[0.5 * nu, graph.constant(0.5), nu / (nu + z.square())]);
        let (far, near, is_below) = (far.ln(), (-far).ln_1p(), args[1].excess_over(x));
        [is_below.choose(far, near), is_below.choose(near, far)]
    },
    centre_and_spread: |args| [args[1], args[2]],
    draw: |args, rng| args[1] + args[2] * sample(rand_distr::StudentT::new(args[0]), rng),
    transform: None,
};
