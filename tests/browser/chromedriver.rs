//! The chromedriver process, and the commands that it adds to WebDriver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use axum::http::Method;
use fantoccini::wd::WebDriverCompatibleCommand;
use serde_json::Value;
use url::{ParseError, Url};

/// A running chromedriver, which is killed when this is dropped.
pub struct Chromedriver(Child);

impl Chromedriver {
    /// Starts the program on PATH, with `scratch` for its temporary files, and returns its address too.
    pub fn start(scratch: &Path, patience: Duration) -> (Self, String) {
        // Letting it choose the port leaves no moment in which a parallel test could take the same one.
        let child = Command::new("chromedriver")
            .arg("--port=0")
            .env("TMPDIR", scratch)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut driver = Self(child.expect("chromedriver should be on PATH; scripts/test installs it"));
        let output = BufReader::new(driver.0.stdout.take().expect("a piped output"));
        let (sender, receiver) = mpsc::sync_channel(1);
        // The thread reads to the end, because a full or closed pipe would stop the driver.
        thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                if let Some((_, port)) = line.split_once("started successfully on port ") {
                    sender.try_send(format!("http://127.0.0.1:{}", port.trim_end_matches('.'))).ok();
                }
            }
        });
        let address = receiver.recv_timeout(patience).expect("chromedriver should announce its port");
        (driver, address)
    }
}

impl Drop for Chromedriver {
    fn drop(&mut self) {
        // These fail only if the process has already gone.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A command outside the WebDriver standard, posted to `path` within the session.
#[derive(Debug)]
pub struct Extension {
    pub path: &'static str,
    pub body: Value,
}

impl WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (Method, Option<String>) {
        (Method::POST, Some(self.body.to_string()))
    }
}
