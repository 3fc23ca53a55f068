//! LaTeX to MathML. `pulldown-latex` writes text that is not always escaped and that has `style` attributes,
//! so that text is never shown. It is read back into a tree of known tags and attributes.

use super::{Element, Node};
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

const MAX_BYTES: usize = 2000;
/// The parser recurses on a command that is the argument of another.
const MAX_COMMANDS: usize = 100;
const MAX_DEPTH: usize = 60;
/// A macro can stand for far more than it takes to write, and the parser panics at a malformed `\char`.
const REFUSED: [&str; 9] =
    ["def", "edef", "gdef", "let", "futurelet", "newcommand", "renewcommand", "providecommand", "char"];
const TAGS: [&str; 22] = [
    "math",
    "mi",
    "mn",
    "mo",
    "mtext",
    "mspace",
    "mrow",
    "mfrac",
    "msqrt",
    "mroot",
    "msub",
    "msup",
    "msubsup",
    "munder",
    "mover",
    "munderover",
    "mtable",
    "mtr",
    "mtd",
    "mstyle",
    "mpadded",
    "mphantom",
];
const ATTRIBUTES: [&str; 16] = [
    "displaystyle",
    "scriptlevel",
    "mathvariant",
    "stretchy",
    "symmetric",
    "minsize",
    "maxsize",
    "largeop",
    "movablelimits",
    "accent",
    "accentunder",
    "linethickness",
    "width",
    "height",
    "lspace",
    "rspace",
];

pub fn typeset(latex: &str, is_display: bool) -> Result<Node, String> {
    if latex.len() > MAX_BYTES || latex.matches('\\').count() > MAX_COMMANDS {
        return Err(format!("it has more than {MAX_BYTES} characters or {MAX_COMMANDS} backslashes"));
    }
    let mut commands =
        latex.split('\\').skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphabetic()).next());
    if commands.any(|command| REFUSED.contains(&command)) {
        return Err("macros and `\\char` cannot be used".to_owned());
    }
    let storage = Storage::new();
    let events = Parser::new(latex, &storage).collect::<Result<Vec<_>, _>>().map_err(|error| {
        let message = error.to_string();
        message.lines().next().unwrap_or_default().trim_start_matches("parsing error: ").to_owned()
    })?;
    let mut config = RenderConfig::default();
    if is_display {
        config.display_mode = pulldown_latex::config::DisplayMode::Block;
    }
    let mut mathml = String::new();
    push_mathml(&mut mathml, events.into_iter().map(Ok::<_, std::fmt::Error>), config)
        .map_err(|error| error.to_string())?;
    let math = tree(&mathml.replace("<<", "&lt;<").replace("<\u{338}", "≮"))
        .ok_or("it is incomplete, or nested too deeply")?;
    Ok(Node::Element(if is_display { math.with("display", "block") } else { math }))
}

fn tree(mathml: &str) -> Option<Element> {
    let mut open = vec![Element::new("mrow")];
    for piece in mathml.split('<').skip(1) {
        let (tag, text) = piece.split_once('>')?;
        if !tag.starts_with('/') {
            open.push(element(tag.trim_end_matches('/'))?);
        }
        if tag.starts_with('/') || tag.ends_with('/') {
            let element = open.pop()?;
            open.last_mut()?.children.push(Node::Element(element));
        }
        if open.len() > MAX_DEPTH {
            return None;
        }
        if !text.is_empty() {
            let text = text.replace("&nbsp;", "\u{a0}").replace("&lt;", "<").replace("&gt;", ">");
            open.last_mut()?.children.push(Node::Text(text.replace("&amp;", "&")));
        }
    }
    match (open.len(), open.pop()?.children.as_mut_slice()) {
        (1, [Node::Element(math)]) => Some(std::mem::replace(math, Element::new("mrow"))),
        _ => None,
    }
}

fn element(tag: &str) -> Option<Element> {
    let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
    let mut element = Element::new(TAGS.into_iter().find(|known| *known == name)?);
    let pieces: Vec<&str> = attributes.split('"').collect();
    for &[name, value] in pieces.as_chunks().0 {
        let name = name.trim().trim_end_matches('=');
        if let Some(name) = ATTRIBUTES.into_iter().find(|known| *known == name) {
            element = element.with(name, value);
        } else if name == "class" && value.contains("menv-align") {
            element = element.with("class", "aligned");
        } else if name == "class" && value.contains("menv-cells-left") {
            element = element.with("class", "flush-left");
        }
    }
    Some(element)
}
