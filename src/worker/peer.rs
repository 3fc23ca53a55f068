//! A worker as its owner sees it.

use super::protocol::{self, Parcel, Reply, Request};
use gloo_events::{EventListener, EventListenerOptions};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker};

pub const NOT_STARTED: &str = "The part of Credence that does the fitting could not be loaded. Check your connection and reload the page.";

#[wasm_bindgen]
extern "C" {
    /// The worker that the page's loader started, if it did and nobody has taken it.
    #[wasm_bindgen(catch, js_name = adoptWorker)]
    fn adopt() -> Result<Worker, JsValue>;
}

/// Dropping it terminates the worker, and with it any workers that it started.
pub struct Peer {
    worker: Worker,
    /// What is to be sent once the worker is ready. It is None from then on.
    backlog: Rc<RefCell<Option<Vec<Parcel>>>>,
    _listeners: [EventListener; 2],
}

impl Peer {
    /// Whatever goes wrong later arrives as `Reply::Broken`.
    pub fn spawn(url: &str, on_reply: impl Fn(Reply) + 'static) -> Result<Self, String> {
        let worker = adopt().or_else(|_| protocol::start(url)).map_err(|_| NOT_STARTED)?;
        let (on_reply, backlog) = (Rc::new(on_reply), Rc::new(RefCell::new(Some(Vec::new()))));
        let on_message = EventListener::new(&worker, "message", {
            let (worker, on_reply, backlog) = (worker.clone(), on_reply.clone(), backlog.clone());
            move |event| {
                let data = event.unchecked_ref::<MessageEvent>().data();
                let reply = protocol::unpack(data).unwrap_or_else(Reply::Broken);
                if matches!(reply, Reply::Ready(_)) {
                    backlog.take().iter().flatten().for_each(|message| post(&worker, message));
                }
                on_reply(reply);
            }
        });
        let on_error = EventListener::new_with_options(
            &worker,
            "error",
            EventListenerOptions::enable_prevent_default(),
            {
                let backlog = backlog.clone();
                move |event| {
                    // Otherwise a helper's error would be taken for its owner's too.
                    event.prevent_default();
                    let cause = event.dyn_ref::<ErrorEvent>().filter(|_| backlog.borrow().is_none());
                    let message =
                        cause.map_or(NOT_STARTED.to_owned(), |cause| protocol::crash(&cause.message()));
                    on_reply(Reply::Broken(message));
                }
            },
        );
        Ok(Self { worker, backlog, _listeners: [on_message, on_error] })
    }

    pub fn send(&self, request: &Request) {
        let message = protocol::pack(request);
        match &mut *self.backlog.borrow_mut() {
            Some(backlog) => backlog.push(message),
            None => post(&self.worker, &message),
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn post(worker: &Worker, Parcel { message, moved }: &Parcel) {
    worker.post_message_with_transfer(message, moved).expect("bytes can be sent");
}
