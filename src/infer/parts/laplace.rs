//! A Gaussian that follows the posterior's curvature at a point, which need not be a maximum.

use crate::math::Gaussian;
use crate::model::Target;
use nalgebra::DMatrix;

pub fn around(target: &mut Target, point: &[f64]) -> Gaussian {
    let widths: Vec<f64> = (0..point.len()).map(|axis| width(target, point, axis)).collect();
    let curved = if target.model.has_steps() { None } else { covariance(target, point, &widths) };
    curved.map_or_else(
        || Gaussian::diagonal(point.to_vec(), &widths),
        |covariance| Gaussian::new(point.to_vec(), covariance),
    )
}

/// How far along an axis the log posterior takes to bend by about one half.
fn width(target: &mut Target, point: &[f64], axis: usize) -> f64 {
    let (centre, mut u) = (target.density(point), point.to_vec());
    let (mut too_short, mut too_long, mut h): (f64, f64, f64) = (0.0, f64::INFINITY, 0.01);
    for _ in 0..30 {
        let mut fall = |offset: f64| {
            u[axis] = point[axis] + offset;
            -target.density(&u).log_ratio(centre, 1.0)
        };
        let bend = (fall(h) + fall(-h)).abs();
        if (0.3..3.0).contains(&bend) || too_long < 1.5 * too_short || bend < 1.0 && h >= 3.0 {
            break;
        }
        if bend < 1.0 {
            too_short = h
        } else {
            too_long = h
        }
        let guess = (h / bend.sqrt()).clamp(h / 1000.0, h * 30.0).min(3.0);
        h = if guess > too_short && guess < too_long {
            guess
        } else {
            (too_short.max(h / 100.0) * too_long.min(3.0)).sqrt()
        };
    }
    h
}

/// The inverse of the Hessian, with each eigenvalue taken by its magnitude and no direction left
/// wider than a prior. It works in units of `widths`, where the matrix is well scaled.
fn covariance(target: &mut Target, point: &[f64], widths: &[f64]) -> Option<DMatrix<f64>> {
    const STEP: f64 = 0.05;
    let dim = point.len();
    let (mut hessian, mut gradient) = (DMatrix::<f64>::zeros(dim, dim), vec![0.0; dim]);
    for (axis, sign) in (0..dim).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let mut u = point.to_vec();
        u[axis] += sign * STEP * widths[axis];
        target.gradient(&u, &mut gradient).is_possible().then_some(())?;
        (0..dim).for_each(|row| hessian[(row, axis)] -= sign * gradient[row] * widths[row] / (2.0 * STEP));
    }
    hessian.iter().all(|entry| entry.is_finite()).then_some(())?;
    let eigen = ((&hessian + hessian.transpose()) / 2.0).try_symmetric_eigen(1e-14, 100 * dim)?;
    let mut covariance = DMatrix::zeros(dim, dim);
    for (value, direction) in eigen.eigenvalues.iter().zip(eigen.eigenvectors.column_iter()) {
        let direction = direction.component_mul(&nalgebra::DVector::from_column_slice(widths));
        covariance.ger(1.0 / value.abs().max(direction.norm_squared()), &direction, &direction, 1.0);
    }
    Some(covariance)
}
