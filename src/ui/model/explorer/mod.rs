//! The card for looking before fitting: the data, prior curves, sliders and simulation.

mod raw;
mod simulation;
mod trial;

use crate::project::recipe::{self, Plan, Truth};
use crate::project::{Dataset, Origin};
use crate::ui::model::check::{compiled, use_later};
use crate::ui::state::Action;
use crate::ui::state::model::ModelAction;
use crate::ui::widgets::{act, button};
use crate::ui::workbench::Bench;
use trial::Trial;
use yew::prelude::*;

/// It gives way to a fit of these data, so that the verdict comes first, unless the user has opened it
/// since they last asked for one.
#[function_component]
pub fn Explorer(bench: &Bench) -> Html {
    let bench = Bench { check: use_later(&bench.check), ..bench.clone() };
    let Bench { state, check, dispatch } = &bench;
    let tables = &state.project.tables;
    let (choice, moved) = (use_state_eq(|| None::<bool>), use_state_eq(Truth::new));
    let fitted = state.runs.fitted.as_ref().filter(|fitted| {
        sources(&fitted.spec.tables) == sources(tables)
            && (compiled(check).is_some() || fitted.spec.tables == *tables)
    });
    use_effect_with(sources(tables), {
        let choice = choice.setter();
        move |_| choice.set(None)
    });
    use_effect_with(state.assignment().filter(|assignment| !assignment.is_unasked).cloned(), {
        let choice = choice.setter();
        move |asked| asked.iter().for_each(|_| choice.set(None))
    });
    // A new fit takes over the sliders, unless they hold the truth that its data were simulated at.
    use_effect_with(state.runs.fitted.clone(), {
        let (moved, truth) = (moved.clone(), recipe::truth(tables).cloned());
        move |_| {
            if truth.as_ref() != Some(&*moved) {
                moved.set(Truth::new());
            }
        }
    });
    let can_plan = use_memo(check.clone(), |check| {
        check.as_ref().is_some_and(|check| Plan::for_model(&check.text).is_some())
    });
    if tables.is_empty() && !*can_plan && compiled(check).is_none() {
        // Yew misplaces the siblings of a component that has no node.
        return html! { { "" } };
    }
    let is_open = choice.unwrap_or(fitted.is_none() && state.assignment().is_none());
    let onclick = {
        let choice = choice.setter();
        move |_| choice.set(Some(!is_open))
    };
    let restore = {
        let tables = tables.clone();
        act(dispatch, move || Action::Model(ModelAction::UseTables(recipe::restored(&tables))))
    };
    html! {
        <section class="card explorer" id="explorer">
            <div class="card-head">
                <h2><button type="button" class="fold" aria-expanded={is_open.to_string()} {onclick}>{ "Explore" }</button></h2>
                if tables.iter().any(|dataset| recipe::replaced(dataset).is_some()) {
                    <span class="simulated">{ "These data are simulated." }</span>
                    { button("Back to my data", restore) }
                } else if !is_open {
                    <span class="hint">{ "Sliders, prior curves and simulated data" }</span>
                }
            </div>
            if is_open {
                <Trial bench={bench.clone()} fitted={fitted.cloned()} {moved} />
            }
        </section>
    }
}

/// Where the tables came from. Editing a table does not change that.
fn sources(tables: &[Dataset]) -> Vec<(String, bool)> {
    tables
        .iter()
        .map(|dataset| (dataset.file_name.clone(), matches!(dataset.origin, Origin::Recipe(_))))
        .collect()
}
