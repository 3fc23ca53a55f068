//! The `key: value` lines of a block. Reading never fails: mistakes pile up, each with its line.

use super::formula::places;
use super::widgets::KINDS;
use super::{Mistake, Prose, Subject, question, unknown};
use crate::model::quoted_list;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const MAX_ENTRIES: usize = 200;

/// The kind of each of a lab's blocks, by name.
pub(super) type Kinds = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub key: String,
    pub value: String,
    /// The lines of the file that it starts and ends on, counting from 1.
    pub line: usize,
    pub last_line: usize,
}

pub struct Options<'k> {
    entries: Vec<Entry>,
    /// Of the opening fence.
    line: usize,
    kinds: &'k Kinds,
    asked: Vec<String>,
    mistakes: Vec<Mistake>,
}

pub fn is_id(text: &str) -> bool {
    (1..=60).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// The two sides of `first | second`.
pub fn pair(text: &str) -> Result<(&str, &str), String> {
    let (first, second) = text.split_once('|').ok_or("This takes two parts, with a `|` between them.")?;
    Ok((first.trim(), second.trim()))
}

pub fn finite(text: &str) -> Result<f64, String> {
    let number = text.trim().replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{}` is not a number.", text.trim()))
}

/// The ends of `A to B`.
pub fn range(text: &str) -> Result<(f64, f64), String> {
    let (from, to) = text.split_once(" to ").ok_or("Write a range as in `0 to 10`.")?;
    let (from, to) = (finite(from)?, finite(to)?);
    if from < to { Ok((from, to)) } else { Err("A range goes from the lower end to the higher.".to_owned()) }
}

impl<'k> Options<'k> {
    pub(super) fn new(body: &str, line: usize, kinds: &'k Kinds) -> Self {
        let mut options = Self { entries: Vec::new(), line, kinds, asked: Vec::new(), mistakes: Vec::new() };
        for (text, line) in body.lines().zip(line + 1..) {
            if text.trim().is_empty() || text.starts_with('#') {
                continue;
            }
            if let Some(entry) = options.entries.last_mut().filter(|_| text.starts_with([' ', '\t'])) {
                if !entry.value.is_empty() {
                    entry.value += &"\n".repeat(line - entry.last_line);
                }
                entry.value += text.trim();
                entry.last_line = line;
            } else if options.entries.len() == MAX_ENTRIES {
                options.complain_at(line, format!("A block is limited to {MAX_ENTRIES} keys."));
                break;
            } else if let Some((key, value)) =
                text.split_once(':').filter(|(key, _)| is_id(&key.replace(' ', "_")))
            {
                let (key, value) = (key.trim().to_owned(), value.trim().to_owned());
                options.entries.push(Entry { key, value, line, last_line: line });
            } else {
                options
                    .complain_at(line, "Write `key: value`, or indent this line to continue the one above.");
            }
        }
        options
    }

    pub(super) fn finish(mut self) -> (Vec<Entry>, Vec<Mistake>) {
        for Entry { key, line, .. } in self.entries.iter().filter(|entry| !self.asked.contains(&entry.key)) {
            let message = unknown("key", key, self.asked.iter().map(String::as_str));
            self.mistakes.push(Mistake { line: *line, message });
        }
        (self.entries, self.mistakes)
    }

    /// Records a mistake at the key's line, or at the block's if the key is absent.
    pub fn complain(&mut self, key: &str, message: impl Into<String>) {
        let line = self.entries.iter().find(|entry| entry.key == key).map_or(self.line, |entry| entry.line);
        self.complain_at(line, message);
    }

    fn complain_at(&mut self, line: usize, message: impl Into<String>) {
        self.mistakes.push(Mistake { line, message: message.into() });
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key == key)
    }

    pub fn require(&mut self, key: &str) {
        if !self.has(key) {
            self.complain(key, format!("`{key}:` is missing here."));
        }
    }

    /// The kind of one of the lab's blocks.
    pub fn kind_of(&self, name: &str) -> Option<&'k str> {
        self.kinds.get(name).map(String::as_str)
    }

    /// Checks that each `{name}` stands for something.
    pub(super) fn check_places(&mut self, text: &str, line: usize) {
        for (_, place) in places(text) {
            let (name, part) = place.split_once('.').unwrap_or((place, ""));
            let is_widget = |kind| KINDS.iter().any(|(known, _)| *known == kind);
            let message = match (self.kind_of(name), part) {
                (None, _) => unknown("block", name, self.kinds.keys().map(String::as_str)),
                (Some("knob" | "model" | "formula"), "") => continue,
                (Some(kind), _) if !part.is_empty() && (kind == "data" || is_widget(kind)) => continue,
                _ => format!(
                    "`{{{place}}}` must name a knob, a model or a formula question, or a number of some data or a widget."
                ),
            };
            self.complain_at(line, message);
        }
    }

    fn take(&mut self, key: &str, is_single: bool, has_places: bool) -> Vec<Entry> {
        if !self.asked.iter().any(|asked| asked == key) {
            self.asked.push(key.to_owned());
        }
        let mut found: Vec<Entry> = self.entries.iter().filter(|entry| entry.key == key).cloned().collect();
        if is_single && found.len() > 1 {
            self.complain_at(found[1].line, format!("`{key}:` can be given only once."));
            found.truncate(1);
        }
        for entry in &found {
            if entry.value.is_empty() {
                self.complain_at(entry.line, format!("`{key}:` needs a value."));
            } else if has_places {
                self.check_places(&entry.value, entry.line);
            }
        }
        found.retain(|entry| !entry.value.is_empty());
        found
    }

    fn read<T>(&mut self, entries: Vec<Entry>, mut parse: impl FnMut(&str) -> Result<T, String>) -> Vec<T> {
        let read = |entry: &Entry| parse(&entry.value).map_err(|why| self.complain_at(entry.line, why)).ok();
        entries.iter().filter_map(read).collect()
    }

    /// Text in which braces mean nothing.
    pub fn raw(&mut self, key: &str) -> Option<String> {
        self.take(key, true, false).pop().map(|entry| entry.value)
    }

    pub fn text(&mut self, key: &str) -> Option<String> {
        self.take(key, true, true).pop().map(|entry| entry.value)
    }

    pub fn required(&mut self, key: &str) -> String {
        self.require(key);
        self.text(key).unwrap_or_default()
    }

    pub fn all(&mut self, key: &str) -> Vec<String> {
        self.take(key, false, true).into_iter().map(|entry| entry.value).collect()
    }

    /// Items with commas between them, on one line or on several.
    pub fn list(&mut self, key: &str) -> Vec<String> {
        let all = self.all(key).join(",");
        all.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }

    pub fn parsed<T>(&mut self, key: &str, parse: impl FnMut(&str) -> Result<T, String>) -> Option<T> {
        let entries = self.take(key, true, true);
        self.read(entries, parse).pop()
    }

    pub fn each<T>(&mut self, key: &str, parse: impl FnMut(&str) -> Result<T, String>) -> Vec<T> {
        let entries = self.take(key, false, true);
        self.read(entries, parse)
    }

    /// For values that hold LaTeX, whose braces are its own.
    pub fn each_raw<T>(&mut self, key: &str, parse: impl FnMut(&str) -> Result<T, String>) -> Vec<T> {
        let entries = self.take(key, false, false);
        self.read(entries, parse)
    }

    pub fn prose(&mut self, key: &str) -> Option<Prose> {
        let entries = self.take(key, true, false);
        self.read(entries, Prose::checked).pop()
    }

    /// The `id | Markdown` of each line with this key.
    pub fn labelled(&mut self, key: &str) -> Vec<(String, Prose)> {
        let mut ids = Vec::new();
        self.each_raw(key, |text| match pair(text)? {
            (id, _) if !is_id(id) => {
                Err("Before the `|` comes an id of letters, digits, `-` and `_`.".to_owned())
            }
            (id, _) if ids.iter().any(|known| known == id) => Err(format!("`{id}` is used twice.")),
            (id, label) => {
                ids.push(id.to_owned());
                Ok((id.to_owned(), Prose::checked(label)?))
            }
        })
    }

    pub fn number(&mut self, key: &str) -> Option<f64> {
        self.parsed(key, finite)
    }

    pub fn whole(&mut self, key: &str, allowed: RangeInclusive<usize>) -> Option<usize> {
        self.parsed(key, |text| {
            text.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
                format!("`{key}:` takes a whole number from {} to {}.", allowed.start(), allowed.end())
            })
        })
    }

    pub fn flag(&mut self, key: &str) -> Option<bool> {
        let word = self.one_of(key, &["yes", "no"]);
        self.has(key).then_some(word == "yes")
    }

    /// The first choice is the default.
    pub fn one_of(&mut self, key: &str, choices: &[&'static str]) -> &'static str {
        let chosen = self.parsed(key, |text| {
            let found = choices.iter().copied().find(|&choice| choice == text);
            found.ok_or_else(|| {
                format!("The choices for `{key}:` are {}.", quoted_list(choices.iter().copied()))
            })
        });
        chosen.unwrap_or(choices[0])
    }

    /// A list of blocks of one kind, which may be `question`. A `{knob}` may stand for a model or data.
    pub fn names(&mut self, key: &str, kind: &str) -> Vec<String> {
        let (names, kinds) = (self.list(key), self.kinds);
        let suits = |found: &str| found == kind || kind == "question" && question::KINDS.contains(&found);
        let known = || kinds.iter().filter(|(_, found)| suits(found)).map(|(name, _)| name.as_str());
        for name in names.iter().filter(|name| !(name.contains('{') && ["model", "data"].contains(&kind))) {
            if !known().any(|known| known == name) {
                self.complain(key, unknown(&format!("{kind} block"), name, known()));
            }
        }
        names
    }

    /// Reads `model:` and `data:`.
    pub fn subject(&mut self) -> Subject {
        self.require("model");
        let mut models = self.names("model", "model");
        if models.len() > 1 {
            self.complain("model", "`model:` takes one name.");
        }
        Subject { model: models.pop().unwrap_or_default(), data: self.names("data", "data") }
    }
}
