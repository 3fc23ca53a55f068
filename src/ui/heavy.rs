//! The page at which a link stops if it asks for more than may be done unasked.

use super::address::Route;
use super::app::{Screen, mark_fit};
use super::header::Brand;
use yew::prelude::*;

pub const HEAVY: &str = "This link asks for an unusual amount of work.";

#[derive(Properties, PartialEq)]
pub struct HeavyLinkProps {
    pub is_trusted: UseStateSetter<bool>,
}

#[function_component]
pub fn HeavyLink(HeavyLinkProps { is_trusted }: &HeavyLinkProps) -> Html {
    use_effect_with((), |()| mark_fit("failed"));
    let is_trusted = is_trusted.clone();
    let onclick = move |_| {
        mark_fit("running");
        is_trusted.set(true);
    };
    html! {
        <Screen title="A heavy link" class="page" header={html! { <div class="bar"><Brand /></div> }}>
            <div class="pitch">
                <h1>{ HEAVY }</h1>
                <p>{ "It is past the limit on what a link may do unasked. Opening it could freeze this tab or use up its memory. Your saved work is safe either way." }</p>
                <p>
                    <a class="button primary" href={Route::Home.href()}>{ "Go to the home page" }</a>
                    { " " }
                    <button type="button" {onclick}>{ "Open it anyway" }</button>
                </p>
            </div>
        </Screen>
    }
}
