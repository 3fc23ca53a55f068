//! The distributions of one number, each usable as a prior, as a likelihood and as `NAME_lpdf`.
//!
//! To add one, write its file and list it in [`ALL`].

mod beta;
mod binomial;
mod cauchy;
mod exponential;
mod gamma;
mod law;
mod lognormal;
mod loguniform;
mod marginal;
mod normal;
mod poisson;
mod student_t;
mod uniform;

pub use law::Law;
pub use marginal::Marginal;
pub use {beta::BETA, normal::NORMAL, poisson::POISSON, uniform::UNIFORM};

use super::engine::Expr;
use super::transform::Transform;
use crate::math::random::Rng;

pub static ALL: &[&Distribution] = &[
    &UNIFORM,
    &loguniform::LOGUNIFORM,
    &NORMAL,
    &lognormal::LOGNORMAL,
    &student_t::STUDENT_T,
    &cauchy::CAUCHY,
    &exponential::EXPONENTIAL,
    &gamma::GAMMA,
    &BETA,
    &POISSON,
    &binomial::BINOMIAL,
];

pub struct Distribution {
    pub name: &'static str,
    pub help: &'static str,
    pub arguments: &'static [(&'static str, Domain)],
    /// What an observation may be, whatever the arguments.
    pub values: Domain,
    /// The least and greatest value.
    support: for<'g> fn(&[Expr<'g>]) -> [Option<Expr<'g>>; 2],
    /// Valid within the support. It is NaN where an argument is out of its domain.
    log_density: for<'g> fn(Expr<'g>, &[Expr<'g>]) -> Expr<'g>,
    /// ln P(X ≤ x) and ln P(X > x), within the support.
    log_tails: for<'g> fn(Expr<'g>, &[Expr<'g>]) -> [Expr<'g>; 2],
    /// The mean and standard deviation, or the location and scale where those may not exist.
    pub centre_and_spread: for<'g> fn(&[Expr<'g>]) -> [Expr<'g>; 2],
    draw: fn(&[f64], &mut Rng) -> f64,
    /// The map from the unconstrained space that suits it as a prior, if the generic ones do not.
    pub transform: Option<Transform>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    Real,
    Positive,
    NonNegative,
    Probability,
    Count,
}

impl Domain {
    pub fn contains(self, x: f64) -> bool {
        x.is_finite()
            && match self {
                Self::Real => true,
                Self::Positive => x > 0.0,
                Self::NonNegative => x >= 0.0,
                Self::Probability => (0.0..=1.0).contains(&x),
                Self::Count => x >= 0.0 && x.fract() == 0.0,
            }
    }

    /// Completes "must be".
    pub fn description(self) -> &'static str {
        match self {
            Self::Real => "a finite number",
            Self::Positive => "greater than zero",
            Self::NonNegative => "zero or more",
            Self::Probability => "between 0 and 1",
            Self::Count => "a whole number, zero or more",
        }
    }
}

/// The ends of a range. None is an open end.
pub type Bounds<'g> = [Option<Expr<'g>>; 2];

impl Distribution {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|distribution| distribution.name == name)
    }

    pub fn is_discrete(&self) -> bool {
        self.values == Domain::Count
    }

    pub fn is(&self, other: &Self) -> bool {
        self.name == other.name
    }

    /// Such as `normal(mean, sd)`.
    pub fn signature(&self) -> String {
        let names: Vec<&str> = self.arguments.iter().map(|&(name, _)| name).collect();
        format!("{}({})", self.name, names.join(", "))
    }

    /// Such as `normal_lpdf(value, mean, sd)`.
    pub fn density_signature(&self) -> String {
        self.signature().replace('(', if self.is_discrete() { "_lpmf(value, " } else { "_lpdf(value, " })
    }

    /// The support, cut down to `bounds`.
    pub fn support_within<'g>(&self, args: &[Expr<'g>], bounds: Bounds<'g>) -> Bounds<'g> {
        let [low, high] = (self.support)(args);
        [
            low.into_iter().chain(bounds[0]).reduce(Expr::max),
            high.into_iter().chain(bounds[1]).reduce(Expr::min),
        ]
    }

    /// The log density at any `x`, truncated to `bounds` and renormalised.
    pub fn log_density<'g>(&self, x: Expr<'g>, args: &[Expr<'g>], bounds: Bounds<'g>) -> Expr<'g> {
        let [low, high] = self.support_within(args, bounds);
        let is_positive = (self.values == Domain::Positive).then(|| x.graph.constant(0.0).less(x));
        let tests = [low.map(|low| low.less_equal(x)), high.map(|high| x.less_equal(high)), is_positive];
        let may_fail = |test: &Expr| !test.always(|holds| holds == 1.0);
        let is_inside = tests.into_iter().flatten().filter(may_fail).reduce(|a, b| a * b);
        let density = self.log_density_inside(x, args, bounds);
        is_inside.map_or(density, |is_inside| is_inside.choose(density, x.graph.constant(f64::NEG_INFINITY)))
    }

    /// The same for an `x` that is known to be within the support and the bounds.
    pub fn log_density_inside<'g>(&self, x: Expr<'g>, args: &[Expr<'g>], bounds: Bounds<'g>) -> Expr<'g> {
        let low = bounds[0].map(|low| if self.is_discrete() { -(-low).floor() - 1.0 } else { low });
        let tails = [low, bounds[1]].map(|end| end.map(|end| self.log_tails(end, args)));
        let density = (self.log_density)(x, args);
        match tails {
            [None, None] => density,
            [Some([_, above]), None] => density - above,
            [None, Some([below, _])] => density - below,
            [Some([below_low, above_low]), Some([below_high, above_high])] => {
                // Subtract within whichever tail is the smaller, where the digits are.
                let log_mass = above_low.excess_over(below_low).choose(
                    below_high + (below_low - below_high).ln_1m_exp(),
                    above_low + (above_high - above_low).ln_1m_exp(),
                );
                density - log_mass
            }
        }
    }

    /// ln P(X ≤ x) and ln P(X > x) at any `x`.
    fn log_tails<'g>(&self, x: Expr<'g>, args: &[Expr<'g>]) -> [Expr<'g>; 2] {
        if self.is_discrete() {
            return (self.log_tails)(x.floor().max(x.graph.constant(-1.0)), args);
        }
        let [low, high] = (self.support)(args);
        let x = low.map_or(x, |low| x.max(low));
        (self.log_tails)(high.map_or(x, |high| x.min(high)), args)
    }
}

fn whole_line<'g>(_: &[Expr<'g>]) -> Bounds<'g> {
    [None, None]
}

fn from_zero<'g>(args: &[Expr<'g>]) -> Bounds<'g> {
    [Some(args[0].graph.constant(0.0)), None]
}

fn between_arguments<'g>(args: &[Expr<'g>]) -> Bounds<'g> {
    [Some(args[0]), Some(args[1])]
}

/// A draw from a `rand_distr` distribution, or NaN if it refused its arguments.
fn sample<E>(distribution: Result<impl rand_distr::Distribution<f64>, E>, rng: &mut Rng) -> f64 {
    distribution.map_or(f64::NAN, |distribution| distribution.sample(rng))
}
