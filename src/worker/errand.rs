//! A worker that is started for one piece of work, and ended after it to free its memory.

use super::protocol;
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use gloo_events::EventListener;
use js_sys::Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

/// Dropping it terminates the worker.
pub struct Errand {
    worker: Worker,
    events: UnboundedReceiver<Event>,
    _listeners: [EventListener; 2],
}

pub enum Mishap {
    NotLoaded,
    /// With the cause.
    Crashed(String),
}

impl Errand {
    pub fn new(worker: Result<Worker, JsValue>) -> Result<Self, Mishap> {
        let (worker, (sender, events)) = (worker.map_err(|_| Mishap::NotLoaded)?, mpsc::unbounded());
        let listen = |kind| {
            let sender = sender.clone();
            EventListener::new(&worker, kind, move |event| _ = sender.unbounded_send(event.clone()))
        };
        Ok(Self { _listeners: ["message", "error"].map(listen), worker, events })
    }

    /// The buffers in `moved` are handed over without a copy.
    pub fn send(&self, message: &JsValue, moved: &Array) {
        self.worker.post_message_with_transfer(message, moved).expect("the message can be cloned");
    }

    /// What the worker next gives to `answer`.
    pub async fn hear<T: DeserializeOwned>(&mut self) -> Result<T, Mishap> {
        let event = self.events.next().await.expect("the listeners hold the senders");
        let Some(message) = event.dyn_ref::<MessageEvent>() else {
            let cause =
                event.dyn_ref().map(ErrorEvent::message).filter(|cause| !cause.contains("NetworkError"));
            return Err(cause.map_or(Mishap::NotLoaded, Mishap::Crashed));
        };
        protocol::unpack(message.data()).map_err(Mishap::Crashed)
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
