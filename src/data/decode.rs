//! Bytes to text.
//!
//! `Encoding::decode` would do this in one call, but it links the tables of every East Asian encoding,
//! which add 128 KB to the gzipped page.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use super::{ReadError, ReadErrorKind};

/// Bytes 0x80 to 0x9F, the only ones in which Windows-1252 differs from Latin-1.
const WINDOWS_EXTRAS: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

/// The text, and the name of its encoding.
pub fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, &'static str), ReadError> {
    let (text, encoding) = match Encoding::for_bom(bytes) {
        Some((encoding, start)) if encoding == UTF_8 => (String::from_utf8_lossy(&bytes[start..]), "UTF-8"),
        Some((encoding, start)) => {
            let unit = if encoding == UTF_16BE { u16::from_be_bytes } else { u16::from_le_bytes };
            let chars = char::decode_utf16(bytes[start..].as_chunks().0.iter().copied().map(unit));
            (chars.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect(), "UTF-16")
        }
        None => match str::from_utf8(bytes) {
            Ok(text) => (text.into(), "UTF-8"),
            Err(_) => (bytes.iter().copied().map(windows_1252).collect(), "Windows-1252"),
        },
    };
    let is_binary = |byte| matches!(byte, 0..=8 | 14..=25);
    if let Some(at) = text.trim_end_matches('\0').bytes().take(1 << 16).position(is_binary) {
        let line = 1 + text[..at].matches('\n').count();
        let message = format!(
            "This is not a text file: line {line} holds a control character. Save or export the data as CSV \
             (UTF-8), and open that."
        );
        return Err(ReadError::new(ReadErrorKind::NotText, message));
    }
    Ok((text, encoding))
}

fn windows_1252(byte: u8) -> char {
    let extra = byte.checked_sub(0x80).and_then(|index| WINDOWS_EXTRAS.chars().nth(index.into()));
    extra.unwrap_or(byte.into())
}
