//! Levenberg-Marquardt on a model's residuals, through the `levenberg-marquardt` port of MINPACK.

use crate::model::{Residuals, Tally};
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};
use std::cell::{Cell, RefCell};

/// Stands in for an undefined residual, so that the step is refused and the search goes on.
const HUGE: f64 = 1e100;

struct Problem<'a> {
    residuals: RefCell<&'a mut Residuals>,
    parameters: Vec<f64>,
    n_evaluations: Cell<u64>,
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Problem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        self.residuals
            .borrow()
            .fitted
            .iter()
            .zip(values)
            .for_each(|(&idx, &value)| self.parameters[idx] = value);
    }

    fn params(&self) -> DVector<f64> {
        DVector::from_vec(self.residuals.borrow().fitted.iter().map(|&idx| self.parameters[idx]).collect())
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        self.n_evaluations.update(|count| count + 1);
        let values = DVector::from_column_slice(self.residuals.borrow_mut().values(&self.parameters));
        Some(values.map(|value| if value.abs() < HUGE { value } else { HUGE }))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        self.n_evaluations.update(|count| count + 1);
        Some(jacobian(&mut self.residuals.borrow_mut(), &self.parameters))
    }
}

pub fn jacobian(residuals: &mut Residuals, parameters: &[f64]) -> DMatrix<f64> {
    DMatrix::from_column_slice(residuals.n_residuals, residuals.fitted.len(), residuals.jacobian(parameters))
}

/// The parameters at the minimum nearest `start`, and whether the search converged. `patience` is
/// the evaluations allowed for each parameter.
pub fn minimise(
    residuals: &mut Residuals,
    start: &[f64],
    patience: usize,
    tally: &Cell<Tally>,
) -> (Vec<f64>, bool) {
    let problem = Problem {
        residuals: RefCell::new(residuals),
        parameters: start.to_vec(),
        n_evaluations: Cell::new(0),
    };
    // A short first step keeps a poor start from leaping onto a plateau where the model ignores a parameter.
    let solver = LevenbergMarquardt::new()
        .with_ftol(1e-15)
        .with_xtol(1e-15)
        .with_stepbound(1.0)
        .with_patience(patience);
    let (problem, report) = solver.minimize(problem);
    tally.update(|tally| Tally { evaluations: tally.evaluations + problem.n_evaluations.get(), ..tally });
    let is_at_resolution =
        matches!(report.termination, levenberg_marquardt::TerminationReason::NoImprovementPossible(_));
    (
        problem.parameters,
        (report.termination.was_successful() || is_at_resolution) && report.objective_function < HUGE,
    )
}
