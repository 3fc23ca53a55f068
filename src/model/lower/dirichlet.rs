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
        let mut later = vec![graph.constant(0.0); alphas.len()];
        for idx in (1..alphas.len()).rev() {
            later[idx - 1] = later[idx] + alphas[idx];
        }
        let (mut ln_left, mut shares) = (graph.constant(0.0), Vec::new());
        self.sums.log_prior.push((alphas[0] + later[0]).lgamma());
        for (idx, (&a, &b)) in alphas.iter().zip(&later).enumerate() {
            self.require_room(draw, 1)?;
            let mut ln_share = ln_left;
            if idx + 1 < len {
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
            shares.push(ln_share.exp().unary(Op::Hold).node);
            self.parts.parameters.push(Parameter {
                name: entry_name(draw.name.text, idx, None),
                node: shares[idx],
                span: draw.right_side,
                limits: [Some(0.0), Some(1.0)],
                is_flat: false,
                is_periodic: false,
                is_measured: false,
                prior: None,
                coordinate: None,
            });
        }
        Ok(graph.stack(&shares))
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
