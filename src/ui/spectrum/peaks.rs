//! The table of peaks, with the doubts about it and the upper limits.

use super::desk::Desk;
use super::downloads::offer;
use super::selection::workbench_button;
use super::state::Action;
use crate::project::spectrum::{Expected, Part};
use crate::ui::widgets::{counted, sentences, table_with};
use yew::prelude::*;

/// More flags than this are folded away.
const N_OPEN_FLAGS: usize = 3;

#[function_component]
pub fn PeaksCard(desk: &Desk) -> Html {
    let (analysis, table) = (&desk.analysis, &desk.analysis.table);
    let cells = use_memo(analysis.clone(), |analysis| analysis.table.cells());
    let head = |idx: usize, name: &str| {
        if let Some(row) = table.rows.get(idx) {
            let part = analysis.parts.iter().filter(|part| part.fit().is_some()).nth(row.region);
            let is_selected = part.zip(desk.state.cursor).is_some_and(|(part, at)| part.region.holds(at));
            let onclick = part.map(|part| desk.reveal(&part.region));
            html! { <button type="button" title="Show its fit" aria-current={is_selected.to_string()} {onclick}>{ name }</button> }
        } else {
            html! { <span class={if idx == table.rows.len() { "total" } else { "limit" }}>{ name }</span> }
        }
    };
    let is_empty = table.rows.is_empty() && table.limits.is_empty();
    let excuse = match desk.is_complete() {
        true => {
            "No peak was found. Click the plot where you expect one, and add it or ask for an upper limit."
        }
        false => "Peaks appear here as they are fitted.",
    };
    let flags = analysis.flags();
    html! {
        <section class="card" id="peaks">
            <div class="card-head">
                <h2>{ "Peaks" }</h2>
                <div class="actions">
                    { offer(desk, "Download result (JSON)", "peaks.json", "application/json", |analysis, study| {
                        format!("{:#}", analysis.to_json(study)).into()
                    }) }
                </div>
            </div>
            if is_empty { <p class="hint">{ excuse }</p> } else { { table_with("Peaks", &cells, head) } }
            <div>{ sentences("notes", &table.notes) }</div>
            if !flags.is_empty() {
                <details open={flags.len() <= N_OPEN_FLAGS}>
                    <summary>{ counted(flags.len(), "flagged region") }</summary>
                    { sentences("notice warning", &flags) }
                </details>
            }
            if !analysis.limits.is_empty() || !desk.study().expected.is_empty() { { limits(desk) } }
        </section>
    }
}

fn limits(desk: &Desk) -> Html {
    let (study, analysis) = (desk.study(), &desk.analysis);
    let forget = |(idx, expected): (usize, &Expected)| {
        let onclick = desk.act(move |_| Action::step(move |study| _ = study.expected.remove(idx)));
        html! { <button type="button" class="quiet small" {onclick}>{ format!("Remove the limit at {expected}") }</button> }
    };
    let item = |part: &Part| {
        html! { <li>{ analysis.title(part) }{ workbench_button(desk, part, "Open in the workbench") }</li> }
    };
    html! {
        <>
            <div class="choices">{ for study.expected.iter().enumerate().map(forget) }</div>
            <details>
                <summary>{ "About the upper limits" }</summary>
                <p class="hint">{ "There is one for each place that you asked about, and for each line of your sources that shows no peak." }</p>
                <ul class="notes">{ for analysis.limits.iter().map(item) }</ul>
            </details>
        </>
    }
}
