//! `integrate(f, from, to)`, by the tanh-sinh rule of Takahasi and Mori (1974), which copes with
//! singular and infinite ends. Every other node gives a coarser sum, against which a fit checks it.

use super::{Lowered, Lowering, Value};
use crate::model::Span;
use crate::model::engine::Expr;
use crate::model::parts::Integral;
use crate::model::syntax::{Name, Term, TermKind};
use std::f64::consts::PI;

const DEFAULT_NODES: f64 = 256.0;
/// An integral for each row is written out node by node, so it starts with fewer.
const DEFAULT_NODES_BY_ROW: f64 = 128.0;
const MAX_NODES: f64 = 65_536.0;

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn integrate(&mut self, terms: &'t [Term<'t>], span: Span) -> Lowered<Expr<'g>> {
        if terms.len() != 4 {
            self.require_count(span, "integrate(f, from, to)", 3, terms.len())?;
        }
        let f = match terms[0].kind {
            TermKind::Name(text) if self.functions.contains_key(text) => Name { text, span: terms[0].span },
            _ => {
                return self.fail(
                    terms[0].span,
                    "Give the name of a function defined above, such as `f(x) = a * x^2`.",
                );
            }
        };
        let ends = self.numbers(&terms[1..3])?;
        let (n_integrals, n_row_mixers) = (self.parts.integrals.len(), self.n_row_mixers);
        let at_start = self.expand(f, vec![Value::Number(self.graph.constant(0.5))])?;
        self.parts.integrals.truncate(n_integrals);
        self.require_same_length(&[(f.span, at_start), (terms[1].span, ends[0]), (terms[2].span, ends[1])])?;
        // The nodes can only be passed as one vector to a function that treats each row apart.
        let is_by_row = at_start.is_vector()
            || self.n_row_mixers > n_row_mixers
            || ends.iter().any(|end| end.is_vector());
        let n_nodes = match terms.get(3) {
            None => {
                if is_by_row {
                    DEFAULT_NODES_BY_ROW
                } else {
                    DEFAULT_NODES
                }
            }
            Some(term) => match self.number(term)?.as_constant().filter(|n| (16.0..=MAX_NODES).contains(n)) {
                Some(n_nodes) => n_nodes,
                None => {
                    return self
                        .fail(term.span, format!("The number of nodes must be from 16 to {MAX_NODES}."));
                }
            },
        };

        let graph = self.graph;
        let nodes = nodes(n_nodes as i32);
        let mut sums = |[share, rest, fine, coarse]: [Expr<'g>; 4]| {
            let (x, slope) = position(ends[0], ends[1], share, rest);
            let term = self.expand(f, vec![Value::Number(x)])? * slope;
            let term = unless_lost_at_an_end(term, share.min(rest));
            Ok([fine * term, coarse * term])
        };
        let [value, coarse] = if is_by_row {
            let zero = graph.constant(0.0);
            nodes.iter().try_fold([zero, zero], |[fine, coarse], node| {
                sums(node.map(|part| graph.constant(part))).map(|terms| [fine + terms[0], coarse + terms[1]])
            })?
        } else {
            let column = |part: usize| graph.column(&nodes.iter().map(|node| node[part]).collect::<Vec<_>>());
            sums([0, 1, 2, 3].map(column))?.map(Expr::sum)
        };
        // An empty range gives zero, even if the integrand is undefined at that one point.
        let width = ends[1] - ends[0];
        let is_never_empty = width.always(|width| width != 0.0);
        let [value, coarse] = [value, coarse]
            .map(|sum| if is_never_empty { sum } else { width.choose(sum, graph.constant(0.0)) });
        self.parts.integrals.push(Integral {
            span,
            value: value.node,
            coarse: coarse.node,
            n_nodes: n_nodes as usize,
        });
        Ok(value)
    }
}

/// For each node: its share of the way along (0, 1), one minus that, and its two weights.
fn nodes(n: i32) -> Vec<[f64; 4]> {
    // The lower end can be approached much more closely than the upper, since floats are dense near 0.
    let (first, last) = (-4.0, 3.1);
    let h = (last - first) / f64::from(n);
    let node = |k: i32| {
        let t: f64 = first + h * f64::from(k);
        let odds = (PI * t.sinh()).exp();
        let (share, rest) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
        let weight = h * PI * t.cosh() * share * rest;
        [share, rest, weight, if k % 2 == 0 { 2.0 * weight } else { 0.0 }]
    };
    (0..=n).map(node).collect()
}

/// The point that lies `share` of the way from one end to the other, and its slope in `share`.
fn position<'g>(from: Expr<'g>, to: Expr<'g>, share: Expr<'g>, rest: Expr<'g>) -> (Expr<'g>, Expr<'g>) {
    let direction = |end: Expr| end.as_constant().filter(|end| end.is_infinite()).map(f64::signum);
    let (odds, slope) = (share / rest, 1.0 / rest.square());
    match (direction(from), direction(to)) {
        (None, None) => (from + (to - from) * share, to - from),
        (None, Some(sign)) => (from + sign * odds, sign * slope),
        (Some(sign), None) => (to + sign * odds, -sign * slope),
        (Some(first), Some(last)) => {
            (odds - 1.0 / odds, (last - first) / 2.0 * (slope + 1.0 / share.square()))
        }
    }
}

/// Very near an end, rounding makes a sound integrand such as x³ / (eˣ − 1) infinite or NaN. Such a
/// node has next to no weight, and is left out. Further in, a failure is the model's own, and stays.
fn unless_lost_at_an_end<'g>(term: Expr<'g>, distance: Expr<'g>) -> Expr<'g> {
    let is_inside = term.graph.constant(1e-10).less(distance);
    if is_inside.as_constant() == Some(1.0) {
        return term;
    }
    // A chain product turns NaN into zero, though not if its other factor is 1.
    let is_finite = (0.0 * term + 1.0).chain(term.graph.constant(2.0));
    (is_inside + is_finite).choose(term, term.graph.constant(0.0))
}
