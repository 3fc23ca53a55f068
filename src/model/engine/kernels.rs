//! Each operation over one block of rows.

use super::Op;
use crate::math::lanes::{self, Lane, WIDTH};

/// An argument of a kernel: a block of rows, or one number for every row.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    Each(&'a [Lane]),
    Same(f64),
}

/// A plain operation, or a common run of them done in one pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kernel {
    Plain(Op),
    /// a b + c.
    MulAdd,
    /// (a − b) c.
    SubMul,
    /// exp(a b).
    ExpMul,
    /// exp(a b²).
    ExpSquare,
}

/// Runs `$body` with `$name` bound to an iterator over lanes, compiled once for each kind of
/// argument so that no branch is left in the loop.
macro_rules! with_lanes {
    ($n:expr; $name:ident $(, $rest:ident)* => $body:expr) => {
        match $name {
            Rows::Each(lanes) => {
                let $name = lanes.iter().copied();
                with_lanes!($n; $($rest),* => $body)
            }
            Rows::Same(value) => {
                let lane = Lane::splat(value);
                let $name = (0..$n).map(move |_| lane);
                with_lanes!($n; $($rest),* => $body)
            }
        }
    };
    ($n:expr; => $body:expr) => { $body };
}

/// A browser optimises one whole function at a time, once it has proved busy. A small one is ready within a
/// millisecond or two, where one that held every kernel would outlast a short fit.
#[inline(never)]
fn apart(work: impl FnOnce()) {
    work();
}

macro_rules! fill {
    ($out:ident, |$a:ident| $value:expr) => {
        with_lanes!($out.len(); $a => apart(move || for (out, $a) in $out.iter_mut().zip($a) { *out = $value }))
    };
    ($out:ident, |$a:ident, $b:ident| $value:expr) => {
        with_lanes!($out.len(); $a, $b =>
            apart(move || for ((out, $a), $b) in $out.iter_mut().zip($a).zip($b) { *out = $value }))
    };
    ($out:ident, |$a:ident, $b:ident, $c:ident| $value:expr) => {
        with_lanes!($out.len(); $a, $b, $c =>
            apart(move || for (((out, $a), $b), $c) in $out.iter_mut().zip($a).zip($b).zip($c) { *out = $value }))
    };
}

impl Kernel {
    pub fn run(self, out: &mut [Lane], [a, b, c]: [Rows; 3]) {
        match self {
            Self::MulAdd => fill!(out, |a, b, c| a * b + c),
            Self::SubMul => fill!(out, |a, b, c| (a - b) * c),
            Self::ExpMul => fill!(out, |a, b| lanes::exp(a * b)),
            Self::ExpSquare => fill!(out, |a, b| lanes::exp(a * (b * b))),
            Self::Plain(Op::Add) => fill!(out, |a, b| a + b),
            Self::Plain(Op::Sub) => fill!(out, |a, b| a - b),
            Self::Plain(Op::Mul) => fill!(out, |a, b| a * b),
            Self::Plain(Op::Div) => fill!(out, |a, b| a / b),
            Self::Plain(Op::Chain) => fill!(out, |a, b| zero_if_nan(a * b)),
            Self::Plain(Op::Exp) => fill!(out, |a| lanes::exp(a)),
            Self::Plain(Op::Log) => fill!(out, |a| lanes::ln(a)),
            Self::Plain(Op::Log1p) => fill!(out, |a| ln_1p(a)),
            Self::Plain(Op::Sin) => fill!(out, |a| lanes::sin(a)),
            Self::Plain(Op::Cos) => fill!(out, |a| lanes::cos(a)),
            Self::Plain(Op::Sqrt) => fill!(out, |a| a.sqrt()),
            Self::Plain(Op::Abs) => fill!(out, |a| a.abs()),
            Self::Plain(Op::Positive) => fill!(out, |a| a.simd_gt(0.0).select(a, NAN)),
            Self::Plain(Op::Less) => fill!(out, |a, b| unless_nan(a, b, a.simd_lt(b) & Lane::ONE)),
            Self::Plain(Op::LessEqual) => fill!(out, |a, b| unless_nan(a, b, a.simd_le(b) & Lane::ONE)),
            Self::Plain(Op::Equal) => fill!(out, |a, b| unless_nan(a, b, a.simd_eq(b) & Lane::ONE)),
            Self::Plain(Op::Min) => fill!(out, |a, b| unless_nan(a, b, b.simd_lt(a).select(b, a))),
            Self::Plain(Op::Max) => fill!(out, |a, b| unless_nan(a, b, b.simd_gt(a).select(b, a))),
            Self::Plain(Op::Where) => fill!(out, |a, b, c| unless_nan(a, a, a.simd_eq(0.0).select(c, b))),
            Self::Plain(Op::XLogY) => {
                fill!(out, |a, b| a * lanes::ln((a.simd_eq(0.0) & b.simd_ge(0.0)).select(Lane::ONE, b)))
            }
            Self::Plain(Op::Pow) => fill!(out, |a, b| pow(a, b)),
            Self::Plain(op) => apart(|| {
                for (idx, out) in out.iter_mut().enumerate() {
                    *out = one_by_one(op, [a, b, c].map(|rows| rows.lane(idx)));
                }
            }),
        }
    }
}

impl Rows<'_> {
    pub fn lane(self, idx: usize) -> Lane {
        match self {
            Self::Each(lanes) => lanes[idx],
            Self::Same(value) => Lane::splat(value),
        }
    }
}

/// The sum over the first `n_rows` rows of `a`, or of its product with `b` by `Mul` or `Chain`.
pub fn sum(n_rows: usize, a: &[Lane], product: Option<(Op, &[Lane])>) -> f64 {
    match product {
        None => add_up(n_rows, a, a, |a, _| a),
        Some((Op::Chain, b)) => {
            // NaN is rare, so it is cheaper to look for it once, in the sum.
            let plain = add_up(n_rows, a, b, |a, b| a * b);
            if plain.is_nan() { add_up(n_rows, a, b, |a, b| zero_if_nan(a * b)) } else { plain }
        }
        Some((_, b)) => add_up(n_rows, a, b, |a, b| a * b),
    }
}

#[inline(always)]
fn add_up(n_rows: usize, a: &[Lane], b: &[Lane], term: impl Fn(Lane, Lane) -> Lane) -> f64 {
    let n_whole = n_rows / WIDTH;
    let mut sum = Lane::ZERO;
    for (&a, &b) in a[..n_whole].iter().zip(&b[..n_whole]) {
        sum += term(a, b);
    }
    if !n_rows.is_multiple_of(WIDTH) {
        sum += term(a[n_whole], b[n_whole])
            & Lane::from_array([0.0, 1.0, 2.0, 3.0]).simd_lt((n_rows % WIDTH) as f64);
    }
    let [a, b, c, d] = sum.to_array();
    (a + c) + (b + d)
}

const NAN: Lane = Lane::splat(f64::NAN);

#[inline(always)]
fn zero_if_nan(x: Lane) -> Lane {
    x & x.simd_eq(x)
}

#[inline(always)]
fn unless_nan(a: Lane, b: Lane, value: Lane) -> Lane {
    (a.simd_eq(a) & b.simd_eq(b)).select(value, NAN)
}

/// Corrects for the rounding of 1 + x to first order.
#[inline(always)]
fn ln_1p(x: Lane) -> Lane {
    let rounded = x + 1.0;
    lanes::ln(rounded) + zero_if_nan((x - (rounded - 1.0)) / rounded)
}

#[inline(always)]
fn pow(base: Lane, exponent: Lane) -> Lane {
    let log = exponent * lanes::ln(base);
    // The relative error of exp(log) is |log| units in the last place.
    if log.abs().simd_lt(128.0).all() { lanes::exp(log) } else { one_by_one(Op::Pow, [base, exponent, base]) }
}

#[inline(never)]
fn one_by_one(op: Op, args: [Lane; 3]) -> Lane {
    let [a, b, c] = args.map(Lane::to_array);
    Lane::from_array(std::array::from_fn(|i| op.apply(a[i], b[i], c[i])))
}
