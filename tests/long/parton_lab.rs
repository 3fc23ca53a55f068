//! Whether every student's counts teach the parton lab's lessons.

use crate::support::bench;
use credence::lab::widgets::run::{Run, numbers::numbers};
use credence::math::stats::Sorted;
use credence::project::threads;
use std::collections::BTreeMap;

/// The sd of each parameter's prior. That of a share is from the Dirichlet's formula.
const PRIOR_SDS: [(&str, f64); 16] = [
    ("theta[1]", 0.2729),
    ("theta[2]", 0.2271),
    ("theta[3]", 0.1854),
    ("theta[4]", 0.1551),
    ("theta[5]", 0.1123),
    ("theta[6]", 0.1123),
    ("theta[7]", 0.1123),
    ("lambda_u", 0.2665),
    ("K_u", 0.9415),
    ("lambda_d", 0.2698),
    ("K_d", 0.9995),
    ("lambda_g1", 0.2836),
    ("lambda_g2", 0.2838),
    ("K_g", 0.9995),
    ("lambda_q", 0.1),
    ("K_q", 0.4997),
];

#[test]
fn the_parton_lab_suits_200_students() {
    let probes = "hard_there = hard(0.1); soft_there = soft(0.1); total_there = total(0.1)";
    let source = include_str!("../../labs/partons.md")
        .replace("{gluon_proton}", &format!("{{gluon_proton}}\n{probes}"));
    let (mut misses, mut measured) = (Vec::new(), BTreeMap::<String, Vec<f64>>::new());
    for student in 0..200 {
        let bench = bench(&source, &format!("student {student}"));
        let mut require = |lesson: &str, value: f64, holds: fn(f64) -> bool| {
            misses.extend((!holds(value)).then(|| format!("student {student}, {lesson}: {value}")));
            measured.entry(lesson.to_owned()).or_default().push(value);
        };
        let [hasty, gluons, partons] = ["chains", "gluon_fit", "parton_fit"].map(|name| {
            let spec = bench.lab.widget::<Run>(name).unwrap().fitting.spec(&bench).unwrap();
            let report = threads::fit(&spec, 2, true).unwrap();
            if name != "chains" {
                report
                    .findings
                    .troubles
                    .iter()
                    .for_each(|trouble| println!("student {student}, {name}: {trouble}"));
            }
            (numbers(&report), report.findings.troubles.len() as f64)
        });
        require("troubles of the hasty run", hasty.1, |count| count > 0.0);
        require("troubles of the full runs", gluons.1 + partons.1, |count| count == 0.0);
        let (gluons, partons) = (gluons.0, partons.0);
        for (fit, found) in [("gluons", &gluons), ("partons", &partons)] {
            let r_hats = found.iter().filter(|(name, _)| name.ends_with(".r_hat")).map(|(_, r_hat)| *r_hat);
            require(&format!("{fit}: worst R-hat"), r_hats.fold(0.0, f64::max), |r_hat| r_hat < 1.02);
            let error = (found["momentum.max"] - 1.0).max(1.0 - found["momentum.min"]);
            require(&format!("{fit}: greatest error in the momentum × 1e15"), error * 1e15, |error| {
                error < 1e4
            });
        }
        let [hard, soft, total] = ["hard", "soft", "total"].map(|name| gluons[&format!("{name}_there.sd")]);
        require("gluons: sd of the sum over the better part's", total / hard.min(soft), |ratio| ratio < 1.0);
        require(
            "gluons: size of the pull of K_g",
            (gluons["K_g.mean"] - 3.0).abs() / gluons["K_g.sd"],
            |pull| pull < 4.5,
        );
        require("gluons: mean of K_q", gluons["K_q.mean"], |mean| (mean - 5.0).abs() < 0.2);
        require("gluons: sd of K_q", gluons["K_q.sd"], |sd| (0.54..0.62).contains(&sd));

        let narrowing =
            BTreeMap::from(PRIOR_SDS.map(|(name, sd)| (name, partons[&format!("{name}.sd")] / sd)));
        let n_halved = narrowing.values().filter(|&&ratio| ratio < 0.5).count();
        require("partons: sds halved", n_halved as f64, |count| count <= 2.0);
        require("partons: narrowing of K_u", narrowing["K_u"], |ratio| ratio < 0.95);
        for name in ["K_d", "K_q"] {
            require(&format!("partons: narrowing of {name}"), narrowing[name], |ratio| ratio > 0.75);
        }
        require("partons: sd of the sea's share", partons["sea.sd"], |sd| sd > 0.15);
    }
    for (name, values) in measured {
        let quantiles = [0.0, 0.5, 0.68, 1.0].map(|p| Sorted::new(&values, None).quantile(p));
        println!("{name}: least, median, 68% and greatest {quantiles:.3?}");
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
