//! How the data scatter about a curve.

use super::scales::Scales;
use super::script::{Script, loguniform, number, rounded, uniform};
use super::{Template, Term};
use crate::project::{self, Dataset};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scatter {
    Bars,
    BarsAndMore,
    Unknown,
    Counts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Residuals {
    Independent,
    Outliers,
    Correlated,
}

/// Adds the curve and its likelihood, and gives the whole text.
pub fn finish(
    mut script: Script,
    template: &Template,
    scales: &Scales,
    terms: &[Term],
    datasets: &[Dataset],
) -> Result<String, String> {
    let (y, is_count) = (script.column(&template.y), template.scatter == Scatter::Counts);
    let dx = template.dx.as_ref().filter(|_| !is_count).map(|dx| script.column(dx));
    let (mut mean, shifted) = curve(&mut script, template, terms, dx.as_deref());
    if let Some(error) =
        template.calibration.map(|percent| percent.abs() / 100.0).filter(|&error| error > 0.0)
    {
        let prior = format!("measured(1, {})", number(rounded(error, 1e-9 * error, f64::round)));
        mean = format!("{} * {mean}", script.parameter("gain", &prior, "calibration of all rows"));
    }
    if is_count {
        script.line(format!("\n# Counts\n{y} ~ poisson({mean})"));
        return Ok(script.text());
    }
    let sd = sd(&mut script, template, scales, shifted)?;
    script.line(match template.residuals {
        Residuals::Outliers => {
            format!("\n# Heavy tails, so outliers have little pull\n{y} ~ student_t(4, {mean}, {sd})")
        }
        _ => format!("\n{y} ~ normal({mean}, {sd})"),
    });
    let text = script.text();
    if template.residuals != Residuals::Correlated {
        return Ok(text);
    }
    let model = project::compile(&text, datasets).map_err(|failure| failure.describe(&text))?;
    model.with_correlated_noise(0).ok_or_else(|| "Correlated noise needs several rows.".to_owned())
}

/// The curve at the rows, and the change in it over an error bar in x.
fn curve(
    script: &mut Script,
    template: &Template,
    terms: &[Term],
    dx: Option<&str>,
) -> (String, Option<String>) {
    // A constant is a function too, so that it is plotted against x and loses the same rows as its rivals.
    if dx.is_none() && template.shape != &super::curves::CONSTANT {
        let sum = script.sum_of(terms);
        return (script.define("curve", &sum), None);
    }
    let (name, x) = (script.name("curve"), script.x.clone());
    let sum = terms.iter().map(|(_, formula)| formula.as_str()).collect::<Vec<_>>().join("\n    + ");
    let sum = if terms.len() > 1 { format!("({sum})") } else { sum };
    script.line(format!("{name}({}) = {}", template.x, sum.replace(&x, &template.x)));
    (format!("{name}({x})"), dx.map(|dx| format!("({name}({x} + {dx}) - {name}({x} - {dx})) / 2")))
}

fn sd(
    script: &mut Script,
    template: &Template,
    scales: &Scales,
    shifted: Option<String>,
) -> Result<String, String> {
    let mut parts = Vec::new();
    if template.scatter != Scatter::Unknown {
        let dy =
            template.dy.as_ref().ok_or("Choose the column of error bars, or let the scatter be unknown.")?;
        parts.push(script.column(dy));
    }
    let in_y = script.in_y.clone();
    parts.extend(match template.scatter {
        Scatter::Unknown => {
            let prior = loguniform(1e-7 * scales.height, 3.0 * scales.height);
            Some(script.parameter("scatter", &prior, &format!("sd of the noise{in_y}")))
        }
        Scatter::BarsAndMore => Some(script.parameter(
            "scatter",
            &uniform(0.0, scales.height),
            &format!("beyond the error bars{in_y}"),
        )),
        _ => None,
    });
    if let Some(shifted) = shifted {
        script.line("\n# Errors in x, by the method of effective variance".to_owned());
        parts.push(script.define("from_x", &shifted));
    }
    if let [only] = &parts[..] {
        return Ok(only.clone());
    }
    let squares: Vec<String> = parts.iter().map(|part| format!("{part}^2")).collect();
    Ok(script.define("sd", &format!("sqrt({})", squares.join(" + "))))
}
