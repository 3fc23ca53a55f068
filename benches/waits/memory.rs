//! The memory that the browser's tabs hold, workers included, as the system counts it.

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
    let (own, parent) = (std::process::id().to_string(), |pid: &&str| {
        Some(processes.iter().find(|found| found[0] == *pid)?[1])
    });
    let is_ours =
        |pid: &&str| std::iter::successors(Some(*pid), parent).take(10).any(|ancestor| ancestor == own);
    let all = processes.iter().filter(|words| words.contains(&"--type=renderer")).map(|words| words[0]);
    all.filter(is_ours).collect::<Vec<_>>().join(",")
}

fn ps(arguments: &[&str]) -> String {
    String::from_utf8_lossy(&Command::new("ps").args(arguments).output().unwrap().stdout).into_owned()
}
