//! Picking entries of a vector: by position, by label, or one for each row of a column of groups.

use super::{Lowered, Lowering, Value};
use crate::model::engine::Expr;
use crate::model::quoted_list;
use crate::model::syntax::Term;
use std::collections::HashMap;
use std::rc::Rc;

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn labels_of(&self, vector: Expr) -> Option<Rc<[String]>> {
        vector.sources().iter().find_map(|source| self.labels.get(&source.node).cloned())
    }

    pub(super) fn index(&mut self, base: &'t Term<'t>, index: &'t Term<'t>) -> Lowered<Expr<'g>> {
        let (vector, key) = (self.number(base), self.value(index));
        let (vector, key, name) = (vector?, key?, base.span.of(self.text));
        let Some(len) = vector.len() else {
            return self.fail(base.span, format!("`{name}` is a single number, so it cannot be indexed."));
        };
        let labels = self.labels_of(vector);
        let entries = Entries::new(len, labels.as_deref());
        let (rows, is_single) = match key {
            Value::Quoted(text) => (entries.by_text(&text).map(|row| vec![row]), true),
            Value::Text { codes, levels } => {
                let places: Result<Vec<usize>, _> = match labels {
                    None if levels.len() == len => Ok((0..len).collect()),
                    _ => levels.iter().map(|level| entries.by_text(level)).collect(),
                };
                let codes = codes.values().unwrap_or_default();
                (places.map(|places| codes.iter().map(|&code| places[code as usize]).collect()), false)
            }
            Value::Number(number) => match number.values() {
                Some(keys) => (keys.iter().map(|&key| entries.by_number(key)).collect(), !number.is_vector()),
                None => return self.fail(index.span, "An index cannot depend on a parameter."),
            },
        };
        let missing = match rows {
            Ok(rows) => return Ok(if is_single { vector.row(rows[0]) } else { vector.reindexed(&rows) }),
            Err(missing) => missing,
        };
        let advice = match &labels {
            Some(labels) => format!("Its entries are {}.", quoted_list(labels.iter().map(String::as_str))),
            None if is_single => format!("Its indices run from 1 to {len}."),
            None => format!(
                "Its indices run from 1 to {len}. For one entry per group, declare it as `{name}[{}] ~ ...`.",
                index.span.of(self.text)
            ),
        };
        self.fail(index.span, format!("`{name}` has no entry {missing}. {advice}"))
    }
}

/// Finds an entry's place, or gives back the key that has none.
pub(super) struct Entries<'a> {
    len: usize,
    /// None if the entries are just counted from 1.
    places: Option<HashMap<&'a str, usize>>,
}

impl<'a> Entries<'a> {
    pub fn new(len: usize, labels: Option<&'a [String]>) -> Self {
        Self { len, places: labels.map(|labels| labels.iter().map(String::as_str).zip(0..).collect()) }
    }

    pub fn by_text(&self, key: &str) -> Result<usize, String> {
        let place = match &self.places {
            Some(places) => places.get(key).copied(),
            None => key.parse().ok().and_then(|key| self.by_number(key).ok()),
        };
        place.ok_or_else(|| key.to_owned())
    }

    pub fn by_number(&self, key: f64) -> Result<usize, String> {
        match self.places {
            Some(_) => self.by_text(&number_label(key)),
            None if key.fract() == 0.0 && (1.0..=self.len as f64).contains(&key) => Ok(key as usize - 1),
            None => Err(number_label(key)),
        }
    }
}

/// Adding zero makes −0 and 0 one group.
pub(super) fn number_label(number: f64) -> String {
    (number + 0.0).to_string()
}
