//! The list of completions. Enter takes one only after an arrow key, so that it still ends a line.

use super::backdrop::class_of;
use super::{describe, dom_offset};
use crate::model::syntax::assist::{Completion, Entry, Help};
use crate::ui::widgets::counted;
use crate::ui::window;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlElement, HtmlTextAreaElement};
use yew::prelude::*;

const MAX_CHOICES: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    Closed,
    /// A letter was typed.
    IfDue,
    /// The user asked for the list, or has moved to this place in it.
    At(usize),
}

#[derive(Clone)]
pub struct Menu {
    completion: Option<Rc<Completion>>,
    offer: UseStateHandle<Offer>,
    text: AttrValue,
    area: NodeRef,
}

impl Menu {
    pub fn new(
        completion: Option<Completion>,
        offer: &UseStateHandle<Offer>,
        text: &AttrValue,
        area: &NodeRef,
    ) -> Self {
        let completion =
            completion.filter(|found| found.is_due || matches!(**offer, Offer::At(_))).map(Rc::new);
        Self { completion, offer: offer.clone(), text: text.clone(), area: area.clone() }
    }

    pub fn is_open(&self) -> bool {
        self.completion.is_some()
    }

    fn choices(&self) -> &[Entry] {
        self.completion.as_ref().map_or(&[], |found| &found.choices[..found.choices.len().min(MAX_CHOICES)])
    }

    fn place(&self) -> Option<usize> {
        if let Offer::At(place) = *self.offer { self.is_open().then_some(place) } else { None }
    }

    /// The one that Tab would take.
    fn chosen(&self) -> Option<&Entry> {
        self.choices().get(self.place().unwrap_or(0))
    }

    pub fn chosen_id(&self, id: &str) -> Option<String> {
        self.place().map(|place| format!("{id}-{place}"))
    }

    pub fn announcement(&self) -> String {
        let first = self.choices().first().filter(|_| self.place().is_none());
        let announce = |first: &Entry| {
            format!("{}. Tab takes {}.", counted(self.choices().len(), "suggestion"), first.name)
        };
        first.map(announce).unwrap_or_default()
    }

    pub fn press(&self, event: &KeyboardEvent) {
        let (n, place) = (self.choices().len(), self.place());
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key() || event.shift_key());
        match event.key().as_str() {
            " " if event.ctrl_key() => self.offer.set(Offer::At(0)),
            "ArrowLeft" | "ArrowRight" | "Home" | "End" | "PageUp" | "PageDown" => {
                return self.offer.set(Offer::Closed);
            }
            "ArrowUp" | "ArrowDown" if n == 0 => return self.offer.set(Offer::Closed),
            _ if n == 0 || !is_plain || event.is_composing() => return,
            "ArrowDown" => self.offer.set(Offer::At(place.map_or(0, |place| (place + 1) % n))),
            "ArrowUp" => self.offer.set(Offer::At((place.unwrap_or(0) + n - 1) % n)),
            "Escape" => self.offer.set(Offer::Closed),
            "Tab" => self.take(place.unwrap_or(0)),
            "Enter" if place.is_some() => self.take(place.unwrap_or(0)),
            _ => return,
        }
        event.prevent_default();
    }

    /// It is typed in by a command, as nothing else lets the browser's own undo take it back.
    fn take(&self, place: usize) {
        let (Some(completion), Some(choice)) = (&self.completion, self.choices().get(place)) else { return };
        let (Some(area), Some(document)) = (self.area.cast::<HtmlTextAreaElement>(), window().document())
        else {
            return;
        };
        let [start, end] = [completion.span.start, completion.span.end].map(|at| dom_offset(&self.text, at));
        area.set_selection_range(start, end).ok();
        let document: HtmlDocument = document.unchecked_into();
        document.exec_command_with_show_ui_and_value("insertText", false, &completion.text_for(choice)).ok();
    }

    pub fn view(&self, id: &str) -> Html {
        let Some(Completion { span, .. }) = self.completion.as_deref() else { return Html::default() };
        let option = |(place, choice): (usize, &Entry)| {
            let menu = self.clone();
            html! {
                <li role="option" id={format!("{id}-{place}")} aria-selected={(self.place() == Some(place)).to_string()}
                    class={classes!(class_of(choice.role))} onclick={move |_| menu.take(place)}>{ &choice.name }</li>
            }
        };
        html! {
            <Popup id={id.to_owned()} before={self.text[..span.start].to_owned()} word={span.of(&self.text).to_owned()}
                help={self.chosen().map(|entry| describe(&Help { entry, argument: None })).unwrap_or_default()}>
                { for self.choices().iter().enumerate().map(option) }
            </Popup>
        }
    }
}

#[derive(Properties, PartialEq)]
struct PopupProps {
    id: AttrValue,
    before: AttrValue,
    word: AttrValue,
    help: Html,
    children: Html,
}

/// A hidden copy of the text up to the word shows where the word is.
#[function_component]
fn Popup(PopupProps { id, before, word, help, children }: &PopupProps) -> Html {
    let (anchor, popup) = (use_node_ref(), use_node_ref());
    use_effect({
        let (anchor, popup) = (anchor.clone(), popup.clone());
        move || place(&anchor, &popup).unwrap_or_default()
    });
    html! {
        <>
            <div class="editor-ruler" aria-hidden="true">{ before }<span ref={anchor}>{ word }{ "\u{2060}" }</span></div>
            // The text area must keep the focus through a click.
            <div class="editor-menu" ref={popup} onmousedown={|event: MouseEvent| event.prevent_default()}>
                <ul id={id.clone()} role="listbox" aria-label="Suggestions" tabindex="-1">{ children.clone() }</ul>
                <p>{ help.clone() }</p>
            </div>
        </>
    }
}

/// Under the word, or over it when the word is low in the window.
fn place(anchor: &NodeRef, popup: &NodeRef) -> Option<()> {
    let (anchor, popup) = (anchor.cast::<HtmlElement>()?, popup.cast::<HtmlElement>()?);
    let left = anchor.offset_left().min(popup.offset_parent()?.client_width() - popup.offset_width());
    let is_low = anchor.get_bounding_client_rect().top() > 0.6 * window().inner_height().ok()?.as_f64()?;
    let top =
        anchor.offset_top() + if is_low { -popup.offset_height() - 3 } else { anchor.offset_height() + 3 };
    for (side, pixels) in [("left", left), ("top", top)] {
        popup.style().set_property(side, &format!("{pixels}px")).ok()?;
    }
    let chosen: HtmlElement = popup.query_selector("[aria-selected=true]").ok()??.unchecked_into();
    let list = chosen.parent_element()?;
    list.set_scroll_top(chosen.offset_top() - list.client_height() / 2);
    Some(())
}
