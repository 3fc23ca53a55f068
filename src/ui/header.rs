//! The bar across the top: the project's title, examples, and ways to keep and share it.

use super::download::download;
use super::shared::Shared;
use super::state::{Action, Dispatch, Undo};
use super::widgets::{Field, act, button};
use super::{address, listen, window};
use crate::project::examples::{EXAMPLES, Example};
use crate::project::{MAX_LINK_LENGTH, Project};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub project: Shared<Project>,
    pub undo: Option<Undo>,
    pub dispatch: Dispatch,
}

/// A link that was asked for, and the project that it holds.
struct Offer {
    project: Shared<Project>,
    link: String,
    is_copied: bool,
}

#[function_component]
pub fn Header(HeaderProps { project, undo, dispatch }: &HeaderProps) -> Html {
    let offer = use_state(|| None::<Offer>);
    let copy = {
        let (project, offer) = (project.clone(), offer.setter());
        move |_| {
            let (project, offer) = (project.clone(), offer.clone());
            spawn_local(async move {
                let link = address::link_to(&project);
                offer.set(Some(Offer { is_copied: copy(&link).await, project, link }));
            });
        }
    };
    let save = {
        let project = project.clone();
        Callback::from(move |_| {
            download("project.credence.json", "application/json", project.to_file().as_bytes())
        })
    };
    let retitle = {
        let dispatch = dispatch.clone();
        move |title| {
            dispatch.dispatch(Action::Retitle(title));
            Ok(())
        }
    };
    let close = {
        let offer = offer.setter();
        Callback::from(move |_| offer.set(None))
    };
    html! {
        <header>
            <div class="bar">
                <h1>{ "Credence" }</h1>
                <Field label="Title of the project" placeholder="Untitled" value={project.title.clone()} onedit={retitle} />
                <nav aria-label="Project">
                    if let Some(undo) = undo {
                        <button type="button" class="quiet" title="Go back to the project as it was"
                            onclick={act(dispatch, || Action::Undo)}>
                            { if undo.is_redo { "Redo" } else { "Undo" } }
                        </button>
                    }
                    <Examples dispatch={dispatch.clone()} />
                    <button type="button" class="quiet" onclick={act(dispatch, || Action::Open(Project::default()))}>
                        { "New" }
                    </button>
                    <button type="button" class="quiet" title="Save the project as a file" onclick={save.clone()}>
                        { "Save" }
                    </button>
                    <button type="button" onclick={copy}>{ "Copy link" }</button>
                </nav>
            </div>
            if let Some(offer) = offer.as_ref().filter(|offer| offer.project == *project) {
                { sharing(offer, save, close) }
            }
        </header>
    }
}

async fn copy(text: &str) -> bool {
    // A page that is served over plain HTTP has no clipboard.
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

fn sharing(offer: &Offer, save: Callback<MouseEvent>, close: Callback<MouseEvent>) -> Html {
    let is_too_long = offer.link.len() > MAX_LINK_LENGTH;
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="share">
            <p role="status">
                <strong>{ if offer.is_copied { "Link copied. " } else { "Copy this link. " } }</strong>
                { "It contains your data, models and settings, so anyone who has it can read them." }
                if is_too_long {
                    <strong>{ " It is too long to paste into most mail and chat programs: send the file instead." }</strong>
                }
            </p>
            <input type="text" aria-label="Link" readonly=true value={offer.link.clone()} {onfocus} />
            if is_too_long { { button("Save as a file", save) } }
            { button("Close", close) }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ExamplesProps {
    dispatch: Dispatch,
}

#[function_component]
fn Examples(ExamplesProps { dispatch }: &ExamplesProps) -> Html {
    let menu = use_node_ref();
    use_effect_with(menu.clone(), |menu| {
        let close_on = |kind, closes: fn(&Event) -> bool| {
            let menu = menu.clone();
            listen(kind, move |event| {
                menu.cast::<Element>()
                    .filter(|_| closes(event))
                    .and_then(|menu| menu.remove_attribute("open").ok());
            })
        };
        let listeners = [
            close_on("click", |event| {
                event
                    .target_dyn_into::<Element>()
                    .is_none_or(|target| target.matches(".menu summary") != Ok(true))
            }),
            close_on("keydown", |event| {
                event.dyn_ref::<KeyboardEvent>().is_some_and(|key| key.key() == "Escape")
            }),
        ];
        move || drop(listeners)
    });
    let item = |example: &'static Example| {
        html! {
            <button type="button" class="quiet" aria-label={example.title}
                onclick={act(dispatch, || Action::Open(example.project()))}>
                <strong>{ example.title }</strong>
                <span>{ example.description }</span>
            </button>
        }
    };
    html! {
        <details class="menu" ref={menu}>
            <summary>{ "Examples" }</summary>
            <div>{ for EXAMPLES.iter().map(item) }</div>
        </details>
    }
}
