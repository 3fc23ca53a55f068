//! Reads workbooks, spectra, and text that is long enough to hold up the page, in the worker `bin/workbook.rs`.
//! That is loaded only when there is such a file.

use super::line::{Line, Mishap, post};
use super::{answer, protocol, scope};
use crate::data::spectrum::{Spectrum, read_spectra};
use crate::data::{Opened, ReadError, ReadErrorKind, ReadOptions, open_file};
use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

const NOT_STARTED: &str = "The part of Credence that reads workbooks, spectra and large files could not be \
                           loaded. Check your connection and try again.";
const CRASHED: &str =
    "Reading broke off, most likely for lack of memory. Save just the data that you need, as CSV.";

#[derive(Serialize, Deserialize)]
enum Wish {
    Table(ReadOptions),
    /// With the file's name.
    Spectra(String),
}

pub async fn table(bytes: &[u8], options: ReadOptions) -> Opened {
    let opened = read(Wish::Table(options), bytes).await;
    opened.unwrap_or_else(|message| Opened::failed(ReadError::new(ReadErrorKind::NotText, message)))
}

/// Every spectrum in the file.
pub async fn spectra(bytes: &[u8], file_name: &str) -> Result<Vec<Spectrum>, String> {
    read(Wish::Spectra(file_name.to_owned()), bytes).await?
}

async fn read<T: DeserializeOwned>(wish: Wish, bytes: &[u8]) -> Result<T, String> {
    let reading = async {
        let mut line = Line::new(protocol::start(&protocol::url_of("workbook")))?;
        line.hear::<()>().await.map_err(|_| Mishap::NotLoaded)?;
        let wish = postcard::to_vec(&wish).expect("a wish is plain data");
        let [wish, file] = [&wish, bytes].map(Uint8Array::from);
        post(&line.worker, &Array::of2(&wish, &file), &Array::of1(&file.buffer()));
        line.hear_last().await
    };
    reading.await.map_err(|mishap| match mishap {
        Mishap::NotLoaded => NOT_STARTED.to_owned(),
        Mishap::Crashed(cause) => format!("{CRASHED} ({cause})"),
    })
}

/// The worker's end. Its first answer is empty, and says that it is listening.
pub fn serve() {
    let listener = EventListener::new(&scope(), "message", |event| {
        let request: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let bytes = |idx| request.get(idx).unchecked_into::<Uint8Array>().to_vec();
        // The file is dropped before the answer is packed, which can then have its room.
        match postcard::from_bytes(&bytes(0)).expect("the page is of the same build") {
            Wish::Table(options) => {
                let opened = open_file(&bytes(1), &options);
                answer(&opened);
            }
            Wish::Spectra(name) => answer(&read_spectra(&bytes(1), &name).map_err(|error| error.to_string())),
        }
    });
    listener.forget();
    answer(&());
}
