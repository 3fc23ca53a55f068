//! The open card: a model's curve over the data at the values of the sliders.

use super::raw::RawData;
use super::simulation::Simulation;
use crate::model::Parameter;
use crate::plot::fit::{Stage, best_fit};
use crate::project::explore::{self, Exploration};
use crate::project::recipe::{self, Plan, Truth};
use crate::ui::figure::DataPlot;
use crate::ui::model::{Sliders, compiled};
use crate::ui::shared::Shared;
use crate::ui::state::Action;
use crate::ui::state::runs::Fitted;
use crate::ui::widgets::{button, toggle};
use crate::ui::workbench::Bench;
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

/// The nanoseconds that the log likelihood may take of each frame.
const MAX_COST: f64 = 2e6;

#[derive(Properties, PartialEq)]
pub struct TrialProps {
    pub bench: Bench,
    /// The latest fit of these data, which may be of another model.
    pub fitted: Option<Shared<Fitted>>,
    /// The values that the user has set.
    pub moved: UseStateHandle<Truth>,
}

#[function_component]
pub fn Trial(TrialProps { bench: Bench { state, check, dispatch }, fitted, moved }: &TrialProps) -> Html {
    let tables = &state.project.tables;
    let has_prior_curves = use_state_eq(|| true);
    // With no table, the sliders are those of the model over the table that a simulation would make.
    let guess = use_memo((check.clone(), tables.is_empty()), |(check, has_no_table)| {
        let text = &check.as_ref().filter(|_| *has_no_table)?.text;
        Plan::for_model(text).and_then(|plan| Some((Rc::new(plan.model(text).ok()?), plan)))
    });
    let exploration = use_memo((check.clone(), tables.is_empty()), |(check, _)| {
        let model = (*guess).as_ref().map(|guess| &guess.0).or(check.as_ref()?.model.as_ref().ok())?;
        Some(Shared::new(Exploration::new(model.clone())))
    });
    let exploration = (*exploration).clone();
    let prior =
        use_memo(exploration.clone(), |exploration| exploration.as_ref()?.prior_sets().map(Shared::new));
    let stage = use_memo((check.clone(), state.project.model().x.clone()), |(check, x)| {
        let checked = check.as_ref().filter(|check| !check.tables.is_empty())?;
        Some(Shared::new(Stage::new(compiled(check)?, &checked.tables, x.as_deref())))
    });
    let likelihood = use_memo(check.clone(), |check| {
        let machine =
            compiled(check).filter(|model| !model.parts.parameters.is_empty())?.light_likelihood_machine()?;
        (machine.cost() < MAX_COST).then(|| RefCell::new(machine))
    });
    let best = use_memo(fitted.clone(), |fitted| {
        let best =
            fitted.as_ref().and_then(|fitted| Some((fitted, best_fit(&fitted.model, &fitted.report, None)?)));
        best.map(|(fitted, values)| explore::by_name(&fitted.model, &values)).unwrap_or_default()
    });

    let values = exploration
        .as_ref()
        .map_or_default(|found| found.values(&[moved, &best, &state.project.settings.start]));
    let named = exploration.as_ref().map(|found| explore::by_name(&found.model, &values));
    let text = check.as_ref().map_or("", |check| &check.text);
    let estimate = |parameter: &Parameter| {
        let found =
            fitted.as_ref()?.report.findings.shown.iter().find(|found| found.name == parameter.name)?;
        Some((*best.get(&found.name)?, found.sd))
    };
    // The fit is a guide only if it had every one of these parameters.
    let estimates = use_memo((exploration.clone(), fitted.clone()), |(exploration, _)| {
        exploration.as_ref()?.model.parts.parameters.iter().map(estimate).collect::<Option<Vec<_>>>()
    });
    let estimates = (*estimates).clone().unwrap_or_default();
    let onmove = {
        let moved = moved.clone();
        Callback::from(move |changes: Truth| {
            let mut all = (*moved).clone();
            all.extend(changes);
            moved.set(all);
        })
    };
    let reset = |label, values: Truth| {
        let moved = moved.setter();
        button(label, Callback::from(move |_| moved.set(values.clone())))
    };
    let score = (*likelihood)
        .as_ref()
        .filter(|_| guess.is_none())
        .map(|machine| machine.borrow_mut().run(&values)[0]);
    let flip = {
        let has_prior_curves = has_prior_curves.clone();
        Callback::from(move |_| has_prior_curves.set(!*has_prior_curves))
    };
    let onrewrite = {
        let dispatch = dispatch.clone();
        Callback::from(move |action| dispatch.dispatch(Action::Model(action)))
    };
    html! {
        <>
            if let Some(stage) = &*stage {
                <DataPlot stage={stage.clone()} values={Some(values.clone())} title="Data and trial curve"
                    prior={(*prior).clone().filter(|_| *has_prior_curves)} tables={tables.clone()} dispatch={dispatch.clone()} />
            } else if !tables.is_empty() {
                <RawData tables={tables.clone()} table={state.data.table} axes={state.data.axes.clone()}
                    dispatch={dispatch.clone()} />
            }
            if !values.is_empty() {
                <div class="trial-bar">
                    if stage.is_some() && prior.is_some() {
                        <div class="toggles">{ toggle("Curves from the prior", *has_prior_curves, flip) }</div>
                    }
                    <span class="hint score">{ score.map(describe) }</span>
                    { recipe::truth(tables).map(|truth| reset("Set to true values", truth.clone())).unwrap_or_default() }
                    { reset(if best.is_empty() { "Set to prior medians" } else { "Set to best fit" }, Truth::new()) }
                </div>
            }
            <Sliders text={text.to_owned()} {exploration} {values} {estimates} onmove={onmove.clone()} {onrewrite} />
            if let Some(truth) = named.filter(|_| guess.is_some() || !tables.is_empty()) {
                <Simulation text={text.to_owned()} tables={tables.clone()} guess={(*guess).as_ref().map(|guess| guess.1.clone())}
                    {truth} onsimulate={onmove} dispatch={dispatch.clone()} />
            }
        </>
    }
}

fn describe(log_likelihood: f64) -> String {
    match log_likelihood.abs() {
        ..1e7 => format!("Log likelihood {log_likelihood:.2}"),
        ..=f64::MAX => format!("Log likelihood {log_likelihood:.4e}"),
        _ => "These values cannot give the data".to_owned(),
    }
}
