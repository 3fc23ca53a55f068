//! Fitting every model of a project and comparing them.

use super::{Findings, Project, Spec};
use crate::analysis::comparison::{Standing, standings, strength};
use crate::infer::{Estimate, Failure};
use crate::math::stats::{Loo, Rounded};
use serde::Serialize;

/// By how much the priors are widened and narrowed to test a Bayes factor.
const FACTOR: f64 = 3.0;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    pub verdict: String,
    pub models: Vec<Entry>,
    pub sensitivity: Option<Sensitivity>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Entry {
    pub name: String,
    pub log_evidence: Option<Estimate>,
    pub standing: Option<Standing>,
    /// Why it has no standing.
    pub reason: Option<String>,
    /// The expected log predictive density, and its difference from the best such score.
    pub loo: Option<Estimate>,
    pub loo_difference: Option<Estimate>,
    pub warnings: Vec<String>,
}

/// How the Bayes factor between the two best models rests on the priors of the parameters that only one has.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Sensitivity {
    pub models: [String; 2],
    pub parameters: Vec<String>,
    /// ln of the first model's evidence over the second's, with those priors narrower, as given, and wider.
    pub log_bayes_factors: [f64; 3],
    pub changes_verdict: bool,
}

pub async fn compare(
    project: &Project,
    mut fit: impl AsyncFnMut(Spec) -> Result<Findings, Failure>,
) -> Comparison {
    let mut results = Vec::new();
    for idx in 0..project.models.len() {
        results.push(fit(Spec { wants_loo: true, ..spec_of(project, idx) }).await);
    }
    let is_usable = |findings: &&Findings| findings.evidence.is_some() && findings.is_reliable();
    let first = results.iter().flatten().find(is_usable);
    let mut models: Vec<Entry> =
        project.models.iter().zip(&results).map(|(model, result)| entry(model, result, first)).collect();

    let mut ranked: Vec<(usize, &Findings, Estimate)> = (results.iter().enumerate())
        .filter(|&(idx, _)| models[idx].reason.is_none())
        .filter_map(|(idx, result)| {
            result.as_ref().ok().and_then(|findings| Some((idx, findings, findings.evidence?)))
        })
        .collect();
    ranked.sort_by(|a, b| b.2.value.total_cmp(&a.2.value));
    let loo_of = |findings: &'_ Findings| findings.loo.clone().and_then(Result::ok);
    let best_loo: Option<Loo> = ranked
        .iter()
        .filter_map(|(_, findings, _)| loo_of(findings))
        .max_by(|a, b| a.elpd().total_cmp(&b.elpd()));
    for ((idx, findings, _), standing) in
        ranked.iter().zip(standings(&ranked.iter().map(|found| found.2).collect::<Vec<_>>()))
    {
        models[*idx].standing = Some(standing).filter(|_| ranked.len() > 1);
        let pair = loo_of(findings)
            .zip(best_loo.as_ref())
            .filter(|(own, best)| own.pointwise().len() == best.pointwise().len());
        models[*idx].loo_difference = pair.map(|(own, best)| Estimate {
            value: own.elpd() - best.elpd(),
            error: own.difference_error(best),
        });
    }
    let [best, second, ..] = ranked[..] else {
        return Comparison {
            verdict: "There is no Bayes factor: fewer than two of these models can be compared.".to_owned(),
            models,
            sensitivity: None,
        };
    };
    let sensitivity = sensitivity(project, [best, second], &mut fit).await;
    let gap = Estimate { value: best.2.value - second.2.value, error: best.2.error.hypot(second.2.error) };
    let names = [best.0, second.0].map(|idx| &project.models[idx].name);
    let mut verdict = match strength(gap.value) {
        "inconclusive" => format!("The evidence cannot decide between {} and {}", names[0], names[1]),
        strength => format!("There is {strength} evidence for {} over {}", names[0], names[1]),
    } + &format!(": the log Bayes factor is {}.", Rounded::new(gap.value, gap.error));
    if sensitivity.as_ref().is_some_and(|sensitivity| sensitivity.changes_verdict) {
        verdict += " That verdict changes with the width of the priors, so it is only as good as they are.";
    }
    if best.1.goodness.iter().any(|goodness| !goodness.warnings.is_empty()) {
        verdict += " Even the best model describes the data badly.";
    }
    Comparison { verdict, models, sensitivity }
}

/// Starting values belong to one model's parameters, and no evidence depends on them.
fn spec_of(project: &Project, model: usize) -> Spec {
    let mut spec = project.spec(model);
    spec.settings.start.clear();
    spec
}

fn entry(model: &super::NamedModel, result: &Result<Findings, Failure>, first: Option<&Findings>) -> Entry {
    let mut entry = Entry {
        name: model.name.clone(),
        log_evidence: None,
        standing: None,
        reason: None,
        loo: None,
        loo_difference: None,
        warnings: Vec::new(),
    };
    let findings = match result {
        Ok(findings) => findings,
        Err(failure) => return Entry { reason: Some(failure.describe(&model.text)), ..entry },
    };
    entry.log_evidence = findings.evidence;
    entry.reason = if findings.evidence.is_none() {
        let note = findings.notes.iter().find(|note| note.starts_with("There is no evidence"));
        Some(note.cloned().unwrap_or_else(|| {
            format!("`{}` gives no evidence. Use `auto`, `nested` or `tempering`.", findings.method)
        }))
    } else if !findings.is_reliable() {
        Some(format!("Its fit is unreliable. {}", findings.troubles[0]))
    } else {
        first
            .and_then(|first| findings.subject.mismatch(&first.subject))
            .map(|reason| format!("It has no Bayes factor, because {reason}."))
    };
    entry.warnings = findings.goodness.iter().flat_map(|goodness| goodness.warnings.clone()).collect();
    match &findings.loo {
        Some(Ok(loo)) => {
            entry.loo = Some(Estimate { value: loo.elpd(), error: loo.standard_error() });
            let n_rows = loo.n_unreliable();
            entry.warnings.extend((n_rows > 0).then(|| format!("Its LOO score is doubtful: {n_rows} of the rows have too much pull on the fit (Pareto k above 0.7).")));
        }
        Some(Err(reason)) => entry.warnings.push(format!("It has no LOO score: {reason}")),
        None => {}
    }
    entry
}

async fn sensitivity(
    project: &Project,
    pair: [(usize, &Findings, Estimate); 2],
    fit: &mut impl AsyncFnMut(Spec) -> Result<Findings, Failure>,
) -> Option<Sensitivity> {
    let (mut parameters, mut log_bayes_factors) = (Vec::new(), [0.0; 3]);
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let ((idx, findings, evidence), other) = (pair[side], pair[1 - side].1);
        let spec = spec_of(project, idx);
        let model = spec.compile().ok()?;
        let centre =
            |idx: usize| findings.peak.as_ref().map_or(findings.summary[idx].mean, |peak| peak.values[idx]);
        let extra = (0..findings.n_parameters)
            .filter(|&idx| !other.names[..other.n_parameters].contains(&findings.names[idx]));
        let extra: Vec<(usize, f64)> = extra
            .map(|idx| (idx, centre(idx)))
            .filter(|&found| model.with_wider_priors(&[found], FACTOR).is_some())
            .collect();
        parameters.extend(extra.iter().map(|&(idx, _)| findings.names[idx].clone()));
        for (factor, total) in [1.0 / FACTOR, 1.0, FACTOR].into_iter().zip(&mut log_bayes_factors) {
            *total += sign
                * match model.with_wider_priors(&extra, factor).filter(|_| factor != 1.0) {
                    Some(text) => fit(Spec { text, ..spec.clone() }).await.ok()?.evidence?.value,
                    None => evidence.value,
                };
        }
    }
    let verdict = |gap: f64| if strength(gap) == "inconclusive" { 0.0 } else { gap.signum() };
    let changes_verdict = log_bayes_factors.iter().any(|&gap| verdict(gap) != verdict(log_bayes_factors[1]));
    let models = pair.map(|(idx, ..)| project.models[idx].name.clone());
    (!parameters.is_empty()).then_some(Sensitivity { models, parameters, log_bayes_factors, changes_verdict })
}
