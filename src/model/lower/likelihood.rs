//! Statements whose left side is data, and what they share with priors.

use super::SPECIAL_DISTRIBUTIONS;
use super::functions::for_each_row;
use super::{Lowered, Lowering};
use crate::model::Span;
use crate::model::distributions::{self, Bounds, Distribution, Domain, NORMAL, POISSON};
use crate::model::engine::Expr;
use crate::model::parts::{Family, Likelihood};
use crate::model::problem::closest;
use crate::model::syntax::{Draw, Name};

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn likelihood(&mut self, draw: &'t Draw<'t>) -> Lowered<()> {
        let Name { text: name, span } = draw.name;
        if let Some(span) = draw.size.as_ref().map(|size| size.span).or(draw.periodic) {
            return self.fail(span, format!("`{name}` is data, and this belongs to a parameter's prior."));
        }
        let observed = self.look_up(name, span)?;
        let observed = self.as_number(observed, span)?;
        // Equal constants share a node without being the same data, but a column can have several names.
        let is_column = !self.columns.find(name).is_empty();
        if let Some(first) = self
            .parts
            .likelihoods
            .iter()
            .find(|found| found.observed == observed.node && (is_column || found.name == name))
        {
            let (line, _) = first.span.position(self.text);
            return self.fail(
                span,
                format!("`{name}` already has a likelihood on line {line}. A second would count it twice."),
            );
        }
        let whole = span.to(draw.right_side);
        let (args, bounds) = self.arguments_and_bounds(draw, Some((span, observed)))?;
        if !observed.is_vector() && args.iter().any(|arg| arg.is_vector()) {
            return self.fail(
                whole,
                format!("`{name}` is a single number, but its distribution has a value for each row."),
            );
        }
        let weight = self.weight(draw)?;
        let (family, pointwise, rest) = match draw.distribution.text {
            "flat" => {
                return self
                    .fail(draw.right_side, format!("`{name}` is data, and `flat()` can only be a prior."));
            }
            "dirichlet" => {
                self.require_count(draw.right_side, "dirichlet(alpha)", 1, args.len())?;
                let density = self.dirichlet_density(observed, args[0], [span, draw.arguments[0].span])?;
                self.parts.has_bare_term = true;
                self.terms.push((whole, weight * density));
                return Ok(());
            }
            "poisson_process" => {
                let (pointwise, count) = self.poisson_process(draw, observed, &args, bounds)?;
                (Family::Process, pointwise, count)
            }
            _ => {
                let distribution = self.distribution(draw, &args)?;
                if self.is_observed {
                    self.check_observation(distribution, observed, span)?;
                }
                self.require_inside(observed, span, distribution.support_within(&args, bounds))?;
                let density = for_each_row(distribution.log_density(observed, &args, bounds), observed);
                (Family::Rows(distribution), density, self.graph.constant(0.0))
            }
        };
        let total = weight * (pointwise.total() + rest);
        if self.is_observed {
            self.require_defined(total, whole)?;
        }
        self.terms.push((whole, total));
        self.parts.likelihoods.push(Likelihood {
            name: name.to_owned(),
            span: whole,
            family,
            weight,
            observed: observed.node,
            arguments: args.iter().map(|arg| arg.node).collect(),
            bounds: bounds.map(|end| end.map(|end| end.node)),
            pointwise: pointwise.node,
            sequential_settings: Default::default(),
        });
        Ok(())
    }

    fn weight(&mut self, draw: &'t Draw<'t>) -> Lowered<f64> {
        let Some(term) = &draw.weight else { return Ok(1.0) };
        match self.number(term)?.as_constant() {
            Some(weight) if weight > 0.0 && weight.is_finite() => Ok(weight),
            _ => self
                .fail(term.span, "A weight is one fixed number above 0. Rows that differ need error bars."),
        }
    }

    /// The log density of each event's time, and the log probability of their number.
    fn poisson_process(
        &mut self,
        draw: &Draw,
        times: Expr<'g>,
        args: &[Expr<'g>],
        bounds: Bounds<'g>,
    ) -> Lowered<(Expr<'g>, Expr<'g>)> {
        self.require_count(draw.right_side, "poisson_process(rate, total)", 2, args.len())?;
        if !bounds.iter().all(|end| end.is_some_and(|end| end.as_constant().is_some())) {
            return self.fail(
                draw.right_side,
                "Say when events could be seen, with two fixed numbers: add `in [from, to]`.",
            );
        }
        let (rate, total) = (args[0], args[1]);
        if total.is_vector() {
            return self.fail(
                draw.arguments[1].span,
                "The total is one number: the integral of the rate over the window.",
            );
        }
        self.require_domain(times, draw.name.span, Domain::Real, "An event's time", "")?;
        self.require_inside(times, draw.name.span, bounds)?;
        let count = self.graph.constant(times.len().unwrap_or(1) as f64);
        Ok((for_each_row(rate.ln() - total.ln(), times), POISSON.log_density(count, &[total], [None, None])))
    }

    fn require_inside(&mut self, observed: Expr<'g>, span: Span, [low, high]: Bounds<'g>) -> Lowered<()> {
        let tests = [low.map(|low| low.less_equal(observed)), high.map(|high| observed.less_equal(high))];
        for (test, side) in tests.into_iter().zip(["below", "above"]) {
            let Some(holds) = test.filter(|_| self.is_observed).and_then(Expr::values) else { continue };
            if let Some(idx) = holds.iter().position(|&holds| holds != 1.0) {
                let n_outside = holds.iter().filter(|&&holds| holds != 1.0).count();
                let message = format!(
                    "`{}` is data, and is {side} the range that its distribution allows in {} ({n_outside} in all). \
                     Widen the range, or leave those rows out.",
                    span.of(self.text),
                    self.parts.row_name(observed, idx)
                );
                return self.fail(span, message);
            }
        }
        Ok(())
    }

    /// The arguments, and the ends of the range where they are finite. All agree in length with `left`.
    pub(super) fn arguments_and_bounds(
        &mut self,
        draw: &'t Draw<'t>,
        left: Option<(Span, Expr<'g>)>,
    ) -> Lowered<(Vec<Expr<'g>>, Bounds<'g>)> {
        let terms: Vec<_> =
            draw.arguments.iter().chain(draw.bounds.iter().flat_map(|ends| ends.iter())).collect();
        let values = self.numbers(terms.iter().copied());
        self.require_distribution(draw.distribution)?;
        let mut values = values?;
        let spanned = left.into_iter().chain(terms.iter().map(|term| term.span).zip(values.iter().copied()));
        self.require_same_length(&spanned.collect::<Vec<_>>())?;
        let bounds = match (&values.split_off(draw.arguments.len())[..], &draw.bounds) {
            (&[low, high], Some(ends)) => {
                self.require_ordered(low, high, ends[0].span.to(ends[1].span))?;
                [low, high].map(finite_end)
            }
            _ => [None, None],
        };
        Ok((values, bounds))
    }

    fn require_distribution(&mut self, Name { text, span }: Name) -> Lowered<()> {
        let known = || {
            distributions::ALL
                .iter()
                .map(|found| found.name)
                .chain(SPECIAL_DISTRIBUTIONS.iter().map(|special| special.name()))
        };
        if known().any(|name| name == text) {
            return Ok(());
        }
        let bare = text.rsplit('.').next().unwrap_or(text).to_lowercase();
        let advice = match bare.as_str() {
            "gaussian" | "gauss" | "norm" | "n" => "Did you mean `normal`?".to_owned(),
            "u" => "Did you mean `uniform`?".to_owned(),
            "t" | "student" => "Did you mean `student_t`?".to_owned(),
            "exp" | "expon" => "Did you mean `exponential`?".to_owned(),
            "halfnormal" | "half_normal" => "Write `normal(0, sd) in [0, inf]`.".to_owned(),
            _ => match closest(&bare, known()) {
                Some(meant) => format!("Did you mean `{meant}`?"),
                None => format!("The choices are {}.", known().collect::<Vec<_>>().join(", ")),
            },
        };
        self.fail(span, format!("There is no distribution `{text}`. {advice}"))
    }

    /// The distribution of one number that the statement names, once its arguments pass their checks.
    pub(super) fn distribution(&mut self, draw: &Draw, args: &[Expr<'g>]) -> Lowered<&'static Distribution> {
        // `measured` is the only other name that gets here, and it is a normal.
        let distribution = Distribution::named(draw.distribution.text).unwrap_or(&NORMAL);
        let signature = distribution.signature().replacen(distribution.name, draw.distribution.text, 1);
        self.require_count(draw.right_side, &signature, distribution.arguments.len(), args.len())?;
        self.check_arguments(distribution, &draw.arguments, args)?;
        Ok(distribution)
    }
}

/// An infinite end of a range is no end.
pub(super) fn finite_end(end: Expr) -> Option<Expr> {
    Some(end).filter(|end| !end.as_constant().is_some_and(f64::is_infinite))
}
