//! The line from a worker to its owner.

use super::protocol;
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::future::TimeoutFuture;
use js_sys::Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

/// With more bytes than this, copying a message, unpacking it and acting on it would together hold up a page.
const LONG: usize = 4 << 20;

/// Dropping it terminates the worker, and with it any workers that it started.
pub struct Line {
    pub worker: Worker,
    events: UnboundedReceiver<Event>,
    _listeners: [EventListener; 2],
}

pub enum Mishap {
    NotLoaded,
    /// With the cause.
    Crashed(String),
}

impl Line {
    pub fn new(worker: Result<Worker, JsValue>) -> Result<Self, Mishap> {
        let (worker, (sender, events)) = (worker.map_err(|_| Mishap::NotLoaded)?, mpsc::unbounded());
        let listen = |kind| {
            let (sender, options) = (sender.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&worker, kind, options, move |event| {
                // Otherwise a helper's error would be taken for its owner's too.
                event.prevent_default();
                _ = sender.unbounded_send(event.clone());
            })
        };
        Ok(Self { _listeners: ["message", "error"].map(listen), worker, events })
    }

    /// What the worker next gives to `answer`.
    pub async fn hear<T: DeserializeOwned>(&mut self) -> Result<T, Mishap> {
        unpacked(self.next().await?).await
    }

    /// The same, but the worker is ended first, to free its memory.
    pub async fn hear_last<T: DeserializeOwned>(mut self) -> Result<T, Mishap> {
        let message = self.next().await?;
        drop(self);
        unpacked(message).await
    }

    async fn next(&mut self) -> Result<JsValue, Mishap> {
        let event = self.events.next().await.expect("the listeners hold the senders");
        event.dyn_ref().map(MessageEvent::data).ok_or_else(|| {
            let cause =
                event.dyn_ref().map(ErrorEvent::message).filter(|cause| !cause.contains("NetworkError"));
            cause.map_or(Mishap::NotLoaded, Mishap::Crashed)
        })
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// The buffers in `moved` are handed over without a copy.
pub fn post(worker: &Worker, message: &JsValue, moved: &Array) {
    worker.post_message_with_transfer(message, moved).expect("the message can be cloned");
}

async fn unpacked<T: DeserializeOwned>(message: JsValue) -> Result<T, Mishap> {
    let bytes = protocol::open(message).map_err(Mishap::Crashed)?;
    let is_long = bytes.len() > LONG;
    let rest = async || {
        if is_long {
            TimeoutFuture::new(0).await;
        }
    };
    rest().await;
    let unpacked = protocol::unpack(bytes).map_err(Mishap::Crashed);
    rest().await;
    unpacked
}
