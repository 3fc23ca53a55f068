//! An xls file stores each text once, and `calamine` copies it into every cell that shows it.
//! The records are those of [MS-XLS], sections 2.4.149, 2.4.265 and 2.5.293.

use std::io::{Cursor, Read};
use std::iter::from_fn;

const TEXTS: u16 = 0xFC;
const CONTINUED: u16 = 0x3C;
const CELL: u16 = 0xFD;

/// How many characters the cells show in all. It is `None` if the file is damaged.
pub fn written_out(file: &[u8]) -> Option<u64> {
    let mut file = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
    let mut stream = Vec::new();
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book")).ok()?.read_to_end(&mut stream).ok()?;

    let mut table = records(&stream).skip_while(|&(kind, _)| kind != TEXTS);
    let Some((_, first)) = table.next() else { return Some(0) };
    let later = table.map_while(|(kind, body)| (kind == CONTINUED).then_some(body));
    let mut texts = Texts { rest: first.get(8..)?, later };
    let lengths = Vec::from_iter(from_fn(|| texts.next_length()));

    let cells = records(&stream).filter(|&(kind, _)| kind == CELL);
    let shown = cells
        .filter_map(|(_, body)| lengths.get(u32::from_le_bytes(*body.get(6..)?.first_chunk()?) as usize));
    Some(shown.map(|&length| u64::from(length)).sum())
}

fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    from_fn(move || {
        let (kind, length) = (take(&mut stream)?, take(&mut stream)?);
        Some((u16::from_le_bytes(kind), stream.split_off(..usize::from(u16::from_le_bytes(length)))?))
    })
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// The table of texts, any of which may run on into the next record.
struct Texts<'a, I> {
    rest: &'a [u8],
    later: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Texts<'a, I> {
    fn next_length(&mut self) -> Option<u16> {
        if self.rest.is_empty() {
            self.rest = self.later.next()?;
        }
        let (length, [mut flags]) = (u16::from_le_bytes(take(&mut self.rest)?), take(&mut self.rest)?);
        let n_styles = if flags & 8 == 0 { 0 } else { u16::from_le_bytes(take(&mut self.rest)?) };
        let n_phonetic = if flags & 4 == 0 { 0 } else { u32::from_le_bytes(take(&mut self.rest)?) };

        let mut n_left = usize::from(length);
        // Each record says anew whether a character takes one byte or two.
        let width = |flags: u8| 1 + usize::from(flags & 1);
        while self.rest.split_off(..n_left * width(flags)).is_none() {
            n_left -= self.rest.len() / width(flags);
            self.rest = self.later.next()?;
            [flags] = take(&mut self.rest)?;
        }
        let mut n_left = (n_phonetic as usize).saturating_add(4 * usize::from(n_styles));
        while self.rest.split_off(..n_left).is_none() {
            n_left -= self.rest.len();
            self.rest = self.later.next()?;
        }
        Some(length)
    }
}
