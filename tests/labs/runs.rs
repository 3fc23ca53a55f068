//! The widgets `run` and `repeats`.

use crate::playing::{figures, numbers, run, turned};
use crate::support::{after, bench, mistakes, with_front};
use credence::lab::widgets::repeats::MAX_RUNS;
use credence::lab::widgets::run::Run;
use credence::lab::{Action, Bench, Content};
use credence::plot::{Figure, Layer, Mark};
use serde_json::{Value, json};

const HEAD: &str = "```knob team\nlabel: Walkers\nrange: 4 to 40\nstep: 2\nvalue: 8\n```
```data level\nrows: 16\ntruth: m = 3\ncolumn: t from 0 to 1\ncolumn: y\nmodel: y ~ normal(m, 2)\n```
```model flat\nm ~ uniform(-20, 20)\ny ~ normal(m, 2)\n```\n";

fn source(kind: &str, keys: &str) -> String {
    with_front(&format!("{HEAD}```{kind} fit\nmodel: flat\ndata: level\n{keys}\n```\n"))
}

fn in_state(bench: &Bench, state: Value) -> Bench {
    after(bench, [Action::State("fit".into(), state)])
}

#[test]
fn mistakes_are_named() {
    for (kind, keys, expected) in [
        ("run", "method: emcee", "There is no method `emcee`"),
        ("run", "method: ensemble\nsettings: walkers = 2", "`walkers` must be a whole number from 4"),
        ("run", "settings: walkers = {team}", "`auto` has no setting `walkers`"),
        ("run", "settings: seed", "Write `name = value`"),
        ("run", "settings: ess = 0", "`ess` must be a whole number, 1 or more"),
        ("run", "method: map\noffer: steps", "`map` has no setting `steps`"),
        ("run", "show: curves, cornet", "Did you mean `corner`?"),
        ("run", "start: flat", "`start:` takes the name of a `plot`"),
        ("run", "start: n = 1", "no quantity called `n`"),
        ("run", "quantities: n", "no quantity called `n`"),
        ("run", "extremes: n", "no quantity called `n`"),
        ("run", "scatter: m", "takes two quantities"),
        ("run", "scatter: m, n", "no quantity called `n`"),
        ("run", "curves: 9000", "from 1 to 500"),
        ("run", "closeup: 1", "Write a range"),
        ("run", "closeup: {team} to 2", "from a lower number to a higher"),
        ("run", "graph: f", "`across:` is missing"),
        ("run", "up: y", "there is none"),
        ("run", "graph: sin\nacross: x", "Give the range too"),
        ("run", "graph: sin\nacross: x from 0 to 1, log", "must start above zero"),
        ("run", "graph: Sum: m + 1\nacross: x from 0 to 1", "names of up to 6"),
        ("run", "graph: wave\nacross: x from 0 to 1", "`wave`"),
        ("plot", "graph: m\nacross: x from 0 to 1", "A graph cannot be drawn"),
        ("plot", "quantities: n", "no quantity called `n`"),
        ("repeats", "variant: budget = 100", "Write `variant: Label: name = value`"),
        ("repeats", "variant: Short: budget = 100", "`auto` has no setting `budget`"),
        ("repeats", "columns: m.sd, q, n.sd", "no quantity called `n`"),
    ] {
        let mistakes = mistakes(&source(kind, keys));
        assert!(mistakes.len() == 1 && mistakes[0].contains(expected), "{keys}: {mistakes:?}");
    }
}

#[test]
fn a_run_takes_only_the_settings_that_were_offered_when_run_was_pressed() {
    let keys =
        "method: ensemble\nsettings: walkers = {team}, steps = 50\noffer: steps, seed\nstart: m = {team} / 4";
    let bench = turned(&bench(&source("run", keys), "Ada"), &[("team", "12")]);
    let widget = bench.lab.widget::<Run>("fit").unwrap();
    assert!(numbers(&bench, "fit").is_empty());

    let chosen = in_state(&bench, json!({ "chosen": { "steps": "80", "seed": "7", "walkers": "9000" } }));
    let made = widget.make(&chosen.work.state("fit"), &chosen).unwrap();
    let pressed = in_state(&bench, json!({ "chosen": { "steps": "99" }, "made": made }));
    let settings = widget.wanted(&pressed.work.state("fit"), &pressed).unwrap().unwrap().settings;
    assert_eq!(json!(settings.options), json!({ "steps": "80", "walkers": "12" }));
    assert_eq!((settings.seed, settings.start["m"]), (7, 3.0));
    assert_eq!(numbers(&pressed, "fit"), run(&chosen, "fit"));
}

#[test]
fn fresh_data_scatter_as_the_error_bar_says_and_fresh_seeds_do_not() {
    let variants = "variant: Squares: method = least-squares\nvariant: Peak: method = map\ncolumns: m";
    let repeated = |vary: &str| {
        let bench = bench(&source("repeats", &format!("{variants}\nvary: {vary}")), "Ada");
        numbers(&in_state(&bench, json!({ "counts": [40, 2] })), "fit")
    };
    let (data, seeds) = (repeated("data"), repeated("seed"));
    // The error bar is 2 / √16. These are three standard errors of the mean and of the sd of 40 runs.
    assert!((data["m.mean"] - 3.0).abs() < 0.24 && (data["m.sd"] - 0.5).abs() < 0.17, "{data:?}");
    assert_eq!((data["runs"], data["v2.runs"]), (40.0, 2.0));
    assert!(seeds["m.max"] - seeds["m.min"] < 1e-6 && (seeds["v2.m.mean"] - seeds["m.mean"]).abs() < 1e-3);
}

#[test]
fn a_run_without_draws_graphs_its_best_fit_and_a_close_up_keeps_to_its_range() {
    let keys = "method: map\ngraph: ramp, one\nacross: t from 0 to 2\ncloseup: 0.2 to {team} / 20\nscatter: m, m\nshow: marginals, priors, tuning";
    let text = source("run", keys).replace(
        "y ~ normal(m, 2)\n```\n```run",
        "ramp(t) = m * t; one(t) = 1; y ~ normal(ramp(t), 2)\n```\n```run",
    );
    let bench = bench(&text, "Ada");
    let [(_, Figure::Chart(close_up)), (title, Figure::Chart(graph))] = &figures(&bench, "fit").1[..] else {
        panic!("only a close-up and a graph need no draws")
    };
    assert_eq!((close_up.x.range, title.as_str()), (Some((0.2, 0.4)), "ramp, one"));
    let last = |layer: &Layer| match &layer.mark {
        Mark::Line { x, y } => y[x.len() - 1],
        _ => panic!("a best fit is a line"),
    };
    let ends: Vec<f64> = graph.panels[0].layers.iter().map(last).collect();
    assert_eq!(ends, [2.0 * run(&bench, "fit")["m.best"], 1.0]);
}

#[test]
fn a_stored_count_cannot_ask_for_endless_runs() {
    let bench = in_state(&bench(&source("repeats", ""), "Ada"), json!({ "counts": [1_000_000_000, 5] }));
    let Content::Widget(widget) = &bench.lab.block("fit").unwrap().content else { panic!() };
    assert_eq!(widget.specs("fit", &bench).unwrap().len(), MAX_RUNS);
}
