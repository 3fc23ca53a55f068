//! Columns that follow from others. The model language and its engine work them out.

use super::Meter;
use crate::data::{Column, Table, Values, name_for, unused};
use crate::model::syntax::{TokenKind, tokens};
use crate::model::{FUNCTIONS, Model, Source};
use serde::{Deserialize, Serialize};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Computed {
    pub name: String,
    pub heading: String,
    pub rule: Rule,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// As it was typed.
    Formula(String),
    Meter(Meter),
}

impl Computed {
    /// A column whose name and heading say what the rule does.
    pub fn new(rule: Rule, table: &Table) -> Self {
        let (stem, heading) = match &rule {
            Rule::Formula(text) => {
                let heading = match text.trim() {
                    text if text.ends_with("^2") => text.replace("^2", "²"),
                    text => text.to_owned(),
                };
                (heading.strip_prefix("1/").map_or(heading.clone(), |rest| format!("inv {rest}")), heading)
            }
            Rule::Meter(Meter { column, .. }) => {
                let label = table.column(column).map_or(column.as_str(), Column::label);
                (
                    format!("d{}{column}", if column.chars().count() > 2 { "_" } else { "" }),
                    format!("Error of {label}"),
                )
            }
        };
        let stem = stem.replace(['(', ')', '/'], " ").replace('√', "sqrt ");
        Self { name: name_for(&stem, |name| table.column(name).is_some()), heading, rule }
    }

    /// If the rule fails, the column is appended empty.
    pub(super) fn append_to(&self, table: &mut Table) -> Result<(), String> {
        let (cells, outcome) = match self.rule.evaluate(table) {
            Ok(cells) => (cells, Ok(())),
            Err(why) => {
                (vec![f64::NAN; table.n_rows()], Err(format!("`{}` cannot be computed. {why}", self.name)))
            }
        };
        table.columns.push(Column { heading: self.heading.clone(), ..Column::numbers(&self.name, cells) });
        outcome
    }
}

impl Rule {
    /// A value for each row. It is missing where a cell that it needs is, and where it is not finite.
    pub fn evaluate(&self, table: &Table) -> Result<Vec<f64>, String> {
        let formula = match self {
            Self::Formula(text) => in_model_language(text, table)?,
            Self::Meter(meter) => meter.formula(table)?,
        };
        let mut cells = vec![f64::NAN; table.n_rows()];
        let is_blank = |name| table.column(name).is_some_and(|column| column.values.is_blank());
        if tokens(&formula).iter().any(|token| is_blank(token.span.of(&formula))) {
            return Ok(cells);
        }
        let model = observing(&formula, &[Source::whole("_table", table)])?;
        let observed = model.observations().next().expect("the text has a likelihood");
        let finite = |value: f64| if value.is_finite() { value } else { f64::NAN };
        match (observed.rows(), &observed.values[..]) {
            (Some(rows), values) if rows.len() == values.len() => {
                rows.iter().zip(values).for_each(|(&row, &value)| cells[row] = finite(value));
            }
            (_, &[value]) => cells.fill(finite(value)),
            _ => return Err("The formula must give one number for each row.".to_owned()),
        }
        Ok(cells)
    }

    pub(super) fn uses(&self, name: &str) -> bool {
        match self {
            Self::Formula(text) => super::rename::mentions(text, name),
            Self::Meter(meter) => meter.column == name,
        }
    }
}

/// A model that observes the formula. The observations of a blank model are worked out, but not checked.
fn observing(formula: &str, sources: &[Source]) -> Result<Model, String> {
    let is_taken = |name: &str| sources.iter().any(|source| source.table.column(name).is_some());
    let name = unused(1, |number| format!("_computed{number}"), is_taken);
    let text = format!("{name} = {formula}\n{name} ~ normal(0, 1)");
    Model::compile_blank(&text, sources).map_err(|problems| {
        // A formula has no parameters, so advice on priors would mislead.
        let sentences = problems[0].message.split_inclusive(". ").filter(|text| !text.contains("prior"));
        sentences.collect::<String>().replace("If it is data, the", "The").trim_end().to_owned()
    })
}

/// The value of a formula in the model language that gives one number, such as `sum(x) / 2`.
pub fn single_value(formula: &str, sources: &[Source]) -> Result<f64, String> {
    let model = observing(formula, sources)?;
    match model.observations().next().expect("the text has a likelihood").values[..] {
        [value] => Ok(value),
        _ => Err("The formula must give one number.".to_owned()),
    }
}

/// Rewrites what people write on paper: `T²`, `ln V`, `√x`.
pub fn in_model_language(text: &str, table: &Table) -> Result<String, String> {
    let mut plain = String::new();
    let mut chars = text.chars().peekable();
    let raised =
        |c: char| SUPERSCRIPTS.chars().zip("0123456789-".chars()).find(|pair| pair.0 == c).map(|pair| pair.1);
    while let Some(c) = chars.next() {
        match raised(c) {
            Some(first) => {
                let rest = std::iter::from_fn(|| chars.next_if(|&c| raised(c).is_some()).and_then(raised));
                plain += &format!("^({first}{})", rest.collect::<String>());
            }
            None if c == '√' => plain += " sqrt ",
            None => plain.push(c),
        }
    }

    let found = tokens(&plain);
    let kind = |idx: usize| found.get(idx).map(|token| token.kind);
    let (mut pieces, mut is_open) = (Vec::new(), false);
    for (idx, token) in found.iter().enumerate() {
        if matches!(
            token.kind,
            TokenKind::Break | TokenKind::Tilde | TokenKind::Assign | TokenKind::AddAssign
        ) {
            return Err("Write only the formula, such as `T^2`, with no `=`, `~` or `;`.".to_owned());
        }
        let word = token.span.of(&plain);
        let word = if word == "ln" && table.column(word).is_none() { "log" } else { word };
        pieces.push(word);
        if std::mem::take(&mut is_open) {
            pieces.push(")");
        } else if FUNCTIONS.iter().any(|function| function.name() == word)
            && matches!(kind(idx + 1), Some(TokenKind::Name | TokenKind::Number))
        {
            if matches!(kind(idx + 2), Some(TokenKind::Power | TokenKind::Open(_))) {
                return Err(format!("Use brackets to show what `{}` applies to.", token.span.of(&plain)));
            }
            pieces.push("(");
            is_open = true;
        }
    }
    if pieces.is_empty() { Err("Write a formula, such as `T^2`.".to_owned()) } else { Ok(pieces.join(" ")) }
}

/// The cells of the column that a rule or a range names.
pub(super) fn numbers<'t>(table: &'t Table, name: &str) -> Result<&'t [f64], String> {
    match table.column(name).map(|column| &column.values) {
        Some(Values::Numbers(cells)) => Ok(cells),
        _ => Err(format!("There is no column of numbers called `{name}`.")),
    }
}
