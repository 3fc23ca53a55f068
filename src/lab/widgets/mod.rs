//! The kinds of widget: each one's options, and its logic as far as that needs no browser.

pub mod animation;
mod cell;
pub mod compare;
mod graphs;
pub mod plain;
pub mod plot;
pub mod repeats;
pub mod run;
mod shuffle;
pub mod spectrum;
pub mod tempering;
pub mod windows;

use super::{Bench, Hitch, Numbers, Options};
use crate::project::{Report, Spec};
use std::any::Any;
use std::rc::Rc;

type Reader = fn(&mut Options) -> Rc<dyn Widget>;

/// Each kind's name in a lab's file.
pub const KINDS: &[(&str, Reader)] = &[
    // Each of these has a component of its own.
    ("plot", read::<plot::Plot>),
    ("run", read::<run::Run>),
    ("repeats", read::<repeats::Repeats>),
    ("animation", read::<animation::Animation>),
    ("compare", read::<compare::Compare>),
    ("tempering", read::<tempering::Tempering>),
    ("spectrum", read::<spectrum::Spectrum>),
    ("windows", read::<windows::Windows>),
    // These are plain, and need none.
    ("shuffle", plain::read::<shuffle::Shuffle>),
];

/// How a widget is made from its block.
pub trait Read {
    /// Mistakes pile up in the options. A key that is never asked for is one.
    fn read(options: &mut Options) -> Self;
}

pub trait Widget: Any {
    /// Finds what is wrong only once the models are compiled.
    fn check(&self, _bench: &Bench) -> Result<(), Hitch> {
        Ok(())
    }

    /// The fits that its numbers come from.
    fn specs(&self, _name: &str, _bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        Ok(Vec::new())
    }

    /// Works out afresh the numbers that it found, given a report for each of its specs.
    fn numbers(&self, _name: &str, _bench: &Bench, _reports: &[&Report]) -> Result<Numbers, Hitch> {
        Ok(Numbers::new())
    }
}

fn read<W: Widget + Read>(options: &mut Options) -> Rc<dyn Widget> {
    Rc::new(W::read(options))
}
