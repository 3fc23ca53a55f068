//! The card that holds the project's models.

mod check;
mod editor;
mod explorer;
mod simulate;
mod slider;
mod sliders;
mod typeset;

pub use check::{Checked, compiled, use_check};
pub use editor::{Editor, class_of};
pub use explorer::Explorer;
pub use simulate::Simulate;
pub use slider::Slider;
pub use sliders::Sliders;
pub use typeset::Typeset;

use super::workbench::Bench;
use crate::model::Model;
use crate::project::{NamedModel, explore};
use crate::ui::help;
use crate::ui::state::model::ModelAction;
use crate::ui::state::runs::{Goal, RunAction};
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::{Field, act, button, select, toggle};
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
        let (dispatch, project) = (dispatch.clone(), project.clone());
        move |name: String| {
            if name.is_empty() {
                return Err("A model needs a name.".to_owned());
            }
            if name != project.model().name && project.models.iter().any(|model| model.name == name) {
                return Err("Another model has that name.".to_owned());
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
    let onwrite = use_callback(dispatch.clone(), |text, dispatch| {
        dispatch.dispatch(Action::Model(ModelAction::Write(text)))
    });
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
                    { help::link("Language", "language") }
                </div>
            </div>
            if *is_renaming {
                <label class="setting">
                    { "Name" }
                    <Field label="Name of the model" value={project.model().name.clone()} onedit={rename} />
                </label>
            }
            <Editor id="problems" text={project.model().text.clone()} tables={project.tables.clone()}
                check={check.clone()} {onwrite} />
            if let Some(check) = check {
                <details class="mathematics" open=true>
                    <summary>{ "As mathematics" }</summary>
                    <Typeset text={check.text.clone()} />
                </details>
            }
            // With a bare option the number of children would change, and the editor would be made anew and lose the focus.
            { compiled(check).map(|model| x_choice(model, project.model().x.as_deref(), dispatch)).unwrap_or_default() }
            <div class="model-foot">
                { compiled(check).map(roles).unwrap_or_default() }
                if has_rivals { { button("Compare models", act(dispatch, || Action::Run(RunAction::Start(Goal::Compare)))) } }
            </div>
        </section>
    }
}

fn x_choice(model: &Model, chosen: Option<&str>, dispatch: &Dispatch) -> Html {
    let (names, dispatch) = (explore::abscissas(model, chosen), dispatch.clone());
    let onchoose = move |name| dispatch.dispatch(Action::Model(ModelAction::PlotAgainst(name)));
    let chosen =
        chosen.filter(|chosen| names.contains(chosen)).or(names.first().copied()).unwrap_or_default();
    html! {
        if names.len() > 1 {
            <label class="pick">
                { "Plot against" }
                { select("plot-against", names.iter().map(|&name| (name, name)), chosen, onchoose) }
            </label>
        }
    }
}

/// What the model took each name for, so that a slip cannot change its meaning unseen.
fn roles(model: &Model) -> Html {
    const MAX_NAMES: usize = 24;
    let role = |role: &str, class: &'static str, names: Vec<&str>| {
        html! {
            if !names.is_empty() {
                <dt>{ role }</dt>
                <dd>
                    { for names.iter().take(MAX_NAMES).map(|&name| html! { <><code {class}>{ name }</code>{ " " }</> }) }
                    if names.len() > MAX_NAMES { { format!("and {} more", names.len() - MAX_NAMES) } }
                </dd>
            }
        }
    };
    let parts = &model.parts;
    html! {
        <dl class="roles">
            { role("Data", "is-data", parts.columns.iter().map(|column| column.name.as_str()).collect()) }
            { role("Parameters", "is-parameter", parts.parameters.iter().map(|parameter| parameter.name.as_str()).collect()) }
        </dl>
    }
}
