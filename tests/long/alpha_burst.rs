//! The evidence on the alpha burst lab's simulated days, for 200 students.

use credence::infer::Settings;
use credence::lab::{Action, Bench, Lab, Subject, Work};
use credence::project::threads;
use std::rc::Rc;

/// The log Bayes factors for a burst, in rising order.
fn factors(data: &str, strength: &str, n_students: usize) -> Vec<f64> {
    let lab = Rc::new(Lab::parse(include_str!("../../labs/alpha-burst.md")).unwrap());
    let factor = |student: usize| {
        let mut work = Work::worked(&lab, &student.to_string());
        work.apply(Action::Knob("strength".to_owned(), strength.to_owned()));
        let bench = Bench::new(lab.clone(), Rc::new(work));
        let [burst, steady] = ["burst", "steady"].map(|model| {
            let subject = Subject { model: model.to_owned(), data: vec![data.to_owned()] };
            threads::fit(&bench.spec(&subject, Settings::default()).unwrap(), 1, false).unwrap().findings
        });
        (burst.evidence.unwrap().value - steady.evidence.unwrap().value, burst.is_reliable())
    };
    let (mut factors, verdicts): (Vec<f64>, Vec<bool>) = (0..n_students).map(factor).unzip();
    factors.sort_by(f64::total_cmp);
    let quantiles = [0, 5, 25, 50, 75, 95, 100].map(|percent| factors[percent * (n_students - 1) / 100]);
    let n_unreliable = verdicts.iter().filter(|is_reliable| !**is_reliable).count();
    println!(
        "{data} {strength}: ln B at 0, 5, 25, 50, 75, 95 and 100% is {quantiles:.1?}; {n_unreliable} unreliable"
    );
    factors
}

#[test]
fn every_students_burst_has_strong_evidence() {
    assert!(factors("day", "4", 200)[0] > 5.0);
}

#[test]
fn most_quiet_days_have_evidence_against_a_burst() {
    let factors = factors("quiet", "4", 200);
    assert!(factors[150] < 0.0 && factors[199] < 5.0);
}

#[test]
fn a_burst_fades_from_the_evidence_as_it_weakens() {
    let [strong, _, weak] = ["4", "2", "1"].map(|strength| factors("faint", strength, 40));
    assert!(strong[0] > 5.0 && weak[20] < 0.0);
}
