//! The units of quantities, which their comments give, as in `# in keV` or `# half-life, in s`.

use super::fixing::comment_after;
use super::{Statement, parse};
use std::collections::BTreeMap;

/// By the name on the left of each statement.
pub fn units(text: &str) -> BTreeMap<String, String> {
    let unit = |statement: &Statement| {
        let (name, end) = match statement {
            Statement::Draw(draw) => (draw.name, draw.right_side.end),
            Statement::Define { name, value } => (*name, value.span.end),
            _ => return None,
        };
        let last_clause = comment_after(text, end)?.rsplit([',', '#']).next()?;
        let unit =
            last_clause.trim().strip_prefix("in ").filter(|unit| !unit.contains(char::is_whitespace))?;
        Some((name.text.to_owned(), unit.to_owned()))
    };
    parse(text).0.iter().filter_map(unit).collect()
}
