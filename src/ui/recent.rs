//! The projects that are saved in this browser.

use super::address::{SPECTRUM, Source, WORKBENCH};
use super::storage::{self, Entry};
use js_sys::Date;
use serde::Serialize;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RecentProps {
    /// With a heading it is a section of the home page, which is brief, and absent while it would be empty.
    #[prop_or_default]
    pub heading: Option<AttrValue>,
    #[prop_or(&[WORKBENCH, SPECTRUM])]
    pub shelves: &'static [&'static str],
}

const N_BRIEF: usize = 4;

#[function_component]
pub fn Recent(RecentProps { heading, shelves }: &RecentProps) -> Html {
    let (listing, frame) = (use_state(|| None), use_node_ref());
    let is_brief = use_state_eq(|| heading.is_some());
    let refresh = use_callback((listing.setter(), *shelves), |deleted: Option<Entry>, (listing, shelves)| {
        let (listing, shelves) = (listing.clone(), *shelves);
        spawn_local(async move {
            if let Some(entry) = deleted {
                // One that could not be deleted stays in the list, which says as much.
                storage::delete(&entry.version).await.ok();
            }
            listing.set(Some(storage::list_all(shelves).await));
        });
    });
    use_effect_with(refresh.clone(), |refresh| refresh.emit(None));
    // The button that has the focus is about to go.
    let hold_focus = {
        let frame = frame.clone();
        move || _ = frame.cast::<HtmlElement>().map(|frame| frame.focus())
    };
    let ondelete = refresh.reform({
        let hold_focus = hold_focus.clone();
        move |entry| {
            hold_focus();
            Some(entry)
        }
    });
    let content = match &*listing {
        Some(Ok(entries)) if !entries.is_empty() => {
            let n_shown = if *is_brief { N_BRIEF } else { entries.len() };
            let item = |entry: &Entry| {
                html! { <Item key={entry.version.place.writer.clone()} entry={entry.clone()} ondelete={ondelete.clone()} /> }
            };
            let onclick = move |_| {
                hold_focus();
                is_brief.set(false);
            };
            html! {
                <>
                    <ul>{ for entries.iter().take(n_shown).map(item) }</ul>
                    if n_shown < entries.len() {
                        <button type="button" class="quiet small" {onclick}>{ format!("Show all {}", entries.len()) }</button>
                    }
                </>
            }
        }
        _ if heading.is_some() => return Html::default(),
        None => Html::default(),
        Some(Ok(_)) => {
            html! { <p class="hint">{ "Nothing yet. A project is saved here as soon as you change it." }</p> }
        }
        Some(Err(refusal)) => {
            html! { <p class="notice warning">{ refusal.reason() }{ " Keep your work as files for now." }</p> }
        }
    };
    html! {
        <section class="recent" ref={frame} tabindex="-1" aria-label="Projects saved in this browser">
            if let Some(heading) = heading { <h2>{ heading }</h2> }
            { content }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct ItemProps {
    entry: Entry,
    ondelete: Callback<Entry>,
}

#[function_component]
fn Item(ItemProps { entry, ondelete }: &ItemProps) -> Html {
    let is_asking = use_state_eq(|| false);
    let title = entry.record.as_ref().map_or("A damaged project", |record| &record.title);
    let onclick = {
        let (is_asking, ondelete, entry) = (is_asking.clone(), ondelete.clone(), entry.clone());
        move |_| if *is_asking { ondelete.emit(entry.clone()) } else { is_asking.set(true) }
    };
    let onblur = {
        let is_asking = is_asking.setter();
        move |_| is_asking.set(false)
    };
    let kind = if entry.version.place.shelf == SPECTRUM { "Spectrum, " } else { "" };
    let (class, verb) = if *is_asking { ("danger", "Delete for good") } else { ("quiet", "Delete") };
    html! {
        <li>
            <a href={Source::Saved(entry.version.place.clone()).href()}>
                <strong>{ title }</strong>
                if let Ok(record) = &entry.record { <span class="hint">{ kind }{ local_time(record.time) }</span> }
            </a>
            <button type="button" class={classes!("small", class)} aria-label={format!("{verb}: {title}")} {onclick} {onblur}>
                { verb }
            </button>
        </li>
    }
}

pub fn local_time(time: f64) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Style {
        date_style: &'static str,
        time_style: &'static str,
    }
    let style = serde_wasm_bindgen::to_value(&Style { date_style: "medium", time_style: "short" });
    let style = style.expect("it is plain data");
    Date::new(&time.into()).to_locale_string("default", &style).into()
}
