//! Fits in web workers. Knows nothing of what the page looks like.
//!
//! The page's [`Client`] owns one lead worker, which runs the method and shares each round among helpers
//! of its own. So the page links no sampler, and a busy page cannot slow a fit. The regions of a spectrum
//! are independent, so its page hands them whole to the workers of a [`Pool`].

mod catalogue;
mod client;
#[cfg(feature = "browser")]
pub mod example;
mod helper;
mod lead;
mod line;
mod pacer;
mod peer;
mod pool;
mod protocol;
pub mod reading;
mod rehearsal;

pub use catalogue::{MethodCard, SettingCard};
pub use client::Client;
pub use pool::Pool;
pub use protocol::{News, Wanted};

use gloo_events::EventListener;
use protocol::{Parcel, Reply, Request};
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// No round of a fit has more units than this.
pub const MAX_WORKERS: usize = 8;

/// Makes this worker answer its owner's requests for as long as it lives.
pub fn serve() {
    std::panic::set_hook(Box::new(|panic| reply(&Reply::Broken(protocol::crash(&panic.to_string())))));
    let (mut lead, mut helper) = (lead::Lead::default(), helper::Helper::default());
    let rehearsal = rehearsal::begin();
    let listener = EventListener::new(&scope(), "message", move |event| {
        rehearsal.abort();
        match protocol::open(event.unchecked_ref::<MessageEvent>().data()).and_then(protocol::unpack) {
            Ok(Request::Fit(order)) => lead.start(order),
            Ok(Request::Cancel(run)) => lead.cancel(run),
            Ok(Request::Join(run, spec)) => helper.join(run, spec),
            Ok(Request::Perform(run, jobs)) => helper.perform(run, jobs),
            Ok(Request::Leave(run)) => helper.leave(run),
            Ok(Request::Analyse(task)) => reply(&Reply::Analysed(task.perform())),
            Err(cause) => reply(&Reply::Broken(protocol::crash(&cause))),
        }
    });
    listener.forget();
    reply(&Reply::Ready(catalogue::methods()));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn reply(reply: &Reply) {
    answer(reply);
}

/// From within a worker, to its owner.
fn answer(answer: &impl serde::Serialize) {
    let Parcel { message, moved } = protocol::pack(answer);
    scope().post_message_with_transfer(&message, &moved).expect("bytes can be sent");
}
