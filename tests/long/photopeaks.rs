//! Whether every student's spectrum teaches the photopeak lab's lessons.

#[path = "../labs/photopeaks/student.rs"]
mod student;

use crate::playing::{numbers, run, turned};
use credence::math::stats::Sorted;
use std::collections::BTreeMap;
use student::{LINES, calibrated, searched, student};

#[test]
fn the_photopeak_lab_suits_200_students() {
    let (mut misses, mut measured) = (Vec::new(), BTreeMap::<&str, Vec<f64>>::new());
    for idx in 0..200 {
        let bench = searched(&calibrated(&student(&format!("student {idx}"))));
        let mut require = |lesson, value: f64, allowed: std::ops::RangeInclusive<f64>| {
            measured.entry(lesson).or_default().push(value);
            misses.extend((!allowed.contains(&value)).then(|| format!("student {idx}, {lesson}: {value}")));
        };
        let finder = numbers(&bench, "finder");
        require("windows", finder["n_windows"], 6.0..=6.0);
        require("peaks", finder["n_peaks"], 7.0..=9.0);

        let draws = numbers(&bench, "draws");
        require(
            "independent over joint error",
            draws["independent.net_area.sd"] / draws["joint.net_area.sd"],
            1.1..=1.6,
        );
        let beliefs = numbers(&bench, "beliefs");
        require("pull of the prior on a", beliefs["poisson.a.mean"] - beliefs["looser.a.mean"], 3.0..=45.0);

        let better = numbers(&bench, "better");
        let miss =
            |name: &str| better[&format!("{name}.net_area")] - better[&format!("{name}.truth.net_area")];
        require("weak area less truth, in errors", miss("e161") / better["e161.net_area.sd"], -4.0..=4.0);
        require("total less truth, in errors", miss("total") / better["total.net_area.sd"], -20.0..=20.0);
        require("total less truth, in %", 100.0 * miss("total") / better["total.net_area"], -2.0..=2.0);
        require("deviance at 161 keV", better["e161.chi_squared"], 0.0..=80.0);
        require("deviance at 356 keV", better["e356.chi_squared"], 300.0..=3000.0);
        require("deviance at 356 keV with a step", better["e356.versus.chi_squared"], 60.0..=250.0);
        let deviances = LINES.map(|line| better[&format!("{line}.versus.chi_squared")]);
        require("deviance at 81 keV with a step", deviances[0], 1000.0..=9000.0);
        require(
            "the neighbour",
            run(&turned(&bench, &[("form", "doubled")]), "closer")["xb.mean"],
            79.31..=79.91,
        );
    }
    for (lesson, values) in measured {
        let spread = [0.0, 0.5, 1.0].map(|share| Sorted::new(&values, None).quantile(share));
        println!("{lesson}: least, median and greatest {spread:.2?}");
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
