//! Simulated data follow the likelihood that they came from.

use crate::densities::references;
use crate::support::*;
use credence::math::random::stream;
use credence::math::special::phi;
use credence::model::Model;
use credence::model::distributions::{Distribution, Law};
use statrs::distribution::{DiscreteCDF, Poisson};

const N_DRAWS: usize = 3000;

fn draws_of(name: &str, args: &[f64], range: [f64; 2]) -> Vec<f64> {
    let mut law = Law::new(Distribution::named(name).unwrap(), range.map(f64::is_finite));
    let (setting, mut rng) = ([args, &range].concat(), stream(1, &[]));
    (0..N_DRAWS).map(|_| law.draw(&setting, &mut rng)).collect()
}

fn simulated(model: &Model, parameters: &[f64], seed: u64) -> Vec<f64> {
    let mut simulator = model.observations().next().unwrap().simulator().unwrap();
    simulator.simulate(parameters, &mut stream(seed, &[]))
}

#[test]
fn laws_draw_from_their_distributions() {
    for reference in references() {
        for (call, range) in reference.ranges() {
            let draws = draws_of(reference.name, reference.args, range);
            assert_follows(draws, |x| reference.cdf_within(range, x), &call);
        }
    }
}

#[test]
fn laws_draw_far_in_a_tail() {
    assert_follows(
        draws_of("exponential", &[2.0], [900.0, INF]),
        |x| 1.0 - (1800.0 - 2.0 * x).exp(),
        "above",
    );
    assert_follows(draws_of("normal", &[0.0, 1.0], [-INF, -20.0]), |x| phi(x) / phi(-20.0), "below");
    let counts = Poisson::new(20.0).unwrap();
    let cdf = |k: f64| 1.0 - counts.sf(k as u64) / counts.sf(39);
    assert_follows(draws_of("poisson", &[20.0], [40.0, INF]), cdf, "counts");
}

#[test]
fn an_impossible_setting_draws_nan() {
    assert!(draws_of("normal", &[0.0, -1.0], [-INF, INF])[0].is_nan());
    assert!(draws_of("uniform", &[0.0, 1.0], [2.0, 3.0])[0].is_nan());
}

#[test]
fn each_row_is_simulated_from_its_own_distribution() {
    let x: Vec<f64> = (1..=N_DRAWS).map(|row| row as f64).collect();
    let model = compile("a ~ flat()\ny ~ normal(a * x, x) in [a * x, inf]", &table(&[("x", &x), ("y", &x)]));
    let pulls = simulated(&model, &[-2.0], 1).iter().zip(&x).map(|(y, x)| y / x + 2.0).collect();
    assert_follows(pulls, |z| 2.0 * phi(z) - 1.0, "half normal");
}

#[test]
fn a_poisson_process_has_the_right_count_and_times() {
    let model = compile("a ~ flat()\ny ~ poisson_process(a * y, 50 * a) in [0, 10]", &small_table());
    assert_follows(simulated(&model, &[60.0], 1), |t| t * t / 100.0, "times");
    let (mut simulator, mut rng) =
        (model.observations().next().unwrap().simulator().unwrap(), stream(1, &[]));
    let counts = (0..200).map(|_| simulator.simulate(&[0.1], &mut rng).len() as f64).collect();
    assert_follows(counts, |k| Poisson::new(5.0).unwrap().cdf(k as u64), "counts");
    let (integral, total) = simulator.integral_and_total(&[0.1]).unwrap();
    assert_close(integral, total, 1e-9, "total");
}

#[test]
fn sequential_rows_are_drawn_given_the_simulated_row_before() {
    let model = compile("a ~ flat()\ny ~ normal(a * previous(y), 2)", &table(&[("y", &[9.0; N_DRAWS])]));
    let observations = model.observations().next().unwrap();
    assert!(observations.is_sequential());
    let y = observations.simulate_in_turn(&[0.6], &mut stream(1, &[]));
    assert_follows(y.windows(2).map(|pair| (pair[1] - 0.6 * pair[0]) / 2.0).collect(), phi, "innovations");
    assert!(observations.simulate_in_turn(&[f64::NAN], &mut stream(1, &[]))[1].is_nan());
}

#[test]
fn a_grid_keeps_sums_at_the_real_data() {
    let model = compile("a ~ flat()\ny ~ normal(a * (x - sum(x) / size(x)), dy)", &small_table());
    let observations = model.observations().next().unwrap();
    let x = model.parts.columns.iter().position(|column| column.name == "x").unwrap();
    assert_eq!(observations.curve_on_grid(x, &[10.0, 20.0]).unwrap().run(&[2.0]), [16.0, 36.0]);
}

#[test]
fn rows_with_their_own_ranges_share_no_density() {
    let model = compile("a ~ flat()\ny ~ exponential(a) in [x, inf]", &small_table());
    assert!(model.observations().next().unwrap().rate_on_grid(&[1.0; 40]).is_none());
}

#[test]
fn a_process_with_a_negative_total_has_no_events_to_give() {
    let text = "a ~ normal(0, 1)\ny ~ poisson_process(a, 10 * a) in [0, 10]";
    let model = compile(text, &small_table());
    let mut simulator = model.observations().next().unwrap().simulator().unwrap();
    assert!(matches!(simulator.simulate(&[-1.0], &mut stream(1, &[]))[..], [time] if time.is_nan()));
}
