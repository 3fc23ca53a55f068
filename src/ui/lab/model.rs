//! A model's text, with its places filled as far as they can be.

use super::widgets::WidgetProps;
use crate::lab::Content;
use crate::lab::formula::tidied;
use yew::prelude::*;

#[function_component]
pub fn ModelText(WidgetProps { desk, name }: &WidgetProps) -> Html {
    let Some(Content::Model(written)) = desk.lab.block(name).map(|block| &block.content) else {
        return html! { { "" } };
    };
    let line = |line: &str| {
        let line = desk.fill(line).map_or_else(|_| line.to_owned(), |filled| tidied(line, &filled));
        let part = |line: &str| {
            let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            html! { <div>{ code }<span class="is-comment">{ comment }</span>{ "\n" }</div> }
        };
        line.split('\n').map(part).collect::<Html>()
    };
    html! { <pre>{ for written.lines().map(line) }</pre> }
}
