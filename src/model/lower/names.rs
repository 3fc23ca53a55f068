//! Finding what a name means, and what the user probably meant when it means nothing.

use super::columns::ColumnId;
use super::{FUNCTIONS, Lowered, Lowering, Reported, Value};
use crate::data::Values;
use crate::model::parts::DataColumn;
use crate::model::problem::closest;
use crate::model::syntax::{Name, Statement, Term};
use crate::model::{Span, quoted_list};
use std::collections::BTreeSet;
use std::f64::consts::PI;
use std::rc::Rc;

/// Each with its value and its help.
pub const CONSTANTS: [(&str, f64, &str); 3] = [
    ("pi", PI, "3.14159…"),
    ("π", PI, "3.14159…"),
    ("inf", f64::INFINITY, "Infinity, for an open end of a range."),
];

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn look_up(&mut self, name: &str, span: Span) -> Lowered<Value<'g>> {
        let argument =
            self.calls.last().and_then(|(_, arguments)| arguments.iter().find(|(found, _)| *found == name));
        if let Some((_, value)) = argument {
            return Ok(value.clone());
        }
        if let Some((_, value)) = self.variables.get(name) {
            return value.clone().ok_or(Reported);
        }
        match *self.columns.find(name) {
            [] => {}
            [id] => return self.load(id, name, span),
            ref ids => {
                let choices: Vec<String> =
                    ids.iter().map(|id| format!("{}.{name}", self.columns.sources[id.0].name)).collect();
                let choices = quoted_list(choices.iter().map(String::as_str));
                return self.fail(
                    span,
                    format!("More than one table has a column `{name}`. Choose among {choices}."),
                );
            }
        }
        match CONSTANTS.iter().find(|(found, ..)| *found == name) {
            Some(&(_, value, _)) => Ok(Value::Number(self.graph.constant(value))),
            None => self.fail(span, self.unknown(name)),
        }
    }

    fn unknown(&self, name: &str) -> String {
        if let Some(later) = self.defined_later(name) {
            return later;
        }
        if self.functions.contains_key(name) || FUNCTIONS.iter().any(|function| function.name() == name) {
            return format!(
                "`{name}` is a function: write `{name}(...)`. If you meant a parameter, give it a prior."
            );
        }
        if name == "e" {
            return "`e` is not defined. For the exponential, write `exp(x)` in place of `e^x`.".to_owned();
        }
        let columns = || self.columns.all().map(|column| column.name.as_str());
        let known = self.variables.keys().copied().chain(columns()).chain(CONSTANTS.map(|(name, ..)| name));
        if let Some(meant) = closest(name.rsplit('.').next().unwrap_or(name), known) {
            return format!("`{name}` is not defined. Did you mean `{meant}`?");
        }
        if let Some(unnamed) =
            self.columns.all().find(|column| column.heading.is_empty() && column.name.starts_with("col"))
        {
            return format!(
                "`{name}` is not defined. The file has no header, so its columns are called `{}` and so on: rename \
                 the one that you mean. If `{name}` is a parameter, give it a prior.",
                unnamed.name
            );
        }
        let data = match columns().next() {
            Some(_) => format!("If it is data, the columns are {}.", quoted_list(columns())),
            None => "If it is data, add the file that holds it.".to_owned(),
        };
        format!(
            "`{name}` is not defined. If it is a parameter, give it a prior, such as `{name} ~ uniform(0, 10)`. {data}"
        )
    }

    pub(super) fn defined_later(&self, name: &str) -> Option<String> {
        let is_definition = |statement: &&Statement| statement.name().is_some_and(|found| found.text == name);
        let (line, _) = self.statements.iter().find(is_definition)?.name()?.span.position(self.text);
        let is_pending = !self.functions.contains_key(name) && !self.variables.contains_key(name);
        is_pending.then(|| format!("`{name}` is used before it is defined on line {line}. Define it first."))
    }

    fn load(&mut self, id: ColumnId, name: &str, span: Span) -> Lowered<Value<'g>> {
        if let Some(value) = self.loaded.get(&id) {
            return Ok(value.clone());
        }
        let (column, rows) = (self.columns.column(id), self.columns.rows(id));
        if rows.is_empty() {
            return self.fail(
                span,
                format!("No rows of `{name}` are left: each is excluded or has a missing cell."),
            );
        }
        let (numbers, levels): (Vec<f64>, _) = match &column.values {
            Values::Numbers(cells) => (rows.iter().map(|&row| cells[row]).collect(), None),
            Values::Text(cells) => {
                let distinct: BTreeSet<&String> = rows.iter().map(|&row| &cells[row]).collect();
                let levels: Rc<[String]> = distinct.into_iter().cloned().collect();
                (
                    rows.iter()
                        .map(|&row| levels.partition_point(|level| *level < cells[row]) as f64)
                        .collect(),
                    Some(levels),
                )
            }
        };
        let codes = self.graph.column(&numbers);
        let value = levels.map_or(Value::Number(codes), |levels| Value::Text { codes, levels });
        self.parts.columns.push(DataColumn {
            name: name.to_owned(),
            label: column.label().to_owned(),
            id,
            node: codes.node,
            n_missing: self.columns.sources[id.0].rows.len() - rows.len(),
            rows,
        });
        self.loaded.insert(id, value.clone());
        Ok(value)
    }

    pub(super) fn require_new(&mut self, name: Name) -> Lowered<()> {
        let text = name.text;
        let message = if self.functions.contains_key(text) {
            format!("`{text}` is defined twice: it is already a function. Give one another name.")
        } else if let Some((first, _)) = self.variables.get(text) {
            format!(
                "`{text}` is defined twice: first on line {}. Give one another name.",
                first.position(self.text).0
            )
        } else if !self.columns.find(text).is_empty() {
            format!(
                "`{text}` is already a column of the data. Give this another name, such as `{text}_model`. \
                 To fit the column, write `{text} ~ normal({text}_model, ...)`."
            )
        } else if matches!(text, "pi" | "inf" | "loglike") {
            format!("`{text}` already has a meaning. Choose another name.")
        } else if text.contains('.') {
            format!("`{text}` is not a column of any table, and a new name cannot hold a dot.")
        } else {
            return Ok(());
        };
        self.fail(name.span, message)
    }

    pub(super) fn define_function(
        &mut self,
        name: Name<'t>,
        parameters: &'t [Name<'t>],
        body: &'t Term<'t>,
    ) -> Lowered<()> {
        if self.functions.contains_key(name.text) {
            return self.fail(name.span, format!("The function `{}` is defined twice.", name.text));
        }
        if self.variables.contains_key(name.text) {
            self.require_new(name)?;
        }
        if FUNCTIONS.iter().any(|function| function.is_core && function.name() == name.text) {
            return self
                .fail(name.span, format!("`{}` is a built-in function. Choose another name.", name.text));
        }
        let mut seen = BTreeSet::new();
        if let Some(repeat) = parameters.iter().find(|parameter| !seen.insert(parameter.text)) {
            return self.fail(repeat.span, format!("Two arguments are called `{}`.", repeat.text));
        }
        self.functions.insert(name.text, (parameters, body));
        Ok(())
    }
}
