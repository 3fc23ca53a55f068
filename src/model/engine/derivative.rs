//! Derivatives as further nodes of the graph, so that they share its simplifications and its tape.

use super::{Expr, Kind, Node};
use std::collections::{HashMap, HashSet};

/// An adjoint as a scalar times the rest. Keeping the scalar apart keeps it out of the row loop, and
/// lets the sums for the gradient be gathered in the same pass as the sum for the value.
#[derive(Clone, Copy)]
struct Adjoint<'g> {
    factor: Expr<'g>,
    /// A vector, or the constant 1.
    rows: Expr<'g>,
}

impl<'g> Adjoint<'g> {
    fn scalar(factor: Expr<'g>) -> Self {
        Self { factor, rows: factor.graph.constant(1.0) }
    }

    fn times(self, other: Expr<'g>) -> Self {
        if other.is_vector() {
            Self { rows: self.rows.chain(other), ..self }
        } else {
            Self { factor: self.factor.chain(other), ..self }
        }
    }

    fn plus(self, other: Self) -> Self {
        if self.rows.node == other.rows.node {
            return Self { factor: self.factor + other.factor, ..self };
        }
        Self::scalar(self.factor.graph.constant(1.0)).times(self.product() + other.product())
    }

    fn product(self) -> Expr<'g> {
        self.factor.chain(self.rows)
    }

    fn summed_over(self, n_rows: usize) -> Self {
        let sum = if self.rows.is_vector() { self.rows.sum() } else { self.rows * n_rows as f64 };
        Self::scalar(self.factor.chain(sum))
    }
}

/// The derivatives of a scalar by each of `inputs`, from one backward sweep.
pub fn gradient(of: Expr, inputs: &[Node]) -> Vec<Node> {
    let graph = of.graph;
    let is_input: HashSet<Node> = inputs.iter().copied().collect();
    let mut adjoints = HashMap::from([(of.node, Adjoint::scalar(graph.constant(1.0)))]);
    for node in
        graph.reach(&[of.node], |node| is_input.contains(&node) || !graph.varies(node)).into_iter().rev()
    {
        let Some(&adjoint) = adjoints.get(&node).filter(|_| !is_input.contains(&node)) else { continue };
        for (argument, share) in shares(graph.at(node), adjoint) {
            adjoints.entry(argument).and_modify(|sum| *sum = sum.plus(share)).or_insert(share);
        }
    }
    inputs
        .iter()
        .map(|input| adjoints.get(input).map_or(graph.constant(0.0), |sum| sum.product()).node)
        .collect()
}

/// What the adjoint of `y` passes on to each of its arguments.
fn shares<'g>(y: Expr<'g>, adjoint: Adjoint<'g>) -> Vec<(Node, Adjoint<'g>)> {
    let graph = y.graph;
    match graph.kind(y.node) {
        Kind::Sum(vector) => vec![(vector, adjoint)],
        Kind::Gather { items, index } => {
            let rows = if adjoint.rows.is_vector() { adjoint.rows } else { 0.0 * graph.at(index) + 1.0 };
            let sums = graph.intern(Kind::Scatter { vector: rows.node, index, width: items.len() }, None);
            let share =
                |slot| Adjoint::scalar(adjoint.factor.chain(graph.intern(Kind::Slot(sums.node, slot), None)));
            items.iter().enumerate().map(|(slot, &item)| (item, share(slot))).collect()
        }
        _ => partials(y)
            .map(|(argument, number, partial)| {
                let share = adjoint.times(graph.constant(number)).times(partial);
                match y.len() {
                    Some(n_rows) if !argument.is_vector() => (argument.node, share.summed_over(n_rows)),
                    _ => (argument.node, share),
                }
            })
            .collect(),
    }
}

/// The derivative of a scalar, or of each row of a vector, by one of `inputs`, from a forward sweep.
pub fn tangent<'g>(of: Expr<'g>, by: Node, inputs: &[Node]) -> Expr<'g> {
    let graph = of.graph;
    let zero = graph.constant(0.0);
    let mut tangents = HashMap::from([(by, graph.constant(1.0))]);
    for node in graph.reach(&[of.node], |node| inputs.contains(&node) || !graph.varies(node)) {
        let tangent = match graph.kind(node) {
            _ if inputs.contains(&node) => None,
            Kind::Sum(vector) => tangents.get(&vector).map(|&rows| {
                let n_rows = graph.len(vector).unwrap_or(1);
                Adjoint::scalar(graph.constant(1.0)).times(rows).summed_over(n_rows).product()
            }),
            Kind::Gather { items, index } => {
                items.iter().any(|item| tangents.contains_key(item)).then(|| {
                    let items: Vec<Node> =
                        items.iter().map(|item| tangents.get(item).unwrap_or(&zero).node).collect();
                    graph.gather(&items, index)
                })
            }
            _ => partials(graph.at(node))
                .filter_map(|(argument, number, partial)| {
                    Some((number * partial).chain(*tangents.get(&argument.node)?))
                })
                .reduce(|a, b| a + b),
        };
        tangents.extend(tangent.map(|tangent| (node, tangent)));
    }
    tangents.get(&of.node).copied().unwrap_or(zero)
}

/// Each argument that can move `y`, with the two factors of the derivative by it.
fn partials<'g>(y: Expr<'g>) -> impl Iterator<Item = (Expr<'g>, f64, Expr<'g>)> {
    let operation = match y.graph.kind(y.node) {
        Kind::Apply(op, args) => Some((op, args.map(|arg| y.graph.at(arg)))),
        _ => None,
    };
    operation.into_iter().flat_map(move |(op, args)| {
        (0..op.arity()).filter(move |&idx| args[idx].varies()).filter_map(move |idx| {
            let (number, partial) = op.partial(idx, args, y);
            (number != 0.0).then_some((args[idx], number, partial))
        })
    })
}
