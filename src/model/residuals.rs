//! The model as a least-squares problem in the user's own parameters.
//!
//! A normal likelihood gives (y − mean) / sd. Counts give deviance residuals, whose squares add up to
//! the same thing as −2 log likelihood but for a constant. A normal prior counts as one more measurement.

use super::distributions::{NORMAL, POISSON};
use super::engine::{Expr, Machine, Node, Op, tangent};
use super::{Family, Model};

pub struct Residuals {
    /// The parameters that are fitted: all but the noise level, if there is one.
    pub fitted: Vec<usize>,
    /// The parameter that only scales the error bars. It does not move the minimum.
    pub noise: Option<usize>,
    /// How many of the residuals come from data. Those from priors follow.
    pub n_data: usize,
    pub n_residuals: usize,
    values: Machine,
    /// A column of the Jacobian for each fitted parameter.
    jacobian: Machine,
}

impl Residuals {
    /// The error says why least squares does not suit the model.
    pub fn new(model: &Model) -> Result<Self, String> {
        let (graph, parts) = (&model.graph, &model.parts);
        if parts.has_bare_term || parts.likelihoods.is_empty() {
            return Err("it needs residuals, and `loglike +=` has none".to_owned());
        }
        if parts.parameters.iter().any(|parameter| parameter.coordinate.is_none()) {
            return Err("it cannot keep the shares of a `dirichlet` adding up to 1".to_owned());
        }
        if parts.is_weighted() {
            return Err("the likelihood has a `weight`".to_owned());
        }
        let (inputs, mut rows) = (model.parameter_nodes(), Vec::new());
        for likelihood in &parts.likelihoods {
            let (y, mean) = (graph.at(likelihood.observed), graph.at(likelihood.arguments[0]));
            rows.push(match likelihood.family {
                _ if likelihood.bounds.iter().any(Option::is_some) => {
                    return Err("the likelihood is truncated".to_owned());
                }
                Family::Rows(distribution) if distribution.is(&NORMAL) => {
                    (y - mean) / graph.at(likelihood.arguments[1])
                }
                Family::Rows(distribution) if distribution.is(&POISSON) => deviance_residual(y, mean),
                _ => return Err("it needs a `normal` or `poisson` likelihood".to_owned()),
            });
        }
        let noise = match model.noise_parameters(&parts.likelihoods)[..] {
            [] => None,
            [noise] => Some(noise),
            _ => {
                return Err(
                    "more than one parameter sets the noise, and residuals alone cannot tell them apart"
                        .to_owned(),
                );
            }
        };
        let n_data = rows.iter().map(|row| row.len().unwrap_or(1)).sum();
        let fitted: Vec<usize> = (0..inputs.len()).filter(|&idx| Some(idx) != noise).collect();
        for parameter in fitted.iter().map(|&idx| &parts.parameters[idx]) {
            let normal = parameter.prior.iter().filter(|(distribution, _)| distribution.is(&NORMAL));
            rows.extend(
                normal.map(|(_, args)| (graph.at(parameter.node) - graph.at(args[0])) / graph.at(args[1])),
            );
        }
        let slope = |row: &Expr, idx: usize| {
            let slope = tangent(*row, inputs[idx], &inputs);
            let zeros = row.len().filter(|_| !slope.is_vector()).map(|len| graph.column(&vec![0.0; len]));
            zeros.map_or(slope.node, |zeros| slope.binary(Op::Add, zeros).node)
        };
        let jacobian: Vec<Node> =
            fitted.iter().flat_map(|&idx| rows.iter().map(move |row| slope(row, idx))).collect();
        Ok(Self {
            noise,
            n_data,
            n_residuals: rows.iter().map(|row| row.len().unwrap_or(1)).sum(),
            values: model.by_parameters(&rows.iter().map(|row| row.node).collect::<Vec<_>>()),
            jacobian: model.by_parameters(&jacobian),
            fitted,
        })
    }

    pub fn values(&mut self, parameters: &[f64]) -> &[f64] {
        self.values.run(parameters)
    }

    /// Column by column.
    pub fn jacobian(&mut self, parameters: &[f64]) -> &[f64] {
        self.jacobian.run(parameters)
    }
}

fn deviance_residual<'g>(count: Expr<'g>, mean: Expr<'g>) -> Expr<'g> {
    let excess = count - mean;
    let exact = excess.unary(Op::Sign) * (2.0 * (count.xlogy(count / mean) - excess)).sqrt();
    // Where the two nearly agree the exact form loses its digits, and this one has none to lose.
    let close = excess / ((count + 2.0 * mean) / 3.0).sqrt();
    let residual = excess.unary(Op::Abs).less(1e-3 * mean).choose(close, exact);
    count.binary(Op::Equal, count.graph.constant(0.0)).choose(-(2.0 * mean).sqrt(), residual)
}
