//! The inference methods, the parts they share, and how their work is scheduled. Knows nothing of
//! browsers, threads or clocks: a [`Host`] lends those.
//!
//! A method is an `async` function that hands out [`Task`]s in rounds and decides between rounds what
//! to do next. The tasks, their random streams and the order in which their results are merged depend
//! only on the model and the settings, so the number of workers cannot change a result.

pub mod camera;
mod check;
pub mod film;
mod local;
pub mod methods;
mod outcome;
mod parts;
mod run;
mod sample;
mod settings;
mod task;

pub use local::{Local, Weighted};
pub use methods::{METHODS, Method};
pub use outcome::{Details, Estimate, Failure, Ladder, LeastSquares, Outcome, Peak, TuningCycle};
pub use run::{Host, Inference, Progress};
pub use sample::{Layout, Sample};
pub use settings::{Choices, Setting, Settings};
pub use task::{Done, Job, Pause, Site};

use run::Run;
use task::{Skill, Task};
