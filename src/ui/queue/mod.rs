//! Many fits on one pool of workers, the most urgent first and none of them twice.

mod follow;
mod series;

pub use super::fitting::Tidings;
pub use crate::project::schedule::Urgency;
pub use follow::{Fit, use_fit};
pub use series::{Outcome, use_series};

use super::fitting::{self, STEADY_SECONDS};
use super::shared::Shared;
use super::{address, document};
use crate::infer::Failure;
use crate::project::runs::Fitted;
use crate::project::schedule::{Line, Recent, Ticket};
use crate::project::{Findings, Spec};
use crate::worker::{Client, Wanted};
use futures::future::{Either, poll_fn, select};
use gloo_timers::callback::Timeout;
use std::cell::{OnceCell, RefCell};
use std::pin::pin;
use std::rc::Rc;
use std::task::{Poll, Waker};

/// The time after a fit in which its owner shows the result, and may ask for the next.
const REST_MS: u32 = 150;

/// Dropping the future of a fit withdraws it. The workers start with the first fit.
#[derive(Clone, Default)]
pub struct Queue(Rc<Inner>);

#[derive(Default)]
struct Inner {
    client: OnceCell<Rc<Client>>,
    line: RefCell<Line>,
    recent: RefCell<Recent<Shared<Fitted>>>,
    /// The urgency of the fit that has just left.
    rest: RefCell<Option<(Urgency, Timeout)>>,
    wakers: RefCell<Vec<Waker>>,
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Queue {
    pub async fn fit(&self, spec: Spec, urgency: Urgency) -> Result<Shared<Fitted>, Failure> {
        self.ask(spec, true, urgency, f64::INFINITY, Rc::new(drop)).await
    }

    /// As `fit`, but without the cost of draws and figures.
    pub async fn findings(&self, spec: Spec, urgency: Urgency) -> Result<Findings, Failure> {
        Ok(self.ask(spec, false, urgency, f64::INFINITY, Rc::new(drop)).await?.report.findings.clone())
    }

    /// As `fit`, with news from when its turn comes.
    pub async fn watched(
        &self,
        spec: Spec,
        urgency: Urgency,
        hear: impl Fn(Tidings) + 'static,
    ) -> Result<Shared<Fitted>, Failure> {
        let quiet_seconds = if urgency == Urgency::Asked { 0.0 } else { STEADY_SECONDS };
        self.ask(spec, true, urgency, quiet_seconds, Rc::new(hear)).await
    }

    /// What `fit` would give at once.
    pub fn known(&self, spec: &Spec) -> Option<Shared<Fitted>> {
        self.0.recent.borrow_mut().get(spec, true)
    }

    pub fn is_busy(&self) -> bool {
        !self.0.line.borrow().is_empty() || self.0.rest.borrow().is_some()
    }

    /// Waits until no fit is wanted, and the last has had time to be shown.
    pub async fn idle(&self) {
        self.until(|| !self.is_busy()).await;
    }

    async fn ask(
        &self,
        spec: Spec,
        needs_gallery: bool,
        urgency: Urgency,
        quiet_seconds: f64,
        hear: Rc<dyn Fn(Tidings)>,
    ) -> Result<Shared<Fitted>, Failure> {
        let place =
            Place { queue: self, urgency, ticket: self.0.line.borrow_mut().join(spec.clone(), urgency) };
        let known = || self.0.recent.borrow_mut().get(&spec, needs_gallery);
        if let Some(fitted) = known() {
            return Ok(fitted);
        }
        self.advance();
        loop {
            self.until(|| place.has_turn() || known().is_some()).await;
            if let Some(fitted) = known() {
                return Ok(fitted);
            }
            let client = self.0.client.get_or_init(|| Client::new(address::n_workers(), drop));
            let wanted = if needs_gallery { Wanted::Gallery } else { Wanted::Findings };
            let work = pin!(fitting::fit(client, spec.clone(), wanted, quiet_seconds, hear.clone()));
            // Whoever takes the turn stops this fit, which must not pass for a failure.
            if let Either::Right((result, _)) = select(pin!(self.until(|| !place.has_turn())), work).await {
                let fitted = Shared::new(result?);
                self.0.recent.borrow_mut().put(fitted.clone(), needs_gallery);
                return Ok(fitted);
            }
        }
    }

    async fn until(&self, is_so: impl Fn() -> bool) {
        poll_fn(|context| {
            if is_so() {
                return Poll::Ready(());
            }
            self.0.wakers.borrow_mut().push(context.waker().clone());
            Poll::Pending
        })
        .await;
    }

    /// Background work does not start between the fits of a drag, only to be interrupted.
    fn advance(&self) {
        let is_in_use = self.0.rest.borrow().as_ref().is_some_and(|rest| rest.0 > Urgency::Background);
        self.0.line.borrow_mut().advance(if is_in_use { Urgency::Asked } else { Urgency::Background });
        self.0.wakers.take().into_iter().for_each(Waker::wake);
        let status = if self.is_busy() { "busy" } else { "idle" };
        document().document_element().and_then(|root| root.set_attribute("data-fits", status).ok());
    }
}

/// A place in the line, which is given up when this is dropped.
struct Place<'q> {
    queue: &'q Queue,
    ticket: Ticket,
    urgency: Urgency,
}

impl Place<'_> {
    fn has_turn(&self) -> bool {
        self.queue.0.line.borrow().has_turn(self.ticket)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let (queue, inner) = (self.queue.clone(), &self.queue.0);
        inner.client.get().filter(|_| self.has_turn()).into_iter().for_each(Client::stop);
        inner.line.borrow_mut().leave(self.ticket);
        let end_rest = move || {
            queue.0.rest.take();
            queue.advance();
        };
        let urgency = inner.rest.take().map_or(self.urgency, |rest| rest.0.max(self.urgency));
        inner.rest.replace(Some((urgency, Timeout::new(REST_MS, end_rest))));
        self.queue.advance();
    }
}
