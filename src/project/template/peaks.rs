//! Peaks on a background.

use super::curves::ON_A_LEVEL;
use super::scales::Scales;
use super::script::{Script, loguniform, uniform};
use super::{Background, Shape, Template, Term, Writer};

pub static GAUSSIAN: Shape = shape(
    "gaussian",
    "Gaussian peaks",
    Writer::Curve(|script, template, scales| {
        Ok(peaks(script, template, scales, &[("sigma", "sd")], |height, from, widths| {
            let sigma = &widths[0];
            [
                format!("{height} * exp(-{from}^2 / (2 * {sigma}^2))"),
                format!("{height} * {sigma} * sqrt(2 * pi)"),
            ]
        }))
    }),
);
pub static LORENTZIAN: Shape = shape(
    "lorentzian",
    "Lorentzian peaks",
    Writer::Curve(|script, template, scales| {
        Ok(peaks(script, template, scales, &[("gamma", "half width")], |height, from, widths| {
            let gamma = &widths[0];
            [format!("{height} / (1 + ({from} / {gamma})^2)"), format!("{height} * {gamma} * pi")]
        }))
    }),
);
pub static VOIGT: Shape = shape(
    "voigt",
    "Voigt peaks",
    Writer::Curve(|script, template, scales| {
        let widths = [("sigma", "Gaussian sd"), ("gamma", "Lorentzian half width")];
        Ok(peaks(script, template, scales, &widths, |height, from, widths| {
            let (from, widths) = (from.trim_matches(['(', ')']), widths.join(", "));
            let area = format!("{height} / voigt(0, {widths})");
            [format!("{area} * voigt({from}, {widths})"), area]
        }))
    }),
);

const fn shape(name: &'static str, title: &'static str, writer: Writer) -> Shape {
    Shape {
        count: Some(("Peaks", 1, 6)),
        backgrounds: ON_A_LEVEL,
        can_dip: true,
        ..Shape::new(name, title, writer)
    }
}

/// From the names of the height, of x less the centre and of the widths, gives a peak and its area.
type Profile = fn(&str, &str, &[String]) -> [String; 2];

/// The peaks all have the same priors, so that the fit can treat them as interchangeable.
fn peaks(
    script: &mut Script,
    template: &Template,
    scales: &Scales,
    widths: &[(&str, &str)],
    profile: Profile,
) -> Vec<Term> {
    let tallest = 2.0 * if template.background == Background::None { scales.reach() } else { scales.height };
    let heights = if template.has_dips { uniform(-tallest, 0.0) } else { uniform(0.0, tallest) };
    let (in_x, in_y) = (script.in_x.clone(), script.in_y.clone());
    let peak = |number: usize| {
        let suffix = if template.count == 1 { String::new() } else { number.to_string() };
        let mut parameter = |stem: &str, prior: &str, comment: String| {
            script.parameter(&format!("{stem}{suffix}"), prior, &comment)
        };
        let height = parameter("height", &heights, format!("over the rest{in_y}"));
        let centre =
            parameter("centre", &uniform(scales.x.0, scales.x.0 + scales.width), format!("position{in_x}"));
        // Either part of a Voigt profile may be far narrower than the whole.
        let prior = loguniform(scales.spacing / if widths.len() == 1 { 2.0 } else { 20.0 }, scales.width);
        let widths: Vec<String> = widths
            .iter()
            .map(|(stem, meaning)| parameter(stem, &prior, format!("{meaning}{in_x}")))
            .collect();
        let [formula, area] = profile(&height, &format!("({} - {centre})", script.x), &widths);
        script.derive(&format!("area{suffix}"), &area, &script.in_y_times_x(1));
        (format!("peak{suffix}"), formula)
    };
    (1..=template.count).map(peak).collect()
}
