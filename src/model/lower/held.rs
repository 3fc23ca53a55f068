//! Entries of a vector parameter that are held at a value.

use super::index::Entries;
use super::{Lowered, Lowering, Value, entry_name};
use crate::model::engine::Expr;
use crate::model::syntax::{Draw, Hold, Statement};
use std::collections::BTreeMap;

impl<'g, 't> Lowering<'g, 't> {
    /// The values that later lines give to entries of this vector, by their places.
    pub(super) fn held_entries(
        &mut self,
        draw: &Draw,
        len: usize,
        labels: Option<&[String]>,
    ) -> Lowered<BTreeMap<usize, Expr<'g>>> {
        self.vectors.insert(draw.name.span);
        let (entries, mut held) = (Entries::new(len, labels), BTreeMap::new());
        for statement in self.statements {
            let Statement::Hold(hold) = statement else { continue };
            if hold.name.text != draw.name.text {
                continue;
            }
            let place = match self.value(&hold.index)? {
                Value::Quoted(text) => entries.by_text(&text).ok(),
                Value::Number(key) => key.as_constant().and_then(|key| entries.by_number(key).ok()),
                Value::Text { .. } => None,
            };
            let Some(place) = place else {
                let [first, last] = [0, len - 1].map(|idx| entry_name(draw.name.text, idx, labels));
                return self.fail(hold.index.span, format!("Name one entry, from `{first}` to `{last}`."));
            };
            let value = self.number(&hold.value)?;
            if !value.as_constant().is_some_and(f64::is_finite) {
                return self.fail(hold.value.span, "An entry can be fixed only at a single, finite number.");
            }
            if held.insert(place, value).is_some() {
                return self.fail(hold.left_side, "This entry is fixed twice.");
            }
        }
        Ok(held)
    }

    /// The vector's own statement has dealt with it, if there is one.
    pub(super) fn check_hold(&mut self, Hold { name, left_side, .. }: &Hold) -> Lowered<()> {
        match self.variables.get(name.text) {
            Some((span, value)) if value.is_none() || self.vectors.contains(span) => Ok(()),
            _ => self.fail(
                *left_side,
                format!(
                    "This fixes an entry of a vector parameter, so `{0}[size] ~ ...` must come before it. \
                     For a list of values, write `{0} = [1, 2, 3]`.",
                    name.text
                ),
            ),
        }
    }
}
