//! One frame of a sampler's film, projected on two of its quantities.

use super::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};
use crate::infer::film::{Film, State};
use crate::math::Points;
use crate::math::stats::{extent, significant};
use std::ops::Range;

/// The palette from hot to cold.
const HEAT: [usize; 5] = [1, 4, 2, 5, 0];
/// With more, the lines would hide the walkers.
const MAX_TRAILS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    pub frame: usize,
    /// Positions in the film's names.
    pub axes: [usize; 2],
    /// Whether the axes close in on where the points have still to go.
    pub follows: bool,
    /// The only rung of a ladder to show.
    pub rung: Option<usize>,
}

pub fn figure(film: &Film, shot: Shot) -> Figure {
    let (now, before) = (film.at(shot.frame), film.at(shot.frame.saturating_sub(1)));
    let all = 0..now.len();
    let moved = || all.clone().filter(|&idx| now[idx] != before[idx]);
    let dots = |points: Points, colour: usize| {
        let [x, y] = shot.axes.map(|axis| points.column(axis).collect());
        Layer::new(Mark::Points { x, y, errors: None }, colour)
    };
    let per_rung = now.len() / film.betas.len().max(1);
    let on_rungs = |rungs: Range<usize>| rungs.start * per_rung..rungs.end * per_rung;
    let layers = match film.frames[film.frames.len() - 1].state {
        State::Tempering { .. } => (bands(&film.betas).into_iter())
            .map(|(rungs, colour)| (shot.rung.map_or(rungs.clone(), |rung| rung..rung + 1), rungs, colour))
            .filter(|(shown, rungs, _)| rungs.contains(&shown.start))
            .map(|(shown, _, colour)| {
                dots(now.select(on_rungs(shown.clone())), colour).label(&span(&film.betas[shown]))
            })
            .collect(),
        State::Nested { .. } => {
            let [x, y] = shot.axes.map(|axis| moved().map(|idx| before[idx][axis]).collect());
            vec![
                dots(now.clone(), 0).label("Live points"),
                Layer::new(Mark::Rings { x, y }, NEUTRAL).label("Just died"),
                dots(now.select(moved()), 1).label("Its replacement"),
            ]
        }
        State::Start | State::Ensemble => {
            let trail = |axis: usize| {
                let ends = moved().take(MAX_TRAILS).map(|idx| [before[idx][axis], now[idx][axis], f64::NAN]);
                ends.flatten().collect()
            };
            let trails = Mark::Bundle { x: trail(shot.axes[0]), ys: vec![trail(shot.axes[1])] };
            vec![Layer::new(trails, 4).label("Last move"), dots(now.clone(), 0).label("Walkers")]
        }
    };
    let shown = shot.rung.filter(|_| shot.follows).map_or(all.clone(), |rung| on_rungs(rung..rung + 1));
    let from = if shot.follows { shot.frame } else { 0 };
    let [x, y] = shot.axes.map(|axis| {
        let (low, high) = extent(&film.future(from, shown.clone(), axis));
        let (plain, margin) = (Axis::new(&film.labels[axis]), 0.04 * (high - low));
        if margin > 0.0 { plain.range(low - margin, high + margin) } else { plain }
    });
    Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers)] })
}

/// The rungs that share each colour. The prior and the posterior have their own.
fn bands(betas: &[f64]) -> Vec<(Range<usize>, usize)> {
    let (n, third) = (betas.len(), |count: usize| 1 + (betas.len() - 2) * count / 3);
    let edges = [0, 1, third(1), third(2), n - 1, n];
    edges.array_windows().map(|&[a, b]| a..b).zip(HEAT).filter(|band| !band.0.is_empty()).collect()
}

/// Names a run of rungs.
pub fn span(betas: &[f64]) -> String {
    match betas {
        [0.0] => "β = 0, the prior".to_owned(),
        [1.0] => "β = 1, the posterior".to_owned(),
        [first, .., last] => format!("{} to {}", significant(*first, 2), significant(*last, 2)),
        _ => format!("β = {}", significant(betas[0], 2)),
    }
}
