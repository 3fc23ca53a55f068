//! Simulation-based calibration (Talts et al. 2018): the rank of the truth among posterior draws is
//! uniform when the truth comes from the prior and the data from the model.

use crate::exam::{grid, spec, with};
use credence::analysis::predictive::{prior_draws, simulate};
use credence::math::random;
use credence::math::special::chi_squared_tail;
use credence::model::Target;
use credence::project::threads;
use std::rc::Rc;

const N_TRIALS: u64 = 600;
const N_BINS: usize = 10;

/// The model observes `y`, and may use `x`.
fn calibrate(text: &str, x: &[f64], method: &str) {
    let model = Rc::new(spec(text, &[("x", x), ("y", &vec![1.0; x.len()])]).compile().unwrap());
    let mut rng = random::stream(1, &[]);
    let truths = prior_draws(&mut Target::new(model.clone()), N_TRIALS as usize, &mut rng);
    let mut counts = vec![[0.0; N_BINS]; truths.dim()];
    for (truth, seed) in truths.iter().zip(1..) {
        let y = simulate(&model, truth, &mut rng).unwrap().remove(0).1;
        let columns = if x.len() == y.len() { vec![("x", x), ("y", &y[..])] } else { vec![("y", &y[..])] };
        let draws = threads::fit(&with(&spec(text, &columns), method, seed, &[]), 1, true)
            .unwrap()
            .gallery
            .unwrap()
            .draws;
        for ((column, truth), counts) in draws.columns.iter().zip(truth).zip(&mut counts) {
            counts[(N_BINS * column.iter().filter(|&x| x < truth).count() / column.len()).min(N_BINS - 1)] +=
                1.0;
        }
    }
    let expected = N_TRIALS as f64 / N_BINS as f64;
    for (counts, parameter) in counts.iter().zip(&model.parts.parameters) {
        let p = chi_squared_tail(
            counts.iter().map(|count| (count - expected).powi(2) / expected).sum(),
            N_BINS as f64 - 1.0,
        );
        println!("ranks of {} by {method}: p = {p:.3}", parameter.name);
        // About twenty of these are checked, so together they fail by chance one time in a hundred.
        assert!(p > 0.0005, "{counts:?}");
    }
}

#[test]
fn a_peak_of_any_height_on_a_background() {
    let text = "a ~ exponential(0.1)\nc ~ uniform(-4, 4)\nw ~ loguniform(0.2, 2)\nb ~ gamma(3, 0.5)\ny ~ poisson(b + a * exp(-(x - c)^2 / (2 * w^2)))";
    calibrate(text, &grid(-5.0, 5.0, 40), "auto");
}

#[test]
fn a_sinusoid_with_outliers() {
    let text = "w ~ uniform(0, 6)\na ~ normal(0, 2) in [0, inf]\nphi ~ uniform(0, 2 * pi) periodic\ns ~ lognormal(0, 0.4)\n\
                y ~ student_t(4, a * cos(w * x + phi), s)";
    calibrate(text, &grid(0.0, 10.0, 14), "auto");
}

#[test]
fn truncated_lifetimes() {
    calibrate("tau ~ loguniform(0.5, 20)\ny ~ exponential(1 / tau) in [0.5, 6]", &[0.0; 30], "nested");
}

#[test]
fn a_decaying_process() {
    let text = "r ~ uniform(10, 40)\ntau ~ uniform(2, 10)\ny ~ poisson_process(r * exp(-y / tau), r * tau * (1 - exp(-8 / tau))) in [0, 8]";
    calibrate(text, &[0.0], "auto");
}

#[test]
fn shares_by_chains() {
    let text = "s ~ dirichlet([2, 1, 0.5])\ny ~ binomial(20, s[1] * x + s[2] * x^2 + s[3] * (1 - x))";
    calibrate(text, &grid(0.05, 0.95, 10), "nuts");
    calibrate(text, &grid(0.05, 0.95, 10), "ensemble");
}
