//! Text to tokens, and tokens to statements' worth of tokens.

use super::Operator;
use crate::model::Span;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TokenKind {
    Number,
    /// May hold dots, as in `table.column`.
    Name,
    Quoted,
    Operator(Operator),
    Power,
    Tilde,
    Assign,
    AddAssign,
    Open(char),
    Close(char),
    Comma,
    Comment,
    /// A line break or a semicolon.
    Break,
    Unknown,
}

/// Longer symbols come first. The typographic ones are what pasting from a handout gives.
const SYMBOLS: [(&str, TokenKind); 31] = {
    use Operator::*;
    use TokenKind::{AddAssign, Assign, Break, Close, Comma, Open, Operator as Op, Power, Tilde};
    [
        ("**", Power),
        ("+=", AddAssign),
        ("<=", Op(LessEqual)),
        (">=", Op(GreaterEqual)),
        ("==", Op(Equal)),
        ("!=", Op(NotEqual)),
        ("^", Power),
        ("~", Tilde),
        ("∼", Tilde),
        ("=", Assign),
        ("+", Op(Add)),
        ("-", Op(Subtract)),
        ("−", Op(Subtract)),
        ("–", Op(Subtract)),
        ("*", Op(Multiply)),
        ("×", Op(Multiply)),
        ("·", Op(Multiply)),
        ("/", Op(Divide)),
        ("<", Op(Less)),
        (">", Op(Greater)),
        ("≤", Op(LessEqual)),
        ("≥", Op(GreaterEqual)),
        ("≠", Op(NotEqual)),
        ("(", Open('(')),
        ("[", Open('[')),
        (")", Close(')')),
        ("]", Close(']')),
        (",", Comma),
        ("\n", Break),
        ("\r", Break),
        (";", Break),
    ]
};

/// Every token, comments included. Only white space lies between them.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if first == '\u{feff}' || first.is_whitespace() && !matches!(first, '\n' | '\r') {
            start += first.len_utf8();
            continue;
        }
        let (kind, length) = next_token(rest, first);
        found.push(Token { kind, span: Span { start, end: start + length } });
        start += length;
    }
    found
}

fn next_token(rest: &str, first: char) -> (TokenKind, usize) {
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    match first {
        '#' => (TokenKind::Comment, rest.find(['\n', '\r']).unwrap_or(rest.len())),
        '"' | '\'' => {
            let end = rest[1..].find([first, '\n', '\r']).filter(|&end| rest[1 + end..].starts_with(first));
            end.map_or((TokenKind::Unknown, 1), |end| (TokenKind::Quoted, end + 2))
        }
        _ if starts_with_digit(rest.trim_prefix('.')) => (TokenKind::Number, number_length(rest)),
        _ if starts_name(first) => (TokenKind::Name, name_length(rest)),
        _ => SYMBOLS
            .iter()
            .find(|(symbol, _)| rest.starts_with(symbol))
            .map_or((TokenKind::Unknown, first.len_utf8()), |&(symbol, kind)| (kind, symbol.len())),
    }
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn name_length(rest: &str) -> usize {
    let is_accent = |c: char| ('\u{300}'..='\u{36f}').contains(&c);
    let ends_name = |&(idx, c): &(usize, char)| match c {
        '.' => !rest[idx + 1..].starts_with(starts_name),
        _ => "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) || !(c.is_alphanumeric() || c == '_' || is_accent(c)),
    };
    rest.char_indices().find(ends_name).map_or(rest.len(), |(idx, _)| idx)
}

fn number_length(rest: &str) -> usize {
    let digits_from = |start: usize| start + rest[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_from(0);
    if rest[end..].starts_with('.') {
        end = digits_from(end + 1);
    }
    if let Some(exponent) = rest[end..].strip_prefix(['e', 'E']) {
        let unsigned = exponent.trim_prefix(['+', '-', '−']);
        let start = rest.len() - unsigned.len();
        if digits_from(start) > start {
            end = digits_from(start);
        }
    }
    end
}

/// The tokens of each statement. A line continues inside brackets or after an operator, but a line
/// with its own `~` or `=` always starts afresh, so one missing bracket does not swallow the model.
pub(super) fn statements(text: &str) -> Vec<Vec<Token>> {
    let mut all = tokens(text);
    all.retain(|token| token.kind != TokenKind::Comment);
    let defines =
        |token: &Token| matches!(token.kind, TokenKind::Tilde | TokenKind::Assign | TokenKind::AddAssign);
    let mut statements: Vec<Vec<Token>> = Vec::new();
    let mut depth = 0;
    for line in all.split(|token| token.kind == TokenKind::Break).filter(|line| !line.is_empty()) {
        let is_open = |last: &Token| {
            depth > 0 || defines(last) || matches!(last.kind, TokenKind::Operator(_) | TokenKind::Power)
        };
        match statements.last_mut() {
            Some(open) if open.last().is_some_and(is_open) && !line.iter().any(defines) => open.extend(line),
            _ => {
                depth = 0;
                statements.push(line.to_vec());
            }
        }
        for token in line {
            depth += i32::from(matches!(token.kind, TokenKind::Open(_)));
            depth -= i32::from(matches!(token.kind, TokenKind::Close(_)));
        }
    }
    statements
}
