//! The authoring page: a lab's text beside what a student would see.

mod publishing;
mod source;

use super::drafts::Draft;
use super::local::{use_foreign_changes, use_guard};
use super::{bar, start};
use crate::lab::{Action, Content, Lab, Mistake, Work, rehearse};
use crate::ui::app::Screen;
use crate::ui::dialog::Dialog;
use crate::ui::download::download;
use crate::ui::lab::LabView;
use crate::ui::widgets::Field;
use gloo_timers::future::TimeoutFuture;
use publishing::Publishing;
use source::Source;
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

const PAUSE_MS: u32 = 350;

#[derive(Properties, PartialEq)]
pub struct AuthorProps {
    pub draft: String,
}

/// What is known of one version of the text.
#[derive(Clone, Default)]
struct Review {
    text: AttrValue,
    mistakes: Rc<Vec<Mistake>>,
}

#[function_component]
pub fn Author(AuthorProps { draft: name }: &AuthorProps) -> Html {
    let redraw = use_force_update();
    use_foreign_changes();
    // The stored draft is the only state, so a second tab shows the same text instead of overwriting it.
    let draft = Draft::named(name);
    let text = AttrValue::from(draft.as_ref().map(|draft| draft.text.clone()).unwrap_or_default());
    let (lab, review) = use_review(&text);
    let (is_saved, is_checked) = (Draft::is_saved(name), review.text == text);
    use_guard(!is_saved);
    let student = use_state_eq(|| "A. Student".to_owned());
    let id = lab.as_ref().map(|lab| lab.id.clone()).unwrap_or_default();
    let (is_solved, preview) = (use_state_eq(|| false), use_node_ref());
    let visitor = format!("{id} {} {}", *is_solved, *student);
    let work = use_memo(visitor.clone(), |_| match lab.as_ref().filter(|_| *is_solved) {
        Some(lab) => solved(lab, &student),
        None => Work::new(&id, &student),
    });
    let Some(draft) = draft else {
        return html! {
            <Screen title="No such draft" class="page" header={bar(Html::default())}>
                <div class="pitch">
                    <h1>{ "There is no such draft." }</h1>
                    <p>{ "It was deleted, or is saved in another browser. To move a lab, download it as a file." }</p>
                </div>
            </Screen>
        };
    };
    let onwrite = {
        let name = name.clone();
        move |text: String| {
            Draft::save(&name, &text);
            redraw.force_update();
        }
    };
    let save = {
        let (text, stem) = (text.clone(), if id.is_empty() { "lab".to_owned() } else { id });
        move |_| download(&format!("{stem}-instructor.md"), "text/markdown", text.as_bytes())
    };
    let rename = {
        let student = student.setter();
        move |name| {
            student.set(name);
            Ok(())
        }
    };
    let onpoint = {
        let (lab, preview) = (lab.clone(), preview.clone());
        move |line| _ = lab.as_ref().map(|lab| follow(lab, line, &preview))
    };
    let solve = {
        let is_solved = is_solved.clone();
        move |_| is_solved.set(!*is_solved)
    };
    let controls = html! {
        <>
            if is_saved { <span class="hint saved">{ "Saved in this browser" }</span> }
            { crate::ui::help::link("Format", "writing-labs") }
            <button type="button" class="quiet" onclick={save}>{ "Download my copy" }</button>
            <Dialog name="Publish" title="Publish this lab" button_class="primary">
                if !is_checked {
                    <p role="status">{ "Checking the lab…" }</p>
                } else if let Some(lab) = lab.clone().filter(|_| review.mistakes.is_empty()) {
                    <Publishing {lab} draft={name.clone()} />
                } else {
                    <p class="notice warning">{ "Mend the mistakes that are listed under the text first." }</p>
                }
            </Dialog>
        </>
    };
    let header = html! {
        <>
            { bar(controls) }
            if !is_saved {
                <p class="banner warning" role="alert">{ "This draft is not saved: the browser's storage is full or blocked. Download your copy." }</p>
            }
        </>
    };
    html! {
        <Screen title={draft.title().to_owned()} class="author" {header}>
            <h1 class="visually-hidden">{ "Write a lab" }</h1>
            <Source {text} mistakes={review.mistakes.clone()} {is_checked} {onwrite} {onpoint} />
            <section ref={preview} class="author-preview" aria-label="Preview" tabindex="0">
                <div class="author-as hint">
                    { "Preview as" }<Field label="Preview as" value={(*student).clone()} onedit={rename} />
                    <label><input type="checkbox" checked={*is_solved} onchange={solve} />{ " With worked formulas, and all revealed" }</label>
                    if lab.as_ref().is_some_and(|lab| lab.source != *review.text) { { "This is the last version that could be read." } }
                </div>
                <div>if let Some(lab) = lab { <LabView key={visitor} lab={lab.clone()} {work} /> }</div>
            </section>
        </Screen>
    }
}

fn solved(lab: &Lab, student: &str) -> Work {
    let mut work = Work::worked(lab, student);
    let reveals = lab.blocks.iter().filter(|block| matches!(block.content, Content::Reveal(_)));
    reveals.for_each(|block| work.apply(Action::Reveal(block.name.clone())));
    work
}

/// Scrolls the preview, and nothing around it, to the last block on show that starts by this line.
fn follow(lab: &Lab, line: usize, preview: &NodeRef) -> Option<()> {
    let preview = preview.cast::<Element>()?;
    let mut earlier = lab.blocks.iter().rev().filter(|block| block.line <= line);
    let block =
        earlier.find_map(|block| preview.query_selector(&format!("[data-block='{}']", block.name)).ok()?);
    let top = |element: &Element| element.get_bounding_client_rect().top() as i32;
    let place = block.map_or(0, |block| preview.scroll_top() + top(&block) - top(&preview));
    preview.set_scroll_top(place - preview.client_height() / 4);
    Some(())
}

/// The last version that could be read as a lab, and the mistakes that were found when the typing last paused.
#[hook]
fn use_review(text: &AttrValue) -> (Option<Rc<Lab>>, Review) {
    let (lab, review) = (use_state(|| None), use_state(Review::default));
    let (show, report, pause) =
        (lab.setter(), review.setter(), if review.text.is_empty() { 0 } else { PAUSE_MS });
    use_effect_with(text.clone(), move |text| {
        let text = text.clone();
        start(async move {
            TimeoutFuture::new(pause).await;
            let mistakes = match Lab::parse(&text).map(Rc::new) {
                Ok(lab) => {
                    show.set(Some(lab.clone()));
                    TimeoutFuture::new(0).await;
                    rehearse(&lab)
                }
                Err(mistakes) => mistakes,
            };
            report.set(Review { text, mistakes: Rc::new(mistakes) });
        })
    });
    ((*lab).clone(), (*review).clone())
}
