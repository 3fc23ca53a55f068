//! The form that asks who is working.

use crate::lab::{Lab, student};
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The one spelling of letters with accents, which can be typed or pasted in several that look alike.
pub fn composed(name: &str) -> String {
    js_sys::JsString::from(name).normalize("NFC").into()
}

#[derive(Properties, PartialEq)]
pub struct SignInProps {
    pub lab: Rc<Lab>,
    pub onname: Callback<String>,
}

#[function_component]
pub fn SignIn(SignInProps { lab, onname }: &SignInProps) -> Html {
    let (fields, is_refused) = ([use_node_ref(), use_node_ref()], use_state_eq(|| false));
    let onsubmit = {
        let (fields, is_refused, onname) = (fields.clone(), is_refused.setter(), onname.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let typed =
                fields.iter().filter_map(NodeRef::cast::<HtmlInputElement>).map(|field| field.value());
            let tidy = typed.map(|name| composed(&name).split_whitespace().collect::<Vec<_>>().join(" "));
            let names: Vec<String> = tidy.filter(|name| !student::key(name).is_empty()).collect();
            if names.is_empty() { is_refused.set(true) } else { onname.emit(names.join(" & ")) }
        }
    };
    let field = |label: &'static str, node: &NodeRef| {
        html! { <label>{ label }<input ref={node.clone()} type="text" maxlength="100" autocomplete="off" spellcheck="false" /></label> }
    };
    let purpose = match lab.is_for_class {
        true => "Your work is saved in this browser under your name.",
        false => "Your name chooses your data, and your work is saved in this browser under it.",
    };
    html! {
        <form class="sign-in pitch" {onsubmit}>
            <h1>{ &lab.title }</h1>
            <p>{ &lab.summary }</p>
            { field("Your name or student number", &fields[0]) }
            { field("Your partner's, if you work as a pair", &fields[1]) }
            if *is_refused { <p class="field-error" role="alert">{ "Type your name or student number to start." }</p> }
            <div class="choices"><button class="primary">{ "Start" }</button></div>
            <p class="hint">
                { purpose }
                { " To carry on later, type the same again: capitals, spaces and the order of a pair do not matter. \
                   On another computer, drop your hand-in on this page." }
            </p>
        </form>
    }
}
