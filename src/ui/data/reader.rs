//! The page's side of the worker in `bin/workbook.rs`.

use crate::data::{Opened, ReadError, ReadErrorKind};
use crate::ui::shared::Shared;
use crate::ui::state::data::{DataAction, Import, Stage, Upload};
use crate::ui::state::{Action, Dispatch};
use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::prelude::*;

const NOT_STARTED: &str = "The part of Credence that reads workbooks and large files could not be loaded. \
                           Check your connection and reload the page.";
const CRASHED: &str =
    "Reading broke off, most likely for lack of memory. Save just the data that you need, as CSV.";

/// Has a worker read the import for as long as it is pending.
#[hook]
pub fn use_reader(import: &Option<Shared<Import>>, dispatch: &Dispatch) {
    let dispatch = dispatch.clone();
    use_effect_with(import.clone().filter(|import| matches!(import.stage, Stage::Pending)), move |pending| {
        let reader = pending.clone().and_then(|import| {
            let upload = import.upload.clone();
            let finish = move |opened| {
                dispatch.dispatch(Action::Data(DataAction::FinishReading(import.clone(), opened)))
            };
            Reader::start(upload, finish.into())
        });
        move || drop(reader)
    });
}

/// Dropping it ends the worker, which frees its memory.
pub struct Reader {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Reader {
    pub fn start(upload: Upload, finish: Callback<Opened>) -> Option<Self> {
        let failure = |message| Opened::failed(ReadError::new(ReadErrorKind::NotText, message));
        let url = format!("./worker-{}/workbook_loader.js", option_env!("CREDENCE_BUILD").unwrap_or("dev"));
        let worker = Worker::new(&url).inspect_err(|_| finish.emit(failure(NOT_STARTED))).ok()?;
        let on_message = EventListener::new(&worker, "message", {
            let (worker, finish) = (worker.clone(), finish.clone());
            move |event| match event.unchecked_ref::<MessageEvent>().data().dyn_into::<Uint8Array>() {
                Ok(reply) => {
                    finish.emit(postcard::from_bytes(&reply.to_vec()).unwrap_or_else(|_| failure(CRASHED)))
                }
                Err(_) => {
                    let options = postcard::to_stdvec(&upload.options).expect("options are plain data");
                    let [options, file] =
                        [&options, &*upload.bytes].map(|bytes| Uint8Array::from(&bytes[..]));
                    worker
                        .post_message_with_transfer(&Array::of2(&options, &file), &Array::of1(&file.buffer()))
                        .expect("bytes can be sent");
                }
            }
        });
        let on_error = EventListener::new(&worker, "error", move |event| {
            let has_crashed =
                event.dyn_ref::<ErrorEvent>().is_some_and(|error| !error.message().contains("NetworkError"));
            finish.emit(failure(if has_crashed { CRASHED } else { NOT_STARTED }));
        });
        Some(Self { worker, _listeners: [on_message, on_error] })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
