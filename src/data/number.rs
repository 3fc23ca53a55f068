//! Numbers as people, spreadsheets and instruments write them.

use super::DecimalMark;

/// Reads a number with the given decimal mark. The other mark may only separate thousands.
pub(super) fn parse(text: &str, mark: DecimalMark) -> Option<f64> {
    parse_simple(text, mark).or_else(|| parse_styled(text, mark))
}

/// The shortest text that reads back as the same number.
pub fn write_number(value: f64) -> String {
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// Nearly every number is one that the standard parser takes, once its decimal mark is a point.
fn parse_simple(text: &str, mark: DecimalMark) -> Option<f64> {
    if mark == DecimalMark::Point {
        return text.parse().ok();
    }
    match text.bytes().position(|byte| matches!(byte, b'.' | b',')) {
        None => text.parse().ok(),
        Some(at) if text.as_bytes()[at] == b',' && at + 1 < text.len() => {
            let mut buffer = [0; 32];
            let copy = buffer.get_mut(..text.len())?;
            copy.copy_from_slice(text.as_bytes());
            copy[at] = b'.';
            str::from_utf8(copy).ok()?.parse().ok()
        }
        Some(_) => None,
    }
}

fn parse_styled(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, thousands) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let mut plain = Plain { bytes: [0; 96], len: 0 };
    let mut chars = text.chars().map(to_ascii).peekable();
    if let Some(sign) = chars.next_if(|c| matches!(c, '+' | '-')) {
        plain.push(sign)?;
    }
    if chars.next_if_eq(&'∞').is_some() {
        "inf".chars().try_for_each(|c| plain.push(c))?;
    }

    let starts_with_zero = chars.peek() == Some(&'0');
    let mut group_mark = None;
    let mut n_digits = 0;
    while let Some(c) = chars.next_if(|&c| c.is_ascii_digit() || c == thousands || c == ' ' || c == '\'') {
        if c.is_ascii_digit() {
            plain.push(c)?;
            n_digits += 1;
            continue;
        }
        let is_whole_group = match group_mark.replace(c) {
            None => (1..=3).contains(&n_digits) && !starts_with_zero,
            Some(earlier) => earlier == c && n_digits == 3,
        };
        if !is_whole_group {
            return None;
        }
        n_digits = 0;
    }
    if group_mark.is_some() && n_digits != 3 {
        return None;
    }

    if chars.next_if_eq(&decimal).is_some() {
        // A comma with nothing after it is punctuation.
        if decimal == ',' && !chars.peek().is_some_and(char::is_ascii_digit) {
            return None;
        }
        plain.push('.')?;
    } else if group_mark.is_some() && chars.peek().is_some() {
        // Nobody groups thousands before an exponent, so 1,234E+2 has a decimal comma.
        return None;
    }
    for c in chars {
        match c {
            '0'..='9' | '+' | '-' => plain.push(c)?,
            'e' | 'E' | 'd' | 'D' => plain.push('e')?,
            _ => return None,
        }
    }
    str::from_utf8(&plain.bytes[..plain.len]).ok()?.parse().ok()
}

/// The number respelled for the standard parser, on the stack because a file can hold millions.
struct Plain {
    bytes: [u8; 96],
    len: usize,
}

impl Plain {
    fn push(&mut self, ascii: char) -> Option<()> {
        *self.bytes.get_mut(self.len)? = ascii as u8;
        self.len += 1;
        Some(())
    }
}

fn to_ascii(c: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
    match c {
        '\u{2212}' | '\u{2010}'..='\u{2013}' => '-',
        '\u{A0}' | '\u{2009}' | '\u{202F}' => ' ',
        '’' => '\'',
        '\u{FF01}'..='\u{FF5E}' => char::from((u32::from(c) - FULL_WIDTH_OFFSET) as u8),
        _ => c,
    }
}
