//! The three browsers: how each is started, and the little that cannot be done in all of them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Engine {
    Chromium,
    Firefox,
    WebKit,
}

/// What WebDriver has no command for, or what a driver leaves out. Tests ask with `Browser::can`.
#[derive(Clone, Copy)]
pub enum Ability {
    /// WebKitGTK takes its theme and its wish for less motion from the desktop, and only as it starts.
    SetPreferences,
    /// WebKitGTK's driver has no touch pointer.
    Touch,
    /// WebKitGTK has no setting for the storage quota.
    LimitStorage,
    /// Only Chromium's driver has a command that kills a tab's process.
    Crash,
}

const CHROMIUM_FLAGS: [&str; 11] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    // Even a headless browser prepares its toolbars and a spare process, which takes as long as a short test.
    "--disable-features=InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,\
     WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton",
    // Containers often have too little shared memory for a browser.
    "--disable-dev-shm-usage",
    // The browser quits when this pipe closes, so it cannot outlive its driver.
    "--remote-debugging-pipe",
];

impl Engine {
    /// WebKitGTK runs only on Linux.
    pub const ALL: &[Self] = match cfg!(target_os = "linux") {
        true => &[Self::Chromium, Self::Firefox, Self::WebKit],
        false => &[Self::Chromium, Self::Firefox],
    };

    /// The one that CREDENCE_BROWSER names, or else Chromium.
    pub fn chosen() -> Self {
        let Ok(name) = std::env::var("CREDENCE_BROWSER") else { return Self::Chromium };
        let found =
            Self::ALL.iter().copied().find(|engine| format!("{engine:?}").eq_ignore_ascii_case(&name));
        found.expect("CREDENCE_BROWSER should be chromium, firefox or webkit")
    }

    pub fn can(self, ability: Ability) -> bool {
        match ability {
            Ability::SetPreferences | Ability::Touch | Ability::LimitStorage => self != Self::WebKit,
            Ability::Crash => self == Self::Chromium,
        }
    }

    /// Starts the driver that is on PATH. It and its browser keep their files in `scratch`.
    pub fn launch(self, scratch: &Path, downloads: &Path) -> Launch {
        let mut processes = Vec::new();
        let (mut driver, capabilities) = match self {
            Self::Chromium => chromium(scratch, downloads),
            Self::Firefox => firefox(downloads),
            Self::WebKit => webkit(scratch, downloads, &mut processes),
        };
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
        let address = free.expect("a free port");
        driver.arg(format!("--port={}", address.port())).env("TMPDIR", scratch).stdout(Stdio::null());
        processes.insert(0, Process::start(&mut driver));
        Launch { address: address.to_string(), capabilities, _processes: processes }
    }
}

/// A driver that will soon listen at `address`. It is killed when this is dropped.
pub struct Launch {
    pub address: String,
    pub capabilities: Value,
    _processes: Vec<Process>,
}

fn chromium(scratch: &Path, downloads: &Path) -> (Command, Value) {
    let mut flags = CHROMIUM_FLAGS.map(String::from).to_vec();
    flags.push(format!("--user-data-dir={}", scratch.join("profile").display()));
    // Chromium refuses to run its sandbox as root, and a new folder's owner tells who we are.
    if downloads.metadata().expect("the download folder's owner").uid() == 0 {
        flags.push("--no-sandbox".into());
    }
    let capabilities =
        json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "ALL" } });
    (Command::new("chromedriver"), capabilities)
}

fn firefox(downloads: &Path) -> (Command, Value) {
    let mut driver = Command::new("geckodriver");
    // Access to the browser's own window is the way to its preferences.
    driver.args(["--allow-system-access", "--websocket-port=0"]);
    let preferences = json!({
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
        "browser.download.alwaysOpenPanel": false,
        // Otherwise an SVG file is opened in a tab once it is saved.
        "browser.download.viewableInternally.enabledTypes": "",
        // Spare processes take longer to start than most tests take to run.
        "dom.ipc.processPrelaunch.enabled": false,
    });
    (driver, json!({ "moz:firefoxOptions": { "args": ["-headless"], "prefs": preferences } }))
}

/// WebKitGTK has no headless mode. Each has a screen of its own, so that none takes another's focus.
fn webkit(scratch: &Path, downloads: &Path, processes: &mut Vec<Process>) -> (Command, Value) {
    let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"];
    let mut screen = Process::start(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()));
    let number = BufReader::new(screen.0.stdout.as_mut().expect("a piped output")).lines().next();
    let number = number.and_then(Result::ok).expect("Xvfb should announce its display");
    processes.push(screen);
    let folders = format!("XDG_DOWNLOAD_DIR={:?}\n", downloads.display());
    fs::write(scratch.join("user-dirs.dirs"), folders).expect("room for the settings");
    let mut driver = Command::new("WebKitWebDriver");
    driver.env("DISPLAY", format!(":{number}")).env("GDK_BACKEND", "x11");
    driver.env("XDG_CONFIG_HOME", scratch).env("XDG_DATA_HOME", scratch);
    // With no graphics card, plain drawing is far quicker than an emulated one.
    driver.env("WEBKIT_DISABLE_COMPOSITING_MODE", "1").env("WEBKIT_SKIA_ENABLE_CPU_RENDERING", "1");
    (driver, json!({}))
}

struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        let child = command.stderr(Stdio::null()).spawn();
        let name = command.get_program().display();
        Self(
            child.unwrap_or_else(|error| {
                panic!("{name} should be on PATH; scripts/test installs it: {error}")
            }),
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the process has already gone.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
