//! The compact view of a link, for a frame in another page. It saves nothing.

use super::address::{Route, Source};
use super::app::mark_fit;
use super::document;
use super::engine_note::engine_note;
use super::heavy::HEAVY;
use super::preview::Preview;
use super::shared::Shared;
use crate::project::Project;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct EmbedProps {
    pub code: String,
}

#[function_component]
pub fn Embed(EmbedProps { code }: &EmbedProps) -> Html {
    let project = use_memo(code.clone(), |code| {
        Project::from_light_code(code).unwrap_or_else(|| Err(HEAVY.to_owned())).map(Shared::new)
    });
    let title =
        (*project).as_ref().ok().map(|project| project.title.clone()).filter(|title| !title.is_empty());
    let title = title.unwrap_or_else(|| "A fit in Credence".to_owned());
    use_effect_with((title.clone(), project.is_err()), |(title, is_damaged)| {
        document().set_title(title);
        if *is_damaged {
            mark_fit("failed");
        }
    });
    html! {
        <main class="embed">
            <div class="card-head">
                <h1>{ title }</h1>
                <div class="actions">
                    <a class="button quiet small" href={Route::Workbench(Source::Link(code.clone())).url()} target="_blank">
                        { "Open in Credence" }
                    </a>
                </div>
            </div>
            {
                match &*project {
                    Ok(project) => html! { <>{ engine_note(project) }<Preview project={project.clone()} /></> },
                    Err(message) => html! { <p class="notice error" role="alert">{ message.clone() }</p> },
                }
            }
        </main>
    }
}
