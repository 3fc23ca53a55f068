//! All that one student has done in one lab. Everything hangs on the names of blocks, and what an edit of the
//! lab leaves without a block is kept.

use crate::project::{Dataset, Origin, Project};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const VERSION: u32 = 1;
/// The bytes of all but the tables, which take tens of times as much once they are parsed.
pub const MAX_ANSWERED: usize = 8 << 20;
/// The answer of a project that holds the work.
const KEY: &str = "work";

/// Named results, such as `w.mean`.
pub type Numbers = BTreeMap<String, f64>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub version: u32,
    /// The lab's id.
    pub lab: String,
    /// As typed.
    pub student: String,
    pub answers: BTreeMap<String, Answer>,
    /// The student's files, by the data block that each stands in for.
    pub tables: BTreeMap<String, Dataset>,
    /// The reveals that are open, and the predictions that are locked.
    pub revealed: BTreeSet<String>,
    pub now: Moment,
}

/// How the knobs and widgets stand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Moment {
    pub knobs: BTreeMap<String, String>,
    pub moved: BTreeMap<String, Vec<Moved>>,
    pub states: BTreeMap<String, Value>,
    pub numbers: BTreeMap<String, Numbers>,
    /// In an answer's moment, the data that a file stood in for.
    pub files: BTreeSet<String>,
}

/// Its numbers are all finite. Two answers that share a moment are then equal without a look at it.
impl Eq for Moment {}

/// A cell that was dragged. Rows count from zero.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub row: usize,
    pub column: String,
    pub value: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// For a choice, the ids with commas between them.
    pub text: String,
    /// What has been typed since, and not yet checked.
    pub draft: Option<String>,
    /// Each answer that the student had checked.
    pub tries: Vec<String>,
    /// Whether the worked answer was ever taken.
    pub is_worked: bool,
    /// For a number, how things stood when it was given. It is shared, since each step of a slider copies the work.
    pub moment: Option<Rc<Moment>>,
}

/// The first field of each is the name of a block.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Knob(String, String),
    Move(String, Moved),
    /// Puts every point back.
    Unmove(String),
    /// None goes back to the lab's own data.
    Table(String, Option<Dataset>),
    State(String, Value),
    Found(String, Numbers),
    /// Opens a reveal, or locks a prediction.
    Reveal(String),
    Draft(String, String),
    /// Gives an answer that is not checked: free text or a prediction.
    Write(String, String),
    Submit(String, String),
    SubmitNumber(String, String),
    /// Takes the worked answer, which is given.
    TakeWorked(String, String),
}

impl Work {
    pub fn new(lab: &str, student: &str) -> Self {
        Self { version: VERSION, lab: lab.to_owned(), student: student.to_owned(), ..Self::default() }
    }

    pub fn apply(&mut self, action: Action) {
        let now = &mut self.now;
        match action {
            Action::Knob(name, value) => _ = now.knobs.insert(name, value),
            Action::Move(name, cell) => {
                let moved = now.moved.entry(name).or_default();
                moved.retain(|other| (other.row, &other.column) != (cell.row, &cell.column));
                moved.extend(cell.value.is_finite().then_some(cell));
            }
            Action::Unmove(name) => _ = now.moved.remove(&name),
            Action::Table(name, dataset) => {
                now.moved.remove(&name);
                // A moment that relied on the file which now goes could no longer be worked out again.
                for answer in self.answers.values_mut() {
                    answer.moment.take_if(|moment| moment.files.contains(&name));
                }
                match dataset {
                    Some(dataset) => self.tables.insert(name.clone(), Dataset { name, ..dataset }),
                    None => self.tables.remove(&name),
                };
            }
            Action::State(name, state) => _ = now.states.insert(name, state),
            Action::Found(name, mut numbers) => {
                numbers.retain(|_, value| value.is_finite());
                now.numbers.insert(name, numbers);
            }
            Action::Reveal(name) => _ = self.revealed.insert(name),
            Action::Draft(name, text) => {
                let answer = self.answers.entry(name).or_default();
                answer.draft = (text != answer.text).then_some(text);
            }
            Action::Write(name, _) if self.revealed.contains(&name) => {}
            Action::Write(name, text) => self.answers.entry(name).or_default().text = text,
            Action::Submit(name, text) => _ = self.submit(name, text),
            Action::SubmitNumber(name, text) => {
                let moment = Moment { files: self.tables.keys().cloned().collect(), ..now.clone() };
                self.submit(name, text).moment = Some(Rc::new(moment));
            }
            Action::TakeWorked(name, text) => {
                let answer = self.answers.entry(name).or_default();
                (answer.text, answer.draft, answer.is_worked) = (text, None, true);
            }
        }
    }

    /// Whether the action only repeats what a widget has found, as it does whenever it is drawn.
    pub fn knows(&self, action: &Action) -> bool {
        let Action::Found(name, numbers) = action else { return false };
        let finite = numbers.iter().filter(|found| found.1.is_finite());
        self.now.numbers.get(name).is_some_and(|known| finite.eq(known))
    }

    fn submit(&mut self, name: String, text: String) -> &mut Answer {
        let answer = self.answers.entry(name).or_default();
        if answer.tries.last() != Some(&text) {
            answer.tries.push(text.clone());
        }
        (answer.text, answer.draft) = (text, None);
        answer
    }

    /// None while the question has no answer.
    pub fn answer(&self, question: &str) -> Option<&Answer> {
        self.answers.get(question).filter(|answer| !answer.text.trim().is_empty())
    }

    /// A widget's state. One that an older lab left in another shape counts as none.
    pub fn state<T: DeserializeOwned + Default>(&self, widget: &str) -> T {
        self.now.states.get(widget).and_then(|state| T::deserialize(state).ok()).unwrap_or_default()
    }

    /// The work with its knobs, widgets and files as they stood when the question was answered.
    pub fn as_answered(&self, question: &str) -> Self {
        let mut work = self.clone();
        if let Some(moment) = work.answers.get_mut(question).and_then(|answer| answer.moment.take()) {
            work.tables.retain(|name, _| moment.files.contains(name));
            work.now = Rc::unwrap_or_clone(moment);
        }
        work
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("work is plain data")
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header<'t> {
            version: u32,
            #[serde(borrow)]
            tables: Option<&'t RawValue>,
        }
        let damaged = |error| format!("This work is damaged: {error}.");
        let Header { version, tables } = serde_json::from_str(text).map_err(damaged)?;
        if version > VERSION {
            return Err(
                "This work was saved by a later version of Credence. Reload the page to get it.".to_owned()
            );
        }
        if text.len() - tables.map_or(0, |tables| tables.get().len()) > MAX_ANSWERED {
            return Err(format!("The answers in this work pass the limit of {} MB.", MAX_ANSWERED >> 20));
        }
        let work: Self = serde_json::from_str(text).map_err(damaged)?;
        // A lab takes only plain rows, and anything else would have the marker's page do a student's bidding.
        let is_plain = |table: &Dataset| matches!(table.origin, Origin::Rows(_)) && table.computed.is_empty();
        if !work.tables.values().all(is_plain) {
            return Err("This work is damaged: a table in it is not a file's rows.".to_owned());
        }
        Project { tables: work.tables.values().cloned().collect(), ..Project::default() }.checked()?;
        Ok(work)
    }

    /// The form in which the browser saves it, which keeps the cells of tables apart.
    pub fn to_project(&self) -> Project {
        let rest = Self { tables: BTreeMap::new(), ..self.clone() };
        Project {
            title: self.student.clone(),
            tables: self.tables.values().cloned().collect(),
            answers: BTreeMap::from([(KEY.to_owned(), rest.to_json())]),
            ..Project::default()
        }
    }

    pub fn from_project(project: &Project) -> Result<Self, String> {
        let mut work =
            Self::from_json(project.answers.get(KEY).ok_or("This project holds no work on a lab.")?)?;
        work.tables.extend(project.tables.iter().map(|dataset| (dataset.name.clone(), dataset.clone())));
        Ok(work)
    }
}
