//! The text of a page of the help.

use super::contents::sections;
use crate::lab::publish::to_code;
use crate::manual::{Heading, Page, Part};
use crate::model::syntax::assist::{Glossary, Piece, column_entries};
use crate::project::Project;
use crate::ui::address::{Route, Source};
use crate::ui::lab::{inline, prose};
use crate::ui::model::class_of;
use yew::prelude::*;

/// That of a heading's element. The prefix keeps it from the styles of the workbench's cards.
pub fn id(anchor: &str) -> String {
    format!("at-{anchor}")
}

pub fn view(name: &str, page: &Page) -> Html {
    html! {
        <article>
            <h1>{ &page.title }</h1>
            <details class="on-this-page"><summary>{ "On this page" }</summary>{ sections(name, page) }</details>
            { for page.parts.iter().map(part) }
        </article>
    }
}

fn part(part: &Part) -> Html {
    match part {
        Part::Heading(Heading { is_section, anchor, text }) => {
            html! { <@{if *is_section { "h2" } else { "h3" }} id={id(anchor)} tabindex="-1">{ inline(text) }</@> }
        }
        Part::Prose(text) => prose(text),
        Part::Image { file, description } => html! { <img src={file.clone()} alt={description.clone()} /> },
        Part::Model(project) => {
            example(coloured(project), "Try it in the workbench", Source::Link(project.to_code()).href())
        }
        Part::Lab(text) => {
            example(html! { { text } }, "Try this lab", Route::LinkedLab(to_code(text)).href())
        }
    }
}

fn example(code: Html, invitation: &'static str, href: String) -> Html {
    html! {
        <div class="example model-text">
            <pre tabindex="0">{ code }</pre>
            <a class="button quiet small" {href} target="_blank">{ invitation }</a>
        </div>
    }
}

/// As the editor shows it.
fn coloured(project: &Project) -> Html {
    let tables: Vec<_> =
        project.tables.iter().filter_map(|found| Some((&*found.name, found.table().ok()?))).collect();
    let columns = column_entries(&Vec::from_iter(tables.iter().map(|(name, table)| (*name, &**table))));
    let piece = |piece: &Piece| html! { <span class={class_of(piece.role)}>{ &piece.text }</span> };
    let lines = Glossary::new(project.model().text.trim_end(), &columns).lines(&[]);
    lines.iter().map(|line| html! { <div>{ for line.iter().map(piece) }</div> }).collect()
}
