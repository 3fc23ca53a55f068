//! Recursive descent over one statement's tokens.

use super::token::{Token, TokenKind, statements};
use super::{Draw, Hold, Name, Operator, Statement, Term, TermKind, advice};
use crate::model::{Problem, Span};

pub const MAX_LENGTH: usize = 200_000;
pub const MAX_NESTING: usize = 64;

type Parsed<T> = Result<T, Problem>;

pub fn parse(text: &str) -> (Vec<Statement<'_>>, Vec<Problem>) {
    if text.len() > MAX_LENGTH {
        let message =
            format!("The model is longer than the limit of {MAX_LENGTH} characters. Data belong in a file.");
        return (vec![Statement::Broken(None)], vec![Problem::new(Span::default(), message)]);
    }
    let mut problems = Vec::new();
    let parse_one = |tokens: Vec<Token>| {
        let mut parser = Parser { text, tokens: &tokens, next: 0, depth: 0 };
        parser.statement().unwrap_or_else(|problem| {
            problems.push(problem);
            Statement::Broken((tokens[0].kind == TokenKind::Name).then(|| parser.name_of(tokens[0])))
        })
    };
    (statements(text).into_iter().map(parse_one).collect(), problems)
}

struct Parser<'t, 'a> {
    text: &'t str,
    /// Never empty.
    tokens: &'a [Token],
    next: usize,
    depth: usize,
}

impl<'t> Parser<'t, '_> {
    fn statement(&mut self) -> Parsed<Statement<'t>> {
        let whole = self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span);
        if let Some(TokenKind::Operator(_)) = self.peek() {
            let message =
                "A line cannot start with an operator. To continue a formula, end the line above with it.";
            return Err(Problem::new(self.tokens[0].span, message));
        }
        let left = self.term()?;
        let statement = if self.eat(TokenKind::Tilde) {
            Statement::Draw(self.draw(left)?)
        } else if self.eat(TokenKind::Assign) {
            self.definition(left)?
        } else if self.eat(TokenKind::AddAssign) {
            if !matches!(left.kind, TermKind::Name("loglike")) {
                return Err(Problem::new(
                    left.span,
                    "Only `loglike` can be added to: write `loglike += ...`.",
                ));
            }
            Statement::Loglike(self.term()?)
        } else if self.peek().is_none() {
            let message = "This line does nothing. Write `name = formula` to define something, \
                           or `name ~ distribution(...)` for a prior or a likelihood.";
            return Err(Problem::new(whole, message));
        } else {
            return Err(self.unexpected("`~` or `=`"));
        };
        if self.peek().is_some() { Err(self.unexpected("the end of the line")) } else { Ok(statement) }
    }

    fn definition(&mut self, left: Term<'t>) -> Parsed<Statement<'t>> {
        let plain_name = |term: &Term<'t>, advice: &str| match term.kind {
            TermKind::Name(text) => Ok(Name { text, span: term.span }),
            _ => Err(Problem::new(term.span, advice)),
        };
        if let TermKind::Call(name, arguments) = &left.kind {
            let advice = "A function's arguments must be plain names, as in `f(a, b) = a * b`.";
            let parameters = arguments.iter().map(|term| plain_name(term, advice)).collect::<Parsed<_>>()?;
            return Ok(Statement::Function { name: *name, parameters, body: self.term()? });
        }
        let advice = "The left of `=` must be a single name, as in `mu = a + b * x`.";
        if let TermKind::Index(base, index) = left.kind {
            let name = plain_name(&base, advice)?;
            return Ok(Statement::Hold(Hold {
                name,
                index: *index,
                value: self.term()?,
                left_side: left.span,
            }));
        }
        let name = plain_name(&left, advice)?;
        if name.text == "loglike" {
            return Err(Problem::new(name.span, "Add to the log likelihood with `loglike += ...`, not `=`."));
        }
        Ok(Statement::Define { name, value: self.term()? })
    }

    fn draw(&mut self, left: Term<'t>) -> Parsed<Draw<'t>> {
        let (subject, size) = match left.kind {
            TermKind::Index(base, size) => (*base, Some(*size)),
            _ => (left, None),
        };
        let TermKind::Name(text) = subject.kind else {
            let formula = subject.span.of(self.text);
            let message =
                format!("The left of `~` must be a name. Write `z = {formula}` first, and then `z ~ ...`.");
            return Err(Problem::new(subject.span, message));
        };
        let right = self.term()?;
        let TermKind::Call(distribution, arguments) = right.kind else {
            let message = "After `~` comes one distribution, such as `uniform(0, 10)` or `normal(mu, dy)`. \
                           To give a formula a name, use `=`.";
            return Err(Problem::new(right.span, message));
        };
        let mut bounds = None;
        if self.eat_word("in") {
            let advice = "Write the range as `in [from, to]`.";
            if self.peek() != Some(TokenKind::Open('[')) {
                return Err(Problem::new(self.previous(), advice));
            }
            let range = self.term()?;
            let ends = if let TermKind::List(ends) = range.kind { ends.try_into().ok() } else { None };
            bounds = Some(ends.ok_or_else(|| Problem::new(range.span, advice))?);
        }
        let periodic = self.eat_word("periodic").then(|| self.previous());
        let weight = self.eat_word("weight").then(|| self.term()).transpose()?;
        if self.peek() == Some(TokenKind::Name) {
            let message = "Only `in [from, to]` and then `periodic` or `weight` can follow a distribution. \
                           Start a new line for the next statement.";
            return Err(Problem::new(self.tokens[self.next].span, message));
        }
        let name = Name { text, span: subject.span };
        Ok(Draw {
            name,
            size,
            distribution,
            arguments,
            bounds,
            periodic,
            weight,
            right_side: right.span.to(self.previous()),
        })
    }

    fn term(&mut self) -> Parsed<Term<'t>> {
        self.chain(0)
    }

    fn chain(&mut self, precedence: u8) -> Parsed<Term<'t>> {
        let operand =
            |parser: &mut Self| if precedence == 2 { parser.signed() } else { parser.chain(precedence + 1) };
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(TokenKind::Operator(operator)) = self.peek()
            && operator.precedence() == precedence
        {
            self.next += 1;
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { self.since(first.span, TermKind::Chain(first.into(), rest)) })
    }

    fn signed(&mut self) -> Parsed<Term<'t>> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let message =
                format!("This is nested more than {MAX_NESTING} deep. Give some of its parts names.");
            return Err(Problem::new(self.previous(), message));
        }
        let term = if self.eat(TokenKind::Operator(Operator::Subtract)) {
            let (start, operand) = (self.previous(), self.signed()?);
            self.since(start, TermKind::Negate(operand.into()))
        } else if self.eat(TokenKind::Operator(Operator::Add)) {
            self.signed()?
        } else {
            let base = self.indexed()?;
            if self.eat(TokenKind::Power) {
                let exponent = self.signed()?;
                self.since(base.span, TermKind::Power(base.into(), exponent.into()))
            } else {
                base
            }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn indexed(&mut self) -> Parsed<Term<'t>> {
        let base = self.atom()?;
        if !self.eat(TokenKind::Open('[')) {
            return Ok(base);
        }
        let index = self.single(']')?;
        Ok(self.since(base.span, TermKind::Index(base.into(), index.into())))
    }

    fn atom(&mut self) -> Parsed<Term<'t>> {
        use TokenKind::{Name, Number, Open, Quoted};
        let Some(&token) =
            self.tokens.get(self.next).filter(|t| matches!(t.kind, Number | Name | Quoted | Open(_)))
        else {
            return Err(self.unexpected("a number, a name or a bracket"));
        };
        self.next += 1;
        let text = token.span.of(self.text);
        let kind = match token.kind {
            Number => TermKind::Number(text.replace('−', "-").parse().unwrap_or(f64::NAN)),
            Quoted => TermKind::Quoted(&text[1..text.len() - 1]),
            Name if self.eat(Open('(')) => TermKind::Call(self.name_of(token), self.list(')')?),
            Name => TermKind::Name(text),
            Open('[') => TermKind::List(self.list(']')?),
            _ => self.single(')')?.kind,
        };
        Ok(self.since(token.span, kind))
    }

    /// One term, after an opening bracket and up to the closing one.
    fn single(&mut self, close: char) -> Parsed<Term<'t>> {
        let open = self.previous();
        let mut terms = self.list(close)?;
        let message = "These brackets should hold one formula. Write decimals with a point, as in `1.5`.";
        terms
            .pop()
            .filter(|_| terms.is_empty())
            .ok_or_else(|| Problem::new(open.to(self.previous()), message))
    }

    fn list(&mut self, close: char) -> Parsed<Vec<Term<'t>>> {
        let open = self.previous();
        let mut terms = Vec::new();
        while !self.eat(TokenKind::Close(close)) {
            if self.peek().is_none() {
                let message = format!("This `{}` is never closed. Add a `{close}`.", open.of(self.text));
                return Err(Problem::new(open, message));
            }
            terms.push(self.term()?);
            if self.peek() == Some(TokenKind::Assign) {
                let message =
                    "Arguments go by position: leave out the name and the `=`. To compare, use `==`.";
                return Err(Problem::new(self.previous().to(self.tokens[self.next].span), message));
            }
            if !self.eat(TokenKind::Comma) && self.peek().is_some_and(|kind| kind != TokenKind::Close(close))
            {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(terms)
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        advice::unexpected(self.text, self.tokens, self.next, wanted)
    }

    fn peek(&self) -> Option<TokenKind> {
        self.tokens.get(self.next).map(|token| token.kind)
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let is_next = self.peek() == Some(kind);
        self.next += usize::from(is_next);
        is_next
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.tokens.get(self.next).is_some_and(|token| token.span.of(self.text) == word)
            && self.eat(TokenKind::Name)
    }

    fn previous(&self) -> Span {
        self.tokens[self.next.saturating_sub(1)].span
    }

    fn since(&self, start: Span, kind: TermKind<'t>) -> Term<'t> {
        Term { kind, span: start.to(self.previous()) }
    }

    fn name_of(&self, token: Token) -> Name<'t> {
        Name { text: token.span.of(self.text), span: token.span }
    }
}
