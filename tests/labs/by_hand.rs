//! The widget `plot`: its scans against exact answers, its drags, and its messages.

use crate::support;
use credence::lab::widgets::plot::{Change, Plot, Pose, Rig};
use credence::lab::{Bench, Numbers, Widget};
use credence::plot::{Figure, Handle, Theme, View};
use proptest::prelude::*;

/// The best line is y = 1 + 2x, where χ² is 4. The errors of a and b are 1/2 and 1/√10, and are independent.
const LAB: &str = "---
format: 1
id: test
title: Test
summary: Test
---
```data line
table:
  x,y
  -2,-4
  -1,0
  1,4
  2,4
```
```model straight
a ~ uniform(-5, 5)
b ~ uniform(0.5, 4)
y ~ normal(a + b * x, 1)
```
```model skewed
a ~ uniform(-50, 50)
b ~ uniform(0.5, 4)
y ~ normal(a + b * (x + 3), 1)
```
```knob low
range: -2 to 2
value: -1
```
```knob high
range: -2 to 2
value: 0
```
";

fn text(model: &str, options: &str) -> String {
    format!("{LAB}```plot eye\nmodel: {model}\ndata: line\n{options}\n```\n")
}

fn bench(model: &str, options: &str) -> Bench {
    support::bench(&text(model, options), "Ada")
}

fn numbers(bench: &Bench) -> Numbers {
    bench.lab.widget::<Plot>("eye").unwrap().numbers("eye", bench, &[]).unwrap()
}

fn posed(bench: &Bench) -> (Rig, Pose) {
    let plot = bench.lab.widget::<Plot>("eye").unwrap();
    let rig = Rig::new(&plot.makings(bench).unwrap()).unwrap();
    let pose = plot.pose("eye", bench, &rig).unwrap();
    (rig, pose)
}

fn after(bench: &Bench, change: Change) -> Bench {
    let (rig, pose) = posed(bench);
    support::after(bench, pose.actions(&rig, &change))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn scans_and_readouts_match_the_exact_line() {
    let options = "start: a = 0, b = 1\nreadout: chi-squared\nscan: b from 0 to 4\nversus: Raised: a = 3";
    let bench = bench("straight", options);
    let constant = -2.0 * (2.0 * std::f64::consts::PI).ln();
    let found = numbers(&bench);
    assert_near(found["chi_squared"], 4.0 + 4.0 + 10.0, 1e-9);
    assert_near(found["log_likelihood"], constant - 9.0, 1e-9);
    assert_near(found["b.best"], 2.0, 1e-9);
    assert_near(found["b.peak"], constant - 4.0, 1e-9);
    assert_near(found["lift"], 6.0, 1e-9);
    assert_near(found["b.lift"], 6.0, 1e-9);
    let slid = after(&bench, Change::Slide(0, 1.0));
    assert_near(numbers(&slid)["b.peak"], constant - 2.0, 1e-9);
    assert_eq!(numbers(&after(&slid, Change::Reset)), found);
}

#[test]
fn a_refitted_scan_finds_the_best_slope_from_a_poor_intercept() {
    let best = |options: &str| {
        numbers(&bench("skewed", &format!("start: a = 10\nscan: b from 0 to 4\n{options}")))["b.best"]
    };
    assert_near(best("refit: a"), 2.0, 1e-9);
    assert_near(best(""), 0.0, 1e-9);
}

#[test]
fn a_surfaces_contour_is_the_exact_ellipse() {
    let (rig, pose) = posed(&bench("straight", "surface: a from -1 to 3, b from 1 to 3"));
    let (a, b) = rig.heat(&pose).unwrap().unwrap().contour(2.0);
    let drops: Vec<f64> = a
        .iter()
        .zip(&b)
        .filter(|(a, _)| !a.is_nan())
        .map(|(a, b)| 2.0 * (a - 1.0).powi(2) + 5.0 * (b - 2.0).powi(2))
        .collect();
    assert!(drops.len() > 50);
    drops.into_iter().for_each(|drop| assert_near(drop, 2.0, 0.01));
}

#[test]
fn an_edge_stops_at_the_prior_and_leaves_the_other_edge_alone() {
    let bench = bench("straight", "start: a = 0, b = 1\nwindow: a for b");
    let window = |handle| posed(&after(&bench, Change::Window(handle))).1.window().unwrap();
    assert_eq!(window(Handle::Window(1.25, 2.25)), (1.25, 2.25));
    assert_eq!(window(Handle::Window(9.0, 10.0)), (5.0, 6.0));
    assert_eq!(window(Handle::Start(0.9)), (0.5, 1.0));
    assert_eq!(window(Handle::Start(-4.5)), (-3.0, 1.0));
    assert_eq!(window(Handle::End(-1.0)), (0.0, 0.5));
}

#[test]
fn mistakes_in_a_plot_are_named() {
    for (options, message) in [
        ("scan: b", "`w from 0 to 8`"),
        ("scan: bb from 0 to 1", "no parameter called `bb`"),
        ("scan: b from 1 to 1", "from a lower number to a higher"),
        ("surface: a from 0 to 1", "two ranges"),
        ("versus: a = 0", "label first"),
        ("window: a until b", "`low to high`"),
        ("closeup: 3", "needs a `window`"),
        ("start: c = 1", "no parameter called `c`"),
        ("bins: 0", "above zero"),
    ] {
        let mistakes = support::mistakes(&text("straight", options));
        assert!(matches!(&mistakes[..], [only] if only.contains(message)), "{options}: {mistakes:?}");
    }
}

proptest! {
    #![proptest_config(support::seeded(40))]

    #[test]
    fn a_window_of_knobs_follows_any_drags_within_its_limits(drags in prop::collection::vec((0.0..1.0, -700.0..700.0), 1..5)) {
        let mut bench = bench("straight", "window: low to high");
        for (share, by) in drags {
            let (rig, pose) = posed(&bench);
            let figure = rig.figures(bench.lab.widget("eye").unwrap(), &pose).remove(0);
            let (frame, (from, to)) = (figure.scene(&View::default(), Theme::Light, 600.0, 1.0).frames.remove(0), pose.window().unwrap());
            let Figure::Chart(chart) = &figure else { unreachable!() };
            let at = (frame.x.pixel(from + share * (to - from)), frame.y.pixel(0.0));
            let handle = chart.handle_at(&frame, at, 8.0).unwrap();
            bench = after(&bench, Change::Window(handle.moved(&frame, (by, 0.0))));
            let [low, high] = ["low", "high"].map(|knob| bench.number(knob).unwrap());
            prop_assert!(-2.0 <= low && low <= high && high <= 2.0);
            prop_assert!((low + high - from - to) * by >= -1e-9);
            match handle {
                Handle::Start(_) => prop_assert_eq!(high, to),
                Handle::End(_) => prop_assert_eq!(low, from),
                _ => prop_assert!((high - low - (to - from)).abs() < 1e-3),
            }
        }
    }
}
