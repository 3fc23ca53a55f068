//! The box that a lab is written in, with numbered lines and its mistakes beneath.

use crate::lab::Mistake;
use crate::ui::widgets::{counted, prose};
use std::rc::Rc;
use web_sys::{Element, HtmlTextAreaElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// A longer text goes without line numbers, which would slow the typing.
const MAX_NUMBERED: usize = 3000;
const MAX_LISTED: usize = 50;

#[derive(Properties, PartialEq)]
pub struct SourceProps {
    pub text: AttrValue,
    pub mistakes: Rc<Vec<Mistake>>,
    /// Whether the mistakes are those of this very text.
    pub is_checked: bool,
    pub onwrite: Callback<String>,
    /// With the number of the line that was clicked.
    pub onpoint: Callback<usize>,
}

#[function_component]
pub fn Source(SourceProps { text, mistakes, is_checked, onwrite, onpoint }: &SourceProps) -> Html {
    let (area, backdrop) = (use_node_ref(), use_node_ref());
    let mut is_in_block = false;
    let row = |(idx, line): (usize, &str)| {
        let is_fence = line.starts_with("```");
        let kind = match () {
            _ if is_fence => Some("is-distribution"),
            _ if is_in_block => Some("in-block"),
            _ => line.starts_with('#').then_some("is-parameter"),
        };
        is_in_block ^= is_fence;
        let is_faulty = mistakes.iter().take(MAX_LISTED).any(|mistake| mistake.line == idx + 1);
        html! { <div class={classes!(kind, is_faulty.then_some("faulty"))}>{ line }</div> }
    };
    let item = |Mistake { line, message }: &Mistake| {
        let (area, backdrop, idx) = (area.clone(), backdrop.clone(), line.saturating_sub(1));
        html! {
            <li>
                <button type="button" onclick={move |_| _ = select_line(&area, &backdrop, idx)}>
                    <strong>{ format!("Line {line}: ") }</strong>{ prose(message) }
                </button>
            </li>
        }
    };
    let oninput =
        onwrite.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let onclick = onpoint.reform(|event: MouseEvent| {
        let area = event.target_unchecked_into::<HtmlTextAreaElement>();
        let caret = area.selection_start().ok().flatten().unwrap_or(0) as usize;
        area.value().encode_utf16().take(caret).filter(|&unit| unit == u16::from(b'\n')).count() + 1
    });
    let status = if mistakes.is_empty() {
        "No mistakes found.".to_owned()
    } else {
        counted(mistakes.len(), "mistake")
    };
    html! {
        <section class="author-source" aria-label="Source">
            <div class="editor">
                <div class="editor-sheet">
                    <div ref={backdrop.clone()} class="editor-backdrop" aria-hidden="true">
                        if text.lines().count() <= MAX_NUMBERED {
                            { for text.split('\n').enumerate().map(row) }
                        } else {
                            { format!("{text}\n") }
                        }
                    </div>
                    <textarea ref={area.clone()} aria-label="The lab's text" aria-describedby="author-status" spellcheck="false"
                        aria-invalid={(!mistakes.is_empty()).to_string()} autocapitalize="off" autocomplete="off"
                        autocorrect="off" value={text.clone()} {oninput} {onclick} />
                </div>
            </div>
            <p id="author-status" class="hint" role="status" aria-busy={(!is_checked).to_string()}>{ status }</p>
            <ul class="problems">{ for mistakes.iter().take(MAX_LISTED).map(item) }</ul>
        </section>
    }
}

fn select_line(area: &NodeRef, backdrop: &NodeRef, idx: usize) -> Option<()> {
    let area = area.cast::<HtmlTextAreaElement>()?;
    let text = area.value();
    // A text area counts in UTF-16.
    let mut lengths = text.split('\n').map(|line| line.encode_utf16().count() as u32);
    let start: u32 = lengths.by_ref().take(idx).map(|length| length + 1).sum();
    area.set_selection_range(start, start + lengths.next().unwrap_or(0)).and_then(|()| area.focus()).ok()?;
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Center);
    backdrop
        .cast::<Element>()?
        .children()
        .item(idx as u32)?
        .scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}
