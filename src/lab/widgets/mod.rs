//! The kinds of widget: each one's options, and its logic as far as that needs no browser.

pub mod animation;
mod cell;
pub mod compare;
mod graphs;
pub mod plot;
pub mod repeats;
pub mod run;
pub mod shuffle;
pub mod spectrum;
pub mod tempering;
pub mod windows;

use super::{Bench, Hitch, Numbers, Options};
use crate::project::{Report, Spec};
use std::any::Any;
use std::rc::Rc;

type Reader = fn(&mut Options) -> Rc<dyn Widget>;

/// Each kind's name in a lab's file, as in `("run", read::<run::Run>)`.
#[rustfmt::skip]
pub const KINDS: &[(&str, Reader)] = &[
    // These need no worker.
    ("plot", read::<plot::Plot>),

    // These run fits.
    ("run", read::<run::Run>),
    ("repeats", read::<repeats::Repeats>),

    // These show how a method works, and compare models.
    ("animation", read::<animation::Animation>),
    ("compare", read::<compare::Compare>),
    ("tempering", read::<tempering::Tempering>),
    ("shuffle", read::<shuffle::Shuffle>),

    // These find the peaks of a spectrum, and fit them.
    ("spectrum", read::<spectrum::Spectrum>),
    ("windows", read::<windows::Windows>),
];

pub trait Widget: Any {
    /// Mistakes pile up in the options. A key that is never asked for is one.
    fn read(options: &mut Options) -> Self
    where
        Self: Sized;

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

pub fn read<W: Widget>(options: &mut Options) -> Rc<dyn Widget> {
    Rc::new(W::read(options))
}
