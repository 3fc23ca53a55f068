//! Names and numbers as a physicist writes them.

use super::Math;

const GREEK: &str = "alpha α beta β gamma γ delta δ epsilon ε eps ε zeta ζ eta η theta θ iota ι kappa κ lambda λ \
    mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ \
    Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω hbar ℏ inf ∞";

/// `sigma_x` is σ with a subscript, and so is `sigma1`. A name made of words is left as it is.
pub fn typeset_name(name: &str) -> Math {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (stem, subscript) = name.split_once('_').unwrap_or((stem, &name[stem.len()..]));
    match (symbol(name), symbol(stem)) {
        (Some(whole), _) => whole,
        (None, Some(stem)) if !subscript.is_empty() => {
            let is_number = subscript.bytes().all(|byte| byte.is_ascii_digit());
            let tag = if is_number { "mn" } else { "mi" };
            Math::of("msub", vec![stem, symbol(subscript).unwrap_or_else(|| Math::leaf(tag, subscript))])
        }
        _ => Math::leaf("mi", name),
    }
}

/// None unless the name is one letter, or spells one.
fn symbol(name: &str) -> Option<Math> {
    if name.chars().count() == 1 {
        return name.starts_with(char::is_alphabetic).then(|| Math::leaf("mi", name));
    }
    GREEK.split(' ').skip_while(|spelling| *spelling != name).nth(1).map(|letter| Math::leaf("mi", letter))
}

/// The digits, and the power of ten unless the number reads well without one.
pub fn number(value: f64) -> (Option<Math>, Option<Math>) {
    let written = format!("{value:e}");
    match written.split_once('e').filter(|_| value != 0.0 && !(1e-4..1e6).contains(&value)) {
        None => (Some(Math::leaf("mn", &value.to_string())), None),
        Some((digits, exponent)) => {
            let exponent = Math::leaf("mn", &exponent.replace('-', "−"));
            let power = Math::of("msup", vec![Math::leaf("mn", "10"), exponent]);
            ((digits != "1").then(|| Math::leaf("mn", digits)), Some(power))
        }
    }
}
