//! Finds the column headings and their units in the lines above the data.

use super::cell::Cell;
use super::error::quote;
use super::layout::Shape;
use super::rows::{self, Row, Rows};
use super::{ReadError, ReadErrorKind, Separator};

const PREFIXES: [&str; 17] =
    ["", "p", "n", "u", "µ", "μ", "m", "c", "d", "h", "k", "M", "G", "nano", "micro", "milli", "kilo"];
const SYMBOLS: &str =
    "s m g A K V W J N C F H T Hz Pa eV Ω Ohm ohm rad sr mol L l Bq Gy Sv B lx bar Torr Å h % °";
const WORDS: &str = "sec second min minute hr hour day yr year volt amp ampere meter metre gram kelvin celsius \
                     hertz watt joule newton tesla gauss deg degree degc radian count ct cp cpm rpm ppm a.u. au \
                     arb unit mag °c °f";

pub(super) struct Heading {
    pub title: String,
    /// From a row of units, if the file has one.
    pub unit: String,
}

impl Heading {
    pub fn label(&self) -> String {
        match self.unit.as_str() {
            "" => self.title.clone(),
            unit if [unit, &format!("({unit})")]
                .iter()
                .any(|end| is_bracketed(end) && self.title.ends_with(end)) =>
            {
                self.title.clone()
            }
            unit if is_bracketed(unit) => format!("{} {unit}", self.title),
            unit => format!("{} ({unit})", self.title),
        }
    }
}

#[derive(Default)]
pub(super) struct Header<'a> {
    pub headings: Vec<Heading>,
    pub lines: Vec<&'a str>,
}

pub(super) fn find<'a>(above: &[Row<'a>], first: &Row, shape: &Shape) -> Result<Header<'a>, ReadError> {
    let (comments, plain): (Vec<&Row>, Vec<&Row>) = above.iter().partition(|row| row.is_comment);
    if let Some(header) = from_last_rows(&plain, shape) {
        return Ok(header);
    }
    if let Some(row) = plain.last()
        && shape.separator == Separator::Comma
        && row.len() > 1
        && row.n_texts() == row.len()
        && (row.len() + 1..=2 * row.len()).contains(&first.len())
        && !first.text.contains('.')
    {
        let message = format!(
            "{} has {} cells, but line {} names {} columns. If commas are also the decimal mark, save the file \
             with semicolons between the columns. Otherwise name every column.",
            quote(first.text),
            first.len(),
            row.line,
            row.len()
        );
        return Err(ReadError::at(ReadErrorKind::BadRow, first.line, message));
    }
    // A remark may stand between the header and the data.
    let earlier = plain.split_last().map_or(&[][..], |(_, earlier)| earlier);
    let past_remark =
        || from_last_rows(earlier, shape).filter(|_| earlier.last().is_some_and(|row| row.n_values() == 0));
    Ok(from_last_rows(&comments, shape).or_else(past_remark).unwrap_or_default())
}

/// The header on the line that the user chose, whatever it holds. `between` lies between it and the data.
pub(super) fn chosen<'a>(line: &'a str, between: &[Row<'a>], shape: &Shape) -> Header<'a> {
    let bare = line.trim_start_matches(['#', '%', '/', '!']);
    let Some(row) = Rows::new(bare, shape.separator, 1).next() else { return Header::default() };
    let titles = names(&row, shape).or_else(|| names_in_comment(line, shape));
    let titles = titles.unwrap_or_else(|| row.cells().map(one_line).collect());
    match between.first().and_then(|next| Some((units(next, shape)?, next.text))) {
        Some((units, next)) => header(titles, units, vec![line, next]),
        None => header(titles, Vec::new(), vec![line]),
    }
}

fn header(titles: Vec<String>, units: Vec<String>, lines: Vec<&str>) -> Header<'_> {
    let units = units.into_iter().map(|unit| if is_no_unit(&unit) { String::new() } else { unit });
    let units = units.chain(std::iter::repeat(String::new()));
    Header {
        headings: titles.into_iter().zip(units).map(|(title, unit)| Heading { title, unit }).collect(),
        lines,
    }
}

fn from_last_rows<'a>(rows: &[&Row<'a>], shape: &Shape) -> Option<Header<'a>> {
    if let [.., upper, lower] = rows
        && lower.line == upper.line + 1
        && upper.n_values() == 0
        && let Some(titles) = names(upper, shape)
        && let Some(units) = units(lower, shape)
    {
        return Some(header(titles, units, vec![upper.text, lower.text]));
    }
    let last = rows.last()?;
    Some(header(names(last, shape)?, Vec::new(), vec![last.text]))
}

/// The row's cells, if there are as many as the data need.
pub(super) fn names(row: &Row, shape: &Shape) -> Option<Vec<String>> {
    if row.is_comment {
        return names_in_comment(row.text, shape);
    }
    if shape.separator != Separator::Whitespace {
        let cells: Vec<String> = row.cells().take(row.filled_len()).map(one_line).collect();
        if cells.len() >= shape.n_needed() {
            return Some(cells);
        }
    }
    let is_setting = row.n_values() > 0 && row.text.contains([':', '=']);
    match shape.holds_value.len() {
        _ if is_setting || row.text.starts_with("sep=") => None,
        1 => Some(vec![one_line(row.text.trim().trim_matches('"'))]),
        _ if shape.separator == Separator::Whitespace => split_to_fit(row.text, shape),
        _ => None,
    }
}

fn names_in_comment(line: &str, shape: &Shape) -> Option<Vec<String>> {
    let text = line.trim_start().trim_start_matches(['#', '%', '/', '!']);
    let is_all_words = |names: &Vec<String>| names.iter().all(|name| !Cell::new(name).is_value());
    let names = match text.split_once(':') {
        _ if text.starts_with('`') => None,
        Some((label, list)) if rows::words(label).count() == 1 && !label.contains([',', ';']) => {
            // After a label, mere words are more likely a remark than a list of names.
            let is_list = list.contains([',', ';', '\t']) || label.to_lowercase().contains("col");
            split_to_fit(list, shape).filter(|_| is_list)
        }
        _ => split_to_fit(text, shape),
    };
    names.filter(is_all_words)
}

/// Headings are often separated differently from the numbers under them, so each way is tried.
fn split_to_fit(text: &str, shape: &Shape) -> Option<Vec<String>> {
    let counts = shape.n_needed()..=shape.holds_value.len();
    let delimited = [shape.separator, Separator::Tab, Separator::Semicolon, Separator::Comma]
        .into_iter()
        .filter(|&separator| separator != Separator::Whitespace)
        .filter_map(|separator| Rows::new(text, separator, 1).next())
        .map(|row| row.cells().take(row.filled_len()).map(one_line).collect());
    let widely_spaced = text.split('\t').flat_map(|part| part.split("  ")).map(one_line);
    delimited
        .chain([widely_spaced.filter(|cell| !cell.is_empty()).collect()])
        .filter(|cells: &Vec<String>| cells.len() > 1)
        .chain([attach_units(text), rows::words(text).map(one_line).collect()])
        .find(|cells| counts.contains(&cells.len()))
}

/// Splits into words, but keeps `t (s)` and `t / s` whole.
pub(super) fn attach_units(text: &str) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    let mut is_open = false;
    for word in rows::words(text) {
        match cells.last_mut() {
            Some(last) if is_open || word.starts_with(['(', '[', '/']) => *last += &format!(" {word}"),
            _ => cells.push(word.trim_matches('"').to_owned()),
        }
        is_open = word == "/" || (word.starts_with(['(', '[']) && !word.ends_with([')', ']']));
    }
    cells
}

fn units(row: &Row, shape: &Shape) -> Option<Vec<String>> {
    let cells = if row.is_comment || shape.separator == Separator::Whitespace {
        names(row, shape)?
    } else {
        row.cells().map(one_line).collect()
    };
    let n_filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let n_units = cells.iter().filter(|cell| !cell.is_empty() && (is_no_unit(cell) || is_unit(cell))).count();
    (2 * n_units > n_filled).then_some(cells)
}

/// A row such as `-,-,-` under the names says that nothing has a unit.
pub(super) fn is_blank_units(row: &Row) -> bool {
    row.n_values() == 0 && row.cells().all(is_no_unit)
}

fn is_no_unit(text: &str) -> bool {
    matches!(text, "" | "-" | "–" | "1" | "[]" | "()" | "[-]" | "(-)")
}

fn is_bracketed(text: &str) -> bool {
    text.starts_with(['(', '[']) && text.ends_with([')', ']'])
}

pub(super) fn is_unit(text: &str) -> bool {
    let is_simple = |unit: &str| {
        PREFIXES.iter().filter_map(|prefix| unit.strip_prefix(prefix)).any(|base| {
            let word = base.to_lowercase();
            SYMBOLS.split(' ').any(|symbol| symbol == base)
                || WORDS.split(' ').any(|known| known == word.trim_end_matches('s'))
        })
    };
    let is_power = |c: char| c.is_numeric() || matches!(c, '-' | '⁻');
    let mut factors =
        text.split(['/', '*', '·', '^', ' ']).filter(|factor| !factor.chars().all(is_power)).peekable();
    is_bracketed(text)
        || (factors.peek().is_some()
            && factors
                .all(|factor| is_simple(factor.trim_end_matches(|c: char| is_power(c) && !c.is_ascii()))))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
