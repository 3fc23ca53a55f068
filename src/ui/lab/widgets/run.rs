//! The `run` widget: keeps the queue on the fit that the student's work asks for.

mod controls;
mod gallery;
mod panels;

use super::{OpenInWorkbench, WidgetProps, opening};
use crate::lab::widgets::run::{self, Made, State, numbers::numbers};
use crate::lab::{Action, Hitch, Moved, Numbers};
use crate::ui::lab::hitch;
use crate::ui::queue::{Urgency, use_fit};
use crate::ui::sight::use_in_sight;
use crate::ui::widgets::{button, prose};
use controls::Press;
use panels::Panels;
use yew::prelude::*;

#[function_component]
pub fn Run(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, run) = (props, props.widget::<run::Run>());
    let state: State = desk.work.state(name);
    let wanted = run.wanted(&state, desk);
    let spec = wanted.clone().ok().flatten();

    let (root, was_pressed) = (use_node_ref(), use_state_eq(|| false));
    let urgency = match use_in_sight(&root) {
        _ if *was_pressed => Urgency::Asked,
        true if run.is_live => Urgency::Live,
        true => Urgency::Asked,
        false => Urgency::Background,
    };
    let fit = use_fit(&desk.queue, spec.clone(), urgency);
    let is_running = fit.progress.is_some();
    use_effect_with(is_running, {
        let was_pressed = was_pressed.setter();
        move |&is_running| {
            if !is_running {
                was_pressed.set(false)
            }
        }
    });
    // Stop goes back to the last run that finished.
    let finished = use_mut_ref(|| None::<Made>);
    if fit.is_current {
        finished.replace(state.made.clone());
    }

    // The stored numbers stand while a run is repeated after a reload, and while a live fit catches up.
    let found = use_memo(fit.fitted.clone(), |fitted| fitted.as_ref().map(|fitted| numbers(&fitted.report)));
    let stands = is_running && (run.is_live || fit.fitted.is_none());
    let found = if fit.is_current { (*found).clone() } else { (!stands).then(Numbers::new) };
    use_effect({
        let (desk, name) = (desk.clone(), name.clone());
        move || found.into_iter().for_each(|numbers| desk.found(&name, numbers))
    });

    let refusal = use_state_eq(|| None);
    let onpress = {
        let (props, state, retry, is_current) =
            (props.clone(), state.clone(), fit.retry.clone(), fit.is_current);
        let (was_pressed, refusal) = (was_pressed.setter(), refusal.setter());
        Callback::from(move |press| {
            let made = match press {
                Press::Run => props.widget::<run::Run>().make(&state, &props.desk).map(Some),
                Press::Stop => Ok(finished.borrow().clone().filter(|made| Some(made) != state.made.as_ref())),
                Press::Extend => {
                    Ok(state.made.clone().map(|made| Made { extensions: made.extensions + 1, ..made }))
                }
            };
            refusal.set(made.as_ref().err().cloned());
            let Ok(made) = made else { return };
            was_pressed.set(press != Press::Stop && (made != state.made || !is_current));
            props.desk.set_state(&props.name, &State { made, ..state.clone() });
            retry.emit(());
        })
    };
    let onpoint = run.has_movable_points.then(|| {
        let (desk, tables) = (desk.clone(), run.fitting.subject.data.clone());
        Callback::from(move |(table, moved): (usize, Moved)| {
            desk.fill(&tables[table])
                .into_iter()
                .for_each(|name| desk.dispatch.emit(Action::Move(name, moved.clone())));
        })
    });
    let moved: Vec<String> = (run.fitting.subject.data.iter().flat_map(|name| desk.fill(name)))
        .filter(|name| desk.work.now.moved.contains_key(name))
        .collect();
    let (has_moved, dispatch) = (!moved.is_empty(), desk.dispatch.clone());
    let unmove =
        Callback::from(move |_| moved.iter().for_each(|name| dispatch.emit(Action::Unmove(name.clone()))));

    let present = spec.clone().map_or_else(|| run.fitting.spec(desk), Ok);
    let display = run.display(desk);
    let trouble = wanted.and(present.clone()).and(display.clone()).err();
    let project = opening(desk, &run.fitting.subject, present.ok().map(|spec| spec.settings));
    let is_shown = trouble.is_none() && fit.failure.is_none();
    html! {
        <div class="run" ref={root} aria-busy={is_running.to_string()}>
            { controls::view(props, &state, &fit, &onpress, !matches!(trouble, Some(Hitch::Waiting(_)))) }
            if let Some(trouble) = trouble.as_ref().or(refusal.as_ref()) { { hitch(trouble) } }
            if let Some(failure) = &fit.failure {
                <p class="notice error" role="alert">{ "The fit could not be run. " }{ prose(failure) }</p>
            }
            if let Some(display) = display.ok().filter(|_| is_shown && (fit.fitted.is_some() || fit.glimpse.is_some())) {
                <Panels name={name.clone()} shelf={desk.shelf.clone()} {display} truth={run.truth(desk)}
                    fitted={fit.fitted.clone()} glimpse={fit.glimpse.clone()} {onpoint}
                    ahead={spec.filter(|_| run.is_live && !fit.is_current)}
                    is_outdated={!fit.is_current && !run.is_live} />
            } else if is_shown && run.is_live {
                <p class="awaited">{ "Fitting…" }</p>
            }
            <div class="run-foot">
                if run.has_movable_points && has_moved { { button("Put the points back", unmove) } }
                <OpenInWorkbench {project} />
            </div>
        </div>
    }
}
