//! Working through a lab's fits with no browser.

use crate::support::after;
use credence::lab::widgets::run::{Group, Run, State};
use credence::lab::{Action, Bench, Content, Numbers};
use credence::plot::Figure;
use credence::plot::posterior::Posterior;
use credence::project::runs::Fitted;
use credence::project::{Report, threads};

pub fn turned(bench: &Bench, knobs: &[(&str, &str)]) -> Bench {
    after(bench, knobs.iter().map(|&(name, value)| Action::Knob(name.into(), value.into())))
}

/// Its numbers, as marking would find them.
pub fn numbers(bench: &Bench, name: &str) -> Numbers {
    let Content::Widget(widget) = &bench.lab.block(name).unwrap().content else {
        panic!("{name} is no widget")
    };
    let specs = widget.specs(name, bench).unwrap();
    let reports: Vec<Report> = specs.iter().map(|spec| threads::fit(spec, 1, true).unwrap()).collect();
    widget.numbers(name, bench, &reports.iter().collect::<Vec<_>>()).unwrap()
}

/// What a `run` finds once its button is pressed.
pub fn run(bench: &Bench, name: &str) -> Numbers {
    let mut state: State = bench.work.state(name);
    state.made = Some(bench.lab.widget::<Run>(name).unwrap().make(&state, bench).unwrap());
    numbers(&after(bench, [Action::State(name.into(), serde_json::to_value(state).unwrap())]), name)
}

#[track_caller]
pub fn assert_near(numbers: &Numbers, name: &str, expected: f64, tolerance: f64) {
    assert!((numbers[name] - expected).abs() <= tolerance, "{name} is {}, not {expected}", numbers[name]);
}

/// A `run`'s report, and its groups of figures with their titles.
pub fn figures(bench: &Bench, name: &str) -> (Report, Vec<(String, Figure)>) {
    let widget = bench.lab.widget::<Run>(name).unwrap();
    let spec = widget.fitting.spec(bench).unwrap();
    let (model, report) = (spec.compile().unwrap().into(), threads::fit(&spec, 1, true).unwrap());
    let fitted = Fitted { spec, x: None, model, report };
    let (posterior, display) =
        (Posterior::of(&fitted, None).with_truth(widget.truth(bench)), widget.display(bench).unwrap());
    let figures =
        Group::ALL.into_iter().flat_map(|group| display.figures(group, &fitted.report, &posterior)).collect();
    (fitted.report, figures)
}
