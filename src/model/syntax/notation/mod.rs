//! A model as mathematics: a tree of MathML elements, for the page to mount or a report to write out.

mod atoms;
mod formula;

pub use atoms::typeset_name;

use super::{Draw, Statement, parse};
use formula::{applied, formula, listed};

/// An element has either text or children.
#[derive(Debug, Clone, PartialEq)]
pub struct Math {
    pub tag: &'static str,
    pub attribute: Option<(&'static str, &'static str)>,
    pub text: String,
    pub children: Vec<Self>,
}

/// A `<math>` element for each statement that parses.
pub fn typeset(text: &str) -> Vec<Math> {
    let whole = |parts| Math::of("math", parts).with("displaystyle", "true");
    parse(text).0.iter().filter_map(statement).map(whole).collect()
}

fn statement(statement: &Statement) -> Option<Vec<Math>> {
    Some(match statement {
        Statement::Draw(found) => draw(found),
        Statement::Define { name, value } => vec![typeset_name(name.text), Math::sign("="), formula(value)],
        Statement::Hold(hold) => {
            let entry = Math::row(vec![typeset_name(hold.name.text), formula(&hold.index).fenced("[", "]")]);
            vec![entry, Math::sign("="), formula(&hold.value)]
        }
        Statement::Function { name, parameters, body } => {
            let parameters = parameters.iter().map(|name| typeset_name(name.text)).collect();
            vec![applied(typeset_name(name.text), parameters), Math::sign("="), formula(body)]
        }
        Statement::Loglike(term) => {
            vec![Math::word("ln"), Math::thin_space(), Math::leaf("mi", "ℒ"), Math::sign("+="), formula(term)]
        }
        Statement::Broken(_) => return None,
    })
}

fn draw(draw: &Draw) -> Vec<Math> {
    let name = typeset_name(draw.name.text);
    let name = match &draw.size {
        Some(size) => Math::row(vec![name, formula(size).fenced("[", "]")]),
        None => name,
    };
    let law = applied(Math::word(draw.distribution.text), draw.arguments.iter().map(formula).collect());
    let mut parts = vec![name, Math::sign("∼"), law];
    if let Some(ends) = &draw.bounds {
        parts.push(Math::leaf("mtext", "\u{a0}in\u{a0}"));
        parts.push(listed(ends.iter().map(formula).collect()).fenced("[", "]"));
    }
    parts.extend(draw.periodic.map(|_| Math::leaf("mtext", "\u{a0}periodic")));
    if let Some(weight) = &draw.weight {
        parts.extend([Math::leaf("mtext", "\u{a0}weight\u{a0}"), formula(weight)]);
    }
    parts
}

impl Math {
    pub fn n_elements(&self) -> usize {
        1 + self.children.iter().map(Self::n_elements).sum::<usize>()
    }

    fn leaf(tag: &'static str, text: &str) -> Self {
        Self { tag, attribute: None, text: text.to_owned(), children: Vec::new() }
    }

    fn of(tag: &'static str, children: Vec<Self>) -> Self {
        Self { tag, attribute: None, text: String::new(), children }
    }

    fn with(self, name: &'static str, value: &'static str) -> Self {
        Self { attribute: Some((name, value)), ..self }
    }

    fn row(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::of("mrow", parts) }
    }

    fn sign(text: &str) -> Self {
        Self::leaf("mo", text)
    }

    /// Upright, however short.
    fn word(text: &str) -> Self {
        Self::leaf("mi", text).with("mathvariant", "normal")
    }

    fn thin_space() -> Self {
        Self::of("mspace", Vec::new()).with("width", "0.17em")
    }

    /// Only brackets round something tall may stretch, since those that can are drawn wider.
    fn fenced(self, open: &str, close: &str) -> Self {
        let stretchy = if self.is_tall() { "true" } else { "false" };
        let [open, close] = [open, close].map(|fence| Self::sign(fence).with("stretchy", stretchy));
        Self::row(vec![open, self, close])
    }

    fn is_tall(&self) -> bool {
        matches!(self.tag, "mfrac" | "mtable" | "msubsup") || self.children.iter().any(Self::is_tall)
    }

    fn first_leaf(&self) -> &Self {
        self.children.first().map_or(self, Self::first_leaf)
    }
}
