//! A calibration fitted to peaks of known energy.

use super::{Anchor, Calibration};
use crate::data::spectrum::Scale;
use crate::math::polynomial::{self, Fit, Point};
use crate::math::special::chi_squared_tail;
use crate::math::stats::significant;

/// In keV. Few of the library's energies are known worse than this.
const LINE_SD: f64 = 0.005;
/// Where one line must do, channel 0 is taken as 0 keV within this share of the spectrum's range.
const OFFSET_SD: f64 = 0.02;

#[derive(Debug, Clone, PartialEq)]
pub struct Fitted {
    pub calibration: Calibration,
    /// For each anchor, the calibration's energy minus the known one, in keV.
    pub residuals: Vec<f64>,
    /// Sentences on how far to trust it.
    pub notes: Vec<String>,
}

/// A polynomial, and the scatter in keV that its points have beyond their errors.
struct Curve {
    fit: Fit,
    scatter: f64,
}

impl Calibration {
    /// With no degree given it is a line, or a parabola if four or more anchors clearly bend.
    pub fn fit(anchors: &[Anchor], degree: Option<usize>, n_channels: usize) -> Result<Fitted, String> {
        let n_needed = degree.map_or(1, |degree| if degree == 1 { 1 } else { degree + 1 });
        if degree.is_some_and(|degree| !(1..=3).contains(&degree)) {
            return Err("A calibration is of degree 1, 2 or 3.".to_owned());
        }
        if anchors.len() < n_needed {
            let peaks = if n_needed == 1 { "a peak".to_owned() } else { format!("{n_needed} peaks") };
            return Err(format!("Match at least {peaks} with known lines."));
        }
        let points = points(anchors, n_channels);
        let curve = points.and_then(|points| match degree {
            Some(degree) => Curve::new(&points, degree),
            None => Curve::warranted(&points, n_channels),
        });
        let Curve { mut fit, scatter } = curve.ok_or("The matched peaks must lie at different channels.")?;
        // Any other peak strays from the curve as much as the anchors do.
        fit.covariance[0] += scatter * scatter;
        let n_terms = fit.coefficients.len();
        let calibration = Self { scale: Scale::polynomial(fit.coefficients), covariance: fit.covariance };
        if !calibration.scale.rises(n_channels) {
            return Err(
                "These matches do not give energies that rise with the channel. Check each line, or \
                        choose a straight calibration."
                    .to_owned(),
            );
        }
        let residuals =
            anchors.iter().map(|anchor| calibration.energy(anchor.channel) - anchor.energy).collect();
        Ok(Fitted {
            calibration,
            residuals,
            notes: note(anchors.len(), n_terms, scatter).into_iter().collect(),
        })
    }
}

/// The anchors, with their errors in keV.
fn points(anchors: &[Anchor], n_channels: usize) -> Option<Vec<Point>> {
    let point = |anchor: &Anchor, sd| Point { x: anchor.channel, y: anchor.energy, sd };
    let mut points: Vec<Point> = anchors.iter().map(|anchor| point(anchor, 1.0)).collect();
    if let [only] = anchors {
        let range = only.energy / only.channel * n_channels as f64;
        points.push(Point { x: 0.0, y: 0.0, sd: OFFSET_SD * range });
    }
    let slope = polynomial::fit(&points, 1)?.coefficients[1];
    for (point, anchor) in points.iter_mut().zip(anchors) {
        point.sd = LINE_SD.hypot(slope * anchor.channel_sd);
    }
    Some(points)
}

fn note(n_anchors: usize, n_terms: usize, scatter: f64) -> Option<String> {
    if n_anchors == 1 {
        Some("With one line, channel 0 is taken as 0 keV. Energies far from that line are rough.".to_owned())
    } else if n_anchors == n_terms {
        Some(format!(
            "{n_anchors} lines fix this calibration exactly, so nothing tests it. Its uncertainty leaves out any \
             bend in the detector's response."
        ))
    } else {
        (scatter > 0.0).then(|| {
            format!(
                "The lines scatter about the calibration by {} keV more than their errors allow. That is \
                 included in each energy's uncertainty.",
                significant(scatter, 2)
            )
        })
    }
}

impl Curve {
    /// The scatter brings chi-squared down to its degrees of freedom, as in Paule and Mandel's method.
    fn new(points: &[Point], degree: usize) -> Option<Self> {
        let with = |scatter: f64| {
            let widened: Vec<Point> =
                points.iter().map(|&p| Point { sd: p.sd.hypot(scatter), ..p }).collect();
            polynomial::fit(&widened, degree).map(|fit| Self { fit, scatter })
        };
        let (plain, dof) = (with(0.0)?, (points.len() - degree - 1) as f64);
        if dof == 0.0 || plain.fit.chi_squared <= dof {
            return Some(plain);
        }
        let misses = points.iter().map(|p| (p.y - polynomial::value(&plain.fit.coefficients, p.x)).powi(2));
        let (mut low, mut high) = (0.0, (misses.sum::<f64>() / dof).sqrt());
        for _ in 0..30 {
            let middle = 0.5 * (low + high);
            *(if with(middle)?.fit.chi_squared > dof { &mut low } else { &mut high }) = middle;
        }
        // A scatter that is judged from few points is widened by Student's t at 68%.
        with(high * (1.0 + 1.0 / (2.0 * dof) + 1.0 / (3.0 * dof * dof)))
    }

    fn warranted(points: &[Point], n_channels: usize) -> Option<Self> {
        const SIGNIFICANCE: f64 = 0.05;
        let bends = |Self { fit, .. }: &Self| {
            chi_squared_tail(fit.coefficients[2].powi(2) / fit.covariance[8], 1.0) < SIGNIFICANCE
                && Scale::polynomial(fit.coefficients.clone()).rises(n_channels)
        };
        let parabola = if points.len() >= 4 { Self::new(points, 2) } else { None };
        parabola.filter(bends).or_else(|| Self::new(points, 1))
    }
}
