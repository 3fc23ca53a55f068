//! Sliders cover their priors, stay within them, and can be made as fine as a posterior needs.

use crate::support::*;
use credence::project::explore::{Dial, Exploration, Track, abscissas, moved};
use credence::project::recipe::Truth;
use std::rc::Rc;

fn explored(priors: &str) -> Exploration {
    Exploration::new(Rc::new(compile(&format!("{priors}\nloglike += sum(a)"), &small_table())))
}

fn dial(prior: &str) -> Dial {
    explored(&format!("a ~ {prior}")).dial(0)
}

#[test]
fn a_track_suits_its_prior() {
    for (prior, low, median, high, is_log) in [
        ("uniform(0, 300)", 0.0, 150.0, 300.0, false),
        ("loguniform(0.01, 100)", 0.01, 1.0, 100.0, true),
        ("normal(5, 2)", -0.152, 5.0, 10.152, false),
        ("normal(0, 1) in [0, inf]", 0.0, 0.674, 2.807, false),
        ("exponential(2)", 0.0, 0.347, 2.649, false),
        ("lognormal(0, 1)", 0.076, 1.0, 13.142, true),
        ("beta(2, 2)", 0.0, 0.5, 1.0, false),
        ("flat() in [0, inf]", 0.0, 1.0, 20.0, false),
    ] {
        let dial = dial(prior);
        assert_eq!((dial.track.is_log, &*dial.prior), (is_log, prior));
        for (found, expected) in [(dial.track.low, low), (dial.median, median), (dial.track.high, high)] {
            assert_close(found, expected, 1e-3, prior);
        }
    }
    assert!(dial("loguniform(1, 1e6)").heights.iter().all(|height| *height > 0.999));
    let bell = dial("normal(0, 1)").heights;
    assert_close(bell[0], (-0.5 * 2.5758f64.powi(2) * (31.0 * 31.0 - 1.0) / 1024.0).exp(), 1e-4, "the tail");
}

#[test]
fn every_step_is_allowed_and_leads_back_to_itself_at_any_zoom() {
    for prior in [
        "uniform(1.7e9, 1.7e9 + 60)",
        "loguniform(1e-35, 1e-30)",
        "uniform(-pi, pi)",
        "gamma(0.1, 1)",
        "cauchy(0, 1e12)",
        "normal(0, 1) in [30, inf]",
        "flat()",
    ] {
        let dial = dial(prior);
        for start in [0.0, 77.0, Track::N_STEPS] {
            let (value, mut track) = (dial.track.at_step(start), dial.track);
            for factor in [0.1; 20].into_iter().chain([10.0; 25]) {
                track = track.zoomed(value, factor, &dial.limits);
                assert!((-1e-9..=1.0 + 1e-9).contains(&track.share(value)), "{prior}: {value} in {track:?}");
                for step in [0.0, 1.0, 99.0, 199.0, Track::N_STEPS] {
                    let found = track.at_step(step);
                    assert_eq!(dial.read(&Dial::written(found)), Ok(found), "{prior}");
                    assert_eq!((track.share(found) * Track::N_STEPS).round(), step, "{prior}: {track:?}");
                }
            }
        }
    }
}

#[test]
fn a_fit_narrows_the_track_to_its_posterior() {
    let dial = dial("loguniform(10, 5000)");
    let track = dial.track_near(1200.0, 0.5);
    assert!(is_within(track.low, 1197.0, 0.01) && is_within(track.high, 1203.0, 0.01), "{track:?}");
    assert_eq!(dial.track_near(1200.0, f64::NAN), dial.track);
    assert_eq!(dial.read("9"), Err("The prior starts at 10.".to_owned()));
}

#[test]
fn values_stay_within_the_priors() {
    let exploration = explored("s ~ uniform(1, 3)\nb ~ normal(0, s)\na ~ dirichlet([1, 2, 3])");
    let wanted = Truth::from([("s".to_owned(), 9.0), ("b".to_owned(), 9.0), ("a[1]".to_owned(), 0.9)]);
    let values = exploration.values(&[&wanted]);
    assert_eq!(values[..2], [2.0, 9.0]);
    assert_close(values[2..].iter().sum(), 1.0, 1e-12, "shares");
    let after = exploration.values(&[&moved(&exploration.model, &values, 3, 0.25)]);
    assert_eq!(after[3], 0.25);
    assert_close(after[2] / after[4], values[2] / values[4], 1e-12, "the other shares");
    assert!(exploration.dial(1).track.high > 4.0);
    assert!(explored("a ~ flat()").prior_sets().is_none());
}

#[test]
fn there_is_a_choice_of_x_only_if_the_curve_uses_several_columns() {
    for (mean, chosen, expected) in
        [("a * x", None, ""), ("a * x * n", None, "x n dy"), ("a * x", Some("dy"), "x dy")]
    {
        let model = compile(&format!("a ~ flat()\ny ~ normal({mean}, dy)"), &small_table());
        assert_eq!(abscissas(&model, chosen).join(" "), expected);
    }
}
