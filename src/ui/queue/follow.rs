//! Keeps a result in step with a spec that changes.

use super::{Queue, Tidings, Urgency};
use crate::infer::Progress;
use crate::plot::posterior::Posterior;
use crate::project::Spec;
use crate::project::runs::Fitted;
use crate::ui::fitting::describe;
use crate::ui::shared::Shared;
use crate::ui::spawn;
use futures::future::AbortHandle;
use gloo_timers::callback::Timeout;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// A live fit that has been overtaken may finish, or nothing would be seen during a drag. It is
/// given up once the spec has stayed the same for this long.
const GRACE_MS: u32 = 250;

#[derive(Clone, PartialEq)]
pub struct Fit {
    /// The last result, which stays while the next is found.
    pub fitted: Option<Shared<Fitted>>,
    /// Whether that is the result of the spec.
    pub is_current: bool,
    /// There is some for as long as a result is awaited.
    pub progress: Option<Progress>,
    pub glimpse: Option<Shared<Posterior>>,
    pub failure: Option<String>,
    /// Tries again after a failure.
    pub retry: Callback<()>,
}

struct Follower {
    queue: Queue,
    redraw: UseForceUpdateHandle,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    fitted: Option<Shared<Fitted>>,
    failure: Option<(Spec, String)>,
    job: Option<Job>,
}

struct Job {
    spec: Spec,
    urgency: Urgency,
    handle: AbortHandle,
    /// None until its turn has come.
    progress: Option<Progress>,
    glimpse: Option<Shared<Posterior>>,
    next: Option<(Spec, Timeout)>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.handle.abort();
    }
}

/// Without a spec, any fit under way is stopped.
#[hook]
pub fn use_fit(queue: &Queue, spec: Option<Spec>, urgency: Urgency) -> Fit {
    let (redraw, attempt) = (use_force_update(), use_state(|| 0));
    let follower =
        use_memo(queue.clone(), |queue| Follower { queue: queue.clone(), redraw, state: RefCell::default() });
    use_effect_with(queue.clone(), {
        let follower = follower.clone();
        move |_| move || follower.follow(None, urgency)
    });
    use_effect_with((queue.clone(), spec.clone(), urgency, *attempt), {
        let follower = follower.clone();
        move |(_, spec, urgency, _)| follower.follow(spec.clone(), *urgency)
    });
    let retry = use_callback((*attempt, queue.clone()), {
        let follower = follower.clone();
        move |(), (count, _)| {
            follower.state.borrow_mut().failure = None;
            attempt.set(count + 1);
        }
    });

    let state = &mut *follower.state.borrow_mut();
    let is_result =
        |state: &State| state.fitted.as_ref().is_some_and(|found| Some(&found.spec) == spec.as_ref());
    if let Some(known) = spec.as_ref().filter(|_| !is_result(state)).and_then(|spec| queue.known(spec)) {
        state.fitted = Some(known);
    }
    let failure = state.failure.as_ref().filter(|failure| Some(&failure.0) == spec.as_ref());
    let is_awaited = spec.is_some() && !is_result(state) && failure.is_none();
    let job = state.job.as_ref().filter(|_| is_awaited);
    let waiting = || Progress { stage: "Waiting".to_owned(), share: 0.0 };
    Fit {
        fitted: state.fitted.clone(),
        is_current: is_result(state),
        progress: is_awaited.then(|| job.and_then(|job| job.progress.clone()).unwrap_or_else(waiting)),
        glimpse: job.filter(|job| Some(&job.spec) == spec.as_ref()).and_then(|job| job.glimpse.clone()),
        failure: failure.map(|failure| failure.1.clone()),
        retry,
    }
}

impl Follower {
    fn follow(self: &Rc<Self>, spec: Option<Spec>, urgency: Urgency) {
        let mut state = self.state.borrow_mut();
        let is_settled = |spec: &Spec| {
            state.fitted.as_ref().is_some_and(|fitted| fitted.spec == *spec)
                || state.failure.as_ref().is_some_and(|failure| failure.0 == *spec)
        };
        let Some(spec) = spec.filter(|spec| !is_settled(spec)) else { return state.job = None };
        match state.job.as_mut().filter(|job| job.progress.is_some()) {
            Some(job) if job.spec == spec => job.next = None,
            Some(job) if job.urgency == Urgency::Live && urgency == Urgency::Live => {
                let follower = self.clone();
                job.next = Some((spec, Timeout::new(GRACE_MS, move || follower.move_on())));
            }
            _ => state.job = Some(self.start(spec, urgency)),
        }
    }

    fn start(self: &Rc<Self>, spec: Spec, urgency: Urgency) -> Job {
        let (follower, own) = (self.clone(), spec.clone());
        let handle = spawn(async move {
            let listener = follower.clone();
            match follower.queue.watched(own.clone(), urgency, move |news| listener.hear(news)).await {
                Ok(fitted) => follower.state.borrow_mut().fitted = Some(fitted),
                Err(failure) => {
                    let message = describe(&failure, &own.text);
                    follower.state.borrow_mut().failure = Some((own, message));
                }
            }
            follower.move_on();
        });
        Job { spec, urgency, handle, progress: None, glimpse: None, next: None }
    }

    /// Ends the job, and starts on the spec that overtook it.
    fn move_on(self: &Rc<Self>) {
        let next = self.state.borrow_mut().job.take().and_then(|mut job| job.next.take());
        self.state.borrow_mut().job = next.map(|(spec, _)| self.start(spec, Urgency::Live));
        // A task of its own lets the next fit reach the workers before this one is drawn.
        let redraw = self.redraw.clone();
        spawn_local(async move { redraw.force_update() });
    }

    fn hear(&self, tidings: Tidings) {
        match (&mut self.state.borrow_mut().job, tidings) {
            (Some(job), Tidings::Progress(progress)) => job.progress = Some(progress),
            (Some(job), Tidings::Glimpse(posterior)) => job.glimpse = Some(posterior),
            (None, _) => {}
        }
        self.redraw.force_update();
    }
}
