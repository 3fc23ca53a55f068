//! Text for a spreadsheet, which runs any cell that starts like a formula.

/// Puts an apostrophe wherever a formula could start. That is not only at the start of the text: where the
/// decimal mark is a comma, a spreadsheet begins a new cell at a semicolon or a line's end, even inside quotes.
pub fn inert(text: &str) -> String {
    let marked = |piece: &str| {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        format!("{}{piece}", if start.starts_with(['=', '+', '-', '@']) { "'" } else { "" })
    };
    text.split_inclusive([';', '\t', '\r', '\n']).map(marked).collect()
}
