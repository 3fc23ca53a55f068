//! Statements that declare parameters.

use super::index::number_label;
use super::likelihood::finite_end;
use super::{Lowered, Lowering, MAX_PARAMETERS, Value, entry_name};
use crate::math::special::HALF_LN_TAU;
use crate::model::distributions::{Bounds, Distribution, UNIFORM};
use crate::model::engine::{Expr, Graph, Node, Op};
use crate::model::parts::{Coordinate, Parameter, Sampling};
use crate::model::problem::closest;
use crate::model::quoted_list;
use crate::model::syntax::{Draw, Term};
use crate::model::transform::{Fraction, Transform};
use std::rc::Rc;

/// The width in u of the stand-in for a flat prior, which then reaches over some thirty decades.
const FLAT_WIDTH: f64 = 12.0;

/// The terms of the totals that priors add to.
#[derive(Default)]
pub(super) struct Sums<'g> {
    pub log_prior: Vec<Expr<'g>>,
    pub log_prior_of_u: Vec<Expr<'g>>,
    pub to_flat: Vec<Expr<'g>>,
    /// The coordinates whose prior is a standard normal, which are not in `log_prior_of_u`.
    standard: Vec<Node>,
}

impl<'g> Sums<'g> {
    pub fn standard_normals(&self, graph: &'g Graph) -> Expr<'g> {
        let squares = match self.standard.len() {
            0..=12 => self.standard.iter().fold(graph.constant(0.0), |sum, &u| sum + graph.at(u).square()),
            _ => graph.stack(&self.standard).square().sum(),
        };
        -0.5 * squares - HALF_LN_TAU * self.standard.len() as f64
    }
}

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn prior(&mut self, draw: &'t Draw<'t>) -> Lowered<Expr<'g>> {
        let (args, bounds) = self.arguments_and_bounds(draw, None)?;
        let size = draw.size.as_ref().map(|size| self.declared_size(size)).transpose()?;
        if draw.distribution.text == "dirichlet" {
            return self.dirichlet(draw, &args, size.map(|(len, _)| len));
        }
        let given = args.iter().chain(bounds.iter().flatten()).find_map(|value| value.len());
        let is_for_data = Distribution::named(draw.distribution.text).is_some_and(Distribution::is_discrete)
            || draw.distribution.text == "poisson_process";
        if is_for_data || given.is_some() && size.is_none() {
            return self.fail(draw.name.span, self.not_a_column(draw, given.filter(|_| !is_for_data)));
        }
        if let Some((len, given)) =
            size.as_ref().map(|size| size.0).zip(given).filter(|(len, given)| len != given)
        {
            return self.fail(
                draw.right_side,
                format!("`{}` has {len} entries, but its prior has {given}.", draw.name.text),
            );
        }
        let (distribution, args, bounds) = match (draw.distribution.text, bounds) {
            ("flat", _) if !args.is_empty() => {
                return self.fail(
                    draw.right_side,
                    "`flat()` takes no arguments. For a range, use `uniform(lo, hi)`.",
                );
            }
            ("flat", [Some(low), Some(high)]) => (Some(&UNIFORM), vec![low, high], [None, None]),
            ("flat", _) => (None, args, bounds),
            _ => (Some(self.distribution(draw, &args)?), args, bounds),
        };
        let Some((len, labels)) = size else {
            return self.parameter(draw, draw.name.text.to_owned(), distribution, &args, bounds);
        };
        let held = self.held_entries(draw, len, labels.as_deref())?;
        let entry = |idx| {
            if let Some(value) = held.get(&idx) {
                return Ok(value.node);
            }
            let args: Vec<Expr> = args.iter().map(|arg| arg.row(idx)).collect();
            let name = entry_name(draw.name.text, idx, labels.as_deref());
            Ok(self
                .parameter(draw, name, distribution, &args, bounds.map(|end| finite_end(end?.row(idx))))?
                .node)
        };
        let entries = (0..len).map(entry).collect::<Lowered<Vec<Node>>>()?;
        let vector = self.graph.stack(&entries);
        self.labels.extend(labels.map(|labels| (vector.node, labels)));
        Ok(vector)
    }

    fn not_a_column(&self, draw: &Draw, len: Option<usize>) -> String {
        let name = draw.name.text;
        let columns = || self.columns.all().map(|column| column.name.as_str());
        let as_data = match (closest(name, columns()), columns().next()) {
            (Some(meant), _) => format!("Did you mean `{meant}`?"),
            (None, Some(_)) => format!("The columns are {}.", quoted_list(columns())),
            (None, None) => "Add the file that holds it.".to_owned(),
        };
        match len {
            Some(len) => format!(
                "`{name}` is not a column of the data, yet its distribution has a value for each of {len} rows. {as_data} \
                 For {len} separate parameters, write `{name}[{len}] ~ ...`."
            ),
            None => format!(
                "`{name}` is not a column of the data, and `{}` describes data, not parameters. {as_data}",
                draw.distribution.text
            ),
        }
    }

    /// A number gives that many entries. A column gives one for each of its distinct values.
    fn declared_size(&mut self, size: &'t Term<'t>) -> Lowered<(usize, Option<Rc<[String]>>)> {
        let is_whole = |x: f64| x.fract() == 0.0;
        let labels: Rc<[String]> =
            match self.value(size)? {
                Value::Text { levels, .. } => levels,
                Value::Number(n) if !n.is_vector() && n.always(|n| n >= 1.0 && is_whole(n)) => {
                    return Ok((n.as_constant().unwrap_or(1.0).min(1e9) as usize, None));
                }
                Value::Number(column) if column.is_vector() && column.always(is_whole) => {
                    let mut values = column.values().unwrap_or_default();
                    values.sort_by(f64::total_cmp);
                    values.dedup();
                    values.into_iter().map(number_label).collect()
                }
                _ => return self.fail(
                    size.span,
                    "A size is a whole number from 1 up, or a column that says which group each row is in.",
                ),
            };
        Ok((labels.len(), Some(labels)))
    }

    pub(super) fn require_room(&mut self, draw: &Draw, n_more: usize) -> Lowered<()> {
        self.require_within_limits(draw.name.span)?;
        if self.parts.parameters.len() + n_more > MAX_PARAMETERS {
            return self
                .fail(draw.name.span, format!("The model passes the limit of {MAX_PARAMETERS} parameters."));
        }
        Ok(())
    }

    /// Adds one parameter. No distribution means a flat prior.
    fn parameter(
        &mut self,
        draw: &Draw,
        name: String,
        distribution: Option<&'static Distribution>,
        args: &[Expr<'g>],
        bounds: Bounds<'g>,
    ) -> Lowered<Expr<'g>> {
        self.require_room(draw, 1)?;
        let graph = self.graph;
        let support = distribution.map_or(bounds, |distribution| distribution.support_within(args, bounds));
        if let [Some(low), Some(high)] = support
            && low.less(high).as_constant() == Some(0.0)
        {
            return self
                .fail(draw.right_side, "The range leaves out every value that this distribution allows.");
        }
        let usual = choose_transform(graph, distribution, args, bounds, support);
        let asked = self.straight.iter().find(|straight| straight.parameter == self.parts.parameters.len());
        let straightened = asked.zip(distribution).filter(|_| draw.periodic.is_none()).and_then(
            |(asked, found)| match asked.scale {
                Some(scale) => Some([0.0, scale].map(|anchor| graph.constant(anchor))),
                None => (usual.0 != Transform::Normal).then(|| (found.centre_and_spread)(args)),
            },
        );
        let (transform, anchors, is_own) =
            straightened.map_or(usual, |anchors| (Transform::Normal, anchors, false));
        let limits = [0, 1].map(|end| support[end].and_then(Expr::as_constant));
        let can_turn = is_own && transform == Transform::Uniform && limits.iter().all(Option::is_some);
        if let Some(span) = draw.periodic.filter(|_| !can_turn) {
            return self.fail(
                span,
                "Only a uniform prior with fixed ends can be periodic, as in `uniform(0, 2 * pi) periodic`.",
            );
        }
        let (u, seam) = (graph.input(), can_turn.then(|| graph.input()));
        let (value, log_jacobian) = transform.forward(u, anchors, seam);
        let held = value.unary(Op::Hold);

        let sampling = match distribution {
            None => {
                let stand_in = (u / FLAT_WIDTH).ln_standard_normal() - FLAT_WIDTH.ln();
                self.sums.log_prior_of_u.push(stand_in);
                self.sums.to_flat.push(log_jacobian - stand_in);
                Sampling::StandIn(FLAT_WIDTH)
            }
            Some(distribution) => {
                // Only a straightened parameter can leave its range.
                let log_density = |x| match straightened {
                    Some(_) => distribution.log_density(x, args, bounds),
                    None => distribution.log_density_inside(x, args, bounds),
                };
                self.sums.log_prior.push(log_density(held));
                let density = || log_density(value) + log_jacobian;
                match transform {
                    Transform::Beta => {
                        self.sums.log_prior_of_u.push(Fraction::new(u, args[0], args[1]).log_prior_of_u)
                    }
                    _ if transform == Transform::Gamma || !is_own => self.sums.log_prior_of_u.push(density()),
                    _ => {
                        self.sums.standard.push(u.node);
                        // Anchors that depend on other parameters may be invalid, as with a negative sd.
                        let validity = match transform {
                            Transform::Normal | Transform::LogNormal => anchors[1],
                            _ => anchors[1] - anchors[0],
                        };
                        let guard = 0.0 * validity.positive();
                        if guard.varies()
                            && self.sums.log_prior_of_u.last().is_none_or(|last| last.node != guard.node)
                        {
                            self.sums.log_prior_of_u.push(guard);
                        }
                    }
                }
                let ends = [(bounds[0], f64::NEG_INFINITY), (bounds[1], f64::INFINITY)];
                let ends = ends.map(|(end, open)| end.unwrap_or(graph.constant(open)));
                let setting = args.iter().chain(&ends).map(|value| value.node).collect();
                if is_own {
                    Sampling::Own
                } else {
                    Sampling::Inverted(distribution, bounds.map(|end| end.is_some()), setting)
                }
            }
        };
        self.parts.parameters.push(Parameter {
            name,
            node: held.node,
            span: draw.right_side,
            limits,
            is_flat: distribution.is_none(),
            is_periodic: draw.periodic.is_some(),
            is_measured: draw.distribution.text == "measured",
            prior: distribution.map(|distribution| (distribution, args.iter().map(|arg| arg.node).collect())),
            coordinate: Some(self.parts.coordinates.len()),
        });
        self.parts.coordinates.push(Coordinate {
            input: u.node,
            seam: seam.map(|seam| seam.node),
            parameter: self.parts.parameters.len() - 1,
            transform,
            anchors: anchors.map(|anchor| anchor.node),
            sampling,
        });
        Ok(held)
    }
}

/// The transform, its anchors, and whether it is the distribution's own.
fn choose_transform<'g>(
    graph: &'g Graph,
    distribution: Option<&Distribution>,
    args: &[Expr<'g>],
    bounds: Bounds<'g>,
    support: Bounds<'g>,
) -> (Transform, [Expr<'g>; 2], bool) {
    match (distribution.and_then(|found| found.transform), support) {
        (Some(own @ (Transform::Uniform | Transform::LogUniform)), [Some(low), Some(high)]) => {
            (own, [low, high], true)
        }
        (Some(own), _) if bounds.iter().all(Option::is_none) => (own, [args[0], args[1]], true),
        (_, [Some(low), Some(high)]) => (Transform::Uniform, [low, high], false),
        (_, [Some(low), None]) => (Transform::Above, [low, low], false),
        (_, [None, Some(high)]) => (Transform::Below, [high, high], false),
        (_, [None, None]) => {
            let unit = [graph.constant(0.0), graph.constant(1.0)];
            (Transform::Line, distribution.map_or(unit, |found| (found.centre_and_spread)(args)), false)
        }
    }
}
