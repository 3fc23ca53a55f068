//! A whole analysis on threads, each of which stands in for one of the browser's workers.

use super::{Analysis, Known, Study};
use std::sync::Mutex;

/// Runs every task to its end. The number of threads changes no bit.
pub fn analyse(study: &Study, n_threads: usize) -> Analysis {
    let known = Mutex::new(Known::default());
    let lock = || known.lock().expect("no thread panics while it holds the lock");
    loop {
        let analysis = Analysis::of(study, &lock());
        if analysis.wanted.is_empty() {
            return analysis;
        }
        let queue = Mutex::new(analysis.wanted.into_iter());
        let next = || queue.lock().expect("taking a task cannot panic").next();
        std::thread::scope(|scope| {
            for _ in 0..n_threads.max(1) {
                scope.spawn(|| {
                    while let Some(task) = next() {
                        let finding = task.perform();
                        lock().insert(task, finding);
                    }
                });
            }
        });
    }
}
