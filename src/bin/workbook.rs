//! The worker that reads workbooks, and text that is long enough to hold up the page. The page loads it
//! only when it is given such a file.
//!
//! It posts null when it is ready. It then takes the options and the file, and answers with an `Opened`.

use credence::data::open_file;
use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let listener = EventListener::new(&scope.clone(), "message", {
        let scope = scope.clone();
        move |event| {
            let request: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            let [options, file] = [0, 1].map(|idx| request.get(idx).unchecked_into::<Uint8Array>().to_vec());
            let options = postcard::from_bytes(&options).expect("the page is of the same build");
            let opened = postcard::to_stdvec(&open_file(&file, &options)).expect("a table is plain data");
            let reply = Uint8Array::from(&opened[..]);
            scope
                .post_message_with_transfer(&reply, &Array::of1(&reply.buffer()))
                .expect("bytes can be sent");
        }
    });
    listener.forget();
    scope.post_message(&JsValue::NULL).expect("null can be sent");
}
