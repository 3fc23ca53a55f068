//! Drives a method: shares out its tasks, reports progress, and holds it between results.

use super::camera::Camera;
use super::methods::auto::{self, Reference};
use super::task::unpack;
use super::{Done, Failure, Job, Outcome, Settings, Site, Task, check};
use crate::math::Points;
use crate::math::random::{self, Rng};
use crate::model::{Model, Tally, Target, quoted_list};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, join_all, poll_fn};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::task::Poll;

/// What a run borrows from the program around it.
pub trait Host {
    /// How many other workers there are. It does not change during a run.
    fn n_helpers(&self) -> usize {
        0
    }
    /// Sends the jobs at once to a helper, which performs them on its own `Site` for this run.
    fn delegate(&self, _helper: usize, _jobs: Vec<Job>) -> LocalBoxFuture<'static, Done> {
        unreachable!("this host has no helpers")
    }
    /// Called every millisecond or so of work. See `Pause`.
    fn pause(&self, progress: &dyn Fn() -> Progress) -> Option<LocalBoxFuture<'static, ()>>;
    /// Offers some draws of the parameters as they stand so far. They cost nothing unless they are asked for.
    fn glimpse(&self, _draws: &dyn Fn() -> Points) {}
    /// The camera, if the run is only to be filmed.
    fn camera(self: Rc<Self>) -> Option<Rc<Camera>> {
        None
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub stage: String,
    /// From 0 to 1. It never falls within one result.
    pub share: f64,
}

/// A run in progress, or one that is finished and can be extended.
pub struct Inference {
    method: LocalBoxFuture<'static, Failure>,
    outbox: Rc<Cell<Option<(Outcome, Tally)>>>,
}

impl Inference {
    pub fn new(model: Rc<Model>, settings: &Settings, host: Rc<dyn Host>) -> Result<Self, Failure> {
        Self::by(settings.checked_method()?.run, model, settings, host)
    }

    /// By the default method, whatever the settings name. A program that calls only this links no other.
    pub fn automatic(model: Rc<Model>, settings: &Settings, host: Rc<dyn Host>) -> Result<Self, Failure> {
        Self::by(auto::run, model, settings, host)
    }

    fn by(
        method: fn(&mut Run) -> LocalBoxFuture<'_, Endless>,
        model: Rc<Model>,
        settings: &Settings,
        host: Rc<dyn Host>,
    ) -> Result<Self, Failure> {
        let start = starting_values(&model, settings)?;
        let (target, stage) = (Target::new(model.clone()), Rc::new(RefCell::new(Stage::default())));
        let pause = {
            let (host, stage) = (host.clone(), stage.clone());
            Rc::new(move |share: f64| host.pause(&|| stage.borrow_mut().progress(share)))
        };
        let outbox = Rc::new(Cell::new(None));
        let mut run = Run {
            rng: random::stream(settings.seed, &[]),
            site: Site::new(target.clone(), pause).watched_by(host.clone()),
            settings: settings.clone(),
            tally: Tally::default(),
            outbox: outbox.clone(),
            effort: 1,
            reference: None,
            model,
            target,
            start,
            host,
            stage,
        };
        let method = async move {
            let Err(failure) =
                if run.target.dim() == 0 { run.without_parameters().await } else { method(&mut run).await };
            failure
        };
        Ok(Self { method: method.boxed_local(), outbox })
    }

    /// The first result, and then one of twice the effort at each call. Do not call it after a failure.
    pub async fn advance(&mut self) -> Result<(Outcome, Tally), Failure> {
        poll_fn(|context| match self.method.poll_unpin(context) {
            Poll::Ready(failure) => Poll::Ready(Err(failure)),
            Poll::Pending => self.outbox.take().map_or(Poll::Pending, |delivered| Poll::Ready(Ok(delivered))),
        })
        .await
    }
}

fn starting_values(model: &Model, settings: &Settings) -> Result<Vec<Option<f64>>, String> {
    let parameters = &model.parts.parameters;
    if let Some(name) =
        settings.start.keys().find(|&name| parameters.iter().all(|parameter| parameter.name != *name))
    {
        let names = quoted_list(parameters.iter().map(|parameter| parameter.name.as_str()));
        return Err(format!(
            "There is a starting value for `{name}`, which is not a parameter. The parameters are {names}."
        ));
    }
    Ok(parameters.iter().map(|parameter| settings.start.get(&parameter.name).copied()).collect())
}

#[derive(Default)]
struct Stage {
    name: &'static str,
    span: Range<f64>,
    reached: f64,
}

impl Stage {
    fn progress(&mut self, share: f64) -> Progress {
        self.reached = self.reached.max(self.span.start + share * (self.span.end - self.span.start));
        Progress { stage: self.name.to_owned(), share: self.reached }
    }
}

/// A method never returns unless it fails: it waits in `Run::deliver` to be extended.
pub(super) type Endless = Result<!, Failure>;

/// A method's view of its run.
pub struct Run {
    pub(super) model: Rc<Model>,
    pub(super) target: Target,
    pub(super) settings: Settings,
    /// The user's starting value for each parameter.
    pub(super) start: Vec<Option<f64>>,
    /// Every task's stream is forked from this one.
    pub(super) rng: Rng,
    /// 1 at first, and doubled by each extension.
    pub(super) effort: usize,
    /// The default method's answer, against which a named method's is checked.
    pub(super) reference: Option<Rc<Reference>>,
    pub(super) site: Site,
    pub(super) host: Rc<dyn Host>,
    stage: Rc<RefCell<Stage>>,
    tally: Tally,
    outbox: Rc<Cell<Option<(Outcome, Tally)>>>,
}

impl Run {
    /// Names the next round, which will take this share of the progress bar that is left.
    pub(super) fn stage(&self, name: &'static str, share: f64) {
        let mut stage = self.stage.borrow_mut();
        let start = stage.span.end;
        (stage.name, stage.span) = (name, start..start + share * (1.0 - start));
    }

    /// Performs a round of `n_units` tasks, each made from its index and a stream of its own.
    pub(super) async fn round<T: Task>(
        &mut self,
        n_units: usize,
        mut make: impl FnMut(usize, Rng) -> T,
    ) -> Vec<T::Output> {
        let tasks = (0..n_units).map(|unit| make(unit, random::fork(&mut self.rng))).collect();
        self.share(tasks).await
    }

    pub(super) fn n_workers(&self) -> usize {
        self.host.n_helpers() + 1
    }

    /// A round of tasks that need no random numbers, or have theirs.
    pub(super) async fn share<T: Task>(&mut self, tasks: Vec<T>) -> Vec<T::Output> {
        let (n_units, n_workers) = (tasks.len(), self.n_workers().min(tasks.len()).max(1));
        let (mut own, mut shares): (_, Vec<Vec<Job>>) =
            (Vec::new(), (1..n_workers).map(|_| Vec::new()).collect());
        for (unit, task) in tasks.into_iter().enumerate() {
            match unit % n_workers {
                0 => own.push((unit, task)),
                worker => shares[worker - 1].push(Job::new(unit, &task)),
            }
        }
        let delegated = self.delegate(shares);
        let (mut outputs, n_own) = (Vec::new(), own.len());
        for (idx, (unit, task)) in own.into_iter().enumerate() {
            self.site.begin(unit, (idx, n_own));
            outputs.push(self.site.boxed(task).await);
        }
        let done = delegated.await;
        done.iter().for_each(|done| self.tally += done.tally);
        for unit in (0..n_units).filter(|unit| unit % n_workers > 0) {
            outputs.insert(unit, unpack(&done[unit % n_workers - 1].outputs[unit / n_workers]));
        }
        outputs
    }

    /// Sends each helper its share at once.
    fn delegate(&self, shares: Vec<Vec<Job>>) -> LocalBoxFuture<'static, Vec<Done>> {
        join_all(shares.into_iter().enumerate().map(|(helper, jobs)| self.host.delegate(helper, jobs)))
            .boxed_local()
    }

    /// The effective draws wanted of every quantity, given what the method aims for by default.
    pub(super) fn goal(&self, default: f64) -> f64 {
        self.settings.ess.map_or(default, f64::from) * self.effort as f64
    }

    /// Checks a result and hands it over. Returns only if the run is then extended.
    pub(super) async fn deliver(&mut self, mut outcome: Outcome) {
        check::review(self, &mut outcome);
        self.tally += self.target.tally.take();
        self.outbox.set(Some((outcome, self.tally)));
        let mut has_waited = false;
        poll_fn(|_| if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending })
            .await;
        self.effort *= 2;
        self.stage.take();
    }

    /// With nothing to fit, the evidence is the likelihood.
    async fn without_parameters(&mut self) -> Endless {
        let log_likelihood = self.target.density(&[]).log_likelihood;
        let outcome = Outcome {
            evidence: Some(super::Estimate { value: log_likelihood, error: 0.0 }),
            peak: Some(Ok(super::Peak { log_likelihood, values: Vec::new() })),
            ..Outcome::default()
        };
        loop {
            self.deliver(outcome.clone()).await;
        }
    }
}
