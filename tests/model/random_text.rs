//! Nothing that is typed can panic, whether or not it compiles.

use crate::assist::glossary;
use crate::docs::examples;
use crate::random_formulas::seeded;
use crate::support::*;
use credence::math::random::stream;
use credence::model::syntax::assist::Line;
use credence::model::syntax::{TokenKind, needed_columns, tokens, typeset};
use credence::model::{Abscissa, FUNCTIONS, Model, Residuals, Target, distributions};
use credence::project::explore::{Exploration, abscissas};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::rc::Rc;

const OPERANDS: &str = "a b x y dy n tel data.x pi inf 0 1 2 3 -1 0.5 1e300 1e-300 1e999 (0/0) [1,2] [a] [a,1,2] \
    'a' z z[1] z[tel] x[2] y[n+1] x[[5,1]] f f(x) sum(a*x) previous(y) previous(a*x) max(a*x) count_between(y,a,x) \
    (a*x) (x>a) integrate(f,0,a) where(1,a,x) size(x) σ";
const MARKS: &str = "+ - * / ^ ** < >= == != ~ = += ( ) [ ] , ; # \" . ² − \u{301} \r \n in periodic loglike";

fn operand() -> impl Strategy<Value = &'static str> {
    select(OPERANDS.split_whitespace().collect::<Vec<_>>())
}

fn callee() -> impl Strategy<Value = &'static str> {
    select(
        FUNCTIONS
            .iter()
            .map(|function| function.name())
            .chain(["normal_lpdf", "dirichlet_lpdf"])
            .collect::<Vec<_>>(),
    )
}

fn distribution() -> impl Strategy<Value = (&'static str, usize)> {
    let special = [("flat", 0), ("dirichlet", 1), ("measured", 2), ("poisson_process", 2)];
    select(
        distributions::ALL
            .iter()
            .map(|found| (found.name, found.arguments.len()))
            .chain(special)
            .collect::<Vec<_>>(),
    )
}

fn word() -> impl Strategy<Value = &'static str> {
    prop_oneof![3 => operand(), 3 => select(MARKS.split(' ').collect::<Vec<_>>()), 1 => callee(), 1 => distribution().prop_map(|found| found.0)]
}

/// A statement with sound grammar and any meaning.
fn statement() -> impl Strategy<Value = String> {
    let call = (callee(), prop::collection::vec(operand(), 1..4))
        .prop_map(|(name, args)| format!("{name}({})", args.join(", ")));
    let term = prop_oneof![4 => operand().prop_map(str::to_owned), 1 => call];
    let left = select(&["y", "n", "x", "w", "w[2]", "w[5]", "w[tel]", "w[n]", "c"][..]);
    (left, distribution(), prop::collection::vec(term, 5), 0..4).prop_map(
        |(left, (name, arity), terms, form)| match form {
            0 => format!("loglike += {} * {}", terms[0], terms[1]),
            1 => format!("{left} ~ {name}({}) in [{}, {}]", terms[..arity].join(", "), terms[3], terms[4]),
            _ => format!("{left} ~ {name}({})", terms[..arity].join(", ")),
        },
    )
}

/// Does all that the editor might, before the text is compiled.
fn exercise_editor(text: &str) {
    let glossary = glossary(text);
    let joined = |line: &Line| line.iter().map(|piece| &*piece.text).collect::<String>();
    assert_eq!(glossary.lines(&[]).iter().map(joined).collect::<Vec<_>>().join("\n"), text);
    for (caret, _) in text.char_indices().rev().step_by(text.len() / 8 + 1) {
        glossary.completion(caret);
        glossary.help(caret);
    }
    typeset(text);
    needed_columns(text);
}

/// Does all that the page might with a text.
fn exercise(text: &str) {
    exercise_editor(text);
    let model = match try_compile(text, &small_table()) {
        Ok(model) => Rc::new(model),
        Err(problems) => {
            assert!(!problems.is_empty());
            return problems.iter().for_each(|problem| drop(problem.describe(text)));
        }
    };
    let mut target = Target::new(model.clone());
    let u = prior_draws(&mut target, 1).remove(0);
    assert!(target.density(&u).log_posterior() < INF);
    target.gradient(&u, &mut u.clone());
    target.objective_gradient(&u, &mut u.clone());
    let parameters = target.parameters(&u);
    target.coordinates_of(&parameters);
    model.symmetry();
    model.has_steps();
    model.explain_failure(&parameters).describe(text);
    model.unsettled_integral(&parameters);
    if let Ok(mut residuals) = Residuals::new(&model) {
        residuals.jacobian(&parameters);
    }
    exercise_observations(&model, &parameters);
    let values = Exploration::new(model.clone()).values(&[]);
    assert!(values.iter().all(|value| value.is_finite()), "{text}");
    abscissas(&model, None);
    let all: Vec<(usize, f64)> = parameters.iter().copied().enumerate().collect();
    let fixed = all.first().and_then(|_| model.with_fixed(0, 1.0));
    for text in [model.with_wider_priors(&all, 3.0), fixed].iter().flatten() {
        let _ = try_compile(text, &small_table());
    }
    for text in (0..model.parts.likelihoods.len()).filter_map(|idx| model.with_correlated_noise(idx)) {
        compile(&text, &small_table());
    }
}

fn exercise_observations(model: &Model, parameters: &[f64]) {
    let (mut rng, grid) = (stream(1, &[]), [0.5; 13]);
    for found in model.observations() {
        let mut machines =
            vec![found.curve_at_rows(), found.moments(), found.pointwise(0..found.values.len())];
        machines.extend(found.rate_on_grid(&grid));
        if let Abscissa::Smooth(column) | Abscissa::Rows(Some(column)) = found.abscissa(None) {
            machines.extend(found.curve_on_grid(column, &grid));
            machines.extend(found.components_on_grid(column, &grid).into_iter().map(|(_, machine)| machine));
        }
        for machine in &mut machines {
            machine.run(parameters);
        }
        found.has_fitted_noise();
        found.simulate_in_turn(parameters, &mut rng);
        if let Some(mut simulator) = found.simulator() {
            // A huge total is capped at ten million events, which is still too slow to test.
            if simulator.integral_and_total(parameters).is_none_or(|(_, total)| total < 1e4) {
                simulator.simulate(parameters, &mut rng);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn token_soup(words in prop::collection::vec(word(), 0..16), noise in ".{0,8}") {
        exercise(&words.join(" "));
        exercise(&(words.concat() + &noise));
    }

    #[test]
    fn odd_statements(statement in statement()) {
        let start = "a ~ normal(1, 1)\nb ~ uniform(0, 1)\nz[tel] ~ gamma(2, 1)\nf(u) = a * u\nc = 3\nloglike += a";
        exercise(&format!("{start}\n{statement}"));
    }

    #[test]
    fn mutated_examples(text in select(examples()), place: Index, word in word(), operand in operand(), is_wild: bool) {
        let token = *place.get(&tokens(text));
        let is_operand = matches!(token.kind, TokenKind::Name | TokenKind::Number) && !is_wild;
        let new = if is_operand { operand } else { word };
        exercise(&format!("{}{new}{}", &text[..token.span.start], &text[token.span.end..]));
    }
}
