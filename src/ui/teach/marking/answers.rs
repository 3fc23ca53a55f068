//! Every student's answer to one question, each with its mark and comment.

use super::ledger::Edit;
use super::{Class, name_button, use_growing};
use crate::lab::marking::{Mark, Outcome, Script, points_text};
use crate::lab::{Bench, Form, Lab, Prose, Work};
use crate::ui::lab::prose;
use crate::ui::widgets::{Field, select};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct AnswersProps {
    pub class: Class,
}

#[function_component]
pub fn Answers(AnswersProps { class }: &AnswersProps) -> Html {
    let (chosen, top) = (use_state_eq(|| None::<String>), use_node_ref());
    let questions = Vec::from_iter(class.lab.questions());
    let at = match &*chosen {
        Some(name) => questions.iter().position(|found| found.0.name == *name),
        None => questions.iter().position(|found| matches!(found.1.form, Form::Text(_))),
    };
    let at = at.unwrap_or(0);
    let Some(&(block, question)) = questions.get(at) else {
        return html! { <p>{ "This lab has no questions." }</p> };
    };
    let rows = class.gradebook().rows;
    let n_open = |idx: usize| rows.iter().filter(|row| row.marks[idx].0.is_none()).count();
    let label = |(idx, name): (usize, &String)| match n_open(idx) {
        0 => format!("{}. {name}: marked", idx + 1),
        count => format!("{}. {name}: {count} to mark", idx + 1),
    };
    let names = Vec::from_iter(questions.iter().map(|found| found.0.name.clone()));
    let labels = Vec::from_iter(names.iter().enumerate().map(label));
    let options = names.iter().zip(&labels).map(|(name, label)| (&**name, &**label));
    let next =
        (1..names.len()).map(|step| (at + step) % names.len()).find(|&idx| n_open(idx) > 0).map(|idx| {
            let (name, chosen, top) = (names[idx].clone(), chosen.setter(), top.clone());
            move |_| {
                chosen.set(Some(name.clone()));
                top.cast::<web_sys::HtmlElement>().map(|top| top.focus());
            }
        });
    // An answer that depends on the student's results has no one worked form.
    let worked = question.worked(&Bench::new(class.lab.clone(), Rc::new(Work::new(&class.lab.id, ""))));
    let worked = worked.filter(|_| !matches!(question.form, Form::Number(_)));
    let choose = chosen.setter();
    html! {
        <div class="marking-question" ref={top} tabindex="-1">
            <div class="choices">
                <label for="marking-question">{ "Question" }</label>
                { select("marking-question", options, &block.name, move |name| choose.set(Some(name))) }
            </div>
            <div class="marking-ask">
                <div>{ prose(&question.ask) }</div>
                if let Some(worked) = worked { <div class="marking-worked"><strong>{ "The lab's answer" }</strong>{ prose(&worked) }</div> }
            </div>
            <div><List key={block.name.clone()} class={class.clone()} question={block.name.clone()} /></div>
            if let Some(onclick) = next { <p><button type="button" {onclick}>{ "Next question to mark" }</button></p> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ListProps {
    class: Class,
    question: AttrValue,
}

#[function_component]
fn List(ListProps { class, question }: &ListProps) -> Html {
    let item = |script: &Rc<Script>| {
        let (outcome, mark) =
            (class.outcomes.get(script, question), class.ledger.get(script.mark_id(question)));
        html! {
            <Item key={Rc::as_ptr(script) as usize} lab={class.lab.clone()} script={script.clone()} question={question.clone()}
                {outcome} {mark} onmark={class.ledger.onmark.clone()} />
        }
    };
    let n_shown = use_growing(class.scripts.len());
    html! { <ul class="marking-answers">{ for class.scripts.iter().take(n_shown).map(item) }</ul> }
}

#[derive(Properties, PartialEq)]
struct ItemProps {
    lab: Rc<Lab>,
    script: Rc<Script>,
    question: AttrValue,
    outcome: Option<Outcome>,
    mark: Mark,
    onmark: Callback<(u64, Edit)>,
}

#[function_component]
fn Item(ItemProps { lab, script, question: name, outcome, mark, onmark }: &ItemProps) -> Html {
    let question = lab.question(name);
    let answer = use_memo((lab.clone(), script.clone()), |_| {
        let given = script.work.answer(name).and_then(|answer| Some(question?.answer_prose(answer)));
        let typed = || Some(Prose::plain(script.work.answers.get(&**name)?.draft.as_ref()?));
        given.or_else(typed).as_ref().map(prose)
    });
    let (most, id, who) =
        (question.map_or(0.0, |question| question.points), script.mark_id(name), script.name());
    let give = {
        let onmark = onmark.clone();
        move |text: String| {
            Mark::parse_points(&text, most).map(|points| onmark.emit((id, Edit::Points(points))))
        }
    };
    let comment = {
        let onmark = onmark.clone();
        move |comment| {
            onmark.emit((id, Edit::Comment(comment)));
            Ok(())
        }
    };
    let (class, verdict) = match outcome {
        None => ("hint", "Checking…".to_owned()),
        Some(Outcome::ToRead) => ("hint", String::new()),
        Some(Outcome::Unanswered) => ("hint", "Not answered".to_owned()),
        Some(Outcome::Right) => ("is-right", "Right".to_owned()),
        Some(Outcome::Wrong) => ("is-wrong", "Wrong".to_owned()),
        Some(Outcome::Worked) => ("hint", "Took the worked answer".to_owned()),
        Some(Outcome::Predicted) => ("hint", "Predicted".to_owned()),
        Some(Outcome::Unchecked(reason)) => ("is-wrong", format!("Could not be checked. {reason}")),
    };
    let checked = Mark::default().score(outcome.as_ref(), most).map(points_text).unwrap_or_default();
    html! {
        <li class={classes!(mark.score(outcome.as_ref(), most).is_none().then_some("is-open"))}>
            <div>{ name_button(lab, script) }</div>
            <div class="marking-answer">
                if let Some(answer) = (*answer).clone() { <div>{ answer }</div> }
                <p class={classes!("verdict", class)}>{ verdict }</p>
            </div>
            <div class="marking-mark">
                <Field label={format!("Points for {who}")} value={mark.points.map(|points| points.to_string()).unwrap_or_default()} placeholder={checked} onedit={give} />
                <span class="hint">{ format!("of {most}") }</span>
                <Field label={format!("Comment for {who}")} value={mark.comment.clone()} placeholder="Comment" onedit={comment} />
            </div>
        </li>
    }
}
