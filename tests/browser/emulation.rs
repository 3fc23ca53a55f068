//! What WebDriver has no standard command for, done in each browser's own way.

use axum::http::Method;
use fantoccini::wd::WebDriverCompatibleCommand;
use serde_json::{Value, json};
use url::{ParseError, Url};

use super::{Browser, Engine, plain};

/// What a user may have asked of the system.
#[derive(Clone, Copy, PartialEq)]
pub enum Preference {
    None,
    Dark,
    LessMotion,
}

impl Browser {
    /// Gives the page this size in CSS pixels. WebKitGTK's window is never narrower than its toolbar, about 450.
    pub fn resize(&self, width: u32, height: u32) {
        match self.engine {
            Engine::Chromium => {
                let screen =
                    json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
                self.devtools("Emulation.setDeviceMetricsOverride", screen);
            }
            Engine::Firefox => {
                self.must("resize the window", self.client.set_window_size(width + 100, height + 200));
                self.in_firefox(&format!(
                    "gBrowser.selectedBrowser.style.cssText = 'width: {width}px; height: {height}px'"
                ));
                self.wait_until(&format!("innerWidth === {width}"));
            }
            Engine::WebKit => {
                const TOOLBAR: u32 = 38;
                self.must("resize the window", self.client.set_window_size(width.max(450), height + TOOLBAR));
                self.wait_until(&format!("innerWidth === {}", width.max(450)));
            }
        }
    }

    /// WebKitGTK's window lists each download, and takes the room for it from the page.
    pub(super) fn regain_height(&self, height: &Value) {
        if self.engine == Engine::WebKit {
            let lost = self.eval(&format!("{height} - innerHeight")).as_u64().unwrap_or_default();
            let (width, outer) = self.must("measure the window", self.client.get_window_size());
            self.must("resize the window", self.client.set_window_size(width as u32, (outer + lost) as u32));
        }
    }

    /// It needs `Ability::SetPreferences`.
    pub fn prefer(&self, preference: Preference) {
        let (is_dark, is_calm) = (preference == Preference::Dark, preference == Preference::LessMotion);
        let features = [
            ("prefers-color-scheme", if is_dark { "dark" } else { "light" }),
            ("prefers-reduced-motion", if is_calm { "reduce" } else { "no-preference" }),
        ];
        if self.engine == Engine::Firefox {
            self.set_in_firefox("layout.css.prefers-color-scheme.content-override", i32::from(!is_dark));
            self.set_in_firefox("ui.prefersReducedMotion", i32::from(is_calm));
        } else {
            let features = features.map(|(name, value)| json!({ "name": name, "value": value }));
            self.devtools("Emulation.setEmulatedMedia", json!({ "features": features }));
        }
        for (name, value) in features {
            self.wait_until(&format!("matchMedia('({name}: {value})').matches"));
        }
    }

    /// Sets the quota of the open page's host, before it has stored anything. It needs `Ability::LimitStorage`.
    pub fn limit_storage(&self, kilobytes: i32) {
        if self.engine == Engine::Firefox {
            self.set_in_firefox("dom.quotaManager.temporaryStorage.fixedLimit", kilobytes);
            // The limit is read as storage starts.
            self.in_firefox(
                "Services.prefs.setBoolPref('dom.quotaManager.testing', true);
                 return new Promise(done => Services.qms.reset().callback = () => done())",
            );
        } else {
            let quota = json!({ "origin": self.eval("location.origin"), "quotaSize": 1024 * kilobytes });
            self.devtools("Storage.overrideQuotaForOrigin", quota);
        }
    }

    /// Kills the tab's process, so that no handler runs. Switch to another tab afterwards. It needs `Ability::Crash`.
    pub fn crash_tab(&self) {
        let command =
            Extension { path: "goog/cdp/execute", body: json!({ "cmd": "Page.crash", "params": {} }) };
        let outcome = self.attempt(self.client.issue_cmd(command));
        assert!(outcome.as_ref().is_err_and(|error| error.contains("crash")), "{outcome:?}");
    }

    /// Every error so far: logged ones, uncaught exceptions, failed requests and policy violations. Only
    /// Chromium's driver has a log. In the others they are what recorder.js has seen in this tab.
    pub fn console_errors(&self) -> Vec<String> {
        self.must("read the console", self.read_errors())
    }

    #[expect(clippy::result_large_err, reason = "the error is fantoccini's")]
    pub(super) async fn read_errors(&self) -> Result<Vec<String>, fantoccini::error::CmdError> {
        if self.engine != Engine::Chromium {
            let noted = self.evaluate("JSON.parse(sessionStorage.errors ?? '[]')").await?;
            return Ok(noted.as_array().into_iter().flatten().map(plain).collect());
        }
        let log =
            self.client.issue_cmd(Extension { path: "se/log", body: json!({ "type": "browser" }) }).await?;
        let severe = log.as_array().into_iter().flatten().filter(|entry| entry["level"] == "SEVERE");
        self.errors.borrow_mut().extend(severe.map(|entry| plain(&entry["message"])));
        Ok(self.errors.borrow().clone())
    }

    /// Sends a command of the DevTools protocol, which only Chromium has.
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    fn set_in_firefox(&self, preference: &str, value: i32) {
        self.in_firefox(&format!("Services.prefs.setIntPref({preference:?}, {value})"));
    }

    /// Runs a script in Firefox's own window.
    fn in_firefox(&self, script: &str) {
        self.post("moz/context", json!({ "context": "chrome" }));
        self.must(script, self.client.execute(script, Vec::new()));
        self.post("moz/context", json!({ "context": "content" }));
    }

    pub(super) fn post(&self, path: &'static str, body: Value) -> Value {
        self.must(&format!("post {body} to {path}"), self.client.issue_cmd(Extension { path, body }))
    }
}

/// A command that fantoccini does not have, posted to `path` within the session.
#[derive(Debug)]
struct Extension {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (Method, Option<String>) {
        (Method::POST, Some(self.body.to_string()))
    }
}
