//! Checking every answer of a class in the background.

use super::intake::Pace;
use crate::lab::marking::{Outcome, Script, judge};
use crate::lab::{Bench, Lab, student};
use crate::project::{Report, Spec};
use crate::ui::fitting::describe;
use crate::ui::queue::{Queue, Urgency};
use crate::ui::shared::Shared;
use crate::ui::teach::{local, start};
use futures::FutureExt;
use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::pin;
use std::rc::Rc;
use yew::prelude::*;

/// A student's settings could ask for a fit that never ends.
const PATIENCE_S: u32 = 120;
const REDRAW_MS: f64 = 500.0;

#[derive(Clone, PartialEq)]
pub struct Outcomes {
    known: Shared<RefCell<BTreeMap<u64, Outcome>>>,
    /// How many answers of the present class have one.
    pub n_done: usize,
}

fn id(script: &Script, question: &str) -> u64 {
    script.digest ^ student::hash(&[question])
}

pub fn prefix(lab: &str) -> String {
    format!("credence-check/{lab}/")
}

impl Outcomes {
    pub fn get(&self, script: &Script, question: &str) -> Option<Outcome> {
        self.known.borrow().get(&id(script, question)).cloned()
    }
}

#[hook]
pub fn use_outcomes(lab: &Rc<Lab>, scripts: &Shared<Vec<Rc<Script>>>) -> Outcomes {
    let known = (*use_memo(lab.clone(), |_| Shared::new(RefCell::default()))).clone();
    let (queue, redraw) = (use_memo((), |()| Queue::default()), use_force_update());
    use_effect_with((lab.clone(), scripts.clone(), known.clone()), move |(lab, scripts, known)| {
        start(check(lab.clone(), scripts.clone(), known.clone(), queue, redraw))
    });
    let n_done = {
        let known = known.borrow();
        let count = |script: &Rc<Script>| {
            lab.questions().filter(|found| known.contains_key(&id(script, &found.0.name))).count()
        };
        scripts.iter().map(count).sum()
    };
    Outcomes { known, n_done }
}

async fn check(
    lab: Rc<Lab>,
    scripts: Shared<Vec<Rc<Script>>>,
    known: Shared<RefCell<BTreeMap<u64, Outcome>>>,
    queue: Rc<Queue>,
    redraw: UseForceUpdateHandle,
) {
    let edition =
        student::hash(&[&lab.source, env!("CARGO_PKG_VERSION"), option_env!("CREDENCE_BUILD").unwrap_or("")]);
    let (mut pace, mut shown_at) = (Pace::new(), Date::now());
    // The answers that may need fits come last, and their outcomes are saved for the next sitting.
    for is_costly in [false, true] {
        let questions =
            Vec::from_iter(lab.questions().filter(|found| found.1.widgets(&lab).is_empty() != is_costly));
        for script in scripts.iter() {
            let bench = Bench::new(lab.clone(), script.work.clone());
            for (block, _) in &questions {
                let id = id(script, &block.name);
                if known.borrow().contains_key(&id) {
                    continue;
                }
                let key = format!("{}{id:x}", prefix(&lab.id));
                let saved =
                    local::get(&key).and_then(|text| serde_json::from_str::<(u64, Outcome)>(&text).ok());
                let outcome = match saved.filter(|saved| saved.0 == edition) {
                    Some((_, outcome)) => outcome,
                    None => judge(&bench, &block.name, &|spec| fit(&queue, spec).boxed_local()).await,
                };
                if is_costly && matches!(outcome, Outcome::Right | Outcome::Wrong) {
                    local::set(
                        &key,
                        &serde_json::to_string(&(edition, &outcome)).expect("an outcome is plain data"),
                    );
                }
                known.borrow_mut().insert(id, outcome);
                if pace.rest().await && Date::now() - shown_at > REDRAW_MS {
                    shown_at = Date::now();
                    redraw.force_update();
                }
            }
        }
        redraw.force_update();
    }
}

async fn fit(queue: &Queue, spec: Spec) -> Result<Report, String> {
    let text = spec.text.clone();
    match select(pin!(queue.fit(spec, Urgency::Asked)), TimeoutFuture::new(PATIENCE_S * 1000)).await {
        Either::Left((Ok(fitted), _)) => Ok(fitted.report.clone()),
        Either::Left((Err(failure), _)) => Err(describe(&failure, &text)),
        Either::Right(_) => Err(format!("The student's fit took over {PATIENCE_S} seconds to repeat.")),
    }
}
