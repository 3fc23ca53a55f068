//! The list of the help's pages, with the sections of the one that is shown.

use crate::manual::{Chapter, Heading, Page, Place};
use crate::ui::lab::inline;
use yew::prelude::*;

pub fn view(name: &str, page: &Page, chapters: &[Chapter]) -> Html {
    let entry = |(title, place): &(String, Place)| {
        let is_shown = place.page == name;
        html! {
            <li>
                <a href={place.href()} aria-current={is_shown.then_some("page")}>{ title }</a>
                if is_shown { { sections(name, page) } }
            </li>
        }
    };
    let chapter =
        |(title, pages): &Chapter| html! { <><h2>{ title }</h2><ul>{ for pages.iter().map(entry) }</ul></> };
    html! { <nav aria-label="Contents">{ for chapters.iter().map(chapter) }</nav> }
}

pub fn sections(name: &str, page: &Page) -> Html {
    let entry = |Heading { anchor, text, .. }: &Heading| {
        let place = Place { page: name.to_owned(), anchor: anchor.clone() };
        html! { <li><a href={place.href()}>{ inline(text) }</a></li> }
    };
    html! { <ul class="sections">{ for page.headings().filter(|heading| heading.is_section).map(entry) }</ul> }
}
