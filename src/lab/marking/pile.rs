//! The files that have been dropped: one script for each student, and a reason for each file that is left out.

use super::Sender;
use crate::lab::hand_in::{HandIn, Stamp};
use crate::lab::question::MAX_CHARS;
use crate::lab::{Work, student};
use std::rc::Rc;

/// The most work, in bytes of JSON, that is held at once.
const MAX_HELD: usize = 256 << 20;

/// One student's hand-in.
pub struct Script {
    pub path: String,
    pub sender: Option<Sender>,
    pub work: Rc<Work>,
    pub stamp: Stamp,
    /// It stands for the whole of the work.
    pub digest: u64,
    /// The name that was typed in the lab, without regard to case or spacing.
    key: String,
    size: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refused {
    pub path: String,
    pub reason: String,
}

/// It keeps every readable file, so that choosing another lab needs none of them again.
#[derive(Clone, Default)]
pub struct Pile {
    scripts: Vec<Rc<Script>>,
    unreadable: Vec<Refused>,
}

/// Comparing their work would be slow, and each file is read only once.
impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Script {
    /// The name that the student typed, or else the best that is known.
    pub fn name(&self) -> &str {
        let names = [self.work.student.trim(), self.sender.as_ref().map_or("", |sender| &sender.name)];
        names.into_iter().find(|name| !name.is_empty()).unwrap_or(&self.path)
    }

    /// A mark hangs on who answered what. So a pair shares it, and it lapses if the answer is changed.
    pub fn mark_id(&self, question: &str) -> u64 {
        let answer = self.work.answers.get(question);
        let (text, is_worked) = answer.map_or(("", false), |answer| (&*answer.text, answer.is_worked));
        let who = if self.key.is_empty() { &self.path } else { &self.key };
        student::hash(&[who, question, text, if is_worked { "worked" } else { "" }])
    }

    fn account(&self) -> Option<&str> {
        self.sender.as_ref().map(|sender| &*sender.id)
    }

    fn is_by_author_of(&self, other: &Self) -> bool {
        self.key == other.key
            && match (self.account(), other.account()) {
                (Some(a), Some(b)) => a == b,
                (None, None) => !self.key.is_empty() || self.path == other.path,
                _ => self.digest == other.digest,
            }
    }

    /// What the marker should know of it, in the light of the whole class.
    pub fn remarks(&self, class: &[Rc<Self>]) -> Vec<String> {
        let others = |is_like: &dyn Fn(&Self) -> bool| {
            let alike = class.iter().filter(|other| ***other != *self && is_like(other));
            Some(Vec::from_iter(alike.take(3).map(|other| &*other.path)).join(", "))
                .filter(|paths| !paths.is_empty())
        };
        let same_name = others(&|other| !self.key.is_empty() && other.key == self.key);
        let same_account = others(&|other| self.account().is_some() && other.account() == self.account());
        let remarks = [
            self.key.is_empty().then(|| "No name was typed.".to_owned()),
            self.sender.as_ref().filter(|sender| sender.is_late).map(|_| "Late.".to_owned()),
            (!self.work.tables.is_empty()).then(|| "Used a data file of their own.".to_owned()),
            same_name.map(|paths| format!("Same name as in {paths}.")),
            same_account.map(|paths| format!("Same account as {paths}.")),
        ];
        remarks.into_iter().flatten().collect()
    }
}

impl Pile {
    pub fn add(&mut self, path: String, read: Result<HandIn, String>) {
        self.unreadable.retain(|refused| refused.path != path);
        let HandIn { mut work, stamp, .. } = match read {
            Ok(hand_in) => hand_in,
            Err(reason) => return self.unreadable.push(Refused { path, reason }),
        };
        // The lab's page takes no longer answers, and typesetting one would hold up the marker's.
        for answer in Rc::make_mut(&mut work).answers.values_mut() {
            for text in answer.draft.iter_mut().chain([&mut answer.text]) {
                text.truncate(text.char_indices().nth(MAX_CHARS).map_or(text.len(), |(at, _)| at));
            }
        }
        let json = work.to_json();
        let (digest, size) = (student::hash(&[&json]), json.len());
        if self.scripts.iter().any(|script| script.digest == digest && script.path == path) {
            return;
        }
        if self.scripts.iter().map(|script| script.size).sum::<usize>() + size > MAX_HELD {
            let reason = format!(
                "The hand-ins come to more than {} MB of work. Mark them in batches.",
                MAX_HELD >> 20
            );
            return self.unreadable.push(Refused { path, reason });
        }
        let (sender, key) = (Sender::of(&path), student::key(&work.student));
        self.scripts.push(Rc::new(Script { path, sender, work, stamp, digest, key, size }));
    }

    pub fn remove(&mut self, script: &Rc<Script>) {
        self.scripts.retain(|other| !Rc::ptr_eq(other, script));
    }

    pub fn unreadable(&self) -> &[Refused] {
        &self.unreadable
    }

    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty() && self.unreadable.is_empty()
    }

    /// The id of the lab that most of the hand-ins are for.
    pub fn commonest_lab(&self) -> Option<&str> {
        let labs = || self.scripts.iter().map(|script| &*script.work.lab);
        labs().max_by_key(|&lab| labs().filter(|&other| other == lab).count())
    }

    /// Each student's latest hand-in for this lab, in order of name, and every other file.
    pub fn sorted(&self, lab: &str) -> (Vec<Rc<Script>>, Vec<Refused>) {
        let (mut class, mut refused) = (Vec::<Rc<Script>>::new(), self.unreadable.clone());
        let mut refuse =
            |script: &Script, reason| refused.push(Refused { path: script.path.clone(), reason });
        for script in &self.scripts {
            if script.work.lab != lab {
                refuse(script, format!("It is for the lab “{}”, not “{lab}”.", script.work.lab));
            } else if let Some(kept) = class.iter_mut().find(|kept| kept.is_by_author_of(script)) {
                let rank = |script: &Script| (script.sender.is_some(), script.stamp.time.clone());
                let loser = if rank(script) > rank(kept) {
                    std::mem::replace(kept, script.clone())
                } else {
                    script.clone()
                };
                let kind =
                    if loser.digest == kept.digest { "a duplicate of" } else { "an earlier version of" };
                refuse(&loser, format!("It is {kind} {}.", kept.path));
            } else {
                let name = script.name().to_lowercase();
                class.insert(
                    class.partition_point(|other| other.name().to_lowercase() <= name),
                    script.clone(),
                );
            }
        }
        (class, refused)
    }
}
