//! The instructor's pages, and opening the files that pass between instructor and student.

mod author;
mod contents;
mod drafts;
mod hub;
mod local;
mod marking;
mod opener;

pub use opener::{LinkedLab, Opener, offer_file, open_files, restore, take_restored};

use super::address::{Route, Teaching};
use super::app::mark_fit;
use super::header::Brand;
use super::lab::{fetch_index, fetch_lab};
use super::start;
use crate::lab::Lab;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct TeachProps {
    pub page: Teaching,
}

#[function_component]
pub fn Teach(TeachProps { page }: &TeachProps) -> Html {
    use_effect_with((), |()| mark_fit("done"));
    match page {
        Teaching::Hub => html! { <hub::Hub /> },
        Teaching::Write(draft) => html! { <author::Author draft={draft.clone()} /> },
        Teaching::Mark => html! { <marking::Marking /> },
    }
}

/// The bar across the top, with a page's own controls at its end.
fn bar(controls: Html) -> Html {
    html! {
        <>
            <div class="bar teach-bar">
                <Brand />
                <a class="button quiet" href={Route::Teach(Teaching::Hub).href()}>{ "For instructors" }</a>
                { super::help::link("Help", "teaching") }
                <div class="teach-controls">{ controls }</div>
            </div>
            if local::is_newer() {
                <p class="banner warning" role="alert">{ "A newer Credence has taken over the drafts and marks in this browser, so nothing is saved here. Reload the page to get it." }</p>
            }
        </>
    }
}

/// The labs that the site lists, once they have come. One that cannot be read is left out.
#[hook]
fn use_site_labs() -> Option<Rc<Vec<Rc<Lab>>>> {
    let labs = use_state(|| None);
    let setter = labs.setter();
    use_effect_with((), |()| {
        start(async move {
            let mut found = Vec::new();
            for name in fetch_index().await.unwrap_or_default() {
                found
                    .extend(fetch_lab(&name).await.ok().and_then(|text| Lab::parse(&text).ok()).map(Rc::new));
            }
            setter.set(Some(Rc::new(found)));
        })
    });
    (*labs).clone()
}
