//! Reading a large file a piece at a time.

use js_sys::Uint8Array;
use std::io::{self, Read, Seek, SeekFrom};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

const MAX_BYTES: u32 = 1 << 30;

/// A file's bytes, left with the browser. Copying a class's zip at once would hold up the page.
#[derive(Clone)]
pub struct Contents {
    bytes: Uint8Array,
    position: u32,
}

impl Contents {
    pub async fn of(file: &File) -> Result<Self, String> {
        if file.size() > MAX_BYTES.into() {
            return Err(format!("It is larger than the limit of {} MB.", MAX_BYTES >> 20));
        }
        let buffer = JsFuture::from(file.array_buffer())
            .await
            .map_err(|_| "It could not be opened. Is it a folder?")?;
        Ok(Self { bytes: Uint8Array::new(&buffer), position: 0 })
    }

    /// The whole of it, if it is no longer than this.
    pub fn first(&self, count: usize) -> Vec<u8> {
        self.bytes.subarray(0, count as u32).to_vec()
    }

    pub fn is_zip(&self) -> bool {
        self.first(2) == b"PK"
    }
}

impl Read for Contents {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let part = self.bytes.subarray(self.position, self.position.saturating_add(buffer.len() as u32));
        part.copy_to(&mut buffer[..part.length() as usize]);
        self.position += part.length();
        Ok(part.length() as usize)
    }
}

impl Seek for Contents {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => u64::from(self.position).checked_add_signed(offset),
            SeekFrom::End(offset) => u64::from(self.bytes.length()).checked_add_signed(offset),
        };
        self.position =
            position.and_then(|position| position.try_into().ok()).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position.into())
    }
}
