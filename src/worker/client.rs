//! The page's end of the workers.

use super::peer::Peer;
use super::protocol::{self, News, Order, Product, Reply, Request, RunId, Wanted};
use super::{MAX_WORKERS, MethodCard};
use crate::infer::Failure;
use crate::infer::film::Film;
use crate::project::{Report, Spec};
use futures::channel::oneshot;
use gloo_timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How long the lead has to acknowledge a stop before it is replaced.
const PATIENCE_MS: u32 = 2000;

/// Runs one fit at a time.
pub struct Client {
    n_workers: usize,
    on_ready: Box<dyn Fn(Vec<MethodCard>)>,
    /// A broken lead is dropped, and the next fit starts another.
    lead: RefCell<Option<Peer>>,
    last_run: Cell<RunId>,
    awaited: RefCell<Option<Awaited>>,
    watchdog: RefCell<Option<(RunId, Timeout)>>,
}

struct Awaited {
    order: Order,
    on_news: Rc<dyn Fn(News)>,
    result: oneshot::Sender<Result<Product, Failure>>,
}

impl Client {
    pub fn new(n_workers: usize, on_ready: impl Fn(Vec<MethodCard>) + 'static) -> Rc<Self> {
        let client = Rc::new(Self {
            n_workers: n_workers.clamp(1, MAX_WORKERS),
            on_ready: Box::new(on_ready),
            lead: RefCell::default(),
            last_run: Cell::new(0),
            awaited: RefCell::default(),
            watchdog: RefCell::default(),
        });
        client.submit();
        client
    }

    /// Stops any other fit. A spec that differs from the last by one more extension continues that run.
    pub async fn fit(
        self: &Rc<Self>,
        spec: Spec,
        wanted: Wanted,
        on_news: impl Fn(News) + 'static,
    ) -> Result<Report, Failure> {
        match self.order(spec, wanted, Rc::new(on_news)).await? {
            Product::Report(report) => Ok(*report),
            Product::Film(_) => unreachable!("only `film` asks for one"),
        }
    }

    /// Stops any fit, and records the steps of the spec's method.
    pub async fn film(self: &Rc<Self>, spec: Spec) -> Result<Film, Failure> {
        match self.order(spec, Wanted::Film, Rc::new(drop)).await? {
            Product::Film(film) => Ok(film),
            Product::Report(_) => unreachable!("a film was asked for"),
        }
    }

    async fn order(
        self: &Rc<Self>,
        spec: Spec,
        wanted: Wanted,
        on_news: Rc<dyn Fn(News)>,
    ) -> Result<Product, Failure> {
        self.stop();
        self.last_run.set(self.last_run.get() + 1);
        let order = Order { run: self.last_run.get(), spec, wanted, n_workers: self.n_workers };
        let (result, answer) = oneshot::channel();
        self.awaited.replace(Some(Awaited { order, on_news, result }));
        self.submit();
        answer.await.unwrap_or_else(|_| Err("The fit was stopped.".to_owned().into()))
    }

    pub fn stop(self: &Rc<Self>) {
        let Some(Awaited { order, .. }) = self.awaited.take() else { return };
        self.lead.borrow().iter().for_each(|lead| lead.send(&Request::Cancel(order.run)));
        let client = Rc::downgrade(self);
        let replace_lead = move || {
            if let Some(client) = client.upgrade() {
                client.lead.take();
                client.submit();
            }
        };
        self.watchdog.replace(Some((order.run, Timeout::new(PATIENCE_MS, replace_lead))));
    }

    /// Starts a lead if there is none, and sends it the awaited order if there is one.
    fn submit(self: &Rc<Self>) {
        let client = Rc::downgrade(self);
        let on_reply = move |reply| client.upgrade().map_or((), |client| client.receive(reply));
        match self.lead.take().map_or_else(|| Peer::spawn(&protocol::url_of("worker"), on_reply), Ok) {
            Ok(lead) => {
                if let Some(awaited) = &*self.awaited.borrow() {
                    lead.send(&Request::Fit(awaited.order.clone()));
                }
                self.lead.replace(Some(lead));
            }
            Err(message) => self.finish(Err(message.into())),
        }
    }

    fn receive(&self, reply: Reply) {
        let listener = |run| {
            let awaited = self.awaited.borrow();
            Some(awaited.as_ref().filter(|awaited| awaited.order.run == run)?.on_news.clone())
        };
        match reply {
            Reply::Ready(methods) => (self.on_ready)(methods),
            Reply::News(run, news) => listener(run).map_or((), |on_news| on_news(news)),
            Reply::Finished(run, result) if listener(run).is_some() => self.finish(result),
            Reply::Cancelled(run) => {
                self.watchdog.borrow_mut().take_if(|(watched, _)| *watched == run);
            }
            Reply::Broken(message) => {
                self.lead.take();
                self.watchdog.take();
                self.finish(Err(message.into()));
            }
            Reply::Finished(..) | Reply::Performed(..) | Reply::Analysed(_) => {}
        }
    }

    fn finish(&self, result: Result<Product, Failure>) {
        self.awaited.take().and_then(|awaited| awaited.result.send(result).ok());
    }
}
