//! Every distribution's density against `statrs`, whole and truncated.

use crate::support::*;
use credence::data::Table;
use credence::model::distributions::ALL;
use statrs::distribution::{self as exact, Continuous, ContinuousCDF, Discrete, DiscreteCDF};

/// A distribution as a model writes it, with its true log density and distribution function.
pub struct Reference {
    pub name: &'static str,
    pub args: &'static [f64],
    pub is_discrete: bool,
    pub ln_density: Box<dyn Fn(f64) -> f64>,
    pub cdf: Box<dyn Fn(f64) -> f64>,
    /// A range that holds part of the mass.
    pub range: [f64; 2],
}

impl Reference {
    pub fn arguments(&self) -> String {
        self.args.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")
    }

    pub fn call(&self) -> String {
        format!("{}({})", self.name, self.arguments())
    }

    /// No range, then each end alone, then both.
    pub fn ranges(&self) -> [(String, [f64; 2]); 4] {
        let [low, high] = self.range;
        [[-INF, INF], [low, INF], [-INF, high], [low, high]]
            .map(|[low, high]| (format!("{} in [{low}, {high}]", self.call()), [low, high]))
    }

    fn below(&self, x: f64) -> f64 {
        (self.cdf)(if self.is_discrete { x - 1.0 } else { x })
    }

    pub fn cdf_within(&self, [low, high]: [f64; 2], x: f64) -> f64 {
        ((self.cdf)(x) - self.below(low)) / ((self.cdf)(high) - self.below(low))
    }
}

fn with_ends(cdf: impl Fn(f64) -> f64 + 'static) -> Box<dyn Fn(f64) -> f64> {
    Box::new(move |x| if x.is_finite() { cdf(x) } else { f64::from(x > 0.0) })
}

fn continuous<D>(name: &'static str, args: &'static [f64], range: [f64; 2], law: D) -> Reference
where
    D: Continuous<f64, f64> + ContinuousCDF<f64, f64> + Copy + 'static,
{
    let (ln_density, cdf) = (Box::new(move |x| law.ln_pdf(x)), with_ends(move |x| law.cdf(x)));
    Reference { name, args, range, is_discrete: false, ln_density, cdf }
}

fn discrete<D>(name: &'static str, args: &'static [f64], range: [f64; 2], law: D) -> Reference
where
    D: Discrete<u64, f64> + DiscreteCDF<u64, f64> + Copy + 'static,
{
    let ln_density = Box::new(move |k| if k < 0.0 { -INF } else { law.ln_pmf(k as u64) });
    Reference { name, args, range, is_discrete: true, ln_density, cdf: with_ends(move |k| law.cdf(k as u64)) }
}

pub fn references() -> Vec<Reference> {
    let ln_ratio = 400f64.ln();
    vec![
        continuous("uniform", &[-1.0, 3.0], [0.0, 2.0], exact::Uniform::new(-1.0, 3.0).unwrap()),
        continuous("normal", &[1.0, 2.0], [0.0, 2.0], exact::Normal::new(1.0, 2.0).unwrap()),
        continuous("lognormal", &[0.5, 0.8], [1.0, 2.0], exact::LogNormal::new(0.5, 0.8).unwrap()),
        continuous("student_t", &[3.0, 1.0, 2.0], [0.0, 2.0], exact::StudentsT::new(1.0, 2.0, 3.0).unwrap()),
        continuous("cauchy", &[1.0, 2.0], [2.0, 9.0], exact::Cauchy::new(1.0, 2.0).unwrap()),
        continuous("exponential", &[0.7], [1.0, 2.0], exact::Exp::new(0.7).unwrap()),
        continuous("gamma", &[2.5, 1.5], [1.0, 2.0], exact::Gamma::new(2.5, 1.5).unwrap()),
        continuous("gamma", &[0.6, 3.0], [0.3, 2.0], exact::Gamma::new(0.6, 3.0).unwrap()),
        continuous("beta", &[2.0, 5.0], [0.2, 0.6], exact::Beta::new(2.0, 5.0).unwrap()),
        continuous("beta", &[0.7, 1.2], [0.2, 0.6], exact::Beta::new(0.7, 1.2).unwrap()),
        discrete("poisson", &[3.5], [2.0, 5.0], exact::Poisson::new(3.5).unwrap()),
        discrete("binomial", &[12.0, 0.3], [2.0, 5.0], exact::Binomial::new(0.3, 12).unwrap()),
        Reference {
            name: "loguniform",
            args: &[0.1, 40.0],
            range: [1.0, 2.0],
            is_discrete: false,
            ln_density: Box::new(
                move |x| if (0.1..=40.0).contains(&x) { -(x * ln_ratio).ln() } else { -INF },
            ),
            cdf: with_ends(move |x| (x.clamp(0.1, 40.0) / 0.1).ln() / ln_ratio),
        },
    ]
}

#[test]
fn every_distribution_has_a_reference() {
    assert!(ALL.iter().all(|found| references().iter().any(|reference| reference.name == found.name)));
}

#[test]
fn log_densities_match_statrs_inside_and_outside_the_support() {
    for reference in references() {
        let (suffix, values) = match reference.is_discrete {
            true => ("lpmf", &[-1.0, 0.0, 1.0, 12.0, 13.0, 1e6][..]),
            false => ("lpdf", &[-1e9, -0.5, 1e-12, 0.4, 0.999, 2.5, 30.0, 1e9][..]),
        };
        let formula = format!("{}_{suffix}(a, {})", reference.name, reference.arguments());
        for &x in values {
            assert_close(
                value_at(&formula, x),
                (reference.ln_density)(x),
                1e-12,
                &format!("{formula} at {x}"),
            );
        }
        assert!(value_at(&formula, f64::NAN).is_nan(), "{formula}");
    }
    assert_eq!(value_at("lognormal_lpdf(a, 0, 1)", 0.0), -INF);
    assert_eq!(value_at("flat_lpdf(a)", 3.0), 0.0);
}

#[test]
fn likelihoods_match_statrs_whole_and_truncated() {
    for reference in references() {
        let [from, to] = reference.range;
        let round = |x: f64| if reference.is_discrete { x.round() } else { x };
        let names = &["p", "q", "r"][..reference.args.len()];
        let priors: String = names.iter().map(|name| format!("{name} ~ flat()\n")).collect();
        for len in LENGTHS {
            let y: Vec<f64> =
                (0..len).map(|row| round(from + (to - from) * row as f64 / len as f64)).collect();
            for (_, [low, high]) in reference.ranges() {
                let text = format!("{priors}y ~ {}({}) in [{low}, {high}]", reference.name, names.join(", "));
                let ln_mass = ((reference.cdf)(high) - reference.below(low)).ln();
                let expected = y.iter().map(|&y| (reference.ln_density)(y) - ln_mass).sum();
                // The normal distribution function of `statrs` has ten digits.
                let tolerance = 1e-9 * len as f64;
                let found = log_likelihood(&text, &table(&[("y", &y)]), reference.args);
                assert!(is_within(found, expected, tolerance), "{text}: {found}, not {expected}");
            }
        }
    }
}

#[test]
fn priors_match_statrs() {
    for reference in references().iter().filter(|reference| !reference.is_discrete) {
        for (call, [low, high]) in reference.ranges() {
            let mut target = target(&format!("a ~ {call}"), &Table::default());
            for u in [-3.0, -0.2, 1.5] {
                let mass = (reference.cdf)(high) - (reference.cdf)(low);
                let expected = (reference.ln_density)(target.parameters(&[u])[0]) - mass.ln();
                assert_close(target.objective(&[u]).log_prior, expected, 1e-9, &call);
            }
        }
    }
}

#[test]
fn truncated_counts_sum_to_one_far_in_a_tail() {
    for (call, a, low, high) in [
        ("poisson(a)", 2.0, 60, 70),
        ("poisson(a)", 300.0, 0, 5),
        ("poisson(a)", 1e-20, 1, 3),
        ("binomial(200, a)", 0.1, 150, 200),
        ("binomial(1000000, a)", 0.5, 499_990, 500_010),
    ] {
        let text = format!("a ~ flat()\nk ~ {call} in [{low}, {high}]");
        let chance = |k: i32| log_likelihood(&text, &table(&[("k", &[f64::from(k)])]), &[a]).exp();
        assert_close((low..=high).map(chance).sum(), 1.0, 1e-6, &text);
    }
}

#[test]
fn an_empty_poisson_bin_gives_minus_the_mean() {
    for mean in ["a * x", "exp(log(a) + log(x))", "a * x + 0"] {
        let text = format!("a ~ flat()\nk ~ poisson({mean})");
        let at = |k: &[f64]| log_likelihood(&text, &table(&[("x", &[0.0, 1.0, 2.0]), ("k", k)]), &[1.5]);
        assert_close(at(&[0.0, 0.0, 0.0]), -4.5, 1e-15, mean);
        assert_close(at(&[0.0, 1.0, 0.0]), 1.5f64.ln() - 4.5, 1e-15, mean);
        assert_eq!(at(&[1.0, 0.0, 0.0]), -INF, "{mean}");
    }
    assert_eq!(value_at("poisson_lpmf(0, a)", 0.0), 0.0);
    assert!(value_at("poisson_lpmf(0, a)", -1.0).is_nan());
    assert_eq!(value_at("binomial_lpmf(3, 3, a)", 1.0), 0.0);
}

#[test]
fn an_argument_out_of_its_domain_is_never_possible() {
    for reference in references() {
        let distribution = ALL.iter().find(|found| found.name == reference.name).unwrap();
        for (idx, _) in distribution.arguments.iter().enumerate().filter(|(_, arg)| !arg.1.contains(-1.5)) {
            let mut args: Vec<String> = reference.args.iter().map(f64::to_string).collect();
            args[idx] = "a".to_owned();
            let x = reference.range[0];
            let formula = format!("{}_lpdf({x}, {})", reference.name, args.join(", "));
            assert!(!value_at(&formula, -1.5).is_finite(), "{formula}");
        }
    }
}

#[test]
fn student_t_becomes_the_normal_for_huge_nu() {
    let normal = value_at("normal_lpdf(a, 0, 1)", 1.5);
    for nu in [1e13, 1e18, 1e200] {
        assert_close(value_at("student_t_lpdf(1.5, a, 0, 1)", nu), normal, 1e-12, "huge nu");
    }
    let [below, above] = [1e3, 1e3 + 1e-9].map(|nu| value_at("student_t_lpdf(1.5, a, 0, 1)", nu));
    assert_close(below, above, 1e-12, "where the series takes over");
}

#[test]
fn the_dirichlet_density_is_exact() {
    // Γ(6) / (Γ(1) Γ(2) Γ(3)) is 60.
    let found = value_at("dirichlet_lpdf([a, 0.3, 0.7 - a], [1, 2, 3])", 0.2);
    assert_close(found, (60.0 * 0.3 * 0.25f64).ln(), 1e-14, "dirichlet_lpdf");
}

#[test]
fn a_poisson_process_is_its_count_times_its_times() {
    let text = "a ~ flat()\ny ~ poisson_process(a * y, 50 * a) in [0, 10]";
    let times: f64 = [1.1, 2.9, 5.2, 6.8, 9.1].iter().map(|t: &f64| (t / 50.0).ln()).sum();
    let expected = exact::Poisson::new(4.0).unwrap().ln_pmf(5) + times;
    assert_close(log_likelihood(text, &small_table(), &[0.08]), expected, 1e-13, text);
}
