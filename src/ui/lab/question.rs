//! A question, the student's answer, and what the lab says to it.

mod inputs;

use super::{Desk, prose};
use crate::lab::{Action, Content, Form, Prose, Question, Verdict};
use crate::ui::widgets::{button, prose as sentence};
use yew::prelude::*;

#[derive(Properties)]
pub struct QuestionProps {
    pub desk: Desk,
    pub name: AttrValue,
}

/// Most changes of the work, such as each frame of a drag, leave a question as it is.
impl PartialEq for QuestionProps {
    fn eq(&self, other: &Self) -> bool {
        let (name, old, new) = (self.name.as_str(), &self.desk.work, &other.desk.work);
        let is_number =
            matches!(self.desk.lab.question(name).map(|found| &found.form), Some(Form::Number(_)));
        let follows_now = is_number && old.answer(name).is_some_and(|answer| answer.moment.is_none());
        (&self.name, &self.desk.lab) == (&other.name, &other.desk.lab)
            && old.answers.get(name) == new.answers.get(name)
            && (&old.revealed, &old.tables) == (&new.revealed, &new.tables)
            && (!follows_now || old.now == new.now)
    }
}

#[function_component]
pub fn QuestionCard(QuestionProps { desk, name }: &QuestionProps) -> Html {
    let Some(question) = desk.lab.question(name) else { return html! { { "" } } };
    let answer = desk.work.answers.get(name.as_str()).cloned().unwrap_or_default();
    let is_prediction = matches!(question.form, Form::Predict(_));
    let is_locked = is_prediction && desk.work.revealed.contains(name.as_str());
    let verdict = if answer.draft.is_some() { Verdict::Unanswered } else { desk.judge(name) };
    let title = format!("Question {}", desk.lab.question_number(name));
    let act = |action: Action| desk.dispatch.reform(move |_| action.clone());

    let worked = match &question.form {
        Form::Formula(form) => form.answer.clone().map(|text| Action::TakeWorked(name.to_string(), text)),
        // It is the answer to the question as it stood at the student's own try.
        Form::Number(form) if matches!(verdict, Verdict::Wrong(_)) => form
            .worked(&desk.with(desk.work.as_answered(name)))
            .map(|text| Action::TakeWorked(name.to_string(), text)),
        _ => None,
    };
    let is_awaited = |content: &Content| matches!(content, Content::Reveal(reveal) if reveal.after.iter().any(|other| other == name.as_str()));
    let locks_itself = is_prediction
        && !is_locked
        && !desk.lab.blocks.iter().any(|block| is_awaited(&block.content) && desk.is_closed(block));
    let points = format!("{} point{}", question.points, if question.points == 1.0 { "" } else { "s" });
    let (class, words, more) = response(question, &verdict, &answer.text, answer.is_worked, is_locked);
    html! {
        <>
            <div class="card-head">
                <h3>{ &title }{ if is_prediction { ": predict" } else { "" } }</h3>
                if question.points > 0.0 { <span class="hint">{ points }</span> }
            </div>
            { prose(&question.ask) }
            { inputs::inputs(&inputs::Slot { desk, name, title: &title, question, answer: &answer, is_locked }) }
            if locks_itself {
                <div>
                    <button type="button" disabled={verdict == Verdict::Unanswered} onclick={act(Action::Reveal(name.to_string()))}>
                        { "Lock my prediction" }
                    </button>
                </div>
            }
            <div class="response" role="status" data-verdict={class}>
                if !words.is_empty() { <p>{ sentence(&words) }</p> }
                if !more.is_empty() { { prose(&more) } }
            </div>
            if (question.hint.is_some() || worked.is_some()) && verdict != Verdict::Right && !is_locked {
                <details class="help">
                    <summary>{ if question.hint.is_some() { "Hint" } else { "Stuck?" } }</summary>
                    if let Some(hint) = &question.hint { { prose(hint) } }
                    if let Some(worked) = worked {
                        <p class="choices">
                            { button("Use the worked answer", act(worked)) }
                            <span class="hint">{ "You can then go on. Your hand-in will say that you took it." }</span>
                        </p>
                    }
                </details>
            }
        </>
    }
}

/// The name of the verdict, a sentence on it, and what the lab's author has to add.
fn response(
    question: &Question,
    verdict: &Verdict,
    text: &str,
    is_worked: bool,
    is_locked: bool,
) -> (&'static str, String, Prose) {
    let explanation = || {
        let feedback = match &question.form {
            Form::Choice(form) | Form::Predict(form) => form.feedback(text),
            _ => Prose::default(),
        };
        Prose([feedback.0, question.explain.clone().unwrap_or_default().0].concat())
    };
    let (class, words, more) = match verdict {
        Verdict::Right if is_worked => ("right", "Right, with the worked answer.", explanation()),
        Verdict::Right => ("right", "Right.", explanation()),
        Verdict::Wrong(hint) => ("wrong", "Not yet.", hint.clone()),
        Verdict::Invalid(why) => ("invalid", why.as_str(), Prose::default()),
        Verdict::Waiting(why) => ("waiting", why.as_str(), Prose::default()),
        Verdict::Recorded if is_locked => ("locked", "Your prediction is locked.", explanation()),
        Verdict::ForInstructor if !matches!(question.form, Form::Text(_)) => {
            ("recorded", "Recorded. Your instructor will mark this.", Prose::default())
        }
        Verdict::Recorded | Verdict::ForInstructor => ("recorded", "", Prose::default()),
        Verdict::Unanswered => ("unanswered", "", Prose::default()),
    };
    (class, words.to_owned(), more)
}
