//! Compiles the model whenever the typing pauses.

use crate::infer::Failure;
use crate::model::Model;
use crate::project::{self, Dataset, Project};
use crate::ui::shared::Shared;
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use yew::prelude::*;

const DELAY_MS: u32 = 200;
/// Checking against more rows than this takes long enough to notice, so it waits for a longer pause.
const MANY_ROWS: usize = 20_000;
const LONG_DELAY_MS: u32 = 450;

pub struct Check {
    /// The text that was compiled, to which the spans of any problems refer.
    pub text: String,
    pub tables: Vec<Dataset>,
    pub model: Result<Rc<Model>, Failure>,
}

/// None while there is no model.
pub type Checked = Option<Shared<Check>>;

#[hook]
pub fn use_check(project: &Project) -> Checked {
    let check = use_state(|| None);
    let setter = check.setter();
    use_effect_with((project.model().text.clone(), project.tables.clone()), |inputs| {
        let (text, tables) = inputs.clone();
        let is_large =
            tables.iter().any(|dataset| dataset.table().is_ok_and(|table| table.n_rows() > MANY_ROWS));
        let timer = Timeout::new(if is_large { LONG_DELAY_MS } else { DELAY_MS }, move || {
            let is_written = !text.trim().is_empty();
            setter.set(is_written.then(|| {
                Shared::new(Check { model: project::compile(&text, &tables).map(Rc::new), text, tables })
            }));
        });
        move || drop(timer)
    });
    (*check).clone()
}

/// The same check a moment later, so that keys can be handled between compiling a model and drawing it.
#[hook]
pub(super) fn use_later(check: &Checked) -> Checked {
    let later = use_state_eq(|| check.clone());
    let setter = later.setter();
    use_effect_with(check.clone(), |check| {
        let check = check.clone();
        let timer = Timeout::new(0, move || setter.set(check));
        move || drop(timer)
    });
    (*later).clone()
}

pub fn compiled(check: &Checked) -> Option<&Model> {
    check.as_ref()?.model.as_deref().ok()
}
