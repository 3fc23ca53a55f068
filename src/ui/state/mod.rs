//! All that the page remembers, and how each thing that the user does changes it.

pub mod data;
pub mod model;
pub mod runs;
pub mod settings;
pub mod template;

use super::shared::Shared;
use crate::data::unused;
use crate::project::store::{Change, History};
use crate::project::{Project, Spec};
use data::{DataAction, DataState};
use model::ModelAction;
use runs::{RunAction, Runs};
use settings::SettingsAction;
use std::rc::Rc;
use yew::{Reducible, UseReducerDispatcher};

pub type Dispatch = UseReducerDispatcher<State>;
type Steps = History<Shared<Project>>;

#[derive(Clone)]
pub struct State {
    pub project: Shared<Project>,
    pub history: Steps,
    /// Whether the project holds work of the user's, which one that is only looked at does not.
    pub is_edited: bool,
    /// How many times another project has taken the place of the first.
    pub n_opened: usize,
    pub n_actions: usize,
    pub data: DataState,
    pub runs: Runs,
}

pub enum Action {
    Retitle(String),
    Undo,
    Redo,
    Data(DataAction),
    Model(ModelAction),
    Settings(SettingsAction),
    Run(RunAction),
    Template(template::Adoption),
}

impl State {
    pub fn new(project: Project) -> Self {
        let mut state = Self {
            project: Shared::new(project),
            history: History::default(),
            is_edited: false,
            n_opened: 0,
            n_actions: 0,
            data: DataState::default(),
            runs: Runs::default(),
        };
        state.start_afresh();
        state
    }

    /// An empty project, with the reason why the one that was asked for is not there.
    pub fn failed(message: String) -> Self {
        let mut state = Self::new(Project::default());
        state.runs.fail(message);
        state
    }

    pub fn apply(&mut self, action: Action) {
        self.n_actions += 1;
        match action {
            Action::Retitle(title) => {
                self.change(Change::Continuing("title"), |project| project.title = title)
            }
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::Data(action) => self.apply_to_data(action),
            Action::Model(action) => self.apply_to_model(action),
            Action::Settings(action) => self.apply_to_settings(action),
            Action::Template(adoption) => self.adopt(adoption),
            Action::Run(action) => {
                // What has been fitted is a point to come back to.
                if matches!(action, RunAction::Start(_) | RunAction::Refit) {
                    self.history.end_step();
                }
                self.apply_to_runs(action);
            }
        }
    }

    fn change(&mut self, kind: Change, change: impl FnOnce(&mut Project)) {
        let mut project = (*self.project).clone();
        change(&mut project);
        self.take_on(kind, project);
    }

    fn take_on(&mut self, kind: Change, mut project: Project) {
        project.preserve_runs(&self.project);
        if active_spec(&project) != active_spec(&self.project) {
            project.settings.extensions = 0;
        }
        self.is_edited |= self.history.record(kind, &self.project, &project);
        self.show(Shared::new(project));
    }

    /// Changes the project in a way that is not the user's work, and is not theirs to undo.
    fn amend(&mut self, change: impl FnOnce(&mut Project)) {
        let mut project = (*self.project).clone();
        change(&mut project);
        self.show(Shared::new(project));
    }

    fn show(&mut self, project: Shared<Project>) {
        self.data.table = self.data.table.min(project.tables.len().saturating_sub(1));
        self.project = project;
    }

    /// The results stay, and are marked if they no longer belong to the project.
    fn travel(&mut self, step: fn(&mut Steps, &Shared<Project>) -> Option<Shared<Project>>) {
        let Some(project) = step(&mut self.history, &self.project) else { return };
        let table = self.data.table;
        self.data = DataState::default();
        self.data.table = table;
        self.show(project);
    }

    /// The project is saved apart from the one before it, which Back returns to.
    fn open(&mut self, project: Project) {
        (self.project, self.history) = (Shared::new(project), History::default());
        (self.is_edited, self.n_opened) = (true, self.n_opened + 1);
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        (self.data, self.runs) = Default::default();
        if !self.project.model().text.trim().is_empty() {
            self.start(runs::Goal::Fit);
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

pub fn active_spec(project: &Project) -> Spec {
    project.spec(project.active)
}
