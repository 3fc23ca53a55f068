//! The button that downloads the hand-in.

use super::Desk;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct HandInProps {
    pub desk: Desk,
}

#[function_component]
pub fn HandInButton(_: &HandInProps) -> Html {
    html! { <button type="button" class="primary" disabled=true>{ "Download hand-in" }</button> }
}
