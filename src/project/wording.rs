//! Results as the words and rounded numbers that the page and the command both show.

mod comparison;
mod provenance;

pub use comparison::{comparison_cells, comparison_notes};
pub use provenance::provenance;

use super::Findings;
use crate::analysis::summary::Statistic;
use crate::infer::Estimate;
use crate::math::stats::{Rounded, significant};

/// A table's header and rows.
pub type Cells = (Vec<String>, Vec<Vec<String>>);

fn owned(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.to_owned()).collect()
}

fn rounded(estimate: Estimate) -> String {
    Rounded::new(estimate.value, estimate.error).to_string()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

fn judgement(findings: &Findings) -> (Tone, &'static str) {
    if !findings.is_reliable() {
        (Tone::Bad, "Do not trust this result.")
    } else if findings.goodness.iter().any(|goodness| !goodness.warnings.is_empty()) {
        (Tone::Doubtful, "The fit converged, but the model does not describe the data well.")
    } else if findings.has_several_modes() {
        (Tone::Doubtful, "The fit converged, and found more than one answer.")
    } else {
        (Tone::Good, "The fit converged.")
    }
}

/// The first thing that a reader is told.
pub fn verdict(findings: &Findings) -> &'static str {
    judgement(findings).1
}

pub fn tone(findings: &Findings) -> Tone {
    judgement(findings).0
}

/// What a reader should know besides the troubles.
pub fn notes(findings: &Findings) -> impl Iterator<Item = &String> {
    findings.notes.iter().chain(&findings.arrangement).chain(&findings.why_no_peak)
}

/// The header and rows of the summary as a reader sees it, each value rounded by its uncertainty.
pub fn summary_cells(findings: &Findings) -> Cells {
    let Some(first) = findings.shown.first() else {
        let values = findings.peak.iter().flat_map(|peak| &peak.values);
        return (
            owned(&["Quantity", "Best fit"]),
            findings
                .names
                .iter()
                .zip(values)
                .map(|(name, &value)| vec![name.clone(), significant(value, 7)])
                .collect(),
        );
    };
    let mut header = vec!["Quantity", if first.spread.is_some() { "Mean ± sd" } else { "Estimate ± error" }];
    header.extend(first.spread.iter().flat_map(|_| ["68% interval", "95% interval", "Effective draws"]));
    header.extend(first.mixing.iter().map(|_| "R-hat"));
    let unless_nan = |value: f64, text: String| if value.is_nan() { "–".to_owned() } else { text };
    let row = |statistic: &Statistic| {
        let rounded = statistic.rounded();
        let mut row = vec![statistic.name.clone(), rounded.to_string()];
        if let Some(spread) = &statistic.spread {
            row.extend(
                spread.hdi.map(|[low, high]| format!("{} to {}", rounded.format(low), rounded.format(high))),
            );
            row.push(unless_nan(spread.ess, format!("{:.0}", spread.ess)));
        }
        row.extend(
            statistic.mixing.iter().map(|mixing| unless_nan(mixing.r_hat, format!("{:.3}", mixing.r_hat))),
        );
        row
    };
    (owned(&header), findings.shown.iter().map(row).collect())
}

/// The most probable modes with the first few parameters of each. It has no rows if there is one mode.
pub fn mode_cells(findings: &Findings) -> Cells {
    const MAX_MODES: usize = 24;
    const MAX_PARAMETERS: usize = 8;
    let names = &findings.names[..findings.n_parameters.min(MAX_PARAMETERS)];
    let row = |(number, mode): (usize, &crate::analysis::modes::Mode)| {
        let values = mode.quantities[..names.len()].iter().map(|&estimate| rounded(estimate));
        [number.to_string(), format!("{:.1}%", 100.0 * mode.probability)].into_iter().chain(values).collect()
    };
    let n_listed = if findings.has_several_modes() { MAX_MODES } else { 0 };
    (
        [&owned(&["Mode", "Probability"]), names].concat(),
        (1..).zip(&findings.modes).take(n_listed).map(row).collect(),
    )
}

pub fn fixed(value: f64, decimals: usize) -> String {
    if value.is_nan() { "–".to_owned() } else { format!("{value:.decimals$}") }
}

/// A matrix with a row and a column for each parameter.
pub fn matrix_cells(findings: &Findings, matrix: &[Vec<f64>], word: fn(f64) -> String) -> Cells {
    let names = &findings.names[..findings.n_parameters];
    let row = |(name, row): (&String, &Vec<f64>)| {
        [name.clone()].into_iter().chain(row.iter().copied().map(word)).collect()
    };
    ([&owned(&["Quantity"]), names].concat(), names.iter().zip(matrix).map(row).collect())
}

/// Single numbers about the whole fit, each with its label.
pub fn facts(findings: &Findings) -> Vec<(String, String)> {
    let mut facts: Vec<(String, String)> = Vec::new();
    let mut add =
        |label: &str, value: Option<String>| facts.extend(value.map(|value| (label.to_owned(), value)));
    let (details, fit) = (&findings.details, findings.details.least_squares.as_ref());
    add("Log evidence", findings.evidence.map(rounded));
    add(
        "By thermodynamic integration",
        details.ladder.as_ref().map(|ladder| rounded(ladder.thermodynamic_integration)),
    );
    add(
        "Log likelihood at the best fit",
        findings.peak.as_ref().map(|peak| format!("{:.2}", peak.log_likelihood)),
    );
    add(
        "χ²",
        fit.map(|fit| {
            format!("{} on {} degrees of freedom", significant(fit.chi_squared, 5), fit.degrees_of_freedom)
        }),
    );
    add(
        "Reduced χ²",
        fit.filter(|fit| fit.degrees_of_freedom > 0)
            .map(|fit| significant(fit.chi_squared / fit.degrees_of_freedom as f64, 4)),
    );
    add("Q", fit.and_then(|fit| fit.q).map(|q| significant(q, 3)));
    for goodness in findings.goodness.iter().filter(|_| fit.is_none()) {
        let p_value = goodness
            .p_value
            .map(|p| if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {}", significant(p, 2)) });
        add(&format!("Goodness of fit to {}", goodness.name), p_value);
    }
    let percent = |rate: f64| format!("{:.0}%", 100.0 * rate);
    let rates = || details.acceptance.iter().copied();
    add(
        "Acceptance",
        rates()
            .reduce(f64::min)
            .zip(rates().reduce(f64::max))
            .map(|(low, high)| format!("{} to {}", percent(low), percent(high))),
    );
    add("Divergences", details.divergences.map(|count| count.to_string()));
    facts
}
