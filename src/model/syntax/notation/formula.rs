//! Terms as mathematics, with only the brackets that their meaning needs.

use super::atoms::number;
use super::{Math, typeset_name};
use crate::model::syntax::{Operator, Term, TermKind};

/// How well a piece holds together. It needs brackets where something firmer is called for.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Hold {
    Comparison,
    /// Starts with a minus sign.
    Signed,
    Sum,
    Product,
    /// A fraction or a power, which can be a factor but not a base.
    Stacked,
    Atom,
}

struct Piece(Math, Hold);

/// The most elements that are set as a power of e, where they become small.
const MAX_EXPONENT: usize = 10;

pub fn formula(term: &Term) -> Math {
    piece(term).0
}

pub fn applied(function: Math, arguments: Vec<Math>) -> Math {
    Math::row(vec![function, listed(arguments).fenced("(", ")")])
}

pub fn listed(items: Vec<Math>) -> Math {
    Math::row(items.into_iter().flat_map(|item| [Math::sign(","), item]).skip(1).collect())
}

impl Piece {
    /// A comparison used as a number gets Iverson's square brackets.
    fn at_least(self, needed: Hold) -> Math {
        match self {
            Self(math, hold) if hold >= needed => math,
            Self(math, Hold::Comparison) => math.fenced("[", "]"),
            Self(math, _) => math.fenced("(", ")"),
        }
    }

    fn negated(self) -> Self {
        Self(Math::row(vec![Math::sign("−"), self.at_least(Hold::Product)]), Hold::Signed)
    }
}

fn piece(term: &Term) -> Piece {
    let atom = |math| Piece(math, Hold::Atom);
    match &term.kind {
        TermKind::Number(value) => match number(*value) {
            (Some(digits), Some(power)) => {
                Piece(Math::row(vec![digits, Math::sign("×"), power]), Hold::Product)
            }
            (None, Some(power)) => Piece(power, Hold::Stacked),
            (digits, None) => atom(Math::row(digits.into_iter().collect())),
        },
        TermKind::Quoted(text) => atom(Math::leaf("mtext", &format!("“{text}”"))),
        TermKind::Name(name) => atom(typeset_name(name)),
        TermKind::Call(name, arguments) => call(name.text, arguments),
        TermKind::Index(base, index) => {
            atom(Math::of("msub", vec![piece(base).at_least(Hold::Atom), formula(index)]))
        }
        TermKind::List(items) => atom(listed(items.iter().map(formula).collect()).fenced("[", "]")),
        TermKind::Negate(operand) => piece(operand).negated(),
        TermKind::Power(base, exponent) => power(piece(base).at_least(Hold::Atom), formula(exponent)),
        TermKind::Chain(first, rest) if rest[0].0.precedence() == 2 => match &first.kind {
            TermKind::Negate(operand) => product(operand, rest).negated(),
            _ => product(first, rest),
        },
        TermKind::Chain(first, rest) => chain(first, rest),
    }
}

fn power(base: Math, exponent: Math) -> Piece {
    Piece(Math::of("msup", vec![base, exponent]), Hold::Stacked)
}

fn chain(first: &Term, rest: &[(Operator, Term)]) -> Piece {
    let first = piece(first);
    let hold = match (rest[0].0.precedence(), first.1) {
        (0, _) => Hold::Comparison,
        (_, Hold::Signed) => Hold::Signed,
        _ => Hold::Sum,
    };
    let mut parts = vec![first.at_least(Hold::Signed)];
    for (operator, term) in rest {
        let (sign, needed) = match operator {
            Operator::Add => ("+", Hold::Sum),
            Operator::Subtract => ("−", Hold::Product),
            Operator::Less => ("<", Hold::Signed),
            Operator::LessEqual => ("≤", Hold::Signed),
            Operator::Greater => (">", Hold::Signed),
            Operator::GreaterEqual => ("≥", Hold::Signed),
            Operator::Equal => ("=", Hold::Signed),
            _ => ("≠", Hold::Signed),
        };
        parts.extend([Math::sign(sign), piece(term).at_least(needed)]);
    }
    Piece(Math::row(parts), hold)
}

/// Each run of divisions goes under the factors since the last one: `a * b / c / d * e` is (ab)/(cd) times e.
fn product(first: &Term, rest: &[(Operator, Term)]) -> Piece {
    let (mut done, mut above, mut below) = (Vec::new(), vec![piece(first)], Vec::new());
    for (idx, (operator, term)) in rest.iter().enumerate() {
        if *operator == Operator::Multiply { &mut above } else { &mut below }.push(piece(term));
        let is_run_over = rest.get(idx + 1).is_none_or(|(next, _)| *next == Operator::Multiply);
        if is_run_over && !below.is_empty() {
            let halves =
                [&mut above, &mut below].map(|half| factors(std::mem::take(half)).at_least(Hold::Signed));
            done.push(Piece(Math::of("mfrac", halves.into()), Hold::Stacked));
        }
    }
    done.extend(above);
    factors(done)
}

/// Symbols stand side by side. A dot goes wherever that could be misread, as between words.
fn factors(mut factors: Vec<Piece>) -> Piece {
    if factors.len() == 1 {
        return factors.remove(0);
    }
    let is_word = |math: &Math| math.tag == "mi" && math.attribute.is_none() && math.text.chars().count() > 1;
    let mut parts: Vec<Math> = Vec::new();
    for factor in factors {
        let factor = factor.at_least(Hold::Product);
        if let Some(last) = parts.last() {
            let start = factor.first_leaf();
            let needs_dot = start.tag == "mn" || is_word(start) || is_word(last);
            parts.push(if needs_dot { Math::sign("⋅") } else { Math::thin_space() });
        }
        parts.push(factor);
    }
    Piece(Math::row(parts), Hold::Product)
}

fn call(name: &str, arguments: &[Term]) -> Piece {
    let mut parts: Vec<Math> = Vec::new();
    let function = match (name, arguments) {
        ("sqrt", [x]) => return Piece(Math::of("msqrt", vec![formula(x)]), Hold::Stacked),
        ("abs", [x]) => return Piece(formula(x).fenced("|", "|"), Hold::Atom),
        ("floor", [x]) => return Piece(formula(x).fenced("⌊", "⌋"), Hold::Atom),
        ("where", [condition, a, b]) => return cases(condition, a, b),
        ("integrate", [Term { kind: TermKind::Name(f), .. }, from, to, ..]) => {
            let sign = Math::of("msubsup", vec![Math::sign("∫"), formula(from), formula(to)]);
            let u = || Math::leaf("mi", "u");
            parts.extend([
                sign,
                applied(typeset_name(f), vec![u()]),
                Math::thin_space(),
                Math::word("d"),
                u(),
            ]);
            return Piece(Math::row(parts), Hold::Product);
        }
        ("log", _) => Math::word("ln"),
        ("log10", _) => Math::of("msub", vec![Math::word("log"), Math::leaf("mn", "10")]),
        ("sum", _) => Math::sign("∑").with("largeop", "false"),
        _ if crate::model::FUNCTIONS.iter().any(|function| function.name() == name) => Math::word(name),
        _ => typeset_name(name),
    };
    parts.extend(arguments.iter().map(formula));
    if name == "exp" && matches!(&parts[..], [x] if !x.is_tall() && x.n_elements() <= MAX_EXPONENT) {
        return power(Math::word("e"), parts.remove(0));
    }
    Piece(applied(function, parts), Hold::Atom)
}

fn cases(condition: &Term, a: &Term, b: &Term) -> Piece {
    let case = |value: &Term, when: Math| {
        Math::of("mtr", [formula(value), when].map(|cell| Math::of("mtd", vec![cell])).into())
    };
    let rows = vec![
        case(a, Math::row(vec![Math::leaf("mtext", "if\u{a0}"), formula(condition)])),
        case(b, Math::leaf("mtext", "otherwise")),
    ];
    Piece(Math::of("mtable", rows).fenced("{", "}"), Hold::Atom)
}
