//! The size of text. It is estimated, since an SVG is laid out without knowing the reader's fonts.

/// The height of a line, in font sizes.
pub const LEADING: f64 = 1.3;

/// The width in DejaVu Sans, roughly, which is the widest of the usual system fonts.
pub fn width(text: &str, size: f64) -> f64 {
    let advance = |letter: char| match letter {
        ' ' | '.' | ',' | ':' | 'i' | 'j' | 'l' | 'I' => 0.32,
        '(' | ')' | '[' | ']' | '/' | 'f' | 'r' | 't' | '²' | '³' | '¹' | '⁰'..='⁹' => 0.41,
        '+' | '−' | '×' | '±' | '=' | 'w' => 0.84,
        'm' | 'M' | 'W' | '%' | '…' | '\u{2e80}'.. => 1.0,
        'A'..='Z' => 0.72,
        _ => 0.64,
    };
    size * text.chars().map(advance).sum::<f64>()
}

/// Makes text fit: first by a smaller size, then by cutting its end off.
pub fn fit(text: &str, size: f64, room: f64) -> (String, f64) {
    let size = (room / width(text, 1.0)).clamp(0.8 * size, size);
    if width(text, size) <= room + 0.01 {
        return (text.to_owned(), size);
    }
    let mut used = width("…", size);
    let kept = text.chars().take_while(|letter| {
        used += width(letter.encode_utf8(&mut [0; 4]), size);
        used <= room
    });
    (kept.chain(['…']).collect(), size)
}
