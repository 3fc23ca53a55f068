//! Lets a busy worker read its messages.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use js_sys::{Date, Promise};
use std::cell::Cell;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

/// Says yes at most once in each period.
pub struct Throttle {
    period_ms: f64,
    last_ms: Cell<f64>,
}

impl Throttle {
    pub fn new(period_ms: f64) -> Self {
        Self { period_ms, last_ms: Cell::new(Date::now()) }
    }

    pub fn is_due(&self) -> bool {
        let now = Date::now();
        // The system's clock may have been set back.
        let is_due = (now - self.last_ms.get()).abs() >= self.period_ms;
        if is_due {
            self.last_ms.set(now);
        }
        is_due
    }
}

pub struct Pacer {
    throttle: Throttle,
    /// A message to oneself comes back at once, where a timer would be held for 4 ms or more.
    channel: MessageChannel,
}

impl Pacer {
    pub fn new() -> Self {
        Self::every(20.0)
    }

    pub fn every(period_ms: f64) -> Self {
        Self {
            throttle: Throttle::new(period_ms),
            channel: MessageChannel::new().expect("workers have channels"),
        }
    }

    /// A turn of the event loop, if one is due.
    pub fn pause(&self) -> Option<LocalBoxFuture<'static, ()>> {
        self.throttle.is_due().then(|| {
            let turn = Promise::new(&mut |resolve, _| self.channel.port1().set_onmessage(Some(&resolve)));
            self.channel.port2().post_message(&JsValue::NULL).expect("null can be cloned");
            JsFuture::from(turn).map(drop).boxed_local()
        })
    }
}

impl Drop for Pacer {
    fn drop(&mut self) {
        self.channel.port1().close();
    }
}
