//! Draws from the prior, simulated data, and how well a fit predicts each row left out.

use crate::math::Points;
use crate::math::random::Rng;
use crate::math::stats::{Loo, PointwiseLoo};
use crate::model::{Family, Model, Target};

/// Values of the parameters.
pub fn prior_draws(target: &mut Target, n: usize, rng: &mut Rng) -> Points {
    let (mut draws, mut u) = (Points::new(target.model.parts.parameters.len()), vec![0.0; target.dim()]);
    for _ in 0..n {
        target.draw_prior(rng, &mut u);
        draws.push(&target.parameters(&u));
    }
    draws
}

/// Why the model cannot be simulated or checked row by row, if it cannot.
pub fn obstacle(model: &Model) -> Option<&'static str> {
    (model.parts.has_bare_term || model.parts.likelihoods.is_empty())
        .then_some("`loglike +=` does not say how the data arise. Write the likelihood with `~` instead")
}

/// New values for each observed column, by name, at these values of the parameters.
pub fn simulate(model: &Model, parameters: &[f64], rng: &mut Rng) -> Result<Vec<(String, Vec<f64>)>, String> {
    if let Some(reason) = obstacle(model) {
        return Err(format!("This model cannot be simulated: {reason}."));
    }
    let simulate = |observations: crate::model::Observations| {
        let name = &observations.likelihood.name;
        let Some(mut simulator) = observations.simulator() else {
            return Err(format!("`{name}` cannot be simulated, because its rate depends on other columns."));
        };
        let values = if observations.is_sequential() {
            observations.simulate_in_turn(parameters, rng)
        } else {
            simulator.simulate(parameters, rng)
        };
        if values.iter().any(|value| value.is_nan()) {
            return Err(model.explain_failure(parameters).message);
        }
        Ok((name.clone(), values))
    };
    model.observations().map(simulate).collect()
}

/// Leave-one-out cross-validation by Pareto-smoothed importance sampling, from equal-weight draws.
pub fn leave_one_out(model: &Model, draws: &Points) -> Result<Loo, String> {
    const MAX_ROWS: usize = 20_000;
    const BLOCK: usize = 512;
    if let Some(reason) = obstacle(model) {
        return Err(format!("{reason}."));
    }
    if model.parts.likelihoods.iter().any(|likelihood| matches!(likelihood.family, Family::Process)) {
        return Err("the events of a Poisson process are not separate measurements.".to_owned());
    }
    if model.parts.is_weighted() {
        return Err("rows with a `weight` are not separate measurements.".to_owned());
    }
    if model.observations().map(|observations| observations.values.len()).sum::<usize>() > MAX_ROWS {
        return Err(format!("it is limited to {MAX_ROWS} rows."));
    }
    let mut loo = Loo::default();
    for observations in model.observations() {
        let n_rows = observations.values.len();
        for first in (0..n_rows).step_by(BLOCK) {
            let rows = first..n_rows.min(first + BLOCK);
            let (mut machine, mut block) = (observations.pointwise(rows.clone()), Points::new(rows.len()));
            draws.iter().for_each(|parameters| block.push(machine.run(parameters)));
            (0..rows.len())
                .for_each(|row| loo.push(PointwiseLoo::of(&block.column(row).collect::<Vec<_>>())));
        }
    }
    Ok(loo)
}
