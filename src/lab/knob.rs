//! A named value that the student sets, and that `{name}` stands for.

use super::options::{finite, pair, range};
use super::{Options, Prose, unknown};
use crate::data::write_number;

pub struct Knob {
    pub label: Prose,
    /// None for a choice.
    pub scale: Option<Scale>,
    /// The id and label of each choice.
    pub choices: Vec<(String, Prose)>,
    /// What a choice stands for, where that is not its id.
    texts: Vec<(String, String)>,
    first: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub from: f64,
    pub to: f64,
    pub step: Option<f64>,
    pub is_log: bool,
}

impl Knob {
    pub(super) fn read(name: &str, options: &mut Options) -> Self {
        let label = options.prose("label").unwrap_or_else(|| Prose::plain(name));
        let choices = options.labelled("option");
        let texts = options.each("text", |text| match pair(text)? {
            (id, text) if choices.iter().any(|(known, _)| known == id) => {
                Ok((id.to_owned(), text.to_owned()))
            }
            (id, _) => Err(unknown("option", id, choices.iter().map(|(id, _)| id.as_str()))),
        });
        let (step, is_log) = (options.number("step"), options.one_of("scale", &["linear", "log"]) == "log");
        let scale = options.parsed("range", range).map(|(from, to)| Scale { from, to, step, is_log });
        if options.has("range") == options.has("option") {
            options.complain("range", "A knob has either a `range:` or some `option:` lines.");
        }
        if scale.is_some_and(|scale| is_log && scale.from <= 0.0) {
            options.complain("range", "A logarithmic range must be above zero.");
        }
        if step.is_some_and(|step| step <= 0.0 || is_log) {
            options.complain("step", "A step is above zero, and is only for a linear range.");
        }
        let first = scale.map(|scale| write_number(scale.from)).or(choices.first().map(|(id, _)| id.clone()));
        let mut knob = Self { label, scale, choices, texts, first: first.unwrap_or_default() };
        if let Some(value) = options.raw("value") {
            if !knob.allows(&value) && !knob.first.is_empty() {
                options.complain("value", format!("`{value}` is not one of this knob's values."));
            }
            knob.first = value;
        }
        knob
    }

    pub fn allows(&self, value: &str) -> bool {
        match self.scale {
            Some(scale) => finite(value).is_ok_and(|value| (scale.from..=scale.to).contains(&value)),
            None => self.choices.iter().any(|(id, _)| id == value),
        }
    }

    /// A saved value may be one that an edit of the lab has taken away.
    pub fn value<'k>(&'k self, saved: Option<&'k String>) -> &'k str {
        saved.filter(|saved| self.allows(saved)).unwrap_or(&self.first)
    }

    /// What is put in place of `{name}`.
    pub(super) fn text(&self, value: &str) -> String {
        match (self.texts.iter().find(|(id, _)| id == value), self.scale.and(finite(value).ok())) {
            (Some((_, text)), _) => text.clone(),
            (_, Some(number)) => super::formula::literal(number),
            _ => value.to_owned(),
        }
    }
}

impl Scale {
    pub fn n_steps(&self) -> f64 {
        self.step.map_or(200.0, |step| ((self.to - self.from) / step).round().max(1.0))
    }

    /// The slider's position for a value.
    pub fn position(&self, value: f64) -> f64 {
        let [from, to, value] = [self.from, self.to, value].map(|x| if self.is_log { x.ln() } else { x });
        (self.n_steps() * (value - from) / (to - from)).round()
    }

    /// The value at a position, with no more digits than tell it from its neighbours.
    pub fn at(&self, position: f64) -> f64 {
        let exact = |position: f64| match (self.step, position / self.n_steps()) {
            (Some(step), _) => self.from + step * position,
            (_, share) if self.is_log => self.from * (self.to / self.from).powf(share),
            (_, share) => self.from + (self.to - self.from) * share,
        };
        let value = exact(position);
        let slack = (exact(position + 1.0) - value) * if self.step.is_some() { 1e-6 } else { 0.25 };
        let rounded = (0..16).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
        let tidy = std::iter::once(0.0).chain(rounded).find(|tidy| (tidy - value).abs() <= slack);
        if position >= self.n_steps() { self.to } else { tidy.unwrap_or(value).clamp(self.from, self.to) }
    }
}
