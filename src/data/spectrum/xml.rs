//! XML as a tree of local names. Namespaces are ignored, since real files use prefixes that they never declare.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{cut_short, damaged, text, too_large};
use crate::data::ReadError;

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS: usize = 1_000_000;

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
}

/// Whether the top of a file opens this element.
pub fn opens(head: &str, name: &str) -> bool {
    let follows_bracket_or_prefix = |(at, _)| head[..at].ends_with(['<', ':']);
    head.starts_with('<') && head.match_indices(name).any(follows_bracket_or_prefix)
}

/// A nameless element that holds the file's root.
pub fn parse(file: &str) -> Result<Element, ReadError> {
    let mut reader = Reader::from_str(text::trim(file));
    let config = reader.config_mut();
    (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
    let (mut current, mut parents, mut n_elements) = (Element::default(), Vec::new(), 0);
    loop {
        let event = reader.read_event();
        match event.map_err(|error| damaged(format!("The XML is damaged: {:.200}.", error.to_string())))? {
            Event::Start(_) if parents.len() == MAX_DEPTH => {
                return Err(too_large(MAX_DEPTH, "levels of XML"));
            }
            Event::Start(_) if n_elements == MAX_ELEMENTS => {
                return Err(too_large(MAX_ELEMENTS, "XML elements"));
            }
            Event::Start(start) => {
                parents.push(std::mem::replace(&mut current, Element::new(&start)));
                n_elements += 1;
            }
            Event::End(_) => {
                let child = std::mem::replace(&mut current, parents.pop().unwrap_or_default());
                current.children.push(child);
            }
            Event::Text(text) => current.text.push_str(&text),
            Event::CData(text) => current.text.push_str(&text),
            Event::GeneralRef(entity) => match entity.resolve_char_ref() {
                Ok(Some(character)) => current.text.push(character),
                _ => current.text.push_str(resolve_xml_entity(&entity).unwrap_or("?")),
            },
            Event::Eof if parents.is_empty() => return Ok(current),
            Event::Eof => return Err(cut_short("before its XML does")),
            _ => {}
        }
    }
}

impl Element {
    fn new(start: &BytesStart) -> Self {
        const MAX_ATTRIBUTES: usize = 32;
        let attributes = start.attributes().take(MAX_ATTRIBUTES).flatten().map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or_default();
            (attribute.key.local_name().as_ref().to_owned(), value.into_owned())
        });
        Self {
            name: start.local_name().as_ref().to_owned(),
            attributes: attributes.collect(),
            ..Self::default()
        }
    }

    /// Empty if there is none. Instruments vary its case.
    pub fn attribute(&self, name: &str) -> &str {
        let found = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map_or_default(|(_, value)| value.trim())
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first child with the first name, its first child with the second, and so on.
    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |parent, name| parent.children.iter().find(|child| child.name == *name))
    }

    /// The text of that descendant, unless it has none.
    pub fn text_at(&self, path: &[&str]) -> Option<&str> {
        self.at(path).map(|element| element.text.trim()).filter(|text| !text.is_empty())
    }

    /// Visits it and everything within it, in the order of the file.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}
