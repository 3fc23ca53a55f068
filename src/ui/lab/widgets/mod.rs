//! The component of each kind of widget.

mod animation;
mod compare;
mod plain;
mod plot;
mod repeats;
mod run;
mod series;
mod spectrum;
mod tempering;
mod windows;

use super::Desk;
use crate::infer::Settings;
use crate::lab::{Subject, Widget};
use crate::project::Project;
use crate::ui::address::{Route, Source};
use crate::ui::header::save_file;
use crate::ui::shared::Shared;
use crate::ui::window;
use yew::prelude::*;

#[derive(Properties, PartialEq, Clone)]
pub struct WidgetProps {
    pub desk: Desk,
    pub name: AttrValue,
}

impl WidgetProps {
    /// Its options.
    pub fn widget<W: Widget>(&self) -> &W {
        self.desk.lab.widget(&self.name).expect("a component is made for its own kind of block")
    }
}

pub fn component(kind: &str, props: WidgetProps) -> Html {
    match kind {
        "plot" => html! { <plot::Plot ..props /> },
        "run" => html! { <run::Run ..props /> },
        "repeats" => html! { <repeats::Repeats ..props /> },
        "animation" => html! { <animation::Animation ..props /> },
        "compare" => html! { <compare::Compare ..props /> },
        "tempering" => html! { <tempering::Tempering ..props /> },
        "spectrum" => html! { <spectrum::Spectrum ..props /> },
        "windows" => html! { <windows::Windows ..props /> },
        _ => html! { <plain::PlainWidget ..props /> },
    }
}

/// Gives [`OpenInWorkbench`] a model and its data. Without settings there is nothing to open yet.
fn opening(desk: &Desk, subject: &Subject, settings: Option<Settings>) -> Callback<(), Option<Project>> {
    let (desk, subject) = (desk.clone(), subject.clone());
    Callback::from(move |()| Some(Project { settings: settings.clone()?, ..desk.project(&subject).ok()? }))
}

#[derive(Properties, PartialEq)]
pub struct OpenProps {
    /// Called only when the button is pressed.
    pub project: Callback<(), Option<Project>>,
}

/// It opens another tab, so the lab keeps its place and its fits.
#[function_component]
pub fn OpenInWorkbench(OpenProps { project }: &OpenProps) -> Html {
    let is_filed = use_state_eq(|| false);
    let (project, set_filed) = (project.clone(), is_filed.setter());
    let onclick = move |_| {
        let Some(project) = project.emit(()) else { return };
        let code = project.to_short_code();
        set_filed.set(code.is_none());
        match code.map(|code| Route::Workbench(Source::Link(code)).href()) {
            Some(address) => {
                _ = window().open_with_url_and_target_and_features(&address, "_blank", "noopener")
            }
            None => save_file(&Shared::new(project)),
        }
    };
    html! {
        <>
            <button type="button" class="quiet small" {onclick}>{ "Open in the workbench" }</button>
            if *is_filed {
                <span class="hint" role="status">{ "The data are too large for a link. Open the downloaded project in the workbench." }</span>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct KnobsProps {
    pub desk: Desk,
    pub names: Vec<String>,
}

#[function_component]
pub fn Knobs(KnobsProps { desk, names }: &KnobsProps) -> Html {
    let knob = |name: &String| html! { <super::KnobControl desk={desk.clone()} name={name.clone()} /> };
    html! { <div class="knobs">{ for names.iter().map(knob) }</div> }
}
