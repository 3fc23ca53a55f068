//! Keeps the workers doing the tasks that the analysis wants.

use super::state::{Action, Dispatch, Halt, State};
use crate::project::spectrum::{Analysis, Finding, Known, Study, Task};
use crate::ui::shared::Shared;
use crate::ui::spawn;
use crate::worker::Pool;
use futures::future::AbortHandle;
use gloo_timers::callback::Timeout;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use yew::prelude::*;

/// How long typing or dragging must pause before anything is refitted.
const PAUSE_MS: u32 = 250;
/// Results are shown no more often than this, since drawing them takes a processor from the fits.
const BATCH_MS: u32 = 250;

struct Runner {
    pool: Shared<Pool>,
    n_workers: usize,
    dispatch: Dispatch,
    known: RefCell<Known>,
    waiting: RefCell<VecDeque<Task>>,
    running: RefCell<Vec<(Task, AbortHandle)>>,
    /// It is pending while there are results that have not been shown.
    batch: RefCell<Option<Timeout>>,
    onresults: Callback<()>,
}

/// The analysis as far as it has come. Only tasks that have not been done before are done.
#[hook]
pub fn use_analysis(
    state: &State,
    study: &Study,
    pool: &Shared<Pool>,
    n_workers: usize,
    dispatch: &Dispatch,
) -> Shared<Analysis> {
    let results = use_state(|| Shared::new(()));
    let runner = use_memo(Arc::as_ptr(&study.sample.spectrum), |_| {
        let results = results.setter();
        Runner {
            pool: pool.clone(),
            n_workers,
            dispatch: dispatch.clone(),
            known: RefCell::default(),
            waiting: RefCell::default(),
            running: RefCell::default(),
            batch: RefCell::default(),
            onresults: Callback::from(move |()| results.set(Shared::new(()))),
        }
    });
    use_effect_with(Rc::as_ptr(&runner), {
        let runner = runner.clone();
        move |_| move || runner.follow(&[])
    });
    let analysis = use_memo((state.project.clone(), (*results).clone()), |_| {
        Shared::new(Analysis::of(study, &runner.known.borrow()))
    });
    let settled = use_state_eq(|| state.project.clone());
    use_effect_with(state.project.clone(), {
        let settled = settled.setter();
        move |project| {
            let project = project.clone();
            let timer = Timeout::new(PAUSE_MS, move || settled.set(project));
            move || drop(timer)
        }
    });
    let is_steady = !state.is_fluid || *settled == state.project;
    use_effect_with(
        ((*analysis).clone(), state.halt.is_some(), is_steady),
        move |(analysis, is_halted, is_steady)| {
            if *is_halted || *is_steady {
                runner.follow(if *is_halted { &[] } else { &analysis.wanted });
            }
        },
    );
    (*analysis).clone()
}

impl Runner {
    /// Ends whatever is running and is not among these tasks.
    fn follow(self: &Rc<Self>, wanted: &[Task]) {
        let mut running = self.running.borrow_mut();
        running.extract_if(.., |(task, _)| !wanted.contains(task)).for_each(|(_, handle)| handle.abort());
        let is_new = |task: &&Task| {
            running.iter().all(|(other, _)| other != *task) && self.known.borrow().get(task).is_none()
        };
        self.waiting.replace(wanted.iter().filter(is_new).cloned().collect());
        drop(running);
        self.fill();
    }

    fn fill(self: &Rc<Self>) {
        let mut running = self.running.borrow_mut();
        while running.len() < self.n_workers
            && let Some(task) = self.waiting.borrow_mut().pop_front()
        {
            let (runner, sent) = (self.clone(), task.clone());
            let handle = spawn(async move {
                let result = runner.pool.perform(sent.clone()).await;
                runner.finish(sent, result);
            });
            running.push((task, handle));
        }
    }

    fn finish(self: &Rc<Self>, task: Task, result: Result<Finding, String>) {
        self.running.borrow_mut().retain(|(other, _)| *other != task);
        let finding = match (result, &task) {
            (Ok(finding), _) => finding,
            // One region that breaks its worker must not cost the others.
            (Err(message), Task::Fit(_)) => Finding::Fit(Err(message)),
            (Err(message), _) => return self.dispatch.dispatch(Action::Halt(Some(Halt::Failed(message)))),
        };
        self.known.borrow_mut().insert(task, finding);
        self.fill();
        if self.running.borrow().is_empty() {
            self.show();
        } else {
            let runner = self.clone();
            self.batch.borrow_mut().get_or_insert_with(|| Timeout::new(BATCH_MS, move || runner.show()));
        }
    }

    fn show(&self) {
        self.batch.take();
        self.onresults.emit(());
    }
}
