//! A knob: a slider, or a row of choices.

use super::inline;
use super::widgets::WidgetProps;
use crate::data::write_number;
use crate::lab::options::finite;
use crate::lab::{Action, Prose};
use crate::ui::widgets::Field;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[function_component]
pub fn KnobControl(WidgetProps { desk, name }: &WidgetProps) -> Html {
    let Some(knob) = desk.lab.knob(name) else { return html! { { "" } } };
    let (value, label, name) = (desk.knob(name), knob.label.to_text(), name.to_string());
    let set = desk.dispatch.reform(move |value| Action::Knob(name.clone(), value));
    let control = match knob.scale {
        Some(scale) => {
            let oninput = set.reform(move |event: InputEvent| {
                write_number(scale.at(event.target_unchecked_into::<HtmlInputElement>().value_as_number()))
            });
            let onedit = move |text: String| match finite(&text)? {
                value if (scale.from..=scale.to).contains(&value) => {
                    set.emit(write_number(value));
                    Ok(())
                }
                _ => Err(format!("From {} to {}.", write_number(scale.from), write_number(scale.to))),
            };
            let position = scale.position(finite(&value).unwrap_or(scale.from));
            html! {
                <>
                    <input type="range" min="0" max={scale.n_steps().to_string()} value={position.to_string()}
                        aria-label={label.clone()} aria-valuetext={value.clone()} {oninput} />
                    <Field label={format!("Value of {label}")} {value} {onedit} />
                </>
            }
        }
        None => {
            let choice = |(id, text): &(String, Prose)| {
                let (is_pressed, id) = (*id == value, id.clone());
                html! {
                    <button type="button" class="toggle" aria-pressed={is_pressed.to_string()} aria-label={text.to_text()}
                        onclick={set.reform(move |_| id.clone())}>{ inline(text) }</button>
                }
            };
            html! { <div class="toggles" role="group" aria-label={label}>{ for knob.choices.iter().map(choice) }</div> }
        }
    };
    html! { <div class="knob">{ inline(&knob.label) }{ control }</div> }
}
