//! The IndexedDB database. `versions` maps `[shelf, name, writer, revision]` to a record as JSON, and `parts`
//! maps `[shelf, name, id]` to the cells of a column, which the versions of a project share.

use super::Place;
use super::journal::{CUT_SHORT, Note};
use crate::project::Project;
use idb::{Database, KeyRange, ObjectStore, Query, Transaction, TransactionMode};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};

/// The format of the keys, the records and the notes of the journal.
const VERSION: u32 = 1;
const STORES: [&str; 2] = ["versions", "parts"];

thread_local! {
    static CONNECTION: RefCell<Option<Rc<Database>>> = RefCell::default();
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub place: Place,
    pub revision: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub title: String,
    /// Milliseconds since 1970.
    pub time: f64,
    /// The project's file without its cells, which carries the format version.
    pub outline: String,
    pub parts: Vec<String>,
}

/// A version that takes the place of its writer's earlier ones, and of the one that the writer opened.
#[derive(Serialize, Deserialize)]
pub struct Save {
    pub version: Version,
    pub origin: Option<Version>,
    pub record: Record,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub version: Version,
    /// What was found in its place, if it is damaged.
    pub record: Result<Record, String>,
}

#[derive(Clone, PartialEq)]
pub struct Unreadable {
    pub reason: String,
    /// As much of the project as there is, to be downloaded.
    pub remains: Option<String>,
}

/// Why the browser refused.
#[derive(Clone, PartialEq)]
pub enum Refusal {
    Full,
    Blocked,
    /// A newer release has changed the database's format.
    Newer,
}

impl Refusal {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Full => "This browser's storage is full. Deleting projects under Open makes room.",
            Self::Blocked => "This browser's storage is blocked or damaged.",
            Self::Newer => {
                "A newer Credence has taken over the work saved in this browser. Reload the page to get it."
            }
        }
    }
}

impl From<idb::Error> for Refusal {
    fn from(error: idb::Error) -> Self {
        // A new connection may do better.
        disconnect();
        match error {
            idb::Error::DomException(error) if error.name() == "VersionError" => Self::Newer,
            _ => Self::Blocked,
        }
    }
}

impl From<Refusal> for Unreadable {
    fn from(refusal: Refusal) -> Self {
        Self { reason: refusal.reason().to_owned(), remains: None }
    }
}

impl Entry {
    /// Takes its place in a list whose newest come first.
    fn join(self, entries: &mut Vec<Self>) {
        let time = |entry: &Self| entry.record.as_ref().map_or(0.0, |record| record.time);
        entries.insert(entries.partition_point(|other| time(other) > time(&self)), self);
    }
}

impl Version {
    fn key(&self) -> JsValue {
        let Place { shelf, name, writer } = &self.place;
        let key = key(&[shelf, name, writer]);
        key.push(&self.revision.into());
        key.into()
    }
}

fn key(words: &[&str]) -> Array {
    words.iter().map(|&word| JsValue::from(word)).collect()
}

/// All keys that start with these words. An array sorts after any string or number.
fn under(words: &[&str]) -> Result<Query, idb::Error> {
    let last = key(words);
    last.push(&Array::new());
    Ok(KeyRange::bound(&key(words), &last, None, None)?.into())
}

/// Once connected, this does not wait.
pub async fn connect() -> Result<Rc<Database>, Refusal> {
    if let Some(database) = CONNECTION.with_borrow(Clone::clone) {
        return Ok(database);
    }
    let builder = Database::builder("credence").version(VERSION);
    let builder =
        STORES.iter().fold(builder, |builder, name| builder.add_object_store(ObjectStore::builder(name)));
    let mut database = builder.build().await?;
    // The first comes when the site's data are cleared. A newer release waits for the answer to the second.
    database.on_close(|_| disconnect());
    database.on_version_change(|_| disconnect());
    database.forget_callbacks();
    Ok(CONNECTION.with_borrow_mut(|connection| match connection {
        // Another caller got there first, and there must be no connection that nobody closes.
        Some(first) => {
            database.close();
            first.clone()
        }
        None => connection.insert(Rc::new(database)).clone(),
    }))
}

/// Transactions that are under way still finish.
fn disconnect() {
    CONNECTION.take().inspect(|database| database.close());
}

struct Stores {
    transaction: Transaction,
    versions: ObjectStore,
    parts: ObjectStore,
}

impl Stores {
    async fn begin(mode: TransactionMode) -> Result<Self, Refusal> {
        let transaction = connect().await?.transaction(&STORES, mode)?;
        let [versions, parts] = STORES.map(|name| transaction.object_store(name));
        Ok(Self { versions: versions?, parts: parts?, transaction })
    }

    async fn begin_reading() -> Result<Self, Refusal> {
        // Storage that is too full to finish a save can still be read.
        recover().await.ok();
        Self::begin(TransactionMode::ReadOnly).await
    }

    async fn commit(self) -> Result<(), Refusal> {
        let observer = self.versions.transaction();
        match self.transaction.commit()?.await {
            Ok(result) if result.is_committed() => Ok(()),
            _ if observer.error().is_some_and(|error| error.name() == "QuotaExceededError") => {
                Err(Refusal::Full)
            }
            _ => Err(Refusal::Blocked),
        }
    }

    /// The newest come first.
    async fn entries(&self, shelf: &str, name: Option<&str>) -> Result<Vec<Entry>, Refusal> {
        let words = Vec::from_iter([shelf].into_iter().chain(name));
        let keys = self.versions.get_all_keys(Some(under(&words)?), None)?.await?;
        let values = self.versions.get_all(Some(under(&words)?), None)?.await?;
        let mut entries = Vec::<Entry>::new();
        for (key, value) in keys.iter().map(Array::from).zip(values) {
            let [name, writer] = [1, 2].map(|idx| key.get(idx).as_string().unwrap_or_default());
            let revision = key.get(3).as_f64().unwrap_or_default() as u32;
            let text = value.as_string().unwrap_or_default();
            let record = serde_json::from_str(&text).map_err(|_| text);
            let entry = Entry {
                version: Version { place: Place { shelf: shelf.to_owned(), name, writer }, revision },
                record,
            };
            entry.join(&mut entries);
        }
        Ok(entries)
    }

    async fn part_ids(&self, Place { shelf, name, .. }: &Place) -> Result<Vec<String>, Refusal> {
        let keys = self.parts.get_all_keys(Some(under(&[shelf, name])?), None)?.await?;
        Ok(keys.iter().filter_map(|key| Array::from(key).get(2).as_string()).collect())
    }

    async fn add(
        self,
        Save { version, record, .. }: &Save,
        new_parts: &[(String, Uint8Array)],
    ) -> Result<(), Refusal> {
        let Place { shelf, name, .. } = &version.place;
        for (id, bytes) in new_parts {
            self.parts.put(bytes, Some(&key(&[shelf, name, id])))?;
        }
        let text = serde_json::to_string(record).expect("a record is plain data");
        self.versions.put(&text.into(), Some(&version.key()))?;
        self.commit().await
    }

    /// Deletes the versions that a save takes the place of. It waits for the save to be committed, because
    /// WebKit does not undo these deletions when a tab closes in mid-transaction.
    async fn retire(Save { version, origin, .. }: &Save) -> Result<(), Refusal> {
        let (stores, Place { shelf, name, writer }) =
            (Self::begin(TransactionMode::ReadWrite).await?, &version.place);
        let earlier = KeyRange::bound(&key(&[shelf, name, writer]), &version.key(), None, Some(true))?;
        stores.versions.delete(earlier)?;
        if let Some(origin) = origin {
            stores.versions.delete(origin.key())?;
        }
        stores.commit().await
    }

    /// Deletes the parts of a project that no version uses, and gives the ids of the rest.
    async fn sweep(&self, place: &Place) -> Result<Vec<String>, Refusal> {
        let entries = self.entries(&place.shelf, Some(&place.name)).await?;
        let mut kept = Vec::new();
        for id in self.part_ids(place).await? {
            let may_use =
                |entry: &Entry| entry.record.as_ref().map_or(true, |record| record.parts.contains(&id));
            if entries.iter().any(may_use) {
                kept.push(id);
            } else {
                self.parts.delete(JsValue::from(key(&[&place.shelf, &place.name, &id])))?;
            }
        }
        Ok(kept)
    }
}

/// The newest come first.
pub async fn list(shelf: &str) -> Result<Vec<Entry>, Refusal> {
    Stores::begin_reading().await?.entries(shelf, None).await
}

/// The same for several shelves together.
pub async fn list_all(shelves: &[&str]) -> Result<Vec<Entry>, Refusal> {
    let mut entries = Vec::new();
    for shelf in shelves {
        list(shelf).await?.into_iter().for_each(|entry| entry.join(&mut entries));
    }
    Ok(entries)
}

/// Where the writer's own version has been succeeded, this gives the project's newest. The ids are its parts'.
pub async fn read(place: &Place) -> Result<(Project, Version, Vec<String>), Unreadable> {
    let stores = Stores::begin_reading().await?;
    let entries = stores.entries(&place.shelf, Some(&place.name)).await?;
    let entry = entries.iter().find(|entry| entry.version.place == *place).or(entries.first());
    let Entry { version, record } = entry.cloned().ok_or_else(|| {
        let reason = "It was deleted, or is saved in another browser. To move a project, use Share or Save.";
        Unreadable { reason: reason.to_owned(), remains: None }
    })?;
    let record =
        record.map_err(|text| Unreadable { reason: "It is damaged.".to_owned(), remains: Some(text) })?;
    let mut parts = Vec::new();
    for id in &record.parts {
        let request = stores.parts.get(JsValue::from(key(&[&place.shelf, &place.name, id])));
        let bytes = async { request?.await }.await.ok().flatten();
        parts.push(bytes.and_then(|bytes| Some(bytes.dyn_ref::<Uint8Array>()?.to_vec())).unwrap_or_default());
    }
    match Project::from_parts(&record.outline, &parts) {
        Ok(project) => Ok((project, version, record.parts)),
        Err(reason) => Err(Unreadable { reason, remains: Some(record.outline) }),
    }
}

pub async fn write(save: &Save, new_parts: &[(String, Uint8Array)]) -> Result<(), Refusal> {
    let note = Note::write(save);
    let writing = async {
        Stores::begin(TransactionMode::ReadWrite).await?.add(save, new_parts).await?;
        Stores::retire(save).await
    };
    let result = writing.await;
    note.remove();
    result
}

/// Finishes the saves that closed tabs left. One whose cells never arrived must not replace a whole version.
async fn recover() -> Result<(), Refusal> {
    // The notes of a newer release are not this one's to read or remove.
    connect().await?;
    for note in Note::all() {
        if let Some(save) = note.save() {
            let (stores, Version { place, revision }) =
                (Stores::begin(TransactionMode::ReadWrite).await?, &save.version);
            let entries = stores.entries(&place.shelf, Some(&place.name)).await?;
            let is_done = entries
                .iter()
                .any(|entry| entry.version.place == *place && entry.version.revision >= *revision);
            let present = stores.part_ids(place).await?;
            match (is_done, save.record.parts.iter().all(|id| present.contains(id))) {
                (true, _) => Stores::retire(&save).await?,
                (false, true) => {
                    stores.add(&save, &[]).await?;
                    Stores::retire(&save).await?;
                }
                (false, false) => CUT_SHORT.with_borrow_mut(|titles| titles.push(save.record.title.clone())),
            }
        }
        note.remove();
    }
    Ok(())
}

/// Gives the ids of the parts that are still there.
pub async fn sweep(place: &Place) -> Result<Vec<String>, Refusal> {
    Stores::begin(TransactionMode::ReadWrite).await?.sweep(place).await
}

pub async fn delete(version: &Version) -> Result<(), Refusal> {
    let stores = Stores::begin(TransactionMode::ReadWrite).await?;
    stores.versions.delete(version.key())?;
    stores.sweep(&version.place).await?;
    stores.commit().await
}
