use crate::exam::{grid, noisy, rng, spec, with};
use crate::fitted;
use credence::analysis::curves::{Cycle, Framing};
use credence::data::{Column, Table, Values};
use credence::math::Points;
use credence::plot::fit::{self, Showing, Stage};
use credence::plot::posterior::Posterior;
use credence::plot::{Chart, Figure, Mark, RowId, Theme, View, diagnostics};
use credence::project::examples::EXAMPLES;
use credence::project::{Dataset, Draws, RowRange, Spec, compile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::f64::consts::TAU;
use std::rc::Rc;

const LINE: &str = "a ~ uniform(-50, 50)\nb ~ uniform(-50, 50)\ny ~ normal(a + b * x, 0.5)";

fn explored(spec: &Spec, values: &[f64]) -> Figure {
    let stage = Stage::new(&compile(&spec.text, &spec.tables).unwrap(), &spec.tables, None);
    stage.explored(Some(values), None, &spec.tables).remove(0)
}

/// The figure of a fit whose only draw is these values.
fn fitted_at(text: &str, tables: &[Dataset], values: &[f64]) -> Figure {
    let mut draws = Points::new(values.len());
    draws.push(values);
    let posterior = Posterior::glimpsed(Rc::new(compile(text, tables).unwrap()), tables.to_vec(), draws);
    let showing = Showing { has_components: true, ..Showing::default() };
    posterior.stage(Framing::default()).fitted(&posterior, showing, tables).remove(0)
}

fn chart(figure: &Figure) -> &Chart {
    let Figure::Chart(chart) = figure else { panic!("not a chart") };
    chart
}

/// The columns of the figure's table with this title.
fn series(figure: &Figure, title: &str) -> Vec<Vec<f64>> {
    let sheet = figure.sheets().into_iter().find(|sheet| sheet.title == title).expect(title);
    let numbers =
        |column: Column| if let Values::Numbers(values) = column.values { values } else { Vec::new() };
    sheet.table.columns.into_iter().map(numbers).collect()
}

fn assert_close(found: &[f64], expected: impl IntoIterator<Item = f64>, tolerance: f64) {
    let expected: Vec<f64> = expected.into_iter().collect();
    let is_close = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_point_leads_back_to_its_row(
        excluded in prop::collection::btree_set(0..20usize, 0..8),
        gap in 0..20usize,
        from in 0..5usize,
    ) {
        let (x, mut y) = (grid(0.0, 19.0, 20), grid(1.0, 20.0, 20));
        y[gap] = f64::NAN;
        let mut spec = spec("a ~ uniform(0, 9)\nz = y^2\nz ~ normal(a * x, 1)", &[("x", &x), ("y", &y)]);
        spec.tables[0].excluded = excluded.clone();
        spec.tables[0].ranges = vec![RowRange { column: "x".to_owned(), from: Some(from as f64), to: None }];
        let figure = explored(&spec, &[1.0]);
        let frames = figure.scene(&View::default(), Theme::Light, 700.0, 1.0).frames;
        let mut cursor = None;
        for row in (from..20).filter(|&row| row != gap) {
            let at = (frames[0].x.pixel(x[row]) + 2.0, frames[0].y.pixel(y[row] * y[row]));
            let pick = chart(&figure).pick_at(&frames, at).unwrap();
            prop_assert_eq!((pick.id, pick.is_left_out), (RowId { table: 0, row }, excluded.contains(&row)));
            prop_assert_eq!(chart(&figure).pick_beside(&frames[0], cursor, true), Some(pick));
            cursor = Some(pick.id);
        }
    }
}

#[test]
fn a_row_is_hollow_as_soon_as_it_is_excluded_and_solid_as_soon_as_it_is_back() {
    let mut spec = spec(LINE, &[("x", &[1.0, 2.0, 3.0]), ("y", &[4.0, 5.0, 6.0])]);
    spec.tables[0].excluded = [0].into();
    let stage = Stage::new(&compile(&spec.text, &spec.tables).unwrap(), &spec.tables, None);
    spec.tables[0].excluded = [2].into();
    let figure = stage.explored(None, None, &spec.tables).remove(0);
    let mut picks: Vec<_> = chart(&figure).picks(0).map(|pick| (pick.id.row, pick.is_left_out)).collect();
    picks.sort();
    assert_eq!(picks, [(0, false), (1, false), (2, true)]);
}

#[test]
fn instruments_are_brought_on_to_one_curve_and_folded() {
    let (t, names) = (grid(1000.0, 1299.0, 60), ["b", "a", "a"].repeat(20));
    let wave = |t: f64| 3.0 * (TAU * t / 7.3).sin();
    let y = t.iter().zip(&names).map(|(&t, &name)| wave(t) + if name == "a" { 10.0 } else { -20.0 });
    let tel = Column {
        values: Values::Text(names.iter().map(|&name| name.to_owned()).collect()),
        ..Column::numbers("tel", Vec::new())
    };
    let columns = vec![Column::numbers("t", t.clone()), Column::numbers("y", y.collect()), tel];
    let tables = [Dataset { excluded: [3].into(), ..Dataset::of_table("data", Table { columns }) }];
    let text = "p ~ uniform(1, 9)\noffset[tel] ~ normal(0, 50)\ny ~ normal(offset[tel] + 3 * sin(2 * pi * t / p), 1)";
    let (model, values) = (compile(text, &tables).unwrap(), [7.3, 10.0, -20.0]);

    let figure = Stage::new(&model, &tables, None).explored(Some(&values), None, &tables).remove(0);
    for title in ["tel = a", "tel = b", "Left out (1)"] {
        let columns = series(&figure, title);
        assert_close(&columns[2], columns[1].iter().map(|&t| wave(t)), 1e-9);
    }
    let folded = Stage::framed(&model, &tables, Framing { folded_at: Some(&values), ..Framing::default() });
    let figure = folded.explored(Some(&values), None, &tables).remove(0);
    assert_eq!(chart(&figure).x.label, "Phase of t (period 7.3000)");
    let [points, curve] = ["tel = a", "Curve"].map(|title| series(&figure, title));
    let on_curve = |phase: &f64| curve[1][(phase * (curve[1].len() - 1) as f64).round() as usize];
    assert_close(&points[2], points[1].iter().map(on_curve), 3.0 * TAU / 800.0);

    let damped = compile(&text.replace("3 *", "exp(-t / 900) *"), &tables).unwrap();
    assert!(Cycle::of(&damped, &damped.observations().next().unwrap(), None, &values).is_none());
}

#[test]
fn errors_in_x_get_bars_of_their_own() {
    let text =
        "b ~ uniform(0, 9)\nf(u) = b * u\ny ~ normal(f(x), sqrt(dy^2 + ((f(x + dx) - f(x - dx)) / 2)^2))";
    let columns: [(&str, &[f64]); 4] =
        [("x", &[1.0, 2.0]), ("y", &[3.0, 6.0]), ("dx", &[0.1, 0.2]), ("dy", &[0.3, 0.4])];
    let spec = spec(text, &columns);
    let figure = fitted_at(text, &spec.tables, &[3.0]);
    assert_close(&series(&figure, "Errors in x")[1], [0.1, 0.2], 0.0);
    assert_close(&series(&figure, "Data")[3], [0.3, 0.4], 1e-12);
}

#[test]
fn axes_are_log_only_for_values_spread_over_decades() {
    let logs = |x: &[f64], y: &[f64]| {
        let figure = explored(&spec(LINE, &[("x", x), ("y", y)]), &[0.0, 1.0]);
        (chart(&figure).x.is_log, chart(&figure).panels[0].y.is_log)
    };
    let even = grid(0.01, 100.0, 40);
    let decades: Vec<f64> = grid(0.0, 9.0, 40).into_iter().map(f64::exp).collect();
    assert_eq!([logs(&even, &decades), logs(&decades, &even)], [(false, true), (true, false)]);
}

#[test]
fn bands_and_ellipses_match_the_exact_posterior_of_a_line() {
    let x = grid(-1.0, 1.0, 21);
    let y = noisy(x.iter().map(|x| 1.0 + 2.0 * x), 0.5, &mut rng());
    let squares: f64 = x.iter().map(|x| x * x).sum();
    let (a, b) = (y.iter().sum::<f64>() / 21.0, x.iter().zip(&y).map(|(x, y)| x * y).sum::<f64>() / squares);
    let spec = spec(LINE, &[("x", &x), ("y", &y)]);
    let [sampled, classical] =
        ["auto", "least-squares"].map(|method| Posterior::of(&fitted(with(&spec, method, 1, &[])), None));

    let figure =
        sampled.stage(Framing::default()).fitted(&sampled, Showing::default(), &spec.tables).remove(0);
    let band = series(&figure, "68%");
    let sd = |x: f64| 0.5 * (1.0 / 21.0 + x * x / squares).sqrt();
    // The 84% point of 300 normal draws is uncertain by 0.087 sd.
    assert_close(&band[2], band[0].iter().map(|&x| a + b * x + sd(x)), 4.0 * 0.087 * sd(1.0));
    assert_close(
        &series(&figure, "Residual / σ")[2],
        x.iter().zip(&y).map(|(x, y)| (y - a - b * x) / 0.5),
        1e-4,
    );
    for posterior in [&sampled, &classical] {
        let Figure::Corner(plot) = posterior.corner(&posterior.leading(), true) else {
            panic!("not a corner plot")
        };
        assert_close(&plot.gaussians[0].mean, [a, b], 1e-6);
        assert_close(&plot.gaussians[0].covariance.concat(), [0.25 / 21.0, 0.0, 0.0, 0.25 / squares], 1e-9);
    }
    let overlays = fit::overlaid(&[("One", &sampled), ("Other", &classical)]);
    assert_eq!(overlays.len(), 1);
    assert_close(&series(&overlays[0], "One")[1], series(&overlays[0], "Other")[1].clone(), 1e-4);
}

#[test]
fn simulated_data_bring_their_true_values_and_any_quantities_can_be_paired() {
    let posterior = Posterior::of(&fitted(EXAMPLES[0].project().spec(0)), None);
    let figure = posterior.corner(&["fwhm".to_owned(), "centre".to_owned()], false);
    assert_close(&series(&figure, "True values").concat(), [2.355 * 1.1, 661.66], 1e-12);
    let contours = series(&figure, "Contours of fwhm and centre");
    assert_close(&contours[2], vec![2.6; contours[2].len()], 1.0);
    assert_close(&contours[3], vec![661.66; contours[3].len()], 0.5);
    let prior = series(&posterior.against_prior("centre").unwrap(), "Prior");
    assert_close(&[prior[0][0], *prior[0].last().unwrap()], [655.0, 669.0], 0.05);
    assert_close(&prior[1], vec![1.0; prior[1].len()], 1e-12);
}

#[test]
fn ranks_show_a_chain_that_stays_apart() {
    let draws = Draws { columns: vec![grid(0.0, 1.0, 400)], n_chains: 2, stride: 1 };
    let figure = diagnostics::ranks(&draws, 0);
    let Mark::Histogram { heights, .. } = &chart(&figure).panels[0].layers[0].mark else {
        panic!("no histogram")
    };
    assert_close(heights, [[2.0; 10], [0.0; 10]].concat(), 1e-12);
}

#[test]
fn under_correlated_noise_the_curve_is_the_trend_and_the_bars_are_the_whole_scatter() {
    let spec = spec(LINE, &[("x", &[0.0, 1.0, 2.0]), ("y", &[5.0, -3.0, 8.0])]);
    let text = compile(LINE, &spec.tables).unwrap().with_correlated_noise(0).unwrap();
    let figure = fitted_at(&text, &spec.tables, &[1.0, 2.0, 0.9]);
    let curve = series(&figure, "Best fit");
    assert_close(&curve[1], curve[0].iter().map(|x| 1.0 + 2.0 * x), 1e-12);
    assert_close(&series(&figure, "Data")[3], [0.5; 3], 1e-12);
}

#[test]
fn a_zoom_finds_a_peak_that_is_narrower_than_the_grid() {
    let text = "h ~ uniform(0, 9)\ny ~ normal(h * exp(-(x - 500.7)^2 / 0.01), 1)";
    let spec = spec(text, &[("x", &[0.0, 1000.0]), ("y", &[0.0, 0.0])]);
    let framing = Framing { window: Some((499.0, 503.0)), ..Framing::default() };
    let stage = Stage::framed(&compile(text, &spec.tables).unwrap(), &spec.tables, framing);
    let heights = series(&stage.explored(Some(&[1.0]), None, &spec.tables)[0], "Curve").remove(1);
    assert!(heights.into_iter().any(|height| height > 0.999));
}

#[test]
fn a_parameter_that_is_free_over_decades_is_shown_by_its_logarithm() {
    let text = "m ~ normal(0, 1)\nfree ~ loguniform(1, 1e6)\ny ~ normal(m + 0 * free, 1)";
    let posterior = Posterior::of(&fitted(spec(text, &[("y", &[0.5, 1.0])])), None);
    assert_eq!(posterior.leading(), ["m", "log₁₀ free"]);
    let density = series(&posterior.corner(&posterior.leading(), false), "Density of log₁₀ free");
    assert_close(&[density[0][0], *density[0].last().unwrap()], [0.0, 6.0], 0.05);
    let prior = series(&posterior.against_prior("free").unwrap(), "Prior");
    assert_close(&prior[1], vec![1.0; prior[1].len()], 1e-9);
}

#[test]
fn a_curve_out_of_sight_says_where_it_is() {
    let spec = spec(LINE, &[("x", &[1.0, 2.0]), ("y", &[4.0, 5.0])]);
    for (a, label) in
        [(3.0, "Curve"), (9.0, "Curve (above all the data)"), (0.0, "Curve (below all the data)")]
    {
        assert_eq!(series(&explored(&spec, &[a, 1.0]), label)[1][0], a + 1.0);
    }
}

#[test]
fn the_terms_of_a_rate_are_drawn_in_counts_per_bin() {
    let text = "b ~ uniform(0, 9)\nramp = b * t\nt ~ poisson_process(ramp + 5, 50 * b + 50) in [0, 10]";
    let spec = spec(text, &[("t", &grid(0.1, 9.9, 100))]);
    let figure = fitted_at(text, &spec.tables, &[1.0]);
    let totals = ["ramp", "Best fit"].map(|title| series(&figure, title)[1].iter().sum::<f64>());
    assert_close(&totals, [50.0, 100.0], 1e-9);
}

#[test]
fn a_slow_model_on_many_rows_shows_some_residuals_and_says_so() {
    let x = grid(1.0, 2.0, 30_000);
    let y: Vec<f64> = x.iter().map(|x| x.powi(3) + 0.5 * x).collect();
    let text = "a ~ uniform(0, 5)\nf(u) = u^a\ny ~ normal(3 * integrate(f, 0, x), 0.5)";
    let figure = fitted_at(text, &spec(text, &[("x", &x), ("y", &y)]).tables, &[2.0]);
    let titles: Vec<String> = figure.sheets().into_iter().map(|sheet| sheet.title).collect();
    let title =
        titles.iter().find(|title| title.starts_with("Residual / σ, 1 in ")).expect("thinned residuals");
    let stride: usize = title.rsplit(' ').next().unwrap().parse().unwrap();
    let residuals = series(&figure, title).swap_remove(2);
    let shown: Vec<f64> = residuals.into_iter().filter(|residual| !residual.is_nan()).collect();
    assert_close(&shown, x.iter().copied().step_by(stride), 1e-6);
}
