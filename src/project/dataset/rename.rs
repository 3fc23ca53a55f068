//! Renaming columns and tables, along with everything that refers to them.

use super::edit::column_at;
use super::{Dataset, Origin, Rule};
use crate::data::require_name;
use crate::model::syntax::{TokenKind, tokens};
use crate::project::Project;

impl Project {
    /// On an error the project may be partly changed.
    pub fn rename_column(&mut self, table: usize, column: usize, new: &str) -> Result<(), String> {
        let old = column_at(&*self.tables[table].table()?, column)?.name.clone();
        if old == new {
            return Ok(());
        }
        self.tables[table].rename_column(&old, new)?;
        let is_elsewhere = |name: &str| {
            let mut others = self.tables.iter().enumerate().filter(|&(idx, _)| idx != table);
            others.any(|(_, other)| other.table().is_ok_and(|other| other.column(name).is_some()))
        };
        let in_full = |name: &str| format!("{}.{name}", self.tables[table].name);
        let bare = if is_elsewhere(new) { in_full(new) } else { new.to_owned() };
        let mut changes = vec![(in_full(&old), in_full(new))];
        changes.extend((!is_elsewhere(&old)).then_some((old, bare)));
        // A model that has the new name already is waiting for this column, or means something else by it.
        for model in self.models.iter_mut().filter(|model| !mentions(&model.text, new)) {
            let change = |name: &str| changes.iter().find(|(old, _)| old == name).map(|(_, new)| new.clone());
            model.text = with_names(&model.text, &change);
            model.x = model.x.as_ref().map(|x| with_names(x, &change));
        }
        Ok(())
    }

    pub fn rename_table(&mut self, table: usize, new: &str) -> Result<(), String> {
        require_name(new)?;
        self.tables[table].require_own()?;
        if self.tables.iter().enumerate().any(|(idx, other)| idx != table && other.name == new) {
            return Err(format!("Two tables cannot both be called `{new}`."));
        }
        let is_bare_list = self.tables[table]
            .table()
            .is_ok_and(|table| matches!(&table.columns[..], [column] if column.heading.is_empty()));
        let old = std::mem::replace(&mut self.tables[table].name, new.to_owned());
        let change = |name: &str| {
            let rest = name
                .strip_prefix(&old)
                .filter(|rest| rest.starts_with('.') || (rest.is_empty() && is_bare_list));
            rest.map(|rest| format!("{new}{rest}"))
        };
        for model in &mut self.models {
            model.text = with_names(&model.text, &change);
            model.x = model.x.as_ref().map(|x| with_names(x, &change));
        }
        Ok(())
    }
}

impl Dataset {
    fn rename_column(&mut self, old: &str, new: &str) -> Result<(), String> {
        require_name(new)?;
        if self.table()?.column(new).is_some() {
            return Err(format!("Two columns cannot both be called `{new}`."));
        }
        let is_own = self.computed.iter().all(|column| column.name != old);
        self.relabel(old, |name, heading| {
            if heading == name {
                new.clone_into(heading);
            }
            new.clone_into(name);
        })?;
        let change = |name: &str| (name == old).then(|| new.to_owned());
        if let (Origin::Recipe(recipe), true) = (&mut self.origin, is_own) {
            if mentions(&recipe.model, new) {
                return Err(format!("The model that simulated these data already uses the name `{new}`."));
            }
            recipe.model = with_names(&recipe.model, &change);
        }
        let texts = self.computed.iter_mut().map(|column| match &mut column.rule {
            Rule::Formula(text) => text,
            Rule::Meter(meter) => &mut meter.column,
        });
        for text in texts.chain(self.ranges.iter_mut().map(|range| &mut range.column)) {
            *text = with_names(text, &change);
        }
        self.table().map(drop)
    }
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    with_names(text, &|found| (found == name).then(String::new)).len() < text.len()
}

/// The text with some names changed. Those of functions are left alone.
fn with_names(text: &str, change: &dyn Fn(&str) -> Option<String>) -> String {
    let (found, mut changed) = (tokens(text), text.to_owned());
    for (idx, token) in found.iter().enumerate().rev() {
        let is_called = found.get(idx + 1).is_some_and(|next| next.kind == TokenKind::Open('('));
        if let Some(new) = change(token.span.of(text)).filter(|_| token.kind == TokenKind::Name && !is_called)
        {
            changed.replace_range(token.span.start..token.span.end, &new);
        }
    }
    changed
}
