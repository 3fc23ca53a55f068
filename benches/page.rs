//! Giving work to a newly loaded page.

use crate::driver::{Browser, Site};
use credence::project::{MAX_LINK_LENGTH, NamedModel, Project, Spec};
use serde_json::Value;
use std::time::{Duration, Instant};

pub const IS_FITTED: &str =
    "document.querySelector('#summary') && document.documentElement.dataset.fit !== 'running'";

/// Gives the page a file through its own picker, and returns the milliseconds until it shows `done`.
pub fn give(browser: &Browser, name: &str, text: &str, done: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let start = Instant::now();
    browser.upload("#data input[type=file]", folder.path().join(name));
    browser.wait_until(done);
    1e3 * start.elapsed().as_secs_f64()
}

/// The first fit of a new browser profile, from a link if it fits in one. Its result must be `ok`.
pub fn fit(site: &Site, spec: Spec, n_workers: usize) -> (Value, Browser) {
    let Spec { text, tables, settings, .. } = spec;
    let project =
        Project { models: vec![NamedModel::new("Model", &text)], tables, settings, ..Project::default() };
    let (browser, link) = (Browser::new(), project.to_link(&format!("{}?workers={n_workers}", site.url())));
    // A browser that has just started is busy with itself.
    std::thread::sleep(Duration::from_secs(1));
    if link.len() <= MAX_LINK_LENGTH {
        browser.open(&link);
        browser.wait_until(IS_FITTED);
    } else {
        browser.open(&format!("{}?workers={n_workers}#/workbench?new", site.url()));
        browser.wait_until("document.querySelector('#method-name option')");
        give(&browser, "project.json", &project.to_file(), IS_FITTED);
    }
    (result(&browser), browser)
}

/// The same fit once more in that tab, by when the browser has compiled the code.
pub fn fit_again(browser: &Browser) -> Value {
    browser.click_button("Run");
    browser.wait_until(IS_FITTED);
    result(browser)
}

fn result(browser: &Browser) -> Value {
    let result: Value = serde_json::from_slice(&browser.download("Download result (JSON)")).unwrap();
    assert_eq!(result["status"], "ok", "{}", result["warnings"]);
    result
}
