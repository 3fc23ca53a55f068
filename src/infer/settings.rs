//! What the user can choose about a run.

use super::{METHODS, Method};
use crate::model::quoted_list;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub method: String,
    pub seed: u64,
    /// Run until every quantity has this many effective draws.
    pub ess: Option<u32>,
    /// Starting values by parameter name. They are finite.
    pub start: BTreeMap<String, f64>,
    /// The method's own settings, as typed. One that is absent takes its default.
    pub options: BTreeMap<String, String>,
    /// How many times the finished run was extended. Each doubles the effort.
    pub extensions: u32,
}

/// A setting that a method offers. The page and the command are both built from these.
pub struct Setting {
    pub name: &'static str,
    pub help: &'static str,
    pub choices: Choices,
}

pub enum Choices {
    Whole(usize, usize),
    Real(f64, f64),
    /// The first is the default.
    OneOf(&'static [&'static str]),
}

/// Each method's name and settings. They are copied out at compile time, since reading `METHODS` in the
/// page would link every sampler into it.
static OFFERS: [(&str, &[Setting]); METHODS.len()] = {
    let (mut offers, mut idx) = ([("", [].as_slice()); METHODS.len()], 0);
    while idx < offers.len() {
        offers[idx] = (METHODS[idx].name, METHODS[idx].settings);
        idx += 1;
    }
    offers
};

impl Default for Settings {
    fn default() -> Self {
        let (start, options) = Default::default();
        Self { method: "auto".to_owned(), seed: 1, ess: None, start, options, extensions: 0 }
    }
}

impl Choices {
    fn allow(&self, value: &str) -> bool {
        match *self {
            Self::Whole(low, high) => value.parse().is_ok_and(|value: usize| (low..=high).contains(&value)),
            Self::Real(low, high) => value.parse().is_ok_and(|value: f64| (low..=high).contains(&value)),
            Self::OneOf(words) => words.contains(&value),
        }
    }

    /// Completes "must be".
    pub fn description(&self) -> String {
        match self {
            Self::Whole(low, high) => format!("a whole number from {low} to {high}"),
            Self::Real(low, high) => format!("a number from {low} to {high}"),
            Self::OneOf(words) => format!("one of {}", words.join(", ")),
        }
    }
}

impl Settings {
    pub const MAX_EXTENSIONS: u32 = 10;

    /// The chosen method, if it exists and the options suit it.
    pub fn checked_method(&self) -> Result<&'static Method, String> {
        self.check().map(|()| Method::named(&self.method).expect("the method has been checked"))
    }

    /// The settings that the chosen method offers.
    pub fn offered(&self) -> Result<&'static [Setting], String> {
        OFFERS.iter().find(|offer| offer.0 == self.method).map(|offer| offer.1).ok_or_else(|| {
            let names = quoted_list(OFFERS.iter().map(|offer| offer.0));
            format!("There is no method `{}`. The methods are {names}.", self.method)
        })
    }

    pub fn setting(&self, name: &str) -> Result<&'static Setting, String> {
        let offered = self.offered()?;
        offered.iter().find(|setting| setting.name == name).ok_or_else(|| {
            let names = quoted_list(offered.iter().map(|setting| setting.name));
            let others = if names.is_empty() { String::new() } else { format!(" It has {names}.") };
            format!("The method `{}` has no setting `{name}`.{others}", self.method)
        })
    }

    pub fn check(&self) -> Result<(), String> {
        self.offered()?;
        for (name, value) in &self.options {
            let setting = self.setting(name)?;
            if !setting.choices.allow(value) {
                return Err(format!("`{name}` must be {}, not `{value}`.", setting.choices.description()));
            }
        }
        if self.extensions > Self::MAX_EXTENSIONS {
            return Err(format!("A run can be extended at most {} times.", Self::MAX_EXTENSIONS));
        }
        Ok(())
    }

    pub(super) fn number<T: std::str::FromStr>(&self, setting: &Setting) -> Option<T> {
        self.options.get(setting.name)?.parse().ok()
    }

    pub(super) fn word(&self, setting: &Setting) -> &'static str {
        let Choices::OneOf(words) = setting.choices else { return "" };
        let chosen = self.options.get(setting.name);
        words.iter().find(|word| chosen.is_some_and(|chosen| chosen == *word)).unwrap_or(&words[0])
    }
}
