//! The page: one state under thin components. Knows no statistics.

mod address;
mod app;
mod download;
mod figure;
mod header;
mod inputs;
mod intake;
mod results;
mod runner;
mod shared;
mod simulate;
mod state;
mod storage;
mod widgets;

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
