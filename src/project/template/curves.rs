//! Backgrounds, and the shapes that rise or fall steadily.

use super::scales::Scales;
use super::script::{Script, loguniform, number, rounded, uniform};
use super::{Background, Shape, Template, Term, Writer};

pub const ON_A_LEVEL: &[Background] = &[Background::Flat, Background::Sloped, Background::None];
pub const FROM_ZERO: &[Background] = &[Background::None, Background::Flat];

pub static CONSTANT: Shape = Shape::new(
    "constant",
    "Constant",
    Writer::Curve(|script, template, scales| Ok(polynomial(script, template, scales, 0))),
);
pub static LINE: Shape = Shape::new(
    "line",
    "Straight line",
    Writer::Curve(|script, template, scales| Ok(polynomial(script, template, scales, 1))),
);
pub static POLYNOMIAL: Shape = Shape {
    count: Some(("Degree", 2, 8)),
    ..Shape::new(
        "polynomial",
        "Polynomial",
        Writer::Curve(|script, template, scales| Ok(polynomial(script, template, scales, template.count))),
    )
};
pub static DECAY: Shape =
    Shape { backgrounds: ON_A_LEVEL, ..Shape::new("decay", "Exponential decay", Writer::Curve(decay)) };
pub static POWER_LAW: Shape =
    Shape { backgrounds: FROM_ZERO, ..Shape::new("power-law", "Power law", Writer::Curve(power_law)) };

/// A constant term, or one for each group.
fn level(script: &mut Script, template: &Template, wanted: &str, prior: &str, comment: &str) -> String {
    match &template.group {
        Some(group) => {
            let index = format!("[{}]", script.column(group));
            script.vector("offset", &index, prior, &format!("one for each {group}{}", script.in_y))
        }
        None => script.parameter(wanted, prior, &format!("{comment}{}", script.in_y)),
    }
}

/// What the shape stands on. Offsets for groups need a level to be offsets of.
pub fn background(script: &mut Script, template: &Template, scales: &Scales) -> Vec<Term> {
    let is_wanted = template.background != Background::None || template.group.is_some();
    if template.shape.backgrounds.is_empty() || !is_wanted {
        return Vec::new();
    }
    // A slow decay, or the tail of a power law, may end far from the data.
    let margin = if [&DECAY, &POWER_LAW].contains(&template.shape) { 20.0 } else { 2.0 };
    let mut formula = level(script, template, "level", &scales.level(margin), "background");
    if template.background == Background::Sloped {
        let steepest = 5.0 * scales.height / scales.width;
        let comment = format!("of the background{}", script.in_y_times_x(-1));
        let slope = script.parameter("slope", &uniform(-steepest, steepest), &comment);
        formula += &format!(" + {slope} * {}", script.x_from(scales.middle()));
    }
    vec![("background".to_owned(), formula)]
}

/// No polynomial that stays within a band has larger coefficients than Chebyshev's, so the priors
/// are a few times those.
fn polynomial(script: &mut Script, template: &Template, scales: &Scales, degree: usize) -> Vec<Term> {
    const MARGIN: f64 = 5.0;
    let origin = scales.origin(if degree == 1 { 20.0 } else { 1.5 });
    let shift = (2.0 * origin - scales.x.0 - scales.x.1).abs() / scales.width;
    let (mut before, mut bounds) = (vec![1.0], if degree == 0 { vec![1.0] } else { vec![shift, 1.0] });
    for _ in 1..degree {
        let at = |row: &[f64], power: usize| row.get(power).copied().unwrap_or(0.0);
        let next = (0..=bounds.len()).map(|k| {
            2.0 * (shift * at(&bounds, k) + at(&bounds, k.wrapping_sub(1))) + at(&before, k).max(1.0)
        });
        (bounds, before) = (next.collect(), bounds);
    }
    let from = script.x_from(origin);
    let (name, comment) = match (degree, origin) {
        (0, _) => ("level", "the weighted mean".to_owned()),
        (1, 0.0) => ("intercept", format!("at {} = 0", template.x)),
        _ => (if degree == 1 { "level" } else { "c0" }, format!("at {} = {}", template.x, number(origin))),
    };
    let reach = MARGIN * bounds[0].max(1.0) * scales.height;
    let prior =
        if degree == 0 { scales.level(MARGIN) } else { uniform(scales.y.0 - reach, scales.y.1 + reach) };
    let constant = level(script, template, name, &prior, &comment);
    let mut formula = constant.clone();
    for (power, bound) in (0..).zip(bounds).skip(1) {
        let greatest = MARGIN * bound * scales.height * libm::pow(2.0 / scales.width, f64::from(power));
        let name = if degree == 1 { "slope".to_owned() } else { format!("c{power}") };
        let name = script.parameter(&name, &uniform(-greatest, greatest), &script.in_y_times_x(-power));
        formula +=
            &if power == 1 { format!(" + {name} * {from}") } else { format!(" + {name} * {from}^{power}") };
        if degree == 1 && origin != 0.0 && template.group.is_none() {
            script.derive(
                "intercept",
                &format!("{constant} - {name} * {}", number(origin)),
                &script.in_y.clone(),
            );
        }
    }
    vec![("curve".to_owned(), formula)]
}

fn decay(script: &mut Script, template: &Template, scales: &Scales) -> Result<Vec<Term>, String> {
    let has_level = template.background != Background::None || template.group.is_some();
    let greatest = if has_level { 20.0 * scales.height } else { 3.0 * scales.reach() };
    let comment = format!("at {} = {}{}", template.x, number(scales.x.0), script.in_y);
    let amplitude = script.parameter("amplitude", &uniform(-greatest, greatest), &comment);
    // With no level to trade against, even a slight fall shows a long lifetime.
    let longest = scales.width * if has_level { 20.0 } else { 20.0 * scales.reach() / scales.height };
    let comment = format!("time to fall by 1/e{}", script.in_x);
    let tau = script.parameter("tau", &loguniform(scales.spacing / 4.0, longest), &comment);
    script.derive("half_life", &format!("{tau} * log(2)"), &script.in_x.clone());
    Ok(vec![("decay".to_owned(), format!("{amplitude} * exp(-{} / {tau})", script.x_from(scales.x.0)))])
}

fn power_law(script: &mut Script, template: &Template, scales: &Scales) -> Result<Vec<Term>, String> {
    let ((first, last), (least, most)) = (scales.x, scales.y);
    let lowest = scales.points.iter().map(|point| point[0]).find(|&x| x > 0.0).filter(|_| first >= 0.0);
    let lowest = lowest.ok_or_else(|| format!("A power law needs `{}` to be positive.", template.x))?;
    let middle = lowest.sqrt() * last.sqrt();
    let pivot = if (lowest..=last).contains(&1.0) { 1.0 } else { rounded(middle, middle / 10.0, f64::round) };
    let prior = match least > 0.0 && template.background == Background::None {
        true => loguniform(least / 100.0, 100.0 * scales.reach()),
        false => uniform(-20.0 * scales.reach(), 20.0 * scales.reach()),
    };
    let comment = format!("at {} = {}{}", template.x, number(pivot), script.in_y);
    let scale = script.parameter("scale", &prior, &comment);
    let seen = libm::log(most / least) / libm::log(last / lowest);
    let steepest = if seen.is_finite() { (2.0 * seen.abs()).max(10.0) } else { 10.0 };
    // Zero to a negative power is undefined.
    let exponent =
        script.parameter("exponent", &uniform(if first == 0.0 { 0.0 } else { -steepest }, steepest), "");
    let mut base = script.x.clone();
    if pivot != 1.0 {
        script.derive("coefficient", &format!("{scale} / {}^{exponent}", number(pivot)), "");
        base = format!("({base} / {})", number(pivot));
    }
    Ok(vec![("power".to_owned(), format!("{scale} * {base}^{exponent}"))])
}
