//! Compiles the model whenever the typing pauses.

use crate::infer::Failure;
use crate::model::Model;
use crate::project::{self, Dataset, Project};
use crate::ui::shared::Shared;
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use yew::prelude::*;

const DELAY_MS: u32 = 200;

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
        let timer = Timeout::new(DELAY_MS, move || {
            let is_written = !text.trim().is_empty();
            setter.set(is_written.then(|| {
                Shared::new(Check { model: project::compile(&text, &tables).map(Rc::new), text, tables })
            }));
        });
        move || drop(timer)
    });
    (*check).clone()
}

pub fn compiled(check: &Checked) -> Option<&Model> {
    check.as_ref()?.model.as_deref().ok()
}
