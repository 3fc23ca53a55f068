//! Markdown's events to a tree. Raw HTML stays text.

use super::{Element, Node, Prose, latex};
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag};

/// Whatever is nested deeper is kept, but not nested.
const MAX_DEPTH: usize = 16;
const LINKS: [&str; 4] = ["https://", "http://", "mailto:", "#/"];
const IMAGES: [&str; 4] = ["data:image/png;", "data:image/jpeg;", "data:image/gif;", "data:image/webp;"];

pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES)
}

#[derive(Default)]
pub struct Builder {
    done: Vec<Node>,
    open: Vec<Element>,
    n_too_deep: usize,
}

impl Builder {
    pub fn is_at_top(&self) -> bool {
        self.open.is_empty()
    }

    pub fn finish_if_any(self) -> Option<Prose> {
        (!self.done.is_empty()).then_some(Prose(self.done))
    }

    /// Fails if the event is mathematics that cannot be typeset, which is then kept as code.
    pub fn push(&mut self, event: Event) -> Result<(), String> {
        let text = |text: &str| Node::Text(text.to_owned());
        match event {
            Event::Start(_) if self.open.len() == MAX_DEPTH => self.n_too_deep += 1,
            Event::End(_) if self.n_too_deep > 0 => self.n_too_deep -= 1,
            Event::Start(tag) => self.open.push(self.element(tag)),
            Event::End(_) => {
                if let Some(element) = self.open.pop() {
                    self.add(closed(element));
                }
            }
            Event::Text(piece) | Event::Html(piece) | Event::InlineHtml(piece) => self.add(text(&piece)),
            Event::Code(code) => self.add(Element::new("code").holding(vec![text(&code)])),
            Event::InlineMath(ref source) | Event::DisplayMath(ref source) => {
                match latex::typeset(source, matches!(event, Event::DisplayMath(_))) {
                    Ok(math) => self.add(math),
                    Err(why) => {
                        self.add(Element::new("code").with("class", "bad-math").holding(vec![text(source)]));
                        return Err(format!("This mathematics cannot be typeset: {why}."));
                    }
                }
            }
            Event::SoftBreak => self.add(text("\n")),
            Event::HardBreak => self.add(Node::Element(Element::new("br"))),
            Event::Rule => self.add(Node::Element(Element::new("hr"))),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
        Ok(())
    }

    fn add(&mut self, node: Node) {
        let siblings = self.open.last_mut().map_or(&mut self.done, |parent| &mut parent.children);
        match (siblings.last_mut(), node) {
            (Some(Node::Text(before)), Node::Text(text)) => *before += &text,
            (_, node) => siblings.push(node),
        }
    }

    fn element(&self, tag: Tag) -> Element {
        Element::new(match tag {
            Tag::Paragraph | Tag::HtmlBlock => "p",
            // The lab's title and its steps are the two levels above.
            Tag::Heading { level, .. } if level <= HeadingLevel::H3 => "h3",
            Tag::Heading { .. } => "h4",
            Tag::BlockQuote(_) => "blockquote",
            Tag::CodeBlock(_) => "pre",
            Tag::List(Some(start)) => return Element::new("ol").with("start", &start.to_string()),
            Tag::List(None) => "ul",
            Tag::Item => "li",
            Tag::Table(_) => "table",
            Tag::TableHead => "thead",
            Tag::TableRow => "tr",
            Tag::TableCell if self.open.last().is_some_and(|row| row.tag == "thead") => "th",
            Tag::TableCell => "td",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                return link(&format!("mailto:{dest_url}"));
            }
            Tag::Image { dest_url, .. } if IMAGES.iter().any(|start| dest_url.starts_with(start)) => {
                return Element::new("img").with("src", &dest_url);
            }
            // An image from elsewhere is fetched only if the reader follows the link to it.
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => return link(&dest_url),
            _ => "span",
        })
    }
}

fn link(address: &str) -> Element {
    if !LINKS.iter().any(|start| address.to_ascii_lowercase().starts_with(start)) {
        return Element::new("span");
    }
    Element::new("a").with("href", address).with("target", "_blank").with("rel", "noopener noreferrer")
}

fn closed(mut element: Element) -> Node {
    let mut children = std::mem::take(&mut element.children);
    match element.tag {
        "img" => element = element.with("alt", &Prose(std::mem::take(&mut children)).to_text()),
        "a" if children.is_empty() => children.push(Node::Text(element.attributes[0].1.clone())),
        "thead" => children = vec![Element::new("tr").holding(children)],
        "table" => {
            let rows = children.split_off(children.len().min(1));
            children.push(Element::new("tbody").holding(rows));
        }
        _ => {}
    }
    element.holding(children)
}
