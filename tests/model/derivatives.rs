//! Backward and forward derivatives against finite differences.

use crate::densities::references;
use crate::support::*;
use credence::model::engine::{Expr, Graph, Machine, Op, gradient, tangent};
use credence::model::{Density, Target};

/// A central difference with this step is good to about 1e-9.
const STEP: f64 = 1e-5;
const TOLERANCE: f64 = 1e-6;

fn slope(mut f: impl FnMut(&[f64]) -> f64, at: &[f64], idx: usize) -> f64 {
    let [above, below] = [STEP, -STEP].map(|step| {
        let mut moved = at.to_vec();
        moved[idx] += step;
        f(&moved)
    });
    let slope = (above - below) / (2.0 * STEP);
    assert!(slope.is_finite(), "the function is not finite near {at:?}");
    slope
}

fn check(what: &str, at: [f64; 3], build: impl for<'g> Fn(&'g Graph, [Expr<'g>; 3]) -> Expr<'g>) {
    let graph = Graph::default();
    let inputs = [(); 3].map(|()| graph.input());
    let (value, nodes) = (build(&graph, inputs), inputs.map(|input| input.node));
    let mut machine = Machine::new(&graph, &nodes, &[value.node]);
    let forward = nodes.map(|node| tangent(value, node, &nodes).node).to_vec();
    for (mode, derivatives) in [("gradient", gradient(value, &nodes)), ("tangent", forward)] {
        for (idx, &found) in Machine::new(&graph, &nodes, &derivatives).run(&at).iter().enumerate() {
            let expected = slope(|at| machine.run(at)[0], &at, idx);
            assert_close(found, expected, TOLERANCE, &format!("{mode} {idx} of {what}"));
        }
    }
}

#[test]
fn every_operation() {
    use Op::*;
    for op in [
        Hold, Positive, Exp, Log, Log10, Log1p, Log1mExp, Sqrt, Abs, Sign, Floor, Sin, Cos, Tan, Asin, Acos,
        Atan, Sinh, Cosh, Tanh, Erf, Erfc, Phi, LogPhi, Lgamma, Digamma, Add, Sub, Mul, Div, Pow, Chain,
        XLogY, LogAdd, Turn, Atan2, Min, Max, Less, LessEqual, Equal, GammaLower, GammaUpper, Where,
        BetaLower,
    ] {
        let points = [[0.4, 1.7, 0.3], [0.8, 0.3, 0.9], [-0.6, 0.9, 0.5], [-2.5, -1.2, 0.5], [6.3, 4.1, 0.5]];
        let is_inside = |&[a, b, c]: &[f64; 3]| op.apply(a, b, c).is_finite() && (op != Digamma || a > 0.0);
        for at in points.into_iter().filter(is_inside) {
            let what = format!("{op:?} at {at:?}");
            check(&what, at, |graph, args| graph.apply(op, &args[..op.arity()]));
            // Each argument in turn is a vector, beside scalars.
            for idx in 0..op.arity() {
                check(&what, at, |graph, mut args| {
                    args[idx] = args[idx] + graph.column(&[0.0, 0.01, 0.02, 0.03, 0.04]);
                    graph.apply(op, &args[..op.arity()]).sum()
                });
            }
        }
    }
}

#[test]
fn a_power_of_zero() {
    check("x^a", [1.5, 0.0, 0.0], |graph, [a, ..]| graph.column(&[0.0, 0.5, 2.0]).pow(a).sum());
    check("0^a", [1.5, 0.0, 0.0], |graph, [a, ..]| graph.constant(0.0).pow(a) + a);
    check("(b x)^a", [0.5, 2.0, 0.0], |graph, [a, b, _]| (b * graph.column(&[0.0, 2.0])).pow(a).sum());
    check("sqrt(a x)", [0.5, 0.0, 0.0], |graph, [a, ..]| (a * graph.column(&[0.0, 2.0])).sqrt().sum());
}

#[test]
fn a_branch_that_is_not_taken_may_be_nan() {
    check("rows", [1.5, 2.0, 0.0], |graph, [a, b, _]| {
        let x = graph.column(&[0.0, 1.0, 2.0, 3.0, 4.0]);
        a.less(x).choose(b * (x - a).sqrt(), (a - x).ln()).sum()
    });
    check("scalar", [-1.5, 2.0, 0.0], |_, [a, b, c]| c.less(a).choose(a.sqrt() * b, a * b));
}

#[test]
fn gathers_and_sums_inside_sums() {
    for len in LENGTHS {
        check("gather", [0.3, -0.7, 1.1], |graph, [a, b, c]| {
            let index = graph.column(&(0..len).map(|row| (row % 3) as f64).collect::<Vec<_>>());
            let x = graph.column(&(0..len).map(|row| (row as f64).sin()).collect::<Vec<_>>());
            let picked = graph.gather(&[a.node, (b * c).node, a.node], index.node);
            let weights = (picked * x).exp();
            ((weights / weights.sum() - c * x).square().sum() + picked.sum() + picked.previous().exp().sum())
                / len as f64
        });
    }
}

fn check_model(text: &str) {
    type Pair = (fn(&mut Target, &[f64]) -> Density, fn(&mut Target, &[f64], &mut [f64]) -> Density);
    let pairs: [Pair; 2] =
        [(Target::density, Target::gradient), (Target::objective, Target::objective_gradient)];
    let mut target = target(text, &small_table());
    let u: Vec<f64> = (0..target.dim()).map(|idx| 0.6 * (idx as f64 + 1.0).cos()).collect();
    for (value, with_gradient) in pairs {
        let mut found = vec![0.0; u.len()];
        let density = with_gradient(&mut target, &u, &mut found);
        assert_close(density.log_posterior(), value(&mut target, &u).log_posterior(), 1e-13, text);
        for (idx, &found) in found.iter().enumerate() {
            let expected = slope(|u| value(&mut target, u).log_posterior(), &u, idx);
            assert_close(found, expected, TOLERANCE, &format!("coordinate {idx} of\n{text}\n"));
        }
    }
}

#[test]
fn every_distribution_as_a_likelihood_and_as_a_prior() {
    for reference in references() {
        let argument = |(idx, arg): (usize, &f64)| format!("{arg} * (1 + p[{}])", idx + 1);
        let args: Vec<String> = reference.args.iter().enumerate().map(argument).collect();
        let call = format!("{}({})", reference.name, args.join(", "));
        let [from, to] = reference.range;
        let inside = if reference.is_discrete {
            "2 + floor(x / 2)".to_owned()
        } else {
            format!("{from} + (1 + x) * {}", (to - from) / 6.0)
        };
        for (_, [low, high]) in reference.ranges() {
            let shift = if reference.is_discrete { "" } else { " + p[4]" };
            let [low, high] =
                [low, high].map(|end| format!("{end}{}", if end.is_finite() { shift } else { "" }));
            let start = format!("p[4] ~ uniform(-0.05, 0.05)\nv = {inside}\nv ~ {call} in [{low}, {high}]");
            check_model(&start);
            if !reference.is_discrete {
                check_model(&format!("{start}\nz ~ {call} in [{low}, {high}]\nloglike += sin(z)"));
            }
        }
    }
}

#[test]
fn whole_models() {
    for text in [
        "t ~ dirichlet([1, 0.3, 2])\ny ~ normal(t[1] + t[2] * x + t[3] * x^2, 3)",
        "s ~ gamma(2, 1)\nt[3] ~ dirichlet(s)\nn ~ poisson(9 * t[tel])",
        "a ~ flat()\nb ~ flat() in [0, inf]\nz[tel] ~ normal(a, b)\ny ~ student_t(b, z[tel], 1)",
        "z[20] ~ normal(0, 1)\nloglike += sin(z) * sum(z^2) + max(z)",
        "a ~ uniform(1, 2)\nb ~ uniform(1, 2)\nn ~ poisson(a * x^b)",
        "a ~ uniform(1, 2)\nb ~ uniform(1, 2)\nn ~ poisson(exp(a + b * log(x)))",
        "a ~ uniform(1, 2)\nb ~ uniform(1, 2)\ny ~ normal(voigt(x - a, a, b), 1)",
        "a ~ uniform(1, 2)\nf(u) = u^3 / (exp(a * u) - 1)\nloglike += integrate(f, 0, 3 * a) + integrate(f, 0, x)",
        "a ~ uniform(1, 2)\nf(u) = u^3 / (exp(a * u) - 1)\nloglike += integrate(f, 0, inf)",
        "a ~ uniform(1, 2)\ny ~ poisson_process(a * y, 50 * a) in [0, 10]",
        "r ~ uniform(-1, 1)\na ~ normal(2, 1)\ny ~ normal(a * x + r * previous(y - a * x), 1)",
    ] {
        check_model(text);
    }
}
