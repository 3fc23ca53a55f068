//! The sources that are known to be there, and how channels become energies.

use super::desk::{Desk, number};
use super::matches::Matches;
use super::state::Action;
use crate::project::spectrum::{Calibrating, wording};
use crate::spectrum::calibration::Calibration;
use crate::spectrum::lines::SOURCES;
use crate::ui::data::Choice;
use crate::ui::widgets::{Field, button, toggle};
use yew::prelude::*;

#[function_component]
pub fn CalibrationCard(desk: &Desk) -> Html {
    let (study, calibration) = (desk.study(), desk.analysis.calibration.as_ref());
    let set = |way: Calibrating| {
        desk.act(move |_: MouseEvent| {
            let way = way.clone();
            Action::step(|study| study.calibration = way)
        })
    };
    let way = |name: &str, way: Calibrating| {
        let is_chosen = std::mem::discriminant(&way) == std::mem::discriminant(&study.calibration);
        toggle(name, is_chosen, if is_chosen { Callback::noop() } else { set(way) })
    };
    let present = calibration
        .map_or(vec![0.0, 1.0], |found| found.scale.coefficients.iter().take(4).copied().collect());
    let offer =
        desk.state.files.last_calibration.clone().filter(|_| study.calibration == Calibrating::Stored);
    let fields = match &study.calibration {
        Calibrating::Typed(coefficients) => typed(desk, coefficients),
        Calibrating::Fitted => html! { <Matches ..desk.clone() /> },
        Calibrating::Stored if calibration.is_none() => html! {
            <p class="notice warning">{ "This file has no calibration, so peaks are given in channels. Choose your source above, and it is calibrated by its lines." }</p>
        },
        Calibrating::Stored | Calibrating::Borrowed { .. } => html! { { "" } },
    };
    html! {
        <section class="card" id="calibration">
            <h2>{ "Source and calibration" }</h2>
            { sources(desk) }
            <div class="toggles" role="group" aria-label="Calibration">
                { way("From the file", Calibrating::Stored) }
                { way("Known lines", Calibrating::Fitted) }
                { way("Typed", Calibrating::Typed(present)) }
            </div>
            if let Some(calibration) = calibration {
                <p class="formula">{ wording::formula(calibration) }</p>
                <p class="hint">{ wording::calibration_origin(study, &desk.analysis) }</p>
            }
            <div class="fields">{ fields }</div>
            if let Some(offer) = offer {
                <div class="choices">{ button("Use the last spectrum's calibration", set(offer)) }</div>
            }
        </section>
    }
}

/// A list for each source that is chosen, and one for a further source.
fn sources(desk: &Desk) -> Html {
    let chosen = &desk.study().sources;
    let list = |place: usize| {
        let is_free =
            |name: &&str| chosen.iter().position(|other| other == name).is_none_or(|at| at == place);
        let names = SOURCES.iter().map(|source| source.name).filter(is_free);
        let none = if chosen.is_empty() { "Choose…" } else { "None" };
        let options: Vec<String> = [none].into_iter().chain(names).map(str::to_owned).collect();
        let current = options.iter().position(|name| chosen.get(place) == Some(name)).unwrap_or(0);
        let (all, offered) = (chosen.clone(), options.clone());
        let onchoose = desk.act(move |idx: usize| {
            let mut all = all.clone();
            all.splice(place..all.len().min(place + 1), (idx > 0).then(|| offered[idx].clone()));
            Action::step(|study| study.choose_sources(all))
        });
        let label = if place == 0 { "Source".to_owned() } else { format!("Source {}", place + 1) };
        html! { <Choice key={place} {label} {options} chosen={current} {onchoose} /> }
    };
    html! { <div class="pair">{ for (0..=chosen.len()).map(list) }</div> }
}

fn typed(desk: &Desk, coefficients: &[f64]) -> Html {
    const LABELS: [&str; 4] = ["Offset / keV", "keV per channel", "Square term", "Cube term"];
    let n_channels = desk.study().sample.n_channels();
    let field = |(power, label): (usize, &'static str)| {
        let others = coefficients.to_vec();
        let onedit = desk.try_act(move |text| {
            let mut all = others.clone();
            all.resize(LABELS.len(), 0.0);
            all[power] = if text.is_empty() { 0.0 } else { number(text)? };
            while all.len() > 2 && all.last() == Some(&0.0) {
                all.pop();
            }
            Calibration::typed(&all, n_channels)?;
            Ok(Action::continuing(label, |study| study.calibration = Calibrating::Typed(all)))
        });
        let value = coefficients.get(power).map(|value| format!("{value:?}")).unwrap_or_default();
        html! { <label class="labelled"><span>{ label }</span><Field {label} {value} placeholder="0" {onedit} /></label> }
    };
    html! { <div class="pair">{ for LABELS.into_iter().enumerate().take(coefficients.len().max(3)).map(field) }</div> }
}
