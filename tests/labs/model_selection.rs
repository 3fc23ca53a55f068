//! The model-selection lab, on the data of its cases and on those of 200 students.

mod estimate;

use crate::playing::{assert_near, numbers, turned};
use crate::support::{after, bench, mistakes};
use credence::data::{ReadOptions, Values, read_table};
use credence::infer::camera::record;
use credence::lab::widgets::animation::Animation;
use credence::lab::widgets::tempering::{Trial, Trials};
use credence::lab::{Action, Bench};
use credence::math::stats::Sorted;
use credence::project::Dataset;
use estimate::Spectrum;
use futures::executor::block_on;
use std::rc::Rc;

const SOURCE: &str = include_str!("../../labs/model-selection.md");
const LOG_EVIDENCES: [f64; 4] = [-4396.967, -1045.954, -934.645, -936.285];

fn with_case() -> Bench {
    let table =
        read_table(include_bytes!("../cases/peaks-2/data.csv"), &ReadOptions::default()).unwrap().table;
    after(
        &bench(SOURCE, "Ada"),
        [Action::Table("spectrum".into(), Some(Dataset::of_table("spectrum", table)))],
    )
}

fn margins(bench: &Bench) -> [f64; 3] {
    let table = bench.dataset("spectrum").unwrap().table().unwrap();
    let [x, y, dy] = ["x", "y", "dy"].map(|name| match &table.column(name).unwrap().values {
        Values::Numbers(values) => values,
        _ => panic!("{name} is text"),
    });
    Spectrum { x, y: y.clone(), dy }.margins()
}

#[test]
fn slow_the_case_has_two_peaks_by_five_to_one() {
    let found = numbers(&with_case(), "evidence");
    for (model, expected) in ["zero", "one", "two", "three"].into_iter().zip(LOG_EVIDENCES) {
        assert_near(&found, &format!("{model}.log_evidence"), expected, 0.1);
    }
    assert_near(&found, "one.chi_squared", 482.71, 0.01);
    assert_near(&found, "two.chi_squared", 235.58, 0.01);
    assert!(found["three.chi_squared"] < found["two.chi_squared"]);
    assert_near(&found, "two.probability", 0.8375, 0.015);
    assert_near(&found, "three.log_bayes_factor", -1.64, 0.1);
}

#[test]
fn too_few_temperatures_bias_the_integral_and_its_error_says_so() {
    let ladder = |temperatures| Trial::Ladder { temperatures, doublings: 0 };
    let trials = Trials { chosen: None, runs: vec![ladder(15), ladder(4), Trial::Nested] };
    let asked = Action::State("heat".into(), serde_json::to_value(trials).unwrap());
    let found = numbers(&after(&with_case(), [asked]), "heat");
    for name in ["t15.integral", "t4.integral", "t15.stones", "nested"] {
        assert_near(&found, name, LOG_EVIDENCES[2], 3.0 * found[&format!("{name}_error")]);
    }
    assert!((found["t4.integral"] - LOG_EVIDENCES[2]).abs() > 3.0 * found["t15.integral_error"], "{found:?}");
}

#[test]
fn wider_priors_cost_evidence_and_unbounded_ones_have_none() {
    let found = numbers(&turned(&with_case(), &[("widen", "100")]), "priors");
    assert_near(&found, "wide.log_bayes_factor", -2.0 * 100f64.ln(), 0.1);
    assert_near(&found, "unbounded.chi_squared", 235.58, 0.01);
    assert!(!found.contains_key("unbounded.log_evidence") && !found.contains_key("unbounded.probability"));
}

#[test]
fn the_second_peak_fades_in_the_same_noise() {
    let bench = bench(SOURCE, "Ada");
    let table = |bench: &Bench, name| bench.dataset(name).unwrap().table().unwrap();
    assert_eq!(table(&turned(&bench, &[("height", "60")]), "fading"), table(&bench, "spectrum"));
    assert!(numbers(&bench, "fade")["two.probability"] > 0.999);
    assert!(numbers(&turned(&bench, &[("height", "0")]), "fade")["one.probability"] > 0.7);
}

#[test]
fn slow_the_evidence_picks_two_peaks_for_200_students() {
    let [_, one, three] = margins(&with_case());
    assert!(
        (one - 111.309).abs() < 0.3 && (three - 1.64).abs() < 0.3,
        "the estimate gives {one} and {three}"
    );
    let all: Vec<[f64; 3]> = (0..200).map(|idx| margins(&bench(SOURCE, &format!("student {idx}")))).collect();
    for (rival, least) in [(0, 1000.0), (1, 30.0), (2, 0.6)] {
        let sorted = Sorted::new(&all.iter().map(|margins| margins[rival]).collect::<Vec<_>>(), None);
        let spread = [0.0, 0.5, 1.0].map(|share| sorted.quantile(share));
        println!("Least, median and greatest log Bayes factor: {spread:.1?}");
        assert!(spread[0] > least, "{spread:?}");
    }
}

#[test]
fn walkers_find_both_labellings() {
    for student in 0..5 {
        let bench = bench(SOURCE, &format!("student {student}"));
        let spec = bench.lab.widget::<Animation>("labels").unwrap().spec(&bench, 0).unwrap();
        let film =
            block_on(record(Rc::new(spec.compile().unwrap()), &spec.settings, Rc::new(|_| None))).unwrap();
        let [x1, x2] = ["x1", "x2"].map(|name| film.names.iter().position(|found| found == name).unwrap());
        let counts = [(5.0, 5.8), (5.8, 5.0)].map(|(first, second)| {
            film.at(film.frames.len() - 1)
                .iter()
                .filter(|at| (at[x1] - first).hypot(at[x2] - second) < 0.1)
                .count()
        });
        assert!(
            counts[0].min(counts[1]) >= 5 && counts[0] + counts[1] > 50 && !film.is_cut_short,
            "{counts:?}"
        );
    }
}

#[test]
fn mistakes_in_the_widgets_are_named() {
    for (right, wrong, message) in [
        ("numbers: 0, 1, 2, 3", "numbers: 0, 1", "There are 4 models, but 2 numbers."),
        ("show: residuals", "show: residual", "`residual` cannot be shown"),
        ("models: one, two\n", "models: one\n", "from 2 to 8"),
        ("method: nested", "method: nuts", "An animation needs a `method`"),
        ("y: x2", "y: x9", "There is no `x9` to plot"),
        ("offer: 4, 8, 30", "offer: 2", "from 3 to 100"),
    ] {
        let found = mistakes(&SOURCE.replace(right, wrong));
        assert!(found.iter().any(|mistake| mistake.contains(message)), "{found:?}");
    }
}
