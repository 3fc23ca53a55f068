//! A lab's text as its author gives it out: in a link, as a copy of its own, or without some answers.

use super::question::SECRET_KEYS;
use super::{Block, Content, Form, Lab, MAX_BYTES, rehearse};
use crate::math::allowance;
use crate::project::store::{MAX_LINK_LENGTH, Packing, pack, unpack};
use std::rc::Rc;

pub const MAX_LIGHT_BYTES: usize = 100_000;
/// In estimated nanoseconds, for all of its blocks together.
pub const MAX_LIGHT_WORK: f64 = 5e9;

/// The part of an address that holds the lab.
pub fn to_code(text: &str) -> String {
    pack(text.as_bytes())
}

/// None if the lab is too long for a link that is to be sent.
pub fn to_short_code(text: &str) -> Option<String> {
    Some(to_code(text)).filter(|code| code.len() <= MAX_LINK_LENGTH)
}

pub fn from_code(code: &str) -> Result<String, String> {
    let text = unpack(code, MAX_BYTES).and_then(|bytes| String::from_utf8(bytes).or(Err(Packing::Damaged)));
    text.map_err(|fault| fault.in_link("lab", MAX_BYTES))
}

/// Whether a lab that comes in a link may be opened unasked, since it cannot hold up the page for long.
pub fn is_light(text: &str) -> bool {
    let prepare = || Lab::parse(text).map(|lab| rehearse(&Rc::new(lab)));
    text.len() <= MAX_LIGHT_BYTES && allowance::within(MAX_LIGHT_WORK, prepare).is_some()
}

/// The text with `suffix` added to its id, so that work on the copy is kept apart from work on the original.
pub fn copy_of(text: &str, suffix: &str) -> String {
    let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
    if let Some(line) = lines.iter_mut().find(|line| line.starts_with("id:")) {
        *line = format!("{}-{suffix}", line.trim_end());
    }
    lines.join("\n") + "\n"
}

/// Whether it is a question with an answer, or with something that would give the answer away.
pub fn has_secrets(block: &Block) -> bool {
    secret_lines(block).next().is_some()
}

fn secret_lines(block: &Block) -> impl Iterator<Item = usize> {
    let is_secret = |key: &str| block.question().is_some() && (key == "hint" || SECRET_KEYS.contains(&key));
    let secrets = block.entries.iter().filter(move |entry| is_secret(&entry.key));
    secrets.flat_map(|entry| entry.line..=entry.last_line)
}

/// The text without the secrets of these questions.
pub fn stripped(lab: &Lab, questions: &[String]) -> String {
    kept_lines(lab, questions).map(|(_, line)| line).collect()
}

/// Each with its number.
fn kept_lines<'a>(lab: &'a Lab, questions: &[String]) -> impl Iterator<Item = (usize, &'a str)> {
    let lines = Vec::from_iter(lab.source.split_inclusive('\n'));
    let mut is_kept = vec![true; lines.len()];
    for line in questions.iter().filter_map(|name| lab.block(name)).flat_map(secret_lines) {
        is_kept[line - 1] = false;
    }
    (1..).zip(lines).filter(move |(number, _)| is_kept[number - 1])
}

/// The other blocks that have `{question}` in them. Once it is stripped, they have only the student's own answer.
pub fn users<'a>(lab: &'a Lab, question: &str) -> Vec<&'a str> {
    let wanted = format!("{{{question}}}");
    let is_user = |block: &&Block| match &block.content {
        Content::Model(text) => text.contains(&wanted),
        _ => block.entries.iter().any(|entry| entry.value.contains(&wanted)),
    };
    lab.blocks.iter().filter(is_user).map(|block| &*block.name).collect()
}

/// The lines on which a formula's answer is still spelt out once these questions have been stripped.
pub fn leaks(lab: &Lab, question: &str, questions: &[String]) -> Vec<usize> {
    /// A shorter formula is likely to be there by chance.
    const MIN_LENGTH: usize = 5;
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let answer = match lab.question(question).map(|question| &question.form) {
        Some(Form::Formula(form)) => squeezed(form.answer.as_deref().unwrap_or_default()),
        _ => String::new(),
    };
    let leaking = kept_lines(lab, questions)
        .filter(|(_, line)| answer.len() >= MIN_LENGTH && squeezed(line).contains(&answer));
    leaking.map(|(number, _)| number).collect()
}

/// The text of a lab's file. None if it does not start as one does, with front matter that names a format.
pub fn from_file(bytes: &[u8]) -> Option<Result<String, String>> {
    let length = bytes.len();
    let bytes = bytes.trim_prefix("\u{feff}".as_bytes()).trim_ascii_start();
    let mut lines = bytes.strip_prefix(b"---")?.split(|byte| b"\r\n".contains(byte)).skip(1);
    lines
        .find(|line| line.starts_with(b"format:") || line.starts_with(b"---"))
        .filter(|line| line[0] == b'f')?;
    Some(match length {
        ..=MAX_BYTES => {
            String::from_utf8(bytes.to_vec()).map_err(|_| "Save the lab as UTF-8 text.".to_owned())
        }
        _ => Err(format!("A lab may be no longer than {} MB.", MAX_BYTES / 1_000_000)),
    })
}
