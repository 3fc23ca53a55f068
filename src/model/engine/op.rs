//! The elementwise operations: the value of each, and its derivatives.

use super::Expr;
use crate::math::special;
use std::f64::consts::{FRAC_2_SQRT_PI, LOG10_E};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    /// The argument itself, as a node that no simplification looks through.
    Hold,
    /// The argument where it is above zero, and NaN elsewhere.
    Positive,
    Exp,
    Log,
    Log10,
    Log1p,
    /// ln(1 − eˣ).
    Log1mExp,
    Sqrt,
    Abs,
    Sign,
    Floor,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Erf,
    Erfc,
    Phi,
    LogPhi,
    Lgamma,
    Digamma,

    Add,
    Sub,
    Mul,
    Div,
    Pow,
    /// A product in which NaN becomes 0. In the chain rule, NaN arises from zero times infinity or
    /// from a branch that was not taken, and in both cases the term is absent.
    Chain,
    /// x ln y, with 0 ln 0 = 0.
    XLogY,
    LogAdd,
    /// The sum of two fractions of a circle, brought back to between 0 and 1.
    Turn,
    Atan2,
    Min,
    Max,
    Less,
    LessEqual,
    Equal,
    GammaLower,
    GammaUpper,

    Where,
    BetaLower,
}

impl Op {
    pub fn arity(self) -> usize {
        match self as u8 {
            code if code < Self::Add as u8 => 1,
            code if code < Self::Where as u8 => 2,
            _ => 3,
        }
    }

    /// Whether the value jumps as its arguments move.
    pub fn is_step(self) -> bool {
        matches!(self, Self::Floor | Self::Less | Self::LessEqual | Self::Equal)
    }

    /// Arguments past the arity are ignored. NaN passes through comparisons, `min` and `max`, so
    /// that a model which is undefined somewhere cannot hide it.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64, c: f64) -> f64 {
        let unless_nan = |value: f64| if a.is_nan() || b.is_nan() { f64::NAN } else { value };
        let provided = |holds: bool, value: f64| if holds { value } else { f64::NAN };
        match self {
            Self::Hold => a,
            Self::Positive => provided(a > 0.0, a),
            Self::Exp => a.exp(),
            Self::Log => a.ln(),
            Self::Log10 => a.log10(),
            Self::Log1p => a.ln_1p(),
            Self::Log1mExp => special::log_one_minus_exp(a),
            Self::Sqrt => a.sqrt(),
            Self::Abs => a.abs(),
            Self::Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
            Self::Floor => a.floor(),
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            Self::Tan => a.tan(),
            Self::Asin => a.asin(),
            Self::Acos => a.acos(),
            Self::Atan => a.atan(),
            Self::Sinh => a.sinh(),
            Self::Cosh => a.cosh(),
            Self::Tanh => a.tanh(),
            Self::Erf => libm::erf(a),
            Self::Erfc => libm::erfc(a),
            Self::Phi => special::phi(a),
            Self::LogPhi => special::ln_phi(a),
            Self::Lgamma => libm::lgamma(a),
            Self::Digamma => special::digamma(a),
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Pow => unless_nan(a.powf(b)),
            Self::Chain if (a * b).is_nan() => 0.0,
            Self::Chain => a * b,
            Self::XLogY if a == 0.0 && b >= 0.0 => 0.0,
            Self::XLogY => a * b.ln(),
            Self::LogAdd => special::log_add(a, b),
            Self::Turn if a + b > 1.0 => a + b - 1.0,
            Self::Turn => a + b,
            Self::Atan2 => a.atan2(b),
            Self::Min => unless_nan(if b < a { b } else { a }),
            Self::Max => unless_nan(if b > a { b } else { a }),
            Self::Less => unless_nan(f64::from(a < b)),
            Self::LessEqual => unless_nan(f64::from(a <= b)),
            Self::Equal => unless_nan(f64::from(a == b)),
            Self::GammaLower => special::gamma_lower(a, b),
            Self::GammaUpper => special::gamma_upper(a, b),
            Self::Where => provided(!a.is_nan(), if a != 0.0 { b } else { c }),
            Self::BetaLower => special::beta_lower(a, b, c),
        }
    }

    /// The derivative of `y`, which is this operation on `args`, by argument `idx`. It is the
    /// product of the two factors returned; the first is a plain number, kept out of the row loop.
    pub(super) fn partial<'g>(self, idx: usize, args: [Expr<'g>; 3], y: Expr<'g>) -> (f64, Expr<'g>) {
        let [a, b, c] = args;
        let one = y.graph.constant(1.0);
        let pick = |first, second| if idx == 0 { first } else { second };
        let sign = if idx == 0 { 1.0 } else { -1.0 };
        // Shapes of the incomplete functions have no derivative in closed form.
        let central_difference = || {
            let h = 1e-5 * args[idx].min(args[idx].sqrt());
            let at = |value| {
                let mut moved = args;
                moved[idx] = value;
                y.graph.apply(self, &moved[..self.arity()])
            };
            (0.5, (at(args[idx] + h) - at(args[idx] - h)) / h)
        };
        match self {
            Self::Sign | Self::Floor | Self::Less | Self::LessEqual | Self::Equal => (0.0, one),
            Self::Hold | Self::Positive | Self::Add | Self::Turn => (1.0, one),
            Self::Exp => (1.0, y),
            Self::Log => (1.0, 1.0 / a),
            Self::Log10 => (LOG10_E, 1.0 / a),
            Self::Log1p => (1.0, 1.0 / (1.0 + a)),
            Self::Log1mExp => (-1.0, (a - y).exp()),
            Self::Sqrt => (0.5, 1.0 / y),
            Self::Abs => (1.0, a.unary(Self::Sign)),
            Self::Sin => (1.0, a.unary(Self::Cos)),
            Self::Cos => (-1.0, a.unary(Self::Sin)),
            Self::Tan => (1.0, 1.0 + y.square()),
            Self::Asin => (1.0, 1.0 / (1.0 - a.square()).sqrt()),
            Self::Acos => (-1.0, 1.0 / (1.0 - a.square()).sqrt()),
            Self::Atan => (1.0, 1.0 / (1.0 + a.square())),
            Self::Sinh => (1.0, a.unary(Self::Cosh)),
            Self::Cosh => (1.0, a.unary(Self::Sinh)),
            Self::Tanh => (1.0, 1.0 - y.square()),
            Self::Erf => (FRAC_2_SQRT_PI, (-a.square()).exp()),
            Self::Erfc => (-FRAC_2_SQRT_PI, (-a.square()).exp()),
            Self::Phi => (1.0, a.ln_standard_normal().exp()),
            Self::LogPhi => (1.0, (a.ln_standard_normal() - y).exp()),
            Self::Lgamma => (1.0, a.unary(Self::Digamma)),
            Self::Sub => (sign, one),
            Self::Mul | Self::Chain => (1.0, pick(b, a)),
            Self::Div => (sign, pick(one, y) / b),
            // At a base of zero these are zero times infinity, and the derivative is zero.
            Self::Pow => (1.0, pick(b.chain(a.pow(b - 1.0)), y.chain(a.ln()))),
            Self::XLogY => (1.0, pick(b.ln(), a / b)),
            Self::LogAdd => (1.0, (pick(a, b) - y).exp()),
            Self::Atan2 => (sign, pick(b, a) / (a.square() + b.square())),
            Self::Min => (1.0, pick(a.less_equal(b), b.less(a))),
            Self::Max => (1.0, pick(b.less_equal(a), a.less(b))),
            Self::GammaLower | Self::GammaUpper if idx == 1 => {
                let density = ((a - 1.0).xlogy(b) - b - a.lgamma()).exp();
                (if self == Self::GammaLower { 1.0 } else { -1.0 }, density)
            }
            Self::BetaLower if idx == 2 => {
                (1.0, ((a - 1.0).xlogy(c) + (b - 1.0).xlogy(1.0 - c) - a.ln_beta(b)).exp())
            }
            Self::Digamma | Self::GammaLower | Self::GammaUpper | Self::BetaLower => central_difference(),
            Self::Where => {
                let is_false = a.binary(Self::Equal, y.graph.constant(0.0));
                [(0.0, one), (1.0, 1.0 - is_false), (1.0, is_false)][idx]
            }
        }
    }
}
