//! Edits that turn a model's text into that of a related model.

use super::syntax::{Draw, Statement, fixing, parse, tokens};
use super::{Model, Parameter, Span};
use crate::math::stats::significant;

impl Model {
    /// The text with the priors of these parameters `factor` times as wide. A range is scaled about
    /// the value given with its parameter, so that it still holds that value, and keeps its sign.
    /// None if none of the priors has a width to change.
    pub fn with_wider_priors(&self, parameters: &[(usize, f64)], factor: f64) -> Option<String> {
        let statements = parse(&self.text).0;
        let mut edits = Vec::new();
        for &(idx, centre) in parameters {
            let parameter = &self.parts.parameters[idx];
            let is_periodic = parameter.coordinate.is_some_and(|axis| self.symmetry().is_periodic[axis]);
            let draw =
                draws(&statements).find(|draw| draw.right_side == parameter.span).filter(|_| !is_periodic);
            edits.extend(draw.map(|draw| self.widened(parameter, draw, centre, factor)).unwrap_or_default());
        }
        (!edits.is_empty()).then(|| edited(&self.text, edits))
    }

    fn widened(&self, parameter: &Parameter, draw: &Draw, centre: f64, factor: f64) -> Vec<(Span, String)> {
        let scaled = |idx: usize, factor: f64| {
            let span = draw.arguments[idx].span;
            vec![(span, format!("{factor:?} * ({})", span.of(&self.text)))]
        };
        let whole =
            |name: &str, [low, high]: [f64; 2]| vec![(draw.right_side, format!("{name}({low:?}, {high:?})"))];
        // One range cannot stand for a vector whose entries each have their own.
        let has_mixed_limits = self
            .parts
            .parameters
            .iter()
            .any(|other| other.span == parameter.span && other.limits != parameter.limits);
        match (parameter.prior.as_ref().map(|(distribution, _)| distribution.name), parameter.limits) {
            _ if parameter.is_measured => Vec::new(),
            (Some("uniform" | "loguniform"), _) if has_mixed_limits => Vec::new(),
            (Some("uniform"), [Some(low), Some(high)]) => {
                whole("uniform", scaled_range([low, high], centre, factor))
            }
            (Some("loguniform"), [Some(low), Some(high)]) => {
                whole("loguniform", [low, high].map(|end| centre * (end / centre).powf(factor)))
            }
            (Some("normal" | "lognormal" | "cauchy"), _) => scaled(1, factor),
            (Some("student_t"), _) => scaled(2, factor),
            (Some("exponential"), _) => scaled(0, 1.0 / factor),
            (Some("gamma"), _) => scaled(1, 1.0 / factor),
            _ => Vec::new(),
        }
    }

    /// The text with the noise of this likelihood correlated from row to row, as a stationary AR(1)
    /// process. None unless it is a plain normal.
    pub fn with_correlated_noise(&self, likelihood: usize) -> Option<String> {
        let (statements, span) = (parse(&self.text).0, self.parts.likelihoods[likelihood].span);
        let draw = draws(&statements).find(|draw| draw.right_side.end == span.end)?;
        let ("normal", [mean, sd], None, None) =
            (draw.distribution.text, &draw.arguments[..], &draw.bounds, &draw.weight)
        else {
            return None;
        };
        let y = draw.name.text;
        let hides_previous = statements
            .iter()
            .any(|found| matches!(found, Statement::Function { name, .. } if name.text == "previous"));
        if hides_previous || !self.graph.at(self.parts.likelihoods[likelihood].observed).is_vector() {
            return None;
        }
        let is_taken = |name: &String| {
            self.parts.column_names.contains(name)
                || tokens(&self.text).iter().any(|token| token.span.of(&self.text) == name)
        };
        let fresh = |stem: &str| {
            (1..)
                .map(|n| if n == 1 { stem.to_owned() } else { format!("{stem}{n}") })
                .find(|name| !is_taken(name))
        };
        let (rho, curve, carried) = (fresh("rho")?, fresh("curve")?, fresh("carried")?);
        let (mean, sd) = (mean.span.of(&self.text), sd.span.of(&self.text));
        // Only brackets hold a formula together over every kind of line break.
        let mean = if mean.contains(['\n', '\r', ';']) { format!("({mean})") } else { mean.to_owned() };
        let sd = if crate::data::is_name(sd) { sd.to_owned() } else { format!("({sd})") };
        let replacement = format!(
            "# Each row's noise is correlated with that of the row before (AR(1)).\n\
             {rho} ~ uniform(-1, 1)\n\
             {curve} = {mean}\n\
             {carried} = {rho} * {sd} * previous(({y} - {curve}) / {sd})\n\
             {y} ~ normal({curve} + {carried}, {sd} * sqrt(1 - {rho}^2 * previous({y} == {y})))"
        );
        Some(edited(&self.text, vec![(span, replacement)]))
    }

    /// The text with `n_alike` rows of this likelihood counted as one. So few rows would hardly settle the size of
    /// the noise, so it is held at its value in `best`.
    pub fn with_weight(&self, likelihood: usize, n_alike: f64, best: &[f64]) -> Option<String> {
        let (statements, own) = (parse(&self.text).0, &self.parts.likelihoods[likelihood..=likelihood]);
        let draw = draws(&statements).find(|draw| draw.right_side.end == own[0].span.end)?;
        let end = draw.right_side.end;
        let weight = match &draw.weight {
            Some(weight) => (weight.span, format!("1 / {n_alike}")),
            None => (Span { start: end, end }, format!(" weight 1 / {n_alike}")),
        };
        let comment = format!("# Neighbouring residuals are alike, so {n_alike} rows count as one.\n");
        let start = Span { start: own[0].span.start, end: own[0].span.start };
        let text = edited(&self.text, vec![(start, comment), weight]);
        self.noise_parameters(own).into_iter().try_fold(text, |text, idx| {
            fixing::fix(&text, &self.parts.parameters[idx].name, significant(best[idx], 3).parse().ok()?)
        })
    }
}

fn scaled_range([low, high]: [f64; 2], centre: f64, factor: f64) -> [f64; 2] {
    if high <= 0.0 {
        let [low, high] = scaled_range([-high, -low], -centre, factor);
        return [-high, -low];
    }
    let wanted = centre + factor * (low - centre);
    let start = if low >= 0.0 { wanted.max(low / factor.max(1.0)) } else { wanted };
    [start, start + factor * (high - low)]
}

fn draws<'s, 't>(statements: &'s [Statement<'t>]) -> impl Iterator<Item = &'s Draw<'t>> {
    statements
        .iter()
        .filter_map(|statement| if let Statement::Draw(draw) = statement { Some(draw) } else { None })
}

/// Of several edits to one place, the first is made.
fn edited(text: &str, mut edits: Vec<(Span, String)>) -> String {
    edits.sort_by_key(|(span, _)| *span);
    edits.dedup_by_key(|(span, _)| *span);
    let mut text = text.to_owned();
    for (span, replacement) in edits.into_iter().rev() {
        text.replace_range(span.start..span.end, &replacement);
    }
    text
}
