//! Saves one open project, as often as it changes.

use super::database::{self, Record, Refusal, Save, Unreadable, Version};
use super::journal::Note;
use super::{Place, random_name};
use crate::project::Project;
use crate::project::store::Part;
use crate::ui::shared::Shared;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Date, Uint8Array};
use std::cell::{Cell, RefCell};
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

/// After a refusal, which may have cost the encoding of a whole table.
const REST_MS: u32 = 1000;

pub struct Keeper {
    pub place: Place,
    /// The version that was opened.
    origin: Option<Version>,
    revision: Cell<u32>,
    /// The parts that the database is known to hold, by id.
    stored: RefCell<Vec<(String, Part)>>,
    latest: RefCell<Option<Shared<Project>>>,
    /// Whether the latest is yet to be sent off.
    is_behind: Cell<bool>,
    is_busy: Cell<bool>,
    is_refused: Cell<bool>,
    report: Callback<Outcome>,
}

#[derive(Clone, PartialEq)]
pub struct Outcome {
    pub keeper: Shared<Keeper>,
    pub result: Result<(), Refusal>,
}

impl Keeper {
    /// For a project that has not been saved before.
    pub fn new(shelf: &str, report: Callback<Outcome>) -> Self {
        Self::named(shelf, random_name(), report)
    }

    pub fn named(shelf: &str, name: String, report: Callback<Outcome>) -> Self {
        // A save must not have to wait for the connection, in case its tab is closing.
        spawn_local(async { drop(database::connect().await) });
        Self {
            place: Place { shelf: shelf.to_owned(), name, writer: random_name() },
            origin: None,
            revision: Cell::new(0),
            stored: RefCell::default(),
            latest: RefCell::default(),
            is_behind: Cell::new(false),
            is_busy: Cell::new(false),
            is_refused: Cell::new(false),
            report,
        }
    }

    /// Opens a saved project, which is then the keeper's latest.
    pub async fn resume(place: &Place, report: Callback<Outcome>) -> Result<Self, Unreadable> {
        let (project, version, ids) = database::read(place).await?;
        Ok(Self {
            origin: Some(version),
            stored: RefCell::new(ids.into_iter().zip(project.parts()).collect()),
            latest: RefCell::new(Some(Shared::new(project))),
            ..Self::named(&place.shelf, place.name.clone(), report)
        })
    }

    pub fn latest(&self) -> Option<Shared<Project>> {
        self.latest.borrow().clone()
    }

    /// Whether the browser refused the last save.
    pub fn is_refused(&self) -> bool {
        self.is_refused.get()
    }

    /// Whether a table is on its way to the database, which can take longer than a closing tab has.
    pub fn is_sending_cells(&self) -> bool {
        let is_new = |part: Part| self.stored.borrow().iter().all(|(_, known)| *known != part);
        !self.is_refused() && self.latest().is_some_and(|latest| latest.parts().any(is_new))
    }
}

impl Shared<Keeper> {
    /// Saves at once, or after the save under way. Says whether there was anything new to save.
    pub fn keep(&self, project: &Shared<Project>) -> bool {
        if self.latest().is_some_and(|latest| *latest == **project) {
            return false;
        }
        self.latest.replace(Some(project.clone()));
        // A tab that is killed runs no handler, so a change that must wait its turn is noted now.
        if self.is_busy.get() && !self.is_refused() && !self.is_sending_cells() {
            Note::write(&self.next_save(project, &self.sort_parts(project).0));
        }
        self.save_soon();
        true
    }

    pub fn save_soon(&self) {
        self.is_behind.set(true);
        if !self.is_busy.replace(true) {
            let keeper = self.clone();
            spawn_local(async move {
                while keeper.is_behind.get() {
                    keeper.save().await;
                    if keeper.is_refused() {
                        TimeoutFuture::new(REST_MS).await;
                    }
                }
                keeper.is_busy.set(false);
            });
        }
    }

    /// Sends off what is waiting for its turn, for when there may be no later chance.
    pub fn flush(&self) {
        let keeper = self.clone();
        spawn_local(async move { keeper.save().await });
    }

    async fn save(&self) {
        let Some(project) = self.latest().filter(|_| self.is_behind.replace(false)) else { return };
        let result = self.write(&project).await;
        self.is_refused.set(result.is_err());
        self.report.emit(Outcome { keeper: self.clone(), result });
    }

    async fn write(&self, project: &Project) -> Result<(), Refusal> {
        // Another tab may have deleted parts that this one counts on. The second try then has them all.
        for _ in 0..2 {
            let (mut parts, new_parts) = self.sort_parts(project);
            let save = self.next_save(project, &parts);
            database::write(&save, &new_parts).await?;
            self.stored.replace(parts.clone());
            let present = database::sweep(&self.place).await?;
            if save.version.revision != self.revision.get() {
                break;
            }
            parts.retain(|(id, _)| present.contains(id));
            let is_whole = parts.len() == save.record.parts.len();
            self.stored.replace(parts);
            if is_whole {
                break;
            }
        }
        Ok(())
    }

    fn next_save(&self, project: &Project, parts: &[(String, Part)]) -> Save {
        self.revision.set(self.revision.get() + 1);
        let version = Version { place: self.place.clone(), revision: self.revision.get() };
        let parts = parts.iter().map(|(id, _)| id.clone()).collect();
        let record = Record { title: title(project), time: Date::now(), outline: project.outline(), parts };
        Save { version, origin: self.origin.clone(), record }
    }

    /// Every part with its id, and the bytes of those that are not stored yet.
    #[expect(clippy::type_complexity)]
    fn sort_parts(&self, project: &Project) -> (Vec<(String, Part)>, Vec<(String, Uint8Array)>) {
        let (stored, mut new_parts) = (self.stored.borrow(), Vec::new());
        let identify = |part: Part| {
            let known = stored.iter().find(|(_, known)| *known == part).map(|(id, _)| id.clone());
            let id = known.unwrap_or_else(|| {
                let id = random_name();
                new_parts.push((id.clone(), Uint8Array::from(&*part.to_bytes())));
                id
            });
            (id, part)
        };
        (project.parts().map(identify).collect(), new_parts)
    }
}

/// What tells the project from others in a list.
pub fn title(project: &Project) -> String {
    let of_spectrum = project.spectrum.as_ref().map_or("", |study| &study.sample.file_name);
    let file_name = project.tables.first().map_or(of_spectrum, |dataset| &dataset.file_name);
    match (project.title.as_str(), file_name) {
        ("", "") => "Untitled".to_owned(),
        (name, "") | ("", name) => name.to_owned(),
        (title, file_name) => format!("{title} ({file_name})"),
    }
}
