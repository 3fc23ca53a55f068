//! The form that simulates data at the values of the sliders.

use crate::model::syntax::{Statement, parse};
use crate::project::Dataset;
use crate::project::explore::Dial;
use crate::project::recipe::{self, Plan, Planned, Truth};
use crate::ui::model::simulate::save_tables;
use crate::ui::state::model::ModelAction;
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::{Field, button, prose};
use yew::prelude::*;

/// More would hold up the page, which does the simulating.
const MAX_ROWS: usize = 100_000;

/// Puts typed text into a plan, or says what is wrong with it.
type Edit = Box<dyn Fn(&mut Plan, &str) -> Result<(), String>>;

#[derive(Properties, PartialEq)]
pub struct SimulationProps {
    pub text: AttrValue,
    pub tables: Vec<Dataset>,
    /// The columns that the model seems to need, if there are no tables.
    pub guess: Option<Plan>,
    pub truth: Truth,
    pub onsimulate: Callback<Truth>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Simulation(
    SimulationProps { text, tables, guess, truth, onsimulate, dispatch }: &SimulationProps,
) -> Html {
    let seed = use_state_eq(|| recipe::find(tables).map_or(1, |recipe| recipe.seed));
    let starts_open = use_state(|| tables.is_empty());
    let failure = use_state_eq(|| None::<(AttrValue, String)>);
    // The user's plan, with the one that it was made from.
    let edited = use_state_eq(|| None::<(Plan, Plan)>);
    let offered = guess.clone().or_else(|| Plan::behind(tables));
    let plan = offered.clone().map(|offered| {
        (*edited).clone().filter(|edited| edited.1 == offered).map_or(offered, |edited| edited.0)
    });
    let drawn = use_memo(text.clone(), |text| {
        let name = |statement: &Statement| {
            if let Statement::Draw(draw) = statement { Some(draw.name.text.to_owned()) } else { None }
        };
        parse(text).0.iter().filter_map(name).collect::<Vec<_>>()
    });

    let simulate = |then: Callback<Vec<Dataset>, Result<(), String>>| {
        let (text, tables, plan, truth) = (text.clone(), tables.clone(), plan.clone(), truth.clone());
        let (seed, failure) = (*seed, failure.setter());
        Callback::from(move |_| {
            let simulated = match &plan {
                Some(plan) => plan.dataset(&text, &truth, seed).map(|dataset| vec![dataset]),
                None => recipe::in_place_of(&tables, &text, &truth, seed),
            };
            failure.set(
                simulated.and_then(|tables| then.emit(tables)).err().map(|message| (text.clone(), message)),
            );
        })
    };
    let adopt = {
        let (dispatch, onsimulate, truth) = (dispatch.clone(), onsimulate.clone(), truth.clone());
        Callback::from(move |tables| {
            onsimulate.emit(truth.clone());
            dispatch.dispatch(Action::Model(ModelAction::UseTables(tables)));
            Ok(())
        })
    };
    let set_seed = {
        let seed = seed.setter();
        move |text: String| {
            text.parse().map(|value| seed.set(value)).map_err(|_| "Type a whole number.".to_owned())
        }
    };
    let onplan = {
        let edited = edited.setter();
        Callback::from(move |plan| edited.set(offered.clone().map(|offered| (plan, offered))))
    };
    html! {
        <details class="simulation" open={*starts_open}>
            <summary>{ "Simulate data at these values" }</summary>
            <p class="hint">
                { if plan.is_some() {
                    "Each column runs in even steps. A link carries this recipe and not the rows."
                } else {
                    "New observations at the rows of your table. Your own are kept, and one click brings them back."
                } }
            </p>
            <div class="simulation-form">
                { plan.as_ref().map(|plan| plan_fields(plan, &drawn, &onplan)).unwrap_or_default() }
                <div class="pick">{ "Seed" }<Field label="Seed of the simulation" value={seed.to_string()} onedit={set_seed} /></div>
            </div>
            <div class="choices">
                { button("Use simulated data", simulate(adopt)) }
                { button("Download simulated data (CSV)", simulate(Callback::from(|tables: Vec<_>| save_tables(&tables)))) }
                if let Some((_, message)) = failure.as_ref().filter(|(failed, _)| failed == text) {
                    <p class="notice error" role="alert">{ prose(message) }</p>
                }
            </div>
        </details>
    }
}

/// The columns that are `drawn` need no range.
fn plan_fields(plan: &Plan, drawn: &[String], onplan: &Callback<Plan>) -> Html {
    let field = |label: String, value: String, edit: Edit| {
        let (plan, onplan) = (plan.clone(), onplan.clone());
        let onedit = move |text: String| {
            let mut plan = plan.clone();
            edit(&mut plan, &text).map(|()| onplan.emit(plan))
        };
        html! { <Field {label} {value} {onedit} /> }
    };
    let range = |(idx, Planned { name, from, to, .. }): (usize, &Planned)| {
        let end = |word: &str, value: f64, place: fn(&mut Planned) -> &mut f64| {
            let edit = move |plan: &mut Plan, text: &str| {
                Dial::number(text).map(|value| *place(&mut plan.columns[idx]) = value)
            };
            field(format!("{name} {word}"), Dial::written(value), Box::new(edit))
        };
        html! {
            <div class="pick">
                <code class="is-data">{ name }</code>
                { "from" }{ end("from", *from, |column| &mut column.from) }
                { "to" }{ end("to", *to, |column| &mut column.to) }
            </div>
        }
    };
    let set_rows = |plan: &mut Plan, text: &str| {
        let n_rows = text.parse().ok().filter(|n_rows| (1..=MAX_ROWS).contains(n_rows));
        plan.n_rows = n_rows.ok_or_else(|| format!("Type a whole number from 1 to {MAX_ROWS}."))?;
        Ok(())
    };
    html! {
        <>
            { for plan.columns.iter().enumerate().filter(|(_, column)| !drawn.contains(&column.name)).map(range) }
            <div class="pick">{ "Rows" }{ field("Rows to simulate".to_owned(), plan.n_rows.to_string(), Box::new(set_rows)) }</div>
        </>
    }
}
