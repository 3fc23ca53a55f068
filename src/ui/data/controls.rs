//! Small controls that the parts of the card share.

use crate::ui::widgets::select;
use std::sync::atomic::{AtomicUsize, Ordering};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// An id that no other element has, however many cards are on the page.
pub fn new_id() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("data-{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

/// A button that opens and closes a part of the card.
pub fn disclosure(name: &str, is_open: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="quiet small" aria-expanded={is_open.to_string()} {onclick}>{ name }</button> }
}

#[derive(Properties, PartialEq)]
pub struct ChoiceProps {
    pub label: AttrValue,
    pub options: Vec<String>,
    pub chosen: usize,
    pub onchoose: Callback<usize>,
}

#[function_component]
pub fn Choice(ChoiceProps { label, options, chosen, onchoose }: &ChoiceProps) -> Html {
    let (id, onchoose) = (use_memo((), |()| new_id()), onchoose.clone());
    let values: Vec<String> = (0..options.len()).map(|idx| idx.to_string()).collect();
    let options = values.iter().zip(options).map(|(value, title)| (value.as_str(), title.as_str()));
    html! {
        <label class="labelled" data-choice={label.clone()}>
            <span>{ label }</span>
            { select(&id, options, &chosen.to_string(), move |value| onchoose.emit(value.parse().unwrap_or(0))) }
        </label>
    }
}

#[derive(Properties, PartialEq)]
pub struct NameFieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    /// Takes the trimmed text, and says whether it was accepted.
    pub oncommit: Callback<String, bool>,
    #[prop_or_default]
    pub placeholder: AttrValue,
    #[prop_or(true)]
    pub is_tab_stop: bool,
    /// The id of a `datalist` of suggestions.
    #[prop_or_default]
    pub list: Option<AttrValue>,
}

/// A field that takes effect on Enter or on leaving it, since half a name could mean something else.
#[function_component]
pub fn NameField(props: &NameFieldProps) -> Html {
    // The text, and whether it was refused.
    let draft = use_state_eq(|| None::<(String, bool)>);
    let text = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let (on_input, on_change, on_blur, on_key) =
        (draft.setter(), draft.setter(), draft.setter(), draft.setter());
    let oncommit = props.oncommit.clone();
    let (value, is_refused) = (*draft).clone().unwrap_or_else(|| (props.value.to_string(), false));
    html! {
        <input type="text" aria-label={props.label.clone()} title={value.clone()} value={value.clone()} placeholder={props.placeholder.clone()}
            list={props.list.clone()} tabindex={if props.is_tab_stop { "0" } else { "-1" }} aria-invalid={is_refused.to_string()}
            spellcheck="false" autocapitalize="off" autocomplete="off"
            oninput={move |event: InputEvent| on_input.set(Some((text(&event), false)))}
            onchange={move |event: Event| {
                let text = text(&event);
                on_change.set((!oncommit.emit(text.trim().to_owned())).then_some((text, true)));
            }}
            onblur={move |_| on_blur.set(None)}
            onkeydown={move |event: KeyboardEvent| if event.key() == "Escape" { on_key.set(None) }} />
    }
}
