//! Checks that every result passes through, whatever method made it.

use super::{Outcome, Run, Sample};
use crate::math::stats::{Rounded, Sorted, mean_and_sd};
use crate::model::Model;

/// How far a mean may be from the default method's, in sds, and an sd, as a ratio.
pub(super) const MEAN_TOLERANCE: f64 = 0.2;
pub(super) const SD_TOLERANCE: f64 = 1.2;

pub(super) fn review(run: &Run, outcome: &mut Outcome) {
    let model = &run.model;
    if let Some(parameter) = model.improper_parameter().filter(|_| outcome.evidence.take().is_some()) {
        outcome.notes.push(format!(
            "There is no evidence, because the `flat()` prior of `{}` cannot be normalised. Give it a range to get one.",
            parameter.name
        ));
    }
    if let Some(reference) = &run.reference {
        let troubles =
            outcome.sample.iter().filter_map(|sample| disagreement(model, sample, &reference.sample));
        outcome.troubles.extend(troubles.filter(|_| reference.is_sound).collect::<Vec<_>>());
        if let Some((own, other)) = outcome.evidence.zip(reference.evidence).filter(|_| reference.is_sound)
            && (own.value - other.value).abs() > 3.5 * own.error.hypot(other.error)
        {
            let [own, other] = [own, other].map(|found| Rounded::new(found.value, found.error));
            outcome.troubles.push(format!(
                "The log evidence, {own}, disagrees with the {other} of an independent search. Run longer, or use `auto`."
            ));
        }
        if !reference.is_sound {
            outcome.troubles.push(
                "An independent search could not map this posterior, so this result may miss part of it. \
                 Run `auto` to see why."
                    .to_owned(),
            );
        }
    }
    let n_parameters = model.parts.parameters.len();
    let peak = outcome.peak.iter().flatten().next();
    let typical = outcome
        .sample
        .as_ref()
        .map(|sample| sample.draw(sample.pick(1, &mut run.rng.clone())[0], n_parameters));
    if let Some(parameters) = typical.or(peak.map(|peak| peak.values[..n_parameters].to_vec())) {
        outcome.troubles.extend(model.unsettled_integral(&parameters));
        let log_likelihood = model.likelihood_machine().run(&parameters)[0];
        let lost = lost_resolution(model, outcome.sample.as_ref(), log_likelihood);
        // Other symptoms follow from this one, so it goes first.
        outcome.troubles.splice(..0, lost);
    }
    outcome.troubles.splice(..0, outcome.sample.iter().filter_map(|sample| runaway(model, sample)));
}

/// The mean and sd, with the outermost thousandth of the reference on each side pulled in. A mode
/// too light to matter can still dominate a variance.
pub(super) fn clipped_moments(column: &[f64], weights: Option<&[f64]>, reference: &Sorted) -> (f64, f64) {
    let (low, high) = (reference.quantile(0.001), reference.quantile(0.999));
    mean_and_sd(&column.iter().map(|x| x.max(low).min(high)).collect::<Vec<_>>(), weights)
}

fn disagreement(model: &Model, sample: &Sample, reference: &Sample) -> Option<String> {
    let labelling = reference.labelling(model);
    let [sample, reference] = [sample, reference].map(|sample| sample.relabelled_by(model, &labelling, None));
    let mut quantities =
        model.quantity_names().into_iter().zip(sample.columns.iter().zip(&reference.columns));
    quantities.find_map(|(name, (own, other))| {
        let sorted = Sorted::new(other, reference.weights());
        let (mean, sd) = clipped_moments(own, sample.weights(), &sorted);
        let (other_mean, other_sd) = clipped_moments(other, reference.weights(), &sorted);
        let is_off = (mean - other_mean).abs() > MEAN_TOLERANCE * other_sd
            || (sd / other_sd).ln().abs() > SD_TOLERANCE.ln();
        (is_off && other_sd > 1e-13 * other_mean.abs()).then(|| {
            format!(
                "These draws give `{name}` = {}, but an independent search gives {}. The sampler has missed \
                 or misweighted part of the posterior, such as a separate mode. Use `auto`.",
                Rounded::new(mean, sd),
                Rounded::new(other_mean, other_sd)
            )
        })
    })
}

fn lost_resolution(model: &Model, sample: Option<&Sample>, log_likelihood: f64) -> Option<String> {
    if log_likelihood.is_finite() && log_likelihood.abs() * f64::EPSILON > 0.01 {
        return Some(format!(
            "The log likelihood is near {log_likelihood:.1e}, where floating-point numbers are too coarse to compare \
             one fit with another, so the run stopped at that resolution. Check the error bars and the units."
        ));
    }
    let sample = sample.filter(|sample| sample.weights().is_some())?;
    model.parts.parameters.iter().zip(&sample.columns).find_map(|(parameter, column)| {
        let (mean, sd) = mean_and_sd(column, sample.weights());
        (sd <= 20.0 * f64::EPSILON * mean.abs()).then(|| {
            format!(
                "`{}` is pinned down to floating-point resolution, so the run stopped there and its uncertainty is \
                 rounding error. The data have almost no noise: give realistic error bars.",
                parameter.name
            )
        })
    })
}

/// A flat prior that the data do not rein in leaves no posterior to sample.
fn runaway(model: &Model, sample: &Sample) -> Option<String> {
    model.parts.parameters.iter().zip(&sample.columns).find_map(|(parameter, column)| {
        (parameter.is_flat && column.iter().any(|x| x.abs() > 1e100)).then(|| {
            format!("`{}` runs off to infinity: the data do not limit it, and nor does `flat()`. Give it a range.", parameter.name)
        })
    })
}
