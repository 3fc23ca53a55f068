//! Symmetries of a model: parameters that wrap round, and identical components that can swap labels.
//!
//! The graph suggests candidates, and each is then tried on draws from the prior.

use super::Model;
use super::engine::{Kind, Node, Op};
use super::parts::Sampling;
use super::prior::Prior;
use crate::math::random;
use std::collections::{BTreeMap, BTreeSet};

/// Beyond this many parameters the search would cost more than it saves.
const MAX_DIM: usize = 100;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Symmetry {
    /// For each coordinate, whether its parameter is periodic over the range of its prior.
    pub is_periodic: Vec<bool>,
    pub exchangeable: Vec<Components>,
}

/// The coordinates of each of several identical components, with corresponding ones in the same place.
pub type Components = Vec<Vec<usize>>;

impl Model {
    pub fn symmetry(&self) -> &Symmetry {
        self.symmetry.get_or_init(|| {
            let declared = (0..self.dim()).map(|idx| self.parameter_of(idx).is_periodic).collect();
            let mut symmetry = Symmetry { is_periodic: declared, exchangeable: Vec::new() };
            if (1..=MAX_DIM).contains(&self.dim()) {
                self.find_symmetries(&mut symmetry);
            }
            symmetry
        })
    }

    fn find_symmetries(&self, symmetry: &mut Symmetry) {
        let nodes = self.likelihood_nodes();
        let has_angle = nodes
            .iter()
            .any(|&node| matches!(self.graph.kind(node), Kind::Apply(Op::Sin | Op::Cos | Op::Tan, _)));
        let candidates = self.similar_terms(&nodes);
        if !has_angle && candidates.is_empty() {
            return;
        }
        let mut to_parameters = self.by_coordinates(&self.parameter_nodes());
        let mut likelihood = self.likelihood_machine();
        let mut density = self.by_coordinates(&[self.totals.log_likelihood, self.totals.log_prior_of_u]);
        let (mut prior, mut rng) = (Prior::new(self), random::stream(0, &[]));
        let draw = |_| {
            let mut u = vec![0.0; self.dim()];
            prior.draw(self, &mut rng, &mut u);
            density.run(&u).iter().all(|value| value.is_finite()).then_some(u)
        };
        let points: Vec<Vec<f64>> = (0..200).filter_map(draw).take(8).collect();
        if points.len() < 8 {
            return;
        }
        let is_same = |a: f64, b: f64| (a - b).abs() <= 1e-11 * a.abs().max(1.0);

        for (idx, coordinate) in self.parts.coordinates.iter().enumerate() {
            let ([Some(low), Some(high)], Some(_)) = (self.parameter_of(idx).limits, coordinate.seam) else {
                continue;
            };
            let mut is_unmoved_by = |shift: f64| {
                points.iter().all(|u| {
                    let mut parameters = to_parameters.run(u).to_vec();
                    let before = likelihood.run(&parameters)[0];
                    parameters[coordinate.parameter] += shift;
                    is_same(before, likelihood.run(&parameters)[0])
                })
            };
            symmetry.is_periodic[idx] |=
                has_angle && is_unmoved_by(high - low) && !is_unmoved_by(0.37 * (high - low));
        }

        let mut can_swap = |a: &[usize], b: &[usize]| {
            points.iter().all(|u| {
                let mut swapped = u.clone();
                a.iter().zip(b).for_each(|(&a, &b)| swapped.swap(a, b));
                let before = density.run(u).to_vec();
                before.iter().zip(density.run(&swapped)).all(|(&before, &after)| is_same(before, after))
            })
        };
        let mut taken: BTreeSet<usize> = BTreeSet::new();
        for mut terms in candidates {
            while let Some(first) = terms.pop() {
                let is_free = |term: &[usize]| term.iter().all(|idx| !taken.contains(idx));
                let is_twin = |other: &mut Vec<usize>| {
                    let mut pairs = first.iter().zip(other.iter());
                    other.len() == first.len()
                        && is_free(other)
                        && pairs.all(|(&a, &b)| self.has_same_transform(a, b))
                        && can_swap(&first, other)
                };
                let mut components: Components = terms.extract_if(.., is_twin).collect();
                if is_free(&first) && !components.is_empty() {
                    components.push(first);
                    components.sort();
                    taken.extend(components.iter().flatten());
                    symmetry.exchangeable.push(components);
                }
            }
        }
    }

    fn has_same_transform(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|idx| &self.parts.coordinates[idx]);
        let is_own = |sampling: &Sampling| matches!(sampling, Sampling::Own);
        a.transform == b.transform && a.anchors == b.anchors && is_own(&a.sampling) == is_own(&b.sampling)
    }

    /// For each sum or product in the likelihood, the coordinates that belong to one of its terms alone.
    fn similar_terms(&self, nodes: &[Node]) -> Vec<Vec<Vec<usize>>> {
        const MAX_NODES: usize = 20_000;
        if nodes.len() > MAX_NODES {
            return Vec::new();
        }
        // The coordinates under each node, in the order in which they appear in its formula.
        let mut under: BTreeMap<Node, Vec<usize>> = (self.parts.parameters.iter())
            .map(|parameter| (parameter.node, parameter.coordinate.into_iter().collect()))
            .collect();
        let mut terms_of: BTreeMap<Node, (Op, Vec<Node>)> = BTreeMap::new();
        for &node in nodes {
            if under.contains_key(&node) {
                continue;
            }
            let kind = self.graph.kind(node);
            let mut seen = BTreeSet::new();
            let coordinates =
                kind.arguments().into_iter().filter_map(|arg| under.get(&arg)).flatten().copied();
            let coordinates = coordinates.filter(|&idx| seen.insert(idx)).collect();
            under.insert(node, coordinates);
            if let Kind::Apply(op @ (Op::Add | Op::Sub | Op::Mul | Op::LogAdd), [a, b, _]) = kind {
                let op = if op == Op::Sub { Op::Add } else { op };
                let mut flattened = |arg: Node| match terms_of.get(&arg) {
                    Some((inner, _)) if *inner == op => {
                        terms_of.remove(&arg).map_or_default(|(_, terms)| terms)
                    }
                    _ => vec![arg],
                };
                let terms = [flattened(a), flattened(b)].concat();
                terms_of.insert(node, (op, terms));
            }
        }
        let private_parts = |(_, terms): &(Op, Vec<Node>)| {
            // A component is a curve over the rows. Two plain numbers that happen to commute are not.
            let components = terms.iter().filter(|&&term| self.graph.at(term).is_vector());
            let lists: Vec<&Vec<usize>> = components.filter_map(|term| under.get(term)).collect();
            let is_private = |idx: &usize| lists.iter().filter(|list| list.contains(idx)).count() == 1;
            let private =
                lists.iter().map(|list| list.iter().copied().filter(is_private).collect::<Vec<_>>());
            private.filter(|list| !list.is_empty()).collect::<Vec<_>>()
        };
        let has_twins = |lists: &Vec<Vec<usize>>| {
            let is_twin =
                |a: &[usize], b: &[usize]| a.len() == b.len() && self.has_same_transform(a[0], b[0]);
            lists.iter().enumerate().any(|(idx, a)| lists[..idx].iter().any(|b| is_twin(a, b)))
        };
        // The outermost sums come first, since their terms are whole components.
        terms_of.values().rev().map(private_parts).filter(has_twins).collect()
    }
}
