//! Explaining what goes wrong when a model is evaluated at given parameter values.

use super::engine::Node;
use super::{Family, Model, Problem, Span};
use crate::math::stats::significant;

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
        let used = self.graph.reach(&[self.totals.log_likelihood], |_| false);
        let first_written = |is_bad: &dyn Fn(f64) -> bool, what: &str| {
            let mut written = self.parts.written.iter().filter(|(node, _)| used.binary_search(node).is_ok());
            written.find_map(|(&node, &span)| {
                let (_, place) = first_where(node, is_bad).filter(|_| span.of(&self.text) != "inf")?;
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
