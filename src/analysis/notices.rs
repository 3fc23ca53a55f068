//! Where an answer comes from the prior more than from the data.

use crate::math::stats::{Sorted, mean_and_sd, significant};
use crate::math::{Points, dot};
use crate::model::{Model, quoted_list};

/// The greatest gap between the prior's and the posterior's distribution functions that counts as no change.
const UNCHANGED: f64 = 0.08;
const DEGENERATE: f64 = 0.998;
const MAX_PAIRED: usize = 40;

/// `posterior` and `prior` hold equal-weight draws of the parameters, and `main_mode` those of the
/// most probable mode.
pub fn about_priors(model: &Model, posterior: &Points, main_mode: &Points, prior: &Points) -> Vec<String> {
    let (mut notices, mut uninformed) = (Vec::new(), Vec::new());
    for (idx, parameter) in model.parts.parameters.iter().enumerate() {
        let [after, before] =
            [posterior, prior].map(|draws| Sorted::new(&draws.column(idx).collect::<Vec<_>>(), None));
        let is_unchanged = (1..20)
            .map(|k| f64::from(k) / 20.0)
            .all(|p| (before.cdf(after.quantile(p)) - p).abs() < UNCHANGED);
        if is_unchanged && !parameter.is_flat {
            uninformed.extend((!parameter.is_measured).then_some(parameter.name.as_str()));
            continue;
        }
        let column: Vec<f64> = main_mode.column(idx).collect();
        let sd = mean_and_sd(&column, None).1;
        let is_periodic = parameter.coordinate.is_some_and(|axis| model.symmetry().is_periodic[axis]);
        let crowd = |bound: f64| {
            column.iter().filter(|&&x| (x - bound).abs() < 0.25 * sd).count() as f64 / column.len() as f64
        };
        let bounds = parameter
            .limits
            .into_iter()
            .zip(["lower", "upper"])
            .filter_map(|(bound, side)| Some((crowd(bound?), bound?, side)));
        if let Some((_, bound, side)) = bounds
            .filter(|found| found.0 > 0.06 && !is_periodic && parameter.coordinate.is_some())
            .max_by(|a, b| a.0.total_cmp(&b.0))
        {
            notices.push(format!(
                "`{}` on its {side} bound of {}",
                parameter.name,
                if bound.to_string().len() < 8 { bound.to_string() } else { significant(bound, 4) }
            ));
        }
    }
    let leaning = (!notices.is_empty()).then(|| {
        let more = if notices.len() > 6 { format!(", and {} more", notices.len() - 6) } else { String::new() };
        format!(
            "The posterior leans on the prior's bounds: {}{more}. If a bound is not a physical limit, widen it; if it is, quote a limit, not a ± value.",
            notices[..notices.len().min(6)].join(", ")
        )
    });
    let repeated = (!uninformed.is_empty() && !model.parts.columns.is_empty()).then(|| {
        format!(
            "The data say almost nothing about {}: the posterior only repeats the prior.",
            quoted_list(uninformed)
        )
    });
    leaning.into_iter().chain(repeated).chain(degeneracy(model, main_mode)).collect()
}

/// The pair of parameters whose ranks are most nearly tied together. Ranks also catch a curved ridge.
fn degeneracy(model: &Model, draws: &Points) -> Option<String> {
    let parameters = &model.parts.parameters;
    let draws = draws.thinned(500);
    let ranks = |idx: usize| {
        let sorted = Sorted::new(&draws.column(idx).collect::<Vec<_>>(), None);
        let ranks: Vec<f64> = draws.column(idx).map(|x| sorted.cdf(x)).collect();
        let (mean, sd) = mean_and_sd(&ranks, None);
        ranks.iter().map(|rank| (rank - mean) / sd).collect::<Vec<_>>()
    };
    let free: Vec<usize> =
        (0..parameters.len().min(MAX_PAIRED)).filter(|&idx| parameters[idx].coordinate.is_some()).collect();
    let ranks: Vec<Vec<f64>> = free.iter().map(|&idx| ranks(idx)).collect();
    let pairs = (0..free.len()).flat_map(|i| (0..i).map(move |j| (j, i)));
    let tied =
        pairs.map(|(i, j)| (dot(&ranks[i], &ranks[j]).abs() / (draws.len() as f64 - 1.0), free[i], free[j]));
    let (_, a, b) =
        tied.filter(|found| found.0 > DEGENERATE && draws.len() > 50).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!(
        "`{}` and `{}` are degenerate: the data fix a combination of them far better than either alone. Never treat their errors as independent.",
        parameters[a].name, parameters[b].name
    ))
}
