//! Run, Stop, and how far the fit has come.

use super::RunProps;
use crate::infer::Settings;
use crate::ui::state::Action;
use crate::ui::state::runs::{Activity, Goal, RunAction};
use crate::ui::widgets::act;
use crate::ui::window;
use crate::ui::workbench::Bench;
use yew::prelude::*;

#[function_component]
pub fn RunBar(RunProps { bench: Bench { state, dispatch, .. }, runner }: &RunProps) -> Html {
    let (activity, progress) = (&state.runs.activity, &runner.progress);
    let can_extend = state.runs.fitted.as_ref().is_some_and(|fitted| fitted.report.gallery.is_some())
        && !state.is_outdated()
        && state.project.settings.extensions < Settings::MAX_EXTENSIONS;
    let is_running = matches!(activity, Activity::Running(_));
    let (status, share) = match activity {
        Activity::Idle => ("Ready", 0.0),
        Activity::Running(_) => (progress.stage.as_str(), progress.share),
        Activity::Done if state.follows_edits() => ("Done. Edits rerun it.", 1.0),
        Activity::Done => ("Done", 1.0),
        Activity::Stopped => ("Stopped", 0.0),
        Activity::Stalled => ("Could not refit. Run says why.", 0.0),
        Activity::Failed(_) => ("Failed", 0.0),
    };
    let show_results = |_| {
        let results = window().document().and_then(|document| document.get_element_by_id("results"));
        results.iter().for_each(|results| results.scroll_into_view());
    };
    html! {
        <div class="run-bar">
            <button type="button" class="primary" title="Ctrl+Enter" aria-keyshortcuts="Control+Enter"
                onclick={act(dispatch, || Action::Run(RunAction::Start(Goal::Fit)))}>{ "Run" }</button>
            <button type="button" disabled={!is_running} onclick={act(dispatch, || Action::Run(RunAction::Stop))}>{ "Stop" }</button>
            { meter(status, share) }
            <button type="button" class="quiet small" title="Continue this run with twice the effort"
                disabled={is_running || !can_extend}
                onclick={act(dispatch, || Action::Run(RunAction::Start(Goal::Extend)))}>{ "Run longer" }</button>
            <button type="button" class="quiet small narrow-only" onclick={show_results}>{ "Results" }</button>
        </div>
    }
}

pub fn meter(status: &str, share: f64) -> Html {
    html! {
        <div class="progress">
            <span role="status">{ status }</span>
            <progress aria-label="Progress of the fit" max="1" value={share.to_string()} />
        </div>
    }
}
