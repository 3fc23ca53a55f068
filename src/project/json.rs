//! A fit's result as JSON, the same from the page and the command. A number that is not finite is null.

use super::Findings;
use crate::analysis::summary::{QUANTILES, Statistic};
use serde_json::{Map, Value, json};

impl Findings {
    pub fn to_json(&self) -> Value {
        let names = &self.names;
        let by_name = |values: Vec<Value>| Value::Object(names.iter().cloned().zip(values).collect());
        let statistics = |all: &[Statistic]| {
            (!all.is_empty() || names.is_empty()).then(|| by_name(all.iter().map(statistic).collect()))
        };
        let details = &self.details;
        let mode = |mode: &crate::analysis::modes::Mode| {
            let summary = by_name(
                mode.quantities.iter().map(|found| json!({"mean": found.value, "sd": found.error})).collect(),
            );
            json!({"probability": mode.probability, "summary": summary})
        };
        json!({
            "status": if self.is_reliable() { "ok" } else { "unreliable" },
            "warnings": self.troubles.iter().chain(&self.notes).collect::<Vec<_>>(),
            "method": self.method,
            "seed": self.seed,
            "log_evidence": self.evidence.map(|evidence| evidence.value),
            "log_evidence_error": self.evidence.map(|evidence| evidence.error),
            "summary": statistics(&self.summary),
            "arranged_summary": statistics(&self.shown).filter(|_| !self.arrangement.is_empty()),
            "modes": (!self.modes.is_empty()).then(|| self.modes.iter().map(mode).collect::<Vec<_>>()),
            "map": self.peak.as_ref().map(|peak| {
                json!({"log_likelihood": peak.log_likelihood, "values": by_name(peak.values.iter().map(|&value| json!(value)).collect())})
            }),
            "map_reason": self.why_no_peak,
            "goodness_of_fit": Map::from_iter(self.goodness.iter().map(|found| {
                (found.name.clone(), json!({"p_value": found.p_value, "residual_correlation": found.correlation}))
            })),
            "least_squares": details.least_squares.as_ref().map(|fit| json!({
                "chi_squared": fit.chi_squared,
                "degrees_of_freedom": fit.degrees_of_freedom,
                "reduced_chi_squared": fit.chi_squared / fit.degrees_of_freedom as f64,
                "q": fit.q,
                "parameters": names[..self.n_parameters],
                "covariance": fit.covariance,
                "correlation": fit.correlation,
            })),
            "diagnostics": {
                "route": details.route,
                "acceptance": (!details.acceptance.is_empty()).then_some(&details.acceptance),
                "divergences": details.divergences,
                "pareto_k": details.pareto_k,
                "tempering": details.ladder,
                "undefined_evaluations": self.tally.undefined,
            },
            "evaluations": self.tally.evaluations,
            "seconds": self.seconds,
        })
    }
}

fn statistic(statistic: &Statistic) -> Value {
    let (spread, mixing) = (statistic.spread.as_ref(), statistic.mixing.as_ref());
    json!({
        "mean": statistic.mean,
        "sd": statistic.sd,
        "ess": spread.map(|spread| spread.ess),
        "mcse": statistic.mcse(),
        "quantiles": spread.map(|spread| Map::from_iter(QUANTILES.iter().zip(spread.quantiles).map(|(p, value)| (p.to_string(), json!(value))))),
        "hdi_68": spread.map(|spread| spread.hdi[0]),
        "hdi_95": spread.map(|spread| spread.hdi[1]),
        "r_hat": mixing.map(|mixing| mixing.r_hat),
        "ess_bulk": mixing.map(|mixing| mixing.ess_bulk),
        "ess_tail": mixing.map(|mixing| mixing.ess_tail),
        "autocorrelation_time": mixing.map(|mixing| mixing.autocorrelation_time),
    })
}
