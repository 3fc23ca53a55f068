//! Results laid out for a terminal.

use credence::data::spectrum::Spectrum;
use credence::data::{Table, write_number};
use credence::math::stats::significant;
use credence::project::{Comparison, Findings, wording};

/// Control characters in users' text would act on the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Columns padded to a common width.
pub fn aligned(header: &[impl AsRef<str>], rows: Vec<Vec<String>>) -> String {
    let header = header.iter().map(|cell| cell.as_ref().to_owned()).collect();
    let rows: Vec<Vec<String>> = [header].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).map(|(cell, width)| format!("{:<width$}", cell.replace('\n', " ")));
        cells.collect::<Vec<_>>().join("   ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn bullets<'a>(sentences: impl IntoIterator<Item = &'a String>) -> String {
    sentences.into_iter().map(|sentence| format!("- {sentence}")).collect::<Vec<_>>().join("\n")
}

/// Every result that is meant to be read passes through this.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    printable(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"))
}

pub fn findings(findings: &Findings) -> String {
    let table = |(header, rows): (Vec<String>, Vec<Vec<String>>)| {
        if rows.is_empty() { String::new() } else { aligned(&header, rows) }
    };
    let facts: Vec<String> =
        wording::facts(findings).iter().map(|(label, value)| format!("{label}: {value}")).collect();
    paragraphs([
        wording::verdict(findings).to_owned(),
        bullets(&findings.troubles),
        table(wording::summary_cells(findings)),
        table(wording::mode_cells(findings)),
        facts.join("\n"),
        bullets(findings.notes.iter().chain(&findings.arrangement).chain(&findings.why_no_peak)),
        format!(
            "{} {} evaluations in {:.2} s.",
            findings.details.route, findings.tally.evaluations, findings.seconds
        )
        .trim()
        .to_owned(),
    ])
}

pub fn comparison(comparison: &Comparison) -> String {
    let (header, rows) = wording::comparison_cells(comparison);
    paragraphs([
        comparison.verdict.clone(),
        aligned(&header, rows),
        bullets(&wording::comparison_notes(comparison)),
    ])
}

pub fn table(table: &Table, rows: &[usize], notes: &[String]) -> String {
    const N_SHOWN: usize = 8;
    let line = |&row: &usize| table.columns.iter().map(|column| column.values.text(row)).collect();
    let names: Vec<&String> = table.columns.iter().map(|column| &column.name).collect();
    let shown = aligned(&names, rows.iter().take(N_SHOWN).map(line).collect());
    paragraphs([format!("{shown}\n{} rows in all", rows.len()), bullets(notes)])
}

pub fn spectra(spectra: &[Spectrum]) -> String {
    let row = |(spectrum, number): (&Spectrum, usize)| {
        let time = |time: Option<f64>| time.map_or("none".to_owned(), write_number);
        let calibration = spectrum.scale().map_or("none".to_owned(), |scale| {
            let terms: Vec<String> = scale.coefficients.iter().map(|&term| significant(term, 7)).collect();
            terms.join(", ") + if scale.corrections.is_empty() { "" } else { ", with corrections" }
        });
        vec![
            number.to_string(),
            spectrum.name.clone(),
            spectrum.counts.len().to_string(),
            spectrum.counts.iter().map(|&count| u64::from(count)).sum::<u64>().to_string(),
            time(spectrum.times.live),
            time(spectrum.times.real),
            calibration,
        ]
    };
    let warnings = spectra.iter().zip(1..).flat_map(|(spectrum, number)| {
        let prefix = if spectra.len() > 1 { format!("Spectrum {number}: ") } else { String::new() };
        crate::spectra::warnings(spectrum).into_iter().map(move |warning| format!("{prefix}{warning}"))
    });
    let header =
        ["Spectrum", "Name", "Channels", "Counts", "Live time (s)", "Real time (s)", "Calibration (keV)"];
    paragraphs([
        aligned(&header, spectra.iter().zip(1..).map(row).collect()),
        bullets(&warnings.collect::<Vec<_>>()),
    ])
}
