//! The bar across the top: the project's title, Undo, and ways to open, keep and share it.

mod qr;
mod share;

use super::address::{Route, Source};
use super::data::uploader;
use super::dialog::Dialog;
use super::download::download;
use super::files::FileButton;
use super::gallery::Gallery;
use super::recent::Recent;
use super::shared::Shared;
use super::state::{Action, Dispatch, State};
use super::widgets::Field;
use super::{help, listen};
use crate::project::Project;
pub use share::Copyable;
use share::Share;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub state: Shared<State>,
    pub is_saved: bool,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Header(HeaderProps { state, is_saved, dispatch }: &HeaderProps) -> Html {
    let dispatcher = dispatch.clone();
    let oncommand = move |command| dispatcher.dispatch(Action::from(command));
    let picker = html! { <FileButton name="Open a project file" accept=".json,.html,.md" onchoose={uploader(dispatch)} /> };
    html! {
        <Bar project={state.project.clone()} is_saved={*is_saved} can_undo={state.history.can_undo()}
            can_redo={state.history.can_redo()} {oncommand} {picker}>
            <a class="button quiet" href={Route::Spectrum(Source::New).href()}>{ "Spectrum" }</a>
            <Dialog name="Examples" title="Examples" button_class="quiet" class="wide"><Gallery /></Dialog>
            <a class="button quiet" href={Source::New.href()}>{ "New" }</a>
        </Bar>
    }
}

/// What can be done to any project.
pub enum Command {
    Retitle(String),
    Undo,
    Redo,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        match command {
            Command::Retitle(title) => Self::Retitle(title),
            Command::Undo => Self::Undo,
            Command::Redo => Self::Redo,
        }
    }
}

/// Where the browser has an undo of its own, and where the page is out of reach.
const OWN_UNDO: &str =
    "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file]), dialog";

fn shortcut(event: &KeyboardEvent) -> Option<Command> {
    let has_own_undo = || event.target_dyn_into::<Element>()?.closest(OWN_UNDO).ok()?;
    match event.key().as_str() {
        _ if !(event.ctrl_key() || event.meta_key()) || event.alt_key() || has_own_undo().is_some() => None,
        "z" | "Z" if event.shift_key() => Some(Command::Redo),
        "z" | "Z" => Some(Command::Undo),
        "y" | "Y" if event.ctrl_key() => Some(Command::Redo),
        _ => None,
    }
}

#[derive(Properties, PartialEq)]
pub struct BarProps {
    pub project: Shared<Project>,
    pub is_saved: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// It also hears of the keys for Undo and Redo, wherever on the page they are pressed.
    pub oncommand: Callback<Command>,
    /// The button that opens a project's file.
    pub picker: Html,
    /// The page's own links and buttons.
    pub children: Html,
}

#[function_component]
pub fn Bar(
    BarProps { project, is_saved, can_undo, can_redo, oncommand, picker, children }: &BarProps,
) -> Html {
    use_effect_with((), {
        let oncommand = oncommand.clone();
        move |()| {
            let listener = listen("keydown", move |event| {
                if let Some(command) = event.dyn_ref().and_then(shortcut) {
                    event.prevent_default();
                    oncommand.emit(command);
                }
            });
            move || drop(listener)
        }
    });
    let save = {
        let project = project.clone();
        move |_| save_file(&project)
    };
    let retitle = {
        let oncommand = oncommand.clone();
        move |title| {
            oncommand.emit(Command::Retitle(title));
            Ok(())
        }
    };
    // A button that is merely marked as disabled keeps the focus when the last step has been taken.
    let step = |name: &'static str, keys: &'static str, is_possible: bool, command: fn() -> Command| {
        html! {
            <button type="button" class={classes!("quiet", "icon", name.to_ascii_lowercase())} aria-label={name}
                title={format!("{name} ({keys})")} aria-disabled={(!is_possible).to_string()}
                onclick={oncommand.reform(move |_| command())}>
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
                { step("Undo", "Ctrl+Z", *can_undo, || Command::Undo) }
                { step("Redo", "Ctrl+Shift+Z", *can_redo, || Command::Redo) }
                { help::link("Help", if project.spectrum.is_some() { "spectra" } else { "first-fit" }) }
            </div>
            <nav aria-label="Project">
                { children.clone() }
                <Dialog name="Open" title="Open a project" button_class="quiet">
                    <Recent />
                    <p>{ picker.clone() }</p>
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
