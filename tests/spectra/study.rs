//! The stored work on a spectrum, edits by hand, and the tasks that an analysis asks for.

use credence::data::spectrum::Times;
use credence::project::Project;
use credence::project::spectrum::{
    Analysis, Calibrating, Edit, Expected, Known, Match, Measurement, Study, Task, analyse,
};
use credence::spectrum::search::Rule;
use credence::spectrum::simulation::{Emitted, Simulation};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const GAIN: f64 = 0.4;
const N_CHANNELS: usize = 1024;

/// Lines of Ba-133 on germanium, with these areas and no calibration.
fn measurement(areas: [f64; 4], live_time: f64, seed: u64) -> Measurement {
    let lines = [276.3989, 302.8508, 356.0129, 383.8485].into_iter().zip(areas);
    let simulation = Simulation {
        n_channels: N_CHANNELS,
        offset: 0.0,
        gain: GAIN,
        lines: lines.map(|(energy, area)| Emitted { energy, area }).collect(),
        continuum: 30_000.0,
        live_time,
        ..Simulation::barium()
    };
    let mut spectrum = simulation.spectrum(seed);
    spectrum.calibration = None;
    Measurement::all("barium.tka", vec![spectrum]).remove(0)
}

fn barium() -> Study {
    Study::opening(&[measurement([2000.0, 4700.0, 13_600.0, 1800.0], 100.0, 1)])
}

/// Does the tasks that are wanted, and gives them too.
fn complete(study: &Study, known: &mut Known) -> (Analysis, Vec<Task>) {
    let mut done = Vec::new();
    loop {
        let analysis = Analysis::of(study, known);
        if analysis.wanted.is_empty() {
            return (analysis, done);
        }
        analysis.wanted.iter().for_each(|task| known.insert(task.clone(), task.perform()));
        done.extend(analysis.wanted);
    }
}

#[test]
fn only_what_has_changed_is_done_again_and_threads_change_no_bit() {
    let (mut study, mut known) = (barium(), Known::default());
    let (first, _) = complete(&study, &mut known);
    assert_eq!(first.table.rows.len(), 4);
    assert_eq!(analyse(&study, 3).table, first.table);

    study.calibration = Calibrating::Typed(vec![0.0, GAIN]);
    study.sample.typed_times = Some(Times { live: Some(50.0), real: None });
    let (calibrated, done) = complete(&study, &mut known);
    assert_eq!(done, []);
    let row = &calibrated.table.rows[2];
    assert_eq!(row.energy.value, GAIN * first.table.rows[2].energy.value);
    assert!((row.areas.rate.unwrap().value - row.areas.net.value / 50.0).abs() < 1e-9);

    let from = [first.parts[0].region.first, first.parts[0].region.last];
    study.edit(Edit::Resize { from, to: [from[0] - 5, from[1]] });
    let (resized, done) = complete(&study, &mut known);
    assert_eq!(done, [Task::Fit(resized.parts[0].job.clone())]);
    assert_eq!(resized.table.rows[1..], calibrated.table.rows[1..]);
}

#[test]
fn a_source_calibrates_and_the_users_matches_overrule_it() {
    let (mut study, mut known) = (barium(), Known::default());
    study.choose_sources(vec!["Ba-133".to_owned()]);
    let (found, _) = complete(&study, &mut known);
    let anchors = found.matching.as_ref().unwrap().anchors.clone();
    assert_eq!(anchors.len(), 4);
    assert!((found.calibration.as_ref().unwrap().energy(890.0) - 890.0 * GAIN).abs() < 0.05);

    study.rematch(Match { channel: anchors[0].channel + 0.3, energy: None }, 1.0);
    assert_eq!(complete(&study, &mut known).0.matching.unwrap().anchors, anchors[1..]);

    study.sources.clear();
    assert!(complete(&study, &mut known).0.calibration.is_none());
    for (anchor, energy) in [(anchors[0], 100.0), (anchors[3], 200.0)] {
        study.rematch(Match { channel: anchor.channel, energy: Some(energy) }, 1.0);
    }
    let rows = complete(&study, &mut known).0.table.rows;
    assert!((rows[0].energy.value - 100.0).abs() < 1e-6 && (rows[3].energy.value - 200.0).abs() < 1e-6);
}

#[test]
fn a_background_is_subtracted_only_when_both_times_are_known() {
    let (mut study, mut known) = (barium(), Known::default());
    (study.background, study.subtracts) = (Some(measurement([0.0, 0.0, 8000.0, 0.0], 200.0, 2)), true);
    let rate = complete(&study, &mut known).0.table.rows[2].areas.rate.unwrap();
    assert!((rate.value - (136.0 - 40.0)).abs() < 3.0 * rate.error, "{rate:?}");

    study.background.as_mut().unwrap().typed_times = Some(Times::default());
    let (analysis, _) = complete(&study, &mut known);
    assert_eq!(analysis.table.rows[2].areas.background_rate, None);
    assert!(analysis.problems[0].contains("not subtracted"));
}

#[test]
fn edits_leave_the_regions_in_order_apart_and_inside_the_spectrum() {
    let (study, mut known) = (barium(), Known::default());
    let search = Analysis::of(&study, &known).wanted.remove(0);
    known.insert(search.clone(), search.perform());
    let ends = || prop::array::uniform2(0..N_CHANNELS + 20);
    let edit = prop_oneof![
        (-20.0..N_CHANNELS as f64 + 20.0).prop_map(Edit::Add),
        (ends(), ends()).prop_map(|(from, to)| Edit::Resize { from, to }),
        ends().prop_map(Edit::Remove),
    ];
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let check = |edits: Vec<Edit>| {
        let mut study = study.clone();
        edits.into_iter().for_each(|edit| study.edit(edit));
        prop_assert_eq!(study.check(), Ok(()));
        let parts = Analysis::of(&study, &known).parts;
        prop_assert!(
            parts.iter().all(|part| part.region.first <= part.region.last && part.region.last < N_CHANNELS)
        );
        prop_assert!(parts.windows(2).all(|pair| pair[0].region.last < pair[1].region.first));
        Ok(())
    };
    TestRunner::new(config).run(&prop::collection::vec(edit, 1..8), check).unwrap();
}

/// The fixtures were written by the first release with a spectrum page. They must open unchanged in every later one.
#[test]
fn stored_work_opens_whole_and_damaged_work_is_refused() {
    let file = include_str!("../fixtures/spectrum-1.json");
    let project = Project::from_file(file.as_bytes()).unwrap();
    assert_eq!(
        Project::from_link(include_str!("../fixtures/spectrum-link-1.txt")).unwrap().unwrap(),
        project
    );
    assert!(project.to_link("https://example.org/").contains("#/spectrum?project="));
    let study = project.spectrum.unwrap();
    assert_eq!((study.sample.total(), study.sample.times().live, study.seed), (435, Some(2.5), 7));
    assert_eq!((study.background.unwrap().spectrum.times.real, study.subtracts), (Some(20.0), true));
    assert_eq!((study.calibration, study.degree), (Calibrating::Typed(vec![-1.5, 0.1]), Some(2)));
    assert_eq!(study.sources, ["Ba-133"]);
    assert_eq!(study.rule, Rule::Plain { height: 12.5, spacing: 3 });
    assert_eq!(
        study.matches,
        [Match { channel: 8.25, energy: Some(81.0) }, Match { channel: 3.0, energy: None }]
    );
    assert_eq!(
        study.edits,
        [Edit::Add(4.5), Edit::Resize { from: [1, 9], to: [2, 14] }, Edit::Remove([20, 29])]
    );
    assert_eq!(study.expected, [Expected::Energy(0.5), Expected::Channel(25.0)]);

    assert!(Project::from_file(file.replace("[2,14]", "[2,30]").as_bytes()).unwrap_err().contains("damaged"));
}
