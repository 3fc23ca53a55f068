//! Who uploaded a file, by the name that a course platform gave it.
//!
//! Canvas writes `smithann_LATE_1234_5678_lab.html`: the name, the user's id and then the file's. Moodle writes
//! `Ann Smith_1234_assignsubmission_file`, as a folder or as the start of the file's name.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Platform {
    Canvas,
    Moodle,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sender {
    pub platform: Platform,
    /// Digits only.
    pub id: String,
    pub name: String,
    pub is_late: bool,
}

impl Sender {
    /// The student chose the end of the path, so the first id in it is the one that counts.
    pub fn of(path: &str) -> Option<Self> {
        path.split('/').find_map(Self::of_name)
    }

    fn of_name(name: &str) -> Option<Self> {
        let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        let words = Vec::from_iter(name.split('_'));
        let at = (1..words.len()).find(|&at| is_number(words[at]))?;
        let (platform, name, is_late) = match (&words[..at], &words[at + 1..]) {
            // Anonymous marking puts a token in place of the id.
            (["anon", ..] | ["LATE", "anon", ..], _) => return None,
            (name, ["assignsubmission", ..]) => (Platform::Moodle, name, false),
            ([name @ .., "LATE"], [file, _, ..]) if is_number(file) => (Platform::Canvas, name, true),
            (name, [file, _, ..]) if is_number(file) => (Platform::Canvas, name, false),
            _ => return None,
        };
        Some(Self { platform, id: words[at].to_owned(), name: name.join("_"), is_late })
    }
}
