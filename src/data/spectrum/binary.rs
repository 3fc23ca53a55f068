//! Little-endian numbers at given places in a file. Each is `None` past the end.

use super::cut_short;
use crate::data::{ReadError, decode};

pub fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

pub fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    array(bytes, at).map(u16::from_le_bytes)
}

pub fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    array(bytes, at).map(u32::from_le_bytes)
}

pub fn counts(bytes: &[u8], at: usize, n_channels: usize) -> Result<Vec<f64>, ReadError> {
    let words = bytes.get(at..).and_then(|rest| rest.as_chunks().0.get(..n_channels));
    let words = words.ok_or_else(|| cut_short(&format!("before the last of its {n_channels} channels")))?;
    Ok(words.iter().map(|&word| u32::from_le_bytes(word).into()).collect())
}

/// The number that was typed, and not the digits that single precision adds to it.
pub fn widen(value: f32) -> f64 {
    value.to_string().parse().expect("a printed float can be read")
}

/// The text in a field of fixed length, or nothing.
pub fn label(bytes: &[u8], at: usize, length: usize) -> String {
    let field = bytes.get(at..).and_then(|rest| rest.get(..length)).unwrap_or_default();
    let field = field.split(|&byte| byte == 0).next().unwrap_or_default();
    decode(field).map(|(text, _)| text.into_owned()).unwrap_or_default()
}
