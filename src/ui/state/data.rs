//! The changes that a user can make to the project's tables.

use super::{Change, State, unused};
use crate::data::{ReadErrorKind, ReadOptions, Table, read_table};
use crate::project::{Dataset, Origin, Project};
use crate::ui::shared::Shared;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct DataState {
    /// The table that is shown, and that a new file replaces.
    pub table: usize,
    pub import: Option<Shared<Import>>,
}

pub enum DataAction {
    Upload(Upload),
    RefuseUpload(String),
    /// Brings back the table that the last upload replaced, beside the new one.
    KeepBothTables,
    ShowTable(usize),
    /// Gives the table at this position with its columns renamed.
    RenameColumns(usize, Table),
    RemoveTable(usize),
    /// Leaves a row out, or takes it back in. Both count from zero.
    ToggleRow {
        table: usize,
        row: usize,
    },
}

#[derive(Clone)]
pub struct Upload {
    pub file_name: String,
    pub bytes: Rc<[u8]>,
    pub options: ReadOptions,
}

/// How the last upload went.
pub enum Import {
    Read {
        notes: Vec<String>,
        warnings: Vec<String>,
        replaced: Option<Dataset>,
    },
    /// The upload is kept, so that it can be read again once the user has settled an ambiguity.
    Unread {
        message: String,
        retry: Option<(ReadErrorKind, Upload)>,
    },
}

impl Upload {
    pub fn new(file_name: &str, bytes: &[u8]) -> Self {
        Self { file_name: file_name.to_owned(), bytes: bytes.into(), options: ReadOptions::default() }
    }

    fn is_project(&self) -> bool {
        self.bytes.trim_ascii_start().starts_with(b"{")
    }
}

impl State {
    pub(super) fn apply_to_data(&mut self, action: DataAction) {
        match action {
            DataAction::Upload(upload) => self.upload(upload),
            DataAction::RefuseUpload(message) => self.refuse(message),
            DataAction::KeepBothTables => self.keep_both_tables(),
            DataAction::ShowTable(table) => self.data = DataState { table, import: None },
            DataAction::RenameColumns(idx, renamed) => {
                self.change(Change::Continuing("column name"), |Project { tables, models, .. }| {
                    let dataset = &mut tables[idx];
                    let Ok(table) = dataset.table() else { return };
                    let ranges = dataset.ranges.iter_mut().map(|range| &mut range.column);
                    for name in ranges.chain(models.iter_mut().filter_map(|model| model.x.as_mut())) {
                        if let Some(position) = table.columns.iter().position(|column| column.name == *name) {
                            name.clone_from(&renamed.columns[position].name);
                        }
                    }
                    dataset.origin = Origin::Rows(Arc::new(renamed));
                })
            }
            DataAction::RemoveTable(idx) => {
                self.data.import = None;
                self.change(Change::Step, |project| drop(project.tables.remove(idx)));
            }
            DataAction::ToggleRow { table, row } => self.change(Change::Step, |project| {
                let excluded = &mut project.tables[table].excluded;
                if !excluded.remove(&row) {
                    excluded.insert(row);
                }
            }),
        }
    }

    fn upload(&mut self, upload: Upload) {
        if upload.is_project() {
            return match Project::from_file(&upload.bytes) {
                Ok(project) => self.open(project),
                Err(message) => self.refuse(message),
            };
        }
        let import = match read_table(&upload.bytes, &upload.options) {
            Ok(reading) => {
                let (idx, replaced) = (self.data.table, self.project.tables.get(self.data.table).cloned());
                let name = replaced.as_ref().map_or(Dataset::default_name(0), |old| old.name.clone());
                let dataset =
                    Dataset { file_name: upload.file_name, ..Dataset::of_table(&name, reading.table) };
                self.change(Change::Step, |project| match project.tables.get_mut(idx) {
                    Some(old) => *old = dataset,
                    None => project.tables.push(dataset),
                });
                Import::Read { notes: reading.notes, warnings: reading.warnings, replaced }
            }
            Err(error) => Import::Unread {
                message: format!("{} was not read. {error}", upload.file_name),
                retry: Some((error.kind, upload)),
            },
        };
        self.data.import = Some(Shared::new(import));
    }

    fn refuse(&mut self, message: String) {
        self.data.import = Some(Shared::new(Import::Unread { message, retry: None }));
    }

    fn keep_both_tables(&mut self) {
        let (import, idx) = (self.data.import.clone(), self.data.table);
        let Some(Import::Read { notes, warnings, replaced: Some(old) }) = import.as_deref() else { return };
        self.change(Change::Step, |Project { tables, .. }| {
            let is_taken = |name: &str| tables.iter().any(|dataset| dataset.name == name);
            let name = unused(tables.len(), Dataset::default_name, is_taken);
            let new = std::mem::replace(&mut tables[idx], old.clone());
            tables.push(Dataset { name, ..new });
        });
        self.data.table = self.project.tables.len() - 1;
        let import = Import::Read { notes: notes.clone(), warnings: warnings.clone(), replaced: None };
        self.data.import = Some(Shared::new(import));
    }
}
