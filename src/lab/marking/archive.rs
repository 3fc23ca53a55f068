//! The hand-ins in a zip. Only the start of each file is unpacked, and never more than a hand-in may carry.

use crate::lab::hand_in::HandIn;
use std::io::{Read, Seek};
use zip::ZipArchive;

pub const MAX_FILES: usize = 5000;

/// Of all the files together.
pub const MAX_UNPACKED: u64 = 256 << 20;

pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// It gives each file's path with what the file holds, reading one at a time.
pub struct Archive {
    zip: ZipArchive<Box<dyn Source>>,
    next: usize,
    room: u64,
}

impl Archive {
    pub fn open(source: Box<dyn Source>) -> Result<Self, String> {
        let zip =
            ZipArchive::new(source).map_err(|_| "This zip is damaged or cut short. Download it again.")?;
        match zip.len() {
            0 => Err("This zip is empty.".to_owned()),
            1..=MAX_FILES => Ok(Self { zip, next: 0, room: MAX_UNPACKED }),
            _ => Err(format!("This zip has more than the limit of {MAX_FILES} files.")),
        }
    }
}

impl Iterator for Archive {
    type Item = (String, Result<HandIn, String>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let idx = self.next;
            let path =
                self.zip.name_for_index(idx)?.map_or_else(|_| format!("File {}", idx + 1), String::from);
            self.next += 1;
            // Folders have entries of their own, and macOS adds hidden files.
            if path
                .rsplit('/')
                .next()
                .is_some_and(|name| name.is_empty() || name.starts_with("._") || name == ".DS_Store")
            {
                continue;
            }
            let file = self.zip.by_index(idx).map_err(|error| format!("It could not be unpacked ({error})."));
            let read = file.and_then(|file| {
                let mut file = file.take(self.room);
                let read = HandIn::read(&mut file);
                self.room = file.limit();
                read.map_err(|reason| match self.room {
                    0 => format!(
                        "The zip's files came to more than the limit of {} MB before it.",
                        MAX_UNPACKED >> 20
                    ),
                    _ => reason,
                })
            });
            return Some((path, read));
        }
    }
}
