//! The Dirichlet distribution, whose value is a whole vector of shares.

use super::{Lowered, Lowering, MAX_PARAMETERS, entry_name};
use crate::model::Span;
use crate::model::distributions::Domain;
use crate::model::engine::{Expr, Op};
use crate::model::parts::{Coordinate, Parameter, Sampling};
use crate::model::syntax::Draw;
use crate::model::transform::{Fraction, Transform};

impl<'g> Lowering<'g, '_> {
    /// Breaks a stick: each share but the last takes a beta-distributed fraction of what is left.
    /// Shares that are held come off the stick first, which gives the prior conditional on them.
    pub(super) fn dirichlet(
        &mut self,
        draw: &Draw,
        args: &[Expr<'g>],
        size: Option<usize>,
    ) -> Lowered<Expr<'g>> {
        self.require_count(draw.right_side, "dirichlet(alpha)", 1, args.len())?;
        if draw.bounds.is_some() || draw.periodic.is_some() {
            return self.fail(draw.right_side, "`dirichlet` cannot be truncated or periodic.");
        }
        self.require_room(draw, size.unwrap_or(0))?;
        let graph = self.graph;
        let alpha = match size.filter(|_| !args[0].is_vector()) {
            Some(len) => args[0] * graph.column(&vec![1.0; len]),
            None => args[0],
        };
        self.require_concentrations(alpha, draw.arguments[0].span)?;
        let len = alpha.len().unwrap_or(0);
        if size.is_some_and(|size| size != len) {
            return self.fail(
                draw.right_side,
                format!("This prior has {len} entries, which is not the declared size."),
            );
        }
        let alphas = self.rows_of(alpha, len.min(MAX_PARAMETERS + 1), draw.right_side)?;
        let mut shares = self.held_entries(draw, len, None)?;
        let stick = shares.values().fold(graph.constant(1.0), |left, &share| left - share);
        let free: Vec<usize> = (0..alphas.len()).filter(|idx| !shares.contains_key(idx)).collect();
        if free.is_empty()
            || !stick.always(|left| left > 0.0)
            || !shares.values().all(|share| share.always(|x| x >= 0.0))
        {
            let message =
                "Fixed shares cannot be negative, and must leave something for at least one free share.";
            return self.fail(draw.name.span, message);
        }
        if let [only] = free[..] {
            shares.insert(only, stick);
        }
        let free: Vec<usize> = free.into_iter().filter(|idx| !shares.contains_key(idx)).collect();
        let mut later = vec![graph.constant(0.0); free.len()];
        for place in (1..free.len()).rev() {
            later[place - 1] = later[place] + alphas[free[place]];
        }
        let mut ln_left = stick.ln();
        if let Some(&first) = free.first() {
            let total = alphas[first] + later[0];
            self.sums.log_prior.push(total.lgamma() - (total - 1.0) * ln_left);
        }
        for (&idx, &b) in free.iter().zip(&later) {
            self.require_room(draw, 1)?;
            let (a, mut ln_share) = (alphas[idx], ln_left);
            if Some(&idx) != free.last() {
                let u = graph.input();
                let fraction = Fraction::new(u, a, b);
                (ln_share, ln_left) = (ln_left + fraction.ln_x, ln_left + fraction.ln_rest);
                self.sums.log_prior_of_u.push(fraction.log_prior_of_u);
                self.parts.coordinates.push(Coordinate {
                    input: u.node,
                    seam: None,
                    parameter: self.parts.parameters.len(),
                    transform: Transform::Beta,
                    anchors: [a.node, b.node],
                    sampling: Sampling::Own,
                });
            }
            self.sums.log_prior.push((a - 1.0) * ln_share - a.lgamma());
            shares.insert(idx, ln_share.exp().unary(Op::Hold));
            self.parts.parameters.push(Parameter {
                name: entry_name(draw.name.text, idx, None),
                node: shares[&idx].node,
                span: draw.right_side,
                limits: [Some(0.0), stick.as_constant()],
                is_flat: false,
                is_periodic: false,
                is_measured: false,
                prior: None,
                coordinate: None,
            });
        }
        Ok(graph.stack(&shares.values().map(|share| share.node).collect::<Vec<_>>()))
    }

    pub(super) fn dirichlet_density(
        &mut self,
        value: Expr<'g>,
        alpha: Expr<'g>,
        spans: [Span; 2],
    ) -> Lowered<Expr<'g>> {
        self.require_concentrations(alpha, spans[1])?;
        if !value.is_vector() || value.sum().always(|sum| (sum - 1.0).abs() > 1e-6) {
            return self.fail(spans[0], "A value from `dirichlet` is a vector of shares that add up to 1.");
        }
        let density = (alpha - 1.0).xlogy(value) - alpha.positive().lgamma() + 0.0 * value;
        Ok(density.total() + alpha.sum().lgamma())
    }

    fn require_concentrations(&mut self, alpha: Expr, span: Span) -> Lowered<()> {
        if alpha.len().is_none_or(|len| len < 2) {
            return self.fail(
                span,
                "`dirichlet` takes a list of two or more numbers, as in `dirichlet([1, 1, 1])`.",
            );
        }
        self.require_domain(alpha, span, Domain::Positive, "Each `alpha` of `dirichlet`", "")
    }
}
