//! One shape fitted to a region, by the Laplace approximation.

use crate::infer::Local;
use crate::math::dot;
use crate::math::special::chi_squared_tail;
use crate::model::{Model, Source};
use crate::spectrum::FWHM_PER_SIGMA;
use crate::spectrum::model::{self, Component, Role, Shape, Stretch, Tails};
use std::f64::consts::TAU;

/// A single count where next to none is expected would otherwise outweigh every other row.
const MIN_VARIANCE: f64 = 0.3;

pub struct Trial {
    pub shape: Shape,
    pub local: Local,
    /// The best fit in each row.
    means: Vec<f64>,
    pub chi_squared: f64,
    pub dof: usize,
    /// That of χ² if the model is right, which is above 2 dof where counts are few.
    variance: f64,
    /// The mean square of the residuals, less the part that neighbouring rows share.
    roughness: f64,
}

impl Trial {
    /// Starts from `values`, and from the written guesses for the parameters that it does not name.
    pub fn new(stretch: &Stretch, shape: Shape, values: &dyn Fn(&str) -> Option<f64>) -> Option<Self> {
        let (written, table) = (model::write(stretch, &shape), stretch.table());
        let model = Model::compile(&written.text, &[Source::whole("data", &table)]).ok()?;
        let dof = stretch.counts.len().checked_sub(model.dim()).filter(|&dof| dof > 0)?;
        let start = model.parts.parameters.iter().zip(written.start).map(|(parameter, guess)| {
            let is_allowed = |&value: &f64| parameter.limits[1].is_none_or(|most| value < 0.98 * most);
            values(&parameter.name).filter(is_allowed).unwrap_or(guess)
        });
        let start: Vec<f64> = start.collect();
        let local = Local::climb(model, &start)?;
        let means =
            local.model().observations().next()?.curve_at_rows().run(&local.values[..start.len()]).to_vec();

        let variances = || means.iter().map(|mean| mean.max(MIN_VARIANCE));
        let residuals = stretch.counts.iter().zip(&means).zip(variances());
        let residuals: Vec<f64> =
            residuals.map(|((count, mean), variance)| (count - mean) / variance.sqrt()).collect();
        let chi_squared = dot(&residuals, &residuals);
        let roughness =
            (chi_squared - dot(&residuals[1..], &residuals[..means.len() - 1]).max(0.0)) / means.len() as f64;
        let variance =
            variances().map(|mean| 2.0 + 1.0 / mean).sum::<f64>() * dof as f64 / means.len() as f64;
        Some(Self { shape, local, means, chi_squared, dof, variance, roughness })
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.local.model().quantity_names().iter().position(|&other| other == name)
    }

    pub fn value(&self, name: &str) -> Option<f64> {
        self.position(name).map(|idx| self.local.values[idx])
    }

    pub fn parameters(&self) -> impl Iterator<Item = (String, f64)> {
        let parameters = self.local.model().parts.parameters.iter();
        parameters.zip(&self.local.values).map(|(parameter, &value)| (parameter.name.clone(), value))
    }

    /// The place of one of a component's quantities among all. With no tail, its top is its centre.
    pub fn index(&self, component: &Component, stem: &str) -> usize {
        let stem = if stem == "top" && self.shape.tails == Tails::None { "centre" } else { stem };
        self.position(&component.name(stem)).expect("the model names it")
    }

    /// A component's area, place and standard deviation.
    pub fn peak(&self, component: &Component) -> [f64; 3] {
        let [area, top, fwhm] =
            ["area", "top", "fwhm"].map(|stem| self.local.values[self.index(component, stem)]);
        [area, top, fwhm / FWHM_PER_SIGMA]
    }

    /// Roughly how many standard deviations a component's area is above zero, were it alone.
    pub fn significance(&self, component: &Component, stretch: &Stretch) -> f64 {
        let [area, centre, sigma] = self.peak(component);
        area / (1.0 + stretch.near(centre, 2.0 * sigma).map(|(row, _)| self.means[row]).sum::<f64>()).sqrt()
    }

    /// A component's height over that of all else at its place.
    pub fn contrast(&self, component: &Component, stretch: &Stretch) -> f64 {
        let [area, centre, sigma] = self.peak(component);
        let height = area * stretch.group as f64 / (sigma * TAU.sqrt());
        let all =
            stretch.near(centre, stretch.group as f64).map(|(row, _)| self.means[row]).fold(0.0, f64::max);
        height / (all - height).max(1e-9)
    }

    /// From 0 to 1, as a component gets so low that a swell of the continuum could pass for it.
    pub fn faintness(&self, component: &Component, stretch: &Stretch) -> f64 {
        let coarseness = stretch.resolution.sigma(component.channel) / component.channel.max(1.0);
        (1.0 - self.contrast(component, stretch) / (10.0 * coarseness).min(0.5)).max(0.0)
    }

    /// From 0 for a lone peak to 1 for one that lies on another.
    pub fn overlap(&self, component: &Component) -> f64 {
        let [_, centre, sigma] = self.peak(component);
        let nearness =
            |other: &Component| (3.0 - (self.peak(other)[1] - centre).abs() / (1.5 * sigma)).min(1.0);
        self.others(component).map(nearness).fold(0.0, f64::max)
    }

    fn others(&self, component: &Component) -> impl Iterator<Item = &Component> {
        self.shape.components.iter().filter(move |other| other.number != component.number)
    }

    /// Whether a component is one of the region's photopeaks, and not a part of what lies under them.
    pub fn is_peak(&self, component: &Component, stretch: &Stretch) -> bool {
        let [_, centre, sigma] = self.peak(component);
        let room = (stretch.half_width() - (centre - stretch.middle()).abs()) / sigma;
        let stands_out = |at: &Component| {
            let ([_, centre, sigma], trust) = (self.peak(at), if at.role == Role::Added { 0.5 } else { 1.0 });
            at.role == Role::Chosen
                || at.is_optional()
                    && stretch.resolution.allows(centre, sigma, trust * self.contrast(at, stretch))
        };
        // One part of a blend must not be listed without the other, whose counts would be lost.
        let is_partner = |other: &Component| {
            !component.has_own_width
                && (self.peak(other)[1] - centre).abs() < 2.5 * sigma
                && stands_out(other)
        };
        component.is_optional()
            && room > if component.role == Role::Added { 1.5 } else { 0.0 }
            && (stands_out(component) || self.others(component).any(is_partner))
    }

    /// Whether every two peaks can be told apart. No detector gives exactly the model's shape, so a
    /// small peak that was added close to a large one would only be mending that.
    pub fn is_credible(&self) -> bool {
        self.shape.components.iter().all(|component| {
            let [area, centre, sigma] = self.peak(component);
            self.others(component).all(|other| {
                let [other_area, other_centre, other_sigma] = self.peak(other);
                let distance = (centre - other_centre).abs() / sigma.min(other_sigma);
                let least = if component.role == Role::Added { 0.15 * (1.3 - distance).exp() } else { 0.0 };
                distance > 1.3 && area > least * other_area
            })
        })
    }

    /// How many standard deviations of a pattern in z = (channel − centre) / sigma the residuals hold.
    pub fn residual(&self, stretch: &Stretch, centre: f64, sigma: f64, pattern: fn(f64) -> f64) -> f64 {
        let (mut sum, mut variance) = (0.0, 1e-9);
        for (row, count) in stretch.near(centre, 3.0 * sigma) {
            let (weight, noise) =
                (pattern((stretch.channels[row] - centre) / sigma), self.means[row].max(MIN_VARIANCE));
            sum += weight * (count - self.means[row]) / noise;
            variance += weight * weight / noise;
        }
        sum / variance.sqrt()
    }

    /// How far χ² is above what chance often gives.
    pub fn excess(&self) -> f64 {
        (self.chi_squared - self.dof as f64 - 2.0 * self.variance.sqrt()).max(0.0)
    }

    /// How many times its Poisson variance a peak-like pattern in the residuals has. Uneven channel widths
    /// spread their excess over every row, but a wrong shape puts all of it in a few such patterns.
    pub fn dispersion(&self, stretch: &Stretch) -> f64 {
        let n_patterns = (stretch.half_width() / stretch.resolution.sigma(stretch.middle())).max(3.0);
        let rough = ((self.roughness - 1.0) * self.dof as f64).clamp(0.0, self.excess());
        1.0 + rough / self.dof as f64 + (self.excess() - rough) / n_patterns
    }

    pub fn fits_badly(&self) -> bool {
        let scale = 2.0 * self.dof as f64 / self.variance;
        chi_squared_tail(self.chi_squared * scale, self.dof as f64 * scale) < 0.001
    }

    /// The best fit and its background at each channel.
    pub fn curves(&self, first: usize, last: usize, stretch: &Stretch) -> (Vec<f64>, Vec<f64>) {
        let (model, grid) =
            (self.local.model(), (first..=last).map(|channel| channel as f64).collect::<Vec<_>>());
        let parameters = &self.local.values[..model.parts.parameters.len()];
        let column = model.parts.columns.iter().position(|column| column.name == "channel");
        let on_grid = || {
            let (observations, column) = (model.observations().next()?, column?);
            let curve = observations.curve_on_grid(column, &grid)?.run(parameters).to_vec();
            let mut background = curve.clone();
            for (name, mut machine) in observations.components_on_grid(column, &grid) {
                if name.starts_with("peak") {
                    background
                        .iter_mut()
                        .zip(machine.run(parameters))
                        .for_each(|(level, peak)| *level -= peak);
                }
            }
            Some([curve, background])
        };
        // A flat background alone does not depend on the channel.
        let curves = on_grid().unwrap_or_else(|| [0; 2].map(|_| vec![self.means[0]; grid.len()]));
        curves.map(|curve| curve.iter().map(|mean| mean / stretch.group as f64).collect()).into()
    }
}
