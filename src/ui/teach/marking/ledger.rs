//! The instructor's marks and comments for one lab, each saved as it is typed.

use super::checking;
use crate::lab::marking::Mark;
use crate::ui::shared::Shared;
use crate::ui::teach::local::{self, use_foreign_changes};
use std::cell::RefCell;
use std::collections::BTreeMap;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Ledger {
    book: Shared<Book>,
    /// It differs after every change.
    revision: (usize, usize),
    pub onmark: Callback<(u64, Edit)>,
    pub onforget: Callback<()>,
}

/// One part of a mark. A row may be drawn later than it is typed in, so its copy of the other may be stale.
pub enum Edit {
    Points(Option<f64>),
    Comment(String),
}

#[derive(Default)]
struct Book {
    saved: RefCell<BTreeMap<u64, Mark>>,
    /// Those that the browser refused.
    unsaved: RefCell<BTreeMap<u64, Mark>>,
}

impl Book {
    fn get(&self, id: u64) -> Mark {
        let find = |marks: &RefCell<BTreeMap<u64, Mark>>| marks.borrow().get(&id).cloned();
        find(&self.unsaved).or_else(|| find(&self.saved)).unwrap_or_default()
    }
}

impl Ledger {
    pub fn get(&self, id: u64) -> Mark {
        self.book.get(id)
    }

    pub fn is_unsaved(&self) -> bool {
        !self.book.unsaved.borrow().is_empty()
    }
}

fn prefix(lab: &str) -> String {
    format!("credence-mark/{lab}/")
}

#[hook]
pub fn use_ledger(lab: &str) -> Ledger {
    let book = (*use_memo(lab.to_owned(), |_| Shared::new(Book::default()))).clone();
    let (n_foreign, n_own, redraw) = (use_foreign_changes(), use_mut_ref(|| 0), use_force_update());
    use_memo((book.clone(), n_foreign), |(book, _)| {
        let read = |name: &String| {
            let mark = serde_json::from_str(&local::get(&(prefix(lab) + name))?).ok()?;
            Some((u64::from_str_radix(name, 16).ok()?, mark))
        };
        let mut saved = book.saved.borrow_mut();
        saved.clear();
        saved.extend(local::names(&prefix(lab)).iter().filter_map(read));
    });
    let revision = (n_foreign, *n_own.borrow());
    let changed = move || {
        *n_own.borrow_mut() += 1;
        redraw.force_update();
    };
    let onmark = use_callback((book.clone(), lab.to_owned()), {
        let changed = changed.clone();
        move |(id, edit): (u64, Edit), (book, lab)| {
            let mark = match edit {
                Edit::Points(points) => Mark { points, ..book.get(id) },
                Edit::Comment(comment) => Mark { comment, ..book.get(id) },
            };
            let json = serde_json::to_string(&mark).expect("a mark is plain data");
            let is_saved = local::set(&format!("{}{id:x}", prefix(lab)), &json);
            book.unsaved.borrow_mut().remove(&id);
            if is_saved { &book.saved } else { &book.unsaved }.borrow_mut().insert(id, mark);
            changed();
        }
    });
    let onforget = use_callback((book.clone(), lab.to_owned()), move |(), (book, lab)| {
        for prefix in [prefix(lab), checking::prefix(lab)] {
            local::names(&prefix).iter().for_each(|name| local::remove(&format!("{prefix}{name}")));
        }
        book.saved.take();
        book.unsaved.take();
        changed();
    });
    Ledger { book, revision, onmark, onforget }
}
