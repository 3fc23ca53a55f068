//! A project as a file or a link. Both hold the same JSON, marked with a format version. A link has it
//! compressed with zlib, whose checksum shows when it has been cut short, and written in base64url.

use super::{Origin, Project};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u32 = 1;
/// Longer links are refused by some browsers, or cut by mail and chat programs.
pub const MAX_LINK_LENGTH: usize = 60_000;
const MAX_UNPACKED: usize = 64 << 20;
const LINK_START: &str = "#/workbench?project=";

#[derive(Serialize, Deserialize)]
struct Stored<P> {
    credence_format: u32,
    /// The release that wrote it.
    engine: String,
    project: P,
}

impl Project {
    pub fn to_file(&self) -> String {
        let stored = Stored {
            credence_format: FORMAT_VERSION,
            engine: env!("CARGO_PKG_VERSION").to_owned(),
            project: self,
        };
        serde_json::to_string(&stored).expect("a project is plain data")
    }

    pub fn from_file(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("This is not a Credence project, or it is damaged ({error}).");
        let header: Stored<serde::de::IgnoredAny> = serde_json::from_slice(bytes).map_err(damaged)?;
        if header.credence_format > FORMAT_VERSION {
            return Err(format!(
                "This was made by a newer Credence ({}). Reload the page or update the command to open it.",
                header.engine
            ));
        }
        let Stored::<Self> { project, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        let is_ragged = |origin: &Origin| matches!(origin, Origin::Rows(table) if table.columns.iter().any(|column| column.values.len() != table.n_rows()));
        if project.active >= project.models.len()
            || project.tables.iter().any(|dataset| is_ragged(&dataset.origin))
        {
            return Err("This project is damaged: its parts do not match.".to_owned());
        }
        Ok(project)
    }

    /// `base` is the address of the page. Any fragment that it has is replaced.
    pub fn to_link(&self, base: &str) -> String {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(self.to_file().as_bytes(), 6);
        format!("{}{LINK_START}{}", base.split('#').next().unwrap_or(base), URL_SAFE_NO_PAD.encode(packed))
    }

    /// None if the address carries no project.
    pub fn from_link(link: &str) -> Option<Result<Self, String>> {
        let (_, encoded) = link.split_once(LINK_START)?;
        // A full stop or a bracket from the sentence around a link often comes along with it.
        let encoded = encoded
            .split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))
            .next()
            .unwrap_or_default();
        let packed = URL_SAFE_NO_PAD.decode(encoded).ok();
        let unpacked = packed.and_then(|packed| {
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_UNPACKED).ok()
        });
        let message = "This link is damaged, most likely cut short by a mail or chat program. Ask for it again, or for the project as a file.";
        Some(unpacked.ok_or_else(|| message.to_owned()).and_then(|bytes| Self::from_file(&bytes)))
    }
}
