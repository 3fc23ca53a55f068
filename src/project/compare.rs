//! Fitting every model and kept run of a project, and comparing them.

use super::{Findings, NamedModel, Project, Spec};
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
    /// The method and its seed, and the seconds that it took.
    pub run: Option<(String, u64, f64)>,
    pub quantities: Vec<(String, Estimate)>,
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
    let (candidates, mut results) = (project.candidates(), Vec::new());
    for (_, spec) in &candidates {
        results.push(fit(Spec { wants_loo: true, ..spec.clone() }).await);
    }
    let (mut comparison, leaders) = rank(&candidates, &results);
    if let Some(leaders) = leaders {
        comparison.sensitivity = sensitivity(&candidates, leaders, &mut fit).await;
    }
    if comparison.sensitivity.as_ref().is_some_and(|sensitivity| sensitivity.changes_verdict) {
        comparison.verdict +=
            " That verdict changes with the width of the priors, so it is only as good as they are.";
    }
    comparison
}

impl Comparison {
    /// Of fits that have been made, and so with no trial of other priors.
    pub fn of(candidates: &[(&NamedModel, Spec)], results: &[Result<Findings, Failure>]) -> Self {
        rank(candidates, results).0
    }
}

/// A model's position among the candidates, its fit and its log evidence.
type Contender<'f> = (usize, &'f Findings, Estimate);

/// Also gives the two best models.
fn rank<'f>(
    candidates: &[(&NamedModel, Spec)],
    results: &'f [Result<Findings, Failure>],
) -> (Comparison, Option<[Contender<'f>; 2]>) {
    let is_usable = |findings: &&Findings| findings.evidence.is_some() && findings.is_reliable();
    let first = results.iter().flatten().find(is_usable);
    let mut models: Vec<Entry> =
        candidates.iter().zip(results).map(|((model, _), result)| entry(model, result, first)).collect();
    // A model that was run twice must not get two shares of the probability.
    for idx in 0..models.len() {
        let is_twin = |&other: &usize| {
            let [own, twin] = [idx, other].map(|idx| &candidates[idx].1);
            models[other].reason.is_none() && (&own.text, &own.tables) == (&twin.text, &twin.tables)
        };
        if let Some(twin) = (0..idx).find(is_twin).filter(|_| models[idx].reason.is_none()) {
            models[idx].reason =
                Some(format!("It is the same model as {}, so it has no Bayes factor.", models[twin].name));
        }
    }

    let mut ranked: Vec<Contender> = (results.iter().enumerate())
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
        models[*idx].standing = (ranked.len() > 1).then_some(standing);
        let pair = loo_of(findings)
            .zip(best_loo.as_ref())
            .filter(|(own, best)| own.pointwise().len() == best.pointwise().len());
        models[*idx].loo_difference = pair.map(|(own, best)| Estimate {
            value: own.elpd() - best.elpd(),
            error: own.difference_error(best),
        });
    }
    let [best, second, ..] = ranked[..] else {
        let verdict = match models.len() {
            1 => {
                "There is nothing to compare this with yet. Change the model, the data or the method, and run again."
            }
            _ => "There is no Bayes factor: fewer than two of these models can be compared.",
        };
        return (Comparison { verdict: verdict.to_owned(), models, sensitivity: None }, None);
    };
    let gap = Estimate { value: best.2.value - second.2.value, error: best.2.error.hypot(second.2.error) };
    let names = [best.0, second.0].map(|idx| &candidates[idx].0.name);
    let mut verdict = match strength(gap.value) {
        "inconclusive" => format!("The evidence cannot decide between {} and {}", names[0], names[1]),
        strength => format!("There is {strength} evidence for {} over {}", names[0], names[1]),
    } + &format!(": the log Bayes factor is {}.", Rounded::new(gap.value, gap.error));
    if best.1.goodness.iter().any(|goodness| !goodness.warnings.is_empty()) {
        verdict += " Even the best model describes the data badly.";
    }
    (Comparison { verdict, models, sensitivity: None }, Some([best, second]))
}

fn entry(model: &NamedModel, result: &Result<Findings, Failure>, first: Option<&Findings>) -> Entry {
    let mut entry = Entry {
        name: model.name.clone(),
        log_evidence: None,
        standing: None,
        reason: None,
        loo: None,
        loo_difference: None,
        warnings: Vec::new(),
        run: None,
        quantities: Vec::new(),
    };
    let findings = match result {
        Ok(findings) => findings,
        Err(failure) => return Entry { reason: Some(failure.describe(&model.text)), ..entry },
    };
    entry.log_evidence = findings.evidence;
    entry.run = Some((findings.method.clone(), findings.seed, findings.seconds));
    let estimate = |idx: usize| match findings.shown.get(idx) {
        Some(found) => Some(Estimate { value: found.mean, error: found.sd }),
        None => findings.peak.as_ref().map(|peak| Estimate { value: peak.values[idx], error: f64::NAN }),
    };
    entry.quantities = findings.names.iter().cloned().zip((0..).map_while(estimate)).collect();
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
            entry.warnings.extend((n_rows > 0).then(|| format!("Its LOO score is doubtful: the fit leans too much on {n_rows} of the rows (Pareto k above 0.7).")));
        }
        Some(Err(reason)) => entry.warnings.push(format!("It has no LOO score: {reason}")),
        None => {}
    }
    entry
}

async fn sensitivity(
    candidates: &[(&NamedModel, Spec)],
    pair: [Contender<'_>; 2],
    fit: &mut impl AsyncFnMut(Spec) -> Result<Findings, Failure>,
) -> Option<Sensitivity> {
    let (mut parameters, mut log_bayes_factors) = (Vec::new(), [0.0; 3]);
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let ((idx, findings, evidence), other) = (pair[side], pair[1 - side].1);
        let spec = &candidates[idx].1;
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
    let models = pair.map(|(idx, ..)| candidates[idx].0.name.clone());
    (!parameters.is_empty()).then_some(Sensitivity { models, parameters, log_bayes_factors, changes_verdict })
}
