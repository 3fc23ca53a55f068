//! The spectrum page: a detector's file in, and every peak out.

mod background;
mod calibration;
mod chart;
mod desk;
mod downloads;
mod grid;
mod intake;
mod matches;
mod peaks;
mod runner;
mod sample;
mod search;
mod selection;
mod start;
mod state;

pub use intake::visit_with;

use super::address::{self, Route, SPECTRUM, Source};
use super::app::{Screen, mark_fit};
use super::engine_note::engine_note;
use super::files::{FileButton, use_drop};
use super::header::{Bar, Brand};
use super::session::{Page, SessionProps, apology, use_keeping};
use super::shared::Shared;
use super::storage::Warnings;
use super::widgets::prose;
use crate::project::spectrum::example;
use crate::worker::{MAX_WORKERS, Pool};
use desk::Workspace;
use intake::{Intake, Role};
use start::Start;
use state::{Action, State};
use yew::prelude::*;

fn n_workers() -> usize {
    address::n_workers().clamp(1, MAX_WORKERS)
}

pub const PAGE: Page = Page { shelf: SPECTRUM, example, view: |props| html! { <SpectrumPage ..props /> } };

#[function_component]
fn SpectrumPage(props @ SessionProps { opened, unsaved, .. }: &SessionProps) -> Html {
    let reducer = use_reducer(|| State::new(opened.project.clone()));
    let (state, dispatch) = (Shared::new((*reducer).clone()), reducer.dispatcher());
    let intake =
        (*use_memo((), |()| Shared::new(Intake::new(Pool::warm(n_workers()), dispatch.clone())))).clone();
    let onfile = (*use_memo((), |()| intake.taker(Role::Sample))).clone();
    let is_hovering = use_drop(Some(onfile.clone()));
    use_effect_with(intake.clone(), |intake| {
        intake.take_brought();
        let intake = intake.clone();
        move || intake.cancel()
    });
    use_effect_with(state.n_opened, |&n_opened| {
        if n_opened > 0 {
            Route::Spectrum(Source::New).push_address();
        }
    });
    let is_saved = use_keeping(props, SPECTRUM, state.n_opened, &state.project, state.is_edited);
    let has_failed = state.refusal.is_some() || opened.unreadable.is_some();
    let status = if state.reading.is_some() {
        "running"
    } else if has_failed {
        "failed"
    } else {
        "stopped"
    };
    use_effect_with(state.project.spectrum.is_none().then_some(status), |status| {
        status.iter().copied().for_each(mark_fit)
    });

    let act = Callback::from({
        let dispatch = dispatch.clone();
        move |action| dispatch.dispatch(action)
    });
    let workbench = html! { <a class="button quiet" href={Source::Latest.href()}>{ "Workbench" }</a> };
    let bar = match state.project.spectrum {
        None => {
            html! { <div class="bar"><Brand /><div class="actions">{ workbench }{ super::help::link("Help", "spectra") }</div></div> }
        }
        Some(_) => html! {
            <Bar project={state.project.clone()} {is_saved} can_undo={state.history.can_undo()}
                can_redo={state.history.can_redo()} oncommand={act.reform(Action::Command)}
                picker={html! { <FileButton name="Open a spectrum or saved work" onchoose={onfile.clone()} /> }}>
                { workbench }
                <a class="button quiet" href={Route::Spectrum(Source::New).href()}>{ "New" }</a>
            </Bar>
        },
    };
    let header = html! {
        <>
            { bar }
            <Warnings unsaved={unsaved.clone()} />
            { engine_note(&state.project) }
            if let Some(unreadable) = opened.unreadable.as_ref().filter(|_| !state.is_edited) { { apology(unreadable) } }
            if let Some(refusal) = &state.refusal {
                <div class="banner error" role="alert">
                    <p>{ prose(refusal) }</p>
                    <button type="button" class="small" onclick={act.reform(|_| Action::Dismiss)}>{ "Dismiss" }</button>
                </div>
            }
        </>
    };
    let title = match &state.project.spectrum {
        Some(study) if state.project.title.is_empty() => study.sample.file_name.clone(),
        Some(_) => state.project.title.clone(),
        None => "Analyse a spectrum".to_owned(),
    };
    html! {
        <>
            <Screen {title} {header} class={classes!(state.project.spectrum.is_none().then_some("page"))}>
                if state.project.spectrum.is_some() {
                    <Workspace key={state.n_opened} state={state.clone()} {dispatch} {intake} />
                } else {
                    <Start reading={state.reading.clone()} {onfile} />
                }
            </Screen>
            if is_hovering { <div class="drop-hint">{ "Drop a spectrum, or work that you saved" }</div> }
        </>
    }
}
