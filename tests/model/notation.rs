//! A typeset formula means what its text does.

use crate::support::*;
use credence::lab::Prose;
use credence::math::random::{self, Rng};
use credence::model::syntax::{Math, typeset, typeset_name};

fn mathml(math: &Math) -> String {
    Prose(Prose::of_math(math).inline().to_vec()).to_html()
}

/// Reads mathematics as a person would. Only fractions, powers and roots group without brackets.
fn read(math: &Math) -> String {
    let parts: Vec<String> = math.children.iter().map(read).collect();
    match math.tag {
        "mfrac" => format!("(({})/({}))", parts[0], parts[1]),
        "msup" => format!("{}^({})", parts[0], parts[1]),
        "msqrt" => format!("sqrt({})", parts[0]),
        "mspace" => "*".to_owned(),
        _ => math.text.replace('⋅', "*").replace('[', "(").replace(']', ")") + &parts.concat(),
    }
}

fn random_formula(depth: usize, rng: &mut Rng) -> String {
    const SHAPES: [&str; 12] = [
        "A + B",
        "A - B",
        "A * B",
        "A / B",
        "(A) * (B)",
        "(A) / (B)",
        "A - (B)",
        "-(A)",
        "(A)^2",
        "2^(sin(A))",
        "((A) < B)",
        "sqrt((A)^2)",
    ];
    if depth == 0 {
        return ["a", "3", "0.7", "1.5e-5"][random::index(rng, 4)].to_owned();
    }
    let [a, b] = [(); 2].map(|()| random_formula(random::index(rng, depth), rng));
    SHAPES[random::index(rng, SHAPES.len())].replace('A', &a).replace('B', &b)
}

fn right_side(formula: &str) -> String {
    read(&typeset(&format!("r = {formula}"))[0].children[2])
}

#[test]
fn no_needed_bracket_is_dropped() {
    let mut rng = random::stream(1, &[]);
    let value = |formula: &str| value_at(&format!("({formula}) + 0 * a"), 1.3);
    for _ in 0..1000 {
        let formula = random_formula(4, &mut rng);
        let expected = value(&formula);
        if expected.is_finite() {
            assert_close(value(&right_side(&formula)), expected, 1e-6, &formula);
        }
    }
}

#[test]
fn no_needless_bracket_is_kept() {
    for (formula, expected) in [
        ("a + (b + c) + (b * c)", "a+b+c+b*c"),
        ("-(x - mu)^2 / (2 * s^2)", "−(((x−μ)^(2))/(2*s^(2)))"),
        ("a * b / c / d * 2", "((a*b)/(c*d))*2"),
        ("exp(-(x)) * log(2e8)", "e^(−x)*ln(2×10^(8))"),
    ] {
        assert_eq!(right_side(formula), expected);
    }
}

#[test]
fn names_get_letters_and_subscripts_and_text_stays_text() {
    for (name, expected) in [
        ("sigma_x", "<msub><mi>σ</mi><mi>x</mi></msub>"),
        ("Omega0", "<msub><mi>Ω</mi><mn>0</mn></msub>"),
        ("half_life", "<mi>half_life</mi>"),
        ("_1", "<mi>_1</mi>"),
    ] {
        assert_eq!(mathml(&typeset_name(name)), expected);
    }
    let statements = typeset("oops (\nm = tel == \"<b>&\"");
    assert_eq!(statements.len(), 1);
    assert!(mathml(&statements[0]).contains("<mtext>“&lt;b&gt;&amp;”</mtext>"));
}
