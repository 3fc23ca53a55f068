//! Models written from templates: each must compile on any table, and recover what made its data.

pub mod exam;

use credence::data::{Column, Table, Values};
use credence::math::random;
use credence::project::template::{Background, Residuals, SHAPES, Scatter, Shape, Template, group_columns};
use credence::project::{self, Dataset, Findings, Spec};
use exam::{grid, noisy, rng, spec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::f64::consts::TAU;

fn template(data: &Spec, shape: &str) -> Template {
    Template::guess(0, &data.tables[0].table().unwrap()).unwrap().with_shape(Shape::named(shape).unwrap())
}

fn fit(data: &Spec, template: &Template) -> Findings {
    let (written, mut spec) = (template.write(&data.tables).unwrap(), data.clone());
    written.limit_rows(&mut spec.tables);
    println!("{}", written.model.text);
    let findings = exam::fit(&Spec { text: written.model.text, ..spec });
    assert!(findings.is_reliable(), "{:?}", findings.troubles);
    findings
}

fn shown(findings: &Findings, name: &str) -> (f64, f64) {
    let statistic = findings.shown.iter().find(|statistic| statistic.name == name).expect(name);
    (statistic.mean, statistic.sd)
}

/// Each truth must be within four sds, and have been measured to a fifth of itself.
fn assert_recovers(findings: &Findings, truths: &[(&str, f64)]) {
    for &(name, truth) in truths {
        let (mean, sd) = shown(findings, name);
        assert!(
            (mean - truth).abs() < 4.0 * sd && sd < 0.2 * truth.abs(),
            "{name} is {mean} ± {sd}, not {truth}"
        );
    }
}

fn measured(x: Vec<f64>, curve: impl Fn(f64) -> f64, sd: f64) -> Spec {
    let y = noisy(x.iter().map(|&x| curve(x)), sd, &mut rng());
    spec("", &[("x", &x), ("y", &y), ("dy", &vec![sd; x.len()])])
}

fn recovers(shape: &str, data: Spec, truths: &[(&str, f64)]) {
    let findings = fit(&data, &template(&data, shape));
    assert_recovers(&findings, truths);
    assert!(findings.notes.iter().all(|note| !note.contains("leans on")), "{:?}", findings.notes);
}

#[test]
fn a_constant_is_the_weighted_mean() {
    let data = spec("", &[("g", &[9.78, 9.83, 9.90]), ("error", &[0.02, 0.01, 0.05])]);
    let template = Template::guess(0, &data.tables[0].table().unwrap()).unwrap();
    let (mean, sd) = shown(&fit(&data, &template), "level");
    let weight = 2500.0 + 10_000.0 + 400.0;
    assert!((mean - (9.78 * 2500.0 + 9.83 * 10_000.0 + 9.90 * 400.0) / weight).abs() < 0.06 * sd);
    assert!((sd * f64::sqrt(weight) - 1.0).abs() < 0.04);
}

#[test]
fn steady_shapes_in_any_units() {
    recovers(
        "line",
        measured(grid(0.0, 5.0, 12), |x| 3.0 - 2.0 * x, 0.2),
        &[("intercept", 3.0), ("slope", -2.0)],
    );
    let planck = measured(grid(5e14, 8e14, 8), |f| 6.6e-34 * f - 3e-19, 2e-21);
    recovers("line", planck, &[("intercept", -3e-19), ("slope", 6.6e-34)]);
    let clock = measured(grid(1.7e9, 1.7e9 + 600.0, 30), |t| 20.0 + 0.01 * (t - 1.7e9), 0.1);
    recovers("line", clock, &[("slope", 0.01), ("intercept", 20.0 - 1.7e7)]);
    let thrown = measured(grid(0.0, 2.0, 20), |t| 1.5 + 9.0 * t - 4.9 * t * t, 0.05);
    recovers("polynomial", thrown, &[("c0", 1.5), ("c1", 9.0), ("c2", -4.9)]);
    let cooling = measured(grid(100.0, 1900.0, 40), |t| 21.0 + 60.0 * (-(t - 100.0) / 700.0).exp(), 0.3);
    recovers("decay", cooling, &[("level", 21.0), ("amplitude", 60.0), ("tau", 700.0)]);
    let lamp = measured(grid(900.0, 2400.0, 15), |t| 3e-12 * t.powi(4), 0.5);
    recovers("power-law", lamp, &[("exponent", 4.0)]);
}

#[test]
fn oscillations_and_resonances() {
    let hum = measured(grid(0.0, 0.2, 150), |t| 1.0 + 0.4 * (TAU * 50.0 * t + 1.0).cos(), 0.2);
    recovers("sinusoid", hum, &[("period", 0.02), ("amplitude", 0.4), ("level", 1.0)]);
    let swing = measured(grid(0.0, 20.0, 400), |t| 0.3 * (-t / 8.0).exp() * (TAU * t / 1.3).cos(), 0.01);
    recovers("damped", swing, &[("period", 1.3), ("amplitude", 0.3), ("tau", 8.0)]);
    let (f, detuning) = (grid(200.0, 3000.0, 40), |f: f64| 1.0 + 16.0 * (f / 1100.0 - 1100.0 / f).powi(2));
    let truths = [("height", 2.0), ("f0", 1100.0), ("Q", 4.0)];
    recovers("resonance", measured(f.clone(), |f| 2.0 / detuning(f).sqrt(), 0.03), &truths);
    recovers("resonance-power", measured(f.clone(), |f| 2.0 / detuning(f), 0.03), &truths);
    recovers("driven", measured(f, |f| 2.0 * 1100.0 / f / detuning(f).sqrt(), 0.03), &truths);
}

#[test]
fn peaks_and_dips() {
    let bell = |x: f64, centre: f64, sigma: f64| (-0.5 * ((x - centre) / sigma).powi(2)).exp();
    let x = grid(580.0, 600.0, 120);
    let doublet = measured(x.clone(), |x| 5.0 + 40.0 * bell(x, 587.0, 0.6) + 20.0 * bell(x, 591.0, 0.6), 1.0);
    let findings = fit(&doublet, &Template { count: 2, ..template(&doublet, "gaussian") });
    assert_recovers(&findings, &[("centre1", 587.0), ("centre2", 591.0), ("area1", 24.0 * TAU.sqrt())]);

    let dip = measured(x, |x| 1.0 - 0.3 / (1.0 + ((x - 589.0) / 0.8).powi(2)), 0.01);
    let truths = [("centre", 589.0), ("gamma", 0.8), ("area", -0.12 * TAU)];
    for shape in ["lorentzian", "voigt"] {
        assert_recovers(&fit(&dip, &Template { has_dips: true, ..template(&dip, shape) }), &truths);
    }
}

#[test]
fn each_noise_model_does_what_it_is_for() {
    let (x, line) = (grid(1.0, 10.0, 200), |x: f64| 2.0 + 3.0 * x);
    let slope = |data: &Spec, change: fn(Template) -> Template| {
        shown(&fit(data, &change(template(data, "line"))), "slope")
    };
    let plain = measured(x.clone(), line, 0.4);
    let (_, sd) = slope(&plain, |template| template);

    // An error of 0.1 in x is one of 0.3 in y, which with 0.4 makes 0.5.
    let blurred = noisy(x.iter().map(|&x| line(x)), 0.5, &mut rng());
    let both = spec("", &[("x", &x), ("dx", &[0.1; 200]), ("y", &blurred), ("dy", &[0.4; 200])]);
    assert!((slope(&both, |template| template).1 / sd - 1.25).abs() < 0.07);
    let more = Template { scatter: Scatter::BarsAndMore, dx: None, ..template(&both, "line") };
    assert_recovers(&fit(&both, &more), &[("scatter", 0.3)]);

    let (_, scaled) = slope(&plain, |template| Template { calibration: Some(2.0), ..template });
    assert!((scaled / sd.hypot(0.06) - 1.0).abs() < 0.06);

    let spoilt = measured(x.clone(), |x| line(x) + if x > 9.9 { 50.0 } else { 0.0 }, 0.4);
    let (robust, robust_sd) =
        slope(&spoilt, |template| Template { residuals: Residuals::Outliers, ..template });
    assert!((robust - 3.0).abs() < 4.0 * robust_sd && robust_sd < 2.0 * sd);

    let (mut noise, mut rng) = (0.0, rng());
    let drifting = x.iter().map(|&x| {
        noise = 0.8 * noise + 0.24 * random::normal(&mut rng);
        line(x) + noise
    });
    let drifting = spec("", &[("x", &x), ("y", &drifting.collect::<Vec<_>>())]);
    let correlated = Template { residuals: Residuals::Correlated, ..template(&drifting, "line") };
    assert_recovers(&fit(&drifting, &correlated), &[("rho", 0.8), ("slope", 3.0)]);
}

/// A window that ended on a reading of this coarse clock would shorten the lifetime by ten sds.
#[test]
fn lifetimes_from_a_coarse_clock() {
    let mut rng = rng();
    let time = |idx: usize| match idx % 20 {
        0 => 20_000.0 * random::uniform(&mut rng),
        _ => -2200.0 * random::uniform(&mut rng).ln(),
    };
    let times: Vec<f64> = (0..40_000).map(time).map(|time| (time / 200.0).round() * 200.0).collect();
    let data = spec("", &[("t", &times)]);
    let template = Template { range: [Some(400.0), Some(19_000.0)], ..template(&data, "lifetimes") };
    assert_recovers(&fit(&data, &template), &[("tau", 2200.0), ("n_background", 2000.0 * 0.94)]);
}

#[test]
fn a_burst_beats_a_steady_rate() {
    let mut rng = rng();
    let time = |idx: usize| {
        if idx < 40 { 300.0 + 5.0 * random::uniform(&mut rng) } else { 1000.0 * random::uniform(&mut rng) }
    };
    let mut times: Vec<f64> = (0..1040).map(time).collect();
    times.sort_by(f64::total_cmp);
    let data = spec("", &[("t", &times)]);
    let burst = fit(&data, &Template::guess(0, &data.tables[0].table().unwrap()).unwrap());
    assert_recovers(&burst, &[("start", 300.0), ("duration", 5.0), ("steady", 1.0)]);
    assert!(
        burst.evidence.unwrap().value > fit(&data, &template(&data, "steady")).evidence.unwrap().value + 20.0
    );
}

#[test]
fn columns_are_guessed_from_their_names() {
    let roles = |names: &[&str]| {
        let columns = names.iter().map(|name| Column::numbers(name, vec![3.0, 1.0, 2.0])).collect();
        let found = Template::guess(0, &Table { columns }).unwrap();
        format!("{} {} {:?} {:?} {:?}", found.x, found.y, found.dx, found.dy, found.scatter)
            .replace(['"'], "")
    };
    assert_eq!(roles(&["x", "y", "dx", "dy"]), "x y Some(dx) Some(dy) Bars");
    assert_eq!(roles(&["V", "V_err", "I", "I_err"]), "V I Some(V_err) Some(I_err) Bars");
    assert_eq!(roles(&["time", "mnvel", "errvel"]), "time mnvel None Some(errvel) Bars");
    assert_eq!(roles(&["t", "signal", "uncertainty"]), "t signal None Some(uncertainty) Bars");
    assert_eq!(roles(&["channel", "Counts"]), "channel Counts None None Counts");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The columns have the names that a template would like to use, and another table has them too.
    #[test]
    fn any_template_compiles_or_says_why_not(
        shape in 0..SHAPES.len(),
        choices in any::<[usize; 8]>(),
        rows in prop::collection::vec([0..9, 0..9], 1..12),
        (x_scale, y_scale, x_shift) in (-30..30, -30..30, prop::sample::select(vec![0.0, -4.0, 1e9])),
    ) {
        let counts: Vec<f64> = rows.iter().map(|row| f64::from(row[1])).collect();
        let scatter = [Scatter::Bars, Scatter::BarsAndMore, Scatter::Unknown, Scatter::Counts][choices[0] % 4];
        let y_unit = if scatter == Scatter::Counts { 1.0 } else { 10f64.powi(y_scale) };
        let table = Table { columns: vec![
            Column::numbers("tau", rows.iter().map(|row| (f64::from(row[0]) + x_shift) * 10f64.powi(x_scale)).collect()),
            Column { heading: "Level (\n)".to_owned(), ..Column::numbers("level", counts.iter().map(|y| y * y_unit).collect()) },
            Column::numbers("sd", vec![y_unit; rows.len()]),
            Column { values: Values::Text((0..rows.len()).map(|row| (row % 2).to_string()).collect()), ..Column::numbers("curve", Vec::new()) },
        ] };
        let datasets = ["data", "other"].map(|name| Dataset::of_table(name, table.clone()));
        let (datasets, shape) = (&datasets[..1 + choices[1] % 2], SHAPES[shape]);
        let template = Template {
            count: shape.count.map_or(0, |(.., most)| 1 + choices[2] % most),
            background: shape.backgrounds.get(choices[3] % 3).copied().unwrap_or(Background::None),
            residuals: [Residuals::Independent, Residuals::Outliers, Residuals::Correlated][choices[4] % 3],
            dx: (choices[5] % 2 == 0).then(|| "sd".to_owned()),
            group: group_columns(&table).last().filter(|_| choices[6] % 2 == 0).map(|column| column.name.clone()),
            calibration: (choices[7] % 2 == 0).then_some(1.5),
            scatter,
            ..Template::guess(0, &table).unwrap().with_shape(shape)
        };
        match template.write(datasets) {
            Ok(written) => {
                let text = written.model.text;
                let failure = project::compile(&text, datasets).err();
                prop_assert!(failure.is_none(), "{text}\n{}", failure.unwrap().describe(&text));
            }
            Err(message) => prop_assert!(message.contains(" needs ") || message.contains("must hold"), "{message}"),
        }
    }
}

#[test]
fn units_in_the_headings_reach_the_parameters() {
    let x = grid(0.0, 10.0, 30);
    let column =
        |name, heading: &str| Column { heading: heading.to_owned(), ..Column::numbers(name, x.clone()) };
    let table = Table { columns: vec![column("t", "Time (s)"), column("v", "Speed (m/s)")] };
    let data = Spec { tables: vec![Dataset::of_table("data", table)], ..spec("", &[]) };
    for (shape, name, unit) in [
        ("line", "slope", "(m/s)/s"),
        ("polynomial", "c2", "(m/s)/s^2"),
        ("decay", "half_life", "s"),
        ("damped", "amplitude", "m/s"),
        ("gaussian", "area", "(m/s)·s"),
    ] {
        let text = template(&data, shape).write(&data.tables).unwrap().model.text;
        assert_eq!(project::compile(&text, &data.tables).unwrap().unit(name), Some(unit), "{text}");
    }
}
