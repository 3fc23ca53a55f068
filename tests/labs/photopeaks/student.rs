//! A student's way through the first step of the photopeak lab.

use crate::playing::{numbers, turned};
use crate::support::{after, lab};
use credence::lab::widgets::spectrum::{Spectrum, State};
use credence::lab::{Action, Bench, Work};
use std::rc::Rc;

pub const SOURCE: &str = include_str!("../../../labs/photopeaks.md");
pub const LINES: [&str; 6] = ["e81", "e161", "e276", "e303", "e356", "e384"];

/// One who has the right formulas.
pub fn student(name: &str) -> Bench {
    let lab = lab(SOURCE);
    Bench::new(lab.clone(), Rc::new(Work::worked(&lab, name)))
}

pub fn typed(bench: &Bench, offset: f64, gain: f64) -> Bench {
    let mut state: State = bench.work.state("finder");
    let file_name = bench.lab.widget::<Spectrum>("finder").unwrap().file_name(bench);
    state.typed.insert(file_name, [Some(offset), Some(gain)]);
    after(bench, [Action::State("finder".into(), serde_json::to_value(state).unwrap())])
}

/// Calibrates by the two peaks that are listed at first, with the gain to four figures.
pub fn calibrated(bench: &Bench) -> Bench {
    let survey = bench.lab.widget::<Spectrum>("finder").unwrap().survey("finder", bench).unwrap();
    let channels: Vec<f64> = survey.cells().1.iter().map(|row| row[1].parse().unwrap()).collect();
    let [low, high] = channels[..] else { panic!("the search starts with {channels:?}") };
    let gain = (1e4 * (356.01 - 81.0) / (high - low)).round() / 1e4;
    typed(bench, 81.0 - gain * low, gain)
}

/// Takes the height and the spacing of the hint.
pub fn searched(bench: &Bench) -> Bench {
    let bench = turned(bench, &[("height", "1900"), ("spacing", "100")]);
    after(&bench, [Action::Found("finder".into(), numbers(&bench, "finder"))])
}
