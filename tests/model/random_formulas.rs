//! Random formulas against a plain evaluation, which checks simplification, fusion and block reuse.

use crate::support::*;
use credence::math::Points;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// Every operation keeps its values moderate and is continuous, so that rounding cannot grow far.
const UNARY: [(&str, Unary); 9] = [
    ("-@", |a| -a),
    ("sin(@)", f64::sin),
    ("@^2 / 4", |a| a * a / 4.0),
    ("cos(@)^3", |a| a.cos().powi(3)),
    ("exp(-@^2)", |a| (-a * a).exp()),
    ("log(exp(tanh(@)))", f64::tanh),
    ("(2 + abs(@))^-2", |a| (2.0 + a.abs()).powi(-2)),
    ("(1 + abs(@))^0.5", |a| (1.0 + a.abs()).sqrt()),
    ("2^atan(@)", |a| a.atan().exp2()),
];
const BINARY: [(&str, Binary); 8] = [
    ("@ + $", |a, b| a + b),
    ("@ - $", |a, b| a - b),
    ("@ * $", |a, b| a * b),
    ("@ / (1 + $^2)", |a, b| a / (1.0 + b * b)),
    ("exp(sin(@) * cos($))", |a, b| (a.sin() * b.cos()).exp()),
    ("min(@, $)", f64::min),
    ("where(@ < $, $, @)", f64::max),
    ("(@ - $) * @ + $", |a, b| (a - b) * a + b),
];
const LEAVES: [&str; 9] = ["a", "b", "x", "y", "z[g]", "z[2]", "0", "1", "2.5"];
const PARAMETERS: [f64; 4] = [0.7, -1.3, 0.4, 1.9];

#[derive(Debug, Clone)]
enum Formula {
    Leaf(usize),
    Unary(usize, Box<Self>),
    Binary(usize, Box<Self>, Box<Self>),
    Mean(Box<Self>),
    Previous(Box<Self>),
}

impl Formula {
    fn text(&self) -> String {
        let text = match self {
            Self::Leaf(idx) => LEAVES[*idx].to_owned(),
            Self::Unary(idx, a) => UNARY[*idx].0.replace('@', &a.text()),
            Self::Binary(idx, a, b) => BINARY[*idx].0.replace('@', &a.text()).replace('$', &b.text()),
            Self::Mean(a) => format!("sum({0}) / size({0})", a.text()),
            Self::Previous(a) => format!("previous({} + x)", a.text()),
        };
        format!("({text})")
    }

    fn rows(&self, leaves: &[[f64; 9]]) -> Vec<f64> {
        match self {
            Self::Leaf(idx) => leaves.iter().map(|row| row[*idx]).collect(),
            Self::Unary(idx, a) => a.rows(leaves).into_iter().map(UNARY[*idx].1).collect(),
            Self::Binary(idx, a, b) => {
                a.rows(leaves).into_iter().zip(b.rows(leaves)).map(|(a, b)| BINARY[*idx].1(a, b)).collect()
            }
            Self::Mean(a) => vec![a.rows(leaves).iter().sum::<f64>() / leaves.len() as f64; leaves.len()],
            Self::Previous(a) => {
                let sums = a.rows(leaves).into_iter().zip(leaves).map(|(a, row)| a + row[2]);
                [0.0].into_iter().chain(sums).take(leaves.len()).collect()
            }
        }
    }
}

fn formula() -> impl Strategy<Value = Formula> {
    (0..LEAVES.len()).prop_map(Formula::Leaf).prop_recursive(5, 40, 2, |inner| {
        prop_oneof![
            3 => (0..UNARY.len(), inner.clone()).prop_map(|(idx, a)| Formula::Unary(idx, a.into())),
            8 => (0..BINARY.len(), inner.clone(), inner.clone()).prop_map(|(idx, a, b)| Formula::Binary(idx, a.into(), b.into())),
            1 => inner.clone().prop_map(|a| Formula::Mean(a.into())),
            1 => inner.prop_map(|a| Formula::Previous(a.into())),
        ]
    })
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_formula_evaluates_as_it_is_written(formula in formula(), len in prop::sample::select(&LENGTHS[..7])) {
        let [a, b, z1, z2] = PARAMETERS;
        let leaves = |row: usize| [a, b, (row as f64).sin(), (row as f64).cos(), [z1, z2][row % 2], z2, 0.0, 1.0, 2.5];
        let leaves: Vec<[f64; 9]> = (0..len).map(leaves).collect();
        let [x, y] = [2, 3].map(|idx| leaves.iter().map(|row| row[idx]).collect::<Vec<_>>());
        let groups: Vec<f64> = (0..len).map(|row| (1 + row % 2) as f64).collect();
        let text = format!(
            "a ~ flat()\nb ~ flat()\nz[2] ~ flat()\nmu = {}\ny ~ normal(mu, 2 + sin(a))\nloglike += mu + x",
            formula.text()
        );
        let model = compile(&text, &table(&[("x", &x), ("y", &y), ("g", &groups)]));
        let expected = formula.rows(&leaves);
        let mut curve = model.observations().next().unwrap().moments();
        for (&found, &expected) in curve.run(&PARAMETERS).iter().zip(&expected) {
            assert_close(found, expected, 1e-10, &text);
        }
        let sd = 2.0 + a.sin();
        let ln_scale = (sd * std::f64::consts::TAU.sqrt()).ln();
        let term = |row: usize| expected[row] + x[row] - 0.5 * ((y[row] - expected[row]) / sd).powi(2) - ln_scale;
        assert_close(model.likelihood_machine().run(&PARAMETERS)[0], (0..len).map(term).sum(), 1e-10, &text);

        let (mut machine, mut points) = (model.likelihood_machine(), Points::new(PARAMETERS.len()));
        (0..len + 9).for_each(|idx| points.push(&PARAMETERS.map(|value| value + (value * idx as f64).sin())));
        for (point, together) in points.iter().zip(machine.run_each(&points).iter()) {
            assert_close(together[0], machine.run(point)[0], 1e-10, &text);
        }
    }
}
