//! Formulas: operators, lists and indexing.

use super::{Lowered, Lowering, Reported, Value};
use crate::model::engine::{Expr, Op};
use crate::model::syntax::{Operator, Term, TermKind};
use crate::model::{Span, quoted_list};

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn value(&mut self, term: &'t Term<'t>) -> Lowered<Value<'g>> {
        self.n_terms += 1;
        self.require_within_limits(term.span)?;
        self.depth += 1;
        let value = self.value_of_kind(term);
        self.depth -= 1;
        if let Ok(Value::Number(value)) = value {
            self.parts.written.entry(value.node).or_insert(term.span);
        }
        value
    }

    fn value_of_kind(&mut self, term: &'t Term<'t>) -> Lowered<Value<'g>> {
        Ok(Value::Number(match &term.kind {
            TermKind::Number(value) => self.graph.constant(*value),
            TermKind::Quoted(text) => return Ok(Value::Quoted((*text).to_owned())),
            TermKind::Name(name) => return self.look_up(name, term.span),
            TermKind::Call(name, arguments) => self.call(*name, arguments, term.span)?,
            TermKind::Index(base, index) => self.index(base, index)?,
            TermKind::List(items) => self.list(items, term.span)?,
            TermKind::Negate(operand) => -self.number(operand)?,
            TermKind::Power(base, exponent) => self.graph.apply(Op::Pow, &self.numbers([&**base, exponent])?),
            TermKind::Chain(_, rest) => {
                self.chain(&term.children(), rest.iter().map(|&(operator, _)| operator).collect())?
            }
        }))
    }

    pub(super) fn number(&mut self, term: &'t Term<'t>) -> Lowered<Expr<'g>> {
        let value = self.value(term)?;
        self.as_number(value, term.span)
    }

    pub(super) fn as_number(&mut self, value: Value<'g>, span: Span) -> Lowered<Expr<'g>> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Quoted(_) => {
                self.fail(span, "Text in quotes can only be compared with a column of text, or be an index.")
            }
            Value::Text { levels, .. } => {
                let example = levels.iter().find(|level| level.parse::<f64>().is_err()).unwrap_or(&levels[0]);
                let name = span.of(self.text);
                self.fail(
                    span,
                    format!("`{name}` holds text, such as \"{example}\", where numbers are needed."),
                )
            }
        }
    }

    /// Lowers every term, so that each reports its own problems, and checks that their lengths agree.
    pub(super) fn numbers(
        &mut self,
        terms: impl IntoIterator<Item = &'t Term<'t>>,
    ) -> Lowered<Vec<Expr<'g>>> {
        let lowered: Vec<_> =
            terms.into_iter().map(|term| self.number(term).map(|value| (term.span, value))).collect();
        let lowered: Vec<(Span, Expr)> = lowered.into_iter().collect::<Lowered<_>>()?;
        self.require_same_length(&lowered)?;
        Ok(lowered.into_iter().map(|(_, value)| value).collect())
    }

    fn chain(&mut self, terms: &[&'t Term<'t>], operators: Vec<Operator>) -> Lowered<Expr<'g>> {
        let operands = match (terms, &operators[..]) {
            (&[left, right], [Operator::Equal | Operator::NotEqual]) => self.comparable(left, right)?,
            _ => self.numbers(terms.iter().copied())?,
        };
        let combine = |operator: Operator, a: Expr<'g>, b: Expr<'g>| match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            Operator::Less => a.less(b),
            Operator::LessEqual => a.less_equal(b),
            Operator::Greater => b.less(a),
            Operator::GreaterEqual => b.less_equal(a),
            Operator::Equal => a.binary(Op::Equal, b),
            Operator::NotEqual => 1.0 - a.binary(Op::Equal, b),
        };
        let steps = operators.iter().zip(operands.windows(2));
        if operators[0].precedence() == 0 {
            // `a < x < b` means both comparisons, as it does on paper.
            return steps
                .map(|(&operator, pair)| combine(operator, pair[0], pair[1]))
                .reduce(|a, b| a * b)
                .ok_or(Reported);
        }
        Ok(steps.fold(operands[0], |sum, (&operator, pair)| combine(operator, sum, pair[1])))
    }

    /// The two sides of `==` as numbers. A column of text may be compared with text in quotes.
    fn comparable(&mut self, left: &'t Term<'t>, right: &'t Term<'t>) -> Lowered<Vec<Expr<'g>>> {
        let (a, b) = (self.value(left), self.value(right));
        match (a?, b?) {
            (Value::Text { codes, levels }, Value::Quoted(text))
            | (Value::Quoted(text), Value::Text { codes, levels }) => {
                let position = self.position_of(&text, &levels, left.span.to(right.span))?;
                Ok(vec![codes, self.graph.constant(position as f64)])
            }
            (a, b) => {
                let (a, b) = (self.as_number(a, left.span)?, self.as_number(b, right.span)?);
                self.require_same_length(&[(left.span, a), (right.span, b)])?;
                Ok(vec![a, b])
            }
        }
    }

    fn position_of(&mut self, label: &str, labels: &[String], span: Span) -> Lowered<usize> {
        labels.iter().position(|found| found == label).map_or_else(
            || {
                self.fail(
                    span,
                    format!(
                        "There is no \"{label}\" here, only {}.",
                        quoted_list(labels.iter().map(String::as_str))
                    ),
                )
            },
            Ok,
        )
    }

    fn list(&mut self, items: &'t [Term<'t>], span: Span) -> Lowered<Expr<'g>> {
        let values = self.numbers(items)?;
        self.n_row_mixers += 1;
        if values.is_empty() || values.iter().any(|value| value.is_vector()) {
            return self.fail(span, "A list holds one or more single numbers, as in `[1, 0.5, 0.3]`.");
        }
        Ok(match values.iter().map(|value| value.as_constant()).collect::<Option<Vec<f64>>>() {
            Some(constants) => self.graph.column(&constants),
            None => self.graph.stack(&values.iter().map(|value| value.node).collect::<Vec<_>>()),
        })
    }
}
