//! The controls that each form of question is answered with.

use crate::lab::question::{Choice, MAX_CHARS, typeset};
use crate::lab::{Action, Answer, Form, Prose, Question};
use crate::ui::lab::{Desk, inline, prose};
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

pub struct Slot<'a> {
    pub desk: &'a Desk,
    pub name: &'a str,
    pub title: &'a str,
    pub question: &'a Question,
    pub answer: &'a Answer,
    pub is_locked: bool,
}

type Maker = fn(String, String) -> Action;

pub fn inputs(slot: &Slot) -> Html {
    match &slot.question.form {
        Form::Formula(form) => {
            let name = |(idx, name): (usize, &str)| html! { <>{ if idx > 0 { ", " } else { "" } }<code>{ name }</code></> };
            let content = html! {
                <>
                    { slot.line("formula", form.label.as_ref(), None) }
                    <div class="typed">{ typeset(slot.shown()).map(|math| prose(&math)) }</div>
                    <p class="hint">{ "You can use " }{ form.names().enumerate().map(name).collect::<Html>() }{ ". Write " }<code>{ "*" }</code>{ " to multiply." }</p>
                </>
            };
            slot.form(Action::Submit, content)
        }
        Form::Number(form) => {
            slot.form(Action::SubmitNumber, slot.line("number", form.label.as_ref(), form.unit.as_ref()))
        }
        Form::Choice(form) => slot.form(
            Action::Submit,
            html! { <>{ slot.options(form, Action::Draft) }<div>{ slot.submit() }</div></> },
        ),
        Form::Predict(form) if !form.options.is_empty() => slot.options(form, Action::Write),
        Form::Predict(_) | Form::Text(_) => slot.free_text(),
    }
}

impl Slot<'_> {
    fn shown(&self) -> &str {
        self.answer.draft.as_ref().unwrap_or(&self.answer.text)
    }

    fn send(&self, make: Maker) -> Callback<String> {
        let name = self.name.to_owned();
        self.desk.dispatch.reform(move |text| make(name.clone(), text))
    }

    fn form(&self, make: Maker, content: Html) -> Html {
        let (send, text) = (self.send(make), self.shown().trim().to_owned());
        let onsubmit = move |event: SubmitEvent| {
            event.prevent_default();
            if !text.is_empty() {
                send.emit(text.clone());
            }
        };
        html! { <form {onsubmit}>{ content }</form> }
    }

    fn submit(&self) -> Html {
        let verb = if self.question.is_checked() { "Check" } else { "Record" };
        html! { <button disabled={self.shown().trim().is_empty()}>{ verb }</button> }
    }

    fn line(&self, class: &'static str, label: Option<&Prose>, unit: Option<&Prose>) -> Html {
        let oninput = self
            .send(Action::Draft)
            .reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
        html! {
            <div class="answer-line">
                if let Some(label) = label { { inline(label) } }
                <input type="text" {class} aria-label={format!("Answer to {}", self.title.to_lowercase())} value={self.shown().to_owned()}
                    maxlength="1000" spellcheck="false" autocapitalize="off" autocomplete="off" {oninput} />
                if let Some(unit) = unit { { inline(unit) } }
                { self.submit() }
            </div>
        }
    }

    fn options(&self, form: &Choice, make: Maker) -> Html {
        let option = |(id, text): &(String, Prose)| {
            let next = form.toggled(self.shown(), id);
            html! {
                <label>
                    <input type={if form.takes_many { "checkbox" } else { "radio" }} name={self.name.to_owned()} value={id.clone()}
                        aria-label={text.to_text()} checked={Choice::is_picked(self.shown(), id)}
                        onchange={self.send(make).reform(move |_| next.clone())} />
                    { inline(text) }
                </label>
            }
        };
        html! {
            <fieldset class="options" aria-label={self.title.to_owned()} disabled={self.is_locked}>
                if form.takes_many { <p class="hint">{ "Choose all that apply." }</p> }
                <div>{ for form.options.iter().map(option) }</div>
            </fieldset>
        }
    }

    fn free_text(&self) -> Html {
        let text = &self.answer.text;
        let oninput = self
            .send(Action::Write)
            .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
        html! {
            <div class="free-text">
                <textarea rows="3" aria-label={format!("Answer to {}", self.title.to_lowercase())} value={text.clone()}
                    placeholder="In your own words. Mathematics goes between dollars: $\\sigma^2$"
                    maxlength={MAX_CHARS.to_string()} readonly={self.is_locked} {oninput} />
                if text.contains('$') {
                    <div class="typed" role="group" aria-label="Preview">{ prose(&Prose::of_student(text)) }</div>
                }
            </div>
        }
    }
}
