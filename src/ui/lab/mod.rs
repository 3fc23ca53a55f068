//! The pages of the labs.

mod desk;
mod fetch;
mod hand_in;
mod knob;
mod list;
mod model;
mod page;
mod progress;
mod question;
mod saving;
mod sign_in;
mod table;
mod view;
mod widgets;

pub use desk::Desk;
pub use fetch::{fetch, fetch_index, fetch_lab};
pub use knob::KnobControl;
pub use list::{LABS_SUMMARY, LabList, LabsPage};
pub use page::{LabPage, Origin};
pub use view::LabView;

use crate::lab::prose::Node;
use crate::lab::{Hitch, Prose};
use yew::prelude::*;
use yew::virtual_dom::VTag;

pub fn prose(prose: &Prose) -> Html {
    html! { <div class="prose">{ nodes(&prose.0) }</div> }
}

/// For a label or a heading.
pub fn inline(prose: &Prose) -> Html {
    html! { <span class="prose">{ nodes(prose.inline()) }</span> }
}

fn nodes(all: &[Node]) -> Html {
    let node = |node: &Node| match node {
        Node::Text(text) => Html::from(text.clone()),
        Node::Element(element) => {
            let mut tag = VTag::new(element.tag);
            element.attributes.iter().for_each(|(name, value)| tag.add_attribute(name, value.clone()));
            // These may scroll sideways, which the keyboard must be able to do.
            let is_display_math = element.attributes.iter().any(|(name, _)| *name == "display");
            if is_display_math || ["pre", "table"].contains(&element.tag) {
                tag.add_attribute("tabindex", "0");
            }
            if !element.children.is_empty() {
                tag.add_child(nodes(&element.children));
            }
            tag.into()
        }
    };
    all.iter().map(node).collect()
}

/// What a block shows in place of its contents.
pub fn hitch(hitch: &Hitch) -> Html {
    let class = if matches!(hitch, Hitch::Waiting(_)) { "awaited" } else { "notice error fault-text" };
    html! { <p {class}>{ super::widgets::prose(&hitch.to_string()) }</p> }
}
