//! Building expressions, and the simplifications made on the way.
//!
//! Rules that may change the last bit apply only to work that is repeated at every evaluation.
//! No rule drops an operand, as 0 × x = 0 would, since that could hide an infinity or a NaN.

use super::{Graph, Kind, Node, Op};
use crate::math::lanes::flatten;
use crate::math::special::HALF_LN_TAU;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// A node together with its graph, so that formulas can be written with operators.
#[derive(Clone, Copy)]
pub struct Expr<'g> {
    pub graph: &'g Graph,
    pub node: Node,
}

impl Graph {
    pub fn apply<'g>(&'g self, op: Op, args: &[Expr<'g>]) -> Expr<'g> {
        let simpler = match (op, args) {
            (Op::Where, &[condition, a, b]) => {
                let chosen =
                    condition.as_constant().filter(|c| !c.is_nan()).map(|c| if c != 0.0 { a } else { b });
                chosen.filter(|chosen| chosen.len() == a.len().or(b.len()))
            }
            // Whole powers of data are multiplied out too, so that 3^2 is exactly 9.
            (Op::Pow, &[a, b])
                if a.is_vector() && b.as_constant().is_some_and(|n| n.fract() == 0.0 && n.abs() <= 16.0) =>
            {
                power(a, b)
            }
            _ if !args.iter().any(|arg| arg.varies()) => None,
            (Op::Log, &[a]) => a.arguments_of(Op::Exp).map(|[exponent, ..]| exponent),
            (_, &[a, b]) => simplify(op, a, b),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.apply_plainly(op, args))
    }
}

fn simplify<'g>(op: Op, a: Expr<'g>, b: Expr<'g>) -> Option<Expr<'g>> {
    let is = |expr: Expr, value: f64| expr.as_constant() == Some(value);
    match op {
        Op::Add if is(a, 0.0) => Some(b),
        Op::Add | Op::Sub if is(b, 0.0) => Some(a),
        Op::Mul | Op::Chain if is(a, 1.0) => Some(b),
        Op::Mul | Op::Chain | Op::Div if is(b, 1.0) => Some(a),
        // A scalar factor goes first, and two of them are multiplied outside the row loop.
        Op::Mul if a.is_vector() && !b.is_vector() => Some(b * a),
        Op::Mul if !a.is_vector() => b.as_scaled().map(|(factor, vector)| (a * factor) * vector),
        Op::Sub => b.as_scaled().map(|(factor, vector)| a + -factor * vector),
        Op::Div if a.is_vector() && !(b.is_vector() && b.varies()) => Some(a * (1.0 / b)),
        Op::Pow => power(a, b),
        Op::XLogY if a.always(|x| x != 0.0) => Some(a * b.ln()),
        // The exponent may be −∞ where `a` is zero. Each density also uses `b` itself, so no NaN is lost.
        Op::XLogY => b.arguments_of(Op::Exp).map(|[exponent, ..]| a.chain(exponent)),
        _ => None,
    }
}

fn power<'g>(base: Expr<'g>, exponent: Expr<'g>) -> Option<Expr<'g>> {
    match exponent.as_constant() {
        Some(1.0) => Some(base),
        Some(0.5) => Some(base.sqrt()),
        Some(n) if n.fract() == 0.0 && (2.0..=16.0).contains(&n) => {
            let even = base.pow(base.graph.constant((n / 2.0).floor())).square();
            Some(if n % 2.0 == 0.0 { even } else { even * base })
        }
        Some(n) if n.fract() == 0.0 && (-16.0..0.0).contains(&n) => Some(1.0 / base.pow(-exponent)),
        _ => base.always(|x| x > 0.0 && x != 1.0 && x.is_finite()).then(|| (exponent * base.ln()).exp()),
    }
}

impl<'g> Expr<'g> {
    /// None for a scalar.
    #[expect(clippy::len_without_is_empty, reason = "a scalar has no length, and no vector is empty")]
    pub fn len(self) -> Option<usize> {
        self.graph.len(self.node)
    }

    pub fn is_vector(self) -> bool {
        self.len().is_some()
    }

    /// Whether the value depends on a parameter.
    pub fn varies(self) -> bool {
        self.graph.varies(self.node)
    }

    pub fn as_constant(self) -> Option<f64> {
        match self.graph.kind(self.node) {
            Kind::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The value, or the rows, of an expression that depends on data alone.
    pub fn values(self) -> Option<Vec<f64>> {
        let rows = || (!self.varies()).then(|| self.graph.evaluate(self.node));
        self.as_constant().map(|value| vec![value]).or_else(rows)
    }

    /// Whether this depends on data alone, and every row passes the test.
    pub fn always(self, holds: impl Fn(f64) -> bool) -> bool {
        match self.graph.known_lanes(self.node) {
            Some(lanes) => flatten(&lanes).iter().all(|&value| holds(value)),
            None => self.values().is_some_and(|values| values.into_iter().all(holds)),
        }
    }

    pub fn arguments_of(self, op: Op) -> Option<[Self; 3]> {
        match self.graph.kind(self.node) {
            Kind::Apply(found, args) if found == op => Some(args.map(|arg| self.graph.at(arg))),
            _ => None,
        }
    }

    /// Splits a scalar times a vector into the two.
    fn as_scaled(self) -> Option<(Self, Self)> {
        let [factor, vector, _] = self.arguments_of(Op::Mul)?;
        (self.varies() && !factor.is_vector() && vector.is_vector()).then_some((factor, vector))
    }

    pub fn unary(self, op: Op) -> Self {
        self.graph.apply(op, &[self])
    }

    pub fn binary(self, op: Op, other: Self) -> Self {
        self.graph.apply(op, &[self, other])
    }

    pub fn square(self) -> Self {
        self * self
    }

    /// `if_true` where this is not zero, and `if_false` where it is.
    pub fn choose(self, if_true: Self, if_false: Self) -> Self {
        self.graph.apply(Op::Where, &[self, if_true, if_false])
    }

    /// A condition for choosing between two forms of one smooth function. Unlike a comparison, it
    /// does not mark the model as having steps.
    pub fn excess_over(self, other: Self) -> Self {
        (self - other).max(self.graph.constant(0.0))
    }

    pub fn ln_beta(self, other: Self) -> Self {
        self.lgamma() + other.lgamma() - (self + other).lgamma()
    }

    pub fn ln_standard_normal(self) -> Self {
        -0.5 * self.square() - HALF_LN_TAU
    }

    /// The sum of a vector's rows. A scalar is its own sum.
    pub fn sum(self) -> Self {
        if !self.is_vector() {
            return self;
        }
        if let Some((factor, vector)) = self.as_scaled() {
            return factor * vector.sum();
        }
        let sum = self.graph.intern(Kind::Sum(self.node), None);
        if sum.varies() { sum } else { self.graph.constant(self.graph.evaluate(sum.node)[0]) }
    }

    /// The sum of a log density. Terms that are the same in every row, or that depend on data
    /// alone, are summed apart, which takes them out of the row loop. Rows that repeat are worked out once.
    pub fn total(self) -> Self {
        const MAX_DEPTH: usize = 8;
        let n_rows = self.len().unwrap_or(1) as f64;
        match self.distinct_rows() {
            Some((rows, counts)) => {
                self.reindexed(&rows).total_over(n_rows, Some(self.graph.column(&counts)), MAX_DEPTH)
            }
            None => self.total_over(n_rows, None, MAX_DEPTH),
        }
    }

    fn total_over(self, n_rows: f64, counts: Option<Self>, depth: usize) -> Self {
        if !self.is_vector() {
            return n_rows * self;
        }
        for op in [Op::Add, Op::Sub] {
            if let Some([a, b, _]) = self.arguments_of(op).filter(|_| depth > 0 && self.varies()) {
                let [a, b] = [a, b].map(|term| term.total_over(n_rows, counts, depth - 1));
                return a.binary(op, b);
            }
        }
        counts.map_or(self, |counts| counts * self).sum()
    }

    /// How many rows of `sorted`, a column in rising order, are below this value.
    pub fn rank_in(self, sorted: Self) -> Self {
        let rank = self.graph.intern(Kind::Rank { sorted: sorted.node, value: self.node }, self.len());
        let is_known = !rank.varies() && !rank.is_vector();
        if is_known { self.graph.constant(self.graph.evaluate(rank.node)[0]) } else { rank }
    }
}

macro_rules! methods {
    (unary: $($unary:ident $unary_op:ident),*; binary: $($binary:ident $binary_op:ident),*) => {
        impl Expr<'_> {
            $(pub fn $unary(self) -> Self {
                self.unary(Op::$unary_op)
            })*
            $(pub fn $binary(self, other: Self) -> Self {
                self.binary(Op::$binary_op, other)
            })*
        }
    };
}

methods! {
    unary: exp Exp, ln Log, ln_1p Log1p, sqrt Sqrt, floor Floor, lgamma Lgamma, phi Phi, ln_phi LogPhi,
        ln_1m_exp Log1mExp, positive Positive;
    binary: pow Pow, min Min, max Max, less Less, less_equal LessEqual, xlogy XLogY, log_add LogAdd, chain Chain
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Expr<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.binary(Op::$name, other)
            }
        }
        impl $name<f64> for Expr<'_> {
            type Output = Self;
            fn $method(self, other: f64) -> Self {
                self.binary(Op::$name, self.graph.constant(other))
            }
        }
        impl<'g> $name<Expr<'g>> for f64 {
            type Output = Expr<'g>;
            fn $method(self, other: Expr<'g>) -> Expr<'g> {
                other.graph.constant(self).binary(Op::$name, other)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Expr<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        -1.0 * self
    }
}
