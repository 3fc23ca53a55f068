//! Saving a file from the page.

use gloo_file::{Blob, ObjectUrl};
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::HtmlAnchorElement;

/// Offers the bytes to the user as a file.
pub fn download(name: &str, mime: &str, bytes: &[u8]) {
    download_blob(name, Blob::new_with_options(bytes, Some(mime)));
}

pub fn download_blob(name: &str, blob: Blob) {
    let element = web_sys::window().and_then(|window| window.document()?.create_element("a").ok());
    let Some(link) = element.map(JsCast::unchecked_into::<HtmlAnchorElement>) else { return };
    let url = ObjectUrl::from(blob);
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // Some browsers read the address only once the user has agreed to the download.
    Timeout::new(60_000, move || drop(url)).forget();
}
