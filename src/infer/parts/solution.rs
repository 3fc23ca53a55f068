//! A least-squares minimum, with the covariance from the curvature there.

use super::levenberg;
use crate::infer::Failure;
use crate::math::dot;
use crate::model::{Model, Residuals, Tally, quoted_list};
use nalgebra::DMatrix;
use std::cell::Cell;

pub struct Solution {
    pub parameters: Vec<f64>,
    pub covariance: DMatrix<f64>,
    pub chi_squared: f64,
    pub degrees_of_freedom: usize,
    pub noise: Option<usize>,
    pub troubles: Vec<String>,
}

/// The minimum nearest `parameters`. `patience` is the evaluations allowed for each parameter.
pub fn solve(
    model: &Model,
    residuals: &mut Residuals,
    mut parameters: Vec<f64>,
    patience: usize,
    tally: &Cell<Tally>,
) -> Result<Solution, Failure> {
    if residuals.values(&parameters).iter().any(|value| !value.is_finite()) {
        return Err(Failure::Model(vec![model.explain_failure(&parameters)]));
    }
    let (n_data, n_fitted) = (residuals.n_data, residuals.fitted.len());
    let degrees_of_freedom = residuals.n_residuals - n_fitted;
    let mut is_converged = false;
    // Priors are weighed against the data by the noise level, so the two are settled in turn.
    for _ in 0..if residuals.noise.is_some() && residuals.n_residuals > n_data { 6 } else { 1 } {
        (parameters, is_converged) = levenberg::minimise(residuals, &parameters, patience, tally);
        if let Some(noise) = residuals.noise {
            settle_noise(residuals, &mut parameters, noise, n_data.saturating_sub(n_fitted).max(1));
        }
    }
    let values = residuals.values(&parameters);
    let chi_squared = dot(values, values);
    let mut troubles = Vec::new();
    if !is_converged {
        troubles.push("Levenberg-Marquardt did not converge. Try other starting values.".to_owned());
    }

    let (inverse, degenerate) = inverse_curvature(levenberg::jacobian(residuals, &parameters));
    if !degenerate.is_empty() {
        let names = quoted_list(
            degenerate.iter().map(|&idx| model.parts.parameters[residuals.fitted[idx]].name.as_str()),
        );
        troubles.push(format!(
            "The data do not determine {names}: other values fit equally well. Remove or fix a parameter."
        ));
    }
    let mut covariance = DMatrix::zeros(parameters.len(), parameters.len());
    for (i, &row) in residuals.fitted.iter().enumerate() {
        residuals
            .fitted
            .iter()
            .enumerate()
            .for_each(|(j, &column)| covariance[(row, column)] = inverse[(i, j)]);
    }
    if let Some(noise) = residuals.noise {
        // χ² itself is uncertain by √(2 dof).
        let slope = log_chi_squared_slope(residuals, &parameters, noise);
        covariance[(noise, noise)] = 2.0 / degrees_of_freedom as f64 / (slope * slope);
    }
    Ok(Solution { parameters, covariance, chi_squared, degrees_of_freedom, noise: residuals.noise, troubles })
}

fn log_chi_squared(residuals: &mut Residuals, parameters: &[f64]) -> f64 {
    let n_data = residuals.n_data;
    let values = &residuals.values(parameters)[..n_data];
    dot(values, values).ln()
}

fn log_chi_squared_slope(residuals: &mut Residuals, parameters: &[f64], noise: usize) -> f64 {
    let h = 1e-5 * if parameters[noise] == 0.0 { 1.0 } else { parameters[noise] };
    let [above, below] = [h, -h].map(|offset| {
        let mut moved = parameters.to_vec();
        moved[noise] += offset;
        log_chi_squared(residuals, &moved)
    });
    (above - below) / (2.0 * h)
}

/// Sets the noise parameter so that χ² equals its degrees of freedom, by Newton's method.
fn settle_noise(residuals: &mut Residuals, parameters: &mut [f64], noise: usize, degrees_of_freedom: usize) {
    for _ in 0..1000 {
        let excess = log_chi_squared(residuals, parameters) - (degrees_of_freedom as f64).ln();
        let step = excess.clamp(-1.0, 1.0) / log_chi_squared_slope(residuals, parameters, noise);
        if excess.abs() < 1e-13 || !step.is_finite() {
            break;
        }
        parameters[noise] -= step;
    }
}

/// (Jᵀ J)⁻¹ from the singular values of J with unit columns, and the parameters that take part in a
/// direction of no curvature. Their variances are infinite.
fn inverse_curvature(mut jacobian: DMatrix<f64>) -> (DMatrix<f64>, Vec<usize>) {
    let n = jacobian.ncols();
    let norms: Vec<f64> = jacobian.column_iter().map(|column| column.norm()).collect();
    jacobian.column_iter_mut().zip(&norms).for_each(|(mut column, &norm)| {
        column.apply(|x| *x = if norm.is_normal() { *x / norm } else { 0.0 })
    });
    let (mut inverse, mut degenerate) = (DMatrix::zeros(n, n), Vec::new());
    match jacobian
        .try_svd(false, true, f64::EPSILON, 10_000)
        .and_then(|svd| Some((svd.singular_values, svd.v_t?)))
    {
        None => degenerate.extend(0..n),
        Some((values, directions)) => {
            for (&value, direction) in values.iter().zip(directions.row_iter().map(|row| row.transpose())) {
                if value > 1e-11 {
                    inverse.ger(value.powi(-2), &direction, &direction, 1.0);
                } else {
                    degenerate.extend((0..n).filter(|&idx| direction[idx].abs() > 1e-4));
                }
            }
        }
    }
    degenerate.sort_unstable();
    degenerate.dedup();
    let entry = |i: usize, j: usize| match (degenerate.contains(&i) || degenerate.contains(&j), i == j) {
        (true, true) => f64::INFINITY,
        (true, false) => 0.0,
        (false, _) => inverse[(i, j)] / norms[i] / norms[j],
    };
    (DMatrix::from_fn(n, n, entry), degenerate)
}
