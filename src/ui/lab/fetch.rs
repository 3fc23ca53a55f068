//! The site's own text files, such as those in its folder `labs`.

use crate::lab::options::is_id;
use crate::ui::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestCache, RequestInit, Response};

pub async fn fetch_lab(name: &str) -> Result<String, String> {
    let text = if is_id(name) { fetch(&format!("labs/{name}.md")).await? } else { None };
    text.ok_or_else(|| format!("This site has no lab called `{name}`."))
}

/// The names of the labs that the site lists.
pub async fn fetch_index() -> Result<Vec<String>, String> {
    let index = fetch("labs/index").await?.unwrap_or_default();
    Ok(index.lines().map(str::trim).filter(|name| is_id(name)).map(str::to_owned).collect())
}

/// None if there is no such file. The server is asked each time, so that an instructor's edits arrive.
pub async fn fetch(file: &str) -> Result<Option<String>, String> {
    let fetching = async {
        let request = RequestInit::new();
        request.set_cache(RequestCache::NoCache);
        let reply = window().fetch_with_str_and_init(&format!("./{file}"), &request);
        let reply: Response = JsFuture::from(reply).await?.unchecked_into();
        match reply.status() {
            200 => Ok(JsFuture::from(reply.text()?).await?.as_string()),
            404 => Ok(None),
            _ => Err(JsValue::NULL),
        }
    };
    fetching
        .await
        .map_err(|_| format!("`{file}` could not be loaded. Check your connection, and reload the page."))
}
