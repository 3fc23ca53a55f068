//! The log likelihood along one parameter or over two, quickly enough to follow a drag.

use crate::math::dot;
use crate::model::engine::Machine;
use crate::model::{Model, Residuals};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// Roughly the nanoseconds that one line or one surface should take, and the most that it may.
const BUDGET: f64 = 4e6;
const LIMIT: f64 = 2.5e7;
/// A likelihood with steps has features far narrower than a smooth one.
const MAX_POINTS: [f64; 2] = [500.0, 4000.0];
const MIN_POINTS: f64 = 24.0;
const MAX_SIDE: f64 = 72.0;
const MIN_SIDE: f64 = 8.0;
const N_REFIT_STEPS: usize = 40;

/// A parameter, by position, and the range that it runs over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    pub parameter: usize,
    pub range: (f64, f64),
}

impl Sweep {
    fn at(&self, share: f64) -> f64 {
        self.range.0 + share * (self.range.1 - self.range.0)
    }
}

/// A line through the likelihood. NaN stands where the data are impossible.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

impl Section {
    /// The place and the height of the highest point.
    pub fn peak(&self) -> (f64, f64) {
        let higher = |best: (f64, f64), (&x, &y): (&f64, &f64)| if y > best.1 { (x, y) } else { best };
        self.x.iter().zip(&self.y).fold((f64::NAN, f64::NEG_INFINITY), higher)
    }
}

pub struct Landscape {
    model: Rc<Model>,
    machine: RefCell<Machine>,
    residuals: OnceCell<Result<RefCell<Residuals>, String>>,
}

impl Landscape {
    pub fn new(model: Rc<Model>) -> Self {
        Self { machine: RefCell::new(model.likelihood_machine()), model, residuals: OnceCell::new() }
    }

    /// NaN where the data are impossible.
    pub fn log_likelihood(&self, values: &[f64]) -> f64 {
        Some(self.machine.borrow_mut().run(values)[0]).filter(|found| found.is_finite()).unwrap_or(f64::NAN)
    }

    /// The sum of the squared residuals of the data, and their number less that of the parameters.
    pub fn chi_squared(&self, values: &[f64]) -> Result<(f64, f64), String> {
        let mut residuals = self.residuals()?.borrow_mut();
        let (n_data, n_fitted) = (residuals.n_data, residuals.fitted.len());
        Ok((squared(&residuals.values(values)[..n_data]), n_data as f64 - n_fitted as f64))
    }

    fn residuals(&self) -> Result<&RefCell<Residuals>, String> {
        let made = self.residuals.get_or_init(|| Residuals::new(&self.model).map(RefCell::new));
        made.as_ref().map_err(|reason| format!("Least squares does not suit this model: {reason}."))
    }

    /// The other parameters keep their `values`, but those in `refitted` are moved to their best at each point.
    pub fn section(&self, values: &[f64], sweep: Sweep, refitted: &[usize]) -> Result<Section, String> {
        let residuals = (!refitted.is_empty()).then(|| self.residuals()).transpose()?;
        let effort = if refitted.is_empty() { 1.0 } else { 10.0 * values.len() as f64 };
        let most = MAX_POINTS[usize::from(self.model.has_steps())];
        let n = self.affordable(effort, MIN_POINTS)?.min(most).round();
        let x: Vec<f64> = (0..=n as usize).map(|idx| sweep.at(idx as f64 / n)).collect();
        let mut point = values.to_vec();
        let height = |&x: &f64| {
            point.copy_from_slice(values);
            point[sweep.parameter] = x;
            residuals.iter().for_each(|residuals| refit(&mut residuals.borrow_mut(), &mut point, refitted));
            self.log_likelihood(&point)
        };
        Ok(Section { y: x.iter().map(height).collect(), x })
    }

    /// The values at the centres of a square grid of cells, by rows from the lowest of both parameters.
    pub fn surface(&self, values: &[f64], [across, up]: [Sweep; 2]) -> Result<Vec<f64>, String> {
        let side = self.affordable(1.0, MIN_SIDE * MIN_SIDE)?.sqrt().min(MAX_SIDE) as usize;
        let mut point = values.to_vec();
        let height = |idx: usize| {
            point[across.parameter] = across.at(((idx % side) as f64 + 0.5) / side as f64);
            point[up.parameter] = up.at(((idx / side) as f64 + 0.5) / side as f64);
            self.log_likelihood(&point)
        };
        Ok((0..side * side).map(height).collect())
    }

    /// The number of points to take, if each costs `effort` evaluations.
    fn affordable(&self, effort: f64, least: f64) -> Result<f64, String> {
        let cost = effort * self.machine.borrow().cost();
        if least * cost > LIMIT {
            return Err("This likelihood is too slow to scan as you drag. Use fewer rows.".to_owned());
        }
        Ok((BUDGET / cost).max(least))
    }
}

fn squared(values: &[f64]) -> f64 {
    dot(values, values)
}

/// Levenberg-Marquardt on some of the parameters. Each step is solved by Gram-Schmidt, which keeps the
/// samplers' linear algebra out of the page's download.
fn refit(residuals: &mut Residuals, point: &mut [f64], refitted: &[usize]) {
    let (n_rows, fitted) = (residuals.n_residuals, residuals.fitted.clone());
    let mut misses = residuals.values(point).to_vec();
    // The greatest length that each parameter's column has had, which sets the scale of its damping.
    let (mut scales, mut damping) = (vec![f64::MIN_POSITIVE; point.len()], 0.1);
    for _ in 0..N_REFIT_STEPS {
        let columns = residuals.jacobian(point).chunks(n_rows).zip(&fitted);
        // Each is a change of the residuals, then the damped step that makes it. They are at right angles.
        let mut basis: Vec<Vec<f64>> = Vec::new();
        let mut trial = point.to_vec();
        for (column, &parameter) in columns.filter(|(_, parameter)| refitted.contains(parameter)) {
            scales[parameter] = scales[parameter].max(squared(column).sqrt());
            let mut next: Vec<f64> = column.iter().map(|slope| slope / scales[parameter]).collect();
            next.extend((0..point.len()).map(|idx| damping * f64::from(idx == parameter)));
            for earlier in &basis {
                let share = dot(earlier, &next) / squared(earlier);
                next.iter_mut().zip(earlier).for_each(|(own, other)| *own -= share * other);
            }
            let share = dot(&misses, &next) / squared(&next) / damping;
            (0..point.len()).for_each(|idx| trial[idx] -= share * next[n_rows + idx] / scales[idx]);
            basis.push(next);
        }
        let new_misses = residuals.values(&trial);
        let gain = squared(&misses) - squared(new_misses);
        if gain > 0.0 {
            misses.copy_from_slice(new_misses);
            point.copy_from_slice(&trial);
        }
        if gain.abs() < 1e-4 {
            return;
        }
        damping *= if gain > 0.0 { 0.5 } else { 3.0 };
    }
}
