//! The marking page: the instructor's copy of a lab, a class's hand-ins, and the marks.

mod answers;
mod checking;
mod intake;
mod ledger;
mod totals;

use super::drafts::Draft;
use super::local::use_guard;
use super::{bar, use_site_labs};
use crate::lab::marking::{Gradebook, Refused, Row, Script};
use crate::lab::{Form, Lab, Work};
use crate::ui::app::Screen;
use crate::ui::dialog::Dialog;
use crate::ui::files::FileButton;
use crate::ui::files::use_drop;
use crate::ui::lab::LabView;
use crate::ui::recent::local_time;
use crate::ui::shared::Shared;
use crate::ui::widgets::{counted, select, toggle};
use answers::Answers;
use checking::{Outcomes, use_outcomes};
use gloo_timers::callback::Timeout;
use intake::{Intake, use_intake};
use ledger::{Ledger, use_ledger};
use std::rc::Rc;
use totals::Totals;
use yew::prelude::*;

/// A lab that the hand-ins may be marked against.
#[derive(Clone, PartialEq)]
struct Copy {
    label: String,
    lab: Rc<Lab>,
}

/// All that the views of a class need.
#[derive(Clone, PartialEq)]
struct Class {
    lab: Rc<Lab>,
    scripts: Shared<Vec<Rc<Script>>>,
    outcomes: Outcomes,
    ledger: Ledger,
}

impl Class {
    fn gradebook(&self) -> Gradebook<'_> {
        let row = |script: &Rc<Script>| {
            let marks = self.lab.questions().map(|(block, question)| {
                let mark = self.ledger.get(script.mark_id(&block.name));
                (mark.score(self.outcomes.get(script, &block.name).as_ref(), question.points), mark.comment)
            });
            Row { script: script.clone(), marks: marks.collect() }
        };
        Gradebook { lab: &self.lab, rows: self.scripts.iter().map(row).collect() }
    }
}

#[function_component]
pub fn Marking() -> Html {
    let chosen = use_state_eq(|| None::<String>);
    let intake = use_intake(chosen.setter());
    let is_hovering = use_drop(Some(intake.add.clone()));
    let copies = use_copies(&intake);
    let commonest = use_memo(intake.pile.clone(), |pile| pile.commonest_lab().map(str::to_owned));
    let copy = copies.iter().find(|copy| match &*chosen {
        Some(label) => copy.label == *label,
        None => Some(&copy.lab.id) == (*commonest).as_ref(),
    });
    let questions = copy.iter().flat_map(|copy| copy.lab.questions());
    let n_stripped = questions
        .filter(|(_, question)| {
            !question.is_checked() && !matches!(question.form, Form::Predict(_) | Form::Text(_))
        })
        .count();
    let options = copies.iter().map(|copy| (&*copy.label, &*copy.label));
    let options = copy.is_none().then_some(("", "Choose…")).into_iter().chain(options);
    let choose = chosen.setter();
    html! {
        <Screen title="Mark hand-ins" class="page marking" header={bar(Html::default())}>
            <section class="card marking-setup" aria-label="Files">
                <h1>{ "Mark hand-ins" }</h1>
                <div class="choices">
                    <FileButton name="Add hand-ins" class="primary" accept=".html,.htm,.zip" multiple=true onchoose={intake.add.clone()} />
                    <span class="hint">{ "Or drop them here: the files, or the zip from Canvas or Moodle. They stay on this computer." }</span>
                </div>
                <div class="choices">
                    <label for="marking-lab">{ "Your copy of the lab" }</label>
                    { select("marking-lab", options, copy.map_or("", |copy| &copy.label), move |label| choose.set(Some(label))) }
                    <FileButton name="Open a lab file" class="quiet" accept=".md" onchoose={intake.add.clone()} />
                </div>
                if let Some(count) = intake.n_read {
                    <p class="hint" role="status">{ format!("Reading: {} so far.", counted(count, "file")) }</p>
                }
                if let Some(id) = (*commonest).as_ref().filter(|_| copy.is_none()) {
                    <p class="notice warning">{ format!("These hand-ins are for the lab “{id}”. Open your own copy of it, with its answers.") }</p>
                }
                if n_stripped > 0 {
                    <p class="notice warning">
                        { format!("This copy has no answer to {}, which you would have to mark by hand. Is it the one that students were given?", counted(n_stripped, "question")) }
                    </p>
                }
                if copy.is_none() { { left_out(intake.pile.unreadable()) } }
            </section>
            if let Some(copy) = copy.filter(|_| !intake.pile.is_empty()) {
                <Desk lab={copy.lab.clone()} intake={intake.clone()} />
            }
            if is_hovering { <div class="drop-hint">{ "Drop hand-ins, a zip of them, or your copy of the lab" }</div> }
        </Screen>
    }
}

/// Files and drafts come before the site's own labs, which may have been stripped.
#[hook]
fn use_copies(intake: &Intake) -> Rc<Vec<Copy>> {
    let site = use_site_labs();
    use_memo((intake.copies.clone(), site), |(files, site)| {
        let drafts = Draft::all().into_iter().filter_map(|draft| {
            let lab = Rc::new(Lab::parse(&draft.text).ok()?);
            Some(Copy { label: format!("{} (draft {}, {})", lab.title, lab.id, local_time(draft.time)), lab })
        });
        let site = site.iter().flat_map(|labs| labs.iter());
        let site = site.map(|lab| Copy { label: format!("{} (this site)", lab.title), lab: lab.clone() });
        let mut copies = Vec::<Copy>::new();
        for mut copy in files.iter().cloned().chain(drafts).chain(site) {
            if copies.iter().any(|other| other.label == copy.label) {
                copy.label += &format!(" [{}]", copies.len() + 1);
            }
            copies.push(copy);
        }
        copies
    })
}

fn left_out(refused: &[Refused]) -> Html {
    let item =
        |Refused { path, reason }: &Refused| html! { <li><strong>{ path }</strong>{ ": " }{ reason }</li> };
    html! {
        <div class="left-out">
            if !refused.is_empty() {
                <details class="notice warning" open={refused.len() <= 5}>
                    <summary>{ format!("{} left out", counted(refused.len(), "file")) }</summary>
                    <ul>{ for refused.iter().map(item) }</ul>
                </details>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct DeskProps {
    lab: Rc<Lab>,
    intake: Intake,
}

#[function_component]
fn Desk(DeskProps { lab, intake }: &DeskProps) -> Html {
    let sorted = use_memo((intake.pile.clone(), lab.id.clone()), |(pile, id)| {
        let (scripts, refused) = pile.sorted(id);
        (Shared::new(scripts), refused)
    });
    let (scripts, refused) = &*sorted;
    let (outcomes, ledger) = (use_outcomes(lab, scripts), use_ledger(&lab.id));
    use_guard(ledger.is_unsaved());
    let (n_done, n_all) = (outcomes.n_done, scripts.len() * lab.questions().count());
    let class = Class { lab: lab.clone(), scripts: scripts.clone(), outcomes, ledger };
    let shows_totals = use_state_eq(|| false);
    let tab = |(is_totals, name): (bool, &str)| {
        let setter = shows_totals.setter();
        toggle(name, is_totals == *shows_totals, Callback::from(move |_| setter.set(is_totals)))
    };
    let is_checked = n_done >= n_all && intake.n_read.is_none();
    let status = match is_checked {
        true => format!("{}, all checked.", counted(scripts.len(), "hand-in")),
        false => format!("{}. Checking: {n_done} of {n_all} answers.", counted(scripts.len(), "hand-in")),
    };
    html! {
        <section class="card" aria-label="Marks">
            <div class="card-head">
                <div class="toggles" role="group" aria-label="Show">{ for [(false, "By question"), (true, "Totals and export")].map(tab) }</div>
                <p id="marking-status" class="hint" role="status" aria-busy={(!is_checked).to_string()}>{ status }</p>
            </div>
            { left_out(refused) }
            if class.ledger.is_unsaved() {
                <p class="notice error" role="alert">{ "Your marks are not saved: the browser's storage is full or blocked. Export them before you leave this page." }</p>
            }
            if !scripts.is_empty() {
                <div hidden={*shows_totals}><Answers key={lab.id.clone()} class={class.clone()} /></div>
                if *shows_totals { <Totals {class} onremove={intake.remove.clone()} /> }
            }
        </section>
    }
}

/// A student's name, as a button that shows their work in the instructor's copy of the lab.
fn name_button(lab: &Rc<Lab>, script: &Script) -> Html {
    let (name, work): (String, Rc<Work>) = (script.name().chars().take(120).collect(), script.work.clone());
    html! {
        <Dialog name={name.clone()} title={name} button_class="quiet whose" class="wide">
            <p class="hint">{ "Nothing that you change here is kept." }</p>
            <LabView lab={lab.clone()} {work} />
        </Dialog>
    }
}

/// How many of a long list to show. It grows a batch at a time, so that the page is never held up.
#[hook]
fn use_growing(length: usize) -> usize {
    const BATCH: usize = 20;
    let count = use_state_eq(|| BATCH);
    let setter = count.setter();
    use_effect_with((*count, length), move |&(count, length)| {
        let timer = (count < length).then(|| Timeout::new(10, move || setter.set(count + BATCH)));
        move || drop(timer)
    });
    *count
}
