//! What is being fitted, and what has been.

mod rivals;

pub use crate::project::runs::Fitted;

use super::{Change, State, active_spec};
use crate::analysis::correlation::Remedy;
use crate::plot::posterior::Posterior;
use crate::project::{Comparison, Dataset, NamedModel, Origin, Project, Spec};
use crate::ui::shared::Shared;

/// How many results are held on to, in case they are to be compared.
const N_RECENT: usize = 4;

#[derive(Clone, Default)]
pub struct Runs {
    pub activity: Activity,
    pub fitted: Option<Shared<Fitted>>,
    pub compared: Option<Shared<Compared>>,
    /// The latest first.
    recent: Vec<Shared<Fitted>>,
    /// What was last given to the workers to fit, however that ended.
    attempted: Option<Spec>,
    /// Set by Stop, until the user starts something again.
    is_held: bool,
}

#[derive(Clone, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    Running(Shared<Assignment>),
    Done,
    Stopped,
    /// A fit that nobody asked for has failed. That is no reason to alarm someone in the middle of an edit.
    Stalled,
    Failed(String),
}

/// What the workers were asked to do, with the project as it was then.
pub struct Assignment {
    pub project: Shared<Project>,
    pub goal: Goal,
    /// Whether it follows an edit, and not a request.
    pub is_unasked: bool,
    /// Fits that need not be made again.
    pub earlier: Vec<Shared<Fitted>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Fit,
    Extend,
    Compare,
    FitThenCompare,
}

pub struct Compared {
    pub project: Shared<Project>,
    pub comparison: Comparison,
    /// Every fit that it took, those with other priors included.
    pub fits: Vec<Shared<Fitted>>,
}

pub enum Answer {
    Fitted(Shared<Fitted>),
    Compared(Shared<Compared>),
    Failed(String),
}

pub enum RunAction {
    Start(Goal),
    /// The editing has paused.
    Refit,
    Stop,
    Finish(Shared<Assignment>, Answer),
    /// A comparison that still lacks its test of other priors.
    Preview(Shared<Assignment>, Shared<Compared>),
    /// Fits this text as a further model, so that the user's own is kept and the two can be compared.
    Remedy(Remedy),
    CloseComparison,
    Keep,
    // These take the position of a kept run.
    Rename(usize, String),
    Restore(usize),
    Remove(usize),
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
            RunAction::Refit if self.wants_refit() => self.assign(Goal::Fit, true),
            RunAction::Stop if self.assignment().is_some() => {
                (self.runs.activity, self.runs.is_held) = (Activity::Stopped, true);
            }
            RunAction::Finish(assignment, answer) if self.assignment() == Some(&assignment) => {
                self.finish(&assignment, answer);
            }
            RunAction::Preview(assignment, compared) if self.assignment() == Some(&assignment) => {
                self.runs.compared = Some(compared);
            }
            RunAction::Refit | RunAction::Stop | RunAction::Finish(..) | RunAction::Preview(..) => {}
            RunAction::Remedy(Remedy { difference, text }) => {
                self.change(Change::Step, |project| rivals::add_model(project, &difference, text));
                self.start(Goal::FitThenCompare);
            }
            RunAction::CloseComparison => {
                if self.assignment().is_some_and(|assignment| assignment.goal == Goal::Compare) {
                    self.runs.activity = Activity::Done;
                }
                self.runs.compared = None;
            }
            RunAction::Keep => {
                self.change(Change::Step, Project::keep_run);
                self.refresh_comparison();
            }
            RunAction::Rename(idx, name) => {
                self.change(Change::Continuing("run name"), |project| project.runs[idx].model.name = name);
                self.refresh_comparison();
            }
            RunAction::Restore(idx) => self.restore(idx),
            RunAction::Remove(idx) => {
                self.change(Change::Step, |project| drop(project.runs.remove(idx)));
                self.refresh_comparison();
            }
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

    /// Whether the fit is small enough to be redone at each edit, and the user has not stopped it.
    pub fn follows_edits(&self) -> bool {
        let is_quick = |fitted: &Shared<Fitted>| {
            let growth = (n_rows(&self.project.tables) / n_rows(&fitted.spec.tables)).max(1.0);
            fitted.report.findings.is_quick(growth)
        };
        !self.runs.is_held && self.runs.fitted.as_ref().is_some_and(is_quick)
    }

    /// Whether it should be redone now, provided that the model compiles.
    pub fn wants_refit(&self) -> bool {
        self.follows_edits()
            && self.assignment().is_none_or(|assignment| assignment.is_unasked)
            && self.runs.attempted != Some(active_spec(&self.project))
    }

    pub(super) fn start(&mut self, goal: Goal) {
        self.runs.is_held = false;
        self.assign(goal, false);
    }

    fn assign(&mut self, goal: Goal, is_unasked: bool) {
        if goal != Goal::Compare {
            self.runs.attempted = Some(active_spec(&self.project));
        }
        let compared = self.runs.compared.iter().flat_map(|compared| &compared.fits);
        let (project, earlier) = (self.project.clone(), compared.chain(&self.runs.recent).cloned().collect());
        self.runs.activity =
            Activity::Running(Shared::new(Assignment { project, goal, is_unasked, earlier }));
    }

    fn finish(&mut self, assignment: &Assignment, answer: Answer) {
        self.runs.activity = Activity::Done;
        match answer {
            Answer::Fitted(fitted) => {
                // Only now is the extension counted, so that a link gives the result that is shown.
                if assignment.goal == Goal::Extend
                    && active_spec(&self.project) == active_spec(&assignment.project)
                {
                    self.amend(|project| project.settings = fitted.spec.settings.clone());
                }
                self.runs.recent.insert(0, fitted.clone());
                self.runs.recent.truncate(N_RECENT);
                (self.runs.attempted, self.runs.fitted) = (Some(fitted.spec.clone()), Some(fitted));
                match assignment.goal {
                    Goal::FitThenCompare => self.assign(Goal::Compare, false),
                    _ if self.runs.compared.is_some() => self.refresh_comparison(),
                    _ => {}
                }
            }
            Answer::Compared(compared) => self.runs.compared = Some(compared),
            Answer::Failed(_) if assignment.is_unasked => self.runs.activity = Activity::Stalled,
            Answer::Failed(message) => self.runs.activity = Activity::Failed(message),
        }
    }

    /// Brings the comparison up to date, if all its fits are quick and the workers have nothing else to do.
    fn refresh_comparison(&mut self) {
        let Runs { compared, .. } = &self.runs;
        if compared.is_none() && self.project.runs.is_empty() {
            return;
        }
        let mut fits = compared.iter().flat_map(|compared| &compared.fits);
        let is_quick = self.follows_edits() && fits.all(|fitted| fitted.report.findings.is_quick(1.0));
        let is_free = self.assignment().is_none_or(|found| found.is_unasked && found.goal == Goal::Compare);
        if is_quick && is_free && compared.as_ref().is_none_or(|found| found.is_outdated(&self.project)) {
            self.assign(Goal::Compare, true);
        }
    }
}

/// A hundred are added, since so few take no longer than none.
fn n_rows(tables: &[Dataset]) -> f64 {
    let counts = tables.iter().map(|dataset| match &dataset.origin {
        Origin::Rows(table) => table.n_rows(),
        Origin::Recipe(recipe) => recipe.n_rows,
    });
    100.0 + counts.sum::<usize>() as f64
}

impl Compared {
    pub fn is_outdated(&self, now: &Project) -> bool {
        self.project.candidates() != now.candidates()
    }

    /// Of each model or run that could be fitted, with its name.
    pub fn posteriors(&self) -> Vec<(String, Posterior)> {
        let named = |(model, spec): (&NamedModel, Spec)| {
            let spec = Spec { wants_loo: true, ..spec };
            let fitted = self.fits.iter().find(|fitted| fitted.spec == spec)?;
            Some((model.name.clone(), Posterior::of(fitted, None)))
        };
        self.project.candidates().into_iter().filter_map(named).collect()
    }
}
