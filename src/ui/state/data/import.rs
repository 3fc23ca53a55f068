//! A file on its way to becoming a table.

use super::unused_name;
use crate::data::spectrum::is_spectrum;
use crate::data::{Opened, ReadErrorKind, ReadOptions, Reading, is_workbook};
use crate::project::{Dataset, Project};
use crate::ui::shared::Shared;
use crate::ui::state::{Change, State};
use std::rc::Rc;

/// Longer text would hold up the page for more than about 50 ms, and goes to a worker.
const MAX_BYTES_IN_PAGE: usize = 256 << 10;

#[derive(Clone, Default)]
pub struct Upload {
    pub file_name: String,
    pub bytes: Rc<Vec<u8>>,
    pub options: ReadOptions,
}

/// How the last upload went. The file is kept, so that it can be read again in another way.
#[derive(Clone, Default)]
pub struct Import {
    pub upload: Upload,
    pub stage: Stage,
    pub first_lines: Vec<String>,
    pub sheets: Vec<String>,
    pub sheet: usize,
    /// The table that the file took the place of.
    pub replaced: Option<Dataset>,
    /// Whether some reading of the file is in the project.
    has_landed: bool,
}

#[derive(Clone, Default)]
pub enum Stage {
    /// It waits for a worker.
    #[default]
    Pending,
    /// The reading's table has moved into the project.
    Read(Reading),
    Unread(String, ReadErrorKind),
    /// It is a spectrum or work on one, and the user is asked what to do with it.
    Spectrum,
}

impl Upload {
    pub fn new(file_name: &str, bytes: Vec<u8>) -> Self {
        Self { file_name: file_name.to_owned(), bytes: Rc::new(bytes), options: ReadOptions::default() }
    }

    pub fn is_json(&self) -> bool {
        self.bytes.trim_ascii_start().starts_with(b"{")
    }

    pub fn is_spectrum(&self) -> bool {
        is_spectrum(&self.bytes, &self.file_name)
    }
}

impl State {
    pub(super) fn upload(&mut self, upload: Upload) {
        match upload.is_json().then(|| Project::from_file(&upload.bytes)) {
            Some(Ok(project)) if project.spectrum.is_none() => self.open(project),
            Some(Err(message)) if !upload.is_spectrum() => self.refuse(message),
            None if !upload.is_spectrum() => self.read(Import { upload, ..Import::default() }),
            _ => {
                self.data.import =
                    Some(Shared::new(Import { upload, stage: Stage::Spectrum, ..Import::default() }))
            }
        }
    }

    pub(super) fn refuse(&mut self, message: String) {
        let stage = Stage::Unread(message, ReadErrorKind::NotText);
        self.data.import = Some(Shared::new(Import { stage, ..Import::default() }));
    }

    pub(super) fn read_again(&mut self, options: ReadOptions) {
        if let Some(mut import) = self.data.import.as_deref().cloned() {
            import.upload.options = options;
            self.read(import);
        }
    }

    fn read(&mut self, import: Import) {
        let Upload { bytes, options, .. } = &import.upload;
        if is_workbook(bytes) || bytes.len() > MAX_BYTES_IN_PAGE {
            self.data.import = Some(Shared::new(Import { stage: Stage::Pending, ..import }));
        } else {
            let opened = Opened::text(bytes, options);
            self.finish_reading(import, opened);
        }
    }

    pub(super) fn finish_reading(&mut self, mut import: Import, opened: Opened) {
        let Opened { reading, first_lines, sheets, sheet } = opened;
        let file_name = import.upload.file_name.clone();
        let stage = match reading {
            Ok(mut reading) => {
                let (idx, old) = (self.data.table, self.project.tables.get(self.data.table).cloned());
                let name = old.as_ref().map_or(Dataset::default_name(0), |old| old.name.clone());
                let mut new =
                    Dataset { file_name, ..Dataset::of_table(&name, std::mem::take(&mut reading.table)) };
                old.iter().for_each(|old| new.inherit_computed(old));
                self.change(Change::Step, |project| match project.tables.get_mut(idx) {
                    Some(old) => *old = new,
                    None => project.tables.push(new),
                });
                if !std::mem::replace(&mut import.has_landed, true) {
                    import.replaced = old.filter(|old| old.table().is_ok_and(|table| table.n_rows() > 0));
                }
                Stage::Read(reading)
            }
            Err(error) => Stage::Unread(format!("{file_name} was not read. {error}"), error.kind),
        };
        self.data.import = Some(Shared::new(Import { stage, first_lines, sheets, sheet, ..import }));
    }

    pub(super) fn keep_both_tables(&mut self) {
        let Some(mut import) = self.data.import.as_deref().cloned() else { return };
        let (Some(old), idx) = (import.replaced.take(), self.data.table) else { return };
        self.change(Change::Step, |Project { tables, .. }| {
            let (name, new) = (unused_name(tables), std::mem::replace(&mut tables[idx], old));
            tables.push(Dataset { name, ..new });
        });
        self.data.table = self.project.tables.len() - 1;
        self.data.import = Some(Shared::new(import));
    }
}
