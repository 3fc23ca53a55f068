//! A worker that makes fits, as its owner sees it.

use super::line::{Line, Mishap, post};
use super::protocol::{self, Parcel, Reply, Request};
use futures::FutureExt;
use futures::future::{AbortHandle, Abortable};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Worker;

pub const NOT_STARTED: &str = "The part of Credence that does the fitting could not be loaded. Check your connection and reload the page.";

#[wasm_bindgen]
extern "C" {
    /// The worker that the page's loader started, if it did and nobody has taken it.
    #[wasm_bindgen(catch, js_name = adoptWorker)]
    fn adopt() -> Result<Worker, JsValue>;
}

/// Dropping it terminates the worker, and nothing more is heard of it.
pub struct Peer {
    worker: Worker,
    /// What is to be sent once the worker is ready. It is None from then on.
    backlog: Rc<RefCell<Option<Vec<Parcel>>>>,
    listening: AbortHandle,
}

impl Peer {
    /// Whatever goes wrong later arrives as `Reply::Broken`.
    pub fn spawn(url: &str, on_reply: impl Fn(Reply) + 'static) -> Result<Self, String> {
        let mut line = Line::new(adopt().or_else(|_| protocol::start(url))).map_err(|_| NOT_STARTED)?;
        let (backlog, (listening, registration)) =
            (Rc::new(RefCell::new(Some(Vec::new()))), AbortHandle::new_pair());
        let peer =
            Self { worker: line.worker.clone(), backlog: backlog.clone(), listening: listening.clone() };
        let listen = async move {
            // Hearing a reply may itself drop the peer.
            while !listening.is_aborted() {
                let reply = match line.hear().await {
                    Ok(reply) => reply,
                    Err(Mishap::Crashed(cause)) if backlog.borrow().is_none() => {
                        Reply::Broken(protocol::crash(&cause))
                    }
                    Err(_) => Reply::Broken(NOT_STARTED.to_owned()),
                };
                if matches!(reply, Reply::Ready(_)) {
                    for Parcel { message, moved } in backlog.take().iter().flatten() {
                        post(&line.worker, message, moved);
                    }
                }
                on_reply(reply);
            }
        };
        spawn_local(Abortable::new(listen, registration).map(drop));
        Ok(peer)
    }

    pub fn send(&self, request: &Request) {
        let parcel = protocol::pack(request);
        match &mut *self.backlog.borrow_mut() {
            Some(backlog) => backlog.push(parcel),
            None => post(&self.worker, &parcel.message, &parcel.moved),
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.listening.abort();
    }
}
