//! Which peak is taken for which known line.

use super::desk::{Desk, number};
use super::state::Action;
use crate::project::spectrum::Match;
use crate::project::wording::fixed;
use crate::spectrum::calibration::Sighting;
use crate::ui::data::{Choice, NameField};
use crate::ui::widgets::{button, sentences};
use yew::prelude::*;

/// So many of the strongest peaks are listed whether or not they are matched.
const N_STRONGEST: usize = 6;

#[function_component]
pub fn Matches(desk: &Desk) -> Html {
    let shows_all = use_state_eq(|| false);
    let (study, peaks) = (desk.study(), desk.analysis.peaks());
    let Some(matching) = &desk.analysis.matching else { return html! { { "" } } };
    let fitted = matching.fitted.as_ref().and_then(|fitted| fitted.as_ref().ok());
    let row = |peak: &Sighting| {
        let is_near = |channel: f64| (channel - peak.channel).abs() <= peak.fwhm / 2.0;
        let at = matching.anchors.iter().position(|anchor| anchor.channel == peak.channel);
        let is_strong = peaks.iter().filter(|other| other.area > peak.area).count() < N_STRONGEST;
        let is_listed =
            at.is_some() || is_strong || *shows_all || study.matches.iter().any(|said| is_near(said.channel));
        let (channel, place) = (peak.channel, fixed(peak.channel, 1));
        let (dispatch, reach) = (desk.dispatch.clone(), peak.fwhm / 2.0);
        let oncommit = move |text: String| {
            let energy = number(&text).ok().filter(|&energy| energy > 0.0);
            let is_valid = energy.is_some() || text.is_empty();
            if is_valid {
                dispatch.dispatch(Action::step(move |study| study.rematch(Match { channel, energy }, reach)));
            }
            is_valid
        };
        let energy = at.map(|at| matching.anchors[at].energy.to_string()).unwrap_or_default();
        let residual = at
            .and_then(|at| fitted?.residuals.get(at))
            .map_or("–".to_owned(), |&off| fixed((1e3 * off).round() / 1e3 + 0.0, 3).replace('-', "−"));
        is_listed.then(|| html! {
            <tr key={channel.to_string()}>
                <th scope="row">{ place.as_str() }</th>
                <td><NameField label={format!("Energy of the peak at channel {place}")} value={energy} placeholder="None"
                    list="known-lines" {oncommit} /></td>
                <td>{ residual }</td>
            </tr>
        })
    };
    let rows: Vec<Html> = peaks.iter().filter_map(row).collect();
    let has_more = rows.len() < peaks.len();
    let lines = study.known_sources().into_iter().flat_map(|source| source.lines);
    let lines = lines.map(|line| html! { <option value={line.energy.to_string()}>{ format!("{}, {}%", line.emitter, line.intensity) }</option> });
    let degrees = ["As the peaks warrant", "Straight line", "Quadratic"].map(str::to_owned).to_vec();
    let choose_degree =
        desk.act(|idx: usize| Action::step(move |study| study.degree = (idx > 0).then_some(idx)));
    let reason = matching.fitted.as_ref().and_then(|fitted| fitted.as_ref().err());
    let show_all = shows_all.setter();
    html! {
        <>
            { sentences("notice warning", fitted.iter().flat_map(|fitted| &fitted.notes).chain(reason)) }
            <details open={reason.is_some() || !study.matches.is_empty()}>
                <summary>{ "Change the matches" }</summary>
                <table class="matches">
                    <thead><tr>{ for ["Channel", "Line / keV", "Off by"].map(|name| html! { <th scope="col">{ name }</th> }) }</tr></thead>
                    <tbody>{ rows }</tbody>
                </table>
                <datalist id="known-lines">{ for lines }</datalist>
                <p class="hint">{ "Pick or type a peak's energy. Empty it to leave the peak out." }</p>
                <div class="choices">
                    if has_more { { button("List every peak", Callback::from(move |_| show_all.set(true))) } }
                    if !study.matches.is_empty() {
                        { button("Forget my matches", desk.act(|_| Action::step(|study| study.matches.clear()))) }
                    }
                </div>
                <Choice label="Curve" options={degrees} chosen={study.degree.unwrap_or(0)} onchoose={choose_degree} />
            </details>
        </>
    }
}
