//! The corner plot of one posterior, or of several.
//!
//! Besides the model's quantities, a name here may be the logarithm of one, as in `log₁₀ width`.

use super::{POSTERIOR, Posterior};
use crate::analysis::corner::Corner;
use crate::math::stats::extent;
use crate::plot::fit::spans_decades;
use crate::plot::{Cloud, CornerAxis, CornerPlot, Figure, Gaussian};

/// How many quantities are shown until the reader chooses.
const N_QUANTITIES: usize = 7;
const LEAST_SQUARES: usize = 1;
const LOG: &str = "log₁₀ ";

impl Posterior {
    pub fn has_least_squares(&self) -> bool {
        self.least_squares.is_some()
    }

    /// What can be shown: each quantity that varies, and the logarithm of a parameter that varies threefold.
    pub fn offered(&self) -> Vec<String> {
        let with_log = |name: String| {
            let (low, high) = extent(&self.parameter_draws(&name));
            let log = (low > 0.0 && high > 3.0 * low).then(|| format!("{LOG}{name}"));
            [name].into_iter().chain(log)
        };
        self.varying().into_iter().flat_map(with_log).collect()
    }

    /// What is shown at first. While a fit runs, its ranges change too much to choose logarithms by.
    pub fn leading(&self) -> Vec<String> {
        let best_form =
            |name: String| match !self.is_glimpse && spans_decades(&self.parameter_draws(&name), 100.0) {
                true => format!("{LOG}{name}"),
                false => name,
            };
        self.varying().into_iter().take(N_QUANTITIES).map(best_form).collect()
    }

    /// Without draws, the ellipses of least squares are all there is to show, and are always drawn.
    pub fn corner(&self, names: &[String], has_ellipses: bool) -> Figure {
        let truths = self.truths();
        let axis = |name: &String| CornerAxis {
            name: name.clone(),
            label: self.label(name),
            title: self.headline(name),
            truth: self.truth(&truths, name),
        };
        let cloud = self.cloud(names, "", POSTERIOR);
        let gaussian = self.gaussian("Least squares (68%, 95%)", LEAST_SQUARES);
        Figure::Corner(CornerPlot {
            quantities: names.iter().map(axis).collect(),
            gaussians: gaussian.filter(|_| has_ellipses || cloud.is_none()).into_iter().collect(),
            clouds: cloud.into_iter().collect(),
        })
    }

    fn label(&self, name: &str) -> String {
        match name.strip_prefix(LOG).and_then(|plain| Some((plain, self.model.unit(plain)?))) {
            Some((plain, unit)) => format!("{LOG}({plain} / {unit})"),
            None => self.model.label(name),
        }
    }

    /// There are none for a derived quantity.
    fn parameter_draws(&self, name: &str) -> Vec<f64> {
        let idx = self.model.parts.parameters.iter().position(|parameter| parameter.name == name);
        idx.into_iter().flat_map(|idx| self.draws.column(idx)).collect()
    }

    /// The position of the quantity behind a name, and what turns its values into those that are shown.
    fn source(&self, name: &str) -> Option<(usize, Shown)> {
        match name.strip_prefix(LOG) {
            Some(name) => Some((self.position(name)?, f64::log10)),
            None => Some((self.position(name)?, |value| value)),
        }
    }

    fn truth(&self, truths: &[Option<f64>], name: &str) -> Option<f64> {
        let (idx, shown) = self.source(name)?;
        truths[idx].map(shown).filter(|truth| truth.is_finite())
    }

    fn cloud(&self, names: &[String], label: &str, colour: usize) -> Option<Cloud> {
        let own: Vec<_> = names.iter().filter_map(|name| Some((name.as_str(), self.source(name)?))).collect();
        let corner = match own.iter().all(|(name, _)| self.corner.marginal(name).is_some()) {
            _ if self.draws.is_empty() => return None,
            true => self.corner.clone(),
            false => {
                let mut columns =
                    self.columns(&self.draws, &own.iter().map(|found| found.1.0).collect::<Vec<_>>());
                for (column, (_, (_, shown))) in columns.iter_mut().zip(&own) {
                    column.iter_mut().for_each(|value| *value = shown(*value));
                }
                Corner::new(
                    &own.iter()
                        .zip(&columns)
                        .map(|(found, column)| (found.0, &column[..]))
                        .collect::<Vec<_>>(),
                )
            }
        };
        Some(Cloud { label: label.to_owned(), colour, corner })
    }

    fn gaussian(&self, label: &str, colour: usize) -> Option<Gaussian> {
        let (mean, covariance) = self.least_squares.clone()?;
        let names = self.model.parts.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Some(Gaussian { label: label.to_owned(), colour, names, mean, covariance })
    }
}

type Shown = fn(f64) -> f64;

/// The quantities that several runs have, those that they share first.
pub fn shared_quantities(runs: &[(&str, &Posterior)]) -> Vec<String> {
    let all: Vec<String> = runs.iter().flat_map(|(_, posterior)| posterior.varying()).collect();
    let firsts = all.iter().enumerate().filter(|&(idx, name)| !all[..idx].contains(name));
    let (shared, single): (Vec<_>, Vec<_>) = firsts.partition(|&(idx, name)| all[idx + 1..].contains(name));
    shared.into_iter().chain(single).map(|(_, name)| name.clone()).collect()
}

/// Several named runs in one corner plot, in the colours that their curves have.
pub fn overlaid(runs: &[(&str, &Posterior)], names: &[String]) -> Figure {
    let truths: Vec<_> = runs.iter().map(|(_, run)| (run, run.truths())).collect();
    let axis = |name: &String| {
        let truth = truths.iter().find_map(|(run, truths)| run.truth(truths, name));
        let label = runs.iter().map(|(_, run)| run.label(name)).find(|label| label != name);
        CornerAxis { name: name.clone(), label: label.unwrap_or(name.clone()), title: name.clone(), truth }
    };
    let mut plot = CornerPlot { quantities: names.iter().map(axis).collect(), ..CornerPlot::default() };
    for (colour, (label, posterior)) in runs.iter().enumerate() {
        match posterior.cloud(names, label, colour) {
            Some(cloud) => plot.clouds.push(cloud),
            None => plot.gaussians.extend(posterior.gaussian(label, colour)),
        }
    }
    Figure::Corner(plot)
}
