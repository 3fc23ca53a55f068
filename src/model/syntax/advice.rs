//! What the user probably meant by a token that does not fit.

use super::{Token, TokenKind};
use crate::model::Problem;

/// The problem with finding `tokens[next]` where something else was wanted.
pub fn unexpected(text: &str, tokens: &[Token], next: usize, wanted: &str) -> Problem {
    use TokenKind::{Assign, Close, Comma, Name, Number, Open, Unknown};
    let before = tokens[next.saturating_sub(1)];
    let previous = before.span.of(text);
    let Some(token) = tokens.get(next) else {
        return Problem::new(
            before.span,
            format!("The line stops after `{previous}`, where {wanted} should follow."),
        );
    };
    let found = token.span.of(text);
    let message = match (before.kind, token.kind) {
        (Number, Number) if found.starts_with('.') => format!("`{previous}{found}` is not a number."),
        (Name, Name) if next == 1 && matches!(previous, "import" | "from" | "def") => {
            "A model is not Python: it needs no imports, and a function is written `f(x) = 2 * x`.".to_owned()
        }
        (_, Assign) if previous == "-" && tokens[0].span.of(text) == "loglike" => {
            "To subtract, write `loglike += -(...)`.".to_owned()
        }
        (Close(_), Number | Name | Open('(')) if found != "in" => {
            format!("An operator is missing here. To multiply, put `*` before `{found}`.")
        }
        (Number | Name, Number | Name | Open('(')) if next > 0 && found != "in" => {
            format!("An operator is missing here. To multiply, write `{previous} * {found}`.")
        }
        (_, Close(_)) if wanted.ends_with("line") => format!("This `{found}` has no opening bracket."),
        (Number, Comma) => {
            "A comma does not belong here. Write decimals with a point, as in `1.5`.".to_owned()
        }
        (_, Unknown) => match found {
            "²" => "Write a square as `^2`.".to_owned(),
            "³" => "Write a cube as `^3`.".to_owned(),
            "√" => "Write a square root as `sqrt(...)`.".to_owned(),
            "{" | "}" => "Use round brackets, `(` and `)`.".to_owned(),
            "&" => "For \"and\", multiply the comparisons: `(x > 0) * (x < 1)`.".to_owned(),
            "|" => "Write `abs(x)` for a magnitude, or `max(x < 0, x > 1)` for \"or\".".to_owned(),
            "%" => "`%` is not an operator here. Comments start with `#`.".to_owned(),
            "\"" | "'" => "This quotation mark is never closed.".to_owned(),
            _ => format!("`{}` has no meaning in a model.", found.escape_debug()),
        },
        _ => format!("Expected {wanted}, but found `{found}`."),
    };
    Problem::new(token.span, message)
}
