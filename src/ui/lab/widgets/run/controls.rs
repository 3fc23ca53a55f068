//! What the student can change about a run, and the buttons that start and stop it.

use crate::infer::{Choices, Settings};
use crate::lab::widgets::run::{Run, State, get, set};
use crate::ui::lab::widgets::{Knobs, WidgetProps};
use crate::ui::method::setting_control;
use crate::ui::queue::Fit;
use crate::ui::results::meter;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Press {
    Run,
    Stop,
    Extend,
}

pub fn view(
    props: &WidgetProps,
    state: &State,
    fit: &Fit,
    onpress: &Callback<Press>,
    is_ready: bool,
) -> Html {
    let (desk, run) = (&props.desk, props.widget::<Run>());
    let settings = run.settings(&state.chosen, desk).or_else(|_| run.fitting.tuning.settings(desk));
    let fields = settings
        .iter()
        .flat_map(|settings| run.offered.iter().map(|name| field(props, state, settings, name)));
    let is_changed = state.made.as_ref().is_some_and(|made| made.chosen != state.chosen);
    let (status, share) = match &fit.progress {
        Some(progress) => (progress.stage.as_str(), progress.share),
        None if fit.failure.is_some() => ("Failed", 0.0),
        None if fit.is_current && is_changed => ("Press Run to use the new settings.", 0.0),
        None if fit.is_current => ("Done", 1.0),
        None if fit.fitted.is_some() => ("Stopped", 0.0),
        None => ("Ready", 0.0),
    };
    let is_running = fit.progress.is_some();
    let has_draws = fit.fitted.as_ref().is_some_and(|fitted| fitted.report.gallery.is_some());
    let can_extend =
        fit.is_current && state.made.as_ref().is_some_and(|made| made.extensions < Settings::MAX_EXTENSIONS);
    html! {
        <>
            if !run.knobs.is_empty() { <Knobs desk={desk.clone()} names={run.knobs.clone()} /> }
            if !run.offered.is_empty() { <div class="run-settings">{ for fields }</div> }
            if run.is_live {
                <progress class="run-pulse" aria-label="Progress of the fit" max="1" value={share.to_string()} />
            } else {
                <div class="run-buttons">
                    <button type="button" class="primary" disabled={!is_ready} onclick={onpress.reform(|_| Press::Run)}>{ "Run" }</button>
                    <button type="button" disabled={!is_running} onclick={onpress.reform(|_| Press::Stop)}>{ "Stop" }</button>
                    { meter(status, share) }
                    if has_draws {
                        <button type="button" class="quiet small" title="Continue this run with twice the effort"
                            disabled={!can_extend} onclick={onpress.reform(|_| Press::Extend)}>{ "Run longer" }</button>
                    }
                </div>
            }
        </>
    }
}

fn field(
    WidgetProps { desk, name: widget }: &WidgetProps,
    state: &State,
    settings: &Settings,
    name: &str,
) -> Html {
    let setting = settings.setting(name).ok();
    let words = match setting.map(|setting| &setting.choices) {
        Some(Choices::OneOf(words)) => words.to_vec(),
        _ => Vec::new(),
    };
    let label = match name {
        "ess" => "Effective draws".to_owned(),
        "thin" => "Thinning".to_owned(),
        "start-from" => "Start from".to_owned(),
        _ => name[..1].to_uppercase() + &name[1..],
    };
    let (id, value) = (format!("{widget}-{name}"), get(settings, name));
    let (desk, widget, state, settings, name) =
        (desk.clone(), widget.clone(), state.clone(), settings.clone(), name.to_owned());
    let onedit = Callback::from(move |text: String| {
        // An empty field keeps the last value, or the author's would spring back in the midst of typing.
        set(&mut settings.clone(), &name, &text)?;
        let mut state = state.clone();
        state.chosen.insert(name.clone(), text);
        desk.set_state(&widget, &state);
        Ok(())
    });
    html! {
        <label title={setting.map(|setting| setting.help)}>
            <span>{ label.as_str() }</span>
            { setting_control(&id, &label, &words, value.as_deref(), onedit) }
        </label>
    }
}
