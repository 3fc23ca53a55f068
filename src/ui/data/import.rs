//! How the last file was read, with the ways to overrule that.

use super::controls::Choice;
use crate::data::{DateOrder, DecimalMark, ReadErrorKind, ReadOptions, Separator};
use crate::ui::shared::Shared;
use crate::ui::spectrum;
use crate::ui::state::data::{DataAction, Import, Stage};
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::{act, button, prose, sentences};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ImportReportProps {
    pub import: Shared<Import>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn ImportReport(ImportReportProps { import, dispatch }: &ImportReportProps) -> Html {
    let options = import.upload.options;
    let read = rereader(dispatch);
    let dismiss = |name| button(name, act(dispatch, || Action::Data(DataAction::DismissImport)));
    let (headline, reading) = match &import.stage {
        Stage::Pending => {
            let text = format!("Reading {}…", import.upload.file_name);
            (html! { <p class="hint reading" role="status">{ text }{ dismiss("Cancel") }</p> }, None)
        }
        Stage::Read(reading) => (sentences("notice warning", &reading.warnings), Some(reading)),
        Stage::Spectrum => {
            let upload = import.upload.clone();
            let notice = html! {
                <div class="notice warning" role="alert">
                    <p>{ format!("{} holds a spectrum. The spectrum page finds and fits all its peaks.", upload.file_name) }</p>
                    <div class="choices">
                        { button("Open it on the spectrum page", Callback::from(move |_| spectrum::visit_with(upload.clone()))) }
                        if !import.upload.is_json() { { button("Read it as a table", read.reform(move |_| options)) } }
                        { dismiss("Dismiss") }
                    </div>
                </div>
            };
            (notice, None)
        }
        Stage::Unread(message, kind) => {
            let answers = answers(*kind, options);
            let class = if answers.is_empty() { "notice error" } else { "notice warning" };
            let answer = |(name, options): (&str, ReadOptions)| button(name, read.reform(move |_| options));
            let notice = html! {
                <div {class} role="alert">
                    <p>{ prose(message) }</p>
                    <div class="choices">{ for answers.into_iter().map(answer) }{ dismiss("Dismiss") }</div>
                </div>
            };
            (notice, None)
        }
    };
    let first_line = reading.map_or(usize::MAX, |reading| reading.first_line);
    let line = |(idx, text): (usize, &String)| {
        html! {
            <div class={classes!((idx + 1 >= first_line).then_some("is-row"))}>
                <span>{ idx + 1 }</span>{ text.replace('\t', " ⇥ ") }
            </div>
        }
    };
    html! {
        <>
            { headline }
            if import.sheets.len() > 1 {
                <div class="sheets">
                    <Choice label="Sheet" options={import.sheets.clone()} chosen={import.sheet}
                        onchoose={read.reform(|sheet| ReadOptions { sheet: Some(sheet), ..ReadOptions::default() })} />
                </div>
            }
            if !import.first_lines.is_empty() {
                <div class="import">
                    <details>
                        <summary>{ if reading.is_some() { "How it was read" } else { "Look at the file" } }</summary>
                        { sentences("notes", reading.iter().flat_map(|reading| &reading.notes)) }
                        <div class="file-top" role="group" aria-label="The top of the file" tabindex="0">
                            { for import.first_lines.iter().enumerate().map(line) }
                        </div>
                        { overrules(import, &read) }
                    </details>
                    if import.replaced.is_some() {
                        { button("Add as another table", act(dispatch, || Action::Data(DataAction::KeepBothTables))) }
                    }
                </div>
            }
        </>
    }
}

fn rereader(dispatch: &Dispatch) -> Callback<ReadOptions> {
    let dispatch = dispatch.clone();
    Callback::from(move |options| dispatch.dispatch(Action::Data(DataAction::ReadAgain(options))))
}

fn overrules(import: &Import, read: &Callback<ReadOptions>) -> Html {
    const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
    const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];
    let now = ReadOptions { sheet: Some(import.sheet), ..import.upload.options };
    let choice = |label: &'static str,
                  titles: Vec<String>,
                  chosen: Option<usize>,
                  set: fn(&mut ReadOptions, Option<usize>)| {
        let options: Vec<String> = ["Automatic".to_owned()].into_iter().chain(titles).collect();
        let onchoose = read.reform(move |idx: usize| {
            let mut options = now;
            set(&mut options, idx.checked_sub(1));
            options
        });
        html! { <Choice {label} {options} chosen={chosen.map_or(0, |idx| idx + 1)} {onchoose} /> }
    };
    let owned = |titles: &[&str]| titles.iter().map(|&title| title.to_owned()).collect();
    let lines = (1..=import.first_lines.len()).map(|line| format!("Line {line}"));
    html! {
        <div class="data-fields">
            if import.sheets.is_empty() {
                { choice("Separator", owned(&["Tabs", "Semicolons", "Bars", "Commas", "Spaces"]),
                    Separator::ALL.iter().position(|&found| Some(found) == now.separator),
                    |options, idx| options.separator = idx.map(|idx| Separator::ALL[idx])) }
            }
            { choice("Decimal mark", owned(&["Point", "Comma"]), MARKS.iter().position(|&found| Some(found) == now.decimal),
                |options, idx| options.decimal = idx.map(|idx| MARKS[idx])) }
            { choice("Dates", owned(&["Day first", "Month first"]), ORDERS.iter().position(|&found| Some(found) == now.date_order),
                |options, idx| options.date_order = idx.map(|idx| ORDERS[idx])) }
            { choice("Header", ["None".to_owned()].into_iter().chain(lines).collect(), now.header, |options, line| options.header = line) }
        </div>
    }
}

/// The ways to settle an ambiguity, each on top of what has been settled already.
fn answers(kind: ReadErrorKind, settled: ReadOptions) -> Vec<(&'static str, ReadOptions)> {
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
