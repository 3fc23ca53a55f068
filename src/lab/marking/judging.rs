//! Checking an answer afresh. Of a hand-in, only the student's answers and choices are taken on trust.

use crate::lab::{Bench, Block, Content, Hitch, Verdict, Work};
use crate::project::{Report, Spec};
use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};

pub type Fitter<'a> = &'a dyn Fn(Spec) -> LocalBoxFuture<'a, Result<Report, String>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Unanswered,
    Right,
    Wrong,
    /// The student took the worked answer.
    Worked,
    /// A prediction, which earns its points by being made.
    Predicted,
    /// Free text, or a question to which the instructor's copy has no answer.
    ToRead,
    /// Why the check could not be made.
    Unchecked(String),
}

impl Outcome {
    /// The share of the points that it earns, unless that is for the instructor to say.
    pub fn share(&self) -> Option<f64> {
        match self {
            Self::Right | Self::Predicted => Some(1.0),
            Self::Unanswered | Self::Wrong | Self::Worked => Some(0.0),
            Self::ToRead | Self::Unchecked(_) => None,
        }
    }
}

/// `bench` has the instructor's lab and the student's work.
pub async fn judge(bench: &Bench, question: &str, fit: Fitter<'_>) -> Outcome {
    match bench.work.answers.get(question) {
        Some(answer) if answer.is_worked => return Outcome::Worked,
        Some(answer) if !answer.text.trim().is_empty() => {}
        Some(answer) if answer.draft.is_some() => {
            return Outcome::Unchecked("It was typed, but never submitted.".to_owned());
        }
        _ => return Outcome::Unanswered,
    }
    match recomputed(bench, question, fit).await.map(|bench| bench.judge(question)) {
        Ok(Verdict::Unanswered) => Outcome::Unanswered,
        Ok(Verdict::Right) => Outcome::Right,
        Ok(Verdict::Wrong(_) | Verdict::Invalid(_)) => Outcome::Wrong,
        Ok(Verdict::Recorded) => Outcome::Predicted,
        Ok(Verdict::ForInstructor) => Outcome::ToRead,
        Ok(Verdict::Waiting(reason)) => Outcome::Unchecked(reason),
        Err(hitch) => Outcome::Unchecked(hitch.to_string()),
    }
}

/// The work as it was when the question was answered, with no number in it but those that have been found again.
async fn recomputed(bench: &Bench, question: &str, fit: Fitter<'_>) -> Result<Bench, Hitch> {
    let lab = &bench.lab;
    let mut work = bench.work.as_answered(question);
    let claimed = std::mem::take(&mut work.now.numbers);
    for Block { name, .. } in lab.question(question).iter().flat_map(|asked| asked.widgets(lab)) {
        match recompute(bench, &mut work, name, fit).await {
            Err(Hitch::Waiting(_)) => {
                // It may rest on the numbers of widgets before it, though not on all of them.
                let earlier = lab.blocks.iter().take_while(|block| block.name != *name);
                for block in earlier.filter(|block| claimed.contains_key(&block.name)) {
                    recompute(bench, &mut work, &block.name, fit).await.ok();
                }
                recompute(bench, &mut work, name, fit).await?;
            }
            result => result?,
        }
    }
    Ok(bench.with(work))
}

async fn recompute(bench: &Bench, work: &mut Work, name: &str, fit: Fitter<'_>) -> Result<(), Hitch> {
    let Some(Content::Widget(widget)) = bench.lab.block(name).map(|block| &block.content) else {
        return Ok(());
    };
    let bench = bench.with(work.clone());
    let mut reports = Vec::new();
    for spec in widget.specs(name, &bench)? {
        reports.push(fit(spec).await?);
    }
    let numbers = widget.numbers(name, &bench, &Vec::from_iter(&reports))?;
    work.now.numbers.insert(name.to_owned(), numbers);
    Ok(())
}
