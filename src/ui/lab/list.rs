//! The labs that the site lists.

use super::{fetch_index, fetch_lab};
use crate::lab::Lab;
use crate::ui::address::Route;
use crate::ui::app::{Screen, mark_fit};
use crate::ui::header::Brand;
use crate::ui::storage::{Unsaved, Warnings};
use crate::ui::widgets::prose;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

pub const LABS_SUMMARY: &str =
    "Each takes about an hour, gives you data of your own, and ends in a file to hand in.";

#[function_component]
pub fn LabList() -> Html {
    let cards = use_state(|| None);
    use_effect_with(cards.setter(), |cards| {
        let cards = cards.clone();
        spawn_local(async move {
            cards.set(Some(match fetch_index().await {
                Ok(names) => Ok(futures::future::join_all(names.into_iter().map(card)).await),
                Err(why) => Err(why),
            }));
        });
    });
    html! {
        <div class="lab-list">
            // The link waits for the labs, which would otherwise take its place under the pointer.
            if let Some(cards) = &*cards {
                { match cards {
                    Ok(cards) => html! { <ul class="gallery">{ cards.clone() }</ul> },
                    Err(why) => html! { <p class="notice warning">{ prose(why) }</p> },
                } }
                <p><a href="#/teach">{ "For instructors: write, publish and mark a lab" }</a></p>
            }
        </div>
    }
}

/// A lab that cannot be read is listed by its name, and its page says what is wrong.
async fn card(name: String) -> Html {
    let cover = fetch_lab(&name).await.ok().and_then(|text| Lab::cover(&text).ok());
    let (title, summary) = cover.map_or((name.clone(), String::new()), |lab| (lab.title, lab.summary));
    html! {
        <li>
            <h3><a href={Route::Lab(name).href()}>{ title }</a></h3>
            <p class="hint">{ summary }</p>
        </li>
    }
}

#[derive(Properties, PartialEq)]
pub struct LabsProps {
    pub unsaved: UseReducerHandle<Unsaved>,
}

#[function_component]
pub fn LabsPage(LabsProps { unsaved }: &LabsProps) -> Html {
    use_effect_with((), |()| mark_fit("done"));
    let header = html! { <><div class="bar"><Brand /></div><Warnings unsaved={unsaved.clone()} /></> };
    html! {
        <Screen title="Labs" class="page" {header}>
            <div class="pitch"><h1>{ "Labs" }</h1><p>{ LABS_SUMMARY }</p></div>
            <div><h2 class="visually-hidden">{ "The labs on this site" }</h2><LabList /></div>
        </Screen>
    }
}
