//! A small fit that a new worker runs until it is wanted. A browser compiles each function when it is first
//! called and optimises it once it is busy, which takes as long as a short fit does.

use super::pacer::Pacer;
use crate::infer::{Host, Progress};
use crate::project::Fit;
use crate::project::examples::EXAMPLES;
use futures::FutureExt;
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use gloo_timers::future::TimeoutFuture;
use std::rc::Rc;

/// How long a request may have to wait for it.
const PERIOD_MS: f64 = 2.0;

/// It ends by itself, or when it is aborted.
pub fn begin() -> AbortHandle {
    let (work, handle) = abortable(async {
        // A request that is already waiting goes first.
        TimeoutFuture::new(0).await;
        let mut fit = Fit::new(EXAMPLES[0].project().spec(0), Rc::new(Pacer::every(PERIOD_MS)), || 0.0)?;
        fit.advance(false).await
    });
    wasm_bindgen_futures::spawn_local(work.map(drop));
    handle
}

impl Host for Pacer {
    fn pause(&self, _: &dyn Fn() -> Progress) -> Option<LocalBoxFuture<'static, ()>> {
        self.pause()
    }
}
