//! Each prior in the unconstrained space: its density, its draws and its inverse agree.

use crate::densities::references;
use crate::support::*;
use credence::data::Table;
use credence::math::special::phi;
use credence::model::Target;
use statrs::distribution::{Beta, ContinuousCDF};

const N_DRAWS: usize = 2000;

fn prior(text: &str) -> Target {
    target(text, &Table::default())
}

/// Checks the last coordinate, with those before it held at `earlier`. Gives its cumulative mass on a grid.
fn cumulative_mass(target: &mut Target, earlier: &[f64], [from, to]: [f64; 2], n_cells: usize) -> Vec<f64> {
    let step = (to - from) / n_cells as f64;
    let add = |sum: &mut f64, idx: usize| {
        let u = [earlier, &[from + (idx as f64 + 0.5) * step]].concat();
        *sum += target.density(&u).log_posterior().exp() * step;
        Some(*sum)
    };
    (0..n_cells).scan(0.0, add).collect()
}

fn check_one(call: &str) {
    const N_CELLS: usize = 16_000;
    let mut target = prior(&format!("a ~ {call}"));
    let mass = cumulative_mass(&mut target, &[], [-40.0, 40.0], N_CELLS);
    assert_close(mass[N_CELLS - 1], 1.0, 1e-7, call);
    let draws: Vec<f64> = prior_draws(&mut target, N_DRAWS).concat();
    assert_follows(draws, |u| mass[((u + 40.0) / 80.0 * N_CELLS as f64 - 0.5) as usize], call);
}

#[test]
fn each_prior_has_unit_mass_and_draws_that_follow_it() {
    for reference in references().iter().filter(|reference| !reference.is_discrete) {
        for (call, range) in reference.ranges() {
            check_one(&call);
            let mut target = prior(&format!("a ~ {call}"));
            let values = prior_draws(&mut target, N_DRAWS).iter().map(|u| target.parameters(u)[0]).collect();
            assert_follows(values, |x| reference.cdf_within(range, x), &call);
        }
    }
}

#[test]
fn so_does_a_prior_far_in_a_tail() {
    for call in [
        "normal(0, 1) in [50, inf]",
        "normal(0, 1) in [-51, -50]",
        "lognormal(0, 0.1) in [100, 101]",
        "exponential(1) in [2000, 2003]",
        "gamma(2, 1) in [300, inf]",
        "gamma(0.5, 1) in [0, 1e-18]",
        "beta(30, 2) in [0, 0.01]",
        "student_t(5, 0, 1) in [1e4, 2e4]",
        "cauchy(0, 1) in [-1e9, -5e8]",
        "beta(0.01, 0.02)",
        "flat() in [2, 5]",
        "measured(1, 0.002)",
        "uniform(0, 2 * pi) periodic",
    ] {
        check_one(call);
    }
}

#[test]
fn a_hierarchical_prior_has_unit_mass() {
    const N_CELLS: usize = 200;
    for call in ["normal(s, s)", "uniform(0, s)", "gamma(2 + s, s)", "beta(s, 2)", "normal(0, s) in [s, 4]"] {
        let mut target = prior(&format!("s ~ uniform(1, 2)\nz ~ {call}"));
        let slice = |idx: i32| {
            cumulative_mass(&mut target, &[f64::from(idx) / 2.0], [-12.0, 12.0], N_CELLS)[N_CELLS - 1]
        };
        assert_close((-14..=14).map(slice).sum::<f64>() / 2.0, 1.0, 1e-7, call);
    }
}

#[test]
fn hierarchical_draws_follow_their_parents() {
    let mut target = prior(
        "s ~ loguniform(0.01, 100)\nz[2] ~ normal(s, s)\nt ~ exponential(s)\ng ~ gamma(1, t)\nb ~ beta(1 + g / (1 + g), 1)",
    );
    let draws: Vec<Vec<f64>> =
        prior_draws(&mut target, N_DRAWS).iter().map(|u| target.parameters(u)).collect();
    let shares: [fn(&Vec<f64>) -> f64; 4] = [
        |p| phi(p[2] / p[0] - 1.0),
        |p| (-p[0] * p[3]).exp(),
        |p| (-p[3] * p[4]).exp(),
        |p| p[5].powf(1.0 + p[4] / (1.0 + p[4])),
    ];
    for (idx, share) in shares.into_iter().enumerate() {
        assert_follows(draws.iter().map(share).collect(), |x| x, &format!("child {idx}"));
    }
}

#[test]
fn a_dirichlet_has_unit_mass_and_beta_margins() {
    let alphas = [2.0, 0.5, 1.5];
    let mut target = prior("theta ~ dirichlet([2, 0.5, 1.5])");
    let slice = |idx: i32| cumulative_mass(&mut target, &[f64::from(idx) / 4.0], [-8.0, 8.0], 64)[63];
    assert_close((-32..=32).map(slice).sum::<f64>() / 4.0, 1.0, 1e-7, "mass");
    let draws: Vec<Vec<f64>> =
        prior_draws(&mut target, N_DRAWS).iter().map(|u| target.parameters(u)).collect();
    assert!(draws.iter().all(|shares| (shares.iter().sum::<f64>() - 1.0).abs() < 1e-13));
    for (idx, alpha) in alphas.into_iter().enumerate() {
        let margin = Beta::new(alpha, 4.0 - alpha).unwrap();
        assert_follows(draws.iter().map(|shares| shares[idx]).collect(), |x| margin.cdf(x), "margin");
    }
    let shares = target.parameters(&[0.3, -0.4]);
    let formula = format!("dirichlet_lpdf([a, {}, {}], [2, 0.5, 1.5])", shares[1], shares[2]);
    assert_close(target.objective(&[0.3, -0.4]).log_prior, value_at(&formula, shares[0]), 1e-13, "density");
}

#[test]
fn coordinates_of_inverts_every_transform() {
    let singles =
        references().into_iter().filter(|found| !found.is_discrete).flat_map(|found| found.ranges());
    let mut texts: Vec<String> = singles.map(|(call, _)| format!("a ~ {call}")).collect();
    texts.push(
        "a ~ flat()\nb ~ flat() in [0, inf]\nc ~ uniform(1, 2)\nd[2] ~ normal(a, c) in [0, [c, inf]]".into(),
    );
    texts.push("p ~ dirichlet([1, 0.5, 3])\ns ~ uniform(1, 2)\nq[4] ~ dirichlet(s)".into());
    for text in texts {
        let mut target = prior(&text);
        for scale in [-1.0, 0.1, 2.0] {
            let u: Vec<f64> = (0..target.dim()).map(|idx| scale * (idx as f64).cos()).collect();
            let parameters = target.parameters(&u);
            for (found, expected) in target.coordinates_of(&parameters).into_iter().zip(u) {
                assert_close(found, expected, 1e-9, &text);
            }
        }
    }
}

#[test]
fn a_flat_prior_is_flat_in_its_parameter() {
    let mut target = prior("a ~ flat()\nloglike += normal_lpdf(a, 3, 2)");
    assert_close(cumulative_mass(&mut target, &[], [-10.0, 10.0], 1000)[999], 1.0, 1e-9, "mass");
    assert!(target.model.improper_parameter().is_some());
}

#[test]
fn a_parent_out_of_its_domain_has_no_prior_mass() {
    for call in
        ["normal(0, s)", "lognormal(0, s)", "uniform(0, s)", "gamma(s, 1)", "beta(s, 1)", "cauchy(0, s)"]
    {
        let density = prior(&format!("s ~ normal(0, 1)\nz ~ {call}")).density(&[-0.5, 0.2]);
        assert_eq!(density.log_prior, -INF, "{call}");
    }
}
