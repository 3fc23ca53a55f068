//! The card for bringing in tables and working on them.

mod compute;
mod controls;
mod grid;
mod import;
mod intake;
mod reader;
mod rows;
mod table;

pub use controls::{Choice, NameField};
pub use intake::{Offer, Reception, read_upload, take_brought, take_offer, uploader, use_intake};

use super::workbench::Bench;
use crate::project::Dataset;
use crate::ui::files::FileButton;
use crate::ui::state::Action;
use crate::ui::state::data::{DataAction, Stage};
use crate::ui::widgets::{act, button, toggle};
use controls::disclosure;
use import::ImportReport;
use intake::upload_text;
use table::TableView;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

#[function_component]
pub fn DataCard(bench: &Bench) -> Html {
    let Bench { state, dispatch, .. } = bench;
    let (tables, shown, import) = (&state.project.tables, state.data.table, &state.data.import);
    let (pasted, is_pasting) = (use_node_ref(), use_state_eq(|| false));
    reader::use_reader(import, dispatch);
    let toggle_pasting = {
        let is_pasting = is_pasting.clone();
        Callback::from(move |_| is_pasting.set(!*is_pasting))
    };
    let use_pasted = {
        let (pasted, dispatch) = (pasted.clone(), dispatch.clone());
        Callback::from(move |_| {
            pasted.cast::<HtmlTextAreaElement>().iter().for_each(|area| upload_text(area.value(), &dispatch));
        })
    };
    use_effect_with(import.clone(), {
        let is_pasting = is_pasting.setter();
        move |import| {
            if import.as_ref().is_some_and(|import| matches!(import.stage, Stage::Read(_))) {
                is_pasting.set(false);
            }
        }
    });
    let tab = |(idx, dataset): (usize, &Dataset)| {
        toggle(&dataset.name, idx == shown, act(dispatch, move || Action::Data(DataAction::ShowTable(idx))))
    };
    let add = if tables.is_empty() { "Type a table" } else { "Add a table" };
    html! {
        <section class="card" id="data">
            <div class="card-head">
                <h2>{ "Data" }</h2>
                if tables.len() > 1 {
                    <div class="toggles" role="group" aria-label="Tables">{ for tables.iter().enumerate().map(tab) }</div>
                }
                <div class="actions">
                    <FileButton name="Open a file" class="quiet small" onchoose={uploader(dispatch)} />
                    { disclosure("Paste", *is_pasting, toggle_pasting) }
                    { button(add, act(dispatch, || Action::Data(DataAction::AddTable))) }
                    if !tables.is_empty() {
                        <button type="button" class="quiet small" aria-label="Remove this table"
                            onclick={act(dispatch, move || Action::Data(DataAction::RemoveTable(shown)))}>{ "Remove" }</button>
                    }
                </div>
            </div>
            if *is_pasting {
                <div class="paste">
                    <textarea rows="4" aria-label="Pasted data" ref={pasted} spellcheck="false"
                        placeholder="Paste cells from a spreadsheet, or the text of a file" />
                    { button("Use these data", use_pasted) }
                </div>
            }
            if shown < tables.len() {
                <TableView key={shown} ..bench.clone() />
            } else {
                <p class="drop-zone">{ "Drop a CSV, text or Excel file anywhere on this page. It stays on your computer." }</p>
            }
            if let Some(import) = import {
                <ImportReport import={import.clone()} dispatch={dispatch.clone()} />
            }
        </section>
    }
}
