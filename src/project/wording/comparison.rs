//! A comparison as one table, and the notes under it.

use super::{Cells, rounded};
use crate::infer::Estimate;
use crate::math::stats::{Rounded, significant};
use crate::model::quoted_list;
use crate::project::{Comparison, Entry};

const MAX_QUANTITIES: usize = 40;

/// A column for each model or run. A row that none of them has a value for is left out.
pub fn comparison_cells(comparison: &Comparison) -> Cells {
    let (entries, mut rows) = (&comparison.models, Vec::new());
    let mut add = |label: &str, cell: &dyn Fn(&Entry) -> Option<String>| {
        let cells: Vec<Option<String>> = entries.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "–".to_owned()));
            rows.push([label.to_owned()].into_iter().chain(cells).collect());
        }
    };
    let relative =
        |estimate: Estimate| if estimate.value == 0.0 { "best".to_owned() } else { rounded(estimate) };
    add("Log evidence", &|entry| entry.log_evidence.map(rounded));
    add("Log Bayes factor", &|entry| Some(relative(entry.standing.as_ref()?.log_bayes_factor)));
    add("Probability", &|entry| Some(probability(entry.standing.as_ref()?.probability)));
    add("LOO score", &|entry| entry.loo.map(rounded));
    add("LOO difference", &|entry| entry.loo_difference.filter(|_| entry.standing.is_some()).map(relative));
    let mut names: Vec<&String> = Vec::new();
    for (name, _) in entries.iter().flat_map(|entry| entry.quantities.iter().take(MAX_QUANTITIES)) {
        if !names.contains(&name) {
            names.push(name);
            add(name, &|entry| {
                entry.quantities.iter().find(|found| found.0 == *name).map(|found| value(found.1))
            });
        }
    }
    add("Method", &|entry| entry.run.as_ref().map(|(method, seed, _)| format!("{method}, seed {seed}")));
    add("Time", &|entry| entry.run.as_ref().map(|(.., seconds)| format!("{seconds:.2} s")));
    (["Model"].into_iter().chain(entries.iter().map(|entry| &*entry.name)).map(str::to_owned).collect(), rows)
}

fn value(estimate: Estimate) -> String {
    if estimate.error.is_nan() { significant(estimate.value, 7) } else { rounded(estimate) }
}

fn probability(Estimate { value, error }: Estimate) -> String {
    match value {
        ..0.001 => "< 0.1%".to_owned(),
        0.999.. => "> 99.9%".to_owned(),
        _ => format!("{}%", Rounded::new(100.0 * value, 100.0 * error)),
    }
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
