//! A choice among options. An answer is their ids, so their wording and order are free to change.

use super::Verdict;
use crate::lab::{Options, Prose, unknown};

pub struct Choice {
    /// The id and text of each.
    pub options: Vec<(String, Prose)>,
    pub takes_many: bool,
    /// Empty if the answer was stripped.
    pub right: Vec<String>,
    feedback: Vec<(String, Prose)>,
}

impl Choice {
    pub(super) fn read(options: &mut Options, has_answer: bool) -> Self {
        let choice = Self {
            options: options.labelled("option"),
            takes_many: options.one_of("select", &["one", "many"]) == "many",
            right: if has_answer { options.list("answer") } else { Vec::new() },
            feedback: options.labelled("feedback"),
        };
        if choice.options.len() < 2 && (has_answer || options.has("option")) {
            options.complain("option", "A choice needs at least two `option:` lines.");
        }
        if choice.right.len() > 1 && !choice.takes_many {
            options.complain("answer", "With several right options, add `select: many`.");
        }
        let ids = || choice.options.iter().map(|(id, _)| id.as_str());
        let answers = choice.right.iter().map(|id| ("answer", id));
        for (key, id) in answers.chain(choice.feedback.iter().map(|(id, _)| ("feedback", id))) {
            if !ids().any(|known| known == id) {
                options.complain(key, unknown("option", id, ids()));
            }
        }
        choice
    }

    pub fn is_picked(answer: &str, id: &str) -> bool {
        answer.split(',').any(|picked| picked.trim() == id)
    }

    /// The answer once this option has been clicked.
    pub fn toggled(&self, answer: &str, clicked: &str) -> String {
        let ids = self.options.iter().map(|(id, _)| id.as_str());
        let is_picked = |id: &&str| (*id == clicked) != (self.takes_many && Self::is_picked(answer, id));
        ids.filter(is_picked).collect::<Vec<_>>().join(",")
    }

    /// What the lab says about the options that were picked.
    pub fn feedback(&self, answer: &str) -> Prose {
        let picked = self.feedback.iter().filter(|(id, _)| Self::is_picked(answer, id));
        Prose(picked.flat_map(|(_, prose)| prose.0.clone()).collect())
    }

    pub(super) fn labels(&self, answer: &str) -> Prose {
        let label = |id: &str| match self.options.iter().find(|(known, _)| known == id.trim()) {
            Some((_, label)) => label.0.clone(),
            None => Prose::plain(id).0,
        };
        Prose(answer.split(',').flat_map(label).collect())
    }

    pub(super) fn judge(&self, answer: &str) -> Verdict {
        if self.right.is_empty() {
            return Verdict::ForInstructor;
        }
        let has_wrong = answer.split(',').any(|id| !self.right.iter().any(|right| right == id.trim()));
        let is_short = !self.right.iter().all(|id| Self::is_picked(answer, id));
        let mut hint = self.feedback(answer);
        if is_short && !has_wrong {
            hint.0.extend(Prose::plain("That is part of the answer, but there is more.").0);
        }
        if has_wrong || is_short { Verdict::Wrong(hint) } else { Verdict::Right }
    }
}
