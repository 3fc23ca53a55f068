//! Each operation over one block: many rows at one point, or one row at many points.

use super::Op;
use crate::math::lanes::{self, Lane, WIDTH};
use std::f64::consts::FRAC_1_SQRT_2;

/// An argument of a kernel: a block of rows, or one number for every row.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    Each(&'a [Lane]),
    Same(f64),
}

/// Which of two kernels to use, where they differ in their last places.
#[derive(Clone, Copy, PartialEq)]
pub enum Bits {
    /// Those that every release gives, as simulated data need.
    Lasting,
    Quickest,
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
    /// It may overwrite `spare`, which is as long as `out`.
    pub fn run(self, out: &mut [Lane], args: [Rows; 3], spare: &mut [Lane], bits: Bits) {
        let ([a, b, c], is_hasty) = (args, bits == Bits::Quickest);
        let exp = if is_hasty { lanes::exp } else { lanes::lasting_exp };
        match (self, a) {
            (Self::MulAdd, _) => fill!(out, |a, b, c| a * b + c),
            (Self::SubMul, _) => fill!(out, |a, b, c| (a - b) * c),
            (Self::ExpMul, _) => {
                multiply(spare, a, b);
                exp(out, spare);
            }
            (Self::ExpSquare, _) => {
                let exponents = &mut *spare;
                fill!(exponents, |a, b| a * (b * b));
                exp(out, spare);
            }
            (Self::Plain(Op::Add), _) => fill!(out, |a, b| a + b),
            (Self::Plain(Op::Sub), _) => fill!(out, |a, b| a - b),
            (Self::Plain(Op::Mul), _) => multiply(out, a, b),
            (Self::Plain(Op::Div), _) => fill!(out, |a, b| a / b),
            (Self::Plain(Op::Chain), _) => fill!(out, |a, b| zero_if_nan(a * b)),
            (Self::Plain(Op::Exp), Rows::Each(a)) => exp(out, a),
            (Self::Plain(Op::Log), Rows::Each(a)) => lanes::ln(out, a),
            (Self::Plain(Op::Sin), Rows::Each(a)) => lanes::sin(out, a),
            (Self::Plain(Op::Cos), Rows::Each(a)) => lanes::cos(out, a),
            (Self::Plain(Op::Erfc), Rows::Each(a)) if is_hasty => lanes::erfc(out, a, [1.0, 1.0], spare),
            (Self::Plain(Op::Phi), Rows::Each(a)) if is_hasty => {
                lanes::erfc(out, a, [0.5, -FRAC_1_SQRT_2], spare)
            }
            (Self::Plain(Op::Pow), _) => pow(out, a, b, spare, exp),
            (Self::Plain(op), _) => rarer(op, out, args, spare),
        }
    }
}

#[inline(never)]
fn rarer(op: Op, out: &mut [Lane], args: [Rows; 3], spare: &mut [Lane]) {
    let [a, b, c] = args;
    match (op, a) {
        (Op::Hold, _) => a.copy_to(out),
        (Op::Sqrt, _) => fill!(out, |a| a.sqrt()),
        (Op::Abs, _) => fill!(out, |a| a.abs()),
        (Op::Positive, _) => fill!(out, |a| a.simd_gt(0.0).select(a, NAN)),
        (Op::Turn, _) => fill!(out, |a, b| (a + b) - ((a + b).simd_gt(1.0) & Lane::ONE)),
        (Op::Less, _) => fill!(out, |a, b| unless_nan(a, b, a.simd_lt(b) & Lane::ONE)),
        (Op::LessEqual, _) => fill!(out, |a, b| unless_nan(a, b, a.simd_le(b) & Lane::ONE)),
        (Op::Equal, _) => fill!(out, |a, b| unless_nan(a, b, a.simd_eq(b) & Lane::ONE)),
        (Op::Min, _) => fill!(out, |a, b| unless_nan(a, b, b.simd_lt(a).select(b, a))),
        (Op::Max, _) => fill!(out, |a, b| unless_nan(a, b, b.simd_gt(a).select(b, a))),
        (Op::Where, _) => fill!(out, |a, b, c| unless_nan(a, a, a.simd_eq(0.0).select(c, b))),
        (Op::Log1p, Rows::Each(a)) => ln_1p(out, a, spare),
        (Op::XLogY, _) => {
            let arguments = &mut *out;
            fill!(arguments, |a, b| (a.simd_eq(0.0) & b.simd_ge(0.0)).select(Lane::ONE, b));
            lanes::ln(spare, out);
            multiply(out, a, Rows::Each(spare));
        }
        _ => out.iter_mut().enumerate().for_each(|(idx, out)| *out = one_by_one(op, args, idx)),
    }
}

fn multiply(out: &mut [Lane], a: Rows, b: Rows) {
    fill!(out, |a, b| a * b);
}

impl Rows<'_> {
    pub fn copy_to(self, out: &mut [Lane]) {
        out.iter_mut().enumerate().for_each(|(idx, out)| *out = self.lane(idx));
    }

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

/// The same for many points at once: adds one row's term for each to its total.
#[inline(never)]
pub fn accumulate(totals: &mut [Lane], a: Rows, product: Option<(Op, Rows)>) {
    let n = totals.len();
    match product {
        None => with_lanes!(n; a => totals.iter_mut().zip(a).for_each(|(total, a)| *total += a)),
        Some((Op::Mul, b)) => {
            with_lanes!(n; a, b => totals.iter_mut().zip(a).zip(b).for_each(|((total, a), b)| *total += a * b))
        }
        Some((_, b)) => (0..n).for_each(|idx| totals[idx] += zero_if_nan(a.lane(idx) * b.lane(idx))),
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
fn ln_1p(out: &mut [Lane], xs: &[Lane], rounded: &mut [Lane]) {
    rounded.iter_mut().zip(xs).for_each(|(rounded, &x)| *rounded = x + 1.0);
    lanes::ln(out, rounded);
    for ((out, &x), &rounded) in out.iter_mut().zip(xs).zip(&*rounded) {
        *out += zero_if_nan((x - (rounded - 1.0)) / rounded);
    }
}

#[inline(never)]
fn pow(out: &mut [Lane], base: Rows, exponent: Rows, logs: &mut [Lane], exp: fn(&mut [Lane], &[Lane])) {
    base.copy_to(logs);
    lanes::ln(out, logs);
    multiply(logs, exponent, Rows::Each(out));
    exp(out, logs);
    // The relative error of exp(log) is |log| units in the last place.
    for (idx, _) in logs.iter().enumerate().filter(|(_, log)| !log.abs().simd_lt(128.0).all()) {
        out[idx] = one_by_one(Op::Pow, [base, exponent, base], idx);
    }
}

#[inline(never)]
fn one_by_one(op: Op, args: [Rows; 3], idx: usize) -> Lane {
    let [a, b, c] = args.map(|rows| rows.lane(idx).to_array());
    Lane::from_array(std::array::from_fn(|i| op.apply(a[i], b[i], c[i])))
}
