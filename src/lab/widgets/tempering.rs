//! The `tempering` widget: the evidence from ladders of several sizes and lengths, beside nested sampling's.

use super::{Read, Widget};
use crate::infer::{Estimate, Ladder, Settings};
use crate::lab::{Bench, Hitch, Numbers, Options, Subject};
use crate::math::stats::Rounded;
use crate::plot::{Figure, evidence};
use crate::project::wording::Cells;
use crate::project::{Findings, Report, Spec};
use serde::{Deserialize, Serialize};

/// Each doubling takes as long as all before it.
pub const MAX_DOUBLINGS: u32 = 5;

pub struct Tempering {
    pub subject: Subject,
    /// The numbers of temperatures on offer.
    pub offered: Vec<usize>,
    first: usize,
    n_walkers: usize,
    n_steps: usize,
    n_live: usize,
}

/// The runs that the student has asked for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trials {
    pub chosen: Option<usize>,
    pub runs: Vec<Trial>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Trial {
    Ladder { temperatures: usize, doublings: u32 },
    Nested,
}

impl Trial {
    fn has(self, count: usize) -> bool {
        matches!(self, Self::Ladder { temperatures, .. } if temperatures == count)
    }
}

impl Read for Tempering {
    fn read(options: &mut Options) -> Self {
        let first = options.whole("temperatures", 3..=100).unwrap_or(15);
        let counts = |text: &str| {
            let count = |item: &str| item.trim().parse().ok().filter(|count| (3..=100).contains(count));
            let counts: Option<Vec<usize>> = text.split(',').map(count).collect();
            counts.ok_or("Give whole numbers from 3 to 100, with commas between.".to_owned())
        };
        let others = options.parsed("offer", counts).unwrap_or(vec![4, 8, 30]);
        Self {
            subject: options.subject(),
            offered: (3..=100).filter(|count| *count == first || others.contains(count)).collect(),
            first,
            n_walkers: options.whole("walkers", 1..=100).unwrap_or(4),
            n_steps: options.whole("steps", 8..=10_000).unwrap_or(100),
            n_live: options.whole("live-points", 40..=10_000).unwrap_or(400),
        }
    }
}

impl Widget for Tempering {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        let spec = self.spec(bench, Trial::Nested)?;
        Ok(spec.compile().map(drop).map_err(|failure| failure.describe(&spec.text))?)
    }

    fn specs(&self, name: &str, bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        self.trials(name, bench).runs.iter().map(|&trial| self.spec(bench, trial)).collect()
    }

    fn numbers(&self, _: &str, _: &Bench, reports: &[&Report]) -> Result<Numbers, Hitch> {
        let mut numbers = Numbers::new();
        let mut add = |name: String, found: Estimate| {
            numbers.insert(format!("{name}_error"), found.error);
            numbers.insert(name, found.value);
        };
        // A longer run comes later, and so takes the place of a shorter.
        for Report { findings, .. } in reports {
            match (&findings.details.ladder, findings.evidence) {
                (Some(ladder), Some(stones)) => {
                    add(format!("t{}.integral", ladder.betas.len()), ladder.thermodynamic_integration);
                    add(format!("t{}.stones", ladder.betas.len()), stones);
                }
                (None, Some(evidence)) => add("nested".to_owned(), evidence),
                (_, None) => {}
            }
        }
        Ok(numbers)
    }
}

impl Tempering {
    /// The saved trials, less any that this lab does not offer.
    pub fn trials(&self, name: &str, bench: &Bench) -> Trials {
        let saved: Trials = bench.work.state(name);
        let is_offered = |trial: &Trial| match trial {
            Trial::Ladder { temperatures, doublings } => {
                self.offered.contains(temperatures) && *doublings <= MAX_DOUBLINGS
            }
            Trial::Nested => true,
        };
        let mut runs = Vec::new();
        for trial in saved.runs.into_iter().filter(is_offered) {
            if !runs.contains(&trial) {
                runs.push(trial);
            }
        }
        Trials { chosen: saved.chosen.filter(|chosen| self.offered.contains(chosen)), runs }
    }

    pub fn chosen(&self, trials: &Trials) -> usize {
        trials.chosen.unwrap_or(self.first)
    }

    /// How many runs with the chosen ladder have been asked for.
    pub fn n_runs(&self, trials: &Trials) -> u32 {
        let chosen = self.chosen(trials);
        trials.runs.iter().filter(|trial| trial.has(chosen)).count() as u32
    }

    pub fn spec(&self, bench: &Bench, trial: Trial) -> Result<Spec, Hitch> {
        let (method, extensions, options) = match trial {
            Trial::Ladder { temperatures, doublings } => (
                "tempering",
                doublings,
                vec![("temperatures", temperatures), ("walkers", self.n_walkers), ("steps", self.n_steps)],
            ),
            Trial::Nested => ("nested", 0, vec![("live-points", self.n_live)]),
        };
        let mut settings = Settings { method: method.to_owned(), extensions, ..Settings::default() };
        settings
            .options
            .extend(options.into_iter().map(|(name, value)| (name.to_owned(), value.to_string())));
        bench.spec(&self.subject, settings)
    }

    pub fn cells(&self, results: &[(Trial, &Findings)]) -> Cells {
        let header = ["Run", "Log evidence", "By stepping stones", "Fewest swaps", "Evaluations"];
        let rounded = |found: Estimate| Rounded::new(found.value, found.error).to_string();
        let row = |&(trial, findings): &(Trial, &Findings)| {
            let ladder = findings.details.ladder.as_ref();
            let swaps = ladder.and_then(|ladder| ladder.swap_rates.iter().copied().reduce(f64::min));
            let cells = [
                Some(self.title(trial)),
                findings
                    .evidence
                    .map(|own| ladder.map_or(own, |ladder| ladder.thermodynamic_integration))
                    .map(rounded),
                findings.evidence.filter(|_| ladder.is_some()).map(rounded),
                swaps.map(|rate| format!("{:.0}%", 100.0 * rate)),
                Some(format!("{:.1} million", findings.tally.evaluations as f64 / 1e6)),
            ];
            cells.map(|cell| cell.unwrap_or("–".to_owned())).into()
        };
        (header.map(str::to_owned).into(), results.iter().map(row).collect())
    }

    /// What the checks say against the longest run of the chosen ladder, and against nested sampling.
    pub fn doubts(&self, chosen: usize, results: &[(Trial, &Findings)]) -> Vec<String> {
        let ladder = results.iter().rfind(|(trial, _)| trial.has(chosen));
        let nested = results.iter().find(|(trial, _)| *trial == Trial::Nested);
        let doubt = |&(trial, findings): &(Trial, &Findings)| {
            let missing = findings.notes.iter().filter(|note| note.starts_with("There is no evidence"));
            let mut reasons =
                missing.chain(findings.troubles.iter().filter(|trouble| trouble.contains("evidence")));
            Some(format!("{}: {}", self.title(trial), reasons.next().or(findings.troubles.first())?))
        };
        ladder.into_iter().chain(nested).filter_map(doubt).collect()
    }

    pub fn title(&self, trial: Trial) -> String {
        match trial {
            Trial::Ladder { temperatures, doublings } => {
                format!("{temperatures} temperatures, {} steps", self.n_steps << doublings)
            }
            Trial::Nested => format!("Nested sampling, {} live points", self.n_live),
        }
    }

    /// The longest run of each ladder, and how the chosen one settled. Each has its caption.
    pub fn figures(&self, chosen: usize, results: &[(Trial, &Findings)]) -> Vec<(String, Figure)> {
        let with_evidence = || results.iter().filter(|(_, findings)| findings.evidence.is_some());
        let of_size = |count: usize| -> Vec<&Ladder> {
            let ladders = with_evidence().filter_map(|(_, findings)| findings.details.ladder.as_ref());
            ladders.filter(|ladder| ladder.betas.len() == count).collect()
        };
        let sizes =
            [self.first].into_iter().chain(self.offered.iter().copied().filter(|&count| count != self.first));
        let longest: Vec<&Ladder> = sizes.filter_map(|count| of_size(count).pop()).collect();
        let nested =
            with_evidence().find(|(trial, _)| *trial == Trial::Nested).and_then(|found| found.1.evidence);
        let (mut figures, own) = (Vec::new(), of_size(chosen));
        if !longest.is_empty() {
            figures.push(("Along the ladder".to_owned(), evidence::integrands(&longest)));
        }
        if !own.is_empty() {
            figures.push((format!("Evidence from {chosen} temperatures"), evidence::settling(&own, nested)));
        }
        figures
    }
}
