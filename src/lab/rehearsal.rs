//! Going through a lab with its worked answers, to find the mistakes that reading it does not show.

use super::{Action, Bench, Block, Content, Form, Hitch, Lab, Mistake, Work};
use crate::model::syntax;
use std::rc::Rc;

pub fn rehearse(lab: &Rc<Lab>) -> Vec<Mistake> {
    let bench = Bench::new(lab.clone(), Rc::new(Work::worked(lab, "")));
    let mistake = |block: &Block| match check(&bench, block) {
        Err(Hitch::Fault(message)) => Some(Mistake { line: block.line, message }),
        _ => None,
    };
    let model_mistakes = |block: &Block| {
        let Content::Model(text) = &block.content else { return None };
        let (lines, filled) = (text.lines().count(), bench.fill(text).ok()?);
        let problem = syntax::parse(&filled).1.into_iter().next()?;
        // Where a place stands for several lines, those of the file cannot be told.
        let offset = if filled.lines().count() == lines { problem.span.position(&filled).0 } else { 0 };
        Some(Mistake { line: block.line + offset, message: problem.message })
    };
    lab.blocks.iter().filter_map(|block| mistake(block).or_else(|| model_mistakes(block))).collect()
}

fn check(bench: &Bench, block: &Block) -> Result<(), Hitch> {
    match &block.content {
        Content::Model(text) => bench.fill(text).map(drop),
        Content::Data(_) => bench.dataset(&block.name).map(drop),
        Content::Question(question) => question.check(bench),
        Content::Widget(widget) => widget.check(bench),
        Content::Knob(_) | Content::Reveal(_) => Ok(()),
    }
}

impl Work {
    /// The work of a student who has taken every worked formula, and done nothing else.
    pub fn worked(lab: &Lab, student: &str) -> Self {
        let mut work = Self::new(&lab.id, student);
        for (block, question) in lab.questions() {
            if let Form::Formula(form) = &question.form
                && let Some(answer) = &form.answer
            {
                work.apply(Action::TakeWorked(block.name.clone(), answer.clone()));
            }
        }
        work
    }
}
