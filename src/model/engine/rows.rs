//! The same formula at other rows: one row, a selection of them, or a grid in place of a column.

use super::{Expr, Kind, Node};
use crate::math::lanes::flatten;
use std::collections::{BTreeMap, BTreeSet, HashMap};

impl Expr<'_> {
    /// Row `idx` of a vector, counting from zero.
    pub fn row(self, idx: usize) -> Self {
        let graph = self.graph;
        let at = |column: Node| flatten(&graph.lanes(column))[idx];
        self.rebuilt(|leaf| match graph.kind(leaf.node) {
            Kind::Gather { items, index } => Some(graph.at(items[at(index) as usize])),
            _ => (!leaf.varies()).then(|| graph.constant(at(leaf.node))),
        })
    }

    /// The vector whose row `i` is row `rows[i]` of this one.
    pub fn reindexed(self, rows: &[usize]) -> Self {
        let graph = self.graph;
        let picked = |column: Node| {
            let lanes = graph.lanes(column);
            graph.column(&rows.iter().map(|&row| flatten(&lanes)[row]).collect::<Vec<_>>())
        };
        let replacement = |source: Self| match graph.kind(source.node) {
            Kind::Gather { items, index } => (source.node, graph.gather(&items, picked(index).node)),
            _ => (source.node, picked(source.node)),
        };
        let replacements: HashMap<Node, Self> = self.sources().into_iter().map(replacement).collect();
        self.rebuilt(|part| replacements.get(&part.node).copied())
    }

    /// The first of each set of equal rows and the size of the set, if that leaves a third or fewer.
    /// Readings of a clock or a counter repeat like that.
    pub(super) fn distinct_rows(self) -> Option<(Vec<usize>, Vec<f64>)> {
        const FEW: usize = 256;
        let (graph, n_rows) = (self.graph, self.len().filter(|&len| len > FEW && self.varies())?);
        let cells = |source: Self| match graph.kind(source.node) {
            Kind::Gather { index, .. } => graph.lanes(index),
            _ => graph.lanes(source.node),
        };
        let columns: Vec<_> = self.sources().into_iter().map(cells).collect();
        let (mut places, mut rows, mut counts) = (BTreeMap::<Vec<u64>, usize>::new(), Vec::new(), Vec::new());
        let mut key = vec![0; columns.len()];
        for row in 0..n_rows {
            key.iter_mut().zip(&columns).for_each(|(bits, column)| *bits = flatten(column)[row].to_bits());
            let place = places.get(&key).copied().unwrap_or_else(|| {
                places.insert(key.clone(), rows.len());
                rows.push(row);
                counts.push(0.0);
                rows.len() - 1
            });
            counts[place] += 1.0;
            // A long table whose first rows hardly repeat is not worth reading to the end.
            if 3 * rows.len() > n_rows || row == 16 * FEW && 10 * rows.len() > 9 * row {
                return None;
            }
        }
        Some((rows, counts))
    }

    /// The vector moved down by one row, with 0 in the first.
    pub fn previous(self) -> Self {
        let rows = 0..self.len().unwrap_or(1);
        let has_previous = self.graph.column(&rows.clone().map(|row| f64::from(row > 0)).collect::<Vec<_>>());
        has_previous.choose(
            self.reindexed(&rows.map(|row| row.saturating_sub(1)).collect::<Vec<_>>()),
            self.graph.constant(0.0),
        )
    }

    /// The vectors that this one is computed from row by row: columns and gathers.
    pub fn sources(self) -> Vec<Self> {
        let graph = self.graph;
        let is_source = |node| matches!(graph.kind(node), Kind::Column | Kind::Gather { .. });
        let rows = self.rowwise_nodes(is_source);
        rows.into_iter().filter(|&node| is_source(node)).map(|node| graph.at(node)).collect()
    }

    /// The same formula with other vectors, or scalars, in place of those that `replace` picks. It
    /// must pick every source. Sums keep their old rows.
    pub fn rebuilt(self, replace: impl Fn(Self) -> Option<Self>) -> Self {
        let graph = self.graph;
        let mut rebuilt: HashMap<Node, Self> = HashMap::new();
        for node in self.rowwise_nodes(|node| replace(graph.at(node)).is_some()) {
            let find = |node: Node| rebuilt.get(&node).copied().unwrap_or(graph.at(node));
            let new = replace(graph.at(node)).unwrap_or_else(|| match graph.kind(node) {
                Kind::Apply(op, args) => graph.apply(op, &args.map(find)[..op.arity()]),
                Kind::Rank { sorted, value } => find(value).rank_in(graph.at(sorted)),
                _ => graph.at(node),
            });
            rebuilt.insert(node, new);
        }
        rebuilt.get(&self.node).copied().unwrap_or(self)
    }

    /// The vector nodes under this one that share its rows, arguments first.
    fn rowwise_nodes(self, is_leaf: impl Fn(Node) -> bool) -> Vec<Node> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![self.node];
        while let Some(node) = pending.pop() {
            if self.graph.len(node).is_some() && seen.insert(node) && !is_leaf(node) {
                match self.graph.kind(node) {
                    Kind::Apply(_, args) => pending.extend(args),
                    Kind::Rank { value, .. } => pending.push(value),
                    _ => {}
                }
            }
        }
        seen.into_iter().collect()
    }
}
