//! Several fits, made one after another.

use super::{Queue, Urgency, use_fit};
use crate::infer::Progress;
use crate::project::Spec;
use crate::project::runs::Fitted;
use crate::ui::shared::Shared;
use yew::prelude::*;

pub type Outcome = Result<Shared<Fitted>, String>;

pub struct Series {
    /// One for each spec, once it is known.
    pub outcomes: Vec<Option<Outcome>>,
    /// The position of the spec that is awaited, and how far it has come.
    pub progress: Option<(usize, Progress)>,
    /// Tries again those that failed.
    pub retry: Callback<()>,
}

/// Without an urgency nothing more is fitted, and what is known stays.
#[hook]
pub fn use_series(queue: &Queue, specs: &[Spec], urgency: Option<Urgency>) -> Series {
    let (kept, redraw) = (use_mut_ref(Vec::<(Spec, Outcome)>::new), use_force_update());
    kept.borrow_mut().retain(|(spec, _)| specs.contains(spec));
    let outcome = |spec: &Spec| {
        let own = kept.borrow().iter().find(|found| found.0 == *spec).map(|found| found.1.clone());
        own.or_else(|| {
            let known = urgency.and_then(|_| queue.known(spec))?;
            kept.borrow_mut().push((spec.clone(), Ok(known.clone())));
            Some(Ok(known))
        })
    };
    let outcomes: Vec<Option<Outcome>> = specs.iter().map(outcome).collect();
    let next = urgency.and_then(|_| outcomes.iter().position(Option::is_none));
    let fit = use_fit(queue, next.map(|idx| specs[idx].clone()), urgency.unwrap_or(Urgency::Background));
    // A success reaches the next render through the queue, but a failure is not kept there.
    use_effect_with(next.map(|idx| specs[idx].clone()).zip(fit.failure), {
        let (kept, redraw) = (kept.clone(), redraw.clone());
        move |failed| {
            if let Some((spec, message)) = failed.clone() {
                kept.borrow_mut().push((spec, Err(message)));
                redraw.force_update();
            }
        }
    });
    let retry = Callback::from(move |()| {
        kept.borrow_mut().retain(|found| found.1.is_ok());
        fit.retry.emit(());
    });
    Series { outcomes, progress: next.zip(fit.progress), retry }
}
