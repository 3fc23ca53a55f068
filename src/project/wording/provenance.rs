//! The data and the settings that a fit was made with.

use crate::project::runs::Fitted;
use crate::project::{Dataset, Origin, RowRange};

/// With more, the excluded rows are only counted.
const MAX_LISTED: usize = 50;

/// Each is a label and its value.
pub fn provenance(Fitted { spec, model, report, .. }: &Fitted) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    let mut add = |label: &str, value: String| facts.push((label.to_owned(), value));
    for (idx, dataset) in spec.tables.iter().enumerate() {
        let columns = || model.parts.columns.iter().filter(|column| column.id.0 == idx);
        let Some(n_used) = columns().map(|column| column.rows.len()).max() else { continue };
        let n_rows = dataset.table().map_or(n_used, |table| table.n_rows());
        add("Data", format!("{}: {n_used} of {n_rows} rows used", source(dataset)));
        for column in columns().filter(|column| column.label != column.name) {
            add(&format!("Column {}", column.name), column.label.clone());
        }
        dataset.ranges.iter().for_each(|range| add("Range", describe(range)));
        let numbers: Vec<String> = dataset.excluded.iter().map(|row| (row + 1).to_string()).collect();
        match numbers.len() {
            0 => {}
            1..=MAX_LISTED => add("Rows left out by hand", numbers.join(", ")),
            count => add("Rows left out by hand", format!("{count} in all")),
        }
    }
    let (settings, findings) = (&spec.settings, &report.findings);
    add("Method", settings.method.clone());
    add("Seed", settings.seed.to_string());
    settings.options.iter().for_each(|(name, value)| add(&format!("Setting {name}"), value.clone()));
    settings.start.iter().for_each(|(name, value)| add(&format!("Start of {name}"), format!("{value:?}")));
    settings.ess.iter().for_each(|ess| add("Effective draws asked for", ess.to_string()));
    if settings.extensions > 0 {
        add("Times run longer", settings.extensions.to_string());
    }
    add("Work", format!("{} evaluations in {:.2} s", findings.tally.evaluations, findings.seconds));
    add("Software", format!("Credence {}", crate::project::ENGINE));
    facts
}

fn source(dataset: &Dataset) -> String {
    match &dataset.origin {
        Origin::Recipe(recipe) => format!("Simulated with seed {}", recipe.seed),
        Origin::Rows(_) if dataset.file_name.is_empty() => dataset.name.clone(),
        Origin::Rows(_) => dataset.file_name.clone(),
    }
}

fn describe(RowRange { column, from, to }: &RowRange) -> String {
    let from = from.map(|from| format!("{from:?} ≤ ")).unwrap_or_default();
    format!("{from}{column}{}", to.map(|to| format!(" ≤ {to:?}")).unwrap_or_default())
}
