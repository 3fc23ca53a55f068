//! What the page, the lead worker and its helpers say to each other.

use super::MethodCard;
use crate::infer::film::Film;
use crate::infer::{Done, Failure, Job, Progress};
use crate::math::Points;
use crate::project::spectrum::{Finding, Task};
use crate::project::{Findings, Report, Spec};
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};

const BUILD: &str = match option_env!("CREDENCE_BUILD") {
    Some(build) => build,
    None => "dev",
};

/// From the page.
pub fn url_of(worker: &str) -> String {
    format!("./worker-{BUILD}/{worker}_loader.js")
}

/// Each has an address of its own. WebKit lets two workers share one download, and then leaves the second
/// without the service worker, and so without its files.
pub fn start(url: &str) -> Result<web_sys::Worker, JsValue> {
    web_sys::Worker::new(&format!("{url}?{}", (js_sys::Math::random() * 1e9) as u32))
}

pub type RunId = u32;

#[derive(Serialize, Deserialize)]
pub enum Request {
    // The page sends these to the lead.
    Fit(Order),
    Cancel(RunId),
    // The lead sends these to a helper.
    Join(RunId, Spec),
    Perform(RunId, Vec<Job>),
    Leave(RunId),
    // The page sends this to a worker of its pool.
    Analyse(Task),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub run: RunId,
    pub spec: Spec,
    pub wanted: Wanted,
    /// The lead counts as one.
    pub n_workers: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Wanted {
    Findings,
    Gallery,
    /// These findings of an earlier fit, with the leave-one-out score of its draws added.
    Score(Box<Findings>, Points),
    /// For `Client::film` alone.
    Film,
}

#[derive(Serialize, Deserialize)]
pub enum Product {
    Report(Box<Report>),
    Film(Film),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// A worker hears nothing until it has said this.
    Ready(Vec<MethodCard>),
    News(RunId, News),
    Finished(RunId, Result<Product, Failure>),
    Cancelled(RunId),
    Performed(RunId, Done),
    Analysed(Finding),
    /// The worker is of no further use, and this tells the user why.
    Broken(String),
}

/// What a fit tells of itself while it runs.
#[derive(Serialize, Deserialize)]
pub enum News {
    Progress(Progress),
    /// Some equal-weight draws of the parameters, and how long the fit has run.
    Glimpse {
        draws: Points,
        seconds: f64,
    },
}

/// A message for `postMessage`, and the buffers in it that are handed over without a copy.
pub struct Parcel {
    pub message: Array,
    pub moved: Array,
}

/// Postcard's bytes mean nothing to another build, so the build id travels outside them.
pub fn pack(message: &impl Serialize) -> Parcel {
    let bytes = Uint8Array::from(&postcard::to_vec(message).expect("messages are plain data")[..]);
    Parcel { message: Array::of2(&BUILD.into(), &bytes), moved: Array::of1(&bytes.buffer()) }
}

/// The bytes of a parcel's message. Here and below, an error is a cause for `crash`.
pub fn open(message: JsValue) -> Result<Vec<u8>, String> {
    let message = (message.dyn_into::<Array>().ok().filter(|message| message.get(0) == BUILD))
        .ok_or("Credence has been updated since this page was loaded. Reload the page.")?;
    Ok(Uint8Array::from(message.get(1)).to_vec())
}

pub fn unpack<T: DeserializeOwned>(bytes: Vec<u8>) -> Result<T, String> {
    postcard::from_bytes(&bytes).map_err(|error| error.to_string())
}

pub fn crash(cause: &str) -> String {
    format!(
        "The fit broke off, through a fault in Credence or a lack of memory. Your model and data are \
         intact, so you can run again, perhaps with another method. ({cause})"
    )
}
