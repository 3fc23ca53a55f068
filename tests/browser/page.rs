//! The workbench as the tests use it.

use crate::driver::{Browser, Engine, Site};
use credence::project::Project;
use credence::project::examples::EXAMPLES;
use serde_json::Value;
use std::ops::Deref;
use std::sync::LazyLock;

pub const MODEL: &str = "textarea[aria-label=Model]";

/// It is not kept for use offline, as on a host without HTTPS, which saves a third of a test. A `Host` is.
static SITE: LazyLock<Site> =
    LazyLock::new(|| Site::with_script("dist", "delete Navigator.prototype.serviceWorker"));

pub fn home() -> String {
    SITE.url()
}

pub fn blank_page() -> String {
    SITE.blank_url()
}

pub fn workbench() -> String {
    home() + "#/workbench"
}

/// The first example, to be fitted by this method.
pub fn example(method: &str) -> Project {
    let mut project = EXAMPLES[0].project();
    project.settings.method = method.to_owned();
    project
}

pub struct Page(Browser);

impl Deref for Page {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.0
    }
}

impl Page {
    /// Opens the address in a fresh profile.
    pub fn at(url: &str) -> Self {
        Self::in_browser(Engine::chosen(), url)
    }

    pub fn in_browser(engine: Engine, url: &str) -> Self {
        let page = Self(Browser::of(engine));
        page.open(url);
        page
    }

    /// The workbench, once its example has been fitted.
    pub fn first_visit() -> Self {
        let page = Self::at(&workbench());
        page.settles_as("done");
        page
    }

    /// Loads the address anew, even if it differs from the present one only after the `#`.
    pub fn load(&self, url: &str) {
        self.open("about:blank");
        self.open(url);
    }

    /// Waits for a field to have this value.
    pub fn holds(&self, css: &str, value: &str) {
        self.wait_until(&format!("document.querySelector({css:?}).value === {value:?}"));
    }

    pub fn settles_as(&self, status: &str) {
        self.wait_until("document.documentElement.dataset.fit !== 'running'");
        assert_eq!(self.eval("document.documentElement.dataset.fit"), status, "{}", self.text("body"));
    }

    pub fn shows(&self, css: &str, text: &str) {
        self.wait_until(&format!("document.querySelector({css:?}).textContent.includes({text:?})"));
    }

    pub fn value(&self, css: &str) -> String {
        let value = self.eval(&format!("document.querySelector({css:?}).value"));
        value.as_str().expect("a field").to_owned()
    }

    pub fn drop_data(&self, name: &str, bytes: &[u8]) {
        self.drop_file("main", name, bytes);
        self.shows("#data", name);
    }

    pub fn choose_method(&self, method: &str) {
        self.click(&format!("#method-name option[value={method}]"));
    }

    pub fn run(&self) -> Value {
        self.click_button("Run");
        self.result()
    }

    /// The result of the fit under way, without the one field that may differ between reruns.
    pub fn result(&self) -> Value {
        self.settles_as("done");
        let bytes = self.download("Download result (JSON)");
        let mut result: Value = serde_json::from_slice(&bytes).expect("the result is JSON");
        result["seconds"].take();
        result
    }

    pub fn link(&self) -> String {
        self.click_button("Share");
        self.shows(".share", "contains your data");
        let link = self.value(".share input");
        self.click("dialog[open] .actions button");
        link
    }

    pub fn assert_no_errors(&self) {
        assert_eq!(self.console_errors(), Vec::<String>::new());
    }
}
