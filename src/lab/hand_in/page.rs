//! What a reader of a hand-in sees. It gives away nothing that the student has not been shown.

use super::{CARRIED_AS, HandIn};
use crate::data::Table;
use crate::lab::{Bench, Block, Content, Exhibit, Question, Verdict, student};
use crate::plot::document::Document;
use crate::project::export::table_csv;

/// A longer table is only described. The hand-in still carries it, or what simulates it.
const MAX_LISTED_CELLS: usize = 20_000;

impl HandIn {
    /// The file, a block of the lab at a time, so that a caller can do other things in between.
    pub fn parts<'a>(
        &self,
        bench: &'a Bench,
        exhibits: &'a dyn Fn(&str) -> Vec<Exhibit>,
    ) -> Result<impl Iterator<Item = String> + 'a, String> {
        let mut document = Document::carrying(&bench.lab.title, CARRIED_AS, &self.carried()?);
        self.cover(&mut document, bench);
        let mut sections = sections(bench).into_iter();
        let mut document = Some(document);
        Ok(std::iter::from_fn(move || {
            let Some(section) = sections.next() else { return document.take().map(Document::finish) };
            let document = document.as_mut()?;
            match section {
                Section::Heading(title) => document.heading(title),
                Section::Block(block) => match &block.content {
                    Content::Question(question) => answer(document, bench, block, question),
                    Content::Model(_) => model(document, bench, block),
                    Content::Data(_) => data(document, bench, block),
                    Content::Knob(_) | Content::Reveal(_) => {}
                    Content::Widget(_) => widget(document, block, &exhibits(&block.name)),
                },
                Section::Settings => settings(document, bench),
            }
            Some(document.drain())
        }))
    }

    fn cover(&self, document: &mut Document, bench: &Bench) {
        let (lab, work) = (&bench.lab, &bench.work);
        document.byline(if work.student.trim().is_empty() { "No name was given" } else { &work.student });
        let listed = |blocks: Vec<&Block>| match blocks.is_empty() {
            true => "None".to_owned(),
            false => Vec::from_iter(blocks.iter().map(|block| lab.question_number(&block.name).to_string()))
                .join(", "),
        };
        let is_worked = |block: &&Block| work.answers.get(&block.name).is_some_and(|answer| answer.is_worked);
        let facts = [
            ("Downloaded", self.stamp.when()),
            ("Questions unanswered", listed(bench.unanswered())),
            (
                "Questions with the worked answer",
                listed(lab.questions().map(|found| found.0).filter(is_worked).collect()),
            ),
            ("Lab", lab.id.clone()),
            ("Software", format!("Credence {}", crate::project::ENGINE)),
        ];
        document.facts(&facts.map(|(label, value)| (label.to_owned(), value)));
        document.remark("Drop this file on Credence to restore the work.");
    }
}

enum Section<'a> {
    Heading(&'a str),
    Block(&'a Block),
    Settings,
}

/// The steps with their questions and results, and then the models and data that those rest on.
fn sections(bench: &Bench) -> Vec<Section<'_>> {
    let lab = &bench.lab;
    let mut sections = Vec::new();
    for step in &lab.steps {
        let is_listed = |block: &&Block| match block.content {
            Content::Question(_) => true,
            Content::Widget(_) => bench.is_reached(&block.name),
            _ => false,
        };
        let blocks = Vec::from_iter(lab.blocks_of(step).filter(is_listed).map(Section::Block));
        if !blocks.is_empty() {
            sections.push(Section::Heading(if step.title.is_empty() { "Introduction" } else { &step.title }));
            sections.extend(blocks);
        }
    }
    let used = names_in_use(bench);
    let is_input = |block: &&Block| {
        matches!(block.content, Content::Model(_) | Content::Data(_))
            && (used.contains(&block.name) || !block.is_hidden && bench.is_reached(&block.name))
    };
    sections.push(Section::Heading("Models, data and settings"));
    sections.extend(lab.blocks.iter().filter(is_input).map(Section::Block));
    sections.push(Section::Settings);
    sections
}

/// The words in the options of the widgets on show, among which are the names of their models and tables.
fn names_in_use(bench: &Bench) -> Vec<String> {
    let is_shown =
        |block: &&Block| matches!(block.content, Content::Widget(_)) && bench.is_reached(&block.name);
    let entries = bench.lab.blocks.iter().filter(is_shown).flat_map(|block| &block.entries);
    let options = entries.filter(|entry| !["title", "caption"].contains(&&*entry.key));
    let texts = Vec::from_iter(options.filter_map(|entry| bench.fill(&entry.value).ok()));
    texts
        .iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(str::to_owned)
        .collect()
}

fn answer(document: &mut Document, bench: &Bench, block: &Block, question: &Question) {
    let unit = if question.points == 1.0 { "point" } else { "points" };
    document.subheading(&format!(
        "Question {} ({} {unit})",
        bench.lab.question_number(&block.name),
        question.points
    ));
    let answer = bench.work.answers.get(&block.name);
    if answer.is_none() && !bench.is_reached(&block.name) {
        return document.remark("Not reached.");
    }
    document.markup(&question.ask.to_html(), false);
    let Some(answer) = answer else { return document.remark("Not answered.") };
    if !answer.text.trim().is_empty() {
        document.markup(&question.answer_prose(answer).to_html(), true);
    }
    if let Some(draft) = answer.draft.as_ref().filter(|draft| !draft.trim().is_empty()) {
        document.remark("Typed, but not submitted:");
        document.code(draft);
    }
    let verdict = match bench.judge(&block.name) {
        _ if answer.is_worked => "Took the worked answer.",
        Verdict::Unanswered => "Not answered.",
        Verdict::Right => "The self-check found this right.",
        Verdict::Wrong(_) => "The self-check found this wrong.",
        Verdict::Invalid(_) | Verdict::Waiting(_) => "The self-check could not judge this.",
        Verdict::Recorded => "A prediction.",
        Verdict::ForInstructor => return,
    };
    let tries = match answer.tries.len() {
        0 => String::new(),
        count => format!(" Tries: {count}."),
    };
    document.remark(&format!("{verdict}{tries}"));
}

fn widget(document: &mut Document, block: &Block, exhibits: &[Exhibit]) {
    if let Some(title) = block.title.as_ref().filter(|_| !exhibits.is_empty()) {
        document.subheading(&title.to_text());
    }
    for exhibit in exhibits {
        match exhibit {
            Exhibit::Figure { caption, svg } => document.image(svg, caption),
            Exhibit::Table { caption, cells } => {
                document.remark(caption);
                document.table(cells);
            }
            Exhibit::Note(text) => document.paragraph(text),
        }
    }
}

fn model(document: &mut Document, bench: &Bench, block: &Block) {
    document.subheading(&format!("Model {}", block.name));
    match bench.model(&block.name) {
        Ok(text) => document.code(text.trim_end()),
        Err(hitch) => document.remark(&hitch.to_string()),
    }
}

fn data(document: &mut Document, bench: &Bench, block: &Block) {
    document.subheading(&format!("Data {}", block.name));
    let found = bench.dataset(&block.name).map_err(String::from).and_then(|set| Ok((set.table()?, set)));
    let (table, dataset) = match found {
        Ok(found) => found,
        Err(reason) => return document.remark(&reason),
    };
    let window = bench.lab.data(&block.name).and_then(|data| bench.fill(&data.window).ok());
    let source = match window.filter(|window| !window.is_empty()) {
        _ if bench.own_file(&block.name).is_some() => format!("The student's own file {}", dataset.file_name),
        Some(window) => format!("The window {window}"),
        None => "The lab".to_owned(),
    };
    let names = Vec::from_iter(table.columns.iter().map(|column| &*column.name));
    let mut facts =
        vec![("Source", source), ("Columns", names.join(", ")), ("Rows", table.n_rows().to_string())];
    let simulated = bench
        .lab
        .data(&block.name)
        .filter(|data| data.is_simulated() && bench.own_file(&block.name).is_none());
    if let Some(purpose) = simulated.and_then(|data| bench.fill(&data.seed).ok()) {
        facts.push(("Seed", bench.seed(&purpose).to_string()));
    }
    if let Some(moved) = bench.work.now.moved.get(&block.name).filter(|moved| !moved.is_empty()) {
        facts.push(("Cells moved by hand", moved.len().to_string()));
    }
    document.facts(&Vec::from_iter(facts.into_iter().map(|(label, value)| (label.to_owned(), value))));
    rows(document, &table);
}

fn rows(document: &mut Document, table: &Table) {
    if table.n_rows() * table.columns.len() <= MAX_LISTED_CELLS {
        document.folded("The rows, as CSV", &String::from_utf8_lossy(&table_csv(table)));
    } else {
        document.remark("The rows are too many to list. Restore the work to see them.");
    }
}

fn settings(document: &mut Document, bench: &Bench) {
    document.subheading("Settings and seeds");
    let is_knob = |block: &&Block| {
        matches!(block.content, Content::Knob(_))
            && (bench.work.now.knobs.contains_key(&block.name)
                || !block.is_hidden && bench.is_reached(&block.name))
    };
    let knobs =
        bench.lab.blocks.iter().filter(is_knob).map(|block| (block.name.clone(), bench.knob(&block.name)));
    let who = if bench.lab.is_for_class {
        String::new()
    } else {
        format!(" and “{}”", student::key(&bench.work.student))
    };
    let seed = ("Seeds follow from".to_owned(), format!("“{}”{who}", bench.lab.id));
    document.facts(&Vec::from_iter(knobs.chain([seed])));
}
