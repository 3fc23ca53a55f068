use super::Distribution;
use super::Domain::{Count, Probability};
use crate::model::engine::Op;
use rand_distr::Distribution as _;

pub static BINOMIAL: Distribution = Distribution {
    name: "binomial",
    help: "The number of successes in n trials, each with chance p.",
    arguments: &[("n", Count), ("p", Probability)],
    values: Count,
    support: |args| [Some(args[0].graph.constant(0.0)), Some(args[0])],
    log_density: |k, args| {
        let (n, p) = (args[0], args[1]);
        k.xlogy(p)
            + (n - k).xlogy(1.0 - p)
            + ((n + 1.0).lgamma() - (k + 1.0).lgamma() - (n - k + 1.0).lgamma())
    },
    log_tails: |k, args| {
        let (n, p, k) = (args[0], args[1], k.min(args[0]));
        [[n - k, k + 1.0, 1.0 - p], [k + 1.0, n - k, p]].map(|args| k.graph.apply(Op::BetaLower, &args).ln())
    },
    centre_and_spread: |args| [args[0] * args[1], (args[0] * args[1] * (1.0 - args[1])).sqrt()],
    draw: |args, rng| {
        let binomial = rand_distr::Binomial::new(args[0] as u64, args[1]).ok().filter(|_| args[0] < 1e15);
        binomial.map_or(f64::NAN, |binomial| binomial.sample(rng) as f64)
    },
    transform: None,
};
