//! Keeping a student's work in the browser. Each lab has a shelf, and each student a name on it.

use super::sign_in::composed;
use crate::lab::{Lab, Work, student};
use crate::project::Project;
use crate::ui::app::ask_to_stay;
use crate::ui::shared::Shared;
use crate::ui::storage::{self, Entry, Keeper, Unreadable, Unsaved};
use crate::ui::{listen, window};
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsValue;
use yew::prelude::*;

/// A drag changes the work at every frame.
const PAUSE_MS: u32 = 300;

/// Who is working. The browser's history holds it for this one visit, so a reload goes straight on, but
/// whoever next follows a link to the lab is asked for their name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub lab: String,
    pub student: String,
    /// Of the copy that is open. Any other means the newest.
    pub writer: String,
}

impl Seat {
    pub fn new(lab: &Lab, student: &str) -> Self {
        Self { lab: lab.id.clone(), student: student.to_owned(), writer: String::new() }
    }

    pub fn taken(lab: &Lab) -> Option<Self> {
        let text = window().history().and_then(|history| history.state()).ok()?.as_string()?;
        serde_json::from_str(&text).ok().filter(|seat: &Self| seat.lab == lab.id)
    }

    fn take(&self) {
        set_history_state(&serde_json::to_string(self).expect("a seat is plain data").into());
    }

    pub fn leave() {
        set_history_state(&JsValue::NULL);
    }
}

fn set_history_state(state: &JsValue) {
    window().history().and_then(|history| history.replace_state(state, "")).ok();
}

pub struct Opened {
    pub seat: Seat,
    pub work: Rc<Work>,
    pub keeper: Shared<Keeper>,
    /// The student's other copies, newest first.
    pub others: Vec<Entry>,
    /// Why saved work could not be opened. It is left as it is.
    pub unreadable: Option<Unreadable>,
}

pub async fn open(
    lab: &Lab,
    mut seat: Seat,
    restored: Option<Rc<Work>>,
    unsaved: &UseReducerHandle<Unsaved>,
) -> Opened {
    let (shelf, name) = (format!("lab {}", lab.id), student::key(&seat.student));
    let dispatcher = unsaved.dispatcher();
    let report = Callback::from(move |outcome| dispatcher.dispatch(outcome));
    let mut others = storage::list(&shelf).await.unwrap_or_default();
    others.retain(|entry| composed(&entry.version.place.name) == composed(&name));

    let mut resumed = None;
    if restored.is_none() {
        let refused = unsaved.keeper_named(&shelf, &name);
        let at = others.iter().position(|entry| entry.version.place.writer == seat.writer).unwrap_or(0);
        let saved = (at < others.len()).then(|| others.remove(at).version.place);
        resumed = match (refused, saved) {
            (Some(keeper), _) => Some(Ok(keeper)),
            (None, Some(place)) => {
                seat.writer.clone_from(&place.writer);
                Some(Keeper::resume(&place, report.clone()).await.map(Shared::new))
            }
            (None, None) => None,
        };
    }
    let read = |keeper: Shared<Keeper>| {
        let project = keeper.latest().as_deref().cloned().unwrap_or_default();
        let work = Work::from_project(&project)
            .map_err(|reason| Unreadable { reason, remains: Some(project.to_file()) })?;
        Ok((keeper, Rc::new(work)))
    };
    let (keeper, work, unreadable) = match resumed.map(|keeper| keeper.and_then(read)).transpose() {
        Ok(Some((keeper, work))) => (keeper, work, None),
        failure => {
            let keeper = Shared::new(Keeper::named(&shelf, name, report));
            if let Some(work) = &restored {
                keeper.keep(&project(&lab.title, work));
                seat.writer.clone_from(&keeper.place.writer);
            }
            (keeper, restored.unwrap_or_else(|| Rc::new(Work::new(&lab.id, &seat.student))), failure.err())
        }
    };
    seat.take();
    Opened { seat, work, keeper, others, unreadable }
}

fn project(title: &str, work: &Work) -> Shared<Project> {
    Shared::new(Project { title: format!("{title}, by {}", work.student), ..work.to_project() })
}

/// Saves a lone change at once, a run of them at intervals, and the last when the page or the lab is left.
pub struct Saver {
    pending: Rc<Pending>,
    _listeners: [EventListener; 3],
}

struct Pending {
    title: String,
    keeper: Shared<Keeper>,
    work: RefCell<Option<Rc<Work>>>,
    /// Taken at the first change, from which on the work is this writer's.
    seat: Cell<Option<Seat>>,
    is_pausing: Cell<bool>,
}

impl Pending {
    fn save(&self) {
        if let Some(work) = self.work.take() {
            self.keeper.keep(&project(&self.title, &work));
        }
    }

    fn save_and_pause(self: Rc<Self>) {
        self.is_pausing.set(self.work.borrow().is_some());
        if self.is_pausing.get() {
            self.save();
            Timeout::new(PAUSE_MS, move || self.save_and_pause()).forget();
        }
    }

    fn flush(&self) {
        self.save();
        self.keeper.flush();
    }
}

impl Saver {
    pub fn new(lab: &Lab, Opened { seat, keeper, .. }: &Opened) -> Self {
        let seat = Cell::new(Some(Seat { writer: keeper.place.writer.clone(), ..seat.clone() }));
        let pending = Rc::new(Pending {
            title: lab.title.clone(),
            keeper: keeper.clone(),
            work: RefCell::default(),
            seat,
            is_pausing: Cell::new(false),
        });
        let listeners = ["beforeunload", "pagehide", "visibilitychange"].map(|kind| {
            let pending = pending.clone();
            listen(kind, move |event| {
                pending.flush();
                if kind == "beforeunload" && pending.keeper.is_sending_cells() {
                    ask_to_stay(event);
                }
            })
        });
        Self { pending, _listeners: listeners }
    }

    pub fn note(&self, work: Rc<Work>) {
        self.pending.seat.take().iter().for_each(Seat::take);
        self.pending.work.replace(Some(work));
        if !self.pending.is_pausing.get() {
            self.pending.clone().save_and_pause();
        }
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.pending.flush();
    }
}
