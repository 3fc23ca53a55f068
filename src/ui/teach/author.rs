//! The authoring page: a lab's text beside what a student would see.

mod publishing;
mod source;

use super::drafts::Draft;
use super::local::{use_foreign_changes, use_guard};
use super::{bar, start};
use crate::lab::{Lab, Mistake, Work, rehearse};
use crate::ui::app::Screen;
use crate::ui::dialog::Dialog;
use crate::ui::download::download;
use crate::ui::lab::LabView;
use crate::ui::widgets::Field;
use gloo_timers::future::TimeoutFuture;
use publishing::Publishing;
use source::Source;
use std::rc::Rc;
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
    let work = use_memo((id.clone(), (*student).clone()), |(id, student)| Work::new(id, student));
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
    let controls = html! {
        <>
            if is_saved { <span class="hint saved">{ "Saved in this browser" }</span> }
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
            <Source {text} mistakes={review.mistakes.clone()} {is_checked} {onwrite} />
            <section class="author-preview" aria-label="Preview" tabindex="0">
                <div class="author-as hint">
                    { "Preview as" }<Field label="Preview as" value={(*student).clone()} onedit={rename} />
                    if lab.as_ref().is_some_and(|lab| lab.source != *review.text) { { "This is the last version that could be read." } }
                </div>
                <div>if let Some(lab) = lab { <LabView key={format!("{} {}", lab.id, *student)} lab={lab.clone()} {work} /> }</div>
            </section>
        </Screen>
    }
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
