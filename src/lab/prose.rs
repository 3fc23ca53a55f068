//! Markdown and LaTeX as a tree that is safe to show, whoever wrote them. Every tag and attribute name in it is
//! one of this module's own, and nothing in it is fetched.

mod latex;
mod markdown;

pub(crate) use markdown::{Builder, parser};

use crate::model::syntax::Math;
use crate::plot::document::escaped;
use pulldown_cmark::Event;

const VOID: [&str; 3] = ["br", "hr", "img"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Prose(pub Vec<Node>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Element {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub children: Vec<Node>,
}

impl Prose {
    /// Mathematics that cannot be typeset is shown as it was written.
    pub fn parse(markdown: &str) -> Self {
        Self::built(parser(markdown)).0
    }

    /// Fails if some of the mathematics cannot be typeset.
    pub fn checked(markdown: &str) -> Result<Self, String> {
        let (prose, problem) = Self::built(parser(markdown));
        problem.map_or(Ok(prose), Err)
    }

    /// In an answer, line breaks are kept, and the stars of `a*b*c` are not emphasis.
    pub fn of_student(text: &str) -> Self {
        use pulldown_cmark::{Tag, TagEnd};
        let events = parser(text).into_offset_iter().map(|(event, range)| match event {
            Event::SoftBreak => Event::HardBreak,
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                Event::Text(text[range][..1].into())
            }
            Event::Start(Tag::Heading { .. }) => Event::Start(Tag::Paragraph),
            event => event,
        });
        Self::built(events).0
    }

    fn built<'t>(events: impl Iterator<Item = Event<'t>>) -> (Self, Option<String>) {
        let mut builder = Builder::default();
        let problem = events.fold(None, |first, event| first.or(builder.push(event).err()));
        (builder.finish_if_any().unwrap_or_default(), problem)
    }

    pub fn plain(text: &str) -> Self {
        Self::paragraph(vec![Node::Text(text.to_owned())])
    }

    pub fn paragraph(children: Vec<Node>) -> Self {
        Self(vec![Element::new("p").holding(children)])
    }

    pub fn of_math(math: &Math) -> Self {
        fn node(math: &Math) -> Node {
            let attributes = math.attribute.iter().map(|&(name, value)| (name, value.to_owned())).collect();
            let text = (!math.text.is_empty()).then(|| Node::Text(math.text.clone()));
            let children = text.into_iter().chain(math.children.iter().map(node)).collect();
            Node::Element(Element { tag: math.tag, attributes, children })
        }
        Self::paragraph(vec![node(math)])
    }

    /// The contents of a lone paragraph, for a label or a heading.
    pub fn inline(&self) -> &[Node] {
        match &self.0[..] {
            [Node::Element(Element { tag: "p", children, .. })] => children,
            nodes => nodes,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_html(&self) -> String {
        let mut html = String::new();
        self.0.iter().for_each(|node| node.write_html(&mut html));
        html
    }

    /// The words alone, on one line.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.0.iter().for_each(|node| node.write_text(&mut text));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Node {
    fn write_html(&self, html: &mut String) {
        match self {
            Self::Text(text) => *html += &escaped(text),
            Self::Element(Element { tag, attributes, children }) => {
                *html += &format!("<{tag}");
                attributes
                    .iter()
                    .for_each(|(name, value)| *html += &format!(" {name}=\"{}\"", escaped(value)));
                html.push('>');
                if !VOID.contains(tag) {
                    children.iter().for_each(|child| child.write_html(html));
                    *html += &format!("</{tag}>");
                }
            }
        }
    }

    fn write_text(&self, text: &mut String) {
        match self {
            Self::Text(piece) => *text += piece,
            Self::Element(Element { tag, children, .. }) => {
                for (idx, child) in children.iter().enumerate() {
                    *text += match (*tag, idx) {
                        ("mfrac", 1) => "/",
                        ("msub" | "msubsup", 1) => "_",
                        ("msup", 1) | ("msubsup", 2) => "^",
                        ("msqrt", 0) => "√",
                        _ => "",
                    };
                    child.write_text(text);
                }
                if ["p", "li", "br", "td", "th", "pre", "h3", "h4"].contains(tag) {
                    text.push(' ');
                }
            }
        }
    }
}

impl Element {
    fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), children: Vec::new() }
    }

    fn with(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.push((name, value.to_owned()));
        self
    }

    fn holding(self, children: Vec<Node>) -> Node {
        Node::Element(Self { children, ..self })
    }
}
