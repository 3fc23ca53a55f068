//! The ways in which N42 gives energies, and which calibration belongs to a spectrum.

use std::collections::BTreeMap;

use super::words;
use crate::data::spectrum::scale::{MAX_CORRECTIONS, MAX_TERMS};
use crate::data::spectrum::xml::Element;
use crate::data::spectrum::{MAX_CHANNELS, Scale, text};

/// A calibration before the number of channels is known.
#[derive(Clone)]
pub struct Law {
    scale: Scale,
    /// Whether the polynomial is in the fraction of the full range, and not in the channel.
    is_fractional: bool,
}

/// Those that stand outside any spectrum.
#[derive(Default)]
pub struct Calibrations<'a> {
    by_id: BTreeMap<&'a str, Law>,
    by_detector: BTreeMap<&'a str, Law>,
    /// The deviation pairs of 2006, by detector.
    corrections: BTreeMap<&'a str, Vec<[f64; 2]>>,
}

impl<'a> Calibrations<'a> {
    pub fn of(document: &'a Element) -> Self {
        let mut all = Self::default();
        document.walk(&mut |parent| {
            for element in parent.children.iter().filter(|_| parent.name != "Spectrum") {
                let detector = element.attribute("Detector");
                if let Some(law) = Law::read(element) {
                    all.by_detector.entry(detector).or_insert_with(|| law.clone());
                    all.by_id.entry(element.attribute("id")).or_insert(law);
                } else if element.name == "NonlinearityCorrection" {
                    all.corrections.insert(detector, deviations(element));
                }
            }
        });
        all
    }

    /// Its own, the one that it cites, its detector's, or the only one in the file.
    pub fn for_spectrum(&self, spectrum: &Element, detector: &str) -> Option<Law> {
        let (id, ids) =
            (spectrum.attribute("energyCalibrationReference"), spectrum.attribute("CalibrationIDs"));
        let shared = || {
            let cited = [id].into_iter().chain(words(ids)).filter(|id| !id.is_empty());
            (cited.filter_map(|id| self.by_id.get(id)).next())
                .or_else(|| self.by_detector.get(detector).filter(|_| !detector.is_empty()))
                .or_else(|| self.by_detector.get("").filter(|_| self.by_id.len() == 1 && id.is_empty()))
        };
        let mut law = spectrum.children.iter().find_map(Law::read).or_else(|| shared().cloned())?;
        if law.scale.corrections.is_empty() {
            let shared = || self.corrections.get(detector).or(self.corrections.get("")).cloned();
            let own = spectrum.at(&["NonlinearityCorrection"]).map(deviations);
            law.scale.corrections = own.or_else(shared).unwrap_or_default();
        }
        Some(law)
    }
}

impl Law {
    fn read(element: &Element) -> Option<Self> {
        let kind = element.attribute("Type");
        let law = match element.name.as_str() {
            "EnergyCalibration" => Self { scale: of_2012(element)?, is_fractional: false },
            "Calibration" if kind.is_empty() || kind.eq_ignore_ascii_case("Energy") => of_2006(element)?,
            _ => return None,
        };
        Some(law).filter(|law| law.scale.coefficients.len() <= MAX_TERMS)
    }

    pub fn scale(&self, n_channels: usize) -> Option<Scale> {
        let mut scale = self.scale.clone();
        if !self.is_fractional {
            return Some(scale);
        }
        let n = n_channels as f64;
        // A fifth coefficient is no power of the fraction x, but multiplies 1 / (1 + 60 x).
        let low = scale.coefficients.drain(scale.coefficients.len().min(4)..).next().unwrap_or(0.0);
        scale.coefficients.iter_mut().zip(0..).for_each(|(term, power)| *term /= n.powi(power));
        if low == 0.0 {
            return Some(scale);
        }
        let point =
            |channel| [channel, scale.corrected(scale.plain(channel) + low / (1.0 + 60.0 * channel / n))];
        Scale::tabulated(&(0..n_channels).map(|channel| point(channel as f64)).collect::<Vec<_>>())
    }
}

fn of_2012(element: &Element) -> Option<Scale> {
    let list = |name| element.text_at(&[name]).map(numbers);
    let Some(coefficients) = list("CoefficientValues") else {
        return from_edges(&list("EnergyBoundaryValues")?);
    };
    let [energies, shifts] =
        ["EnergyValues", "EnergyDeviationValues"].map(|name| list(name).unwrap_or_default());
    Some(Scale { coefficients, corrections: corrections(energies.into_iter().zip(shifts).collect()) })
}

fn of_2006(element: &Element) -> Option<Law> {
    let unit = text::kev_per_unit(element.attribute("EnergyUnits"));
    let law = |scale: Scale, is_fractional| Law { scale: scale.times(unit), is_fractional };
    let Some(equation) = element.at(&["Equation"]) else {
        // Each coordinate may be followed by its uncertainty.
        let coordinate = |point: &Element, axis| numbers(point.text_at(&[axis])?).first().copied();
        let point = |point| Some([coordinate(point, "X")?, coordinate(point, "Y")?]);
        let points: Vec<_> = element.at(&["ArrayXY"])?.all("PointXY").filter_map(point).collect();
        return Some(law(Scale::tabulated(&points).or_else(|| Scale::through(&points))?, false));
    };
    let values = numbers(equation.text_at(&["Coefficients"])?);
    let model = [equation.attribute("Model"), equation.attribute("Form")].join(" ").to_ascii_lowercase();
    match model.split(' ').next()? {
        "" | "polynomial" => Some(law(Scale::polynomial(values), false)),
        "fullrangefraction" => Some(law(Scale::polynomial(values), true)),
        _ if model.contains("edge") => Some(law(from_edges(&values)?, false)),
        _ => None,
    }
}

/// A word that is not a number spoils the calibration, which is then reported.
fn numbers(list: &str) -> Vec<f64> {
    words(list).take(MAX_CHANNELS + 1).map(|word| word.parse().unwrap_or(f64::NAN)).collect()
}

/// A channel's lower edge lies half a channel below its centre.
fn from_edges(edges: &[f64]) -> Option<Scale> {
    Scale::tabulated(
        &edges.iter().zip(0..).map(|(&edge, idx)| [f64::from(idx) - 0.5, edge]).collect::<Vec<_>>(),
    )
}

fn deviations(element: &Element) -> Vec<[f64; 2]> {
    let pair =
        |deviation: &Element| numbers(&deviation.text).first_chunk().map(|&[energy, shift]| (energy, shift));
    corrections(element.all("Deviation").filter_map(pair).collect())
}

/// A deviation pair is a true energy, and how far below it the polynomial falls.
fn corrections(pairs: Vec<(f64, f64)>) -> Vec<[f64; 2]> {
    if pairs.iter().all(|&(_, shift)| shift == 0.0) {
        return Vec::new();
    }
    let mut knots: Vec<[f64; 2]> = Vec::new();
    for (energy, shift) in pairs.iter().step_by(pairs.len().div_ceil(MAX_CORRECTIONS)) {
        knots.insert(knots.partition_point(|knot| knot[0] < energy - shift), [energy - shift, *shift]);
    }
    knots
}
