//! Oscillations in time, and resonances in frequency.

use super::curves::{FROM_ZERO, ON_A_LEVEL};
use super::scales::Scales;
use super::script::{Script, loguniform, number, rounded, uniform};
use super::{Curve, Shape, Template, Term, Writer};
use crate::math::stats::mean_and_sd;

const PERIODS: Option<&str> = Some("Periods");

pub static SINUSOID: Shape = Shape {
    backgrounds: ON_A_LEVEL,
    range: PERIODS,
    ..Shape::new("sinusoid", "Sinusoid", Writer::Curve(sinusoid))
};
pub static DAMPED: Shape = Shape {
    backgrounds: ON_A_LEVEL,
    range: PERIODS,
    ..Shape::new("damped", "Damped oscillation", Writer::Curve(damped))
};
pub static RESONANCE: Shape =
    resonance("resonance", "Resonance, band-pass amplitude", |script, template, scales| {
        resonator(script, template, scales, "at resonance", |x, f0, q| {
            format!("sqrt(1 + {q}^2 * ({x} / {f0} - {f0} / {x})^2)")
        })
    });
pub static RESONANCE_POWER: Shape =
    resonance("resonance-power", "Resonance, band-pass power", |script, template, scales| {
        resonator(script, template, scales, "at resonance", |x, f0, q| {
            format!("(1 + {q}^2 * ({x} / {f0} - {f0} / {x})^2)")
        })
    });
pub static DRIVEN: Shape = resonance("driven", "Resonance, driven oscillator", |script, template, scales| {
    resonator(script, template, scales, "at the natural frequency", |x, f0, q| {
        format!("sqrt({q}^2 * (1 - ({x} / {f0})^2)^2 + ({x} / {f0})^2)")
    })
});

const fn resonance(name: &'static str, title: &'static str, curve: Curve) -> Shape {
    Shape { backgrounds: FROM_ZERO, ..Shape::new(name, title, Writer::Curve(curve)) }
}

fn sinusoid(script: &mut Script, template: &Template, scales: &Scales) -> Result<Vec<Term>, String> {
    let comment = format!("half the swing{}", script.in_y);
    let amplitude = script.parameter("amplitude", &uniform(0.0, 2.0 * scales.height), &comment);
    let wave = wave(script, template, scales, scales.middle())?;
    Ok(vec![("wave".to_owned(), format!("{amplitude} * {wave}"))])
}

fn damped(script: &mut Script, template: &Template, scales: &Scales) -> Result<Vec<Term>, String> {
    let comment = format!("at {} = {}{}", template.x, number(scales.x.0), script.in_y);
    let amplitude = script.parameter("amplitude", &uniform(0.0, 3.0 * scales.height), &comment);
    let comment = format!("time to fall by 1/e{}", script.in_x);
    let tau = script.parameter("tau", &loguniform(scales.spacing, 100.0 * scales.width), &comment);
    let wave = wave(script, template, scales, scales.x.0)?;
    Ok(vec![(
        "wave".to_owned(),
        format!("{amplitude} * exp(-{} / {tau}) * {wave}", script.x_from(scales.x.0)),
    )])
}

/// A cosine whose phase is that at `origin`.
fn wave(script: &mut Script, template: &Template, scales: &Scales, origin: f64) -> Result<String, String> {
    let (shortest, longest) = (shortest_period(scales), 4.0 * scales.width);
    // Rounding down could let in the alias of a period near the limit.
    let shortest = template.range[0].unwrap_or(rounded(shortest * (1.0 - 1e-9), shortest / 10.0, f64::ceil));
    let longest = template.range[1].unwrap_or(rounded(longest, longest, f64::ceil).max(10.0 * shortest));
    if !(0.0 < shortest && shortest < longest) {
        return Err(format!("The periods must be above 0, and run upwards from {}.", number(shortest)));
    }
    let prior = format!("loguniform({}, {})", number(shortest), number(longest));
    let period = script.parameter("period", &prior, &format!("of one cycle{}", script.in_x));
    let comment = format!("at {} = {}, in rad", template.x, number(origin));
    let phase = script.parameter("phase", "uniform(0, 2 * pi) periodic", &comment);
    Ok(format!("cos(2 * pi * {} / {period} + {phase})", script.x_from(origin)))
}

/// Two samples a cycle, unless the data change too smoothly for so short a period. A sinusoid's
/// steps from row to row give its period away, and noise only makes that seem shorter.
fn shortest_period(scales: &Scales) -> f64 {
    let y: Vec<f64> = scales.points.iter().map(|point| point[1]).collect();
    let steps: Vec<f64> = y.array_windows().map(|&[a, b]| b - a).collect();
    let apparent =
        std::f64::consts::TAU * scales.spacing * mean_and_sd(&y, None).1 / mean_and_sd(&steps, None).1;
    (apparent / 10.0).min(scales.width / 200.0).max(2.0 * scales.spacing)
}

/// A height over a `divisor`, which is given the names of x, the resonant frequency and the quality factor.
fn resonator(
    script: &mut Script,
    template: &Template,
    scales: &Scales,
    height_at: &str,
    divisor: fn(&str, &str, &str) -> String,
) -> Result<Vec<Term>, String> {
    let (first, last) = scales.x;
    if first < 0.0 || last == 0.0 {
        return Err(format!("A resonance needs `{}` to be a frequency above 0.", template.x));
    }
    let height = script.parameter(
        "height",
        &uniform(0.0, 3.0 * scales.reach()),
        &format!("{height_at}{}", script.in_y),
    );
    let prior = match first > 2.0 * scales.width {
        true => uniform(first - scales.width, last + scales.width),
        false => loguniform(if first > 0.0 { first } else { scales.spacing } / 2.0, 2.0 * last),
    };
    let f0 = script.parameter("f0", &prior, &format!("resonant frequency{}", script.in_x));
    let q = script.parameter("Q", &loguniform(0.05, 10.0 * last / scales.spacing), "quality factor");
    script.derive("bandwidth", &format!("{f0} / {q}"), &script.in_x.clone());
    Ok(vec![("response".to_owned(), format!("{height} / {}", divisor(&script.x, &f0, &q)))])
}
