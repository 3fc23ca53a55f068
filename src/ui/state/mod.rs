//! All that the page remembers, and how each thing that the user does changes it.

pub mod data;
pub mod model;
pub mod runs;
pub mod settings;

use super::shared::Shared;
use crate::project::{Project, Spec};
use data::{DataAction, DataState};
use model::{ModelAction, ModelState};
use runs::{RunAction, Runs};
use settings::SettingsAction;
use std::rc::Rc;
use yew::{Reducible, UseReducerDispatcher};

pub type Dispatch = UseReducerDispatcher<State>;

#[derive(Clone)]
pub struct State {
    pub project: Shared<Project>,
    /// Whether the address is a link that nothing has been changed since.
    pub is_linked: bool,
    pub undo: Option<Undo>,
    pub data: DataState,
    pub model: ModelState,
    pub runs: Runs,
}

/// Undoing swaps the two projects, so that it loses nothing either.
#[derive(Clone, PartialEq)]
pub struct Undo {
    project: Shared<Project>,
    pub is_redo: bool,
}

pub enum Action {
    Retitle(String),
    Open(Project),
    FollowLink(Result<Project, String>),
    Undo,
    Data(DataAction),
    Model(ModelAction),
    Settings(SettingsAction),
    Run(RunAction),
}

/// How a change to the project counts for Undo.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Step,
    /// Such changes make one step for as long as they follow each other under one name, as keystrokes do.
    Continuing(&'static str),
}

impl State {
    pub fn new(project: Project) -> Self {
        let mut state = Self {
            project: Shared::new(project),
            is_linked: false,
            undo: None,
            data: DataState::default(),
            model: ModelState::default(),
            runs: Runs::default(),
        };
        state.start_afresh();
        state
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Retitle(title) => {
                self.change(Change::Continuing("title"), |project| project.title = title)
            }
            Action::Open(project) => self.open(project),
            Action::FollowLink(link) => {
                match link {
                    Ok(project) => self.open(project),
                    Err(message) => self.runs.fail(message),
                }
                self.is_linked = true;
            }
            Action::Undo => {
                if let Some(Undo { project, is_redo }) = self.undo.take() {
                    let project = std::mem::replace(&mut self.project, project);
                    self.undo = Some(Undo { project, is_redo: !is_redo });
                    self.start_afresh();
                }
            }
            Action::Data(action) => self.apply_to_data(action),
            Action::Model(action) => self.apply_to_model(action),
            Action::Settings(action) => self.apply_to_settings(action),
            Action::Run(action) => self.apply_to_runs(action),
        }
    }

    fn change(&mut self, kind: Change, change: impl FnOnce(&mut Project)) {
        if kind == Change::Step {
            self.remember();
        }
        let mut project = (*self.project).clone();
        change(&mut project);
        if active_spec(&project) != active_spec(&self.project) {
            project.settings.extensions = 0;
        }
        self.data.table = self.data.table.min(project.tables.len().saturating_sub(1));
        (self.project, self.is_linked) = (Shared::new(project), false);
    }

    fn remember(&mut self) {
        self.undo = Some(Undo { project: self.project.clone(), is_redo: false });
    }

    fn open(&mut self, project: Project) {
        if project != *self.project {
            self.remember();
        }
        self.project = Shared::new(project);
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.is_linked = false;
        (self.data, self.model, self.runs) = Default::default();
        if *self.project != Project::default() {
            self.start(runs::Goal::Fit);
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut next = (*self).clone();
        next.apply(action);
        Rc::new(next)
    }
}

pub fn active_spec(project: &Project) -> Spec {
    project.spec(project.active)
}

/// The first name, numbered from `first` up, that is not taken.
fn unused(first: usize, name: impl Fn(usize) -> String, is_taken: impl Fn(&str) -> bool) -> String {
    (first..).map(name).find(|name| !is_taken(name)).expect("only so many names are taken")
}
