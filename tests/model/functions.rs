//! Every function against `libm`, as a scalar step and as a kernel over rows.

use crate::support::*;
use credence::data::Table;
use credence::model::engine::{Graph, Machine, Op};
use std::f64::consts::{PI, TAU};

type Case = (&'static str, Op, fn(f64, f64) -> f64);

const FUNCTIONS: [Case; 29] = [
    ("exp(a)", Op::Exp, |a, _| libm::exp(a)),
    ("log(a)", Op::Log, |a, _| libm::log(a)),
    ("log10(a)", Op::Log10, |a, _| libm::log10(a)),
    ("sqrt(a)", Op::Sqrt, |a, _| libm::sqrt(a)),
    ("abs(a)", Op::Abs, |a, _| libm::fabs(a)),
    ("sin(a)", Op::Sin, |a, _| libm::sin(a)),
    ("cos(a)", Op::Cos, |a, _| libm::cos(a)),
    ("tan(a)", Op::Tan, |a, _| libm::tan(a)),
    ("asin(a)", Op::Asin, |a, _| libm::asin(a)),
    ("acos(a)", Op::Acos, |a, _| libm::acos(a)),
    ("atan(a)", Op::Atan, |a, _| libm::atan(a)),
    ("sinh(a)", Op::Sinh, |a, _| libm::sinh(a)),
    ("cosh(a)", Op::Cosh, |a, _| libm::cosh(a)),
    ("tanh(a)", Op::Tanh, |a, _| libm::tanh(a)),
    ("erf(a)", Op::Erf, |a, _| libm::erf(a)),
    ("erfc(a)", Op::Erfc, |a, _| libm::erfc(a)),
    ("lgamma(a)", Op::Lgamma, |a, _| libm::lgamma(a)),
    ("floor(a)", Op::Floor, |a, _| libm::floor(a)),
    ("atan2(a, b)", Op::Atan2, libm::atan2),
    ("a + b", Op::Add, |a, b| a + b),
    ("a - b", Op::Sub, |a, b| a - b),
    ("a * b", Op::Mul, |a, b| a * b),
    ("a / b", Op::Div, |a, b| a / b),
    ("a ^ b", Op::Pow, |a, b| unless_nan(a, b, libm::pow(a, b))),
    ("min(a, b)", Op::Min, |a, b| unless_nan(a, b, a.min(b))),
    ("max(a, b)", Op::Max, |a, b| unless_nan(a, b, a.max(b))),
    ("a < b", Op::Less, |a, b| unless_nan(a, b, f64::from(a < b))),
    ("a <= b", Op::LessEqual, |a, b| unless_nan(a, b, f64::from(a <= b))),
    ("a == b", Op::Equal, |a, b| unless_nan(a, b, f64::from(a == b))),
];

fn unless_nan(a: f64, b: f64, value: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { value }
}

fn awkward() -> Vec<f64> {
    let sizes = [0.0, 5e-324, 1e-300, 1e-17, 0.3, 1.0, 2.0, PI, 27.5, 709.0, 740.0, 1e10, 1e300, INF];
    sizes.into_iter().flat_map(|x| [x, -x]).chain([f64::NAN]).collect()
}

fn awkward_pairs() -> Vec<[f64; 2]> {
    awkward().into_iter().flat_map(|a| awkward().into_iter().map(move |b| [a, b])).collect()
}

#[track_caller]
fn assert_agrees(op: Op, args: [f64; 2], found: f64, expected: f64) {
    // The kernel for a power goes through a logarithm of up to 128, and loses that many last places.
    let n_places = if op == Op::Pow { 256.0 } else { 4.0 };
    let error = n_places * f64::EPSILON * expected.abs() + 5e-324;
    assert!(is_within(found, expected, error), "{op:?}{args:?} is {found:e}, not {expected:e}");
}

fn check_kernel(op: Op, reference: impl Fn(f64, f64) -> f64) {
    for len in LENGTHS {
        let pairs: Vec<[f64; 2]> = awkward_pairs().into_iter().cycle().skip(7 * len).take(len).collect();
        let graph = Graph::default();
        let one = graph.input();
        let args =
            [0, 1].map(|idx| one * graph.column(&pairs.iter().map(|pair| pair[idx]).collect::<Vec<_>>()));
        let rows = graph.apply(op, &args[..op.arity()]);
        let machine = Machine::new(&graph, &[one.node], &[rows.node]);
        for mut machine in [machine.clone(), machine.hastened()] {
            assert_eq!(machine.run(&[1.0]).len(), len);
            for (&found, &[a, b]) in machine.run(&[1.0]).iter().zip(&pairs) {
                assert_agrees(op, [a, b], found, reference(a, b));
            }
        }
    }
}

#[test]
fn scalar_functions_match_libm() {
    for (formula, op, reference) in FUNCTIONS {
        let model = compile(&format!("a ~ flat()\nb ~ flat()\nf = {formula}"), &Table::default());
        let mut machine = model.quantity_machine();
        let mut points = credence::math::Points::new(2);
        awkward_pairs().iter().for_each(|pair| points.push(pair));
        for ([a, b], together) in awkward_pairs().into_iter().zip(machine.run_each(&points).iter()) {
            assert_agrees(op, [a, b], machine.run(&[a, b])[2], reference(a, b));
            assert_agrees(op, [a, b], together[2], reference(a, b));
        }
    }
}

#[test]
fn kernels_match_libm() {
    for (_, op, reference) in FUNCTIONS {
        check_kernel(op, reference);
    }
    check_kernel(Op::Log1p, |a, _| libm::log1p(a));
}

#[test]
fn inner_kernels_match_their_scalar_steps() {
    for op in [Op::Positive, Op::Chain, Op::XLogY, Op::LogAdd, Op::Turn, Op::Phi, Op::LogPhi, Op::Digamma] {
        check_kernel(op, |a, b| op.apply(a, b, a));
    }
}

#[test]
fn a_sum_ignores_the_padding_of_its_last_lane() {
    for len in LENGTHS {
        let x: Vec<f64> = (1..=len).map(|row| row as f64).collect();
        let text = "a ~ flat()\nloglike += sum(abs(x + a)) + sum((x + a) * (x - a))";
        let expected: f64 = x.iter().map(|x| x + 2.0 + x * x - 4.0).sum();
        assert_eq!(log_likelihood(text, &table(&[("x", &x)]), &[2.0]), expected);
    }
}

#[test]
fn compound_functions_have_their_exact_values() {
    for (formula, a, expected) in [
        ("beta_function(a, 3)", 2.0, 1.0 / 12.0),
        ("beta_function(a, a)", 0.5, PI),
        ("beta_function(a, 3)", -0.5, f64::NAN),
        ("log_sum_exp(a, a - 1)", 1e3, 1e3 + (-1f64).exp().ln_1p()),
        ("log_sum_exp(a, -inf)", 2.0, 2.0),
        ("log_sum_exp(a, a)", -INF, -INF),
        ("log_sum_exp(a, 1)", f64::NAN, f64::NAN),
        ("where(a > 0, log(a), 7)", -1.0, 7.0),
        ("where(a, 1, 2)", f64::NAN, f64::NAN),
        ("a^3 + a^-2 + a^0", -2.0, -6.75),
        ("10^a", 2.0, 100.0),
        ("0 * a", INF, f64::NAN),
    ] {
        assert_close(value_at(formula, a), expected, 1e-14, formula);
    }
}

#[test]
fn voigt_is_right_at_its_centre_and_in_both_limits() {
    for gamma in [0.0, 0.01, 1.0, 10.0] {
        let expected = libm::erfc(gamma / 2f64.sqrt()) * (gamma * gamma / 2.0).exp() / TAU.sqrt();
        assert_close(value_at("voigt(0, 1, a)", gamma), expected, 1e-12, "centre");
    }
    for x in [-30.0, -2.0, 0.5, 4.0] {
        let gaussian = (-x * x / 8.0f64).exp() / (2.0 * TAU.sqrt());
        assert_close(value_at("voigt(a, 2, 0)", x), gaussian, 1e-12, "Gaussian");
        assert_close(value_at("voigt(a, 1e-7, 2)", x), 2.0 / (PI * (x * x + 4.0)), 1e-12, "Lorentzian");
    }
    assert!(value_at("voigt(0, 1, a)", -1.0).is_nan());
}

#[test]
fn integrals_have_their_exact_values() {
    // Floats cannot come nearer than 1e-16 to most ends, which leaves 1e-8 of such a singularity out.
    const SINGULAR: f64 = 1e-7;
    for (integrand, ends, expected, tolerance) in [
        ("a * u^2", "0, 3", 18.0, 1e-12),
        ("u", "a, 0", -2.0, 1e-12),
        ("1 / (u - 2)", "2, a", 0.0, 0.0),
        ("a", "1, 4", 6.0, 1e-12),
        ("a / sqrt(u)", "0, 1", 4.0, 1e-12),
        ("a / sqrt(u - 1)", "1, 2", 4.0, SINGULAR),
        ("exp(-a * u)", "0, inf", 0.5, 1e-12),
        ("exp(a * u)", "-inf, 0", 0.5, 1e-12),
        ("a / (1 + u^2)", "-inf, inf", TAU, 1e-12),
        ("voigt(u, 1, a)", "-inf, inf", 1.0, 1e-10),
        ("a * u^3 / (exp(u) - 1)", "0, inf", 2.0 * PI.powi(4) / 15.0, 1e-10),
        ("sum(u * [1, a])", "0, 2", 6.0, 1e-12),
        ("a * integrate(g, 0, u)", "0, 1", 1.0 / 3.0, 1e-12),
    ] {
        let text = format!("a ~ flat()\ng(v) = v\nf(u) = {integrand}\nloglike += integrate(f, {ends})");
        assert_close(log_likelihood(&text, &Table::default(), &[2.0]), expected, tolerance, integrand);
    }
    let by_row = "a ~ flat()\nf(u) = a * u\nloglike += integrate(f, 0, x)";
    assert_close(log_likelihood(by_row, &small_table(), &[2.0]), 30.0, 1e-12, by_row);
}

#[test]
fn an_integral_that_has_not_settled_says_so() {
    let model = compile("a ~ flat()\nf(u) = cos(a * u)\nloglike += integrate(f, 0, 1)", &Table::default());
    assert_eq!(model.unsettled_integral(&[1.0]), None);
    assert!(model.unsettled_integral(&[1000.0]).is_some());
}
