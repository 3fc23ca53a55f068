//! Decides from all of a column's cells how to read it, and then converts them.

use super::body::Examples;
use super::cell::{self, Cell};
use super::error::quote;
use super::{
    DateOrder, DecimalMark, ReadError, ReadErrorKind, ReadOptions, Values, header, number, quantity, time,
};

/// What the first pass learns about a column.
#[derive(Clone, Default)]
pub(super) struct Survey {
    numbers: Votes,
    times: Votes,
    texts: Examples,
    n_typos: usize,
    /// Whether there is a number such as `950`, and one such as `1.250`. No number format writes both,
    /// unless the point separates thousands.
    has_bare_hundreds: bool,
    has_padded_point: bool,
    /// The number of rows up to the last cell that is not empty.
    pub depth: usize,
    quantities: Option<Box<Quantities>>,
}

/// The cells that are a number and a unit, where the unit is that of the first but for its prefix.
#[derive(Clone, Default)]
struct Quantities {
    unit: String,
    has_mixed_prefixes: bool,
    numbers: Survey,
}

/// Cells that have two conventions, in the order of `Cell`'s readings.
#[derive(Clone, Default)]
struct Votes {
    all: Examples,
    /// Those that make sense in only one convention.
    only: [Examples; 2],
    /// Those whose value depends on the convention.
    ambiguous: Examples,
    /// Those of `ambiguous` that hold a comma.
    with_comma: Examples,
}

impl Votes {
    fn add(&mut self, readings: [Option<f64>; 2], line: usize, text: &str) {
        self.all.add(line, text);
        match readings {
            [Some(_), None] => self.only[0].add(line, text),
            [None, Some(_)] => self.only[1].add(line, text),
            [first, second] if first != second => {
                self.ambiguous.add(line, text);
                if text.contains(',') {
                    self.with_comma.add(line, text);
                }
            }
            _ => {}
        }
    }

    /// A column's own cells decide if they all agree. Next come the user's choice, most of its cells, and
    /// the other columns if they agree.
    fn convention<'a, T: Copy>(
        &self,
        chosen: Option<T>,
        file: impl Iterator<Item = &'a Self>,
        choices: [T; 2],
    ) -> Option<T> {
        let is_settled = self.only.iter().filter(|examples| examples.count > 0).count() == 1;
        let index = self.winner().or_else(|| {
            let mut winners = file.filter_map(Self::winner);
            winners.next().filter(|&first| winners.all(|other| other == first))
        });
        chosen.filter(|_| !is_settled).or(index.map(|index| choices[index]))
    }

    fn winner(&self) -> Option<usize> {
        let [first, second] = self.only.each_ref().map(|examples| examples.count);
        (first + second > 0).then_some(usize::from(second > first))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Number(DecimalMark),
    /// A number and its unit, and whether to convert it to the unit without a prefix.
    Quantity(DecimalMark, bool),
    Time(DateOrder),
    Text,
}

/// How to read a column, and what the user should know about that.
pub(super) struct Decision {
    pub format: Format,
    pub note: Option<String>,
    pub warning: Option<String>,
    /// The unit that the cells carry.
    pub unit: Option<String>,
}

impl Survey {
    pub fn add(&mut self, text: &str, line: usize, row_index: usize) {
        if !text.is_empty() {
            self.depth = row_index + 1;
        }
        match Cell::new(text) {
            Cell::Missing => {}
            Cell::Number(readings) => {
                self.numbers.add(readings, line, text);
                self.has_bare_hundreds |= text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit());
                self.has_padded_point |= matches!(text.as_bytes(), [.., b'.', _, _, b'0']);
            }
            Cell::Time(readings) => self.times.add(readings, line, text),
            Cell::Text => {
                self.texts.add(line, text);
                self.add_quantity(text, line, row_index);
                let starts_like_number = !text.starts_with(char::is_alphabetic);
                self.n_typos += usize::from(starts_like_number && cell::resembles_number(text));
            }
        }
    }

    fn add_quantity(&mut self, text: &str, line: usize, row_index: usize) {
        let Some((number, unit)) = quantity::split(text) else { return };
        if self.texts.count == 1 && header::is_unit(unit) {
            self.quantities = Some(Box::new(Quantities { unit: unit.to_owned(), ..Quantities::default() }));
        }
        if let Some(found) = &mut self.quantities
            && quantity::without_prefix(unit).0 == quantity::without_prefix(&found.unit).0
        {
            found.has_mixed_prefixes |= unit != found.unit;
            found.numbers.add(number, line, row_index);
        }
    }

    pub fn is_words(&self) -> bool {
        self.texts.count > self.numbers.all.count + self.times.all.count
    }

    /// Every cell must carry the unit, or the typo `1l` would pass for a litre.
    fn as_quantities(
        &self,
        name: &str,
        file: &[Self],
        options: &ReadOptions,
    ) -> Result<Option<Decision>, ReadError> {
        let n_cells = self.texts.count + self.numbers.all.count + self.times.all.count;
        let Some(found) = self.quantities.as_ref().filter(|found| found.numbers.numbers.all.count == n_cells)
        else {
            return Ok(None);
        };
        let Format::Number(mark) = found.numbers.decide(name, file, options)?.format else { return Ok(None) };
        let (unit, verb) = match found.has_mixed_prefixes {
            true => (quantity::without_prefix(&found.unit).0, "were converted to"),
            false => (found.unit.as_str(), "are in"),
        };
        Ok(Some(Decision {
            format: Format::Quantity(mark, found.has_mixed_prefixes),
            note: Some(format!("The cells of column {name} {verb} {unit}.")),
            warning: None,
            unit: Some(unit.to_owned()),
        }))
    }

    pub fn decide(&self, name: &str, file: &[Self], options: &ReadOptions) -> Result<Decision, ReadError> {
        if let Some(decision) = self.as_quantities(name, file, options)? {
            return Ok(decision);
        }
        let holds_times = self.times.all.count > self.numbers.all.count;
        let as_text = |strays: &Examples| {
            let expected = if holds_times { "a date or time" } else { "a number" };
            let warning = strays.describe(&format!("is not {expected} like the rest of column {name}"));
            let warning = warning.map(|text| text + " The column is kept as text until that is corrected.");
            Decision { format: Format::Text, note: None, warning, unit: None }
        };
        if self.is_words() {
            let mut decision = Decision { format: Format::Text, note: None, warning: None, unit: None };
            if 2 * self.n_typos > self.texts.count {
                decision.warning =
                    self.texts.describe(&format!("is not a plain number, so column {name} is kept as text"));
            } else {
                decision.note = Some(format!("Column {name} holds text."));
            }
            return Ok(decision);
        }
        let minority = if holds_times { &self.numbers.all } else { &self.times.all };
        if let Some(strays) = [&self.texts, minority].into_iter().find(|strays| strays.count > 0) {
            return Ok(as_text(strays));
        }
        let (format, strays, note) = if holds_times {
            let order = self.date_order(file, options)?;
            let strays = &self.times.only[usize::from(order == DateOrder::DayFirst)];
            (Format::Time(order), strays, self.time_note(name, order))
        } else {
            let mark = self.decimal_mark(file, options)?;
            let strays = &self.numbers.only[usize::from(mark == DecimalMark::Point)];
            (Format::Number(mark), strays, self.thousands_note(name, mark))
        };
        Ok(if strays.count > 0 {
            as_text(strays)
        } else {
            Decision { format, note, warning: None, unit: None }
        })
    }

    /// With nothing else to go by, `1.234` has a decimal point, as it does in nearly every lab file.
    fn decimal_mark(&self, file: &[Self], options: &ReadOptions) -> Result<DecimalMark, ReadError> {
        let file = file.iter().filter(|survey| !survey.is_words()).map(|survey| &survey.numbers);
        let has_commas = file.clone().any(|votes| votes.winner() == Some(1));
        let mark = self.numbers.convention(options.decimal, file, [DecimalMark::Point, DecimalMark::Comma]);
        let points_may_group = options.decimal.is_none()
            && mark != Some(DecimalMark::Comma)
            && self.numbers.only[0].count == 0
            && self.has_bare_hundreds
            && self.has_padded_point;
        let doubt = if points_may_group || (mark.is_none() && has_commas) {
            self.numbers.ambiguous.first.as_ref()
        } else {
            self.numbers.with_comma.first.as_ref().filter(|_| mark.is_none())
        };
        match doubt {
            Some((line, text)) => {
                let message = format!(
                    "{} could mean {} or {}. Choose whether the decimal mark is a comma or a point.",
                    quote(text),
                    text.replace(',', "."),
                    text.replace([',', '.'], "")
                );
                Err(ReadError::at(ReadErrorKind::AmbiguousDecimal, *line, message))
            }
            None => Ok(mark.unwrap_or(DecimalMark::Point)),
        }
    }

    fn date_order(&self, file: &[Self], options: &ReadOptions) -> Result<DateOrder, ReadError> {
        let file = file.iter().map(|survey| &survey.times);
        let order =
            self.times.convention(options.date_order, file, [DateOrder::DayFirst, DateOrder::MonthFirst]);
        match (order, &self.times.ambiguous.first) {
            (None, Some((line, text))) => {
                let message = format!(
                    "{} could start with the day or the month. Choose the order, or write dates as 2024-01-31.",
                    quote(text)
                );
                Err(ReadError::at(ReadErrorKind::AmbiguousDateOrder, *line, message))
            }
            (order, _) => Ok(order.unwrap_or(DateOrder::DayFirst)),
        }
    }

    fn thousands_note(&self, name: &str, mark: DecimalMark) -> Option<String> {
        let (_, text) = self.numbers.ambiguous.first.as_ref()?;
        let value =
            number::parse(text, mark).filter(|_| text.contains(',') == (mark == DecimalMark::Point))?;
        Some(format!("Column {name} has thousands separators: {} is {value}.", quote(text)))
    }

    fn time_note(&self, name: &str, order: DateOrder) -> Option<String> {
        let (_, text) = self.times.all.first.as_ref()?;
        let seconds = time::parse(text, order)?;
        let is_date = !text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(':');
        let origin = if is_date { "1 January 1970, UTC" } else { "0:00:00" };
        Some(format!("Column {name} is in seconds since {origin}: {} is {seconds}.", quote(text)))
    }
}

impl Format {
    pub fn empty_values(self, capacity: usize) -> Values {
        match self {
            Self::Text => Values::Text(Vec::with_capacity(capacity)),
            _ => Values::Numbers(Vec::with_capacity(capacity)),
        }
    }

    pub fn push(self, text: &str, values: &mut Values) {
        match values {
            Values::Text(cells) => cells.push(if is_missing_label(text) { "" } else { text }.to_owned()),
            Values::Numbers(cells) => cells.push(self.number(text)),
        }
    }

    /// The survey has shown that a cell which does not parse is a missing one.
    pub fn number(self, text: &str) -> f64 {
        let value = match self {
            Self::Number(mark) => number::parse(text, mark),
            Self::Quantity(mark, is_converted) => quantity::split(text).and_then(|(digits, unit)| {
                let value = number::parse(digits, mark)?;
                Some(if is_converted {
                    quantity::times_ten_to(value, quantity::without_prefix(unit).1)
                } else {
                    value
                })
            }),
            Self::Time(order) => time::parse(text, order),
            Self::Text => None,
        };
        value.filter(|value| !value.is_nan()).unwrap_or(f64::NAN)
    }
}

/// Among labels, sodium and an absorber called "none" are not missing.
fn is_missing_label(text: &str) -> bool {
    cell::is_missing(text) && text != "Na" && !text.eq_ignore_ascii_case("none")
}
