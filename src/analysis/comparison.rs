//! Bayes factors and model probabilities, with leave-one-out scores beside them.

use crate::infer::Estimate;
use crate::math::stats::log_sum_exp;
use crate::model::Model;
use serde::{Deserialize, Serialize};

/// Which data a fit's evidence is the probability of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    /// For each observed column: its name, its number of rows, and a digest of its values.
    columns: Vec<(String, usize, u64)>,
    /// Whether those are only the columns that a `loglike +=` mentions.
    is_implied: bool,
    /// The bits of each weight other than 1.
    weights: Vec<u64>,
}

impl Subject {
    pub fn of(model: &Model) -> Self {
        // FNV-1a over whole numbers. No value is NaN, since rows with missing cells are left out.
        let digest = |values: &[f64]| {
            values.iter().fold(0xcbf2_9ce4_8422_2325, |sum: u64, x| {
                (sum ^ x.to_bits()).wrapping_mul(0x100_0000_01b3).rotate_left(29)
            })
        };
        let entry = |name: &str, values: &[f64]| (name.to_owned(), values.len(), digest(values));
        let is_implied = model.parts.has_bare_term || model.parts.likelihoods.is_empty();
        let mut columns: Vec<_> = match is_implied {
            true => model
                .parts
                .columns
                .iter()
                .enumerate()
                .map(|(idx, column)| entry(&column.name, &model.column_values(idx)))
                .collect(),
            false => model
                .observations()
                .map(|observations| entry(&observations.likelihood.name, &observations.values))
                .collect(),
        };
        columns.sort_by_key(|&(_, len, digest)| (len, digest));
        let weights =
            model.parts.likelihoods.iter().map(|found| found.weight).filter(|&weight| weight != 1.0);
        Self { columns, is_implied, weights: weights.map(f64::to_bits).collect() }
    }

    /// Why the evidence for this cannot be compared with that for `other`.
    pub fn mismatch(&self, other: &Self) -> Option<String> {
        let is_within = |a: &Self, b: &Self| {
            a.columns
                .iter()
                .all(|(_, len, digest)| b.columns.iter().any(|found| (found.1, found.2) == (*len, *digest)))
        };
        let is_same = (is_within(self, other) && (other.is_implied || is_within(other, self)))
            || (is_within(other, self) && self.is_implied);
        if is_same && self.weights != other.weights {
            return Some(
                "it gives the rows another `weight`, so its evidence is for another amount of data"
                    .to_owned(),
            );
        }
        let names = |subject: &Self| {
            crate::model::quoted_list(subject.columns.iter().map(|(name, ..)| name.as_str()))
        };
        let n_rows = |subject: &Self| subject.columns.iter().map(|(_, len, _)| len).sum::<usize>();
        (!is_same).then(|| match (names(self), names(other)) {
            (own, others) if own != others => format!(
                "it is a fit to {own}, not to {others}, and evidence compares only models of the same data"
            ),
            (own, _) if n_rows(self) != n_rows(other) => {
                format!("it uses {} rows of {own}, not {}", n_rows(self), n_rows(other))
            }
            (own, _) => format!("it uses different rows or values of {own}"),
        })
    }
}

/// One model's standing among those that can be compared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// ln of its evidence over the best model's.
    pub log_bayes_factor: Estimate,
    /// With every model equally probable beforehand.
    pub probability: Estimate,
}

/// The errors of the evidences are independent, and are carried through to first order.
pub fn standings(evidences: &[Estimate]) -> Vec<Standing> {
    let log_total = log_sum_exp(&evidences.iter().map(|evidence| evidence.value).collect::<Vec<_>>());
    let probabilities: Vec<f64> =
        evidences.iter().map(|evidence| (evidence.value - log_total).exp()).collect();
    let best =
        (0..evidences.len()).max_by(|&a, &b| evidences[a].value.total_cmp(&evidences[b].value)).unwrap_or(0);
    let standing = |(idx, evidence): (usize, &Estimate)| {
        let slope = |other: usize| probabilities[idx] * (f64::from(other == idx) - probabilities[other]);
        let variance: f64 =
            evidences.iter().enumerate().map(|(other, found)| (slope(other) * found.error).powi(2)).sum();
        let error = if idx == best { 0.0 } else { evidence.error.hypot(evidences[best].error) };
        Standing {
            log_bayes_factor: Estimate { value: evidence.value - evidences[best].value, error },
            probability: Estimate { value: probabilities[idx], error: variance.sqrt() },
        }
    };
    evidences.iter().enumerate().map(standing).collect()
}

/// The strength of a log Bayes factor in words, on the scale of Trotta (2008).
pub fn strength(log_bayes_factor: f64) -> &'static str {
    match log_bayes_factor.abs() {
        ..1.0 => "inconclusive",
        ..2.5 => "weak",
        ..5.0 => "moderate",
        _ => "strong",
    }
}
