//! The card that writes a model from a few choices.

mod form;

use super::state::data::DataAction;
use super::state::template::Adoption;
use super::state::{Action, Dispatch};
use super::widgets::{button, prose};
use super::workbench::Bench;
use crate::data::Table;
use crate::project::template::Template;
use crate::project::{Dataset, Origin};
use form::Form;
use std::sync::Arc;
use yew::prelude::*;

#[function_component]
pub fn TemplateCard(Bench { state, dispatch, .. }: &Bench) -> Html {
    let (datasets, position) = (&state.project.tables, state.data.table);
    let table = use_memo(datasets.get(position).cloned(), |dataset| dataset.as_ref()?.table().ok());
    // It opens by itself for a file of the user's that no model describes yet, but never while they type.
    let file = datasets.get(position).filter(|dataset| matches!(dataset.origin, Origin::Rows(_)));
    let (is_open, text) = (use_state_eq(|| false), state.project.model().text.clone());
    use_effect_with(file.map(|dataset| dataset.file_name.clone()), {
        let (is_open, datasets) = (is_open.setter(), datasets.clone());
        move |file| {
            is_open.set(
                file.is_some()
                    && (text.trim().is_empty() || crate::project::compile(&text, &datasets).is_err()),
            )
        }
    });
    // Yew misplaces the neighbours of a component that renders no node at all.
    let Some(table) = (*table).clone() else { return html! { { "" } } };
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let columns: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).collect();
    html! {
        <section class="card template">
            <div class="card-head">
                <h2>
                    <button type="button" class="fold" aria-expanded={is_open.to_string()} onclick={toggle}>
                        { "Build a model" }
                    </button>
                </h2>
                <span class="hint">{ "from a shape, with no typing" }</span>
            </div>
            <div hidden={!*is_open}>
                { html! { <Builder key={format!("{position} {columns:?}")} {position} table={table.clone()}
                    datasets={datasets.clone()} dispatch={dispatch.clone()} /> } }
            </div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct BuilderProps {
    position: usize,
    table: Arc<Table>,
    datasets: Vec<Dataset>,
    dispatch: Dispatch,
}

#[function_component]
fn Builder(BuilderProps { position, table, datasets, dispatch }: &BuilderProps) -> Html {
    let chosen = use_state_eq(|| None::<Template>);
    let guess = use_memo(table.clone(), |table| Template::guess(*position, table));
    let (last_text, error) = (use_state_eq(|| None::<String>), use_state_eq(|| None::<String>));
    let Some(template) = (*chosen).clone().or((*guess).clone()) else {
        return html! { <p class="hint">{ "This table has no column of numbers yet." }</p> };
    };
    let adopt = |is_rival: bool| {
        let (template, datasets, dispatch) = (template.clone(), datasets.clone(), dispatch.clone());
        let (last_text, error) = (last_text.clone(), error.setter());
        Callback::from(move |_| {
            let written = template.write(&datasets);
            error.set(written.as_ref().err().cloned());
            let Ok(written) = written else { return };
            let replaces = (*last_text).clone().filter(|_| !is_rival);
            last_text.set(Some(written.model.text.clone()));
            dispatch.dispatch(Action::Template(Adoption { written, replaces }));
        })
    };
    let onchange = {
        let (chosen, error, dispatch) = (chosen.setter(), error.setter(), dispatch.clone());
        move |template: Template| {
            dispatch.dispatch(Action::Data(DataAction::Plot(template.axes())));
            chosen.set(Some(template));
            error.set(None);
        }
    };
    html! {
        <>
            <Form template={template.clone()} table={table.clone()} {onchange} />
            if let Some(error) = &*error {
                <p class="notice error" role="alert">{ prose(error) }</p>
            }
            <div class="choices">
                <button type="button" class="primary" onclick={adopt(false)}>{ "Fit this shape" }</button>
                if last_text.is_some() { { button("Add as a rival model", adopt(true)) } }
            </div>
        </>
    }
}
