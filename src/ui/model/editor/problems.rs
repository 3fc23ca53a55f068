//! What is wrong with the text, as underlines and as a list.

use super::{as_in_area, dom_offset};
use crate::infer::Failure;
use crate::model::syntax::assist::carried_over;
use crate::model::{Problem, Span};
use crate::ui::model::Checked;
use crate::ui::widgets::prose;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

fn found(check: &Checked) -> (&str, &[Problem]) {
    match check.as_ref().map(|check| (&check.text, &check.model)) {
        Some((text, Err(Failure::Model(problems)))) => (text, problems),
        _ => ("", &[]),
    }
}

/// The places to underline in the text as it is now, which may have been edited since the check.
pub fn faults(check: &Checked, text: &str) -> Vec<Span> {
    let (checked, problems) = found(check);
    let (old, offset) = (as_in_area(checked), |at: usize| as_in_area(&checked[..at]).len());
    let fault = |Problem { span, .. }: &Problem| {
        carried_over(Span { start: offset(span.start), end: offset(span.end) }, &old, text)
    };
    problems.iter().filter_map(fault).collect()
}

/// Each is a button that selects its place.
pub fn items(check: &Checked, area: &NodeRef) -> Html {
    let (text, problems) = found(check);
    let item = |problem: &Problem| {
        let (line, column) = problem.span.position(text);
        let [start, end] = [problem.span.start, problem.span.end].map(|at| dom_offset(text, at));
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
    problems.iter().map(item).collect()
}
