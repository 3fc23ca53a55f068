//! The widgets `spectrum`, `windows` and `shuffle` and methods in `compare`, as another author would use them.

use super::student::{SOURCE, typed};
use crate::playing::{assert_near, numbers, turned};
use crate::support::{after, bench, mistakes, seeded, with_front};
use credence::data::spectrum::{Scale, Spectrum};
use credence::lab::data::spectrum_table;
use credence::lab::widgets::windows::Windows;
use credence::lab::{Action, Bench};
use credence::project::Dataset;
use proptest::prelude::*;

const BODY: &str = "
```data source
spectrum: yes
rows: 200
truth: p2_level = 7
model: counts ~ binomial(10 + 90 * (channel == 50) + 40 * (channel == 120) + 20 * (channel == 126), 1)
```
```knob reach
range: 2 to 500
value: 10
```
```spectrum finder
data: source
calibration: 1, 0.5
height: 25
spacing: 2
either-side: {reach}
```
```data second
window: finder.p2
```
```model level
level ~ uniform(0, 100)
counts ~ poisson(level)
```
```windows each
spectrum: finder
model: level
method: least-squares
column: level
column: truth.level
total: level
```
";

fn with_file(bench: &Bench, counts: Vec<u32>, calibration: Option<Scale>) -> Bench {
    let table = spectrum_table(&Spectrum { counts, calibration, ..Spectrum::default() });
    let file = Dataset { file_name: "mine.spe".into(), ..Dataset::of_table("", table) };
    after(bench, [Action::Table("source".into(), Some(file))])
}

#[test]
fn without_known_lines_every_peak_gets_a_window() {
    let bench = bench(&with_front(BODY), "Ada");
    assert_eq!(mistakes(&bench.lab.source), [""; 0]);
    let found = numbers(&bench, "finder");
    assert_eq!(
        ["n_windows", "p1.channel", "p2.energy", "p3.height"].map(|name| found[name]),
        [3.0, 50.0, 61.0, 30.0]
    );
    assert_eq!(
        ["min(second.energy)", "max(second.energy)", "second.level"]
            .map(|formula| bench.number(formula).unwrap()),
        [56.0, 65.5, 7.0]
    );
    let found = numbers(&bench, "each");
    assert_near(&found, "total.level", 14.5 + 13.0 + 13.0, 1e-3);
    assert_near(&found, "total.level.sd", (40.5f64 / 20.0).sqrt(), 0.15);
    let each = bench.lab.widget::<Windows>("each").unwrap();
    let notes = each.tally(&each.plan(&bench).unwrap(), &[None; 3]).notes;
    assert!(notes.len() == 1 && notes[0].contains("61.0 keV and 64.0 keV overlap"), "{notes:?}");
}

#[test]
fn a_file_keeps_its_own_calibration_until_another_is_typed() {
    let own = typed(&bench(&with_front(BODY), "Ada"), 0.0, 3.0);
    let counts: Vec<u32> = (0..100).map(|channel| if channel == 40 { 99 } else { 1 }).collect();
    assert!(!numbers(&with_file(&own, counts.clone(), None), "finder").contains_key("gain"));
    let loaded = with_file(&own, counts, Some(Scale::polynomial(vec![2.0, 1.0, 0.01])));
    assert_eq!(numbers(&loaded, "finder")["p1.energy"], 58.0);
    let changed = typed(&loaded, 1.0, 2.0);
    assert_eq!(numbers(&changed, "finder")["p1.energy"], 81.0);
    assert_eq!(
        numbers(&after(&changed, [Action::Table("source".into(), None)]), "finder")["p1.energy"],
        150.0
    );
}

#[test]
fn the_example_of_the_docs_finds_its_area() {
    let text = with_front(
        include_str!("../../../docs/widgets/spectra.md")
            .split("````")
            .nth(1)
            .unwrap()
            .trim_start_matches("markdown"),
    );
    assert_eq!(mistakes(&text), [""; 0]);
    let found = numbers(&bench(&text, "Ada"), "fits");
    assert_near(&found, "caesium.area", found["caesium.truth.area"], 3.0 * found["caesium.area.sd"]);
}

#[test]
fn shuffling_loses_the_correlation_and_nothing_else() {
    let body = "```model pair\nx ~ normal(0, 1)\ny ~ normal(-x, 0.5)\ntotal = x + y\n```\n\
                ```shuffle draws\nmodel: pair\nsettings: ess = 10000\nquantities: y, total\n```";
    let found = numbers(&bench(&with_front(body), "Ada"), "draws");
    assert_near(&found, "independent.y.sd", found["joint.y.sd"], 1e-9);
    assert_near(&found, "joint.total.sd", 0.5, 0.02);
    assert_near(&found, "independent.total.sd", 1.5, 0.06);
}

#[test]
fn mistakes_in_the_widgets_are_named() {
    let small = with_front(BODY);
    for (text, right, wrong, message) in [
        (SOURCE, "window: finder.e161", "window: six.e161", "names a `spectrum`"),
        (SOURCE, "window: finder.e161", "window: finder.e160", "no line called `e160`"),
        (SOURCE, "e81 = 81,", "e161 = 81,", "a name of its own"),
        (SOURCE, "versus: model = stepped\n", "", "needs a `versus:`"),
        (SOURCE, "model = stepped", "model = steped", "no model block called `steped`"),
        (SOURCE, "total: gross_area,", "total: gross,", "no column called `gross`"),
        (SOURCE, "methods: nuts, nested", "methods: nuts, nestled", "nestled"),
        (SOURCE, "models: poisson\n", "models: poisson, normal\n", "on one model"),
        (&small, "column: level", "column: levle", "column called `level`"),
        (&small, "column: truth.level", "column: height", "no quantity called `height`"),
        (&small, "rows: 200", "column: n", "and no others"),
        (&small, "rows: 200", "rows: 1", "a row for each channel"),
        (&small, "height: 25", "height: max(second.counts)", "its own windows"),
        (&small, "data: source", "data: second", "its own windows"),
    ] {
        let found = mistakes(&text.replace(right, wrong));
        assert!(found.iter().any(|mistake| mistake.contains(message)), "{wrong}: {found:?}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_window_is_the_counts_about_its_peak(counts in prop::collection::vec(0..30u32, 16..80), reach in 2..100usize) {
        let bench = turned(&bench(&with_front(BODY), "Ada"), &[("reach", &reach.to_string())]);
        let bench = typed(&with_file(&bench, counts.clone(), None), 0.0, 2.0);
        if let Some(&peak) = numbers(&bench, "finder").get("p2.channel") {
            let channels = (peak as usize).saturating_sub(reach)..counts.len().min(peak as usize + reach);
            prop_assert_eq!(bench.number("min(second.energy)"), Ok(2.0 * channels.start as f64));
            prop_assert_eq!(bench.number("sum(second.counts)"), Ok(f64::from(counts[channels].iter().sum::<u32>())));
        } else {
            prop_assert!(bench.dataset("second").is_err());
        }
    }
}
