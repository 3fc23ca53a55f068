//! A copy of the built site, which a test can change as its host would.

use crate::driver::Site;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};
use tempfile::TempDir;

pub const LAB: &str = include_str!("../fixtures/lab-1.md");

pub struct Host {
    pub site: Site,
    folder: TempDir,
}

impl Host {
    pub fn new() -> Self {
        Self::with_script("")
    }

    /// Its list of labs has one more, called `ours`.
    pub fn with_script(script: &str) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        copy_site(folder.path());
        let host = Self { site: Site::with_script(folder.path(), script), folder };
        host.put("labs/index", &(host.read("labs/index") + "ours\n"));
        host.put("labs/ours.md", LAB);
        host
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).expect("a file of the site")
    }

    /// Each version is dated a day after the last, since a server tells them apart only to the second.
    pub fn put(&self, file: &str, text: &str) {
        let path = self.path(file);
        let before = fs::metadata(&path).and_then(|file| file.modified()).unwrap_or(UNIX_EPOCH);
        fs::write(&path, text).expect("a file");
        let file = fs::File::options().write(true).open(path).expect("the file");
        file.set_modified(before + Duration::from_secs(86_400)).expect("a new date");
    }

    /// The paths, within the site, of the files whose names match the pattern.
    pub fn find(&self, pattern: &str) -> Vec<String> {
        let found =
            run(Command::new("find").args([".", "-type", "f", "-name", pattern]).current_dir(&self.folder));
        found.lines().map(|path| path.trim_start_matches("./").to_owned()).collect()
    }

    pub fn lab(&self) -> String {
        self.site.url() + "#/labs/ours"
    }
}

pub fn copy_site(folder: &Path) {
    run(Command::new("cp").args(["-R", "dist/."]).arg(folder));
}

/// Gives what it prints.
pub fn run(command: &mut Command) -> String {
    let output = command.output().expect("a program");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("text")
}
