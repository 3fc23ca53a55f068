//! The instructor's pages, and opening the files that pass between instructor and student.

mod author;
mod drafts;
mod files;
mod hub;
mod local;
mod marking;
mod opener;

pub use files::{FileButton, use_drop};
pub use opener::{LinkedLab, Opener, offer_file, open_files, take_restored};

use super::address::{Route, Teaching};
use super::app::mark_fit;
use super::header::Brand;
use super::lab::{fetch_index, fetch_lab};
use crate::lab::Lab;
use futures::FutureExt;
use futures::future::abortable;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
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
        <div class="bar teach-bar">
            <Brand />
            <a class="button quiet" href={Route::Teach(Teaching::Hub).href()}>{ "For instructors" }</a>
            <div class="teach-controls">{ controls }</div>
        </div>
    }
}

/// Starts the work, which goes on until the function that is returned is called.
fn start(work: impl Future<Output = ()> + 'static) -> impl FnOnce() {
    let (work, handle) = abortable(work);
    spawn_local(work.map(drop));
    move || handle.abort()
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
