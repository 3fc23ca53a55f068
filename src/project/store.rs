//! A project as a file or a link. Both hold the same JSON, marked with a format version. A link has it
//! compressed with zlib, whose checksum shows when it has been cut short, and written in base64url.

pub mod heavy;
mod history;
mod parts;

pub use history::{Change, History};
pub use parts::Part;

use super::Project;
use super::spectrum::Study;
use crate::data::Table;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const FORMAT_VERSION: u32 = 1;
/// The release, and a digest of the numbers that it gives. When those change, a test in tests/browser/links.rs
/// fails and names the new digest.
pub const ENGINE: &str = concat!(env!("CARGO_PKG_VERSION"), "+", "97ee57ce");
/// A longer name of an engine is not one that Credence wrote.
const MAX_ENGINE_NAME: usize = 40;
/// Longer links are refused by some browsers, or cut by mail and chat programs.
pub const MAX_LINK_LENGTH: usize = 60_000;
/// More cells than this seldom fit in a link, and packing them to find out would hold up the page.
const MAX_LINKED_CELLS: usize = 40_000;
pub const MAX_UNPACKED: usize = 64 << 20;
const THOROUGHLY_PACKED: usize = 1 << 20;
const LINK_STARTS: [&str; 2] = ["#/workbench?project=", "#/spectrum?project="];

#[derive(Serialize, Deserialize)]
struct Stored<P> {
    credence_format: u32,
    /// The `ENGINE` that wrote it.
    engine: String,
    project: P,
}

impl Project {
    pub fn to_file(&self) -> String {
        let stored = Stored { credence_format: FORMAT_VERSION, engine: ENGINE.to_owned(), project: self };
        serde_json::to_string(&stored).expect("a project is plain data")
    }

    pub fn from_file(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("This is not a Credence project, or it is damaged ({error}).");
        let check_version = |format: u32, engine: &str| match format {
            ..=FORMAT_VERSION => Ok(()),
            _ => Err(format!(
                "This was made by a newer Credence ({engine}). Reload the page or update the command to open it."
            )),
        };
        // A newer format may not parse at all, and is then still to be named as the reason.
        let Stored::<Self> { credence_format, engine, project } =
            serde_json::from_slice(bytes).or_else(|error| {
                let header: Stored<serde::de::IgnoredAny> = serde_json::from_slice(bytes).map_err(damaged)?;
                check_version(header.credence_format, &header.engine).and(Err(damaged(error)))
            })?;
        check_version(credence_format, &engine)?;
        let other_engine = (engine != ENGINE).then(|| engine.chars().take(MAX_ENGINE_NAME).collect());
        Self { other_engine, ..project }.checked()
    }

    /// What to tell someone who reruns a project that another engine wrote.
    pub fn engine_note(&self) -> Option<String> {
        let other = self.other_engine.as_ref()?;
        Some(format!(
            "This was made with another version of Credence ({other}), and is rerun by {ENGINE}. \
             The numbers may differ from the original ones."
        ))
    }

    pub fn checked(self) -> Result<Self, String> {
        let is_ragged =
            |table: &Arc<Table>| table.columns.iter().any(|column| column.values.len() != table.n_rows());
        if self.active >= self.models.len() || self.stored_tables().iter().any(is_ragged) {
            return Err("This project is damaged: its parts do not match.".to_owned());
        }
        self.spectrum.iter().try_for_each(Study::check)?;
        Ok(self)
    }

    /// A name for the project's file, made from its title.
    pub fn file_name(&self) -> String {
        let file_name = self.spectrum.as_ref().map(|study| &study.sample.file_name);
        let stem = file_stem(file_name.filter(|_| self.title.is_empty()).unwrap_or(&self.title));
        format!("{}.credence.json", if stem.is_empty() { "project" } else { &stem })
    }

    /// `base` is the address of the page. Any fragment that it has is replaced.
    pub fn to_link(&self, base: &str) -> String {
        let start = LINK_STARTS[usize::from(self.spectrum.is_some())];
        format!("{}{start}{}", base.split('#').next().unwrap_or(base), self.to_code())
    }

    /// None if the address carries no project.
    pub fn from_link(link: &str) -> Option<Result<Self, String>> {
        Some(Self::from_code(LINK_STARTS.iter().find_map(|start| link.split_once(start))?.1))
    }

    /// The part of a link that holds the project.
    pub fn to_code(&self) -> String {
        pack(self.to_file().as_bytes())
    }

    /// None if the project is too large for a link.
    pub fn to_short_code(&self) -> Option<String> {
        let n_channels = self.spectrum.iter().flat_map(Study::measurements).map(|found| found.n_channels());
        let n_cells: usize = self.parts().map(|part| part.n_cells()).chain(n_channels).sum();
        (n_cells <= MAX_LINKED_CELLS).then(|| self.to_code()).filter(|code| code.len() <= MAX_LINK_LENGTH)
    }

    pub fn from_code(encoded: &str) -> Result<Self, String> {
        Self::from_file(
            &unpack(encoded, MAX_UNPACKED).map_err(|fault| fault.in_link("project", MAX_UNPACKED))?,
        )
    }
}

/// Bytes as letters, digits, `-` and `_`, which need no escaping in an address or in HTML.
pub fn pack(bytes: &[u8]) -> String {
    // Thorough packing of a long text would hold up the page.
    let level = if bytes.len() > THOROUGHLY_PACKED { 1 } else { 6 };
    URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, level))
}

/// Why a code could not be unpacked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Damaged,
    TooLarge,
}

impl Packing {
    /// For a link that was to hold a project or a lab of up to `limit` bytes.
    pub fn in_link(self, what: &str, limit: usize) -> String {
        match self {
            Self::Damaged => format!(
                "This link is damaged, most likely cut short by a mail or chat program. Ask for it again, or for the {what} as a file."
            ),
            Self::TooLarge => {
                format!(
                    "Unpacked, this link passes the limit of {} MB for a {what}.",
                    limit.div_ceil(1 << 20)
                )
            }
        }
    }
}

/// It stops as soon as the code stands for more than `limit` bytes.
pub fn unpack(code: &str, limit: usize) -> Result<Vec<u8>, Packing> {
    // A full stop or a bracket from the sentence around a link often comes along with it.
    let code = code.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).next().unwrap_or(code);
    let packed = URL_SAFE_NO_PAD.decode(code).map_err(|_| Packing::Damaged)?;
    decompress_to_vec_zlib_with_limit(&packed, limit).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Packing::TooLarge,
        _ => Packing::Damaged,
    })
}

/// The words of a text, in a form that any file system takes. It may be empty.
pub fn file_stem(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").chars().take(60).collect()
}
