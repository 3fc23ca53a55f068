//! `credence peaks`: the spectrum page's table.

use crate::arguments::Output;
use crate::{progress, spectra, text};
use clap::Args;
use credence::project::spectrum::{Calibrating, Expected, Measurement, Study, analyse, wording};
use credence::spectrum::calibration::Calibration;
use credence::spectrum::lines::{SOURCES, Source};
use credence::spectrum::search::Rule;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Options {
    /// A spectrum in any format that `credence read` knows
    file: PathBuf,
    /// The energy in keV as a polynomial of the channel, from the constant term upward [default: the file's own]
    #[arg(long, value_name = "C0,C1[,C2]", value_delimiter = ',', allow_hyphen_values = true)]
    calibration: Vec<f64>,
    /// A source that is there, such as Ba-133. It calibrates a file that has no calibration, and its
    /// absent lines get upper limits. Repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    source: Vec<String>,
    /// Fit the calibration to the sources' lines, even if the file has one
    #[arg(long, requires = "source", conflicts_with = "calibration")]
    recalibrate: bool,
    /// Which of the file's spectra, counting from 1 [default: the first that is not a background]
    #[arg(long, value_name = "N")]
    spectrum: Option<usize>,
    /// Subtract the rates of this file's peaks. If it marks a spectrum as background, that one is used
    #[arg(long, value_name = "FILE")]
    background: Option<PathBuf>,
    /// Give an upper limit for a line at this energy. Repeatable
    #[arg(long, value_name = "KEV", value_delimiter = ',')]
    limit: Vec<f64>,
    /// Search by the plain rule: maxima of at least this many counts
    #[arg(long, value_name = "COUNTS", requires = "spacing")]
    height: Option<f64>,
    /// The least distance between the plain rule's maxima
    #[arg(long, value_name = "CHANNELS", requires = "height")]
    spacing: Option<usize>,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

pub fn run(options: &Options) -> Result<String, String> {
    let study = options.study()?;
    let spinner = progress::spinner("Finding and fitting the peaks");
    let analysis = analyse(&study, options.output.workers());
    drop(spinner);
    if !analysis.problems.is_empty() {
        return Err(analysis.problems.join("\n"));
    }
    if options.output.json {
        return Ok(format!("{:#}", analysis.to_json(&study)));
    }
    let (header, rows) = analysis.table.cells();
    let facts = wording::provenance(&study, &analysis).into_iter();
    let facts: Vec<String> = facts.map(|(label, value)| format!("{label}: {value}")).collect();
    Ok(text::paragraphs([
        if rows.len() > 1 { text::aligned(&header, rows) } else { "No peaks were found.".to_owned() },
        text::bullets(analysis.warnings(&study).iter().chain(&analysis.table.notes)),
        facts.join("\n"),
    ]))
}

fn measurements(path: &Path) -> Result<Vec<Measurement>, String> {
    Ok(Measurement::all(&path.file_name().unwrap_or_default().to_string_lossy(), spectra::read(path)?))
}

impl Options {
    fn study(&self) -> Result<Study, String> {
        let file = measurements(&self.file)?;
        let mut study = Study::opening(&file);
        match self.spectrum {
            Some(number) if (1..=file.len()).contains(&number) => study.choose(&file, number - 1),
            Some(_) => return Err(format!("--spectrum must be from 1 to {} for this file.", file.len())),
            None => {}
        }
        study.background = None;
        if let Some(path) = &self.background {
            let file = measurements(path)?;
            study.background =
                file.iter().find(|found| found.spectrum.is_background).or(file.first()).cloned();
            study.subtracts = true;
        }
        if !self.calibration.is_empty() {
            Calibration::typed(&self.calibration, study.sample.n_channels())?;
            study.calibration = Calibrating::Typed(self.calibration.clone());
        } else if self.recalibrate {
            study.calibration = Calibrating::Fitted;
        }
        let known = |name: &String| {
            let names = || SOURCES.iter().map(|source| source.name).collect::<Vec<_>>().join(", ");
            let source = Source::named(name)
                .ok_or_else(|| format!("There is no source {name:?}. Choose from {}.", names()));
            source.map(|source| source.name.to_owned())
        };
        study.choose_sources(self.source.iter().map(known).collect::<Result<_, _>>()?);
        study.expected = self.limit.iter().copied().map(Expected::Energy).collect();
        if let (Some(height), Some(spacing)) = (self.height, self.spacing) {
            study.rule = Rule::Plain { height, spacing };
        }
        Ok(Study { seed: self.seed, ..study })
    }
}
