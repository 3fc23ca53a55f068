//! The memory that the browser's tabs hold, workers included, as the system counts it.

use std::collections::HashMap;
use std::iter::successors;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

/// The most by which the resident bytes grow during the work.
pub fn growth(work: impl FnOnce()) -> usize {
    let (pids, is_done) = (renderers(), AtomicBool::new(false));
    let resident = || {
        ps(&["-o", "rss=", "-p", &pids]).split_whitespace().flat_map(str::parse::<usize>).sum::<usize>() << 10
    };
    let before = resident();
    thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let mut most = before;
            while !is_done.load(Ordering::Relaxed) {
                most = most.max(resident());
                thread::sleep(Duration::from_millis(10));
            }
            most - before
        });
        work();
        is_done.store(true, Ordering::Relaxed);
        watcher.join().unwrap()
    })
}

/// The ids, parted by commas, of the renderers that descend from this process.
fn renderers() -> String {
    let listing = ps(&["-A", "-ww", "-o", "pid=,ppid=,args="]);
    let processes: Vec<Vec<&str>> = listing.lines().map(|line| line.split_whitespace().collect()).collect();
    let parents: HashMap<&str, &str> = processes.iter().map(|words| (words[0], words[1])).collect();
    let own = std::process::id().to_string();
    let mut found = Vec::new();
    for words in processes.iter().filter(|words| words.contains(&"--type=renderer")) {
        // On some systems the first process is its own parent.
        let mut ancestors = successors(Some(words[0]), |pid| parents.get(pid).copied()).take(10);
        if ancestors.any(|pid| pid == own) {
            found.push(words[0]);
        }
    }
    found.join(",")
}

fn ps(arguments: &[&str]) -> String {
    String::from_utf8_lossy(&Command::new("ps").args(arguments).output().unwrap().stdout).into_owned()
}
