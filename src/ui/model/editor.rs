//! The box that a model is typed in, with what is wrong with it.

use super::check::Checked;
use crate::infer::Failure;
use crate::model::Problem;
use crate::ui::state::model::ModelAction;
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::prose;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

const MIN_LINES: usize = 6;
const PLACEHOLDER: &str = "# For columns named x, y and dy:\n\
    slope ~ uniform(-10, 10)\n\
    offset ~ normal(0, 5)\n\
    y ~ normal(slope * x + offset, dy)";

#[derive(Properties, PartialEq)]
pub struct EditorProps {
    pub text: AttrValue,
    pub check: Checked,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Editor(EditorProps { text, check, dispatch }: &EditorProps) -> Html {
    let area = use_node_ref();
    let oninput = {
        let dispatch = dispatch.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            dispatch.dispatch(Action::Model(ModelAction::Write(text)));
        }
    };
    let (checked_text, failure) =
        check.as_ref().map_or(("", None), |check| (check.text.as_str(), check.model.as_ref().err()));
    let problems: &[Problem] = if let Some(Failure::Model(problems)) = failure { problems } else { &[] };
    let faulty_lines: Vec<usize> =
        problems.iter().map(|problem| problem.span.position(checked_text).0).collect();
    let item = |problem: &Problem| {
        let (line, column) = problem.span.position(checked_text);
        let [start, end] = [problem.span.start, problem.span.end].map(|at| dom_offset(checked_text, at));
        let area = area.clone();
        let onclick = move |_| {
            if let Some(area) = area.cast::<HtmlTextAreaElement>() {
                area.focus().and_then(|()| area.set_selection_range(start, end)).ok();
            }
        };
        html! {
            <li>
                <button type="button" {onclick}>
                    <strong>{ format!("Line {line}, column {column}: ") }</strong>{ prose(&problem.message) }
                </button>
            </li>
        }
    };
    let n_lines = text.split('\n').count();
    let number = |line| html! { <div class={classes!(faulty_lines.contains(&line).then_some("faulty"))}>{ line }</div> };
    html! {
        <>
            // The box grows with its text, so the numbers never have to follow a scroll.
            <div class="editor">
                <div class="gutter" aria-hidden="true">{ for (1..=n_lines).map(number) }</div>
                <textarea ref={area.clone()} aria-label="Model" aria-describedby="problems" wrap="off"
                    aria-invalid={failure.is_some().to_string()} spellcheck="false" autocapitalize="off"
                    rows={n_lines.max(MIN_LINES).to_string()} placeholder={PLACEHOLDER}
                    value={text.replace("\r\n", "\n")} {oninput} />
            </div>
            <ul class="problems" id="problems" aria-live="polite">{ for problems.iter().map(item) }</ul>
        </>
    }
}

/// A text area counts in UTF-16, and has a single character at the end of each line.
fn dom_offset(text: &str, byte: usize) -> u32 {
    text[..byte].replace("\r\n", "\n").encode_utf16().count() as u32
}
