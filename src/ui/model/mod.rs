//! The card that holds the project's models.

mod check;
mod editor;
mod simulate;

pub use check::{Checked, compiled, use_check};
pub use simulate::Simulate;

use super::workbench::Bench;
use crate::model::Model;
use crate::project::NamedModel;
use crate::ui::state::Action;
use crate::ui::state::model::ModelAction;
use crate::ui::state::runs::{Goal, RunAction};
use crate::ui::widgets::{Field, act, button, toggle};
use editor::Editor;
use yew::prelude::*;

#[function_component]
pub fn ModelCard(Bench { state, check, dispatch }: &Bench) -> Html {
    let project = &state.project;
    let is_renaming = use_state_eq(|| false);
    let toggle_renaming = {
        let is_renaming = is_renaming.clone();
        move |_| is_renaming.set(!*is_renaming)
    };
    let rename = {
        let dispatch = dispatch.clone();
        move |name: String| {
            if name.is_empty() {
                return Err("A model needs a name.".to_owned());
            }
            dispatch.dispatch(Action::Model(ModelAction::Rename(name)));
            Ok(())
        }
    };
    let tab = |(idx, model): (usize, &NamedModel)| {
        toggle(
            &model.name,
            idx == project.active,
            act(dispatch, move || Action::Model(ModelAction::Show(idx))),
        )
    };
    let has_rivals = project.models.len() > 1;
    html! {
        <section class="card" id="model">
            <div class="card-head">
                <h2>{ "Model" }</h2>
                <div class="toggles" role="group" aria-label="Models">
                    { for project.models.iter().enumerate().map(tab) }
                </div>
                <div class="actions">
                    <button type="button" class="quiet small" aria-label="Add a model"
                        onclick={act(dispatch, || Action::Model(ModelAction::Add))}>{ "Add" }</button>
                    <button type="button" class="quiet small" aria-expanded={is_renaming.to_string()}
                        onclick={toggle_renaming}>{ "Rename" }</button>
                    if has_rivals {
                        <button type="button" class="quiet small" aria-label="Remove this model"
                            onclick={act(dispatch, || Action::Model(ModelAction::Remove))}>{ "Remove" }</button>
                    }
                </div>
            </div>
            if *is_renaming {
                <label class="setting">
                    { "Name" }
                    <Field label="Name of the model" value={project.model().name.clone()} onedit={rename} />
                </label>
            }
            <Editor text={project.model().text.clone()} check={check.clone()} dispatch={dispatch.clone()} />
            <div class="model-foot">
                { for compiled(check).map(roles) }
                if has_rivals { { button("Compare models", act(dispatch, || Action::Run(RunAction::Start(Goal::Compare)))) } }
            </div>
        </section>
    }
}

/// What the model took each name for, so that a slip cannot change its meaning unseen.
fn roles(model: &Model) -> Html {
    const MAX_NAMES: usize = 24;
    let role = |role: &str, names: Vec<&str>| {
        html! {
            if !names.is_empty() {
                <dt>{ role }</dt>
                <dd>
                    { for names.iter().take(MAX_NAMES).map(|&name| html! { <><code>{ name }</code>{ " " }</> }) }
                    if names.len() > MAX_NAMES { { format!("and {} more", names.len() - MAX_NAMES) } }
                </dd>
            }
        }
    };
    let parts = &model.parts;
    html! {
        <dl class="roles">
            { role("Data", parts.columns.iter().map(|column| column.name.as_str()).collect()) }
            { role("Parameters", parts.parameters.iter().map(|parameter| parameter.name.as_str()).collect()) }
        </dl>
    }
}
