//! A lab's text to its steps and blocks.

use super::options::{Kinds, is_id};
use super::prose::{self, Prose};
use super::widgets::KINDS;
use super::{
    Block, Content, Data, Item, Knob, Lab, Mistake, Options, Question, Reveal, Step, question, unknown,
};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag};

pub const MAX_BYTES: usize = 1_000_000;
pub const MAX_BLOCKS: usize = 300;
const MAX_MISTAKES: usize = 50;
const FORMAT: usize = 1;
const HIDEABLE: [&str; 3] = ["model", "data", "knob"];

/// A block that has not been read yet.
struct Fence {
    kind: String,
    name: String,
    is_hidden: bool,
    line: usize,
    body: String,
}

impl Lab {
    pub fn parse(text: &str) -> Result<Self, Vec<Mistake>> {
        let refusal = |message: &str| vec![Mistake { line: 1, message: message.to_owned() }];
        if text.len() > MAX_BYTES {
            return Err(refusal("A lab's file is limited to 1 MB."));
        }
        let source = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let opened = source
            .strip_prefix("---")
            .and_then(|rest| rest.trim_start_matches([' ', '\t']).strip_prefix('\n'));
        let Some((front, body)) = opened.and_then(|rest| rest.split_once("\n---")) else {
            return Err(refusal(
                "A lab starts with `format: 1`, an `id` and a `title`, between two lines of `---`.",
            ));
        };
        let no_blocks = Kinds::new();
        let mut options = Options::new(front, 1, &no_blocks);
        if options.whole("format", 1..=usize::MAX).is_some_and(|format| format > FORMAT) {
            return Err(refusal("This lab was written for a later version of Credence."));
        }
        options.require("format");
        let id = options.required("id");
        if !id.is_empty() && !is_id(&id) {
            options.complain("id", "An id is made of up to 60 letters, digits, `-` and `_`.");
        }
        options.require("title");
        let [title, summary] =
            ["title", "summary"].map(|key| options.raw(key).unwrap_or_default().replace('\n', " "));
        let is_for_class = options.one_of("data", &["student", "class"]) == "class";
        let (_, mut mistakes) = options.finish();

        let (steps, fences) = outline(body, front.matches('\n').count() + 3, &mut mistakes);
        if let Some(fence) = fences.get(MAX_BLOCKS) {
            return Err(vec![Mistake {
                line: fence.line,
                message: format!("A lab is limited to {MAX_BLOCKS} blocks."),
            }]);
        }
        let mut kinds = Kinds::new();
        for Fence { kind, name, line, .. } in &fences {
            if kinds.insert(name.clone(), kind.clone()).is_some() {
                mistakes.push(Mistake {
                    line: *line,
                    message: format!("Another block is called `{name}` already."),
                });
            }
        }
        let blocks: Vec<Block> =
            fences.into_iter().map(|fence| block(fence, &kinds, &mut mistakes)).collect();
        let lab = Self { id, title, summary, is_for_class, steps, blocks, source };
        mistakes.extend(lab.blocks.iter().filter_map(|block| deadlock(&lab, block)));
        if mistakes.is_empty() {
            return Ok(lab);
        }
        let mut by_line = std::collections::BTreeMap::<usize, Vec<Mistake>>::new();
        mistakes.into_iter().for_each(|mistake| by_line.entry(mistake.line).or_default().push(mistake));
        Err(by_line.into_values().flatten().take(MAX_MISTAKES).collect())
    }

    /// Reads only the front matter, which is all that a list of labs needs.
    pub fn cover(text: &str) -> Result<Self, Vec<Mistake>> {
        Self::parse(text.find("\n---").map_or(text, |end| &text[..end + "\n---".len()]))
    }
}

fn all_kinds() -> impl Iterator<Item = &'static str> {
    let widgets = KINDS.iter().map(|(kind, _)| *kind);
    HIDEABLE.into_iter().chain(question::KINDS).chain(["reveal"]).chain(widgets)
}

/// Splits the text at its headings and blocks. It starts on `first_line` of the file.
fn outline(body: &str, first_line: usize, mistakes: &mut Vec<Mistake>) -> (Vec<Step>, Vec<Fence>) {
    let line_ends: Vec<usize> = body.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: usize| first_line + line_ends.partition_point(|&end| end < offset);
    let (mut steps, mut fences) = (vec![Step::default()], Vec::new());
    let mut builder = prose::Builder::default();
    let mut events = prose::parser(body).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let line = line_at(range.start);
        let mut complain = |message| mistakes.push(Mistake { line, message });
        let fence = match &event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                fence(info, line).map_err(&mut complain).unwrap_or_default()
            }
            _ => None,
        };
        let is_heading = matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }));
        if fence.is_some() && !builder.is_at_top() {
            complain("A block cannot be inside a list or a quotation.".to_owned());
        }
        if !builder.is_at_top() || fence.is_none() && !is_heading {
            builder.push(event).unwrap_or_else(complain);
            continue;
        }
        let mut text = String::new();
        let mut depth = 1;
        while depth > 0
            && let Some((event, _)) = events.next()
        {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(piece) | Event::Code(piece) | Event::InlineHtml(piece) => text += &piece,
                Event::InlineMath(latex) => text += &Prose::parse(&format!("${latex}$")).to_text(),
                _ => text.push(' '),
            }
        }
        let items = &mut steps.last_mut().expect("there is always a step").items;
        items.extend(std::mem::take(&mut builder).finish_if_any().map(Item::Prose));
        match fence {
            Some(fence) => {
                items.push(Item::Block(fences.len()));
                fences.push(Fence { body: text, ..fence });
            }
            None if text.trim().is_empty() => complain("A step needs a title.".to_owned()),
            None => steps.push(Step { title: text, items: Vec::new() }),
        }
    }
    steps.last_mut().expect("there is always a step").items.extend(builder.finish_if_any().map(Item::Prose));
    (steps, fences)
}

/// None for code that is only to be shown.
fn fence(info: &str, line: usize) -> Result<Option<Fence>, String> {
    let words: Vec<&str> = info.split_whitespace().collect();
    let is_kind = |word: &str| all_kinds().any(|kind| kind == word);
    let (kind, name, is_hidden) = match words[..] {
        [kind] if is_kind(kind) && kind != "text" => {
            return Err(format!("This block needs a name, as in `{kind} first`."));
        }
        [] | [_] => return Ok(None),
        [kind, ..] if !is_kind(kind) => return Err(unknown("kind of block", kind, all_kinds())),
        [kind, name] => (kind, name, false),
        [kind, name, "hidden"] if HIDEABLE.contains(&kind) => (kind, name, true),
        _ => {
            return Err(
                "Only `hidden` may follow a block's name, and only for a model, data or a knob.".to_owned()
            );
        }
    };
    if !is_id(name) || name.contains('-') || name.starts_with(|c: char| c.is_ascii_digit()) {
        return Err("A block's name is made of up to 60 letters, digits and `_`, and starts with no digit."
            .to_owned());
    }
    Ok(Some(Fence { kind: kind.to_owned(), name: name.to_owned(), is_hidden, line, body: String::new() }))
}

fn block(
    Fence { kind, name, is_hidden, line, body }: Fence,
    kinds: &Kinds,
    mistakes: &mut Vec<Mistake>,
) -> Block {
    let mut options = Options::new(if kind == "model" { "" } else { &body }, line, kinds);
    let widget = KINDS.iter().find(|(known, _)| *known == kind);
    let content = match (kind.as_str(), widget) {
        (_, Some((_, read))) => Content::Widget(read(&mut options)),
        ("model", _) => {
            body.lines().zip(line + 1..).for_each(|(text, line)| options.check_places(text, line));
            Content::Model(body.trim_end().to_owned())
        }
        ("data", _) => Content::Data(Data::read(&name, &mut options)),
        ("knob", _) => Content::Knob(Knob::read(&name, &mut options)),
        ("reveal", _) => Content::Reveal(Reveal {
            after: options.names("after", "question"),
            button: options.raw("button").unwrap_or_else(|| "Show me".to_owned()),
        }),
        _ => Content::Question(Question::read(&kind, &mut options)),
    };
    let is_framed = widget.is_some() || kind == "data";
    let [title, caption] = ["title", "caption"].map(|key| is_framed.then(|| options.prose(key)).flatten());
    let (entries, found) = options.finish();
    mistakes.extend(found);
    Block { kind, name, line, is_hidden, title, caption, entries, content }
}

/// A reveal could hide the very question that it waits for.
fn deadlock(lab: &Lab, block: &Block) -> Option<Mistake> {
    let Content::Reveal(reveal) = &block.content else { return None };
    let later =
        reveal.after.iter().find(|name| lab.block(name).is_some_and(|other| other.line > block.line))?;
    Some(Mistake {
        line: block.line,
        message: format!("`{later}` must come before the reveal that waits for it."),
    })
}
