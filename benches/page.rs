//! Giving work to a newly loaded page.

use crate::driver::{Browser, Site};
use credence::project::{MAX_LINK_LENGTH, NamedModel, Project, Spec};
use serde_json::Value;
use std::time::{Duration, Instant};

/// Gives the page a file through its own picker, and returns once the page has shown `done`.
pub fn open(browser: &Browser, site: &Site, n_workers: usize, name: &str, text: &str, done: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    browser.open("about:blank");
    browser.open(&format!("{}?workers={n_workers}#/workbench?new", site.url()));
    browser.wait_until("document.querySelector('#method-name option')");
    let start = Instant::now();
    browser.upload("#data input[type=file]", folder.path().join(name));
    browser.wait_until(done);
    start.elapsed().as_secs_f64()
}

/// The first fit of a new browser profile, from a link if it fits in one. Its result must be `ok`.
pub fn fit(site: &Site, spec: Spec, n_workers: usize) -> (Value, Browser) {
    let Spec { text, tables, settings, .. } = spec;
    let project =
        Project { models: vec![NamedModel::new("Model", &text)], tables, settings, ..Project::default() };
    let (browser, link) = (Browser::new(), project.to_link(&format!("{}?workers={n_workers}", site.url())));
    // A browser that has just started is busy with itself.
    std::thread::sleep(Duration::from_secs(1));
    let done = "document.querySelector('#summary') && document.documentElement.dataset.fit !== 'running'";
    if link.len() <= MAX_LINK_LENGTH {
        browser.open(&link);
        browser.wait_until(done);
    } else {
        open(&browser, site, n_workers, "project.json", &project.to_file(), done);
    }
    let result: Value = serde_json::from_slice(&browser.download("Download result (JSON)")).unwrap();
    assert_eq!(result["status"], "ok", "{}", result["warnings"]);
    (result, browser)
}
