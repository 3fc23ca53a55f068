//! The data alone, for when there is no model to say what goes on each axis.

use crate::plot::fit::Stage;
use crate::project::{Dataset, explore};
use crate::ui::figure::DataPlot;
use crate::ui::shared::Shared;
use crate::ui::state::Dispatch;
use crate::ui::widgets::select;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RawDataProps {
    pub tables: Vec<Dataset>,
    pub table: usize,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn RawData(RawDataProps { tables, table, dispatch }: &RawDataProps) -> Html {
    let (chosen_x, chosen_y) = (use_state_eq(|| None::<String>), use_state_eq(|| None::<String>));
    let cells = use_memo(tables.get(*table).cloned(), |dataset| dataset.as_ref()?.table().ok());
    let names = (*cells).as_ref().map_or(Vec::new(), |cells| explore::plottable(cells));
    let x = chosen_x.as_deref().filter(|x| names.contains(x)).or(names.first().copied()).unwrap_or_default();
    // The empty name stands for a histogram.
    let y = chosen_y
        .as_deref()
        .filter(|y| y.is_empty() || names.contains(y))
        .or(names.get(1).copied())
        .unwrap_or_default();
    let stage = use_memo((tables.clone(), *table, x.to_owned(), y.to_owned()), |(tables, table, x, y)| {
        Stage::of_table(tables, *table, x, Some(y.as_str()).filter(|y| !y.is_empty())).map(Shared::new)
    });
    let Some(stage) = &*stage else {
        return html! { <p class="hint">{ "This table has no numbers to plot." }</p> };
    };
    let options = || names.iter().map(|&name| (name, name));
    let choose = |chosen: &UseStateHandle<Option<String>>| {
        let chosen = chosen.setter();
        move |name| chosen.set(Some(name))
    };
    html! {
        <>
            <div class="trial-bar">
                <label class="pick">{ "Across" }{ select("raw-x", options(), x, choose(&chosen_x)) }</label>
                <label class="pick">{ "Up" }{ select("raw-y", options().chain([("", "Count (a histogram)")]), y, choose(&chosen_y)) }</label>
            </div>
            <DataPlot key={format!("{table} {x} {y}")} stage={stage.clone()}
                title="Data" tables={tables.clone()} dispatch={dispatch.clone()} />
        </>
    }
}
