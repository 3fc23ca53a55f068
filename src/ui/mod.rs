//! The page: one state under thin components. Knows no statistics.

mod address;
mod app;
mod data;
mod download;
mod figure;
mod header;
mod method;
mod model;
mod results;
mod runner;
mod shared;
mod state;
mod storage;
mod widgets;
mod workbench;

pub use app::App;

use gloo_events::{EventListener, EventListenerOptions};
use web_sys::Event;

fn window() -> web_sys::Window {
    web_sys::window().expect("the page has a window")
}

/// Listens to the whole window until the listener is dropped.
fn listen(kind: &'static str, on_event: impl FnMut(&Event) + 'static) -> EventListener {
    EventListener::new_with_options(&window(), kind, EventListenerOptions::enable_prevent_default(), on_event)
}
