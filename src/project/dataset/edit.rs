//! The changes that can be made to a dataset. Each gives a new one, or says why it cannot be made.

use super::computed::numbers;
use super::{Cache, Computed, Dataset, Origin, RowRange};
use crate::data::{Block, Column, Table, name_for, require_name, require_room, starts_with_headings};
use crate::project::recipe;
use std::ops::Range;
use std::sync::Arc;

/// Rows and columns count from zero, as in `Dataset::table`.
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    /// Writes over the cells from this one on, adding rows and columns as needed.
    Write {
        row: usize,
        column: usize,
        block: Block,
    },
    Clear {
        rows: Range<usize>,
        columns: Range<usize>,
    },
    InsertRow(usize),
    DeleteRows(Range<usize>),
    AddColumn,
    DeleteColumns(Range<usize>),
    SetHeading(usize, String),
    /// Adds a computed column, or changes the rule of the one with this name.
    Compute(Computed),
    /// Leaves the rows out, or takes them back if all of them are out.
    ToggleRows(Range<usize>),
    SetRanges(Vec<RowRange>),
    KeepAllRows,
}

impl Dataset {
    pub fn edited(&self, edit: &Edit) -> Result<Self, String> {
        let (table, mut next) = (self.table()?, self.clone());
        let n_own = table.columns.len() - self.computed.len();
        let present = |rows: &Range<usize>| rows.start.min(table.n_rows())..rows.end.min(table.n_rows());
        if let Edit::Write { column, .. }
        | Edit::SetHeading(column, _)
        | Edit::Clear { columns: Range { start: column, .. }, .. }
        | Edit::DeleteColumns(Range { start: column, .. }) = edit
        {
            column_at(&table, *column)?;
        }
        match edit {
            Edit::Write { column, .. } | Edit::Clear { columns: Range { start: column, .. }, .. }
                if *column >= n_own =>
            {
                let name = &table.columns[*column].name;
                return Err(format!(
                    "`{name}` is computed, so change its formula or the cells that it uses."
                ));
            }
            Edit::Write { row, column, block } => next.write(*row, *column, block, &table)?,
            Edit::Clear { rows, columns } => next.rows_mut()?.clear(present(rows), columns.clone()),
            Edit::InsertRow(row) => next.splice_rows(present(&(*row..*row)), 1)?,
            Edit::DeleteRows(rows) => next.splice_rows(present(rows), 0)?,
            Edit::AddColumn => next.add_column(&table)?,
            Edit::DeleteColumns(columns) => {
                for column in table.columns.iter().take(columns.end).skip(columns.start).rev() {
                    next.delete_column(&column.name)?;
                }
            }
            Edit::SetHeading(column, heading) => next.set_heading(&table.columns[*column].name, heading)?,
            Edit::Compute(computed) => next.compute(computed, &table)?,
            Edit::ToggleRows(rows) if present(rows).all(|row| self.excluded.contains(&row)) => {
                next.excluded.retain(|row| !rows.contains(row));
            }
            Edit::ToggleRows(rows) => next.excluded.extend(present(rows)),
            Edit::SetRanges(ranges) => {
                ranges.iter().try_for_each(|range| range.check(&table))?;
                next.ranges.clone_from(ranges);
            }
            Edit::KeepAllRows => (next.excluded, next.ranges) = Default::default(),
        }
        Ok(next)
    }

    /// Takes over the computed columns of the table that it replaces, as far as they still work.
    pub fn inherit_computed(&mut self, old: &Self) {
        for computed in &old.computed {
            if let Ok(next) = self.edited(&Edit::Compute(computed.clone())) {
                *self = next;
            }
        }
    }

    /// Changing a simulation that stands in for the user's table would lose that table.
    pub(super) fn require_own(&self) -> Result<(), String> {
        let message = "These simulated data stand in for your own. Go back to your data to change them.";
        if recipe::replaced(self).is_some() { Err(message.to_owned()) } else { Ok(()) }
    }

    /// Its own columns, without the computed ones. Simulated data become plain rows.
    pub(super) fn rows_mut(&mut self) -> Result<&mut Table, String> {
        self.require_own()?;
        self.cache = Cache::default();
        if let Origin::Recipe(recipe) = &self.origin {
            self.origin = Origin::Rows(Arc::new(recipe.table()?));
        }
        let Origin::Rows(table) = &mut self.origin else { unreachable!("a recipe has just become rows") };
        Ok(Arc::make_mut(table))
    }

    fn write(&mut self, row: usize, left: usize, block: &Block, table: &Table) -> Result<(), String> {
        let n_own = table.columns.len() - self.computed.len();
        let right = left + block.iter().map(Vec::len).max().unwrap_or(0);
        (n_own..right).try_for_each(|_| self.add_column(table))?;
        let (headings, cells) = block.split_at(usize::from(row == 0 && starts_with_headings(block)));
        let mut names: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
        let own = self.rows_mut()?;
        own.overwrite(row, left, cells)?;
        names.extend(own.columns[n_own..].iter().map(|column| column.name.clone()));
        for (idx, heading) in (left..).zip(headings.iter().flatten()) {
            let column = &mut own.columns[idx];
            column.heading.clone_from(heading);
            if idx >= n_own {
                column.name = name_for(heading, |name| names.iter().any(|taken| taken == name));
                names.push(column.name.clone());
            }
        }
        Ok(())
    }

    fn splice_rows(&mut self, rows: Range<usize>, n_new: usize) -> Result<(), String> {
        self.rows_mut()?.splice_rows(rows.clone(), n_new)?;
        let moved = |row: usize| if row < rows.start { row } else { row + n_new - rows.len() };
        let excluded = std::mem::take(&mut self.excluded);
        self.excluded.extend(excluded.into_iter().filter(|row| !rows.contains(row)).map(moved));
        Ok(())
    }

    fn add_column(&mut self, table: &Table) -> Result<(), String> {
        let own = self.rows_mut()?;
        let stem = format!("col{}", own.columns.len() + 1);
        let name = name_for(&stem, |name| table.column(name).or(own.column(name)).is_some());
        own.add_column(&name)
    }

    fn delete_column(&mut self, name: &str) -> Result<(), String> {
        if let Some(user) = self.computed.iter().find(|computed| computed.rule.uses(name)) {
            return Err(format!("`{}` is computed from `{name}`, so delete or change it first.", user.name));
        }
        self.ranges.retain(|range| range.column != name);
        if let Some(idx) = self.computed.iter().position(|computed| computed.name == name) {
            self.cache = Cache::default();
            self.computed.remove(idx);
            return Ok(());
        }
        let columns = &mut self.rows_mut()?.columns;
        columns.retain(|column| column.name != name);
        if columns.is_empty() {
            Err("A table needs a column. Remove the table instead.".to_owned())
        } else {
            Ok(())
        }
    }

    fn set_heading(&mut self, name: &str, heading: &str) -> Result<(), String> {
        self.relabel(name, |_, old| heading.clone_into(old))
    }

    /// Changes a column's name and heading where they are kept. A recipe stays a recipe.
    pub(super) fn relabel(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut String, &mut String),
    ) -> Result<(), String> {
        self.require_own()?;
        self.cache = Cache::default();
        let labels = match (self.computed.iter_mut().find(|column| column.name == name), &mut self.origin) {
            (Some(column), _) => Some((&mut column.name, &mut column.heading)),
            (None, Origin::Recipe(recipe)) => {
                let column = recipe.columns.iter_mut().find(|column| column.name == name);
                column.map(|column| (&mut column.name, &mut column.heading))
            }
            (None, Origin::Rows(table)) => {
                let column = Arc::make_mut(table).columns.iter_mut().find(|column| column.name == name);
                column.map(|column| (&mut column.name, &mut column.heading))
            }
        };
        let (name, heading) = labels.ok_or_else(|| format!("There is no column called `{name}`."))?;
        change(name, heading);
        Ok(())
    }

    fn compute(&mut self, new: &Computed, table: &Table) -> Result<(), String> {
        require_name(&new.name)?;
        require_room(table.n_rows(), table.columns.len() + 1)?;
        self.cache = Cache::default();
        match self.computed.iter_mut().find(|computed| computed.name == new.name) {
            Some(old) => old.clone_from(new),
            None if table.column(&new.name).is_some() => {
                return Err(format!("There is already a column called `{}`.", new.name));
            }
            None => self.computed.push(new.clone()),
        }
        let start = format!("`{}` ", new.name);
        self.problems().into_iter().find(|problem| problem.starts_with(&start)).map_or(Ok(()), Err)
    }
}

pub(super) fn column_at(table: &Table, idx: usize) -> Result<&Column, String> {
    table.columns.get(idx).ok_or_else(|| format!("The table has no column {}.", idx + 1))
}

impl RowRange {
    fn check(&self, table: &Table) -> Result<(), String> {
        numbers(table, &self.column)?;
        match (self.from, self.to) {
            (Some(from), Some(to)) if from > to => {
                Err("The lower end of a range must come first.".to_owned())
            }
            (from, to) if from.iter().chain(&to).all(|end| end.is_finite()) => Ok(()),
            _ => Err("The ends of a range must be finite. Leave one empty for no limit.".to_owned()),
        }
    }
}
