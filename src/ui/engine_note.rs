//! Says that a project was made by another version of the engine than the one that reruns it.

use crate::project::Project;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct EngineNoteProps {
    pub text: Option<String>,
}

pub fn engine_note(project: &Project) -> Html {
    html! { <EngineNote text={project.engine_note()} /> }
}

#[function_component]
fn EngineNote(EngineNoteProps { text }: &EngineNoteProps) -> Html {
    let dismissed = use_state(|| None);
    let Some(shown) = text.clone().filter(|_| *text != *dismissed) else { return html! { { "" } } };
    let text = text.clone();
    html! {
        <div class="banner engine-note" role="status">
            <p>{ shown }</p>
            <button type="button" class="small" onclick={move |_| dismissed.set(text.clone())}>{ "Dismiss" }</button>
        </div>
    }
}
