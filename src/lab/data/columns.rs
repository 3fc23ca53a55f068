//! The columns that a lab's data have, and finding them in a student's file.

use super::given;
use crate::data::{Column, Table, Values, require_name};
use crate::lab::Numbers;
use crate::project::dataset::Rule;

/// A column that the lab's models expect.
#[derive(Debug, Clone, PartialEq)]
pub struct Wanted {
    pub name: String,
    pub heading: String,
    pub(super) filling: Filling,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Filling {
    Observed,
    Spread { from: String, to: String, is_random: bool },
    Formula(String),
}

/// The table with the wanted columns in their order. Those that it lacks are computed.
pub fn completed(mut table: Table, wanted: &[Wanted], truth: &Numbers) -> Result<Table, String> {
    for column in wanted {
        if table.column(&column.name).is_none() {
            let Filling::Formula(formula) = &column.filling else {
                return Err(format!("The table has no column `{}`.", column.name));
            };
            let values = Rule::Formula(given(formula, truth)).evaluate(&table)?;
            table.columns.push(column.holding(Values::Numbers(values)));
        }
    }
    let take = |column: &Wanted| {
        let at = table.columns.iter().position(|found| found.name == column.name);
        at.map(|at| table.columns.swap_remove(at))
            .ok_or_else(|| format!("`{}` is listed twice.", column.name))
    };
    Ok(Table { columns: wanted.iter().map(take).collect::<Result<_, _>>()? })
}

impl Wanted {
    /// Reads `name "Heading"`, and then `= formula`, `from A to B` or nothing.
    pub(super) fn read(text: &str) -> Result<Self, String> {
        let (name, rest) = text.split_at(text.find([' ', '=']).unwrap_or(text.len()));
        require_name(name)?;
        let quoted = rest.trim().strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (heading, rest) = quoted.unwrap_or((name, rest));
        let rest = rest.trim();
        let spread =
            rest.split_once("from ").and_then(|(how, ends)| Some((how.trim(), ends.split_once(" to ")?)));
        let filling = match (rest.strip_prefix('='), spread) {
            (Some(formula), _) => Filling::Formula(formula.replace('\n', " ")),
            (_, Some((how @ ("" | "even" | "random"), (from, to)))) => {
                Filling::Spread { from: from.to_owned(), to: to.to_owned(), is_random: how == "random" }
            }
            _ if rest.is_empty() => Filling::Observed,
            _ => {
                return Err(format!(
                    "After `{name}` comes `= formula`, `from 0 to 10`, `random from 0 to 10` or nothing."
                ));
            }
        };
        Ok(Self { name: name.to_owned(), heading: heading.to_owned(), filling })
    }

    /// The formula that fills it where a student's file does not.
    pub fn formula(&self) -> Option<&str> {
        if let Filling::Formula(formula) = &self.filling { Some(formula.trim()) } else { None }
    }

    pub fn holding(&self, values: Values) -> Column {
        Column { name: self.name.clone(), heading: self.heading.clone(), values }
    }
}

/// For each wanted column, the name of the file's that most likely is it, or nothing. Names count first, and
/// then the order.
pub fn guess_columns(wanted: &[Wanted], table: &Table) -> Vec<String> {
    let is_like = |column: &Wanted, found: &Column| {
        found.name.eq_ignore_ascii_case(&column.name) && !found.heading.is_empty()
    };
    let is_spare = |found: &&Column| {
        matches!(found.values, Values::Numbers(_)) && !wanted.iter().any(|column| is_like(column, found))
    };
    let mut picks: Vec<Option<&Column>> =
        wanted.iter().map(|column| table.columns.iter().find(|found| is_like(column, found))).collect();
    let mut spare = table.columns.iter().filter(is_spare);
    for is_optional in [false, true] {
        let open = picks
            .iter_mut()
            .zip(wanted)
            .filter(|(pick, column)| pick.is_none() && column.formula().is_some() == is_optional);
        open.for_each(|(pick, _)| *pick = spare.next());
    }
    picks.into_iter().map(|pick| pick.map(|found| found.name.clone()).unwrap_or_default()).collect()
}

/// The file's picked columns, under the names that the lab's models use.
pub fn pick_columns(wanted: &[Wanted], table: &Table, picks: &[String]) -> Result<Table, String> {
    let mut columns = Vec::new();
    for (column, pick) in wanted.iter().zip(picks) {
        match table.column(pick) {
            Some(found) => columns.push(column.holding(found.values.clone())),
            None if column.formula().is_some() => {}
            None => return Err(format!("Choose a column for `{}`.", column.name)),
        }
    }
    Ok(Table { columns })
}
