//! The bar across the top: the project's title, Undo, and ways to open, keep and share it.

mod qr;
mod share;

use super::address::{Route, Source};
use super::data::upload_file;
use super::dialog::Dialog;
use super::download::download;
use super::gallery::Gallery;
use super::recent::Recent;
use super::shared::Shared;
use super::state::{Action, Dispatch, State};
use super::widgets::{Field, act};
use crate::project::Project;
pub use share::Copyable;
use share::Share;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub state: Shared<State>,
    pub is_saved: bool,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Header(HeaderProps { state, is_saved, dispatch }: &HeaderProps) -> Html {
    let project = &state.project;
    let save = {
        let project = project.clone();
        move |_| save_file(&project)
    };
    let retitle = {
        let dispatch = dispatch.clone();
        move |title| {
            dispatch.dispatch(Action::Retitle(title));
            Ok(())
        }
    };
    // A button that is merely marked as disabled keeps the focus when the last step has been taken.
    let step = |name: &'static str, keys: &'static str, is_possible: bool, action: fn() -> Action| {
        html! {
            <button type="button" class={classes!("quiet", "icon", name.to_ascii_lowercase())} aria-label={name}
                title={format!("{name} ({keys})")} aria-disabled={(!is_possible).to_string()}
                onclick={act(dispatch, action)}>
                <svg viewBox="0 0 20 20" aria-hidden="true"><path d="M7 4 3 8l4 4M3 8h9.5a4 4 0 0 1 0 8H9" /></svg>
            </button>
        }
    };
    html! {
        <div class="bar">
            <Brand />
            <Field label="Title of the project" placeholder="Untitled" value={project.title.clone()} onedit={retitle} />
            if *is_saved { <span class="hint saved">{ "Saved in this browser" }</span> }
            <div class="steps">
                { step("Undo", "Ctrl+Z", state.history.can_undo(), || Action::Undo) }
                { step("Redo", "Ctrl+Shift+Z", state.history.can_redo(), || Action::Redo) }
            </div>
            <nav aria-label="Project">
                <Dialog name="Examples" title="Examples" button_class="quiet" class="wide"><Gallery /></Dialog>
                <a class="button quiet" href={Source::New.href()}>{ "New" }</a>
                <Dialog name="Open" title="Open a project" button_class="quiet">
                    <Recent />
                    <p><FilePicker name="Open a project file" accept=".json,.html,.md" dispatch={dispatch.clone()} /></p>
                </Dialog>
                <button type="button" class="quiet" title="Download the project as a file" onclick={save}>{ "Save" }</button>
                <Dialog name="Share" title="Share this project"><Share project={project.clone()} /></Dialog>
            </nav>
        </div>
    }
}

pub fn save_file(project: &Shared<Project>) {
    download(&project.file_name(), "application/json", project.to_file().as_bytes());
}

#[function_component]
pub fn Brand() -> Html {
    html! {
        <a class="brand" href={Route::Home.href()} aria-label="Credence home">
            <svg viewBox="0 0 32 32" aria-hidden="true">
                <rect width="32" height="32" rx="7" /><path d="M4 25C12 25 11.5 7 16 7S20 25 28 25" />
            </svg>
            <span>{ "Credence" }</span>
        </a>
    }
}

#[derive(Properties, PartialEq)]
pub struct FilePickerProps {
    pub name: AttrValue,
    pub dispatch: Dispatch,
    #[prop_or_default]
    pub accept: Option<AttrValue>,
    #[prop_or_default]
    pub class: Classes,
}

#[function_component]
pub fn FilePicker(FilePickerProps { name, dispatch, accept, class }: &FilePickerProps) -> Html {
    let input = use_node_ref();
    let onclick = {
        let input = input.clone();
        move |_| input.cast::<HtmlElement>().iter().for_each(HtmlElement::click)
    };
    let onchange = {
        let dispatch = dispatch.clone();
        move |event: Event| upload_file(event.target_unchecked_into::<HtmlInputElement>().files(), &dispatch)
    };
    html! {
        <>
            <button type="button" class={class.clone()} {onclick}>{ name }</button>
            <input ref={input} type="file" hidden=true accept={accept.clone()} {onchange} />
        </>
    }
}
