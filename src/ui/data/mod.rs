//! The card for bringing in tables.

mod intake;
mod preview;

pub use intake::{upload_file, use_intake};

use super::workbench::Bench;
use crate::data::{DateOrder, DecimalMark, ReadErrorKind, ReadOptions, Separator};
use crate::project::Dataset;
use crate::ui::state::data::{DataAction, Import, Upload};
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::{act, button, prose, sentences, toggle};
use intake::upload_text;
use preview::Preview;
use web_sys::{HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

#[function_component]
pub fn DataCard(Bench { state, check, dispatch }: &Bench) -> Html {
    let (project, shown, import) = (&state.project, &state.data.table, &state.data.import);
    let (picker, pasted, is_pasting) = (use_node_ref(), use_node_ref(), use_state_eq(|| false));
    let pick = {
        let picker = picker.clone();
        Callback::from(move |_| picker.cast::<HtmlElement>().iter().for_each(HtmlElement::click))
    };
    let onchange = {
        let dispatch = dispatch.clone();
        move |event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            upload_file(input.files(), &dispatch);
            // Otherwise picking the same file again, once it has been mended, would be no change.
            input.set_value("");
        }
    };
    let toggle_pasting = {
        let is_pasting = is_pasting.clone();
        move |_| is_pasting.set(!*is_pasting)
    };
    let use_pasted = {
        let (pasted, dispatch) = (pasted.clone(), dispatch.clone());
        Callback::from(move |_| {
            pasted
                .cast::<HtmlTextAreaElement>()
                .iter()
                .for_each(|area| upload_text(&area.value(), &dispatch));
        })
    };
    use_effect_with(import.clone(), {
        let is_pasting = is_pasting.setter();
        move |import| {
            if matches!(import.as_deref(), Some(Import::Read { .. })) {
                is_pasting.set(false);
            }
        }
    });
    let (shown, dataset) = (*shown, project.tables.get(*shown));
    let tab = |(idx, dataset): (usize, &Dataset)| {
        toggle(&dataset.name, idx == shown, act(dispatch, move || Action::Data(DataAction::ShowTable(idx))))
    };
    html! {
        <section class="card" id="data">
            <div class="card-head">
                <h2>{ "Data" }</h2>
                if project.tables.len() > 1 {
                    <div class="toggles" role="group" aria-label="Tables">
                        { for project.tables.iter().enumerate().map(tab) }
                    </div>
                }
                <div class="actions">
                    { button("Open a file", pick) }
                    <button type="button" class="quiet small" aria-expanded={is_pasting.to_string()}
                        onclick={toggle_pasting}>{ "Paste" }</button>
                    if dataset.is_some() {
                        <button type="button" class="quiet small" aria-label="Remove this table"
                            onclick={act(dispatch, move || Action::Data(DataAction::RemoveTable(shown)))}>{ "Remove" }</button>
                    }
                </div>
            </div>
            <input type="file" hidden=true aria-label="Data or project file" ref={picker} {onchange} />
            if *is_pasting {
                <div class="paste">
                    <textarea rows="4" aria-label="Pasted data" ref={pasted} spellcheck="false"
                        placeholder="Paste cells from a spreadsheet, or the text of a file" />
                    { button("Use these data", use_pasted) }
                </div>
            }
            if let Some(dataset) = dataset {
                <Preview key={shown} dataset={dataset.clone()} position={shown} check={check.clone()} dispatch={dispatch.clone()} />
            } else {
                <p class="drop-zone">{ "Drop a CSV or text file anywhere on this page. It stays on your computer." }</p>
            }
            { for import.iter().map(|import| report(import, dispatch)) }
        </section>
    }
}

fn report(import: &Import, dispatch: &Dispatch) -> Html {
    match import {
        Import::Read { notes, warnings, replaced } => html! {
            <>
                { sentences("notice warning", warnings) }
                <div class="import">
                    <details><summary>{ "How it was read" }</summary>{ sentences("notes", notes) }</details>
                    if replaced.is_some() {
                        { button("Add as another table", act(dispatch, || Action::Data(DataAction::KeepBothTables))) }
                    }
                </div>
            </>
        },
        Import::Unread { message, retry } => {
            let choices = retry.iter().flat_map(|(kind, upload)| {
                readings(*kind, upload.options).into_iter().map(|(name, options)| {
                    let upload = Upload { options, ..upload.clone() };
                    button(name, act(dispatch, move || Action::Data(DataAction::Upload(upload.clone()))))
                })
            });
            html! {
                <div class="notice error" role="alert">
                    <p>{ prose(message) }</p>
                    <div class="choices">{ for choices }</div>
                </div>
            }
        }
    }
}

/// The ways to settle an ambiguity, each on top of what has been settled already.
fn readings(kind: ReadErrorKind, settled: ReadOptions) -> Vec<(&'static str, ReadOptions)> {
    let separator = |separator| ReadOptions { separator: Some(separator), ..settled };
    let decimal = |mark| ReadOptions { decimal: Some(mark), ..settled };
    let dates = |order| ReadOptions { date_order: Some(order), ..settled };
    match kind {
        ReadErrorKind::AmbiguousSeparator => vec![
            ("Commas separate columns", separator(Separator::Comma)),
            ("It is one column", separator(Separator::Whitespace)),
        ],
        ReadErrorKind::AmbiguousDecimal => vec![
            ("The decimal mark is a point", decimal(DecimalMark::Point)),
            ("The decimal mark is a comma", decimal(DecimalMark::Comma)),
        ],
        ReadErrorKind::AmbiguousDateOrder => vec![
            ("The day comes first", dates(DateOrder::DayFirst)),
            ("The month comes first", dates(DateOrder::MonthFirst)),
        ],
        _ => Vec::new(),
    }
}
