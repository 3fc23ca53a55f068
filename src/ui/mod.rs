//! The page: one state under thin components. Knows no statistics.

mod address;
mod app;
mod data;
mod dialog;
mod download;
mod embed;
mod engine_note;
mod example;
mod figure;
mod files;
mod fitting;
mod gallery;
mod header;
mod heavy;
mod help;
mod home;
mod lab;
mod lazy;
mod method;
mod model;
mod parts;
mod preview;
pub mod queue;
mod recent;
mod results;
mod runner;
mod session;
mod shared;
mod sight;
mod spectrum;
mod state;
mod storage;
mod teach;
mod template;
mod widgets;
mod workbench;

pub use app::App;

use futures::future::{AbortHandle, abortable};
use gloo_events::{EventListener, EventListenerOptions};
use web_sys::Event;

fn window() -> web_sys::Window {
    web_sys::window().expect("the page has a window")
}

fn document() -> web_sys::Document {
    window().document().expect("the window has a document")
}

/// Listens to the whole window until the listener is dropped.
fn listen(kind: &'static str, on_event: impl FnMut(&Event) + 'static) -> EventListener {
    EventListener::new_with_options(&window(), kind, EventListenerOptions::enable_prevent_default(), on_event)
}

/// Starts the work, which goes on until it ends or is aborted.
fn spawn(work: impl Future<Output = ()> + 'static) -> AbortHandle {
    let (work, handle) = abortable(work);
    wasm_bindgen_futures::spawn_local(async { _ = work.await });
    handle
}

/// For an effect: the work goes on until the function that is returned is called.
fn start(work: impl Future<Output = ()> + 'static) -> impl FnOnce() {
    let handle = spawn(work);
    move || handle.abort()
}
