//! Runs fits on threads, each of which stands in for one of the browser's workers.

use super::{Fit, Report, Spec};
use crate::infer::{Done, Failure, Host, Job, Progress, Site};
use crate::model::Target;
use futures::FutureExt;
use futures::channel::oneshot;
use futures::executor::block_on;
use futures::future::LocalBoxFuture;
use std::rc::Rc;
use std::sync::{Arc, LazyLock, mpsc};
use std::time::Instant;

/// No round has more units than this.
const MAX_WORKERS: usize = 8;

/// Jobs cross between threads as bytes, as they do between workers.
type Order = (Vec<u8>, oneshot::Sender<Done>);

struct Threads {
    helpers: Vec<mpsc::Sender<Order>>,
    on_progress: Option<Box<dyn Fn(Progress)>>,
}

impl Host for Threads {
    fn n_helpers(&self) -> usize {
        self.helpers.len()
    }

    fn delegate(&self, helper: usize, jobs: Vec<Job>) -> LocalBoxFuture<'static, Done> {
        let (sender, receiver) = oneshot::channel();
        let jobs = postcard::to_vec(&jobs).expect("jobs are plain data");
        self.helpers[helper].send((jobs, sender)).expect("a helper lives as long as its run");
        receiver.map(|done| done.expect("a helper answers every order")).boxed_local()
    }

    fn pause(&self, progress: &dyn Fn() -> Progress) -> Option<LocalBoxFuture<'static, ()>> {
        self.on_progress.iter().for_each(|report| report(progress()));
        None
    }
}

/// One for each processor.
pub fn default_workers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A fit that is ready to be advanced. Its threads end when it is dropped.
pub fn start(
    spec: &Spec,
    n_workers: usize,
    on_progress: Option<Box<dyn Fn(Progress)>>,
) -> Result<Fit, Failure> {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    let shared = Arc::new(spec.clone());
    let spawn = |_| {
        let ((sender, orders), spec) = (mpsc::channel::<Order>(), shared.clone());
        std::thread::spawn(move || {
            let Ok(model) = spec.compile() else { return };
            let mut site = Site::new(Target::new(Rc::new(model)), Rc::new(|_| None));
            for (jobs, reply) in orders {
                let _ = reply
                    .send(block_on(site.perform(postcard::from_bytes(&jobs).expect("jobs are plain data"))));
            }
        });
        sender
    };
    let host = Threads { helpers: (1..n_workers.min(MAX_WORKERS)).map(spawn).collect(), on_progress };
    Fit::new(spec.clone(), Rc::new(host), || EPOCH.elapsed().as_secs_f64())
}

/// Runs a fit to its end.
pub fn fit(spec: &Spec, n_workers: usize, with_gallery: bool) -> Result<Report, Failure> {
    block_on(start(spec, n_workers, None)?.advance(with_gallery))
}
