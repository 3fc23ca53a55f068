//! What is being fitted, and what has been.

use super::{State, active_spec};
use crate::model::Model;
use crate::project::{Comparison, Project, Report, Spec};
use crate::ui::shared::Shared;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Runs {
    pub activity: Activity,
    pub fitted: Option<Shared<Fitted>>,
    pub compared: Option<Shared<Compared>>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Activity {
    #[default]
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

pub enum RunAction {
    Start(Goal),
    Stop,
    Finish(Shared<Assignment>, Answer),
}

impl Runs {
    pub(super) fn fail(&mut self, message: String) {
        (self.activity, self.fitted) = (Activity::Failed(message), None);
    }
}

impl State {
    pub(super) fn apply_to_runs(&mut self, action: RunAction) {
        match action {
            RunAction::Start(goal) => self.start(goal),
            RunAction::Stop if self.assignment().is_some() => self.runs.activity = Activity::Stopped,
            RunAction::Finish(assignment, answer) if self.assignment() == Some(&assignment) => {
                self.finish(&assignment, answer);
            }
            RunAction::Stop | RunAction::Finish(..) => {}
        }
    }

    pub fn assignment(&self) -> Option<&Shared<Assignment>> {
        match &self.runs.activity {
            Activity::Running(assignment) => Some(assignment),
            _ => None,
        }
    }

    pub fn is_outdated(&self) -> bool {
        self.runs.fitted.as_ref().is_some_and(|fitted| fitted.spec != active_spec(&self.project))
    }

    pub(super) fn start(&mut self, goal: Goal) {
        self.runs.activity =
            Activity::Running(Shared::new(Assignment { project: self.project.clone(), goal }));
    }

    fn finish(&mut self, assignment: &Assignment, answer: Answer) {
        self.runs.activity = Activity::Done;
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
                self.runs.fitted = Some(fitted);
                self.runs.compared.take_if(|compared| compared.is_outdated(&self.project));
            }
            Answer::Compared(comparison) => {
                self.runs.compared =
                    Some(Shared::new(Compared { project: assignment.project.clone(), comparison }));
            }
            Answer::Failed(message) => self.runs.activity = Activity::Failed(message),
        }
    }
}

impl Compared {
    pub fn is_outdated(&self, now: &Project) -> bool {
        let then = &self.project;
        (&then.models, &then.tables, &then.settings) != (&now.models, &now.tables, &now.settings)
    }
}
