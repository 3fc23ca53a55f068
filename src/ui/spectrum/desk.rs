//! The page once it has a spectrum: settings on one side, and the plot and results on the other.

use super::background::BackgroundFields;
use super::calibration::CalibrationCard;
use super::chart::ChartCard;
use super::downloads::Downloads;
use super::grid::{Grid, ResolutionCard};
use super::intake::Intake;
use super::n_workers;
use super::peaks::PeaksCard;
use super::runner::use_analysis;
use super::sample::SampleFields;
use super::search::SearchCard;
use super::state::{Action, Dispatch, Halt, State};
use crate::project::spectrum::{Analysis, Calibrating, Study, Task};
use crate::spectrum::region::Region;
use crate::ui::app::mark_fit;
use crate::ui::results::meter;
use crate::ui::shared::Shared;
use crate::ui::widgets::counted;
use yew::prelude::*;

/// What each card is given.
#[derive(Properties, Clone, PartialEq)]
pub struct Desk {
    pub state: Shared<State>,
    pub analysis: Shared<Analysis>,
    pub dispatch: Dispatch,
    pub intake: Shared<Intake>,
}

impl Desk {
    pub fn study(&self) -> &Study {
        study_of(&self.state)
    }

    pub fn is_complete(&self) -> bool {
        self.analysis.wanted.is_empty()
    }

    /// The channel at a place on the plot, or the nearest one.
    pub fn channel(&self, x: f64) -> f64 {
        let n_channels = self.study().sample.n_channels();
        let channel = self.analysis.calibration.as_ref().map_or(x, |found| found.channel(x, n_channels));
        channel.clamp(0.0, n_channels as f64 - 1.0)
    }

    /// A handler that dispatches an action.
    pub fn act<E>(&self, action: impl Fn(E) -> Action + 'static) -> Callback<E> {
        let dispatch = self.dispatch.clone();
        Callback::from(move |event| dispatch.dispatch(action(event)))
    }

    /// A handler for a field whose text may be refused.
    pub fn try_act(
        &self,
        action: impl Fn(&str) -> Result<Action, String> + 'static,
    ) -> Callback<String, Result<(), String>> {
        let dispatch = self.dispatch.clone();
        Callback::from(move |text: String| action(&text).map(|action| dispatch.dispatch(action)))
    }

    /// A handler that selects a region, zooms the plot to it and brings the plot into view.
    pub fn reveal(&self, region: &Region) -> Callback<MouseEvent> {
        let (first, last) = (region.first as f64, region.last as f64);
        self.act(move |_| Action::Show(first.midpoint(last), (2.0 * first - last, 2.0 * last - first)))
    }
}

fn study_of(state: &State) -> &Study {
    state.project.spectrum.as_ref().expect("there is no desk without a spectrum")
}

/// A number as it is typed, with a decimal point or a comma.
pub fn number(text: &str) -> Result<f64, String> {
    let parsed = text.trim().replace(',', ".").replace('−', "-").parse::<f64>();
    parsed.ok().filter(|number| number.is_finite()).ok_or_else(|| "Type a number.".to_owned())
}

#[derive(Properties, PartialEq)]
pub struct WorkspaceProps {
    pub state: Shared<State>,
    pub dispatch: Dispatch,
    pub intake: Shared<Intake>,
}

#[function_component]
pub fn Workspace(WorkspaceProps { state, dispatch, intake }: &WorkspaceProps) -> Html {
    let study = study_of(state);
    let analysis = use_analysis(state, study, &intake.pool, n_workers(), dispatch);
    let desk = Desk { state: state.clone(), analysis, dispatch: dispatch.clone(), intake: intake.clone() };
    intake.on_offer.replace(lendable(study, &desk.analysis));
    let status = match &state.halt {
        _ if state.reading.is_some() => "running",
        _ if state.refusal.is_some() => "failed",
        _ if desk.is_complete() => "done",
        None => "running",
        Some(Halt::Stopped) => "stopped",
        Some(Halt::Failed(_)) => "failed",
    };
    // An effect follows the render, so the result can be downloaded by the time that this says `done`.
    use_effect_with(status, |status| mark_fit(status));
    html! {
        <div class="workbench spectrum">
            <h1 class="visually-hidden">{ "Spectrum" }</h1>
            <ChartCard ..desk.clone() />
            <section class="inputs" aria-label="Settings">
                <div class="cards">
                    <section class="card" id="sample">
                        <SampleFields ..desk.clone() />
                        <BackgroundFields ..desk.clone() />
                    </section>
                    <CalibrationCard ..desk.clone() />
                    <SearchCard ..desk.clone() />
                </div>
                { run_bar(&desk) }
            </section>
            <section class="results" aria-label="Results">
                <PeaksCard ..desk.clone() />
                <Grid ..desk.clone() />
                <ResolutionCard ..desk.clone() />
                <Downloads ..desk.clone() />
            </section>
        </div>
    }
}

/// The calibration, if the user made it, for the next spectrum to borrow.
fn lendable(study: &Study, analysis: &Analysis) -> Option<(usize, Calibrating)> {
    let lent = match (&study.calibration, &analysis.matching) {
        (Calibrating::Stored, _) => return None,
        (_, Some(matching)) => Calibrating::Borrowed {
            file_name: study.sample.file_name.clone(),
            calibration: matching.fitted.as_ref()?.as_ref().ok()?.calibration.clone(),
        },
        (own, None) => own.clone(),
    };
    Some((study.sample.n_channels(), lent))
}

fn run_bar(desk: &Desk) -> Html {
    let (Analysis { wanted, n_fitted, table, .. }, state) = (&*desk.analysis, &desk.state);
    let n_all = n_fitted + wanted.len();
    let status = match (&state.reading, &state.halt, wanted.first()) {
        (Some(name), ..) => format!("Reading {name}"),
        (_, _, None) => format!("Done: {}", counted(table.rows.len(), "peak")),
        (_, Some(Halt::Stopped), _) => "Stopped".to_owned(),
        (_, Some(Halt::Failed(_)), _) => "Failed".to_owned(),
        (_, _, Some(Task::Search(..))) => "Searching for peaks".to_owned(),
        (_, _, Some(Task::Match { .. })) => "Matching lines".to_owned(),
        (_, _, Some(Task::Fit(_))) => format!("Fitted {n_fitted} of {}", counted(n_all, "region")),
    };
    let (name, halt) = if state.halt.is_some() { ("Resume", None) } else { ("Stop", Some(Halt::Stopped)) };
    let is_complete = desk.is_complete();
    // A button that is merely marked as disabled keeps the focus when the work ends.
    let onclick = desk.act(move |_| Action::Halt(halt.clone().filter(|_| !is_complete)));
    html! {
        <div class="run-bar">
            { meter(&status, if is_complete { 1.0 } else { *n_fitted as f64 / n_all as f64 }) }
            <button type="button" aria-disabled={is_complete.to_string()} {onclick}>{ name }</button>
        </div>
    }
}
