//! Fitting one region through the engine: choosing its shape, and averaging over the doubt that is left.

mod choice;
mod moves;
mod trial;

use crate::infer::{Estimate, Weighted};
use crate::math::random;
use crate::math::stats::{Sorted, mean_and_sd};
use crate::project::{Dataset, NamedModel, Project};
use crate::spectrum::calibration::Sighting;
use crate::spectrum::model::{self, Component, Role, Stretch};
use crate::spectrum::region::Region;
use choice::Contest;
use serde::{Deserialize, Serialize};
use trial::Trial;

/// The probability that an absent line's area is below its limit.
pub const LIMIT_LEVEL: f64 = 0.95;

pub const MIN_CHANNELS: usize = 7;
const MAX_ROWS: usize = 600;
const MAX_GUESSES: usize = 12;
/// Effective draws over all shapes. The Monte Carlo error of a mean is then 4% of its sd.
const ESS: f64 = 600.0;

/// All that decides one region's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RegionJob {
    pub region: Region,
    /// From its first channel to its last.
    pub counts: Vec<u32>,
    pub seed: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RegionFit {
    pub first: usize,
    pub last: usize,
    /// In order. Empty if the evidence is against every guess, and for an expected line's region.
    pub peaks: Vec<FittedPeak>,
    /// The sum of their net areas, which is better known than the parts of a doublet are.
    pub total: Estimate,
    pub limit: Option<Limit>,
    /// The best fit at each channel.
    pub curve: Vec<f64>,
    /// The part of it that is not peaks.
    pub background: Vec<f64>,
    /// The most probable shape, in words.
    pub shape: String,
    /// The shapes that were tried with their probabilities, the most probable first.
    pub choices: Vec<(String, f64)>,
    /// Pearson's, at the best fit.
    pub chi_squared: f64,
    pub dof: usize,
    /// Why the result is in doubt.
    pub trouble: Option<String>,
    /// The most probable shape's model.
    pub text: String,
}

/// In channels and counts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FittedPeak {
    /// The place of its top.
    pub centre: Estimate,
    pub fwhm: Estimate,
    pub net: Estimate,
    /// The net area and the background within 1.25 FWHM, where no other peak is nearer.
    pub gross: Estimate,
    /// Whether it was given a width of its own, which is then no measure of the resolution.
    pub has_own_width: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    pub channel: f64,
    /// Net counts, at `LIMIT_LEVEL`.
    pub area: f64,
}

impl FittedPeak {
    pub fn sighting(&self) -> Sighting {
        Sighting {
            channel: self.centre.value,
            channel_sd: self.centre.error,
            fwhm: self.fwhm.value,
            area: self.net.value,
            area_sd: self.net.error,
        }
    }
}

impl RegionFit {
    /// The most probable model and its rows, for the workbench.
    pub fn to_project(&self, job: &RegionJob) -> Project {
        let mut project = Project {
            title: format!("Channels {} to {}", self.first, self.last),
            tables: vec![Dataset::of_table("data", Stretch::new(&job.region, &job.counts).table())],
            models: vec![NamedModel::new("Region", &self.text)],
            ..Project::default()
        };
        project.settings.seed = job.seed;
        project
    }
}

/// A shape that takes part in the average.
struct Share<'t> {
    trial: &'t Trial,
    weighted: Weighted,
    probability: f64,
}

impl RegionJob {
    /// `counts` are the whole spectrum's.
    pub fn new(counts: &[u32], region: &Region, seed: u64) -> Self {
        let counts = counts.get(region.first..=region.last).unwrap_or_default().to_vec();
        Self { region: region.clone(), counts, seed }
    }

    pub fn fit(&self) -> Result<RegionFit, String> {
        let stretch = self.stretch()?;
        let contest = moves::explore(&self.region, &stretch).ok_or("No model fits these counts.")?;
        let best = contest.best();
        let dispersion = best.dispersion(&stretch);
        let shares = self.shares(&contest);
        let (curve, background) = best.curves(self.region.first, self.region.last, &stretch);
        let is_reported =
            |component: &&Component| self.region.expected.is_none() && best.is_peak(component, &stretch);
        let reported: Vec<&Component> = best.shape.components.iter().filter(is_reported).collect();
        let peak = |component: &Component| {
            let [centre, fwhm, net] =
                ["top", "fwhm", "area"].map(|stem| average(&shares, &[component], stem, dispersion));
            let is_under = |&(_, channel): &(&f64, usize)| {
                let distance = |at: &Component| (channel as f64 - best.peak(at)[1]).abs();
                distance(component) <= 1.25 * fwhm.value
                    && reported.iter().all(|other| distance(other) >= distance(component))
            };
            let under = background.iter().zip(self.region.first..).filter(is_under).map(|(level, _)| level);
            let gross = net.value + under.sum::<f64>();
            // Counts that a neighbour may own are as doubtful here as in the net area.
            let error = (dispersion * gross).sqrt().max(best.overlap(component) * net.error);
            FittedPeak {
                centre,
                fwhm,
                net,
                gross: Estimate { value: gross, error },
                has_own_width: component.has_own_width,
            }
        };
        let mut peaks: Vec<FittedPeak> = Vec::new();
        for peak in reported.iter().copied().map(peak) {
            peaks.insert(peaks.partition_point(|other| other.centre.value < peak.centre.value), peak);
        }
        let expected = best.shape.components.iter().find(|component| component.role == Role::Expected);
        Ok(RegionFit {
            first: self.region.first,
            last: self.region.last,
            peaks,
            total: average(&shares, &reported, "area", dispersion),
            limit: expected.map(|component| limit(&shares, component, dispersion)),
            shape: best.shape.words(),
            choices: contest.choices(),
            chi_squared: best.chi_squared,
            dof: best.dof,
            trouble: trouble(best, &shares, dispersion),
            text: model::write(&stretch, &best.shape.renumbered()).text,
            curve,
            background,
        })
    }

    fn stretch(&self) -> Result<Stretch, String> {
        if self.counts.len() < MIN_CHANNELS {
            return Err(format!("A region needs at least {MIN_CHANNELS} channels."));
        }
        let stretch = Stretch::new(&self.region, &self.counts);
        if stretch.counts.len() > MAX_ROWS || self.region.guesses.len() > MAX_GUESSES {
            return Err("This region is too wide to fit as one. Make it several.".to_owned());
        }
        Ok(stretch)
    }

    /// Samples the likely shapes, and weighs them by the evidence that the samples give.
    fn shares<'t>(&self, contest: &'t Contest<'_>) -> Vec<Share<'t>> {
        let (mut rng, mut shares) = (random::stream(self.seed, &[self.region.first as u64]), Vec::new());
        for (trial, probability) in contest.rivals() {
            let ess = (ESS * probability).max(100.0) as usize;
            let weighted = trial.local.sample(ess, &mut rng);
            let correction = weighted.log_evidence - trial.local.log_evidence;
            shares.push(Share { trial, weighted, probability: probability * correction.exp() });
        }
        let total: f64 = shares.iter().map(|share| share.probability).sum();
        shares.iter_mut().for_each(|share| share.probability /= total);
        shares
    }
}

/// A quantity summed over these components. Its error has the spread within each shape, widened for any misfit, and that between the shapes.
fn average(shares: &[Share], components: &[&Component], stem: &str, dispersion: f64) -> Estimate {
    let moments = |Share { trial, weighted, probability }: &Share| {
        let places: Vec<usize> = components.iter().map(|component| trial.index(component, stem)).collect();
        let sums: Vec<f64> =
            weighted.draws.iter().map(|draw| places.iter().map(|&idx| draw[idx]).sum()).collect();
        (*probability, mean_and_sd(&sums, Some(&weighted.weights)))
    };
    let moments: Vec<_> = shares.iter().map(moments).collect();
    let value: f64 = moments.iter().map(|(probability, (mean, _))| probability * mean).sum();
    let variance = |(probability, (mean, sd)): &(f64, (f64, f64))| {
        probability * (dispersion * sd * sd + (mean - value) * (mean - value))
    };
    Estimate { value, error: moments.iter().map(variance).sum::<f64>().sqrt() }
}

fn limit(shares: &[Share], component: &Component, dispersion: f64) -> Limit {
    let (mut areas, mut weights) = (Vec::new(), Vec::new());
    for Share { trial, weighted, probability } in shares {
        areas.extend(weighted.draws.column(trial.index(component, "area")));
        weights.extend(weighted.weights.iter().map(|weight| weight * probability));
    }
    let area = Sorted::new(&areas, Some(&weights)).quantile(LIMIT_LEVEL);
    Limit { channel: component.channel, area: area * dispersion.sqrt() }
}

fn trouble(best: &Trial, shares: &[Share], dispersion: f64) -> Option<String> {
    let unsound = shares.iter().filter(|share| !share.weighted.is_sound).map(|share| share.probability);
    if best.fits_badly() {
        Some(format!(
            "No shape fits well: χ² is {:.0} for {} degrees of freedom. The uncertainties are {:.1} times wider to allow for it.",
            best.chi_squared,
            best.dof,
            dispersion.sqrt()
        ))
    } else {
        (unsound.sum::<f64>() > 0.5).then(|| {
            "The uncertainties are rough. Open the region in the workbench for a full fit.".to_owned()
        })
    }
}
