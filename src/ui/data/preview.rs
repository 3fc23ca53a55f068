//! The first rows of a table, under column names that can be changed.

use crate::data::{Column, Values};
use crate::math::stats::significant;
use crate::project::{Dataset, Origin};
use crate::ui::model::{Checked, compiled};
use crate::ui::state::data::DataAction;
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::{Field, counted, prose};
use yew::prelude::*;

const N_ROWS: usize = 3;

#[derive(Properties, PartialEq)]
pub struct PreviewProps {
    pub dataset: Dataset,
    /// Its place among the project's tables.
    pub position: usize,
    pub check: Checked,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Preview(PreviewProps { dataset, position, check, dispatch }: &PreviewProps) -> Html {
    let contents = use_memo(dataset.clone(), |dataset| {
        dataset.table().map(|table| (dataset.kept_rows(&table).len(), table))
    });
    let (n_kept, table) = match &*contents {
        Ok(contents) => contents,
        Err(message) => return html! { <p class="notice error">{ prose(message) }</p> },
    };
    let head = |(idx, column): (usize, &Column)| {
        let (table, position, dispatch) = (table.clone(), *position, dispatch.clone());
        let onedit = move |name: String| {
            let mut names: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
            names[idx] = name;
            let mut renamed = (*table).clone();
            renamed.rename(&names)?;
            dispatch.dispatch(Action::Data(DataAction::RenameColumns(position, renamed)));
            Ok(())
        };
        html! {
            <th scope="col">
                <Field label={format!("Name of column {}", idx + 1)} value={column.name.clone()} {onedit} />
                if column.heading != column.name {
                    <span class="heading">{ column.heading.as_str() }</span>
                }
            </th>
        }
    };
    let row = |row: usize| {
        html! { <tr>{ for table.columns.iter().map(|column| html! { <td>{ cell(&column.values, row) }</td> }) }</tr> }
    };

    let source = match dataset.origin {
        Origin::Recipe(_) => "Simulated data",
        Origin::Rows(_) if dataset.file_name.is_empty() => "Table",
        Origin::Rows(_) => &dataset.file_name,
    };
    let used = compiled(check).into_iter().flat_map(|model| &model.parts.columns);
    let n_missing = used.filter(|column| column.id.0 == *position).map(|column| column.n_missing).max();
    let left_out = [(table.n_rows() - n_kept, "by choice"), (n_missing.unwrap_or(0), "for a missing cell")];
    html! {
        <>
            <div class="scroll preview">
                <table>
                    <thead><tr>{ for table.columns.iter().enumerate().map(head) }</tr></thead>
                    <tbody>{ for (0..table.n_rows().min(N_ROWS)).map(row) }</tbody>
                </table>
            </div>
            <p class="hint row-count">
                { format!("{source}: {}.", counted(table.n_rows(), "row")) }
                { for left_out.iter().filter(|(count, _)| *count > 0).map(|(count, why)| html! {
                    <strong>{ format!(" {} left out {why}.", counted(*count, "row")) }</strong>
                }) }
                if matches!(dataset.origin, Origin::Recipe(_)) { { " Drop your own file anywhere." } }
            </p>
        </>
    }
}

fn cell(values: &Values, row: usize) -> String {
    const MAX_LENGTH: usize = 14;
    match values {
        _ if values.is_missing(row) => "–".to_owned(),
        Values::Numbers(cells) => Some(cells[row].to_string())
            .filter(|exact| exact.len() <= MAX_LENGTH)
            .unwrap_or_else(|| significant(cells[row], 8)),
        Values::Text(cells) => cells[row].clone(),
    }
}
