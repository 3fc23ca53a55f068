//! Explaining what goes wrong when a model is evaluated at given parameter values.

use super::engine::Node;
use super::{Family, Model, Problem, Span};
use crate::math::stats::significant;
use std::collections::HashSet;

impl Model {
    /// Why the likelihood is zero or undefined here: the expression, the row and the values.
    pub fn explain_failure(&self, parameters: &[f64]) -> Problem {
        let (span, cause) = self.cause_of_failure(parameters);
        let values = self.parts.parameters.iter().zip(parameters).take(12);
        let values: Vec<String> = values
            .map(|(parameter, &value)| format!("{} = {}", parameter.name, significant(value, 4)))
            .collect();
        Problem::new(
            span,
            if values.is_empty() {
                format!("{cause}.")
            } else {
                format!("{cause}, with {}.", values.join(", "))
            },
        )
    }

    fn cause_of_failure(&self, parameters: &[f64]) -> (Span, String) {
        let first_where = |node: Node, is_bad: &dyn Fn(f64) -> bool| {
            let mut machine = self.by_parameters(&[node]);
            let values = machine.run(parameters);
            let idx = values.iter().position(|&value| is_bad(value))?;
            let expr = self.graph.at(node);
            Some((
                values[idx],
                if expr.is_vector() {
                    format!(" in {}", self.parts.row_name(expr, idx))
                } else {
                    String::new()
                },
            ))
        };
        // Arguments come before their uses, so the first expression to fail is where the trouble starts.
        let first_written = |is_bad: &dyn Fn(f64) -> bool, what: &str| {
            self.failing_nodes(parameters, is_bad).into_iter().find_map(|node| {
                let span = *self.parts.written.get(&node).filter(|span| span.of(&self.text) != "inf")?;
                let (_, place) = first_where(node, is_bad)?;
                Some((span, format!("`{}` is {what}{place}", span.of(&self.text))))
            })
        };
        let in_likelihood = || {
            self.parts.likelihoods.iter().find_map(|likelihood| {
                let (_, place) = first_where(likelihood.pointwise, &|value| !value.is_finite())?;
                let Family::Rows(distribution) = likelihood.family else {
                    return Some((
                        likelihood.span,
                        format!("The rate or the total is not above zero{place}"),
                    ));
                };
                let mut arguments = distribution.arguments.iter().zip(&likelihood.arguments);
                let invalid = arguments.find_map(|(&(name, domain), &node)| {
                    let (value, place) = first_where(node, &|value| !domain.contains(value))?;
                    let (rule, value) = (domain.description(), significant(value, 4));
                    Some(format!(
                        "The `{name}` of `{}` must be {rule}, but is {value}{place}",
                        distribution.name
                    ))
                });
                Some((
                    likelihood.span,
                    invalid.unwrap_or(format!("The value of `{}`{place} is impossible", likelihood.name)),
                ))
            })
        };
        (first_written(&f64::is_nan, "undefined"))
            .or_else(in_likelihood)
            .or_else(|| first_written(&f64::is_infinite, "infinite"))
            .unwrap_or((Span::default(), "The prior or the likelihood is zero".to_owned()))
    }

    /// The nodes with a bad value that spoils the log likelihood, arguments first. A branch of `where`
    /// that was not taken may fail without harm.
    fn failing_nodes(&self, parameters: &[f64], is_bad: &dyn Fn(f64) -> bool) -> Vec<Node> {
        const MAX_OUTPUTS: usize = 1 << 22;
        let (root, inputs) = ([self.totals.log_likelihood], self.parameter_nodes());
        let is_input = |node| inputs.binary_search(&node).is_ok();
        let used = self.graph.reach(&root, is_input);
        let len = |node: Node| self.graph.at(node).len().unwrap_or(1);
        let longest = used.iter().map(|&node| len(node)).max().unwrap_or(1);
        let (mut bad, mut not_finite) = (HashSet::new(), HashSet::new());
        for batch in used.chunks(MAX_OUTPUTS.div_ceil(longest)) {
            let mut machine = self.by_parameters(batch);
            let mut outputs = machine.run(parameters);
            for &node in batch {
                let values = outputs.split_off(..len(node)).unwrap_or_default();
                bad.extend(values.iter().any(|&value| is_bad(value)).then_some(node));
                not_finite.extend(values.iter().any(|value| !value.is_finite()).then_some(node));
            }
        }
        let mut failing = self.graph.reach(&root, |node| is_input(node) || !not_finite.contains(&node));
        failing.retain(|node| bad.contains(node));
        failing
    }

    /// Describes the first integral that changes noticeably here when half its nodes are dropped.
    pub fn unsettled_integral(&self, parameters: &[f64]) -> Option<String> {
        self.parts.integrals.iter().find_map(|integral| {
            let mut machine = self.by_parameters(&[integral.value, integral.coarse]);
            let outputs = machine.run(parameters);
            let (fine, coarse) = outputs.split_at(outputs.len() / 2);
            let scale = fine.iter().fold(0.0, |scale: f64, value| scale.max(value.abs()));
            fine.iter().zip(coarse).any(|(fine, coarse)| (fine - coarse).abs() > 1e-3 * scale + 1e-300).then(|| {
                format!(
                    "`{}` is not accurate with {} nodes. Split it at any step or narrow peak, or give more nodes as a fourth argument.",
                    integral.span.of(&self.text),
                    integral.n_nodes
                )
            })
        })
    }
}
