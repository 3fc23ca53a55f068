//! Fits and tables against a known truth.

use super::{row_at, study};
use credence::infer::Estimate;
use credence::project::spectrum::fitting::{RegionFit, RegionJob};
use credence::project::spectrum::{Expected, Measurement, analyse};
use credence::project::threads;
use credence::spectrum::search::{Rule, search};
use credence::spectrum::simulation::{Detector, Emitted, Simulation};

#[track_caller]
fn assert_near(estimate: Estimate, truth: f64) {
    assert!((estimate.value - truth).abs() < 3.5 * estimate.error, "{estimate:?} is not {truth}");
}

/// Germanium with no scatter.
fn clean(lines: &[(f64, f64)]) -> Simulation {
    Simulation {
        detector: Detector { step: 0.0, tail: 0.0, compton: 0.0, ..Detector::GERMANIUM },
        lines: lines.iter().map(|&(energy, area)| Emitted { energy, area }).collect(),
        ..Simulation::barium()
    }
}

fn only_fit(counts: &[u32]) -> (RegionJob, RegionFit) {
    let regions = search(counts, &Rule::Automatic).regions;
    assert_eq!(regions.len(), 1);
    let job = RegionJob::new(counts, &regions[0], 1);
    let fit = job.fit().unwrap();
    (job, fit)
}

#[test]
fn every_line_is_found_and_nothing_else() {
    for simulation in [Simulation::barium(), Simulation::caesium_and_cobalt()] {
        let table = analyse(&study(simulation.spectrum(1)), 2).table;
        assert_eq!(table.rows.len(), simulation.lines.len(), "{}", table.markdown());
        for line in &simulation.lines {
            let fwhm = simulation.detector.fwhm(line.energy);
            let row = row_at(&table, line.energy, 0.1 * fwhm);
            assert_near(row.areas.net, line.area);
            assert!((row.fwhm.value / fwhm - 1.0).abs() < 0.1 && row.areas.gross.value > row.areas.net.value);
        }
        assert_near(table.total.net, simulation.lines.iter().map(|line| line.area).sum());
        assert!(
            table
                .resolution
                .iter()
                .all(|&[energy, fwhm]| (fwhm / simulation.detector.fwhm(energy) - 1.0).abs() < 0.12)
        );
    }
}

#[test]
fn lines_on_next_to_no_background_are_found() {
    for (area, continuum) in [(1000.0, 0.0), (25.0, 200.0)] {
        assert_near(
            only_fit(&Simulation { continuum, ..clean(&[(500.0, area)]) }.spectrum(1).counts).1.peaks[0].net,
            area,
        );
    }
}

#[test]
fn a_compton_edge_is_no_peak_even_without_a_calibration() {
    let lines = vec![Emitted { energy: 661.7, area: 300_000.0 }];
    let simulation = Simulation { lines, continuum: 10_000.0, ..Simulation::caesium_and_cobalt() };
    let regions = search(&simulation.spectrum(1).counts, &Rule::Automatic).regions;
    assert!(!regions.iter().any(|region| region.holds(470.0 / simulation.gain)), "{regions:?}");
}

#[test]
fn a_seed_gives_the_same_spectrum_for_ever() {
    let digest = |simulation: Simulation| {
        let counts = simulation.spectrum(1).counts;
        counts.iter().zip(1..).map(|(&count, place)| u64::from(count) * place).sum::<u64>()
    };
    assert_eq!(
        [Simulation::barium(), Simulation::caesium_and_cobalt()].map(digest),
        [1_642_177_790, 163_788_642]
    );
}

#[test]
fn the_evidence_finds_a_step_and_a_tail_only_where_they_are() {
    let mut simulation = clean(&[(400.0, 200_000.0)]);
    let plain = only_fit(&simulation.spectrum(1).counts).1.shape;
    assert!(plain == "1 peak on a flat background" || plain == "1 peak on a sloped background", "{plain}");
    simulation.detector = Detector { step: 0.01, tail: 0.2, ..simulation.detector };
    let fit = only_fit(&simulation.spectrum(1).counts).1;
    assert!(
        ["stepped", "curved"]
            .map(|kind| format!("1 peak with a low tail on a {kind} background"))
            .contains(&fit.shape)
    );
    assert_near(fit.peaks[0].net, 200_000.0);
}

#[test]
fn the_workbench_agrees_with_the_quick_fit() {
    let (job, fit) = only_fit(&clean(&[(400.0, 100_000.0)]).spectrum(1).counts);
    let findings = threads::fit(&fit.to_project(&job).spec(0), 1, false).unwrap().findings;
    let area = findings.shown.iter().find(|statistic| statistic.name == "area1").unwrap();
    let net = fit.peaks[0].net;
    assert!(findings.is_reliable() && (area.mean - net.value).abs() < 0.3 * area.sd, "{net:?}");
    assert!((0.85..1.2).contains(&(net.error / area.sd)), "{net:?} against {}", area.sd);
}

#[test]
fn a_bad_fit_is_flagged_and_its_errors_widen() {
    let mut counts = clean(&[(400.0, 500_000.0)]).spectrum(1).counts;
    let good = only_fit(&counts).1;
    for count in counts[good.first..=good.last].iter_mut().step_by(2) {
        *count += *count / 20;
    }
    let bad = only_fit(&counts).1;
    assert!(good.trouble.is_none() && bad.trouble.unwrap().starts_with("No shape fits well"));
    assert!(bad.peaks.len() == 1 && bad.peaks[0].net.error > 2.0 * good.peaks[0].net.error);
}

#[test]
fn peaks_that_are_one_channel_wide_keep_their_areas() {
    let simulation = Simulation {
        n_channels: 1024,
        gain: 1.2,
        ..clean(&[(300.0, 50_000.0), (600.6, 50_000.0), (900.3, 50_000.0)])
    };
    let table = analyse(&study(simulation.spectrum(1)), 2).table;
    assert_eq!(table.rows.len(), 3, "{}", table.markdown());
    table.rows.iter().for_each(|row| assert_near(row.areas.net, 50_000.0));
}

#[test]
fn a_background_is_subtracted_and_an_absent_line_gets_a_limit() {
    let mut study = study(clean(&[(300.0, 20_000.0), (600.0, 9000.0)]).spectrum(1));
    let background = Simulation { live_time: 3600.0, ..clean(&[(600.0, 7200.0), (700.0, 5000.0)]) };
    study.background = Measurement::all("background", vec![background.spectrum(2)]).pop();
    (study.subtracts, study.expected) = (true, vec![Expected::Energy(450.0)]);
    let table = analyse(&study, 2).table;

    let [alone, shared] = [300.0, 600.0].map(|energy| row_at(&table, energy, 0.1).areas);
    let (rate, under) = (shared.rate.unwrap(), shared.background_rate.unwrap());
    assert!(alone.background_rate.is_none());
    assert_near(rate, 5.0 - 2.0);
    assert!((rate.error - under.error.hypot(shared.net.error / 1800.0)).abs() < 1e-12);
    assert_near(table.total.rate.unwrap(), 20_000.0 / 1800.0 + 3.0);

    // There are 55 counts in a channel, so noise alone is worth about 27 in an area.
    assert!((20.0..150.0).contains(&table.limits[0].area), "{:?}", table.limits);
    let csv = String::from_utf8(table.csv()).unwrap();
    let kinds: Vec<&str> = csv.lines().filter_map(|line| line.split(',').next()).collect();
    assert_eq!(kinds, ["kind", "peak", "peak", "total", "limit"]);
    assert!(table.latex().contains("\nTotal & -- & $") && table.markdown().contains("95% upper limit"));
}
