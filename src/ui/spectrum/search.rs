//! How peaks are looked for.

use super::desk::{Desk, number};
use super::state::Action;
use crate::spectrum::search::Rule;
use crate::ui::widgets::{Field, button, counted, toggle};
use yew::prelude::*;

#[function_component]
pub fn SearchCard(desk: &Desk) -> Html {
    let study = desk.study();
    let way = |name: &str, rule: Rule| {
        let is_chosen = (rule == Rule::Automatic) == (study.rule == Rule::Automatic);
        let choose = desk.act(move |_| Action::step(move |study| study.rule = rule));
        toggle(name, is_chosen, if is_chosen { Callback::noop() } else { choose })
    };
    let tallest = study.sample.counts().iter().copied().max().unwrap_or(0);
    let plain = Rule::Plain {
        height: f64::from(tallest / 20).max(10.0),
        spacing: (study.sample.n_channels() / 100).max(40),
    };
    let field = |label: &'static str, value: String, onedit| {
        html! { <label class="labelled"><span>{ label }</span><Field {label} {value} {onedit} /></label> }
    };
    let set = |rule: Rule| Action::continuing("rule", move |study| study.rule = rule);
    let whole = |text: &str| text.parse::<u32>().map_err(|_| "Type a whole number.".to_owned());
    let fields = match study.rule {
        Rule::Automatic => {
            html! { <p class="hint">{ "It learns the detector's resolution from the spectrum, and passes over Compton edges." }</p> }
        }
        Rule::Plain { height, spacing } => html! {
            <div class="pair">
                { field("Least height", height.to_string(), desk.try_act(move |text| Ok(set(Rule::Plain { height: number(text)?, spacing })))) }
                { field("Least spacing / ch", spacing.to_string(), desk.try_act(move |text| Ok(set(Rule::Plain { height, spacing: whole(text)?.max(1) as usize })))) }
            </div>
        },
    };
    let reseed = desk.try_act(move |text| {
        whole(text).map(|seed| Action::continuing("seed", move |study| study.seed = seed.into()))
    });
    html! {
        <section class="card" id="search">
            <h2>{ "Peak search" }</h2>
            <div class="toggles" role="group" aria-label="Search rule">
                { way("Automatic", Rule::Automatic) }
                { way("Height and spacing", plain) }
            </div>
            { fields }
            if !study.edits.is_empty() {
                <div class="choices">
                    <span class="hint">{ format!("{} by hand", counted(study.edits.len(), "change")) }</span>
                    { button("Forget my changes", desk.act(|_| Action::step(|study| study.edits.clear()))) }
                </div>
            }
            <details>
                <summary>{ "Random numbers" }</summary>
                <div class="pair">{ field("Seed", study.seed.to_string(), reseed) }</div>
            </details>
        </section>
    }
}
