//! What becomes of a file that the user brings.

use super::State;
use super::edit::unused;
use crate::data::{ReadErrorKind, ReadOptions, read_table};
use crate::project::{Dataset, Project};
use crate::ui::shared::Shared;
use std::rc::Rc;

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
    pub(super) fn upload(&mut self, upload: Upload) {
        if upload.is_project() {
            return match Project::from_file(&upload.bytes) {
                Ok(project) => self.open(project),
                Err(message) => self.refuse(message),
            };
        }
        let import = match read_table(&upload.bytes, &upload.options) {
            Ok(reading) => {
                let (idx, replaced) = (self.table, self.project.tables.get(self.table).cloned());
                let name = replaced.as_ref().map_or(Dataset::default_name(0), |old| old.name.clone());
                let dataset =
                    Dataset { file_name: upload.file_name, ..Dataset::of_table(&name, reading.table) };
                self.remember();
                self.change(|project| match project.tables.get_mut(idx) {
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
        self.import = Some(Shared::new(import));
    }

    pub(super) fn refuse(&mut self, message: String) {
        self.import = Some(Shared::new(Import::Unread { message, retry: None }));
    }

    pub(super) fn keep_both_tables(&mut self) {
        let (import, idx) = (self.import.clone(), self.table);
        let Some(Import::Read { notes, warnings, replaced: Some(old) }) = import.as_deref() else { return };
        self.change(|Project { tables, .. }| {
            let is_taken = |name: &str| tables.iter().any(|dataset| dataset.name == name);
            let name = unused(tables.len(), Dataset::default_name, is_taken);
            let new = std::mem::replace(&mut tables[idx], old.clone());
            tables.push(Dataset { name, ..new });
        });
        self.table = self.project.tables.len() - 1;
        let import = Import::Read { notes: notes.clone(), warnings: warnings.clone(), replaced: None };
        self.import = Some(Shared::new(import));
    }
}
