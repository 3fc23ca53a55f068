//! A lab together with a student's work on it, which settles every model, table and number.

use super::data::{Drawn, Wanted, completed};
use super::formula::{literal, names, places, plain, with_values};
use super::recent::Recent;
use super::widgets::spectrum::Spectrum;
use super::{Block, Content, Data, Form, Lab, Numbers, Question, Work, student, unknown};
use crate::data::{Table, Values};
use crate::infer::Settings;
use crate::math::allowance;
use crate::model::Source;
use crate::project::dataset::single_value;
use crate::project::{Dataset, NamedModel, Origin, Project, Spec};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

const MAX_DEPTH: usize = 12;
const MAX_PLACES: usize = 2000;
const MAX_BYTES: usize = 1_000_000;

#[derive(Clone)]
pub struct Bench {
    pub lab: Rc<Lab>,
    pub work: Rc<Work>,
    /// Whether every knob counts as where it started.
    is_untouched: bool,
    memory: Rc<Memory>,
}

#[derive(Default)]
struct Memory {
    seeds: Recent<(Data, u64), Result<u64, String>>,
    drawn: Recent<(Data, u64), Result<Rc<Drawn>, String>>,
    own: Recent<(Dataset, Vec<Wanted>), Result<Arc<Table>, String>>,
    /// How deep the filling of places is, and how many it has filled.
    depth: Cell<usize>,
    n_places: Cell<usize>,
}

/// Why something cannot be shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hitch {
    /// The student has yet to do something.
    Waiting(String),
    Fault(String),
}

/// A model and its tables, by the names of their blocks.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Subject {
    pub model: String,
    pub data: Vec<String>,
}

impl Bench {
    pub fn new(lab: Rc<Lab>, work: Rc<Work>) -> Self {
        Self { lab, work, is_untouched: false, memory: Rc::default() }
    }

    /// Tables that the change of work leaves alone are not simulated again.
    pub fn with(&self, work: impl Into<Rc<Work>>) -> Self {
        Self { work: work.into(), ..self.clone() }
    }

    /// The number as text, or the id of the choice.
    pub fn knob(&self, name: &str) -> String {
        let set = self.work.now.knobs.get(name).filter(|_| !self.is_untouched);
        self.lab.knob(name).map_or_default(|knob| knob.value(set)).to_owned()
    }

    /// Puts in what each `{name}` stands for.
    pub fn fill(&self, text: &str) -> Result<String, Hitch> {
        let Memory { depth, n_places, .. } = &*self.memory;
        if depth.get() == 0 {
            n_places.set(0);
        }
        allowance::require(1e3 + 20.0 * text.len() as f64)?;
        let (mut filled, mut end) = (String::new(), 0);
        for (range, name) in places(text) {
            n_places.set(n_places.get() + 1);
            if depth.get() >= MAX_DEPTH || n_places.get() > MAX_PLACES || filled.len() > MAX_BYTES {
                return Err(Hitch::Fault(format!("`{{{name}}}` refers to itself, or stands for too much.")));
            }
            depth.set(depth.get() + 1);
            let value = self.stand_in(name);
            depth.set(depth.get() - 1);
            filled += &text[end..range.start];
            filled += &value?;
            end = range.end;
        }
        Ok(filled + &text[end..])
    }

    fn stand_in(&self, name: &str) -> Result<String, Hitch> {
        match self.lab.block(name).map(|block| &block.content) {
            Some(Content::Knob(knob)) => self.fill(&knob.text(&self.knob(name))),
            Some(Content::Model(text)) => self.fill(text),
            Some(Content::Question(Question { form: Form::Formula(form), .. })) => {
                let formula = self.work.answer(name).and_then(|answer| form.understood(&answer.text).ok());
                let number = self.lab.question_number(name);
                let waiting = || {
                    Hitch::Waiting(format!(
                        "This uses your formula from question {number}. Answer that first."
                    ))
                };
                Ok(format!("({})", formula.ok_or_else(waiting)?))
            }
            _ => {
                Ok(literal(self.value(name)?.ok_or_else(|| format!("`{name}` is a column, not a number."))?))
            }
        }
    }

    /// The value of a knob, a truth or a widget's number. None for a column.
    fn value(&self, name: &str) -> Result<Option<f64>, Hitch> {
        let (owner, part) = name.split_once('.').unwrap_or((name, ""));
        let Some(block) = self.lab.block(owner) else {
            return Err(
                unknown("block", owner, self.lab.blocks.iter().map(|block| block.name.as_str())).into()
            );
        };
        match &block.content {
            Content::Knob(_) if part.is_empty() => {
                Ok(Some(single_value(&plain(&self.fill(&format!("{{{name}}}"))?)?, &[])?))
            }
            Content::Data(_) => {
                let drawn = self.drawn(owner)?;
                let table = drawn.dataset.table()?;
                match drawn.truth.get(part) {
                    Some(_) if self.own_file(owner).is_some() => Err(Hitch::Waiting(
                        "This needs the true values, which are not known for your own file.".to_owned(),
                    )),
                    Some(&value) => Ok(Some(value)),
                    None if table.column(part).is_some() => Ok(None),
                    None => {
                        let known = drawn.truth.keys().chain(table.columns.iter().map(|column| &column.name));
                        Err(unknown(
                            &format!("value or column of `{owner}`"),
                            part,
                            known.map(String::as_str),
                        )
                        .into())
                    }
                }
            }
            Content::Widget(_) => {
                let found = self.work.now.numbers.get(owner).and_then(|numbers| numbers.get(part));
                let title = block.title.as_ref().map(|title| format!("“{}”", title.to_text()));
                let title = title.unwrap_or_else(|| format!("`{owner}`"));
                Ok(Some(*found.ok_or_else(|| {
                    Hitch::Waiting(format!("This needs a result from {title}. Get that first."))
                })?))
            }
            _ => Err(format!("`{name}` is not a number.").into()),
        }
    }

    /// Works out a formula of knobs, true values, columns and widgets' numbers.
    pub fn number(&self, formula: &str) -> Result<f64, Hitch> {
        let filled = self.fill(formula)?;
        if let Ok(number) = filled.trim().parse() {
            return Ok(number);
        }
        let formula = with_values(&plain(&filled)?, |name| self.value(name))?;
        let mut tables: Vec<(&str, Arc<Table>)> = Vec::new();
        for owner in names(&formula).filter_map(|(_, name)| name.split('.').next()) {
            if tables.iter().all(|(known, _)| *known != owner) {
                tables.push((owner, self.dataset(owner)?.table()?));
            }
        }
        let sources: Vec<Source> = tables.iter().map(|(name, table)| Source::whole(name, table)).collect();
        Ok(single_value(&formula, &sources)?)
    }

    /// A model's text. Here and below, a `{knob}` may stand for the name.
    pub fn model(&self, name: &str) -> Result<String, Hitch> {
        let name = self.fill(name)?;
        match self.lab.block(&name).map(|block| &block.content) {
            Some(Content::Model(text)) => self.fill(text),
            _ => Err(unknown("model block", &name, []).into()),
        }
    }

    fn filled_data(&self, name: &str) -> Result<Data, Hitch> {
        let data = self.lab.data(name).ok_or_else(|| unknown("data block", name, []))?;
        data.filled(&|text| self.fill(text))
    }

    /// This student's seed for one purpose, or the class's.
    pub fn seed(&self, purpose: &str) -> u64 {
        let student = if self.lab.is_for_class { String::new() } else { student::key(&self.work.student) };
        student::hash(&[&self.lab.id, &student, purpose])
    }

    pub fn own_file(&self, name: &str) -> Option<&Dataset> {
        self.work.tables.get(&self.lab.data(name)?.file)
    }

    /// The experiment done over: the same true values, with other noise for each `repeat`.
    pub fn redrawn(&self, name: &str, repeat: u64) -> Result<Dataset, Hitch> {
        let name = &self.fill(name)?;
        let data = self.filled_data(name)?;
        if self.own_file(name).is_some() || !data.is_simulated() {
            return Err(Hitch::Waiting("Only simulated data can be drawn again.".to_owned()));
        }
        let seed = self.seed(&format!("{}\n{repeat}", data.seed));
        Ok(data.at_truth(self.truth(name)?, seed)?.dataset)
    }

    /// The reveal that still hides a block, if one does.
    pub fn hidden_by(&self, name: &str) -> Option<&Block> {
        let step =
            self.lab.steps.iter().find(|step| self.lab.blocks_of(step).any(|block| block.name == name))?;
        self.lab.blocks_of(step).take_while(|block| block.name != name).find(|block| self.is_closed(block))
    }

    pub fn is_reached(&self, name: &str) -> bool {
        self.hidden_by(name).is_none()
    }

    /// Whether the block is a reveal that hides the rest of its step.
    pub fn is_closed(&self, block: &Block) -> bool {
        matches!(block.content, Content::Reveal(_)) && !self.work.revealed.contains(&block.name)
    }

    fn drawn(&self, name: &str) -> Result<Rc<Drawn>, Hitch> {
        let data = self.filled_data(name)?;
        if let Some((widget, peak)) = data.window.split_once('.') {
            let spectrum =
                self.lab.widget::<Spectrum>(widget).ok_or_else(|| unknown("spectrum", widget, []))?;
            return Ok(Rc::new(spectrum.window(widget, self, peak)?.drawn(name)));
        }
        let mut seed = self.seed(&data.seed);
        if data.has_requirement() {
            // Were it tested at the knobs' present values, moving one could swap the data for others.
            let first = Self { is_untouched: true, ..self.clone() }.filled_data(name)?;
            seed = self.memory.seeds.get((first, seed), |(first, seed)| first.suitable_seed(*seed))?;
        }
        Ok(self.memory.drawn.get((data, seed), |(data, seed)| data.draw(*seed).map(Rc::new))?)
    }

    /// The columns that a file needs, to stand in for these data.
    pub fn wanted(&self, name: &str) -> Result<Vec<Wanted>, Hitch> {
        Ok(self.filled_data(name)?.wanted()?)
    }

    /// The student's file if there is one, and with any points where they were dragged to.
    pub fn dataset(&self, name: &str) -> Result<Dataset, Hitch> {
        let name = &self.fill(name)?;
        let mut dataset = match self.own_file(name) {
            None => self.drawn(name)?.dataset.clone(),
            Some(own) => {
                let table = self.memory.own.get((own.clone(), self.wanted(name)?), |(own, wanted)| {
                    completed((*own.table()?).clone(), wanted, &Numbers::new()).map(Arc::new)
                })?;
                Dataset { file_name: own.file_name.clone(), ..Dataset::new(name, Origin::Rows(table)) }
            }
        };
        if let Some(moved) = self.work.now.moved.get(name).filter(|moved| !moved.is_empty()) {
            let mut table = (*dataset.table()?).clone();
            for cell in moved {
                let column = table.columns.iter_mut().find(|column| column.name == cell.column);
                if let Some(Values::Numbers(cells)) = column.map(|column| &mut column.values)
                    && let Some(value) = cells.get_mut(cell.row)
                {
                    *value = cell.value;
                }
            }
            dataset = Dataset { file_name: dataset.file_name, ..Dataset::of_table(name, table) };
        }
        Ok(dataset)
    }

    /// The values that the data were simulated at. A student's own file has none.
    pub fn truth(&self, name: &str) -> Result<Numbers, Hitch> {
        let name = &self.fill(name)?;
        if self.own_file(name).is_some() { Ok(Numbers::new()) } else { Ok(self.drawn(name)?.truth.clone()) }
    }

    pub fn project(&self, subject: &Subject) -> Result<Project, Hitch> {
        let model = NamedModel::new(&self.fill(&subject.model)?, &self.model(&subject.model)?);
        let tables = subject.data.iter().map(|name| self.dataset(name)).collect::<Result<_, _>>()?;
        Ok(Project { title: self.lab.title.clone(), tables, models: vec![model], ..Project::default() })
    }

    pub fn spec(&self, subject: &Subject, settings: Settings) -> Result<Spec, Hitch> {
        Ok(Spec { settings, ..self.project(subject)?.spec(0) })
    }
}

impl std::fmt::Display for Hitch {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Self::Waiting(message) | Self::Fault(message)) = self;
        f.write_str(message)
    }
}

impl From<String> for Hitch {
    fn from(message: String) -> Self {
        Self::Fault(message)
    }
}

impl From<&str> for Hitch {
    fn from(message: &str) -> Self {
        Self::Fault(message.to_owned())
    }
}

impl From<Hitch> for String {
    fn from(hitch: Hitch) -> Self {
        hitch.to_string()
    }
}
