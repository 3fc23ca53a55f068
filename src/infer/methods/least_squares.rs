//! Least squares, checked against a global search and against the posterior.

use super::auto::Reference;
use super::{Method, map};
use crate::infer::check::{MEAN_TOLERANCE, SD_TOLERANCE, clipped_moments};
use crate::infer::parts::solution::{self, Solution};
use crate::infer::parts::survey::Survey;
use crate::infer::run::Endless;
use crate::infer::{Details, Estimate, Failure, LeastSquares, Outcome, Peak, Run};
use crate::math::special::chi_squared_tail;
use crate::math::stats::{Rounded, Sorted, significant};
use crate::math::{Gaussian, dot};
use crate::model::{Model, Residuals};
use nalgebra::DMatrix;
use std::cell::Cell;

pub static METHOD: Method = Method {
    name: "least-squares",
    title: "Least squares",
    help: "The classical fit, by Levenberg-Marquardt. Its errors are right only if the posterior is close to Gaussian.",
    settings: &[],
    is_sampler: false,
    tasks: &[],
    run: |run| Box::pin(least_squares(run)),
};

async fn least_squares(run: &mut Run) -> Endless {
    let mut residuals = residuals(&run.model)?;
    let is_started = residuals.fitted.iter().all(|&idx| run.start[idx].is_some());
    let mut survey = Survey::empty(run.target.dim());
    // With every start given, the fit goes ahead even where a search of the priors finds nothing.
    let searched = map::global_search(run, &mut survey).await;
    let best = match searched {
        Ok(_) => survey.summits[0].point.clone(),
        Err(_) if is_started => vec![0.0; run.target.dim()],
        Err(failure) => return Err(failure),
    };
    let mut solution = solve(run, &mut residuals, &best, true)?;
    if run.start.iter().any(Option::is_some) {
        let global = solve(run, &mut residuals, &best, false)?;
        let gain = sum_of_squares(&mut residuals, &solution, &solution)
            - sum_of_squares(&mut residuals, &global, &solution);
        if gain > 0.2 {
            solution.troubles.push(format!(
                "This is only a local minimum: a global search lowers χ² by {}. Change the starting values, or remove them.",
                significant(gain, 3)
            ));
        }
    }
    if run.model.improper_parameter().is_none() && searched.is_ok() {
        Reference::find(run).await?;
    }
    let reference = run.reference.take();
    let outcome = report(run, solution, reference.as_deref());
    loop {
        run.deliver(outcome.clone()).await;
    }
}

fn residuals(model: &Model) -> Result<Residuals, Failure> {
    let residuals = Residuals::new(model).map_err(|reason| {
        format!("Least squares does not suit this model: {reason}. Use `auto` or `map`.")
    })?;
    let n_needed = residuals.fitted.len() + usize::from(residuals.noise.is_some());
    if residuals.n_residuals < n_needed || residuals.fitted.is_empty() {
        return Err("Least squares needs a curve with parameters, and at least as many rows as parameters. Use `auto`.".to_owned().into());
    }
    Ok(residuals)
}

/// The least-squares Gaussian over the parameters, starting from the user's values or else from `u`.
pub fn gaussian(run: &mut Run, u: &[f64]) -> Result<Gaussian, Failure> {
    let solution = solve(run, &mut residuals(&run.model)?, u, true)?;
    Ok(Gaussian::new(solution.parameters, solution.covariance))
}

/// The minimum nearest these parameters and its covariance, if least squares suits the model and soon settles.
pub fn near(model: &Model, parameters: &[f64]) -> Option<(Vec<f64>, Vec<Vec<f64>>)> {
    let solution =
        solution::solve(model, &mut residuals(model).ok()?, parameters.to_vec(), 30, &Cell::default());
    let Solution { parameters, covariance, .. } = solution.ok().filter(|found| found.troubles.is_empty())?;
    Some((parameters, covariance.row_iter().map(|row| row.iter().copied().collect()).collect()))
}

/// χ² at one solution, with the noise level of another.
fn sum_of_squares(residuals: &mut Residuals, at: &Solution, noise_from: &Solution) -> f64 {
    let mut parameters = at.parameters.clone();
    at.noise.into_iter().for_each(|idx| parameters[idx] = noise_from.parameters[idx]);
    let values = residuals.values(&parameters);
    dot(values, values)
}

fn solve(run: &mut Run, residuals: &mut Residuals, u: &[f64], uses_given: bool) -> Result<Solution, Failure> {
    let others = run.target.quantities(u);
    let parameters: Vec<f64> = run
        .start
        .iter()
        .zip(others)
        .map(|(given, &other)| given.filter(|_| uses_given).unwrap_or(other))
        .collect();
    solution::solve(&run.model, residuals, parameters, 2000, &run.target.tally)
}

fn report(run: &Run, solution: Solution, reference: Option<&Reference>) -> Outcome {
    let Solution { parameters, covariance, chi_squared, degrees_of_freedom, noise, mut troubles } = solution;
    let model = &run.model;
    let estimates = propagate(run, &parameters, &covariance);
    for (parameter, &value) in model.parts.parameters.iter().zip(&parameters) {
        let [low, high] = parameter.limits;
        let is_periodic = parameter.coordinate.is_some_and(|axis| model.symmetry().is_periodic[axis]);
        if let Some(bound) =
            low.filter(|&low| value < low).or(high.filter(|&high| value > high)).filter(|_| !is_periodic)
        {
            troubles.push(format!(
                "The minimum has `{}` = {}, past its prior's bound of {}. Least squares ignores bounds: widen the prior, or use `auto`.",
                parameter.name,
                significant(value, 4),
                significant(bound, 4)
            ));
        }
    }
    troubles.extend(reference.and_then(|reference| {
        not_gaussian(run, reference, &parameters, &covariance, noise.map(|_| degrees_of_freedom))
    }));
    let mut notes = Vec::new();
    if let Some(noise) = noise {
        let name = &model.parts.parameters[noise].name;
        notes.push(format!("`{name}` was set from the residuals, as σ² = RSS / (n − p). That forces the reduced χ² to 1, so there is no Q."));
    }
    let n = parameters.len();
    let rows =
        |entry: &dyn Fn(usize, usize) -> f64| (0..n).map(|i| (0..n).map(|j| entry(i, j)).collect()).collect();
    let least_squares = LeastSquares {
        covariance: rows(&|i, j| covariance[(i, j)]),
        correlation: rows(&|i, j| {
            if i == j { 1.0 } else { covariance[(i, j)] / (estimates[i].error * estimates[j].error) }
        }),
        q: (noise.is_none() && degrees_of_freedom > 0)
            .then(|| chi_squared_tail(chi_squared, degrees_of_freedom as f64)),
        chi_squared,
        degrees_of_freedom,
        estimates,
    };
    let values = least_squares.estimates.iter().map(|estimate| estimate.value).collect();
    let peak = Peak { log_likelihood: model.likelihood_machine().run(&parameters)[0], values };
    let route =
        "Levenberg-Marquardt. A normal prior counts as one more measurement, and other priors play no part."
            .to_owned();
    let details = Details { route, least_squares: Some(least_squares), ..Details::default() };
    Outcome { peak: Some(Ok(peak)), troubles, notes, details, ..Outcome::default() }
}

/// Every quantity with its error to first order.
fn propagate(run: &Run, parameters: &[f64], covariance: &DMatrix<f64>) -> Vec<Estimate> {
    let (mut machine, n) = (run.model.quantity_machine(), parameters.len());
    let values = machine.run(parameters).to_vec();
    let slope = |idx: usize| -> Vec<f64> {
        let h = (1e-3 * covariance[(idx, idx)].sqrt())
            .min(parameters[idx].abs().max(1.0))
            .max(1e-10 * parameters[idx].abs());
        let [above, below] = [h, -h].map(|offset| {
            let mut moved = parameters.to_vec();
            moved[idx] += offset;
            machine.run(&moved).to_vec()
        });
        above.iter().zip(below).map(|(above, below)| (above - below) / (2.0 * h)).collect()
    };
    let slopes: Vec<Vec<f64>> = (0..n).map(slope).collect();
    let estimate = |(quantity, &value): (usize, &f64)| {
        let moving: Vec<usize> = (0..n).filter(|&idx| slopes[idx][quantity] != 0.0).collect();
        let terms = moving.iter().flat_map(|&i| moving.iter().map(move |&j| (i, j)));
        let propagated = || {
            terms.map(|(i, j)| slopes[i][quantity] * covariance[(i, j)] * slopes[j][quantity]).sum::<f64>()
        };
        Estimate {
            value,
            error: if quantity < n { covariance[(quantity, quantity)] } else { propagated() }.sqrt(),
        }
    };
    values.iter().enumerate().map(estimate).collect()
}

/// Compares with the posterior. A fitted noise level makes that a Student's t, which is allowed for.
fn not_gaussian(
    run: &Run,
    reference: &Reference,
    parameters: &[f64],
    covariance: &DMatrix<f64>,
    noise_dof: Option<usize>,
) -> Option<String> {
    if !reference.is_sound {
        return Some("An independent search could not map this posterior, so these errors may mislead. Run `auto` to see why.".to_owned());
    }
    let sample =
        reference.sample.relabelled_by(&run.model, &reference.sample.labelling(&run.model), Some(parameters));
    let slack = noise_dof.map_or(0.0, |dof| 2.0 / (dof as f64).sqrt());
    let mut quantities = run
        .model
        .quantity_names()
        .into_iter()
        .zip(propagate(run, parameters, covariance))
        .zip(&sample.columns);
    let is_noise = |idx: usize| {
        noise_dof.is_some()
            && (0..parameters.len()).all(|other| other == idx || covariance.get((idx, other)) == Some(&0.0))
    };
    let mut idx = 0;
    quantities.find_map(|((name, estimate), column)| {
        idx += 1;
        let (mean, sd) = clipped_moments(column, sample.weights(), &Sorted::new(column, sample.weights()));
        let slack = if is_noise(idx - 1) { slack } else { 0.0 };
        let widening = noise_dof.map_or(0.0, |dof| 1.5 / dof as f64);
        let is_off = (estimate.value - mean).abs() > (MEAN_TOLERANCE + slack) * sd || (estimate.error / sd).ln().abs() > SD_TOLERANCE.ln() + widening + slack;
        (is_off && sd > 1e-13 * mean.abs()).then(|| {
            format!(
                "The posterior is not close to this Gaussian: it gives `{name}` = {}, against {} here. It has a skew, a bound \
                 or other modes. Use `auto`.",
                Rounded::new(mean, sd),
                Rounded::new(estimate.value, estimate.error)
            )
        })
    })
}
