//! One table: its grid, the count of its rows, and the tools that fold out beneath.

use super::compute::ComputeForm;
use super::controls::{NameField, disclosure};
use super::grid::Grid;
use super::intake::upload_text;
use super::rows::{RangeForm, RowCount};
use crate::project::dataset::Edit;
use crate::ui::model::compiled;
use crate::ui::state::data::{Revision, revise};
use crate::ui::widgets::{button, prose, sentences};
use crate::ui::workbench::Bench;
use yew::prelude::*;

/// Makes an edit, or says why it cannot be made.
pub type Editor = Callback<Edit, Result<(), String>>;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Cells,
    Ranges,
    Formula,
    Meter,
}

const TOOLS: [(Tool, &str); 4] = [
    (Tool::Cells, "Edit cells"),
    (Tool::Ranges, "Limit rows"),
    (Tool::Formula, "Compute a column"),
    (Tool::Meter, "Meter errors"),
];

#[function_component]
pub fn TableView(Bench { state, check, dispatch, .. }: &Bench) -> Html {
    let position = state.data.table;
    let dataset = &state.project.tables[position];
    let is_empty = dataset.table().is_ok_and(|table| table.n_rows() == 0);
    let (tool, refusal) = (use_state_eq(|| is_empty.then_some(Tool::Cells)), use_state_eq(|| None::<String>));
    use_effect_with(dataset.file_name.clone(), {
        let (tool, refusal) = (tool.setter(), refusal.setter());
        move |_| {
            tool.set(is_empty.then_some(Tool::Cells));
            refusal.set(None);
        }
    });
    let table = match dataset.table() {
        Ok(table) => table,
        Err(message) => return html! { <p class="notice error">{ prose(&message) }</p> },
    };

    let revise = Callback::from({
        let dispatch = dispatch.clone();
        move |revision| revise(&dispatch, position, revision)
    });
    let editor: Editor = revise.reform(Revision::Edit);
    let onrevise = Callback::from({
        let refusal = refusal.setter();
        move |revision| {
            let outcome = revise.emit(revision);
            refusal.set(outcome.clone().err());
            outcome.is_ok()
        }
    });
    let onedit = onrevise.reform(Revision::Edit);
    let dismiss = Callback::from({
        let refusal = refusal.setter();
        move |_| refusal.set(None)
    });
    let onimport = {
        let dispatch = dispatch.clone();
        move |text| upload_text(text, &dispatch)
    };
    let opener = |(which, name): (Tool, &str)| {
        let (is_open, tool) = (*tool == Some(which), tool.setter());
        disclosure(name, is_open, Callback::from(move |_| tool.set((!is_open).then_some(which))))
    };

    // The check lags a moment behind the table, so its count is trusted only where the name still matches.
    let used = compiled(check).into_iter().flat_map(|model| &model.parts.columns);
    let used = used.filter(|used| {
        used.id.0 == position
            && table
                .columns
                .get(used.id.1)
                .is_some_and(|column| used.name.ends_with(&column.name) || used.name == dataset.name)
    });
    let n_missing = used.map(|column| column.n_missing).max().unwrap_or(0);
    html! {
        <>
            <Grid dataset={dataset.clone()} table={table.clone()} is_open={*tool == Some(Tool::Cells)} onedit={onedit.clone()}
                onrename={onrevise.reform(|(column, name)| Revision::RenameColumn(column, name))} {onimport} />
            if let Some(message) = &*refusal {
                <p class="notice error refusal" role="alert">{ prose(message) }{ button("Dismiss", dismiss) }</p>
            }
            { sentences("notice warning", &dataset.problems()) }
            <RowCount dataset={dataset.clone()} table={table.clone()} {n_missing} {onedit} />
            <div class="data-tools">
                { for TOOLS.map(opener) }
            </div>
            if state.project.tables.len() > 1 {
                <label class="table-name hint">
                    { "Name of this table" }
                    <NameField label="Name of this table" value={dataset.name.clone()} oncommit={onrevise.reform(Revision::RenameTable)} />
                    <span>{ prose(&format!("A model can write `{}.{}`.", dataset.name, table.columns.first().map_or("x", |column| &column.name))) }</span>
                </label>
            }
            if *tool == Some(Tool::Ranges) {
                <RangeForm ranges={dataset.ranges.clone()} table={table.clone()} editor={editor.clone()} />
            } else if let Some(which @ (Tool::Formula | Tool::Meter)) = *tool {
                <ComputeForm key={which as usize} is_meter={which == Tool::Meter} computed={dataset.computed.clone()} {table} {editor} />
            }
        </>
    }
}
