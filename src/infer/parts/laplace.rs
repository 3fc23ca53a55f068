//! A Gaussian that follows the posterior's curvature at a point, which need not be a maximum.

use crate::math::{Gaussian, dot};
use crate::model::Target;
use nalgebra::DMatrix;

pub fn around(target: &mut Target, point: &[f64]) -> Gaussian {
    let widths: Vec<f64> = (0..point.len()).map(|axis| width(target, point, axis)).collect();
    let axes = Gaussian::diagonal(point.to_vec(), &widths);
    let Some(first) = (!target.model.has_steps()).then(|| curved(target, &axes)).flatten() else {
        return axes;
    };
    if first.is_thin() { curved(target, &first).unwrap_or(first) } else { first }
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
/// wider than a prior. It works in the coordinates that `frame` whitens, where the matrix is well scaled.
fn curved(target: &mut Target, frame: &Gaussian) -> Option<Gaussian> {
    const STEP: f64 = 0.05;
    let (dim, origin) = (frame.dim(), vec![0.0; frame.dim()]);
    let (mut hessian, mut gradient) = (DMatrix::<f64>::zeros(dim, dim), origin.clone());
    for (axis, sign) in (0..dim).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let mut u = origin.clone();
        u[axis] = sign * STEP;
        frame.colour(&mut u, &frame.mean);
        target.gradient(&u, &mut gradient).is_possible().then_some(())?;
        frame.whiten_gradient(&mut gradient);
        (0..dim).for_each(|row| hessian[(row, axis)] -= sign * gradient[row] / (2.0 * STEP));
    }
    hessian.iter().all(|entry| entry.is_finite()).then_some(())?;
    let eigen = ((&hessian + hessian.transpose()) / 2.0).try_symmetric_eigen(1e-14, 100 * dim)?;
    let mut covariance = DMatrix::zeros(dim, dim);
    for (value, direction) in eigen.eigenvalues.iter().zip(eigen.eigenvectors.column_iter()) {
        let mut reach = direction.as_slice().to_vec();
        frame.colour(&mut reach, &origin);
        covariance.ger(1.0 / value.abs().max(dot(&reach, &reach)), &direction, &direction, 1.0);
    }
    Some(frame.composed(&Gaussian::new(origin, covariance)))
}
