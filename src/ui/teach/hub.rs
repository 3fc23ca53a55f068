//! The way in for instructors: drafts, labs to copy, and marking.

use super::drafts::Draft;
use super::{bar, open_files, use_site_labs};
use crate::lab::publish::copy_of;
use crate::ui::address::{Route, Teaching};
use crate::ui::app::Screen;
use crate::ui::dialog::Dialog;
use crate::ui::files::FileButton;
use crate::ui::recent::local_time;
use crate::ui::storage::random_name;
use yew::prelude::*;

const STARTER: &str = include_str!("starter.md");

#[function_component]
pub fn Hub() -> Html {
    let (labs, redraw) = (use_site_labs().unwrap_or_default(), use_force_update());
    let copy = |name: String, text: &str| {
        let text = text.to_owned();
        let onclick = move |_| Draft::begin(&copy_of(&text, &random_name()[..4]));
        html! { <button type="button" {onclick}>{ name }</button> }
    };
    let item = |draft: &Draft| {
        let (name, redraw) = (draft.name.clone(), redraw.clone());
        let onclick = move |_| {
            Draft::delete(&name);
            redraw.force_update();
        };
        html! {
            <li key={draft.name.clone()}>
                <a href={Route::Teach(Teaching::Write(draft.name.clone())).href()}>
                    <strong>{ draft.title() }</strong><span class="hint">{ local_time(draft.time) }</span>
                </a>
                <Dialog name="Delete" title={format!("Delete “{}”?", draft.title())} button_class="quiet small">
                    <p>{ "Marking needs your copy of a lab, with its answers. Download it first if students have been given it." }</p>
                    <p><button type="button" class="danger" {onclick}>{ "Delete for good" }</button></p>
                </Dialog>
            </li>
        }
    };
    let drafts = Draft::all();
    html! {
        <Screen title="For instructors" class="page" header={bar(Html::default())}>
            <div class="pitch">
                <h1>{ "For instructors" }</h1>
                <p>{ "Write a lab, give it out as a link or a file, and mark what comes back. Nothing leaves this browser." }</p>
            </div>
            <div class="teach-hub">
                <section class="card" aria-label="Write a lab">
                    <h2>{ "Write a lab" }</h2>
                    <p>{ "A lab is one Markdown file. Edit it beside a live preview, then publish it with or without its answers." }</p>
                    <div class="choices">
                        { copy("Start from a small example".to_owned(), STARTER) }
                        <FileButton name="Open a lab file" accept=".md" onchoose={open_files} />
                    </div>
                    if !drafts.is_empty() {
                        <div class="recent"><h3>{ "Your drafts" }</h3><ul>{ for drafts.iter().map(item) }</ul></div>
                    }
                </section>
                <section class="card" aria-label="Mark a class">
                    <h2>{ "Mark a class" }</h2>
                    <p>{ "Drop the zip from Canvas or Moodle. Formulas, numbers and choices are checked afresh. You read the rest question by question, and export the marks for your gradebook." }</p>
                    <p><a class="button primary" href={Route::Teach(Teaching::Mark).href()}>{ "Mark hand-ins" }</a></p>
                    <p class="hint">{ "A student can read any answer that is left in a lab's source, so self-checks are for learning and not for exams." }</p>
                </section>
            </div>
            // These arrive late, so they come last, where they move nothing.
            if !labs.is_empty() {
                <section class="card teach-copies" aria-label="Start from a finished lab">
                    <h2>{ "Start from a finished lab" }</h2>
                    <div class="choices">{ for labs.iter().map(|lab| copy(format!("Copy “{}”", lab.title), &lab.source)) }</div>
                </section>
            }
        </Screen>
    }
}
