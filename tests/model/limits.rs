//! Texts that would take too much stack, memory or time end in a message.

#[path = "../exercise/lines.rs"]
mod lines;

use crate::support::*;
use credence::data::Table;
use credence::math::random::stream;
use credence::model::Target;
use lines::lines;
use std::rc::Rc;

/// Compiles and evaluates on a stack as small as a browser's, and gives the problems.
fn problems_of(text: String, table: Table) -> Vec<String> {
    let work = move || match try_compile(&format!("a ~ normal(0, 1)\n{text}"), &table) {
        Err(problems) => problems.into_iter().map(|problem| problem.message).collect(),
        Ok(model) => {
            let mut target = Target::new(Rc::new(model));
            let u = prior_draws(&mut target, 1).remove(0);
            target.gradient(&u, &mut u.clone());
            let (parameters, model) = (target.parameters(&u), target.model);
            model.symmetry();
            model.explain_failure(&parameters);
            model
                .observations()
                .for_each(|found| drop(found.simulate_in_turn(&parameters, &mut stream(1, &[]))));
            Vec::new()
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap()
}

#[track_caller]
fn assert_refused(text: String, reason: &str) {
    let problems = problems_of(text, small_table());
    assert!(problems.len() == 1 && problems[0].contains(reason), "{problems:?}");
}

#[track_caller]
fn assert_accepted(text: String) {
    assert_eq!(problems_of(text, small_table()), [""; 0]);
}

#[test]
fn deep_nesting() {
    for (open, close) in [("(", ")"), ("-", ""), ("a^", ""), ("sin(1 + 2 * ", ")"), ("sum([", "])")] {
        let nested = |depth: usize| format!("loglike += {}a{}", open.repeat(depth), close.repeat(depth));
        assert_accepted(nested(30));
        assert_refused(nested(10_000), "nested more than");
    }
    for line in ["f@(u) = f$(u)", "f@(u) = sin(1 + f$(u))", "f@(u) = integrate(f$, 0, u)"] {
        assert_refused(format!("f0(u) = u\n{}loglike += f1000(a)", lines(1000, line)), "nested more than");
    }
}

#[test]
fn long_formulas_are_not_deep() {
    assert_accepted(format!("loglike += a{}", " + a * x".repeat(5000)));
    assert_accepted(format!("v0 = a\n{}loglike += log(-v5000^2)", lines(5000, "v@ = sin(v$)")));
    assert_accepted(format!("v0 = y\n{}y ~ normal(a * v60, 1)", lines(60, "v@ = previous(v$)")));
}

#[test]
fn functions_that_double_at_each_step() {
    let doubling = lines(30, "f@(u) = f$(u) + f$(2 * u)");
    assert_refused(format!("f0(u) = u\n{doubling}loglike += f30(a)"), "limit of 300000 terms");
    assert_refused(format!("f0(u) = typo\n{doubling}loglike += f30(a)"), "`typo` is not defined");
    assert_refused("f(u) = g(u)\ng(u) = f(u)\nloglike += f(a)".into(), "calls itself");
}

#[test]
fn a_long_formula_copied_for_each_entry() {
    assert_refused(
        format!("z[1000] ~ flat()\nv = z{}\nloglike += a", "+z".repeat(2000)),
        "limit of 300000 terms",
    );
}

#[test]
fn too_many_computed_columns() {
    let text = format!("loglike += 0{}", lines(3000, "+ (a + x / @) +").replace('\n', " ") + "0");
    let problems = problems_of(text, table(&[("x", &vec![1.0; 50_000])]));
    assert!(problems.len() == 1 && problems[0].contains("in memory"), "{problems:?}");
}

#[test]
fn huge_sizes_and_texts() {
    for prior in ["z[1e18] ~ normal(0, 1)", "z[2000] ~ flat()", "z[1e18] ~ dirichlet(1)"] {
        assert_refused(prior.into(), "limit of 2000 parameters");
    }
    assert_refused("#".repeat(200_001), "longer than the limit");
    assert_refused("''".repeat(99_000), "Expected");
}

#[test]
fn the_most_parameters_allowed() {
    assert_accepted("s ~ gamma(2, 1)\nz[1998] ~ student_t(4, a, s)\nw = 2 * z\nloglike += -w^2".into());
    assert_accepted("z[1999] ~ dirichlet(1)\nloglike += a * z[7]".into());
    assert_accepted(lines(1999, "p@ ~ uniform(0, 1)\nloglike += sin(p@ * x)"));
}
