//! The data alone, for when there is no model to say what goes on each axis.

use crate::plot::fit::Stage;
use crate::project::Dataset;
use crate::project::template::{Template, numeric_columns};
use crate::ui::figure::DataPlot;
use crate::ui::shared::Shared;
use crate::ui::state::data::DataAction;
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::select;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RawDataProps {
    pub tables: Vec<Dataset>,
    pub table: usize,
    pub axes: Option<[String; 2]>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn RawData(RawDataProps { tables, table, axes, dispatch }: &RawDataProps) -> Html {
    let offered = use_memo(tables.get(*table).cloned(), |dataset| {
        let cells = dataset.as_ref()?.table().ok()?;
        let names: Vec<String> = numeric_columns(&cells).iter().map(|column| column.name.clone()).collect();
        Some((names, Template::guess(*table, &cells)?.axes()))
    });
    let (names, guess) = (*offered).clone().unwrap_or_default();
    let exists = |axes: &&[String; 2]| axes.iter().all(|name| name.is_empty() || names.contains(name));
    let [x, y] = axes.as_ref().filter(exists).unwrap_or(&guess);
    let stage = use_memo((tables.clone(), *table, x.to_owned(), y.to_owned()), |(tables, table, x, y)| {
        Stage::of_table(tables, *table, x, Some(y.as_str()).filter(|y| !y.is_empty())).map(Shared::new)
    });
    let Some(stage) = &*stage else {
        return html! { <p class="hint">{ "This table has no numbers to plot." }</p> };
    };
    let options = || names.iter().map(|name| (name.as_str(), name.as_str()));
    let choose = |axis: usize| {
        let (axes, dispatch) = ([x.clone(), y.clone()], dispatch.clone());
        move |name| {
            let mut axes = axes.clone();
            axes[axis] = name;
            dispatch.dispatch(Action::Data(DataAction::Plot(axes)));
        }
    };
    html! {
        <>
            <div class="trial-bar">
                <label class="pick">{ "Across" }{ select("raw-x", options(), x, choose(0)) }</label>
                <label class="pick">{ "Up" }{ select("raw-y", options().chain([("", "Count (a histogram)")]), y, choose(1)) }</label>
            </div>
            <DataPlot key={format!("{table} {x} {y}")} stage={stage.clone()}
                title="Data" tables={tables.clone()} dispatch={dispatch.clone()} />
        </>
    }
}
