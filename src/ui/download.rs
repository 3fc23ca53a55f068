//! Saving a file from the page.

use gloo_file::{Blob, ObjectUrl};
use gloo_timers::callback::Timeout;
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use web_sys::HtmlAnchorElement;

/// Offers the bytes to the user as a file.
pub fn download(name: &str, mime: &str, bytes: &[u8]) {
    download_blob(name, Blob::new_with_options(bytes, Some(mime)));
}

/// The same for a file that takes long to write. The page has a turn after each part.
pub async fn download_in_parts(name: &str, mime: &str, parts: &mut dyn Iterator<Item = Vec<u8>>) {
    let mut whole = Vec::new();
    for part in parts {
        whole.extend(part);
        TimeoutFuture::new(0).await;
    }
    download(name, mime, &whole);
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
