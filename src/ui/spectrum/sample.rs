//! Which spectrum is analysed, and how long it was counted for.

use super::desk::{Desk, number};
use super::intake::Role;
use super::state::Action;
use crate::data::spectrum::Times;
use crate::project::spectrum::{Measurement, Study, wording};
use crate::ui::data::Choice;
use crate::ui::files::FileButton;
use crate::ui::widgets::{Field, sentences};
use yew::prelude::*;

#[function_component]
pub fn SampleFields(desk: &Desk) -> Html {
    let (sample, file) = (&desk.study().sample, &desk.state.files.samples);
    let chosen = file.iter().position(|other| other.spectrum == sample.spectrum).unwrap_or(0);
    html! {
        <>
            <div class="card-head">
                <h2>{ sample.file_name.as_str() }</h2>
                <div class="actions">
                    <FileButton name="Open another" class="quiet small" onchoose={desk.intake.taker(Role::Sample)} />
                </div>
            </div>
            if file.len() > 1 {
                <Choice label={format!("One of {} spectra", file.len())} options={names(file)} {chosen} onchoose={desk.act(Action::Choose)} />
            }
            <p class="hint size">{ wording::size(sample) }</p>
            { times(desk, sample, "", |study| Some(&mut study.sample)) }
        </>
    }
}

/// Each is told from the others, even if the file names them alike.
pub fn names(file: &[Measurement]) -> Vec<String> {
    let name = |(idx, found): (usize, &Measurement)| format!("{}. {}", idx + 1, found.spectrum.name);
    file.iter().enumerate().map(name).collect()
}

/// The fields for a measurement's times, with any doubts about it. `owner` ends the fields' labels.
pub fn times(
    desk: &Desk,
    measurement: &Measurement,
    owner: &str,
    find: fn(&mut Study) -> Option<&mut Measurement>,
) -> Html {
    let field = |name: &'static str, part: fn(&mut Times) -> &mut Option<f64>| {
        let onedit = desk.try_act(move |text| {
            let seconds = if text.is_empty() { None } else { Some(number(text)?) };
            Ok(Action::continuing(name, move |study| {
                if let Some(measurement) = find(study) {
                    let mut times = measurement.times();
                    *part(&mut times) = seconds;
                    measurement.typed_times = Some(times);
                }
            }))
        });
        let value = part(&mut measurement.times()).map(|seconds| seconds.to_string()).unwrap_or_default();
        html! {
            <label class="labelled">
                <span>{ format!("{name} / s") }</span>
                <Field label={format!("{name} / s{owner}")} {value} placeholder="Not given" {onedit} />
            </label>
        }
    };
    let doubt = measurement.times().doubt().map(|doubt| format!("{doubt} You can type the times in."));
    html! {
        <>
            <div class="pair">{ field("Live time", |times| &mut times.live) }{ field("Real time", |times| &mut times.real) }</div>
            { sentences("notice warning", doubt.iter().chain(&measurement.spectrum.warnings)) }
        </>
    }
}
