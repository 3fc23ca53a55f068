//! All that the spectrum page remembers, and how each thing that the user does changes it.

use crate::project::Project;
use crate::project::spectrum::{Calibrating, Edit, Measurement, Study};
use crate::project::store::{Change, History};
use crate::ui::header::Command;
use crate::ui::shared::Shared;
use std::rc::Rc;
use yew::prelude::*;

pub type Dispatch = UseReducerDispatcher<State>;

#[derive(Clone, Default)]
pub struct Files {
    /// The spectra of the file that was opened, and of the one that was last loaded as a background.
    pub samples: Vec<Measurement>,
    pub backgrounds: Vec<Measurement>,
    /// The calibration of the spectrum that this one took the place of, if that one suits it.
    pub last_calibration: Option<Calibrating>,
}

#[derive(Clone)]
pub struct State {
    pub project: Shared<Project>,
    pub history: History<Shared<Project>>,
    pub is_edited: bool,
    /// Whether the last change was a keystroke or a step of a drag, so that another is likely to follow.
    pub is_fluid: bool,
    /// How many times another project has taken the place of the first.
    pub n_opened: usize,
    pub files: Files,
    /// The name of the file that is being read.
    pub reading: Option<String>,
    /// Why the last file or link was not opened.
    pub refusal: Option<String>,
    pub halt: Option<Halt>,
    /// The channel that is selected, and with it any region that holds it.
    pub cursor: Option<f64>,
    /// The channels that the plot was last asked to show.
    pub focus: Option<Shared<(f64, f64)>>,
}

/// Why no more is fitted, until the user resumes or changes something.
#[derive(Clone, PartialEq)]
pub enum Halt {
    Stopped,
    Failed(String),
}

pub enum Action {
    Command(Command),
    Change(Change, Box<dyn FnOnce(&mut Study)>),
    Edit(Change, Edit),
    /// To a spectrum of the file that was opened.
    Choose(usize),
    StartReading(String),
    Refuse(String),
    Dismiss,
    Open(Box<Project>, Files),
    LoadBackground(Vec<Measurement>),
    Halt(Option<Halt>),
    Select(Option<f64>),
    /// Selects a channel, and shows those between two others.
    Show(f64, (f64, f64)),
}

impl Action {
    pub fn step(change: impl FnOnce(&mut Study) + 'static) -> Self {
        Self::Change(Change::Step, Box::new(change))
    }

    pub fn continuing(name: &'static str, change: impl FnOnce(&mut Study) + 'static) -> Self {
        Self::Change(Change::Continuing(name), Box::new(change))
    }
}

impl State {
    pub fn new(project: Result<Project, String>) -> Self {
        Self {
            refusal: project.as_ref().err().cloned(),
            project: Shared::new(project.unwrap_or_default()),
            history: History::default(),
            is_edited: false,
            is_fluid: false,
            n_opened: 0,
            files: Files::default(),
            reading: None,
            halt: None,
            cursor: None,
            focus: None,
        }
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Command(Command::Retitle(title)) => {
                self.take_on(Change::Continuing("title"), Project { title, ..(*self.project).clone() })
            }
            Action::Command(Command::Undo) => {
                self.history.undo(&self.project).into_iter().for_each(|project| self.show(project))
            }
            Action::Command(Command::Redo) => {
                self.history.redo(&self.project).into_iter().for_each(|project| self.show(project))
            }
            Action::Change(kind, change) => self.change(kind, change),
            Action::Edit(kind, edit) => {
                let before = self.project.clone();
                self.change(kind, Box::new(move |study| study.edit(edit)));
                if let Edit::Resize { to: [first, last], .. } = edit
                    && self.project != before
                {
                    self.cursor = self.cursor.map(|channel| channel.clamp(first as f64, last as f64));
                }
            }
            Action::Choose(idx) => {
                let file = self.files.samples.clone();
                self.change(Change::Step, Box::new(move |study| study.choose(&file, idx)));
                self.cursor = None;
            }
            Action::StartReading(name) => (self.reading, self.refusal) = (Some(name), None),
            Action::Refuse(message) => (self.reading, self.refusal) = (None, Some(message)),
            Action::Dismiss => (self.reading, self.refusal) = (None, None),
            Action::Open(project, files) => {
                *self =
                    Self { files, is_edited: true, n_opened: self.n_opened + 1, ..Self::new(Ok(*project)) }
            }
            Action::LoadBackground(file) => {
                let chosen = file.iter().find(|found| found.spectrum.is_background).or(file.first()).cloned();
                (self.files.backgrounds, self.reading) = (file, None);
                self.change(
                    Change::Step,
                    Box::new(|study| (study.background, study.subtracts) = (chosen, true)),
                );
            }
            Action::Halt(halt) => self.halt = halt,
            Action::Select(channel) => self.cursor = channel,
            Action::Show(channel, range) => {
                (self.cursor, self.focus) = (Some(channel), Some(Shared::new(range)))
            }
        }
    }

    fn change(&mut self, kind: Change, change: Box<dyn FnOnce(&mut Study)>) {
        let mut project = (*self.project).clone();
        project.spectrum.as_mut().map(change);
        self.take_on(kind, project);
    }

    fn take_on(&mut self, kind: Change, project: Project) {
        if self.history.record(kind, &self.project, &project) {
            self.show(Shared::new(project));
            (self.is_edited, self.is_fluid) = (true, kind != Change::Step);
        }
    }

    fn show(&mut self, project: Shared<Project>) {
        self.halt.take_if(|_| project.spectrum != self.project.spectrum);
        (self.project, self.is_fluid, self.refusal) = (project, false, None);
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}
