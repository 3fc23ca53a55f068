//! The table of a comparison, and its numbers.

use super::{Compare, Table, chi_squared};
use crate::infer::Failure;
use crate::lab::Numbers;
use crate::model::Model;
use crate::project::wording::{self, Cells};
use crate::project::{Comparison, Findings, NamedModel, Spec};

/// What is known of one model: nothing yet, why it failed, or its fit.
pub type Attempt<'f> = Option<Result<(&'f Model, &'f Findings), &'f str>>;

/// The comparison as far as it has come.
pub struct Standings {
    pub verdict: Option<String>,
    pub cells: Cells,
    pub notes: Vec<String>,
    pub numbers: Numbers,
    pub(super) comparison: Comparison,
}

/// A row's label, the name of its number, its decimals, and how it is found.
type Reading = (&'static str, &'static str, usize, fn(&Model, &Findings) -> Option<f64>);

const OF_MODELS: [Reading; 3] = [
    ("Parameters", "parameters", 0, |_, findings| Some(findings.n_parameters as f64)),
    ("Best χ²", "chi_squared", 2, chi_squared),
    ("Best log likelihood", "log_likelihood", 2, |_, findings| Some(findings.peak.as_ref()?.log_likelihood)),
];
const OF_METHODS: [Reading; 2] = [
    ("Fewest effective draws", "ess", 0, |_, findings| {
        findings.shown.iter().filter_map(|statistic| Some(statistic.spread.as_ref()?.ess)).reduce(f64::min)
    }),
    ("Evaluations", "evaluations", 0, |_, findings| Some(findings.tally.evaluations as f64)),
];

impl Compare {
    pub fn standings(&self, specs: &[Spec], attempts: &[Attempt]) -> Standings {
        let named: Vec<NamedModel> = self.labels.iter().map(|label| NamedModel::new(label, "")).collect();
        let result = |attempt: &Attempt| match attempt {
            Some(Ok((_, findings))) => Ok((*findings).clone()),
            Some(Err(message)) => Err(Failure::from((*message).to_owned())),
            None => Err(String::new().into()),
        };
        let results: Vec<_> = attempts.iter().map(result).collect();
        let mut comparison =
            Comparison::of(&named.iter().zip(specs.iter().cloned()).collect::<Vec<_>>(), &results);
        let (is_complete, is_ranked) = (attempts.iter().all(Option::is_some), self.table == Table::Evidence);
        for (entry, attempt) in comparison.models.iter_mut().zip(attempts) {
            entry.warnings.clear();
            entry.run.take_if(|_| !self.has_methods);
            let lists_all = self.quantities.is_empty() && self.table == Table::Posteriors;
            entry.quantities.retain(|(name, _)| lists_all || self.quantities.contains(name));
            // A probability among the first few to finish would mislead.
            entry.standing.take_if(|_| !is_complete || !is_ranked);
            entry.log_evidence.take_if(|_| self.table == Table::BestFits);
            entry.reason.take_if(|_| match attempt {
                Some(Ok((_, findings))) => !is_ranked && findings.is_reliable(),
                failed => failed.is_none(),
            });
        }

        let (mut numbers, (mut header, mut rows)) = (Numbers::new(), wording::comparison_cells(&comparison));
        if self.has_methods {
            header[0] = "Method".to_owned();
            rows.retain(|row| row[0] != header[0]);
        }
        let mut put = |idx: usize, name: &str, value: Option<f64>| {
            numbers.extend(value.map(|value| (format!("{}.{name}", self.rivals[idx].id), value)));
        };
        let readings: &[Reading] = match self.table {
            Table::Posteriors if self.has_methods => &OF_METHODS,
            Table::Posteriors => &[],
            Table::BestFits | Table::Evidence => &OF_MODELS,
        };
        // The cost of a method goes with its time, at the foot.
        for &(label, name, decimals, read) in readings.iter().rev() {
            let mut row = vec![label.to_owned()];
            for (idx, attempt) in attempts.iter().enumerate() {
                let value = attempt.and_then(Result::ok).and_then(|(model, findings)| read(model, findings));
                put(idx, name, value);
                row.push(value.map_or("–".to_owned(), |value| format!("{value:.decimals$}")));
            }
            if row[1..].iter().any(|cell| cell != "–") {
                rows.insert(if self.has_methods { rows.len() } else { 0 }, row);
            }
        }
        for (idx, entry) in comparison.models.iter().enumerate() {
            put(idx, "log_evidence", entry.log_evidence.map(|found| found.value));
            put(idx, "log_bayes_factor", entry.standing.as_ref().map(|found| found.log_bayes_factor.value));
            put(idx, "probability", entry.standing.as_ref().map(|found| found.probability.value));
            for (name, estimate) in &entry.quantities {
                put(idx, &format!("{name}.mean"), Some(estimate.value));
                put(idx, &format!("{name}.sd"), Some(estimate.error));
            }
        }
        Standings {
            verdict: (is_complete && is_ranked).then(|| comparison.verdict.clone()),
            cells: (header, rows),
            notes: wording::comparison_notes(&comparison),
            numbers,
            comparison,
        }
    }
}
