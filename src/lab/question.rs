//! Questions, and judging answers to them. The page and the marking both judge through here.

mod choice;
mod formula;
mod number;

pub use choice::Choice;
pub use formula::Formula;
pub use number::Number;

use super::formula::plain;
use super::options::pair;
use super::{Answer, Bench, Block, Content, Hitch, Lab, Options, Prose};

pub const KINDS: [&str; 5] = ["formula", "number", "choice", "predict", "text"];
/// The keys that give an answer away. A question still works without them.
pub const SECRET_KEYS: [&str; 5] = ["answer", "tolerance", "slip", "feedback", "explain"];
/// Of an answer in free text.
pub const MAX_CHARS: usize = 10_000;

pub struct Question {
    pub ask: Prose,
    pub points: f64,
    pub hint: Option<Prose>,
    /// Shown once the answer is right, or the prediction locked.
    pub explain: Option<Prose>,
    pub form: Form,
}

pub enum Form {
    Formula(Formula),
    Number(Number),
    Choice(Choice),
    /// With no options it is free text.
    Predict(Choice),
    /// With a model answer for the marker.
    Text(Option<Prose>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Unanswered,
    Right,
    /// With the hint that fits the answer, which may be empty.
    Wrong(Prose),
    /// The answer is not of the kind that was asked for.
    Invalid(String),
    /// It cannot be checked yet.
    Waiting(String),
    /// A prediction, which earns its points by being made.
    Recorded,
    ForInstructor,
}

/// A known wrong answer, and its hint.
type Slip = (String, Prose);

fn slips(options: &mut Options) -> Vec<Slip> {
    options.each_raw("slip", |text| {
        let (formula, hint) = pair(text)?;
        Ok((formula.to_owned(), Prose::checked(hint)?))
    })
}

impl Question {
    pub(super) fn read(kind: &str, options: &mut Options) -> Self {
        options.require("ask");
        let ask = options.prose("ask").unwrap_or_default();
        let form = match kind {
            "formula" => Form::Formula(Formula::read(options)),
            "number" => Form::Number(Number::read(options)),
            "choice" => Form::Choice(Choice::read(options, true)),
            "predict" => Form::Predict(Choice::read(options, false)),
            _ => Form::Text(options.prose("answer")),
        };
        let points = options.number("points").unwrap_or(1.0);
        if !(0.0..=1000.0).contains(&points) {
            options.complain("points", "A question has from 0 to 1000 points.");
        }
        let explain = if kind == "text" { None } else { options.prose("explain") };
        Self { ask, points, hint: options.prose("hint"), explain, form }
    }

    pub(super) fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        match &self.form {
            Form::Formula(form) => Ok(form.check()?),
            Form::Number(form) => form.check(bench),
            _ => Ok(()),
        }
    }

    /// Whether the lab holds what it takes to check an answer.
    pub fn is_checked(&self) -> bool {
        match &self.form {
            Form::Formula(form) => form.answer.is_some(),
            Form::Number(form) => form.answer.is_some(),
            Form::Choice(form) => !form.right.is_empty(),
            Form::Predict(_) | Form::Text(_) => false,
        }
    }

    /// The widgets whose numbers the right answer depends on.
    pub fn widgets<'l>(&self, lab: &'l Lab) -> Vec<&'l Block> {
        let Form::Number(form) = &self.form else { return Vec::new() };
        let is_used =
            |block: &&Block| matches!(block.content, Content::Widget(_)) && form.mentions(&block.name);
        lab.blocks.iter().filter(is_used).collect()
    }

    /// The student's answer, typeset.
    pub fn answer_prose(&self, answer: &Answer) -> Prose {
        match &self.form {
            Form::Formula(_) => typeset(&answer.text).unwrap_or_else(|| Prose::plain(&answer.text)),
            Form::Number(form) => form.with_unit(&answer.text),
            Form::Choice(form) | Form::Predict(form) if !form.options.is_empty() => form.labels(&answer.text),
            _ => Prose::of_student(&answer.text),
        }
    }

    /// The right answer for this student, or the model answer.
    pub fn worked(&self, bench: &Bench) -> Option<Prose> {
        match &self.form {
            Form::Formula(form) => typeset(form.answer.as_ref()?),
            Form::Number(form) => Some(form.with_unit(&form.worked(bench)?)),
            Form::Choice(form) => self.is_checked().then(|| form.labels(&form.right.join(","))),
            Form::Predict(_) => None,
            Form::Text(answer) => answer.clone(),
        }
    }
}

/// None unless it is a well-formed formula.
pub fn typeset(typed: &str) -> Option<Prose> {
    let mut math = crate::model::syntax::typeset(&format!("x = {}", plain(typed).ok()?)).pop()?;
    math.children.drain(..2);
    Some(Prose::of_math(&math))
}

impl Bench {
    pub fn judge(&self, name: &str) -> Verdict {
        let (Some(question), Some(answer)) = (self.lab.question(name), self.work.answer(name)) else {
            return Verdict::Unanswered;
        };
        match &question.form {
            Form::Formula(form) => form.judge(&answer.text),
            Form::Number(form) => form.judge(&answer.text, &self.with(self.work.as_answered(name))),
            Form::Choice(form) => form.judge(&answer.text),
            Form::Predict(_) => Verdict::Recorded,
            Form::Text(_) => Verdict::ForInstructor,
        }
    }

    pub fn unanswered(&self) -> Vec<&Block> {
        let blocks = self.lab.questions().map(|(block, _)| block);
        blocks.filter(|block| self.work.answer(&block.name).is_none()).collect()
    }
}
