//! Whether every student's spectrum teaches the photopeak lab's lessons. Each of these posteriors is close to
//! a Gaussian, so its best fit and covariance stand for it.

#[path = "../labs/photopeaks/student.rs"]
mod student;

use crate::playing::numbers;
use credence::infer::methods::least_squares;
use credence::lab::widgets::spectrum::{Spectrum, Window};
use credence::lab::{Bench, Numbers};
use credence::math::dot;
use credence::math::stats::Sorted;
use credence::model::Residuals;
use credence::project::compile;
use std::collections::BTreeMap;
use student::{LINES, calibrated, searched, student};

/// Each quantity, the deviance, and the net area's error with and without the correlation of `a` and `w`.
fn best_fit(bench: &Bench, model: &str, window: &Window) -> Numbers {
    let model = compile(&bench.model(model).unwrap(), &[window.dataset("window")]).unwrap();
    let [top, centre] =
        ["height", "energy"].map(|name| bench.work.now.numbers["finder"][&format!("{}.{name}", window.id)]);
    let level = top.min(2000.0) / 2.0;
    let guesses = [
        ("a", top - level),
        ("xc", centre),
        ("w", 0.55),
        ("y0", level),
        ("h", 0.0),
        ("b", top / 10.0),
        ("xb", 79.5),
    ];
    let (names, guesses) = (model.quantity_names(), BTreeMap::from(guesses));
    let start: Vec<f64> = names[..model.parts.parameters.len()].iter().map(|name| guesses[name]).collect();
    let (values, covariance) = least_squares::near(&model, &start).expect("a best fit");
    let quantities = model.quantity_machine().run(&values).to_vec();
    let mut found: Numbers = names.iter().map(|&name| name.to_owned()).zip(quantities).collect();
    let residuals = Residuals::new(&model).unwrap().values(&values)[..window.channels.len()].to_vec();
    let [a, w] = ["a", "w"].map(|name| names.iter().position(|found| *found == name).unwrap());
    let relative = |i: usize, j: usize| covariance[i][j] / (values[i] * values[j]);
    let (apart, area) = (relative(a, a) + relative(w, w), found["net_area"]);
    found.insert("deviance".into(), dot(&residuals, &residuals));
    found.insert("error".into(), area * (apart + 2.0 * relative(a, w)).sqrt());
    found.insert("independent_error".into(), area * apart.sqrt());
    found
}

#[test]
fn the_photopeak_lab_suits_200_students() {
    let (mut misses, mut measured) = (Vec::new(), BTreeMap::<&str, Vec<f64>>::new());
    for idx in 0..200 {
        let bench = searched(&calibrated(&student(&format!("student {idx}"))));
        let mut require = |lesson, value: f64, allowed: std::ops::RangeInclusive<f64>| {
            measured.entry(lesson).or_default().push(value);
            misses.extend((!allowed.contains(&value)).then(|| format!("student {idx}, {lesson}: {value}")));
        };
        require("peaks found", numbers(&bench, "finder")["n_peaks"], 7.0..=9.0);
        let windows = bench.lab.widget::<Spectrum>("finder").unwrap().windows("finder", &bench).unwrap();
        assert!(windows.iter().map(|window| &window.id).eq(LINES), "student {idx}");
        let fit = |model, line: usize| best_fit(&bench, model, &windows[line]);

        let weak = fit("poisson", 1);
        require("independent over joint error", weak["independent_error"] / weak["error"], 1.1..=1.6);
        require("pull of the prior on a", weak["a"] - fit("looser", 1)["a"], 3.0..=45.0);

        let flat: Vec<Numbers> = (0..LINES.len()).map(|line| fit("flat", line)).collect();
        let miss = |line: usize| flat[line]["net_area"] - windows[line].truth["net_area"];
        let total = |term: &dyn Fn(usize) -> f64| (0..LINES.len()).map(term).sum::<f64>();
        require("width at 356 keV over that at 81", flat[4]["w"] / flat[0]["w"], 1.05..=1.3);
        require("weak area less truth, in errors", miss(1) / flat[1]["error"], -4.0..=4.0);
        require(
            "total less truth, in %",
            100.0 * total(&miss) / total(&|line| flat[line]["net_area"]),
            -2.0..=-0.5,
        );
        require("deviance at 161 keV", flat[1]["deviance"], 0.0..=80.0);
        require("deviance at 356 keV", flat[4]["deviance"], 300.0..=3000.0);
        require("deviance at 356 keV with a step", fit("stepped", 4)["deviance"], 60.0..=250.0);
        require("deviance at 81 keV with a step", fit("stepped", 0)["deviance"], 1000.0..=9000.0);
        require("the neighbour's energy", fit("doubled", 0)["xb"], 79.31..=79.91);
    }
    for (lesson, values) in measured {
        let spread = [0.0, 0.5, 1.0].map(|share| Sorted::new(&values, None).quantile(share));
        println!("{lesson}: least, median and greatest {spread:.2?}");
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
