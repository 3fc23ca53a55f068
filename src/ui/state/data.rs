//! The changes that a user can make to the project's tables.

mod import;

pub use import::{Import, Stage, Upload};

use super::{Action, Change, Dispatch, State, unused};
use crate::data::{Column, Opened, ReadOptions, Table, name_for};
use crate::project::dataset::Edit;
use crate::project::{Dataset, Project};
use crate::ui::shared::Shared;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct DataState {
    /// The table that is shown, and that a new file replaces.
    pub table: usize,
    pub import: Option<Shared<Import>>,
    /// The columns that are plotted while there is no model. An empty y stands for a histogram.
    pub axes: Option<[String; 2]>,
}

pub enum DataAction {
    Upload(Upload),
    RefuseUpload(String),
    /// Reads the last upload in another way.
    ReadAgain(ReadOptions),
    /// A worker has read this upload.
    FinishReading(Shared<Import>, Opened),
    DismissImport,
    /// Brings back the table that the last upload replaced, beside the new one.
    KeepBothTables,
    ShowTable(usize),
    Plot([String; 2]),
    /// Adds an empty table to type into.
    AddTable,
    RemoveTable(usize),
    /// Changes the table at this position, or leaves the reason why not.
    Revise(usize, Revision, Rc<Cell<Option<String>>>),
    /// Leaves a row out, or takes it back in. Both count from zero.
    ToggleRow {
        table: usize,
        row: usize,
    },
}

pub enum Revision {
    Edit(Edit),
    RenameColumn(usize, String),
    RenameTable(String),
}

/// The reducer runs at once, on the newest state. A component's properties may lag behind fast typing.
pub fn revise(dispatch: &Dispatch, table: usize, revision: Revision) -> Result<(), String> {
    let refusal = Rc::new(Cell::new(None));
    dispatch.dispatch(Action::Data(DataAction::Revise(table, revision, refusal.clone())));
    refusal.take().map_or(Ok(()), Err)
}

impl State {
    pub(super) fn apply_to_data(&mut self, action: DataAction) {
        match action {
            DataAction::Upload(upload) => self.upload(upload),
            DataAction::RefuseUpload(message) => self.refuse(message),
            DataAction::ReadAgain(options) => self.read_again(options),
            DataAction::FinishReading(import, opened) => {
                if self.data.import.as_ref() == Some(&import) {
                    self.finish_reading((*import).clone(), opened);
                }
            }
            DataAction::DismissImport => self.data.import = None,
            DataAction::KeepBothTables => self.keep_both_tables(),
            DataAction::ShowTable(table) => self.data = DataState { table, ..DataState::default() },
            DataAction::Plot(axes) => self.data.axes = Some(axes),
            DataAction::AddTable => self.add_table(),
            DataAction::RemoveTable(idx) => {
                self.data.import = None;
                self.change(Change::Step, |project| drop(project.tables.remove(idx)));
            }
            DataAction::Revise(table, revision, refusal) => refusal.set(self.revise(table, revision).err()),
            DataAction::ToggleRow { table, row } => {
                _ = self.revise(table, Revision::Edit(Edit::ToggleRows(row..row + 1)));
            }
        }
    }

    fn revise(&mut self, table: usize, revision: Revision) -> Result<(), String> {
        let mut project = Project::clone(&self.project);
        let old = project.tables.get(table).ok_or("That table has been removed.")?;
        match revision {
            Revision::Edit(edit) => return old.edited(&edit).map(|new| self.replace_table(table, new)),
            Revision::RenameColumn(column, name) => project.rename_column(table, column, &name)?,
            Revision::RenameTable(name) => project.rename_table(table, &name)?,
        }
        self.take_on(Change::Step, project);
        Ok(())
    }

    fn replace_table(&mut self, idx: usize, new: Dataset) {
        let old = &self.project.tables[idx];
        let is_range = old.ranges != new.ranges && old.ranges.len() == new.ranges.len();
        let kind = if is_range { Change::Continuing("range") } else { Change::Step };
        // What was said of the file no longer holds, and reading it again would lose the edit.
        if old.origin != new.origin {
            self.data.import = None;
        }
        self.change(kind, |project| project.tables[idx] = new);
    }

    fn add_table(&mut self) {
        let tables = &self.project.tables;
        // A name that two tables shared would stop working in the models.
        let is_taken =
            |name: &str| tables.iter().any(|old| old.table().is_ok_and(|old| old.column(name).is_some()));
        let columns = ["x", "y"].map(|stem| Column::numbers(&name_for(stem, is_taken), Vec::new()));
        let dataset = Dataset::of_table(&unused_name(tables), Table { columns: columns.into() });
        self.change(Change::Step, |project| project.tables.push(dataset));
        self.data = DataState { table: self.project.tables.len() - 1, ..DataState::default() };
    }
}

fn unused_name(tables: &[Dataset]) -> String {
    unused(tables.len(), Dataset::default_name, |name| tables.iter().any(|dataset| dataset.name == name))
}
