//! Results as the words and rounded numbers that the page and the command both show.

use super::{Comparison, Entry, Findings};
use crate::analysis::summary::Statistic;
use crate::infer::Estimate;
use crate::math::stats::{Rounded, significant};
use crate::model::quoted_list;

/// A table's header and rows.
pub type Cells = (Vec<String>, Vec<Vec<String>>);

fn owned(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.to_owned()).collect()
}

fn rounded(estimate: Estimate) -> String {
    Rounded::new(estimate.value, estimate.error).to_string()
}

/// The first thing that a reader is told.
pub fn verdict(findings: &Findings) -> &'static str {
    if !findings.is_reliable() {
        "Do not trust this result."
    } else if findings.goodness.iter().any(|goodness| !goodness.warnings.is_empty()) {
        "The fit converged, but the model does not describe the data well."
    } else if findings.has_several_modes() {
        "The fit converged, and found more than one answer."
    } else {
        "The fit converged."
    }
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

pub fn comparison_cells(comparison: &Comparison) -> Cells {
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "–".to_owned());
    let probability = |Estimate { value, error }: Estimate| match value {
        ..0.001 => "< 0.1%".to_owned(),
        0.999.. => "> 99.9%".to_owned(),
        _ => format!("{}%", Rounded::new(100.0 * value, 100.0 * error)),
    };
    let row = |entry: &Entry| {
        let (standing, difference) = (entry.standing.as_ref(), entry.loo_difference);
        let relative =
            |estimate: Estimate| if estimate.value == 0.0 { "best".to_owned() } else { rounded(estimate) };
        let cells = [
            entry.log_evidence.map(rounded),
            standing.map(|standing| relative(standing.log_bayes_factor)),
            standing.map(|standing| probability(standing.probability)),
            entry.loo.map(rounded),
            difference.map(relative),
        ];
        [entry.name.clone()].into_iter().chain(cells.map(or_dash)).collect()
    };
    let header =
        owned(&["Model", "Log evidence", "Log Bayes factor", "Probability", "LOO score", "LOO difference"]);
    (header, comparison.models.iter().map(row).collect())
}

pub fn comparison_notes(comparison: &Comparison) -> Vec<String> {
    let sensitivity = comparison.sensitivity.iter().map(|found| {
        let [narrower, _, wider] = found.log_bayes_factors;
        format!(
            "With the priors of {} three times narrower, the log Bayes factor of {} over {} is {narrower:.1}. Three times wider, it is {wider:.1}.",
            quoted_list(found.parameters.iter().map(String::as_str)),
            found.models[0],
            found.models[1]
        )
    });
    let of_model = |entry: &Entry| {
        entry
            .reason
            .iter()
            .chain(&entry.warnings)
            .map(|note| format!("{}: {note}", entry.name))
            .collect::<Vec<_>>()
    };
    sensitivity.chain(comparison.models.iter().flat_map(of_model)).collect()
}
