//! The text of a model as it is being written, in sections, with names that clash with no column.

use super::{Template, Term};
use crate::project::Dataset;
use std::collections::BTreeSet;

pub struct Script {
    /// The bare name of x, which formulas use.
    pub x: String,
    /// The units of x and y, as the end of a comment.
    pub in_x: String,
    pub in_y: String,
    /// Of y, then of x.
    units: [Option<String>; 2],
    table_name: String,
    /// The names of columns that another table has too.
    ambiguous: BTreeSet<String>,
    taken: BTreeSet<String>,
    /// Each is a statement and its comment.
    priors: Vec<(String, String)>,
    body: Vec<String>,
    derived: Vec<String>,
}

impl Script {
    pub fn new(datasets: &[Dataset], template: &Template) -> Result<Self, String> {
        let dataset = datasets.get(template.table).ok_or("Add your data first.")?;
        let (mut taken, mut ambiguous) = (BTreeSet::new(), BTreeSet::new());
        for other in datasets {
            let table = other.table()?;
            let names = table.columns.iter().map(|column| column.name.clone());
            ambiguous.extend(names.filter(|name| !taken.insert(name.clone())));
        }
        taken.extend(datasets.iter().map(|dataset| dataset.name.clone()));
        let table = dataset.table()?;
        let units =
            [&template.y, &template.x].map(|name| Some(unit(&table.column(name)?.heading)?.to_owned()));
        let [in_y, in_x] =
            units.each_ref().map(|unit| unit.as_ref().map_or_default(|unit| format!(", in {unit}")));
        let mut script = Self {
            x: template.x.clone(),
            in_x,
            in_y,
            units,
            table_name: dataset.name.clone(),
            ambiguous,
            taken,
            priors: Vec::new(),
            body: Vec::new(),
            derived: Vec::new(),
        };
        script.x = script.column(&template.x);
        Ok(script)
    }

    /// How the model refers to a column of the chosen table.
    pub fn column(&self, name: &str) -> String {
        if self.ambiguous.contains(name) { format!("{}.{name}", self.table_name) } else { name.to_owned() }
    }

    /// The unit of y times a power of x, as the end of a comment.
    pub fn in_y_times_x(&self, power: i32) -> String {
        let [Some(y), Some(x)] = &self.units else { return String::new() };
        let exponent = if power.abs() == 1 { String::new() } else { format!("^{}", power.abs()) };
        let [y, x] = [y, x].map(|unit| {
            if unit.chars().all(char::is_alphabetic) { unit.clone() } else { format!("({unit})") }
        });
        format!(", in {y}{}{x}{exponent}", if power > 0 { "·" } else { "/" })
    }

    pub fn name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    /// Declares a parameter, and returns its name.
    pub fn parameter(&mut self, wanted: &str, prior: &str, comment: &str) -> String {
        self.vector(wanted, "", prior, comment)
    }

    /// The same, with `index` after the name.
    pub fn vector(&mut self, wanted: &str, index: &str, prior: &str, comment: &str) -> String {
        let name = self.name(wanted) + index;
        self.priors.push((format!("{name} ~ {prior}"), comment.trim_start_matches(", ").to_owned()));
        name
    }

    pub fn line(&mut self, line: String) {
        self.body.push(line);
    }

    pub fn define(&mut self, wanted: &str, formula: &str) -> String {
        let name = self.name(wanted);
        self.line(format!("{name} = {formula}"));
        name
    }

    /// Names each term that varies with x, so that it can be plotted alone, and returns their sum.
    pub fn sum_of(&mut self, terms: &[Term]) -> String {
        if let [(_, only)] = terms {
            return only.clone();
        }
        let x = self.x.clone();
        let has_x = |formula: &str| formula.split([' ', '(', ')', '-', '^', ',']).any(|word| word == x);
        let named = |(name, formula): &Term| match has_x(formula) {
            true => self.define(name, formula),
            false => formula.clone(),
        };
        terms.iter().map(named).collect::<Vec<_>>().join(" + ")
    }

    /// `in_unit` is in the form of `in_x`.
    pub fn derive(&mut self, wanted: &str, formula: &str, in_unit: &str) {
        let name = self.name(wanted);
        self.derived.push(format!("{name} = {formula}{}", in_unit.replacen(", ", "  # ", 1)));
    }

    /// x less `origin`, ready to be a factor.
    pub fn x_from(&self, origin: f64) -> String {
        match origin {
            0.0 => self.x.clone(),
            ..0.0 => format!("({} + {})", self.x, number(-origin)),
            _ => format!("({} - {})", self.x, number(origin)),
        }
    }

    pub fn text(&self) -> String {
        let width = self.priors.iter().map(|(prior, _)| prior.chars().count()).max().unwrap_or(0);
        let mut lines = vec!["# Priors scaled to the data; edit in what you know".to_owned()];
        lines.extend(self.priors.iter().map(|(prior, comment)| match comment.as_str() {
            "" => prior.clone(),
            comment => format!("{prior:width$}  # {comment}"),
        }));
        lines.push(String::new());
        lines.extend(self.body.iter().cloned());
        if !self.derived.is_empty() {
            lines.push("\n# These get a posterior too".to_owned());
            lines.extend(self.derived.iter().cloned());
        }
        lines.join("\n") + "\n"
    }
}

/// What a heading has in brackets, if that is one short word.
fn unit(heading: &str) -> Option<&str> {
    let (unit, _) = heading.split_once(['(', '['])?.1.split_once([')', ']'])?;
    Some(unit.trim()).filter(|unit| {
        (1..16).contains(&unit.len())
            && !unit.contains(|letter: char| letter.is_whitespace() || ",#".contains(letter))
    })
}

/// The shortest text that gives exactly this number.
pub fn number(value: f64) -> String {
    let (plain, scientific) = (format!("{}", value + 0.0), format!("{value:e}"));
    if plain.len() <= scientific.len() + 2 { plain } else { scientific }
}

/// `value` moved by `round` to a multiple of the power of ten at or below `step`.
pub fn rounded(value: f64, step: f64, round: fn(f64) -> f64) -> f64 {
    let place = libm::log10(step).floor();
    // Shifting the decimal text avoids the stray digits that dividing and multiplying would leave.
    let shifted = format!("{value}e{}", 0.0 - place).parse().unwrap_or(value);
    format!("{}e{place}", round(shifted)).parse().unwrap_or(value)
}

/// A uniform prior over at least this range, with round ends.
pub fn uniform(low: f64, high: f64) -> String {
    let step = (high - low) / 10.0;
    format!("uniform({}, {})", number(rounded(low, step, f64::floor)), number(rounded(high, step, f64::ceil)))
}

pub fn loguniform(low: f64, high: f64) -> String {
    let [low, high] = [rounded(low, low * (1.0 - 1e-9), f64::floor), rounded(high, high, f64::ceil)];
    format!("loguniform({}, {})", number(low), number(high))
}
