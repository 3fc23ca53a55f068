//! One parameter: its prior, its value, and a slider that can be made finer.

use crate::project::explore::{Dial, Track};
use crate::ui::shared::Shared;
use crate::ui::widgets::Field;
use web_sys::HtmlInputElement;
use yew::prelude::*;

const ZOOM: f64 = 10.0;

#[derive(Properties, PartialEq)]
pub struct SliderProps {
    pub name: AttrValue,
    pub prior: AttrValue,
    /// None while the parameter is fixed.
    pub dial: Option<Shared<Dial>>,
    pub value: f64,
    /// The range to start with, in place of the prior's.
    pub near: Option<Track>,
    pub onchange: Callback<f64>,
    /// Fixes the parameter at the value given, or frees it.
    pub ontoggle: Option<Callback<f64>>,
}

#[function_component]
pub fn Slider(SliderProps { name, prior, dial, value, near, onchange, ontoggle }: &SliderProps) -> Html {
    // A track that the user chose, with the one that it took the place of.
    let chosen = use_state_eq(|| None::<(Track, Track)>);
    let value = *value;
    let tracks = dial.as_ref().map(|dial| {
        let usual = near.unwrap_or(dial.track);
        let track = chosen.filter(|chosen| chosen.1 == usual).map_or(usual, |chosen| chosen.0);
        (track.holding(value, &dial.limits), usual)
    });
    let shown = tracks.map_or(value, |(track, _)| track.tidy(value));
    let onedit = {
        let (dial, onchange) = (dial.clone(), onchange.clone());
        move |text: String| {
            onchange.emit(dial.as_ref().map_or_else(|| Dial::number(&text), |dial| dial.read(&text))?);
            Ok(())
        }
    };
    let slide = |(dial, (track, usual)): (&Shared<Dial>, (Track, Track))| {
        let oninput = {
            let (chosen, onchange) = (chosen.setter(), onchange.clone());
            move |event: InputEvent| {
                chosen.set(Some((track, usual)));
                onchange
                    .emit(track.at_step(event.target_unchecked_into::<HtmlInputElement>().value_as_number()));
            }
        };
        let zoom = |label: &str, sign: &str, factor: f64| {
            let (chosen, zoomed) = (chosen.setter(), track.zoomed(value, factor, &dial.limits));
            html! {
                <button type="button" class="quiet small" aria-label={format!("{label} steps for {name}")}
                    title={format!("{label} steps")} aria-disabled={(zoomed == track).to_string()}
                    onclick={move |_| chosen.set(Some((zoomed, usual)))}>
                    <svg viewBox="0 0 16 16" aria-hidden="true">
                        <circle cx="7" cy="7" r="5.5" /><path d={format!("M11,11L15,15{sign}")} />
                    </svg>
                </button>
            }
        };
        let [low, high] = [0.0, Track::N_STEPS].map(|step| Dial::written(track.at_step(step)));
        html! {
            <div class="slide">
                <input type="range" min="0" max={Track::N_STEPS.to_string()} aria-label={name.clone()}
                    value={(track.share(value) * Track::N_STEPS).round().to_string()} aria-valuetext={Dial::written(shown)}
                    title={format!("{low} to {high}")} {oninput} />
                { zoom("Coarser", "M4.5,7h5", ZOOM) }
                { zoom("Finer", "M4.5,7h5M7,4.5v5", 1.0 / ZOOM) }
            </div>
        }
    };
    let verb = if dial.is_some() { "Fix" } else { "Free" };
    html! {
        <li class="slider">
            <code class="slider-name is-parameter">{ name }</code>
            <span class="slider-prior" title={prior.clone()}>
                { dial.as_ref().zip(tracks).map(|(dial, (track, _))| density(dial, track, value)).unwrap_or_default() }
                <span>{ prior }</span>
            </span>
            <span>
                if let Some(ontoggle) = ontoggle {
                    <button type="button" class="quiet small" aria-label={format!("{verb} {name}")}
                        onclick={ontoggle.reform(move |_| shown)}>{ verb }</button>
                }
            </span>
            <Field label={format!("Value of {name}")} value={Dial::written(shown)} {onedit} />
            { dial.as_ref().zip(tracks).map_or_else(|| html! { <span class="slide hint">{ "Fixed" }</span> }, slide) }
        </li>
    }
}

/// The prior, with the part that the slider covers and a line at the value.
fn density(dial: &Dial, track: Track, value: f64) -> Html {
    let n = dial.heights.len() as f64;
    let across = |value: f64| (n * dial.track.share(value)).max(0.0).min(n);
    let corner = |(idx, height): (usize, &f64)| format!(" {idx}.5,{:.2}", 1.0 - 0.9 * height);
    let outline: String = dial.heights.iter().enumerate().map(corner).collect();
    let (from, to) = (across(track.low), across(track.high));
    html! {
        <svg viewBox={format!("0 0 {n} 1")} preserveAspectRatio="none" aria-hidden="true">
            <polygon points={format!("0.5,1{outline} {},1", n - 0.5)} />
            <path class="covered" d={format!("M{from},1H{to}")} />
            <path d={format!("M{},0V1", across(value))} />
        </svg>
    }
}
