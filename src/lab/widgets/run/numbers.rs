//! What a fit found, as the named numbers that questions can use.

use crate::analysis::coverage::ellipse_share;
use crate::infer::Details;
use crate::lab::Numbers;
use crate::math::dot;
use crate::math::stats::{extent, mean_and_sd};
use crate::project::explore::Dial;
use crate::project::{Findings, Gallery, Report};

/// The numbers of each quantity, as in `w.mean`.
pub const OF_QUANTITY: [&str; 7] = ["mean", "sd", "median", "best", "ess", "r_hat", "tau"];
/// The numbers of the whole fit that need no draws.
pub const OF_FIT: [&str; 11] = [
    "log_evidence",
    "log_evidence_error",
    "log_likelihood",
    "chi_squared",
    "dof",
    "reduced_chi_squared",
    "q",
    "n_modes",
    "acceptance",
    "n_stuck",
    "n_cycles",
];
/// A lighter mode is not counted.
const LEAST_MODE: f64 = 0.01;
/// With more, there are too many pairs to store.
const MAX_CORRELATED: usize = 10;

/// Those that the method does not give are left out.
pub fn numbers(Report { findings, gallery }: &Report) -> Numbers {
    let mut numbers = Numbers::new();
    let mut add = |name: String, value: Option<f64>| {
        if let Some(value) = value.filter(|value| value.is_finite()) {
            numbers.insert(name, value);
        }
    };
    for (name, value) in OF_FIT.iter().zip(of_fit(findings)) {
        add((*name).to_owned(), value);
    }
    for (idx, quantity) in findings.names.iter().enumerate() {
        for (name, value) in OF_QUANTITY.iter().zip(of_quantity(findings, idx)) {
            add(format!("{quantity}.{name}"), value);
        }
        let ends = gallery.iter().flat_map(|gallery| extremes(&gallery.draws.columns[idx]));
        for (name, value) in ["min", "max"].iter().zip(ends) {
            add(format!("{quantity}.{name}"), Some(value));
        }
    }
    let parameters = &findings.names[..findings.n_parameters];
    if let Some(gallery) = gallery
        && let Some((values, covariance)) = &gallery.least_squares
    {
        add("coverage".to_owned(), ellipse_share(&gallery.shown, values, covariance));
        for (idx, name) in parameters.iter().enumerate() {
            add(format!("{name}.least_squares"), Some(values[idx]));
            add(format!("{name}.least_squares_error"), Some(covariance[idx][idx].sqrt()));
        }
    }
    if parameters.len() <= MAX_CORRELATED {
        for (first, row) in parameters.iter().zip(correlations(findings, gallery.as_ref())) {
            for (second, value) in parameters.iter().zip(row).filter(|found| found.0 != first) {
                add(format!("{first}.{second}.correlation"), Some(value));
            }
        }
    }
    numbers
}

fn of_fit(findings: &Findings) -> [Option<f64>; OF_FIT.len()] {
    let (fit, rates) = (findings.details.least_squares.as_ref(), &findings.details.acceptance);
    let n_stuck = rates.iter().filter(|&&rate| rate < Details::STUCK_ACCEPTANCE).count();
    [
        findings.evidence.map(|evidence| evidence.value),
        findings.evidence.map(|evidence| evidence.error),
        findings.peak.as_ref().map(|peak| peak.log_likelihood),
        fit.map(|fit| fit.chi_squared),
        fit.map(|fit| fit.degrees_of_freedom as f64),
        fit.map(|fit| fit.chi_squared / fit.degrees_of_freedom as f64),
        fit.and_then(|fit| fit.q),
        (!findings.modes.is_empty()).then_some(n_modes(findings) as f64),
        Some(rates.iter().sum::<f64>() / rates.len() as f64),
        (!rates.is_empty()).then_some(n_stuck as f64),
        Some(findings.details.tuning.len() as f64).filter(|&n_cycles| n_cycles > 0.0),
    ]
}

/// The least and the greatest. A draw that is undefined makes both so.
pub fn extremes(draws: &[f64]) -> [f64; 2] {
    if draws.iter().any(|draw| draw.is_nan()) { [f64::NAN; 2] } else { extent(draws).into() }
}

/// With so many significant digits, zeros included, so that a value can be seen not to change.
pub fn to_digits(value: f64, digits: usize) -> String {
    let text = match Dial::brief(value, digits).abs() {
        size @ 1e-4..1e6 => {
            format!("{value:.*}", (digits as f64 - 1.0 - size.log10().floor()).max(0.0) as usize)
        }
        0.0 => "0".to_owned(),
        ..=f64::MAX => format!("{value:.*e}", digits - 1),
        _ => "undefined".to_owned(),
    };
    text.replace('-', "−")
}

pub fn n_modes(findings: &Findings) -> usize {
    findings.modes.iter().filter(|mode| mode.probability >= LEAST_MODE).count()
}

fn of_quantity(findings: &Findings, idx: usize) -> [Option<f64>; OF_QUANTITY.len()] {
    let statistic = findings.shown.get(idx);
    let spread = statistic.and_then(|statistic| statistic.spread.as_ref());
    let mixing = statistic.and_then(|statistic| statistic.mixing.as_ref());
    [
        statistic.map(|statistic| statistic.mean),
        statistic.map(|statistic| statistic.sd),
        spread.map(|spread| spread.quantiles[2]),
        findings.peak.as_ref().map(|peak| peak.values[idx]),
        spread.map(|spread| spread.ess),
        mixing.map(|mixing| mixing.r_hat),
        mixing.map(|mixing| mixing.autocorrelation_time),
    ]
}

/// Of the parameters, by least squares or else from the draws. It is empty if there are neither.
pub fn correlations(findings: &Findings, gallery: Option<&Gallery>) -> Vec<Vec<f64>> {
    let (None, Some(gallery)) = (&findings.details.least_squares, gallery) else {
        return findings.details.least_squares.iter().flat_map(|fit| fit.correlation.clone()).collect();
    };
    let unit = |axis: usize| {
        let column: Vec<f64> = gallery.shown.column(axis).collect();
        let mean = mean_and_sd(&column, None).0;
        let centred: Vec<f64> = column.iter().map(|value| value - mean).collect();
        let length = dot(&centred, &centred).sqrt();
        centred.iter().map(|value| value / length).collect()
    };
    let units: Vec<Vec<f64>> = (0..findings.n_parameters).map(unit).collect();
    units.iter().map(|first| units.iter().map(|second| dot(first, second)).collect()).collect()
}
