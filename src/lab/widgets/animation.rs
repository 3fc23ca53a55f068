//! The `animation` widget: a sampler's own steps, one by one.

use super::run::Fitting;
use super::{Read, Widget};
use crate::infer::film::{Film, State};
use crate::lab::{Bench, Hitch, Options};
use crate::math::stats::{Rounded, significant};
use crate::model::quoted_list;
use crate::plot::film::Shot;
use crate::project::Spec;
use serde::{Deserialize, Serialize};

pub struct Animation {
    pub fitting: Fitting,
    pub knobs: Vec<String>,
    axes: [Option<String>; 2],
    n_steps: usize,
}

/// Where the student left the film.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Viewing {
    /// How many times they asked for another run.
    pub take: u64,
    pub frame: usize,
    pub axes: [Option<String>; 2],
    pub follows: bool,
    pub rung: Option<usize>,
}

impl Read for Animation {
    fn read(options: &mut Options) -> Self {
        let fitting = Fitting::read(options);
        if !Film::METHODS.contains(&&*fitting.tuning.method) {
            let methods = quoted_list(Film::METHODS);
            options.complain("method", format!("An animation needs a `method` from {methods}."));
        }
        Self {
            fitting,
            knobs: options.names("knobs", "knob"),
            axes: ["x", "y"].map(|key| options.text(key)),
            n_steps: options.whole("steps", 8..=10_000).unwrap_or(300),
        }
    }
}

impl Widget for Animation {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        let spec = self.spec(bench, 0)?;
        let model = spec.compile().map_err(|failure| failure.describe(&spec.text))?;
        let names = [model.quantity_names(), vec![Film::LOG_LIKELIHOOD]].concat();
        match self.axes.iter().flatten().find(|axis| !names.contains(&axis.as_str())) {
            Some(axis) => {
                Err(format!("There is no `{axis}` to plot. There are {}.", quoted_list(names)).into())
            }
            None => Ok(()),
        }
    }
}

impl Animation {
    /// An ensemble is filmed during its burn-in, a ladder after it, and a nested run to its end.
    pub fn spec(&self, bench: &Bench, take: u64) -> Result<Spec, Hitch> {
        let mut spec = self.fitting.spec(bench)?;
        let settings = &mut spec.settings;
        settings.seed = settings.seed.wrapping_add(take);
        let length = match &*settings.method {
            "ensemble" => Some("burn-in"),
            "tempering" => Some("steps"),
            _ => None,
        };
        settings.options.extend(length.map(|name| (name.to_owned(), self.n_steps.to_string())));
        Ok(spec)
    }

    /// What to show of a film, which may not be the one that the choices were made for.
    pub fn shot(&self, film: &Film, viewing: &Viewing) -> Shot {
        let position =
            |name: &Option<String>| film.names.iter().position(|found| Some(found) == name.as_ref());
        Shot {
            frame: viewing.frame.min(film.frames.len() - 1),
            axes: [0, 1].map(|idx| position(&viewing.axes[idx]).or(position(&self.axes[idx])).unwrap_or(idx)),
            follows: viewing.follows,
            rung: viewing.rung.filter(|&rung| rung < film.betas.len()),
        }
    }
}

/// What is happening in a frame.
pub fn commentary(film: &Film, frame: usize) -> String {
    let (n_points, last) = (film.n_points(), film.frames.len() - 1);
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let news = match (film.frames[frame].state, film.frames[last].state) {
        (State::Start, State::Tempering { .. }) => {
            let n_rungs = film.betas.len();
            format!("{} walkers stand at each of {n_rungs} temperatures.", n_points / n_rungs)
        }
        (State::Start, State::Nested { .. }) => format!("{n_points} live points are drawn from the prior."),
        (State::Start, _) => format!("{n_points} walkers stand at their starts."),
        (State::Ensemble, _) => format!(
            "{} of the {n_points} walkers moved. {} of all moves have been accepted.",
            film.n_moves(frame) - film.n_moves(frame - 1),
            percent(film.n_moves(frame) as f64 / (frame * n_points) as f64)
        ),
        (State::Tempering { swap_rate, log_evidence }, _) => format!(
            "{} of swaps between neighbouring temperatures have been accepted. Log evidence so far: {}.",
            percent(swap_rate),
            Rounded::new(log_evidence.value, log_evidence.error)
        ),
        (State::Nested { floor, log_volume, log_evidence }, _) => format!(
            "The log likelihood must beat {floor:.1}, as {} of the prior does. Log evidence so far: {log_evidence:.1}.",
            significant(log_volume.exp(), 2)
        ),
    };
    let end = if film.is_cut_short && frame == last { " The film is full, so it ends here." } else { "" };
    format!("Step {frame} of {last}. {news}{end}")
}
