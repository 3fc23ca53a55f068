//! The help, which shows the site's folder `docs`, and the links that lead to it.

mod article;
mod contents;

use super::address::Source;
use super::app::{Screen, mark_fit};
use super::header::Brand;
use super::lab::fetch;
use super::shared::Shared;
use super::widgets::prose;
use super::{document, start};
use crate::manual::{Chapter, Page, Place};
use std::cell::RefCell;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

/// It opens another tab, so the work keeps its place and its fits.
pub fn link(name: &'static str, page: &str) -> Html {
    html! { <a class="button quiet small help-link" href={Place::top(page).href()} target="_blank">{ name }</a> }
}

#[derive(Clone)]
struct Loaded {
    name: String,
    page: Shared<Page>,
    chapters: Shared<Vec<Chapter>>,
}

thread_local! {
    /// Each visit starts its screen afresh, and a move within one page should not wait for the network.
    static LAST: RefCell<Option<Loaded>> = const { RefCell::new(None) };
}

async fn load(place: &Place) -> Result<Loaded, String> {
    let text = async |place: &Place| match place.file() {
        Some(file) => fetch(&file).await,
        None => Ok(None),
    };
    let (page, index) = futures::future::join(text(place), text(&Place::top(Place::INDEX))).await;
    let page = page?.and_then(|text| Page::parse(&place.page, &text)).ok_or("The help has no such page.")?;
    let chapters = crate::manual::contents(&index?.unwrap_or_default());
    let loaded =
        Loaded { name: place.page.clone(), page: Shared::new(page), chapters: Shared::new(chapters) };
    LAST.set(Some(loaded.clone()));
    Ok(loaded)
}

#[derive(Properties, PartialEq)]
pub struct HelpProps {
    pub place: Place,
}

#[function_component]
pub fn Help(HelpProps { place }: &HelpProps) -> Html {
    let loaded = use_state(|| LAST.with_borrow(Clone::clone).filter(|last| last.name == place.page).map(Ok));
    use_effect_with(place.clone(), {
        let loaded = loaded.clone();
        move |place| {
            let place = place.clone();
            start(async move {
                if loaded.is_none() {
                    loaded.set(Some(load(&place).await));
                }
            })
        }
    });
    let anchor = article::id(&place.anchor);
    use_effect_with(loaded.as_ref().map(Result::is_ok), move |is_found| {
        is_found.iter().for_each(|&is_found| mark_fit(if is_found { "done" } else { "failed" }));
        if let Some(heading) = document().get_element_by_id(&anchor) {
            heading.scroll_into_view();
            heading.unchecked_into::<HtmlElement>().focus().ok();
        }
    });

    let index = html! { <a class="button quiet" href={Place::top(Place::INDEX).href()}>{ "All help" }</a> };
    let header = html! {
        <div class="bar">
            <Brand />
            <div class="actions">
                { index }
                <a class="button quiet" href={Source::Latest.href()}>{ "Workbench" }</a>
            </div>
        </div>
    };
    let (title, content) = match &*loaded {
        None => ("Help", html! { <p class="hint" role="status">{ "Loading…" }</p> }),
        Some(Err(why)) => {
            ("Help", html! { <div class="pitch"><h1>{ "Help" }</h1><p role="alert">{ prose(why) }</p></div> })
        }
        Some(Ok(Loaded { name, page, chapters })) => (
            &*page.title,
            html! {
                <div class="manual">{ article::view(name, page) }{ contents::view(name, page, chapters) }</div>
            },
        ),
    };
    html! { <Screen title={title.to_owned()} class="page" {header}>{ content }</Screen> }
}
