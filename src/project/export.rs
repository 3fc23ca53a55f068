//! Results as text for other programs. Users' text stays text in each form.

use super::wording::{Cells, summary_cells};
use super::{Draws, Findings};
use crate::analysis::summary::Statistic;
use crate::data::{Table, Values, inert};
use std::fmt::Write;
use std::ops::Range;

fn push_number(text: &mut String, x: f64) {
    if !x.is_nan() {
        _ = write!(text, "{x:?}");
    }
}

fn number(x: f64) -> String {
    let mut text = String::new();
    push_number(&mut text, x);
    text
}

fn csv(header: impl IntoIterator<Item = String>, rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut records = [header.into_iter().map(|name| inert(&name)).collect()].into_iter().chain(rows);
    records.try_for_each(|record| writer.write_record(record)).expect("rows are of one length");
    writer.into_inner().expect("writing to memory cannot fail")
}

/// A row for each draw, with its chain and its place in that chain, both counting from zero.
pub fn draws_csv(names: &[String], draws: &Draws) -> Vec<u8> {
    draws_csv_parts(names, draws).collect::<Vec<_>>().concat()
}

/// The same in parts, each of which is written only when it is asked for.
pub fn draws_csv_parts(names: &[String], draws: &Draws) -> impl Iterator<Item = Vec<u8>> {
    const CELLS_PER_PART: usize = 100_000;
    let n_draws = draws.columns.first().map_or(0, Vec::len);
    let (length, step) = ((n_draws / draws.n_chains).max(1), CELLS_PER_PART.div_ceil(names.len() + 2));
    let head =
        csv(["chain", "draw"].map(str::to_owned).into_iter().chain(names.iter().cloned()), [].into_iter());
    // Numbers need no quoting, and a string for each would take most of the time.
    let part = move |first: usize| {
        let mut text = String::new();
        for idx in first..n_draws.min(first + step) {
            _ = write!(text, "{},{}", idx / length, idx % length);
            for column in &draws.columns {
                text.push(',');
                push_number(&mut text, column[idx]);
            }
            text.push('\n');
        }
        text.into_bytes()
    };
    [head].into_iter().chain((0..n_draws).step_by(step).map(part))
}

/// A table as it is shown. Its minus signs are typographic ones, so that no cell starts like a formula.
pub fn cells_csv((header, rows): &Cells) -> Vec<u8> {
    let cell = |cell: &String| inert(&cell.strip_prefix('-').map_or(cell.clone(), |rest| format!("−{rest}")));
    csv(header.iter().cloned(), rows.iter().map(|row| row.iter().map(cell).collect()))
}

pub fn table_csv(table: &Table) -> Vec<u8> {
    let cell = |values: &Values, row: usize| match values {
        Values::Numbers(cells) => number(cells[row]),
        Values::Text(cells) => inert(&cells[row]),
    };
    let row = |row: usize| table.columns.iter().map(|column| cell(&column.values, row)).collect();
    csv(table.columns.iter().map(|column| column.name.clone()), (0..table.n_rows()).map(row))
}

/// The summary as it is shown, unrounded.
pub fn summary_csv(findings: &Findings) -> Vec<u8> {
    let row = |statistic: &Statistic| {
        let spread = statistic.spread.as_ref().map_or([f64::NAN; 6], |spread| {
            let [a, b, c, d, e] = spread.quantiles;
            [a, b, c, d, e, spread.ess]
        });
        [inert(&statistic.name)]
            .into_iter()
            .chain([statistic.mean, statistic.sd].into_iter().chain(spread).map(number))
            .collect()
    };
    csv(
        ["name", "mean", "sd", "q2.5", "q16", "median", "q84", "q97.5", "ess"].map(str::to_owned),
        findings.shown.iter().map(row),
    )
}

pub fn summary_markdown(findings: &Findings) -> String {
    cells_markdown(&summary_cells(findings))
}

pub fn cells_markdown((header, rows): &Cells) -> String {
    let escaped = |cell: &String| {
        cell.chars()
            .flat_map(|c| {
                "\\`*_[]<>|&!#$~:@".contains(c).then_some('\\').into_iter().chain([if c.is_control() {
                    ' '
                } else {
                    c
                }])
            })
            .collect()
    };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let head = [header.clone(), vec!["---".to_owned(); header.len()]];
    head.into_iter().chain(rows.iter().map(|row| row.iter().map(escaped).collect())).map(line).collect()
}

pub fn summary_latex(findings: &Findings) -> String {
    let cells = summary_cells(findings);
    cells_latex(&cells, 1..cells.0.len())
}

/// The columns in `numeric` are set as mathematics, and the others as text.
pub fn cells_latex((header, rows): &Cells, numeric: Range<usize>) -> String {
    let text = |cell: &str| -> String {
        let escaped = |c: char| match c {
            '\\' => "\\textbackslash{}".to_owned(),
            '~' | '^' => format!("\\{c}{{}}"),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            '<' | '>' | '|' => format!("${c}$"),
            '±' => "$\\pm$".to_owned(),
            '–' => "--".to_owned(),
            _ if c.is_control() => " ".to_owned(),
            _ => greek(c).map_or(c.to_string(), |command| format!("$\\{command}$")),
        };
        cell.chars().map(escaped).collect()
    };
    let numbers = |cell: &String| {
        let math = |part: &str| match part.split_once('e').filter(|(_, power)| power.parse::<i32>().is_ok()) {
            Some((digits, power)) => format!("${digits} \\times 10^{{{power}}}$"),
            None => format!("${part}$"),
        };
        if cell == "–" || cell.starts_with(char::is_uppercase) {
            text(cell)
        } else {
            cell.replace('±', "\\pm").split(" to ").map(math).collect::<Vec<_>>().join(" to ")
        }
    };
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let set = |(idx, cell): (usize, &String)| if numeric.contains(&idx) { numbers(cell) } else { text(cell) };
    let body: String = rows.iter().map(|row| line(row.iter().enumerate().map(set).collect())).collect();
    let sides: String = (0..header.len()).map(|idx| if numeric.contains(&idx) { 'r' } else { 'l' }).collect();
    let head = line(header.iter().map(|cell| text(cell)).collect());
    format!("\\begin{{tabular}}{{{sides}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n")
}

/// The command for a Greek letter, which pdfLaTeX cannot read as it is.
fn greek(letter: char) -> Option<&'static str> {
    const LETTERS: &str = "αβγδεζηθικλμµνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ";
    const COMMANDS: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu mu nu xi pi rho \
        sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega";
    LETTERS.chars().zip(COMMANDS.split(' ')).find(|found| found.0 == letter).map(|found| found.1)
}
