//! What every block of a lab is given.

use crate::lab::{Action, Bench, Exhibit, Numbers};
use crate::ui::queue::Queue;
use crate::ui::shared::Shared;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;
use yew::Callback;

/// Each change of the work makes a new one.
#[derive(Clone, PartialEq)]
pub struct Desk {
    pub bench: Shared<Bench>,
    pub dispatch: Callback<Action>,
    pub shelf: Shared<Shelf>,
    pub queue: Queue,
}

impl Deref for Desk {
    type Target = Bench;

    fn deref(&self) -> &Bench {
        &self.bench
    }
}

impl Desk {
    pub fn set_state(&self, widget: &str, state: &impl Serialize) {
        let state = serde_json::to_value(state).expect("a widget's state is plain data");
        self.dispatch.emit(Action::State(widget.to_owned(), state));
    }

    /// Takes the place of all that the widget found before.
    pub fn found(&self, widget: &str, numbers: Numbers) {
        self.dispatch.emit(Action::Found(widget.to_owned(), numbers));
    }
}

type Maker = Rc<dyn Fn() -> Vec<Exhibit>>;

/// What each widget shows at present, for the hand-in. Nothing is drawn until that asks for it.
#[derive(Default)]
pub struct Shelf(RefCell<BTreeMap<String, Maker>>);

impl Shelf {
    pub fn put(&self, widget: &str, make: impl Fn() -> Vec<Exhibit> + 'static) {
        self.0.borrow_mut().insert(widget.to_owned(), Rc::new(make));
    }

    pub fn exhibits(&self, widget: &str) -> Vec<Exhibit> {
        let make = self.0.borrow().get(widget).cloned();
        make.map(|make| make()).unwrap_or_default()
    }
}
