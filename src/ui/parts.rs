//! The parts of the page that are downloaded when they are first needed.
//!
//! `scripts/split-page` moves out of the main module whatever only these functions lead to. Calling one
//! fetches the part that it names, so each is `async` to its caller.

use super::address::{Source, Teaching};
use super::data::{Offer, Reception};
use super::embed::Embed;
use super::help::Help;
use super::lab::{LabList, LabPage, LabsPage, Origin};
use super::recent::Recent;
use super::session::Visit;
use super::storage::{Unsaved, Warnings};
use super::teach::{self, LinkedLab, Teach};
use super::{session, spectrum};
use crate::lab::Work;
use crate::lab::hand_in::HandIn;
use crate::manual::Place;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use yew::prelude::*;

pub type Loaded = Result<Html, SplitLoaderError>;
type Saves = UseReducerHandle<Unsaved>;

#[wasm_split(workbench, fallible)]
pub fn workbench(source: Source, unsaved: Saves) -> Loaded {
    Ok(html! { <Visit page={session::PAGE} {source} {unsaved} /> })
}

#[wasm_split(workbench, fallible)]
pub fn embed(code: String) -> Loaded {
    Ok(html! { <Embed {code} /> })
}

#[wasm_split(workbench, fallible)]
pub fn reception(offer: Offer) -> Loaded {
    Ok(html! { <Reception {offer} /> })
}

#[wasm_split(workbench, fallible)]
pub fn recent() -> Loaded {
    Ok(html! { <Recent heading="Your recent projects" /> })
}

#[wasm_split(workbench, fallible)]
pub fn warnings(unsaved: Saves) -> Loaded {
    Ok(html! { <Warnings {unsaved} /> })
}

#[wasm_split(spectrum, fallible)]
pub fn spectrum(source: Source, unsaved: Saves) -> Loaded {
    Ok(html! { <Visit page={spectrum::PAGE} {source} {unsaved} /> })
}

#[wasm_split(labs, fallible)]
pub fn lab_list() -> Loaded {
    Ok(html! { <LabList /> })
}

#[wasm_split(labs, fallible)]
pub fn labs(unsaved: Saves) -> Loaded {
    Ok(html! { <LabsPage {unsaved} /> })
}

#[wasm_split(labs, fallible)]
pub fn lab(name: String, restored: Option<Rc<Work>>, unsaved: Saves) -> Loaded {
    Ok(html! { <LabPage origin={Origin::Site(name)} {restored} {unsaved} /> })
}

#[wasm_split(labs, fallible)]
pub fn linked_lab(code: String, restored: Option<Rc<Work>>, unsaved: Saves) -> Loaded {
    Ok(html! { <LinkedLab {code} {restored} {unsaved} /> })
}

#[wasm_split(labs, fallible)]
pub fn help(place: Place) -> Loaded {
    Ok(html! { <Help {place} /> })
}

#[wasm_split(labs, fallible)]
pub fn open_files(files: Vec<web_sys::File>) -> Result<(), SplitLoaderError> {
    teach::open_files(files);
    Ok(())
}

#[wasm_split(labs, fallible)]
pub fn restore(hand_in: HandIn) -> Result<(), SplitLoaderError> {
    spawn_local(teach::restore(hand_in));
    Ok(())
}

#[wasm_split(teaching, fallible)]
pub fn teaching(page: Teaching) -> Loaded {
    Ok(html! { <Teach {page} /> })
}
