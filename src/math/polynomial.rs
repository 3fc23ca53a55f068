//! Polynomials, from the constant term upward, and their weighted least-squares fit.

#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub sd: f64,
}

#[derive(Debug, Clone)]
pub struct Fit {
    pub coefficients: Vec<f64>,
    /// Row by row, and not scaled by the scatter.
    pub covariance: Vec<f64>,
    pub chi_squared: f64,
}

pub fn value(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

/// The variance of the value at `x`, from the covariance of the coefficients.
pub fn variance(covariance: &[f64], x: f64) -> f64 {
    let rows = covariance.chunks(covariance.len().isqrt().max(1));
    rows.rev().fold(0.0, |sum, row| sum * x + value(row, x)).max(0.0)
}

/// `None` if too few of the points differ in `x`, or one is not finite.
///
/// It projects on polynomials that are orthogonal over the points, which needs no matrix and stays accurate
/// where the normal equations would not.
pub fn fit(points: &[Point], degree: usize) -> Option<Fit> {
    let n = degree + 1;
    let weighted = |term: &dyn Fn(&Point) -> f64| points.iter().map(|p| term(p) / (p.sd * p.sd)).sum::<f64>();
    let (mut coefficients, mut covariance) = (vec![0.0; n], vec![0.0; n * n]);
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for _ in 0..n {
        let mut next = basis.last().map_or(vec![1.0], |last| [&[0.0], &last[..]].concat());
        let size = weighted(&|p| value(&next, p.x).powi(2));
        for earlier in &basis {
            let overlap = weighted(&|p| value(&next, p.x) * value(earlier, p.x));
            next.iter_mut().zip(earlier).for_each(|(term, other)| *term -= overlap * other);
        }
        let remainder = Some(weighted(&|p| value(&next, p.x).powi(2))).filter(|&left| left > 1e-20 * size)?;
        next.iter_mut().for_each(|term| *term /= remainder.sqrt());
        let share = weighted(&|p| value(&next, p.x) * (p.y - value(&coefficients, p.x)));
        for (row, term) in next.iter().enumerate() {
            coefficients[row] += share * term;
            covariance[row * n..].iter_mut().zip(&next).for_each(|(entry, other)| *entry += term * other);
        }
        basis.push(next);
    }
    let chi_squared = weighted(&|p| (p.y - value(&coefficients, p.x)).powi(2));
    chi_squared.is_finite().then_some(Fit { coefficients, covariance, chi_squared })
}
