//! The coloured copy of the text. It wraps as the text area does, and gives it its height.

use crate::model::Span;
use crate::model::syntax::assist::{Glossary, Line, Piece, Role};
use crate::ui::shared::Shared;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct BackdropProps {
    pub text: AttrValue,
    pub glossary: Option<Shared<Glossary>>,
    pub faults: Vec<Span>,
}

#[function_component]
pub fn Backdrop(BackdropProps { text, glossary, faults }: &BackdropProps) -> Html {
    html! {
        <div class="editor-backdrop" aria-hidden="true">
            if let Some(glossary) = glossary {
                { for glossary.lines(faults).into_iter().map(|line| html! { <Row {line} /> }) }
            } else {
                { format!("{text}\n") }
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct RowProps {
    line: Line,
}

/// A component of its own, so that a keystroke redraws only its line.
#[function_component]
fn Row(RowProps { line }: &RowProps) -> Html {
    let piece = |piece: &Piece| {
        html! { <span class={classes!(class_of(piece.role), piece.is_faulty.then_some("fault"))}>{ &piece.text }</span> }
    };
    let is_faulty = line.iter().any(|piece| piece.is_faulty);
    html! { <div class={classes!(is_faulty.then_some("faulty"))}>{ for line.iter().map(piece) }</div> }
}

pub fn class_of(role: Role) -> Option<&'static str> {
    Some(match role {
        Role::Data => "is-data",
        Role::Parameter => "is-parameter",
        Role::Function => "is-function",
        Role::Distribution | Role::Keyword => "is-distribution",
        Role::Comment => "is-comment",
        Role::Formula | Role::Literal | Role::Plain => return None,
    })
}
