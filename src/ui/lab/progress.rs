//! How far the student has got: the list of steps, and the bar with what is still to answer.

use super::Desk;
use super::hand_in::HandInButton;
use crate::lab::Block;
use crate::ui::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ProgressProps {
    pub desk: Desk,
}

pub fn focus(selector: &str) -> Option<HtmlElement> {
    let element: HtmlElement = document().query_selector(selector).ok()??.dyn_into().ok()?;
    element.focus().ok()?;
    Some(element)
}

/// The fragment of the address is the route, so no link can lead to a part of the page.
fn go_to(selector: String) -> Callback<MouseEvent> {
    Callback::from(move |_| _ = focus(&selector).map(|element| element.scroll_into_view()))
}

#[function_component]
pub fn Contents(ProgressProps { desk }: &ProgressProps) -> Html {
    let item = |idx: usize| {
        let step = &desk.lab.steps[idx];
        let questions = || desk.lab.blocks_of(step).filter(|block| block.question().is_some());
        let n_answered = questions().filter(|block| desk.work.answer(&block.name).is_some()).count();
        let n_questions = questions().count();
        html! {
            <li class={classes!((n_answered == n_questions).then_some("is-done"))}>
                <button type="button" class="quiet" onclick={go_to(format!("[data-step='{idx}']"))}>
                    <span>{ idx }</span>
                    <span>{ &step.title }</span>
                    if n_questions > 0 {
                        <small>{ format!("{n_answered}/{n_questions}") }<span class="visually-hidden">{ " answered" }</span></small>
                    }
                </button>
            </li>
        }
    };
    html! { <nav class="contents" aria-label="Steps"><ol>{ for (1..desk.lab.steps.len()).map(item) }</ol></nav> }
}

#[function_component]
pub fn Bar(ProgressProps { desk }: &ProgressProps) -> Html {
    let (unanswered, n_questions) = (desk.unanswered(), desk.lab.questions().count());
    let n_answered = n_questions - unanswered.len();
    let link = |block: &&Block| {
        let (number, place) =
            (desk.lab.question_number(&block.name), desk.hidden_by(&block.name).unwrap_or(block));
        html! {
            <li key={block.name.clone()}>
                <button type="button" class="quiet small" aria-label={format!("Go to question {number}")}
                    onclick={go_to(format!("[data-block={}]", place.name))}>{ number }</button>
            </li>
        }
    };
    html! {
        <div class="lab-bar" role="group" aria-label="Progress and hand-in">
            <label class="tally">
                { format!("{n_answered} of {n_questions} answered") }
                <progress max={n_questions.max(1).to_string()} value={n_answered.to_string()} />
            </label>
            <div class="unanswered">
                if !unanswered.is_empty() {
                    <span class="hint">{ "Unanswered:" }</span>
                    <ul>{ for unanswered.iter().map(link) }</ul>
                }
            </div>
            <HandInButton desk={desk.clone()} />
        </div>
    }
}
