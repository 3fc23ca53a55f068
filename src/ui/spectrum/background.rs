//! A background spectrum, to lay over the sample and to subtract.

use super::desk::Desk;
use super::intake::Role;
use super::sample::{names, times};
use super::state::Action;
use crate::project::spectrum::Measurement;
use crate::ui::data::Choice;
use crate::ui::files::FileButton;
use crate::ui::widgets::button;
use yew::prelude::*;

#[function_component]
pub fn BackgroundFields(desk: &Desk) -> Html {
    let (study, files) = (desk.study(), &desk.state.files);
    let (mut offered, mut options) = (vec![None], vec!["None".to_owned()]);
    for file in [&files.samples, &files.backgrounds] {
        let others =
            file.iter().zip(names(file)).filter(|(other, _)| other.spectrum != study.sample.spectrum);
        for (other, name) in others {
            offered.push(Some(other.clone()));
            options.push(if file.len() > 1 { name } else { other.file_name.clone() });
        }
    }
    let spectrum = |found: &Option<Measurement>| found.as_ref().map(|found| found.spectrum.clone());
    let chosen = offered.iter().position(|other| spectrum(other) == spectrum(&study.background));
    let chosen = chosen.filter(|_| options.len() > 2 || files.backgrounds.is_empty() && options.len() > 1);
    let choose = desk.act(move |idx: usize| {
        let background = offered[idx].clone();
        Action::step(|study| study.background = background)
    });
    let toggle = desk.act(|_| Action::step(|study| study.subtracts.toggle()));
    html! {
        <div class="background">
            <div class="card-head">
                <h3>{ "Background" }</h3>
                <div class="actions">
                    if study.background.is_some() && chosen.is_none() { { button("Remove", choose.reform(|_| 0)) } }
                    <FileButton name={if study.background.is_some() { "Replace" } else { "Load a background" }} class="quiet small" onchoose={desk.intake.taker(Role::Background)} />
                </div>
            </div>
            if let Some(chosen) = chosen {
                <Choice label="Overlay" {options} {chosen} onchoose={choose} />
            } else if let Some(background) = &study.background {
                <p class="hint">{ background.name() }</p>
            }
            if let Some(background) = &study.background {
                { times(desk, background, " of the background", |study| study.background.as_mut()) }
                <label class="tick">
                    <input type="checkbox" checked={study.subtracts} onchange={toggle} />
                    { "Subtract the rates of its peaks" }
                </label>
            }
        </div>
    }
}
