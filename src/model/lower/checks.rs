//! Checks on values that are known before any fit.

use super::{Lowered, Lowering, Reported};
use crate::math::stats::significant;
use crate::model::Span;
use crate::model::distributions::{Distribution, Domain};
use crate::model::engine::Expr;
use crate::model::syntax::Term;
use crate::model::transform::Transform;

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn require_same_length(&mut self, values: &[(Span, Expr)]) -> Lowered<()> {
        let mut vectors = values.iter().filter_map(|&(span, value)| Some((span, value.len()?)));
        let Some((first, len)) = vectors.next() else { return Ok(()) };
        let Some((other, other_len)) = vectors.find(|&(_, other_len)| other_len != len) else {
            return Ok(());
        };
        let message = format!(
            "`{}` has {len} values but `{}` has {other_len}. Columns and lists that are used together must be the same length.",
            first.of(self.text),
            other.of(self.text)
        );
        self.fail(other, message)
    }

    pub(super) fn require_count(
        &mut self,
        span: Span,
        signature: &str,
        wanted: usize,
        given: usize,
    ) -> Lowered<()> {
        if wanted == given {
            return Ok(());
        }
        let plural = if wanted == 1 { "" } else { "s" };
        self.fail(span, format!("`{signature}` takes {wanted} argument{plural}, but has {given} here."))
    }

    /// Where `value` depends on data alone, describes the first of its rows that fails the test.
    pub(super) fn first_failure(
        &self,
        value: Expr,
        span: Span,
        holds: impl Fn(f64) -> bool,
    ) -> Option<String> {
        let values = value.values()?;
        let idx = values.iter().position(|&x| !holds(x))?;
        let (text, found) = (span.of(self.text), shown(values[idx]));
        if !value.is_vector() {
            return Some(if text == found {
                format!("it is {found}")
            } else {
                format!("`{text}` is {found}")
            });
        }
        let n_more = values[idx + 1..].iter().filter(|&&x| !holds(x)).count();
        let more = if n_more > 0 { format!(" (and {n_more} more are like it)") } else { String::new() };
        Some(format!("`{text}` is {found} in {}{more}", self.parts.row_name(value, idx)))
    }

    pub(super) fn require_domain(
        &mut self,
        value: Expr,
        span: Span,
        domain: Domain,
        what: &str,
        advice: &str,
    ) -> Lowered<()> {
        match self.first_failure(value, span, |x| domain.contains(x)) {
            Some(failure) => {
                self.fail(span, format!("{what} must be {}, but {failure}.{advice}", domain.description()))
            }
            None => Ok(()),
        }
    }

    pub(super) fn require_defined(&mut self, value: Expr, span: Span) -> Lowered<()> {
        if value.as_constant().is_some_and(|x| !x.is_finite()) {
            return self.fail(span, "This is not a finite number, whatever the parameters are.");
        }
        Ok(())
    }

    pub(super) fn require_ordered(&mut self, low: Expr, high: Expr, span: Span) -> Lowered<()> {
        if low.less(high).values().is_some_and(|holds| holds.iter().any(|&holds| holds != 1.0)) {
            return self.fail(span, "The lower end must come first, and be below the upper end.");
        }
        Ok(())
    }

    pub(super) fn check_arguments(
        &mut self,
        distribution: &Distribution,
        terms: &[Term],
        values: &[Expr<'g>],
    ) -> Lowered<()> {
        let mut outcome = Ok(());
        for ((&(name, domain), term), &value) in distribution.arguments.iter().zip(terms).zip(values) {
            let advice = match (name, value.is_vector()) {
                ("sd" | "scale", true) => {
                    " An error bar of zero claims a perfect measurement: correct it, or leave the row out."
                }
                ("lo" | "hi", _) if value.always(f64::is_infinite) => {
                    " For a prior with no limit, use `flat()`."
                }
                _ => "",
            };
            let what = format!("The `{name}` of `{}`", distribution.signature());
            outcome = outcome.and(self.require_domain(value, term.span, domain, &what, advice));
        }
        outcome?;
        if matches!(distribution.transform, Some(Transform::Uniform | Transform::LogUniform)) {
            self.require_ordered(values[0], values[1], terms[0].span.to(terms[1].span))?;
        }
        Ok(())
    }

    pub(super) fn check_observation(
        &mut self,
        distribution: &Distribution,
        value: Expr,
        span: Span,
    ) -> Lowered<()> {
        let advice = match distribution.is_discrete() {
            true => {
                " Give the raw counts, not rates or background-subtracted values, or use `normal` with error bars."
            }
            false => "",
        };
        let what = format!("A value from `{}`", distribution.name);
        self.require_domain(value, span, distribution.values, &what, advice).map_err(|_| Reported)
    }
}

fn shown(value: f64) -> String {
    match value {
        _ if value.is_nan() => "undefined".to_owned(),
        _ if value.to_string().len() <= 10 => value.to_string(),
        _ => significant(value, 6),
    }
}
