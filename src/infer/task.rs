//! A unit of work, and the place where it is done.

use super::Host;
use super::camera::Camera;
use super::methods::{ensemble, map, metropolis, nested, nuts, tempering};
use super::parts::{bridge, climb, importance, scout, smc};
use crate::math::Points;
use crate::model::{Density, Tally, Target};
use futures::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::collections::HashMap;
use std::rc::Rc;

/// Carries all that it needs, its random stream included.
pub(super) trait Task: Listed {
    type Output: Serialize + DeserializeOwned;
    async fn perform(self, site: &mut Site) -> Self::Output;
}

/// Performs work, and gives its output as bytes.
pub(super) type Performer = fn(Work, &mut Site) -> LocalBoxFuture<'_, postcard::Result<Vec<u8>>>;

pub(super) trait Listed: Into<Work> {
    /// For this kind of work alone, so that a program links only the tasks of its own methods. Each task
    /// also stays a function of its own, which a browser can optimise the sooner.
    const PERFORMER: Performer;
}

macro_rules! tasks {
    ($($module:ident::$name:ident),* $(,)?) => {
        #[derive(Serialize, Deserialize)]
        pub(super) enum Work {
            $($name(Box<$module::$name>)),*
        }

        $(impl From<$module::$name> for Work {
            fn from(task: $module::$name) -> Self {
                Self::$name(task.into())
            }
        })*

        $(impl Listed for $module::$name {
            const PERFORMER: Performer = |work, site| {
                let Work::$name(task) = work else { unreachable!("a round has one kind of work") };
                Box::pin(async { postcard::to_stdvec(&task.perform(site).await) })
            };
        })*

        const ANY_PERFORMER: Performer = |work, site| match work {
            $(Work::$name(_) => $module::$name::PERFORMER(work, site)),*
        };
    };
}

tasks! {
    smc::Explore,
    climb::Climb,
    importance::Weigh,
    scout::Scout,
    bridge::Evaluate,
    map::Search,
    ensemble::MoveWalkers,
    metropolis::Walk,
    nuts::Glide,
    tempering::Temper,
    nested::Nest,
}

/// A task with its place in its round. A given place always goes to the same worker.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub(super) unit: usize,
    pub(super) work: Work,
}

/// The outputs of one worker's jobs, in order.
#[derive(Serialize, Deserialize)]
pub struct Done {
    pub(super) outputs: Vec<serde_bytes::ByteBuf>,
    pub(super) tally: Tally,
}

/// Called every millisecond or so of work with the share of the current jobs that is done. It may
/// return a future, to let the worker read its messages. A run is stopped by dropping it there.
pub type Pause = Rc<dyn Fn(f64) -> Option<LocalBoxFuture<'static, ()>>>;

pub(super) const GLIMPSE_SIZE: usize = 600;

/// One worker's part in one run.
pub struct Site {
    pub(super) target: Target,
    /// The state that each unit keeps between rounds.
    residents: HashMap<usize, Box<dyn Any>>,
    unit: usize,
    pause: Pause,
    /// Only the lead has one.
    watcher: Option<Rc<dyn Host>>,
    evaluations_per_pause: u64,
    next_pause: u64,
    /// The index of the current job, and the number of jobs.
    place: (usize, usize),
}

impl Site {
    pub fn new(mut target: Target, pause: Pause) -> Self {
        let evaluations_per_pause = (1e6 / (target.cost() + 200.0)) as u64;
        Self {
            target,
            residents: HashMap::new(),
            unit: 0,
            pause,
            watcher: None,
            evaluations_per_pause,
            next_pause: 0,
            place: (0, 1),
        }
    }

    pub(super) fn watched_by(self, host: Rc<dyn Host>) -> Self {
        Self { watcher: Some(host), ..self }
    }

    /// A run that is filmed has no helpers, and ends within the first unit that uses the camera.
    pub(super) fn camera(&self) -> Option<Rc<Camera>> {
        self.watcher.clone()?.camera()
    }

    /// Offers the host a glimpse of points of equal weight, given by their coordinates.
    pub(super) fn show(&self, points: &dyn Fn() -> Points) {
        let draws = || {
            let (mut target, mut draws) =
                (self.target.clone(), Points::new(self.target.model.parts.parameters.len()));
            points().thinned(GLIMPSE_SIZE).iter().for_each(|u| draws.push(&target.parameters(u)));
            draws
        };
        self.watcher.iter().for_each(|host| host.glimpse(&draws));
    }

    /// The same from within a task. Only the first unit's are offered, so that the picture never steps back.
    pub(super) fn show_own(&self, points: &dyn Fn() -> Points) {
        if self.unit == 0 {
            self.show(points);
        }
    }

    pub async fn perform(&mut self, jobs: Vec<Job>) -> Done {
        self.perform_by(ANY_PERFORMER, jobs).await
    }

    pub(super) async fn perform_by(&mut self, performer: Performer, jobs: Vec<Job>) -> Done {
        let (mut outputs, n_jobs) = (Vec::new(), jobs.len());
        self.next_pause = 0;
        for (idx, job) in jobs.into_iter().enumerate() {
            (self.unit, self.place) = (job.unit, (idx, n_jobs));
            outputs.push(performer(job.work, self).await.expect("outputs are plain data").into());
        }
        Done { outputs, tally: self.target.tally.take() }
    }

    /// Tasks call this often, with the share of their work that is done. It usually returns at once.
    #[inline]
    pub(super) async fn breathe(&mut self, share: f64) {
        let evaluations = self.target.tally.get().evaluations;
        if evaluations >= self.next_pause {
            self.next_pause = evaluations + self.evaluations_per_pause;
            if let Some(pause) =
                (self.pause)((self.place.0 as f64 + share.clamp(0.0, 1.0)) / self.place.1 as f64)
            {
                pause.await;
            }
        }
    }

    /// The densities at many points, in batches with a breath between.
    pub(super) async fn densities(
        &mut self,
        target: &mut Target,
        points: &Points,
        share: f64,
    ) -> Vec<Density> {
        let mut densities = Vec::with_capacity(points.len());
        for batch in points.batches(self.evaluations_per_pause as usize) {
            densities.extend(target.densities(&points.part(batch)));
            self.breathe(share).await;
        }
        densities
    }

    /// The state that this unit left with `keep`.
    pub(super) fn resume<T: 'static>(&mut self) -> Box<T> {
        self.residents
            .remove(&self.unit)
            .and_then(|state| state.downcast().ok())
            .expect("the unit was started")
    }

    pub(super) fn keep<T: 'static>(&mut self, state: Box<T>) {
        self.residents.insert(self.unit, state);
    }
}
