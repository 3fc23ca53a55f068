//! The worker that runs a fit and shares its rounds among the helpers.

use super::pacer::{Pacer, Throttle};
use super::peer::Peer;
use super::protocol::{News, Order, Product, Reply, Request, RunId, Wanted};
use super::reply;
use crate::analysis::predictive;
use crate::infer::{Done, Failure, Host, Job, Progress, camera};
use crate::math::Points;
use crate::project::{Findings, Fit, Report, Spec};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{self, AbortHandle, LocalBoxFuture, abortable};
use js_sys::Date;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

/// The time before the first glimpse of a fit, and the longest between two. The gaps grow, because drawing
/// a glimpse takes a processor from the workers.
const GLIMPSE_MS: [f64; 2] = [400.0, 2000.0];

#[derive(Default)]
pub struct Lead {
    helpers: Vec<Rc<Remote>>,
    running: Option<(RunId, AbortHandle)>,
    finished: Rc<Cell<Option<Finished>>>,
}

/// A run that is kept in case the next order is to extend it.
struct Finished {
    extended_spec: Spec,
    fit: Fit,
    crew: Rc<Crew>,
}

impl Lead {
    pub fn start(&mut self, order: Order) {
        while self.helpers.len() + 1 < order.n_workers {
            match Remote::spawn() {
                Ok(helper) => self.helpers.push(Rc::new(helper)),
                // Some browsers let no worker start another. The result is the same without.
                Err(_) => break,
            }
        }
        let (run, helpers, finished) = (order.run, self.helpers.clone(), self.finished.clone());
        let (work, handle) = abortable(async move {
            let product = match order.wanted {
                Wanted::Film => film(&order.spec).await,
                _ => fulfil(order, helpers, &finished).await.map(Box::new).map(Product::Report),
            };
            reply(&Reply::Finished(run, product));
        });
        self.running = Some((run, handle));
        spawn_local(work.map(drop));
    }

    pub fn cancel(&mut self, run: RunId) {
        if let Some((_, handle)) = self.running.take_if(|(running, _)| *running == run) {
            handle.abort();
        }
        reply(&Reply::Cancelled(run));
    }
}

async fn film(spec: &Spec) -> Result<Product, Failure> {
    let (model, pacer) = (Rc::new(spec.compile()?), Pacer::new());
    camera::record(model, &spec.settings, Rc::new(move |_| pacer.pause())).await.map(Product::Film)
}

async fn fulfil(
    Order { run, mut spec, wanted, .. }: Order,
    helpers: Vec<Rc<Remote>>,
    finished: &Cell<Option<Finished>>,
) -> Result<Report, Failure> {
    if let Wanted::Score(findings, draws) = wanted {
        let loo = Some(predictive::leave_one_out(&spec.compile()?, &draws));
        return Ok(Report { findings: Findings { loo, ..*findings }, gallery: None });
    }
    let (mut fit, crew) = match finished.take().filter(|finished| finished.extended_spec == spec) {
        Some(Finished { fit, crew, .. }) => (fit, crew),
        None => {
            let crew = Rc::new(Crew::gather(run, &spec, helpers).await);
            (Fit::new(spec.clone(), crew.clone(), || Date::now() / 1000.0)?, crew)
        }
    };
    crew.reported_run.set(run);
    crew.started_ms.set(Date::now());
    crew.next_glimpse_ms.set(GLIMPSE_MS[0]);
    let report = fit.advance(matches!(wanted, Wanted::Gallery)).await?;
    spec.settings.extensions += 1;
    finished.set(Some(Finished { extended_spec: spec, fit, crew }));
    Ok(report)
}

/// A helper, and the answer that it owes.
struct Remote {
    peer: Peer,
    ready: future::Shared<oneshot::Receiver<()>>,
    owed: Rc<RefCell<Option<Debt>>>,
}

type Debt = (RunId, oneshot::Sender<Done>);

impl Remote {
    fn spawn() -> Result<Self, String> {
        let (on_ready, ready) = oneshot::channel();
        let (on_ready, owed) = (Cell::new(Some(on_ready)), Rc::new(RefCell::new(None::<Debt>)));
        let peer = Peer::spawn("./worker_loader.js", {
            let owed = owed.clone();
            move |message| match message {
                Reply::Ready(_) => {
                    on_ready.take().and_then(|on_ready| on_ready.send(()).ok());
                }
                Reply::Performed(run, done) => {
                    let debt = owed.borrow_mut().take_if(|(owed_run, _)| *owed_run == run);
                    debt.and_then(|(_, sender)| sender.send(done).ok());
                }
                // One that cannot start, as on a phone that is short of memory, is left out of every crew.
                _ if on_ready.take().is_some() => {}
                broken => reply(&broken),
            }
        })?;
        Ok(Self { peer, ready: ready.shared(), owed })
    }
}

/// The helpers' part in one run. Dropping it makes them forget that run.
struct Crew {
    run: RunId,
    /// The page gives each extension an id of its own.
    reported_run: Cell<RunId>,
    helpers: Vec<Rc<Remote>>,
    pacer: Pacer,
    reports: Throttle,
    started_ms: Cell<f64>,
    /// Since the start.
    next_glimpse_ms: Cell<f64>,
}

impl Crew {
    /// Waits for the helpers to load, so that their loading is not timed as part of the fit.
    async fn gather(run: RunId, spec: &Spec, helpers: Vec<Rc<Remote>>) -> Self {
        let started = future::join_all(helpers.iter().map(|helper| helper.ready.clone())).await;
        let helpers: Vec<_> = helpers
            .into_iter()
            .zip(started)
            .filter_map(|(helper, started)| started.ok().map(|()| helper))
            .collect();
        let request = Request::Join(run, spec.clone());
        helpers.iter().for_each(|helper| helper.peer.send(&request));
        Self {
            run,
            reported_run: Cell::new(run),
            helpers,
            pacer: Pacer::new(),
            reports: Throttle::new(100.0),
            started_ms: Cell::default(),
            next_glimpse_ms: Cell::default(),
        }
    }
}

impl Host for Crew {
    fn n_helpers(&self) -> usize {
        self.helpers.len()
    }

    fn delegate(&self, helper: usize, jobs: Vec<Job>) -> LocalBoxFuture<'static, Done> {
        let (helper, (sender, answer)) = (&self.helpers[helper], oneshot::channel());
        helper.owed.replace(Some((self.run, sender)));
        helper.peer.send(&Request::Perform(self.run, jobs));
        answer.map(|done| done.expect("a run is dropped before the next one delegates")).boxed_local()
    }

    fn pause(&self, progress: &dyn Fn() -> Progress) -> Option<LocalBoxFuture<'static, ()>> {
        if self.reports.is_due() {
            reply(&Reply::News(self.reported_run.get(), News::Progress(progress())));
        }
        self.pacer.pause()
    }

    fn glimpse(&self, draws: &dyn Fn() -> Points) {
        let elapsed_ms = Date::now() - self.started_ms.get();
        if elapsed_ms >= self.next_glimpse_ms.get() {
            self.next_glimpse_ms.set(elapsed_ms + (GLIMPSE_MS[0] + elapsed_ms / 3.0).min(GLIMPSE_MS[1]));
            let glimpse = News::Glimpse { draws: draws(), seconds: elapsed_ms / 1000.0 };
            reply(&Reply::News(self.reported_run.get(), glimpse));
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.helpers.iter().for_each(|helper| helper.peer.send(&Request::Leave(self.run)));
    }
}
