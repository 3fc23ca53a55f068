//! A synchronous harness that drives a browser through WebDriver, as a user would.
//!
//! Methods wait for what they need, and panic with the page's text and errors if it never comes.
//! Declare this as `pub mod driver`, so that the methods one target leaves unused are not dead code.

// Explicit paths let a benchmark include this file from another folder.
#[path = "emulation.rs"]
mod emulation;
#[path = "engine.rs"]
mod engine;
#[path = "pointer.rs"]
mod pointer;
#[path = "site.rs"]
mod site;

use std::cell::RefCell;
use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use fantoccini::elements::{Element, ElementRef};
use fantoccini::error::CmdError;
use fantoccini::key::Key;
use fantoccini::wd::WindowHandle;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

pub use emulation::Preference;
use engine::Launch;
pub use engine::{Ability, Engine};
pub use site::Site;

/// This is long because fits share a few cores with the other tests.
const PATIENCE: Duration = Duration::from_secs(120);
/// A page that has hung must not hold up the report of the failure or the cleaning up.
const LAST_WORDS: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// The key under which WebDriver passes an element to or from a script.
const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";

const FIND_BUTTON: &str = r#"
    const name = (button) => (button.ariaLabel ?? button.textContent).trim().replace(/\s+/g, " ");
    const reach = document.querySelector("dialog[open]") ?? document;
    return [...reach.querySelectorAll("button, summary, a[href], [role=button], [role=tab]")].find(
        (button) => name(button) === arguments[0] && button.checkVisibility() && !button.matches(":disabled"));
"#;

/// A driver chooses an option without aiming at it.
const WATCH_CLICK: &str = "window.isMissed = !arguments[0].matches('option'); arguments[0].addEventListener('click', () => window.isMissed = false, { once: true })";

/// Yew spreads a long render over several timers, so this waits for one that nothing holds up.
const AFTER_CLICK: &str = "(async () => {
    for (let turn = 0; turn < 20; turn++) {
        const start = performance.now();
        await new Promise(done => setTimeout(done));
        if (turn > 0 && performance.now() - start < 16) break;
    }
    return window.isMissed;
})()";

const WATCH: &str = "async holds => {
    for (const end = Date.now() + 1000; Date.now() < end; await new Promise(done => setTimeout(done, 15)))
        if (await holds().catch(() => false)) return true;
    return Boolean(await holds());
}";

/// WebKit's driver would run the lines and cells together.
const VISIBLE_TEXT: &str =
    r"return arguments[0].innerText.replace(/\s*\n\s*/g, '\n').replace(/[\t\xa0]/g, ' ').trim()";

const SET_VALUE: &str = r#"
    const [field, text] = arguments;
    field.value = text;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
"#;

const DROP_FILE: &str = r#"
    const [target, name, bytes] = arguments;
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    const isTaken = type => !target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    isTaken("dragenter");
    if (!isTaken("dragover")) throw Error("the page takes no drop there");
    isTaken("drop");
"#;

/// Firefox's `ClipboardEvent` ignores the data that it is made with.
const PASTE: &str = r#"
    const value = new DataTransfer();
    value.setData("text/plain", arguments[0]);
    const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true });
    document.activeElement.dispatchEvent(Object.defineProperty(event, "clipboardData", { value }));
"#;

/// A browser with a profile and a download folder of its own, all of which go when it is dropped.
pub struct Browser {
    client: Client,
    runtime: Runtime,
    engine: Engine,
    /// Chromium's driver gives out each only once, so they are kept here.
    errors: RefCell<Vec<String>>,
    downloads: PathBuf,
    // Fields drop in order, and the processes must end before their folder goes.
    _launch: Launch,
    _scratch: TempDir,
}

impl Default for Browser {
    fn default() -> Self {
        Self::new()
    }
}

impl Browser {
    /// Starts the browser that CREDENCE_BROWSER names.
    pub fn new() -> Self {
        Self::of(Engine::chosen())
    }

    /// Starts a browser with a laptop's screen.
    pub fn of(engine: Engine) -> Self {
        let scratch = TempDir::new().expect("a temporary folder");
        let downloads = scratch.path().join("downloads");
        fs::create_dir(&downloads).expect("a download folder");

        let launch = engine.launch(scratch.path(), &downloads);
        poll(|| TcpStream::connect(&launch.address)).expect("the driver should listen");
        let mut capabilities = launch.capabilities.as_object().cloned().unwrap_or_default();
        capabilities.insert("timeouts".into(), json!({ "script": PATIENCE.as_millis() }));
        let runtime = Builder::new_current_thread().enable_all().build().expect("a runtime");
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let address = format!("http://{}", launch.address);
        let client = runtime.block_on(builder.capabilities(capabilities).connect(&address));
        let (client, errors) = (client.expect("the browser should start"), RefCell::default());

        let browser = Self { client, runtime, engine, errors, downloads, _launch: launch, _scratch: scratch };
        browser.resize(1280, 800);
        if engine == Engine::Chromium {
            let behaviour = json!({ "behavior": "allow", "downloadPath": browser.downloads });
            browser.devtools("Browser.setDownloadBehavior", behaviour);
        }
        browser
    }

    pub fn can(&self, ability: Ability) -> bool {
        self.engine.can(ability)
    }

    /// Goes to `url`. As in the address bar, a change after the `#` alone does not reload the page.
    pub fn open(&self, url: &str) {
        self.must(&format!("open {url}"), self.client.goto(url));
        // WebKit's driver may answer while a long page is still being read.
        self.wait_until("document.readyState === 'complete'");
    }

    /// Firefox's driver would make it a forced reload, which goes round the service worker.
    pub fn reload(&self) {
        self.run_script("window.isLeft = true; setTimeout(() => location.reload())");
        self.wait_until("!window.isLeft && document.readyState === 'complete'");
    }

    pub fn back(&self) {
        self.must("go back", self.client.back());
    }

    pub fn forward(&self) {
        self.must("go forward", self.client.forward());
    }

    pub fn address(&self) -> String {
        plain(&self.eval("location.href"))
    }

    /// The tab that commands go to.
    pub fn tab(&self) -> WindowHandle {
        self.must("find the tab", self.client.window())
    }

    /// Opens a blank tab of the same profile and switches to it. Its size is the browser's choice.
    pub fn new_tab(&self) -> WindowHandle {
        let tab = self.must("open a tab", self.client.new_window(true)).handle;
        self.switch_to(&tab);
        tab
    }

    pub fn switch_to(&self, tab: &WindowHandle) {
        self.must("switch tabs", self.client.switch_to_window(tab.clone()));
    }

    /// Switch to another tab afterwards.
    pub fn close_tab(&self) {
        self.must("close the tab", self.client.close_window());
    }

    /// Sends later commands to the page's first frame.
    pub fn enter_frame(&self) {
        self.with_element("enter", "iframe", async |frame| frame.enter_frame().await);
    }

    /// Clicks the visible, enabled button, tab, summary or link whose `aria-label` or whole text is `name`.
    pub fn click_button(&self, name: &str) {
        self.retry(&format!("click the button {name:?}"), || {
            let found = self.attempt(self.client.execute(FIND_BUTTON, vec![name.into()]))?;
            let id = found[ELEMENT_KEY].as_str().ok_or("no visible, enabled button has that name")?;
            self.hit(Element::from_element_id(self.client.clone(), ElementRef::from(id.to_owned())))
        });
    }

    /// Clicks the first element that matches `css`.
    pub fn click(&self, css: &str) {
        self.retry(&format!("click {css}"), || self.hit(self.attempt(self.client.find(Locator::Css(css)))?));
    }

    fn hit(&self, element: Element) -> Result<(), String> {
        self.attempt(self.client.execute(WATCH_CLICK, vec![json!(element)]))?;
        self.attempt(self.click_in_view(element))?;
        // The page may move between the driver's aim and its click. One that is left has no answer.
        match self.attempt(self.evaluate(AFTER_CLICK)) {
            Ok(Value::Bool(true)) => Err("the click missed".into()),
            _ => Ok(()),
        }
    }

    /// Replaces a field's value at a stroke, as pasting would, and fires `input` and `change`.
    pub fn set_value(&self, css: &str, text: &str) {
        self.with_element("set the value of", css, async |field| {
            self.client.execute(SET_VALUE, vec![json!(field), json!(text)]).await
        });
    }

    /// Presses `keys` in an element. They may include the characters of `fantoccini::key::Key`.
    pub fn type_into(&self, css: &str, keys: &str) {
        // Firefox's driver does not take a line feed for Enter.
        let keys = &keys.replace('\n', &Key::Enter);
        self.with_element("type into", css, async |element| element.send_keys(keys).await);
    }

    /// Chooses the file at `path` in a file input, which may be hidden.
    pub fn upload(&self, css: &str, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let path = path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        self.type_into(css, &path.to_string_lossy());
    }

    /// Drags a file with this name and content onto an element.
    pub fn drop_file(&self, css: &str, name: &str, bytes: &[u8]) {
        self.with_element("drop a file on", css, async |target| {
            self.client.execute(DROP_FILE, vec![json!(target), json!(name), json!(bytes)]).await
        });
    }

    /// Pastes text wherever the focus is.
    pub fn paste(&self, text: &str) {
        self.must("paste", self.client.execute(PASTE, vec![text.into()]));
    }

    /// The visible text of the first element that matches `css`.
    pub fn text(&self, css: &str) -> String {
        self.with_element("read", css, async |element| match self.engine {
            Engine::WebKit => Ok(plain(&self.client.execute(VISIBLE_TEXT, vec![json!(element)]).await?)),
            _ => element.text().await,
        })
    }

    /// The value of a JavaScript expression, awaited if it is a promise.
    pub fn eval(&self, expression: &str) -> Value {
        self.must(&format!("evaluate {expression}"), self.evaluate(expression))
    }

    /// Runs statements in the page, which its policy would not let it do itself.
    pub fn run_script(&self, script: &str) {
        self.must("run a script", self.client.execute(script, Vec::new()));
    }

    /// By the end of this, whatever was waiting for a frame has been drawn.
    pub fn await_frame(&self) {
        self.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }

    /// After a click, Firefox may hold the page where it is until the mouse moves.
    pub fn scroll_to_top(&self) {
        self.mouse_to((1.0, 1.0));
        self.wait_until("scrollTo(0, 0), scrollY === 0");
    }

    /// Waits for a JavaScript expression to be truthy. One that throws counts as not yet true.
    /// The page does most of the asking, since each command takes processor time from it.
    pub fn wait_until(&self, condition: &str) {
        let expression = format!("({WATCH})(async () => ({condition}))");
        self.retry(&format!("see {condition}"), || match self.attempt(self.evaluate(&expression))? {
            Value::Bool(true) => Ok(()),
            _ => Err("it stayed false".into()),
        });
    }

    /// Clicks the button of this name and returns the content of the file that it saves.
    pub fn download(&self, button: &str) -> Vec<u8> {
        let height = self.eval("innerHeight");
        self.click_button(button);
        let path = self.retry(&format!("download from {button:?}"), || {
            let entries = fs::read_dir(&self.downloads).expect("the download folder");
            let names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
            // A browser writes under a hidden or marked name, perhaps beside an empty file of the final one.
            let is_partial =
                |name: &str| name.starts_with('.') || name.ends_with("download") || name.ends_with(".part");
            let is_filled = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
            match names.as_slice() {
                [name] if !is_partial(&name.to_string_lossy()) && is_filled(&self.downloads.join(name)) => {
                    Ok(self.downloads.join(name))
                }
                _ => Err(format!("the download folder holds {names:?}")),
            }
        });
        let bytes = fs::read(&path).expect("the downloaded file");
        fs::remove_file(&path).expect("an empty folder for the next download");
        self.regain_height(&height);
        bytes
    }

    /// Saves the viewport as a PNG file, creating its folder if need be.
    pub fn screenshot(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let image = self.must("take a screenshot", self.client.screenshot());
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, image))
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }

    /// WebDriver scrolls an element only to the edge, where a sticky bar may cover it. The next try has it clear.
    #[expect(clippy::result_large_err, reason = "the error is fantoccini's")]
    async fn click_in_view(&self, element: Element) -> Result<(), CmdError> {
        let clicked = element.click().await;
        if clicked.is_err() {
            self.client
                .execute("arguments[0].scrollIntoView({ block: 'center' })", vec![json!(element)])
                .await?;
        }
        clicked
    }

    #[expect(clippy::result_large_err, reason = "the error is fantoccini's")]
    async fn evaluate(&self, expression: &str) -> Result<Value, CmdError> {
        self.client.execute(&format!("return ({expression});"), Vec::new()).await
    }

    /// Each try finds the element afresh, because a render may have replaced it.
    fn with_element<T>(&self, verb: &str, css: &str, act: impl AsyncFn(Element) -> Result<T, CmdError>) -> T {
        self.retry(&format!("{verb} {css}"), || {
            self.attempt(async { act(self.client.find(Locator::Css(css)).await?).await })
        })
    }

    fn retry<T>(&self, goal: &str, step: impl Fn() -> Result<T, String>) -> T {
        poll(step).unwrap_or_else(|reason| self.fail(goal, &reason))
    }

    fn must<T>(&self, goal: &str, command: impl Future<Output = Result<T, CmdError>>) -> T {
        self.attempt(command).unwrap_or_else(|reason| self.fail(goal, &reason))
    }

    fn attempt<T>(&self, command: impl Future<Output = Result<T, CmdError>>) -> Result<T, String> {
        self.within(PATIENCE, command)
    }

    fn within<T>(
        &self,
        limit: Duration,
        command: impl Future<Output = Result<T, CmdError>>,
    ) -> Result<T, String> {
        match self.runtime.block_on(async { timeout(limit, command).await }) {
            Ok(result) => result.map_err(|error| error.to_string()),
            Err(_) => Err("the browser did not answer".into()),
        }
    }

    fn fail(&self, goal: &str, reason: &str) -> ! {
        let page = self.within(LAST_WORDS, self.evaluate("document.body.innerText"));
        let page = page.map_or_else(|error| error, |text| plain(&text));
        let errors =
            self.within(LAST_WORDS, self.read_errors()).map_or_else(|error| error, |all| all.join("\n"));
        panic!(
            "{:?} could not {goal}: {reason}\n--- page ---\n{page}\n--- errors ---\n{errors}",
            self.engine
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // A panic here would hide a test's own, and killing the driver ends the browser in any case.
        self.within(LAST_WORDS, self.client.clone().close()).ok();
    }
}

/// Repeats the step until it succeeds or patience runs out.
fn poll<T, E>(step: impl Fn() -> Result<T, E>) -> Result<T, E> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match step() {
            Err(_) if Instant::now() < deadline => thread::sleep(POLL_INTERVAL),
            outcome => return outcome,
        }
    }
}

fn plain(text: &Value) -> String {
    text.as_str().unwrap_or_default().to_owned()
}
