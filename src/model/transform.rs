//! Maps from a coordinate u of the unconstrained space to a parameter.
//!
//! Where a prior's inverse distribution function has a closed form, u is standard normal under the
//! prior. A hierarchical `z ~ normal(mu, tau)` is then non-centred without the user asking.

use super::engine::{Expr, Op};
use crate::math::random::{self, Rng};
use crate::math::special::{log_add, phi_inverse};

/// Each takes two anchors, p and q.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transform {
    /// p + q u.
    Normal,
    /// exp(p + q u).
    LogNormal,
    /// p + (q − p) Φ(u).
    Uniform,
    /// The same for the logarithm.
    LogUniform,
    /// exp(u), for a prior with shape p and rate q.
    Gamma,
    /// A logit that gives Beta(p, q) normal tails in u, however small the shapes.
    Beta,
    /// p + exp(u).
    Above,
    /// q − exp(u).
    Below,
    /// p + q sinh(u), which tames heavy tails.
    Line,
}

/// A fraction x drawn from a beta prior, as logarithms, since it may be nearer 0 or 1 than floats go.
pub struct Fraction<'g> {
    pub ln_x: Expr<'g>,
    pub ln_rest: Expr<'g>,
    pub log_prior_of_u: Expr<'g>,
}

impl Transform {
    /// The parameter and ln |d parameter / du|. `seam` turns a uniform parameter round its range.
    pub fn forward<'g>(
        self,
        u: Expr<'g>,
        [p, q]: [Expr<'g>; 2],
        seam: Option<Expr<'g>>,
    ) -> (Expr<'g>, Expr<'g>) {
        let exponentiated = |(log, jacobian): (Expr<'g>, Expr<'g>)| (log.exp(), jacobian + log);
        match self {
            Self::Normal => (p + q * u, q.ln()),
            Self::LogNormal => exponentiated(Self::Normal.forward(u, [p, q], None)),
            Self::Uniform => {
                let share = seam.map_or(u.phi(), |seam| u.phi().binary(Op::Turn, seam));
                (p + (q - p) * share, (q - p).ln() + u.ln_standard_normal())
            }
            Self::LogUniform => exponentiated(Self::Uniform.forward(u, [p.ln(), q.ln()], None)),
            Self::Gamma => (u.exp(), u),
            Self::Beta => {
                let (Fraction { ln_x, ln_rest, .. }, ln_slope) = Fraction::with_slope(u, p, q);
                (ln_x.exp(), ln_x + ln_rest + ln_slope)
            }
            Self::Above => (p + u.exp(), u),
            Self::Below => (q - u.exp(), u),
            Self::Line => (p + q * u.unary(Op::Sinh), (q * u.unary(Op::Cosh)).ln()),
        }
    }

    pub fn inverse(self, x: f64, [p, q]: [f64; 2]) -> f64 {
        match self {
            Self::Normal => (x - p) / q,
            Self::LogNormal => (x.ln() - p) / q,
            Self::Uniform => phi_inverse((x - p) / (q - p)),
            Self::LogUniform => Self::Uniform.inverse(x.ln(), [p.ln(), q.ln()]),
            Self::Gamma => x.ln(),
            Self::Beta => from_logit(x.ln() - (-x).ln_1p(), p, q),
            Self::Above => (x - p).ln(),
            Self::Below => (q - x).ln(),
            Self::Line => ((x - p) / q).asinh(),
        }
    }

    /// A draw of u under the prior that the transform was made for.
    pub fn draw(self, [p, q]: [f64; 2], rng: &mut Rng) -> f64 {
        match self {
            Self::Gamma => random::log_gamma(rng, p) - q.ln(),
            Self::Beta => from_logit(random::log_gamma(rng, p) - random::log_gamma(rng, q), p, q),
            _ => random::normal(rng),
        }
    }
}

impl<'g> Fraction<'g> {
    pub fn new(u: Expr<'g>, a: Expr<'g>, b: Expr<'g>) -> Self {
        Self::with_slope(u, a, b).0
    }

    /// logit x = ln Φ(u) / min(a, 1) − ln Φ(−u) / min(b, 1). Also gives ln of its slope in u.
    fn with_slope(u: Expr<'g>, a: Expr<'g>, b: Expr<'g>) -> (Self, Expr<'g>) {
        let [zero, one] = [0.0, 1.0].map(|value| u.graph.constant(value));
        let (a_tail, b_tail) = (a.positive().min(one), b.positive().min(one));
        let (below, above) = (u.ln_phi(), (-u).ln_phi());
        let logit = below / a_tail - above / b_tail;
        let ln_slope = u.ln_standard_normal() + (-a_tail.ln() - below).log_add(-b_tail.ln() - above);
        let ln_x = -zero.log_add(-logit);
        let ln_rest = ln_x - logit;
        (Self { ln_x, ln_rest, log_prior_of_u: a * ln_x + b * ln_rest - a.ln_beta(b) + ln_slope }, ln_slope)
    }
}

/// Solves for t = logit Φ(u). The equation is convex or concave in t, so Newton's method converges.
fn from_logit(logit: f64, a: f64, b: f64) -> f64 {
    let (a, b) = (a.min(1.0), b.min(1.0));
    let mut t = 0.0;
    for _ in 0..50 {
        let (ln_below, ln_above) = (-log_add(0.0, -t), -log_add(0.0, t));
        let step = (ln_below / a - ln_above / b - logit) / (ln_above.exp() / a + ln_below.exp() / b);
        t -= step;
        if step.abs() < 1e-12 {
            break;
        }
    }
    -t.signum() * phi_inverse((-log_add(0.0, t.abs())).exp())
}
