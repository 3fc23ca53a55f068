//! The names by which a model refers to columns.

use std::collections::BTreeSet;

use unicode_normalization::char::compose;

use super::Table;

/// Whether a model can use `text` as a name. Superscripts are left out because they read as powers.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_name_char)
}

pub fn require_name(text: &str) -> Result<(), String> {
    if is_name(text) {
        return Ok(());
    }
    Err(format!("“{text}” cannot be a name. Start with a letter, and use only letters, digits and _."))
}

/// A short name for a column with this heading, numbered if need be.
pub fn name_for(heading: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let heading = as_typed(heading);
    let stem = if is_name(&heading) { Some(heading) } else { shorten(&heading) };
    numbered(&stem.unwrap_or_else(|| "column".to_owned()), is_taken)
}

/// Some programs save an accent apart from its letter. Full normalisation would add its tables to the page.
fn as_typed(heading: &str) -> String {
    heading.chars().fold(String::new(), |mut text, c| {
        let joined = text.chars().next_back().and_then(|last| compose(last, c));
        if joined.is_some() {
            text.pop();
        }
        text.push(joined.unwrap_or(c));
        text
    })
}

fn numbered(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut copy) = (stem.to_owned(), 1);
    while is_taken(&name) {
        copy += 1;
        name = format!("{stem}_{copy}");
    }
    name
}

fn is_name_char(c: char) -> bool {
    (c.is_alphanumeric() || c == '_') && !matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

impl Table {
    /// Names every column, in order, and keeps the headings. On an error nothing is changed.
    pub fn rename(&mut self, names: &[String]) -> Result<(), String> {
        if names.len() != self.columns.len() {
            let present: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
            return Err(format!(
                "Give one name for each column: the table has {} ({}), not {}.",
                present.len(),
                present.join(", "),
                names.len()
            ));
        }
        let mut seen = BTreeSet::new();
        for name in names {
            require_name(name)?;
            if !seen.insert(name) {
                return Err(format!("Two columns cannot both be called “{name}”."));
            }
        }
        for (column, name) in self.columns.iter_mut().zip(names) {
            column.name.clone_from(name);
        }
        Ok(())
    }
}

/// A short, unique name for each heading. Headings that are names already have first claim on them.
pub(super) fn from_headings(headings: &[&str]) -> Vec<String> {
    let headings = Vec::from_iter(headings.iter().copied().map(as_typed));
    let headings = &Vec::from_iter(headings.iter().map(String::as_str));
    let mut taken = BTreeSet::new();
    let is_kept: Vec<bool> =
        headings.iter().map(|&heading| is_name(heading) && taken.insert(heading.to_owned())).collect();
    let prefix = shared_prefix(headings);
    let name = |(index, &heading): (usize, &&str)| {
        if is_kept[index] {
            return heading.to_owned();
        }
        let stem = shorten(&heading[prefix.len()..]).unwrap_or_else(|| format!("col{}", index + 1));
        let name = numbered(&stem, |name| taken.contains(name));
        taken.insert(name.clone());
        name
    };
    headings.iter().enumerate().map(name).collect()
}

/// A label such as `Latest:` says nothing when every heading starts with it.
fn shared_prefix<'a>(headings: &[&'a str]) -> &'a str {
    let prefix = headings.first().and_then(|first| first.find(": ").map(|colon| &first[..=colon]));
    prefix.filter(|prefix| headings.iter().all(|heading| heading.starts_with(prefix))).unwrap_or("")
}

fn shorten(heading: &str) -> Option<String> {
    const MAX_WORDS: usize = 3;
    let bare = without_units(heading);
    let bare = if bare.contains(char::is_alphanumeric) { &bare } else { heading };
    let bare = bare.replace('²', "2").replace('³', "3");
    let mut words: Vec<&str> = bare.split(|c| !is_name_char(c)).filter(|word| !word.is_empty()).collect();
    // A closing number tells runs and channels apart, so it survives the cut, but the word "run" need not.
    let number = words.pop_if(|word| word.chars().all(char::is_numeric));
    if number.is_some() && words.len() > 1 {
        words.pop_if(|word| word.eq_ignore_ascii_case("run"));
    }
    words.truncate(MAX_WORDS);
    // Case matters in symbols such as T and dV, but not in a capitalised word.
    let is_word = |word: &str| word.chars().count() > 2 && word.chars().skip(1).all(char::is_lowercase);
    let words = words
        .into_iter()
        .chain(number)
        .map(|word| if is_word(word) { word.to_lowercase() } else { word.to_owned() });
    let name = words.collect::<Vec<_>>().join("_");
    if name.is_empty() {
        return None;
    }
    [name.clone(), format!("col_{name}")].into_iter().find(|name| is_name(name))
}

/// Drops what is in brackets, and a unit after a slash as in `t / s`. The argument in `ln(V)` stays.
fn without_units(heading: &str) -> String {
    const FUNCTIONS: [&str; 8] = ["ln", "log", "log10", "sin", "cos", "tan", "exp", "sqrt"];
    let mut bare = String::new();
    let mut depth = 0_usize;
    for c in heading.chars() {
        match c {
            '(' if depth == 0 && FUNCTIONS.contains(&bare.as_str()) => bare.push(' '),
            '(' | '[' | '{' | '（' => depth += 1,
            ')' | ']' | '}' | '）' => {
                depth = depth.saturating_sub(1);
                bare.push(' ');
            }
            _ if depth == 0 => bare.push(c),
            _ => {}
        }
    }
    match bare.split_once('/') {
        Some((quantity, unit))
            if quantity.ends_with(' ') || (bare == heading && super::header::is_unit(unit)) =>
        {
            if quantity.contains(char::is_alphabetic) { quantity.to_owned() } else { bare }
        }
        _ => bare,
    }
}

/// The first name, numbered from `first` up, that is not taken.
pub fn unused(first: usize, name: impl Fn(usize) -> String, is_taken: impl Fn(&str) -> bool) -> String {
    (first..).map(name).find(|name| !is_taken(name)).expect("only so many names are taken")
}
