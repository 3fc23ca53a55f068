//! The pages under `docs/` as the app's help: their headings, their links, and the examples that can be tried.

mod place;

pub use place::Place;

use crate::data::read_table;
use crate::lab::Prose;
use crate::lab::prose::{Builder, Node, parser};
use crate::project::{Dataset, NamedModel, Origin, Project};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag};
use std::sync::Arc;

#[derive(Debug, PartialEq)]
pub struct Page {
    pub title: String,
    pub parts: Vec<Part>,
}

#[derive(Debug, PartialEq)]
pub enum Part {
    Heading(Heading),
    Prose(Prose),
    /// An image that is a paragraph by itself. Its file is given from the site's root.
    Image {
        file: String,
        description: String,
    },
    /// A `model` fence, with the table of the last `csv` fence above it.
    Model(Box<Project>),
    /// A `markdown` fence that holds a whole lab.
    Lab(String),
}

#[derive(Debug, PartialEq)]
pub struct Heading {
    pub is_section: bool,
    /// The one that GitHub gives it, so that a link works in both places.
    pub anchor: String,
    pub text: Prose,
}

impl Page {
    /// None unless the text starts with a title, as a host's page for a missing file does not.
    pub fn parse(name: &str, markdown: &str) -> Option<Self> {
        let mut blocks = blocks(markdown).into_iter();
        let first = blocks.next()?;
        let Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) = first[0] else { return None };
        let (mut page, mut table) = (Self { title: words(&first), parts: Vec::new() }, None);
        for block in blocks {
            let text = words(&block);
            let part = match &block[..] {
                [Event::Start(Tag::Heading { level, .. }), inner @ .., _] => Part::Heading(Heading {
                    is_section: *level <= HeadingLevel::H2,
                    anchor: page.unused_anchor(&text),
                    text: prose(name, inner),
                }),
                [_, Event::Start(Tag::Image { dest_url, .. }), Event::Text(_), _, _] => {
                    Part::Image { file: place::file(name, dest_url), description: text }
                }
                [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))), ..] => match &**kind {
                    "model" => Part::Model(Box::new(Project {
                        title: page.title.clone(),
                        tables: Vec::from_iter(table.clone()),
                        models: vec![NamedModel::new("Example", &text)],
                        ..Project::default()
                    })),
                    "markdown" if text.starts_with("---\n") => Part::Lab(text),
                    "csv" => {
                        let reading = read_table(text.as_bytes(), &Default::default()).ok();
                        table =
                            reading.map(|found| Dataset::new("data", Origin::Rows(Arc::new(found.table))));
                        Part::Prose(prose(name, &block))
                    }
                    _ => Part::Prose(prose(name, &block)),
                },
                _ => Part::Prose(prose(name, &block)),
            };
            page.parts.push(part);
        }
        Some(page)
    }

    pub fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.parts.iter().filter_map(|part| if let Part::Heading(found) = part { Some(found) } else { None })
    }

    fn unused_anchor(&self, heading: &str) -> String {
        let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
        let plain = heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-");
        let numbered = |number| if number == 0 { plain.clone() } else { format!("{plain}-{number}") };
        crate::data::unused(0, numbered, |anchor| self.headings().any(|found| found.anchor == anchor))
    }
}

/// A heading of the index, and the title and place of each page under it.
pub type Chapter = (String, Vec<(String, Place)>);

pub fn contents(index: &str) -> Vec<Chapter> {
    let mut chapters: Vec<Chapter> = Vec::new();
    for block in blocks(index) {
        if let Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) = block[0] {
            chapters.push((words(&block), Vec::new()));
        }
        for pair in block.windows(2) {
            if let [Event::Start(Tag::Link { dest_url, .. }), Event::Text(title)] = pair
                && let Some((_, pages)) = chapters.last_mut()
            {
                pages.extend(Place::linked(Place::INDEX, dest_url).map(|place| (title.to_string(), place)));
            }
        }
    }
    chapters
}

/// The events of each outermost block.
fn blocks(markdown: &str) -> Vec<Vec<Event<'_>>> {
    let (mut blocks, mut open, mut depth) = (Vec::new(), Vec::new(), 0);
    for event in parser(markdown) {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        open.push(event);
        if depth == 0 {
            blocks.push(std::mem::take(&mut open));
        }
    }
    blocks
}

fn words(events: &[Event]) -> String {
    let piece = |event: &Event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        _ => String::new(),
    };
    events.iter().map(piece).collect()
}

fn prose(page: &str, events: &[Event]) -> Prose {
    let mut builder = Builder::default();
    for mut event in events.iter().cloned() {
        if let Event::Start(Tag::Link { dest_url, .. }) = &mut event
            && let Some(address) = place::address(page, dest_url)
        {
            *dest_url = address.into();
        }
        // Mathematics that cannot be typeset is shown as it was written.
        builder.push(event).ok();
    }
    let mut prose = builder.finish_if_any().unwrap_or_default();
    keep_in_tab(&mut prose.0);
    prose
}

/// A lab's links each open a tab, to keep the student's place. The app's own links in its help need not.
fn keep_in_tab(nodes: &mut [Node]) {
    for node in nodes {
        let Node::Element(element) = node else { continue };
        if element.attributes.iter().any(|(name, value)| *name == "href" && value.starts_with('#')) {
            element.attributes.retain(|(name, _)| *name == "href");
        }
        keep_in_tab(&mut element.children);
    }
}
