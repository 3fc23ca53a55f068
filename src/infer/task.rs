//! A unit of work, and the place where it is done.

use super::camera::Camera;
use super::{Host, METHODS};
use crate::math::Points;
use crate::model::{Density, Tally, Target};
use futures::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::any::{Any, type_name};
use std::collections::HashMap;
use std::rc::Rc;

/// Carries all that it needs, its random stream included. A method lists its own in `Method::tasks`.
pub(super) trait Task: Serialize + DeserializeOwned + 'static {
    type Output: Serialize + DeserializeOwned;
    async fn perform(self, site: &mut Site) -> Self::Output;
}

/// How a helper performs one kind of task, from bytes to bytes.
pub(super) struct Skill {
    name: fn() -> &'static str,
    perform: for<'s> fn(&[u8], &'s mut Site) -> LocalBoxFuture<'s, ByteBuf>,
}

impl Skill {
    pub const fn of<T: Task>() -> Self {
        Self {
            name: type_name::<T>,
            perform: |bytes, site| {
                let task: T = unpack(bytes);
                Box::pin(async { pack(&site.boxed(task).await) })
            },
        }
    }
}

fn pack(value: &impl Serialize) -> ByteBuf {
    postcard::to_vec(value).expect("tasks and their outputs are plain data").into()
}

pub(super) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("every worker is of one build")
}

/// A task on its way to a helper, with its place in its round. A given place always goes to the same worker.
#[derive(Serialize, Deserialize)]
pub struct Job {
    unit: usize,
    skill: String,
    task: ByteBuf,
}

impl Job {
    pub(super) fn new<T: Task>(unit: usize, task: &T) -> Self {
        Self { unit, skill: type_name::<T>().to_owned(), task: pack(task) }
    }
}

/// The outputs of one worker's jobs, in order.
#[derive(Serialize, Deserialize)]
pub struct Done {
    pub(super) outputs: Vec<ByteBuf>,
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
        let mut outputs = Vec::new();
        for (idx, job) in jobs.iter().enumerate() {
            let mut skills = METHODS.iter().flat_map(|method| method.tasks);
            let skill = skills.find(|skill| (skill.name)() == job.skill).expect("a method lists this task");
            self.begin(job.unit, (idx, jobs.len()));
            outputs.push((skill.perform)(&job.task, self).await);
        }
        Done { outputs, tally: self.target.tally.take() }
    }

    /// `place` is the index of the unit among this site's share of the round, and the size of that share.
    pub(super) fn begin(&mut self, unit: usize, place: (usize, usize)) {
        (self.unit, self.place, self.next_pause) = (unit, place, 0);
    }

    /// Each task stays a function of its own, which a browser can optimise the sooner.
    #[inline(never)]
    pub(super) fn boxed<T: Task>(&mut self, task: T) -> LocalBoxFuture<'_, T::Output> {
        Box::pin(task.perform(self))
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
        self.evaluate(|batch| target.densities(batch), points, share).await
    }

    pub(super) async fn evaluate(
        &mut self,
        mut at_each: impl FnMut(&Points) -> Vec<Density>,
        points: &Points,
        share: f64,
    ) -> Vec<Density> {
        let mut densities = Vec::with_capacity(points.len());
        for batch in points.batches(self.evaluations_per_pause as usize) {
            densities.extend(at_each(&points.part(batch)));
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
