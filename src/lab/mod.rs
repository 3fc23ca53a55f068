//! Labs: Markdown files with models, data, widgets and questions, and a student's work on one.
//! `docs/writing-labs.md` describes the format.

mod bench;
pub mod data;
pub mod formula;
pub mod hand_in;
mod knob;
pub mod marking;
pub mod options;
mod parse;
pub mod prose;
pub mod publish;
pub mod question;
mod recent;
mod rehearsal;
pub mod student;
pub mod widgets;
mod work;

pub use bench::{Bench, Hitch, Subject};
pub use data::Data;
pub use knob::{Knob, Scale};
pub use options::{Entry, Options};
pub use parse::{MAX_BLOCKS, MAX_BYTES};
pub use prose::Prose;
pub use question::{Form, Question, Verdict};
pub use rehearsal::rehearse;
pub use widgets::Widget;
pub use work::{Action, Answer, MAX_ANSWERED, Moment, Moved, Numbers, Work};

use crate::project::wording::Cells;
use std::any::Any;
use std::rc::Rc;

pub struct Lab {
    /// Saved work and the students' data hang on it.
    pub id: String,
    pub title: String,
    pub summary: String,
    /// The file's text, with line feeds for its line ends.
    pub source: String,
    /// Whether every student gets the same data.
    pub is_for_class: bool,
    /// The first has no title, and holds what comes before any heading.
    pub steps: Vec<Step>,
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Step {
    pub title: String,
    pub items: Vec<Item>,
}

pub enum Item {
    Prose(Prose),
    /// Its place among the lab's blocks.
    Block(usize),
}

pub struct Block {
    pub kind: String,
    pub name: String,
    /// Of its opening fence, counting from 1.
    pub line: usize,
    pub is_hidden: bool,
    /// Those of a widget or a table.
    pub title: Option<Prose>,
    pub caption: Option<Prose>,
    pub entries: Vec<Entry>,
    pub content: Content,
}

pub enum Content {
    Model(String),
    Data(Data),
    Knob(Knob),
    Question(Question),
    Reveal(Reveal),
    Widget(Rc<dyn Widget>),
}

/// Hides the rest of its step until the student has answered and asks to go on.
pub struct Reveal {
    /// The questions that it waits for.
    pub after: Vec<String>,
    pub button: String,
}

/// Something wrong with a lab's file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub line: usize,
    pub message: String,
}

/// Something that a widget shows, as a hand-in keeps it.
#[derive(Debug, Clone, PartialEq)]
pub enum Exhibit {
    Figure { caption: String, svg: String },
    Table { caption: String, cells: Cells },
    Note(String),
}

/// A lab is wholly decided by its text.
impl PartialEq for Lab {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.source == other.source
    }
}

impl Lab {
    pub fn block(&self, name: &str) -> Option<&Block> {
        self.blocks.iter().find(|block| block.name == name)
    }

    pub fn questions(&self) -> impl Iterator<Item = (&Block, &Question)> {
        self.blocks.iter().filter_map(|block| Some((block, block.question()?)))
    }

    pub fn question(&self, name: &str) -> Option<&Question> {
        self.block(name)?.question()
    }

    /// Counting from 1. It is for display, and nothing is saved under it.
    pub fn question_number(&self, name: &str) -> usize {
        self.questions().take_while(|(block, _)| block.name != name).count() + 1
    }

    pub fn knob(&self, name: &str) -> Option<&Knob> {
        if let Content::Knob(knob) = &self.block(name)?.content { Some(knob) } else { None }
    }

    pub fn data(&self, name: &str) -> Option<&Data> {
        if let Content::Data(data) = &self.block(name)?.content { Some(data) } else { None }
    }

    /// None unless the block is a widget of this type.
    pub fn widget<W: Widget>(&self, name: &str) -> Option<&W> {
        let Content::Widget(widget) = &self.block(name)?.content else { return None };
        (&**widget as &dyn Any).downcast_ref()
    }

    pub fn blocks_of<'l>(&'l self, step: &'l Step) -> impl Iterator<Item = &'l Block> {
        step.items.iter().filter_map(|item| match item {
            Item::Block(idx) => Some(&self.blocks[*idx]),
            Item::Prose(_) => None,
        })
    }
}

impl Block {
    pub fn question(&self) -> Option<&Question> {
        if let Content::Question(question) = &self.content { Some(question) } else { None }
    }
}

impl std::fmt::Display for Mistake {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Line {}: {}", self.line, self.message)
    }
}

/// A sentence that says that there is no such thing, and what there is.
pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let advice = match crate::model::closest(typed, known.iter().copied()) {
        Some(name) => format!(" Did you mean `{name}`?"),
        None if known.is_empty() => String::new(),
        None => format!(" The choices are {}.", crate::model::quoted_list(known)),
    };
    format!("There is no {what} called `{typed}`.{advice}")
}

impl Exhibit {
    pub fn figure(caption: &str, figure: &crate::plot::Figure) -> Self {
        let svg = figure.scene(&Default::default(), crate::plot::Theme::Light, 760.0, 2.0).svg();
        Self::Figure { caption: caption.to_owned(), svg }
    }
}
