//! Simulated spectra to try the page on.

use super::{Measurement, Study};
use crate::project::Project;
use crate::spectrum::simulation::Simulation;

pub struct Example {
    /// For its address.
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    sources: &'static [&'static str],
    simulation: fn() -> Simulation,
}

pub const EXAMPLES: [Example; 2] = [
    Example {
        name: "germanium",
        title: "Ba-133 on germanium",
        description: "Narrow lines in 16,384 channels, two of which overlap.",
        sources: &["Ba-133"],
        simulation: Simulation::barium,
    },
    Example {
        name: "scintillator",
        title: "Cs-137 and Co-60 on NaI",
        description: "Broad peaks, among Compton edges that are not peaks.",
        sources: &["Cs-137", "Co-60"],
        simulation: Simulation::caesium_and_cobalt,
    },
];

pub fn example(name: &str) -> Option<Project> {
    let example = EXAMPLES.iter().find(|example| example.name == name)?;
    let mut study =
        Study::opening(&Measurement::all("Simulated spectrum", vec![(example.simulation)().spectrum(1)]));
    study.choose_sources(example.sources.iter().map(|&source| source.to_owned()).collect());
    Some(Project { title: example.title.to_owned(), spectrum: Some(study), ..Project::default() })
}
