//! Giving work to a newly loaded page.

use crate::driver::{Browser, Site};
use credence::project::{NamedModel, Project, Spec};
use serde_json::Value;
use std::time::Instant;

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

/// The result, which must be `ok`.
pub fn fit(browser: &Browser, site: &Site, spec: Spec, n_workers: usize) -> Value {
    let Spec { text, tables, settings, .. } = spec;
    let project =
        Project { models: vec![NamedModel::new("Model", &text)], tables, settings, ..Project::default() };
    let done = "document.querySelector('#summary') && document.documentElement.dataset.fit !== 'running'";
    open(browser, site, n_workers, "project.json", &project.to_file(), done);
    let result: Value = serde_json::from_slice(&browser.download("Download result (JSON)")).unwrap();
    assert_eq!(result["status"], "ok", "{}", result["warnings"]);
    result
}
