//! Reading the files that are given to the marking page, with turns for the page in between.

use super::Copy;
use crate::lab::Lab;
use crate::lab::hand_in::HandIn;
use crate::lab::marking::{Archive, Pile, Script};
use crate::lab::{MAX_BYTES, publish};
use crate::ui::shared::Shared;
use crate::ui::teach::contents::Contents;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Intake {
    /// It changes only when all that was dropped has been read.
    pub pile: Shared<Pile>,
    pub copies: Vec<Copy>,
    /// The count so far, while files are being read.
    pub n_read: Option<usize>,
    pub add: Callback<Vec<File>>,
    pub remove: Callback<Rc<Script>>,
}

struct Tray {
    pile: Pile,
    shown: Shared<Pile>,
    copies: Vec<Copy>,
    n_drops: usize,
    n_read: usize,
}

/// Lets the page have a turn whenever a slice of time has been used.
pub struct Pace(f64);

impl Pace {
    pub fn new() -> Self {
        Self(Date::now())
    }

    /// Says whether it waited.
    pub async fn rest(&mut self) -> bool {
        const SLICE_MS: f64 = 25.0;
        let is_due = Date::now() - self.0 > SLICE_MS;
        if is_due {
            TimeoutFuture::new(0).await;
            *self = Self::new();
        }
        is_due
    }
}

/// `choose` is given the label of each lab that is opened.
#[hook]
pub fn use_intake(choose: UseStateSetter<Option<String>>) -> Intake {
    let empty = || Tray {
        pile: Pile::default(),
        shown: Shared::new(Pile::default()),
        copies: Vec::new(),
        n_drops: 0,
        n_read: 0,
    };
    let (tray, redraw) = (use_mut_ref(empty), use_force_update());
    let add = use_callback((), {
        let (tray, redraw) = (tray.clone(), redraw.clone());
        move |files, ()| spawn_local(read(files, tray.clone(), choose.clone(), redraw.clone()))
    });
    let remove = use_callback((), {
        let tray = tray.clone();
        move |script, ()| {
            let mut tray = tray.borrow_mut();
            tray.pile.remove(&script);
            tray.shown = Shared::new(tray.pile.clone());
            drop(tray);
            redraw.force_update();
        }
    });
    let tray = tray.borrow();
    Intake {
        pile: tray.shown.clone(),
        copies: tray.copies.clone(),
        n_read: (tray.n_drops > 0).then_some(tray.n_read),
        add,
        remove,
    }
}

async fn read(
    files: Vec<File>,
    tray: Rc<RefCell<Tray>>,
    choose: UseStateSetter<Option<String>>,
    redraw: UseForceUpdateHandle,
) {
    tray.borrow_mut().n_drops += 1;
    redraw.force_update();
    let mut pace = Pace::new();
    for file in files {
        let name = file.name();
        let one = |read| -> Box<dyn Iterator<Item = _>> { Box::new([(name.clone(), read)].into_iter()) };
        let found = match Contents::of(&file).await {
            Err(reason) => one(Err(reason)),
            Ok(contents) if contents.is_zip() => match Archive::open(Box::new(contents)) {
                Ok(archive) => Box::new(archive),
                Err(reason) => one(Err(reason)),
            },
            Ok(mut contents) => {
                match publish::from_file(&contents.first(MAX_BYTES + 1)).map(|text| copy(&name, &text?)) {
                    Some(Ok(copy)) => {
                        let label = copy.label.clone();
                        tray.borrow_mut().copies.insert(0, copy);
                        choose.set(Some(label));
                        continue;
                    }
                    Some(Err(reason)) => one(Err(reason)),
                    None => one(HandIn::read(&mut contents)),
                }
            }
        };
        for (path, hand_in) in found {
            tray.borrow_mut().pile.add(path, hand_in);
            tray.borrow_mut().n_read += 1;
            if pace.rest().await {
                redraw.force_update();
            }
        }
    }
    let mut held = tray.borrow_mut();
    held.n_drops -= 1;
    (held.shown, held.n_read) = (Shared::new(held.pile.clone()), 0);
    drop(held);
    redraw.force_update();
}

fn copy(file_name: &str, text: &str) -> Result<Copy, String> {
    let lab = Lab::parse(text).map_err(|mistakes| {
        mistakes.first().map_or_default(|first| format!("This lab has a mistake. {first}"))
    })?;
    Ok(Copy { label: format!("{} ({file_name})", lab.title), lab: Rc::new(lab) })
}
