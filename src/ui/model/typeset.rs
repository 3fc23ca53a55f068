//! A model's text as mathematics.

use crate::model::syntax::{Math, typeset};
use crate::ui::widgets::counted;
use yew::prelude::*;

/// Laying out more than this would hold up the typing.
const MAX_ELEMENTS: usize = 2500;

#[derive(Properties, PartialEq)]
pub struct TypesetProps {
    pub text: AttrValue,
}

#[function_component]
pub fn Typeset(TypesetProps { text }: &TypesetProps) -> Html {
    let (statements, mut n_elements) = (typeset(text), 0);
    let fits = |statement: &&Math| {
        n_elements += statement.n_elements();
        n_elements <= MAX_ELEMENTS
    };
    let shown: Vec<Html> = statements.iter().take_while(fits).map(element).collect();
    let n_more = statements.len() - shown.len();
    html! {
        <div class="typeset scroll" role="group" aria-label="The model as mathematics" tabindex="0">
            { shown }
            if n_more > 0 { <p class="hint">{ format!("{} not shown.", counted(n_more, "more statement")) }</p> }
        </div>
    }
}

fn element(math: &Math) -> Html {
    let mut tag = yew::virtual_dom::VTag::new(math.tag);
    if let Some((name, value)) = math.attribute {
        tag.add_attribute(name, value);
    }
    if !math.text.is_empty() {
        tag.add_child(math.text.as_str().into());
    }
    math.children.iter().for_each(|child| tag.add_child(element(child)));
    tag.into()
}
