//! A worker that performs the jobs that the lead sends it.

use super::pacer::Pacer;
use super::protocol::{Reply, RunId};
use super::reply;
use crate::infer::{Job, Site};
use crate::model::Target;
use crate::project::Spec;
use futures::channel::mpsc::{self, UnboundedSender};
use futures::future::{AbortHandle, abortable};
use futures::{FutureExt, StreamExt};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

#[derive(Default)]
pub struct Helper {
    runs: BTreeMap<RunId, (UnboundedSender<Vec<Job>>, AbortHandle)>,
}

impl Helper {
    pub fn join(&mut self, run: RunId, spec: Spec) {
        let (sender, mut rounds) = mpsc::unbounded();
        let (work, handle) = abortable(async move {
            // The lead compiles the same text, and reports what is wrong with it.
            let Ok(model) = spec.compile() else { return };
            let pacer = Pacer::new();
            let mut site = Site::new(Target::new(Rc::new(model)), Rc::new(move |_| pacer.pause()));
            while let Some(jobs) = rounds.next().await {
                reply(&Reply::Performed(run, site.perform(jobs).await));
            }
        });
        self.runs.insert(run, (sender, handle));
        spawn_local(work.map(drop));
    }

    pub fn perform(&self, run: RunId, jobs: Vec<Job>) {
        self.runs[&run].0.unbounded_send(jobs).expect("a site lives until its run is left");
    }

    pub fn leave(&mut self, run: RunId) {
        if let Some((_, handle)) = self.runs.remove(&run) {
            handle.abort();
        }
    }
}
