//! Which rows take part: the count of those left out, and the ranges that limit them.

use super::controls::Choice;
use super::grid::shortened;
use super::table::Editor;
use crate::data::{Table, Values, read_number, write_number};
use crate::math::stats;
use crate::project::dataset::Edit;
use crate::project::template::numeric_columns;
use crate::project::{Dataset, Origin, RowRange};
use crate::ui::widgets::{Field, button, counted};
use std::sync::Arc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RowCountProps {
    pub dataset: Dataset,
    pub table: Arc<Table>,
    /// The rows that the model leaves out for a missing cell.
    pub n_missing: usize,
    pub onedit: Callback<Edit, bool>,
}

#[function_component]
pub fn RowCount(RowCountProps { dataset, table, n_missing, onedit }: &RowCountProps) -> Html {
    let n_kept = *use_memo(dataset.clone(), |dataset| dataset.kept_rows(table).len());
    let (n_rows, n_excluded) = (table.n_rows(), dataset.excluded.range(..table.n_rows()).count());
    let causes = [
        (n_excluded, "by hand"),
        (
            n_rows - n_kept - n_excluded,
            if dataset.ranges.len() > 1 { "outside the ranges" } else { "outside the range" },
        ),
        (n_kept.min(*n_missing), "for a missing cell"),
    ];
    let n_left_out: usize = causes.iter().map(|(count, _)| count).sum();
    let causes: Vec<String> =
        causes.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}")).collect();
    let source = match dataset.origin {
        Origin::Recipe(_) => "Simulated data",
        Origin::Rows(_) if dataset.file_name.is_empty() => "Table",
        Origin::Rows(_) => &dataset.file_name,
    };
    let onedit = onedit.clone();
    html! {
        <p class="hint row-count">
            <span role="status">
                { format!("{source}: {}.", counted(n_rows, "row")) }
                if n_left_out > 0 {
                    <strong>{ format!(" Left out: {}. That leaves {}.", causes.join(", "), n_rows - n_left_out) }</strong>
                } else if n_rows == 0 {
                    { " Type in the cells, paste, or open a file." }
                } else if matches!(&dataset.origin, Origin::Recipe(_)) {
                    { " Drop your own file anywhere." }
                }
            </span>
            if n_kept < n_rows {
                { button("Take all back", Callback::from(move |_| _ = onedit.emit(Edit::KeepAllRows))) }
            }
        </p>
    }
}

#[derive(Properties, PartialEq)]
pub struct RangeFormProps {
    pub ranges: Vec<RowRange>,
    pub table: Arc<Table>,
    pub editor: Editor,
}

#[function_component]
pub fn RangeForm(RangeFormProps { ranges, table, editor }: &RangeFormProps) -> Html {
    let names = numeric_names(table);
    let unlimited = |column: &String| RowRange { column: column.clone(), from: None, to: None };
    let Some(first) = names.first().map(unlimited) else {
        return html! { <p class="hint">{ "A range needs a column of numbers." }</p> };
    };
    let shown = if ranges.is_empty() { vec![first.clone()] } else { ranges.clone() };
    // Puts a range in place of the one at a position, or removes that one.
    let splice = Callback::from({
        let (shown, editor) = (shown.clone(), editor.clone());
        move |(idx, new): (usize, Option<RowRange>)| {
            let (before, after) = (shown.iter().take(idx).cloned(), shown.iter().skip(idx + 1).cloned());
            editor.emit(Edit::SetRanges(before.chain(new).chain(after).collect()))
        }
    });
    let line = |(idx, range): (usize, &RowRange)| {
        let onchange = splice.reform(move |range| (idx, range));
        html! { <RangeLine range={range.clone()} table={table.clone()} {onchange} /> }
    };
    let n_shown = shown.len();
    let add = splice.clone();
    html! {
        <div class="data-form" role="group" aria-label="Limit rows">
            { for shown.iter().enumerate().map(line) }
            <p class="hint">
                { "To leave out one row, untick it or click its point." }
                { button("Add a range", Callback::from(move |_| _ = add.emit((n_shown, Some(first.clone()))))) }
            </p>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct RangeLineProps {
    range: RowRange,
    table: Arc<Table>,
    onchange: Callback<Option<RowRange>, Result<(), String>>,
}

#[function_component]
fn RangeLine(RangeLineProps { range, table, onchange }: &RangeLineProps) -> Html {
    let extent = use_memo((table.clone(), range.column.clone()), |(table, name)| {
        let Some(Values::Numbers(cells)) = table.column(name).map(|column| &column.values) else {
            return [f64::NAN; 2];
        };
        <[f64; 2]>::from(stats::extent(cells)).map(|end| if end.is_finite() { end } else { f64::NAN })
    });
    let end = |label: &'static str, side: usize| {
        let value = [range.from, range.to][side].map(write_number).unwrap_or_default();
        let (range, onchange) = (range.clone(), onchange.clone());
        let onedit = move |text: String| {
            let mut range = range.clone();
            *[&mut range.from, &mut range.to][side] = Some(read_number(&text)?).filter(|end| !end.is_nan());
            onchange.emit(Some(range))
        };
        html! {
            <label class="labelled">
                <span>{ label }</span>
                <Field {label} {value} placeholder={shortened(extent[side])} {onedit} />
            </label>
        }
    };
    let names = numeric_names(table);
    let chosen = names.iter().position(|name| *name == range.column).unwrap_or(0);
    let onchoose = {
        let (names, onchange) = (names.clone(), onchange.clone());
        move |idx: usize| {
            _ = onchange.emit(Some(RowRange { column: names[idx].clone(), from: None, to: None }))
        }
    };
    let remove = onchange.clone();
    html! {
        <div class="data-fields">
            <Choice label="Keep rows with" options={names} {chosen} {onchoose} />
            { end("From", 0) }
            { end("To", 1) }
            <button type="button" class="quiet small" aria-label={format!("Remove the range of {}", range.column)}
                onclick={move |_| _ = remove.emit(None)}>{ "Remove" }</button>
        </div>
    }
}

pub fn numeric_names(table: &Table) -> Vec<String> {
    numeric_columns(table).into_iter().map(|column| column.name.clone()).collect()
}
