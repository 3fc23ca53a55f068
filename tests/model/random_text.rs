//! Nothing that is typed can panic, whether or not it compiles.

use crate::docs::examples;
use crate::random_formulas::seeded;
use crate::support::small_table;
use credence::model::syntax::{TokenKind, tokens};
use credence::model::{FUNCTIONS, distributions};
use proptest::prelude::*;
use proptest::sample::{Index, select};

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

fn exercise(text: &str) {
    crate::exercise::model(text, &small_table());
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
