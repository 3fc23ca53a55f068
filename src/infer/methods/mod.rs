//! The methods that a user can name. To add one, write its file and list it in [`METHODS`].

pub(super) mod auto;
pub(super) mod ensemble;
pub mod least_squares;
pub(super) mod map;
pub(super) mod metropolis;
pub(super) mod nested;
pub(super) mod nuts;
pub(super) mod tempering;

use super::run::Endless;
use super::{Run, Setting, Skill};
use futures::future::LocalBoxFuture;

pub struct Method {
    pub name: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    pub settings: &'static [Setting],
    /// Whether it draws from the posterior, so that `ess` and extending mean something.
    pub is_sampler: bool,
    /// The tasks that its own file defines. The default method lists those of the shared parts.
    pub(super) tasks: &'static [Skill],
    pub(super) run: for<'r> fn(&'r mut Run) -> LocalBoxFuture<'r, Endless>,
}

pub static METHODS: &[&Method] = &[
    &auto::METHOD,
    &ensemble::METHOD,
    &nuts::METHOD,
    &metropolis::METHOD,
    &tempering::METHOD,
    &nested::METHOD,
    &map::METHOD,
    &least_squares::METHOD,
];

impl Method {
    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().copied().find(|method| method.name == name)
    }
}
