//! The box that a model is typed in. It is a real text area, with clear letters over a coloured copy.

mod backdrop;
mod menu;
mod problems;

pub use backdrop::class_of;

use super::check::Checked;
use crate::model::syntax::assist::{Entry, Glossary, Help, column_entries};
use crate::project::Dataset;
use crate::ui::shared::Shared;
use backdrop::Backdrop;
use menu::{Menu, Offer};
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// A longer text is shown plain, since it is more likely pasted data than a model.
const MAX_COLOURED: usize = 30_000;
const PLACEHOLDER: &str = "# For columns named x, y and dy:\n\
    slope ~ uniform(-10, 10)\n\
    offset ~ normal(0, 5)\n\
    y ~ normal(slope * x + offset, dy)";

#[derive(Properties, PartialEq)]
pub struct EditorProps {
    /// That of the list of problems. The other ids start with it.
    pub id: AttrValue,
    pub text: AttrValue,
    pub tables: Vec<Dataset>,
    pub check: Checked,
    pub onwrite: Callback<String>,
}

#[function_component]
pub fn Editor(EditorProps { id, text, tables, check, onwrite }: &EditorProps) -> Html {
    let area = use_node_ref();
    let (caret, offer) = (use_state_eq(|| None::<u32>), use_state_eq(|| Offer::Closed));
    let columns = use_memo(tables.clone(), |datasets| {
        let tables: Vec<_> =
            datasets.iter().filter_map(|dataset| Some((&*dataset.name, dataset.table().ok()?))).collect();
        Shared::new(column_entries(&tables.iter().map(|(name, table)| (*name, &**table)).collect::<Vec<_>>()))
    });
    let text = AttrValue::from(as_in_area(text));
    let glossary = use_memo((text.clone(), (*columns).clone()), |(text, columns)| glossary_of(text, columns));
    let at_caret = (*glossary).as_ref().zip(caret.map(|caret| byte_offset(&text, caret)));
    let completion =
        at_caret.filter(|_| *offer != Offer::Closed).and_then(|(glossary, at)| glossary.completion(at));
    let menu = Menu::new(completion, &offer, &text, &area);

    let follow = {
        let (area, caret) = (area.clone(), caret.setter());
        Callback::from(move |()| {
            caret.set(area.cast::<HtmlTextAreaElement>().and_then(|area| area.selection_end().ok()?))
        })
    };
    let oninput = {
        let (onwrite, follow, offer, is_open) =
            (onwrite.clone(), follow.clone(), offer.setter(), menu.is_open());
        move |event: InputEvent| {
            // A script that fills in the box may send a plain event.
            let kind = event.dyn_ref::<InputEvent>().map(InputEvent::input_type).unwrap_or_default();
            let is_typing = matches!(&*kind, "insertText" | "insertCompositionText")
                || is_open && kind == "deleteContentBackward";
            offer.set(if is_typing { Offer::IfDue } else { Offer::Closed });
            follow.emit(());
            onwrite.emit(event.target_unchecked_into::<HtmlTextAreaElement>().value());
        }
    };
    let close = {
        let (offer, follow) = (offer.setter(), follow.clone());
        Callback::from(move |()| {
            offer.set(Offer::Closed);
            follow.emit(());
        })
    };
    // Keys can come faster than the page is drawn, so each acts on the list for the text as it is by then.
    let onkeydown = {
        let (columns, offer, area) = (columns.clone(), offer.clone(), area.clone());
        move |event: KeyboardEvent| {
            let element: HtmlTextAreaElement = event.target_unchecked_into();
            let text = AttrValue::from(element.value());
            let caret = element.selection_end().ok().flatten().filter(|_| *offer != Offer::Closed);
            let completion =
                caret.and_then(|caret| glossary_of(&text, &columns)?.completion(byte_offset(&text, caret)));
            Menu::new(completion, &offer, &text, &area).press(&event);
        }
    };
    let faults = problems::faults(check, &text);
    let (help_id, menu_id) = (format!("{id}-help"), format!("{id}-menu"));
    let help = at_caret.and_then(|(glossary, at)| glossary.help(at));
    html! {
        <>
            <div class="editor">
                <div class="editor-sheet">
                    <Backdrop text={text.clone()} glossary={(*glossary).clone()} {faults} />
                    <textarea ref={area.clone()} aria-label="Model" aria-describedby={format!("{id} {help_id}")}
                        aria-invalid={check.as_ref().is_some_and(|check| check.model.is_err()).to_string()}
                        aria-autocomplete="list" aria-controls={menu.is_open().then(|| menu_id.clone())}
                        aria-activedescendant={menu.chosen_id(&menu_id)}
                        spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off"
                        placeholder={PLACEHOLDER} value={text.clone()} {oninput} {onkeydown}
                        onkeyup={follow.reform(|_| ())} onclick={close.reform(|_| ())} onblur={close.reform(|_| ())} />
                    { menu.view(&menu_id) }
                </div>
                <p class="editor-help" id={help_id}>
                    { help.map_or_else(|| html! { "Ctrl+Space lists the names that fit." }, |help| describe(&help)) }
                </p>
            </div>
            <p class="visually-hidden" role="status">{ menu.announcement() }</p>
            <ul class="problems" id={id.clone()} aria-live="polite">{ problems::items(check, &area) }</ul>
        </>
    }
}

fn glossary_of(text: &str, columns: &[Entry]) -> Option<Shared<Glossary>> {
    (text.len() <= MAX_COLOURED).then(|| Shared::new(Glossary::new(text, columns)))
}

fn describe(Help { entry, argument }: &Help) -> Html {
    let (signature, span) = (&entry.signature, argument.unwrap_or_default());
    html! {
        <>
            <code>{ &signature[..span.start] }<strong>{ span.of(signature) }</strong>{ &signature[span.end..] }</code>
            { " " }{ &entry.help }
        </>
    }
}

/// A text area has a single line feed at the end of each line.
fn as_in_area(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A text area counts in UTF-16.
fn dom_offset(text: &str, byte: usize) -> u32 {
    as_in_area(&text[..byte]).encode_utf16().count() as u32
}

fn byte_offset(text: &str, dom_offset: u32) -> usize {
    let mut passed = 0;
    let is_reached = |c: char| {
        passed += c.len_utf16() as u32;
        passed > dom_offset
    };
    text.find(is_reached).unwrap_or(text.len())
}
