//! Fits the home page's example in a worker that runs the page's own module.
//!
//! That module holds the compiler and the engine already, so a first visit does not wait for the far larger
//! worker that makes every other fit. This one is built to be small and not fast, and gives the same bits.

use super::line::{Line, Mishap, post};
use super::peer::NOT_STARTED;
use super::{answer, protocol};
use crate::infer::{Host, Inference, Progress};
use crate::project::examples::EXAMPLES;
use crate::project::runs::Fitted;
use crate::project::{Fit, Spec};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use js_sys::{Array, Date};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Url, Worker, WorkerOptions, WorkerType};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static GLUE_URL: String;
}

fn spec() -> Spec {
    EXAMPLES[0].project().spec(0)
}

/// The page's end.
pub async fn fit() -> Result<Fitted, String> {
    let describe = |mishap| match mishap {
        Mishap::NotLoaded => NOT_STARTED.to_owned(),
        Mishap::Crashed(cause) => protocol::crash(&cause),
    };
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let url = GLUE_URL.with(|glue| Url::new_with_base("example.js", glue));
    let worker = url.and_then(|url| Worker::new_with_options(&url.href(), &options));
    let line = Line::new(worker).map_err(describe)?;
    // It is sent compiled, so that it is neither fetched nor compiled again.
    post(&line.worker, &wasm_bindgen::module(), &Array::new());
    let spec = spec();
    let model = Rc::new(spec.compile().map_err(|failure| failure.describe(&spec.text))?);
    Ok(Fitted { spec, x: None, model, report: line.hear_last().await.map_err(describe)? })
}

/// The worker's end.
pub fn serve() {
    let start = |model, settings: &_| Inference::automatic(model, settings, Rc::new(Alone));
    let fit = Fit::started_by(start, spec(), || Date::now() / 1000.0);
    let report = fit.and_then(|mut fit| fit.advance(true).now_or_never().expect("it never pauses"));
    answer(&report.expect("the example can be fitted"));
}

struct Alone;

impl Host for Alone {
    fn pause(&self, _: &dyn Fn() -> Progress) -> Option<LocalBoxFuture<'static, ()>> {
        None
    }
}
