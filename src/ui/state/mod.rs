//! All that the page remembers, and how each thing that the user does changes it.

mod edit;
mod import;

pub use edit::Edit;
pub use import::{Import, Upload};

use super::shared::Shared;
use crate::model::Model;
use crate::project::{Comparison, Project, Report, Spec};
use std::rc::Rc;
use yew::{Reducible, UseReducerDispatcher};

pub type Dispatch = UseReducerDispatcher<State>;

#[derive(Clone)]
pub struct State {
    pub project: Shared<Project>,
    /// The table that is shown, and that a new file replaces.
    pub table: usize,
    /// Whether the address is a link that nothing has been changed since.
    pub is_linked: bool,
    pub undo: Option<Undo>,
    pub import: Option<Shared<Import>>,
    pub activity: Activity,
    pub fitted: Option<Shared<Fitted>>,
    pub compared: Option<Shared<Compared>>,
}

/// Undoing swaps the two projects, so that it loses nothing either.
#[derive(Clone, PartialEq)]
pub struct Undo {
    project: Shared<Project>,
    pub is_redo: bool,
}

#[derive(Clone, PartialEq)]
pub enum Activity {
    Idle,
    Running(Shared<Assignment>),
    Done,
    Stopped,
    Failed(String),
}

/// What the workers were asked to do, with the project as it was then.
pub struct Assignment {
    pub project: Shared<Project>,
    pub goal: Goal,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Fit,
    Extend,
    Compare,
}

pub struct Fitted {
    pub spec: Spec,
    pub x: Option<String>,
    pub model: Rc<Model>,
    pub report: Report,
}

pub struct Compared {
    pub project: Shared<Project>,
    pub comparison: Comparison,
}

pub enum Answer {
    Fitted(Shared<Fitted>),
    Compared(Comparison),
    Failed(String),
}

pub enum Action {
    Edit(Edit),
    Open(Project),
    FollowLink(Result<Project, String>),
    Undo,
    Upload(Upload),
    RefuseUpload(String),
    /// Brings back the table that the last upload replaced, beside the new one.
    KeepBothTables,
    ShowTable(usize),
    Start(Goal),
    Stop,
    Finish(Shared<Assignment>, Answer),
}

impl State {
    pub fn new(project: Project) -> Self {
        let mut state = Self {
            project: Shared::new(project),
            table: 0,
            is_linked: false,
            undo: None,
            import: None,
            activity: Activity::Idle,
            fitted: None,
            compared: None,
        };
        state.start_afresh();
        state
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Edit(edit) => {
                if edit.is_destructive() {
                    self.remember();
                }
                if matches!(edit, Edit::RemoveTable(_)) {
                    self.import = None;
                }
                self.change(|project| edit.apply(project));
            }
            Action::Open(project) => self.open(project),
            Action::FollowLink(link) => {
                match link {
                    Ok(project) => self.open(project),
                    Err(message) => (self.activity, self.fitted) = (Activity::Failed(message), None),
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
            Action::Upload(upload) => self.upload(upload),
            Action::RefuseUpload(message) => self.refuse(message),
            Action::KeepBothTables => self.keep_both_tables(),
            Action::ShowTable(table) => (self.table, self.import) = (table, None),
            Action::Start(goal) => self.start(goal),
            Action::Stop if self.assignment().is_some() => self.activity = Activity::Stopped,
            Action::Finish(assignment, answer) if self.assignment() == Some(&assignment) => {
                self.finish(&assignment, answer);
            }
            Action::Stop | Action::Finish(..) => {}
        }
    }

    pub fn assignment(&self) -> Option<&Shared<Assignment>> {
        match &self.activity {
            Activity::Running(assignment) => Some(assignment),
            _ => None,
        }
    }

    pub fn is_outdated(&self) -> bool {
        self.fitted.as_ref().is_some_and(|fitted| fitted.spec != active_spec(&self.project))
    }

    fn change(&mut self, change: impl FnOnce(&mut Project)) {
        let mut project = (*self.project).clone();
        change(&mut project);
        if active_spec(&project) != active_spec(&self.project) {
            project.settings.extensions = 0;
        }
        self.table = self.table.min(project.tables.len().saturating_sub(1));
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
        (self.table, self.is_linked, self.activity) = (0, false, Activity::Idle);
        (self.import, self.fitted, self.compared) = (None, None, None);
        if *self.project != Project::default() {
            self.start(Goal::Fit);
        }
    }

    fn start(&mut self, goal: Goal) {
        self.activity = Activity::Running(Shared::new(Assignment { project: self.project.clone(), goal }));
    }

    fn finish(&mut self, assignment: &Assignment, answer: Answer) {
        self.activity = Activity::Done;
        match answer {
            Answer::Fitted(fitted) => {
                // Only now is the extension counted, so that a link gives the result that is shown.
                if assignment.goal == Goal::Extend
                    && active_spec(&self.project) == active_spec(&assignment.project)
                {
                    let project =
                        Project { settings: fitted.spec.settings.clone(), ..(*self.project).clone() };
                    (self.project, self.is_linked) = (Shared::new(project), false);
                }
                self.fitted = Some(fitted);
                self.compared.take_if(|compared| compared.is_outdated(&self.project));
            }
            Answer::Compared(comparison) => {
                self.compared =
                    Some(Shared::new(Compared { project: assignment.project.clone(), comparison }));
            }
            Answer::Failed(message) => self.activity = Activity::Failed(message),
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

impl Compared {
    pub fn is_outdated(&self, now: &Project) -> bool {
        let then = &self.project;
        (&then.models, &then.tables, &then.settings) != (&now.models, &now.tables, &now.settings)
    }
}

pub fn active_spec(project: &Project) -> Spec {
    project.spec(project.active)
}
