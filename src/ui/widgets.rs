//! Small pieces that the cards share.

use super::state::{Action, Dispatch};
use crate::project::wording::Cells;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// A sentence whose backticks mark code.
pub fn prose(text: &str) -> Html {
    let piece = |(idx, piece): (usize, &str)| match idx % 2 {
        0 => html! { { piece } },
        _ => html! { <code>{ piece }</code> },
    };
    text.split('`').enumerate().map(piece).collect()
}

pub fn sentences<'a>(class: &'static str, sentences: impl IntoIterator<Item = &'a String>) -> Html {
    let items: Vec<Html> = sentences.into_iter().map(|text| html! { <li>{ prose(text) }</li> }).collect();
    html! { if !items.is_empty() { <ul {class}>{ items }</ul> } }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A handler that dispatches an action.
pub fn act<E>(dispatch: &Dispatch, action: impl Fn() -> Action + 'static) -> Callback<E> {
    let dispatch = dispatch.clone();
    Callback::from(move |_| dispatch.dispatch(action()))
}

pub fn button(name: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="quiet small" {onclick}>{ name }</button> }
}

/// A button that shows whether it is the current choice.
pub fn toggle(name: &str, is_pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="toggle" aria-pressed={is_pressed.to_string()} {onclick}>{ name }</button> }
}

/// Each option is a value and its title.
pub fn select<'a>(
    id: &str,
    options: impl Iterator<Item = (&'a str, &'a str)>,
    chosen: &str,
    onchoose: impl Fn(String) + 'static,
) -> Html {
    // The `selected` attribute stops counting once an option has been picked, so a change makes new options.
    let option = |(value, title): (&str, &str)| {
        let selected = value == chosen;
        html! { <option key={format!("{value} {selected}")} value={value.to_owned()} {selected}>{ title }</option> }
    };
    let onchange = move |event: Event| onchoose(event.target_unchecked_into::<HtmlSelectElement>().value());
    html! { <select id={id.to_owned()} {onchange}>{ for options.map(option) }</select> }
}

/// A table whose first column names its rows.
pub fn table(label: &str, cells: &Cells) -> Html {
    table_with(label, cells, |_, name| html! { { name } })
}

pub fn table_with(label: &str, (header, rows): &Cells, row_head: impl Fn(usize, &str) -> Html) -> Html {
    let row = |(idx, cells): (usize, &Vec<String>)| {
        html! {
            <tr>
                <th scope="row">{ row_head(idx, &cells[0]) }</th>
                { for cells[1..].iter().map(|cell| html! { <td>{ cell.as_str() }</td> }) }
            </tr>
        }
    };
    html! {
        if !rows.is_empty() {
            <div class="scroll" role="group" aria-label={label.to_owned()} tabindex="0">
                <table>
                    <thead><tr>{ for header.iter().map(|cell| html! { <th scope="col">{ cell.as_str() }</th> }) }</tr></thead>
                    <tbody>{ for rows.iter().enumerate().map(row) }</tbody>
                </table>
            </div>
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct FieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    /// Takes the trimmed text at each keystroke, or says what is wrong with it.
    pub onedit: Callback<String, Result<(), String>>,
    #[prop_or_default]
    pub placeholder: AttrValue,
}

/// A text field that lets the user pass through text that is not yet valid.
#[function_component]
pub fn Field(FieldProps { label, value, onedit, placeholder }: &FieldProps) -> Html {
    let draft = use_state_eq(|| None::<(String, Option<String>)>);
    let oninput = {
        let (draft, onedit) = (draft.setter(), onedit.clone());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            let error = onedit.emit(text.trim().to_owned()).err();
            draft.set(Some((text, error)));
        }
    };
    let onblur = {
        let draft = draft.setter();
        move |_| draft.set(None)
    };
    // A value that did not come from the draft, such as a new file's column name, replaces it.
    use_effect_with(value.clone(), {
        let draft = draft.clone();
        move |value| {
            if draft.as_ref().is_some_and(|(text, _)| !means_the_same(text.trim(), value)) {
                draft.set(None);
            }
        }
    });
    let (text, error) = (*draft).clone().unwrap_or_else(|| (value.to_string(), None));
    html! {
        <span class="field">
            <input type="text" aria-label={label.clone()} value={text} placeholder={placeholder.clone()}
                spellcheck="false" autocapitalize="off" autocomplete="off"
                aria-invalid={error.is_some().to_string()} {oninput} {onblur} />
            if let Some(error) = error {
                <span class="field-error" role="alert">{ prose(&error) }</span>
            }
        </span>
    }
}

fn means_the_same(a: &str, b: &str) -> bool {
    a == b || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a))
}
