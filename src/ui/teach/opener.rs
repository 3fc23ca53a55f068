//! Opening a hand-in or a lab's file, wherever in the app it is dropped or chosen.

use super::contents::Contents;
use super::drafts::Draft;
use crate::lab::hand_in::{HandIn, NOT_ONE};
use crate::lab::{Lab, Work};
use crate::lab::{MAX_BYTES, publish};
use crate::ui::address::{Route, Teaching};
use crate::ui::app::{Screen, mark_fit};
use crate::ui::files::use_drop;
use crate::ui::header::Brand;
use crate::ui::heavy::HeavyLink;
use crate::ui::lab::{LabPage, Origin, fetch_index, fetch_lab};
use crate::ui::lazy::NOT_LOADED;
use crate::ui::parts;
use crate::ui::storage::Unsaved;
use futures::TryFutureExt;
use std::cell::RefCell;
use std::io::Read;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

thread_local! {
    /// The work for the lab that is about to be visited.
    static RESTORED: RefCell<Option<Rc<Work>>> = RefCell::default();
    static COMPLAIN: RefCell<Callback<String>> = RefCell::default();
}

pub fn take_restored() -> Option<Rc<Work>> {
    RESTORED.take()
}

fn complain(name: &str, reason: &str) {
    COMPLAIN.with_borrow(Clone::clone).emit(format!("{name} was not opened. {reason}"));
}

/// Opens the file if it is a hand-in or a lab, and says whether it is. `start` is all of it or over `MAX_BYTES` bytes.
pub fn offer_file(name: &str, start: &[u8], whole: &mut dyn Read) -> bool {
    let opened = match (publish::from_file(start), HandIn::read(whole)) {
        (Some(text), _) => text.map(|text| match Route::current() {
            Route::Teach(_) => Draft::begin(&text),
            _ => Route::LinkedLab(publish::to_code(&text)).visit(),
        }),
        (None, Err(reason)) if reason == NOT_ONE => return false,
        (None, hand_in) => hand_in.map(|hand_in| {
            spawn_local(parts::restore(hand_in).unwrap_or_else(|_| complain("The hand-in", NOT_LOADED)));
        }),
    };
    opened.unwrap_or_else(|reason| complain(name, &reason));
    true
}

pub fn open_files(files: Vec<File>) {
    const TO_MARK: &str = "To mark a class's hand-ins, go to the page “For instructors”.";
    let Some(file) = files.first().cloned() else { return };
    spawn_local(async move {
        let name = file.name();
        match Contents::of(&file).await {
            _ if files.len() > 1 => complain(&name, &format!("Open one file at a time. {TO_MARK}")),
            Ok(contents) if offer_file(&name, &contents.first(MAX_BYTES + 1), &mut contents.clone()) => {}
            Ok(_) if name.ends_with(".zip") => complain(&name, TO_MARK),
            Ok(_) => complain(
                &name,
                "It is neither a hand-in nor a lab. Data are loaded beside the lab's table, or in the workbench.",
            ),
            Err(reason) => complain(&name, &reason),
        }
    });
}

pub async fn restore(hand_in: HandIn) {
    let route = match has_own_copy(&hand_in).await {
        true => Route::Lab(hand_in.stamp.name.clone()),
        false => Route::LinkedLab(publish::to_code(&hand_in.lab_text)),
    };
    RESTORED.set(Some(hand_in.work));
    route.visit();
}

/// Where the work was done, the site's copy may have been corrected since. Elsewhere it may be another course's.
async fn has_own_copy(HandIn { work, lab_text, stamp }: &HandIn) -> bool {
    let is_home = stamp.site == Route::Home.url();
    let is_there = is_home || fetch_index().await.is_ok_and(|names| names.contains(&stamp.name));
    let is_same =
        |text: String| text == *lab_text || is_home && Lab::cover(&text).is_ok_and(|lab| lab.id == work.lab);
    is_there && fetch_lab(&stamp.name).await.is_ok_and(is_same)
}

#[derive(Properties, PartialEq)]
pub struct OpenerProps {
    pub route: Route,
}

#[function_component]
pub fn Opener(OpenerProps { route }: &OpenerProps) -> Html {
    let complaint = use_state_eq(String::new);
    use_effect_with(complaint.setter(), |setter| {
        let setter = setter.clone();
        COMPLAIN.set(Callback::from(move |text| setter.set(text)));
    });
    // These take other files too, and pass on what is not theirs.
    let has_own_intake = matches!(
        route,
        Route::Home | Route::Workbench(_) | Route::Spectrum(_) | Route::Teach(Teaching::Mark)
    );
    let ondrop = use_callback((), |files, ()| {
        spawn_local(parts::open_files(files).unwrap_or_else(|_| complain("The file", NOT_LOADED)));
    });
    let is_hovering = use_drop((!has_own_intake).then_some(ondrop));
    let setter = complaint.setter();
    html! {
        <div>
            if !complaint.is_empty() {
                <div class="banner error opener-complaint" role="alert">
                    <p>{ &*complaint }</p>
                    <button type="button" class="small" onclick={move |_| setter.set(String::new())}>{ "Dismiss" }</button>
                </div>
            }
            if is_hovering { <div class="drop-hint opener-hint">{ "Drop a hand-in or a lab's file" }</div> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct LinkedLabProps {
    pub code: String,
    pub restored: Option<Rc<Work>>,
    pub unsaved: UseReducerHandle<Unsaved>,
}

/// A lab that travels in the address.
#[function_component]
pub fn LinkedLab(LinkedLabProps { code, restored, unsaved }: &LinkedLabProps) -> Html {
    let text = use_memo(code.clone(), |code| {
        publish::from_code(code).map(Rc::<str>::from).inspect_err(|_| mark_fit("failed"))
    });
    let is_trusted = use_state_eq(|| (*text).as_ref().is_ok_and(|text| publish::is_light(text)));
    match &*text {
        Ok(_) if !*is_trusted => html! { <HeavyLink is_trusted={is_trusted.setter()} /> },
        Ok(text) => {
            html! { <LabPage origin={Origin::Text(text.clone())} restored={restored.clone()} unsaved={unsaved.clone()} /> }
        }
        Err(reason) => html! {
            <Screen title="A damaged link" class="page" header={html! { <div class="bar"><Brand /></div> }}>
                <div class="pitch"><h1>{ "This lab could not be opened." }</h1><p>{ reason }</p></div>
            </Screen>
        },
    }
}
