//! Formulas: operators, lists and indexing.

use super::{Lowered, Lowering, Reported, Value};
use crate::model::engine::{Expr, Op};
use crate::model::syntax::{Operator, Term, TermKind};
use crate::model::{Span, quoted_list};
use std::collections::HashMap;
use std::rc::Rc;

const MAX_DEPTH: usize = 200;
const MAX_TERMS: usize = 300_000;

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn is_too_large(&self) -> bool {
        self.n_terms.max(self.graph.n_nodes()) > MAX_TERMS
    }

    pub(super) fn value(&mut self, term: &'t Term<'t>) -> Lowered<Value<'g>> {
        self.n_terms += 1;
        if self.is_too_large() || self.depth >= MAX_DEPTH {
            let message = format!(
                "Written out in full, the model passes the limit of {MAX_TERMS} terms or {MAX_DEPTH} levels."
            );
            return if self.problems.iter().any(|found| found.message == message) {
                Err(Reported)
            } else {
                self.fail(term.span, message)
            };
        }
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
        if values.is_empty() || values.iter().any(|value| value.is_vector()) {
            return self.fail(span, "A list holds one or more single numbers, as in `[1, 0.5, 0.3]`.");
        }
        Ok(match values.iter().map(|value| value.as_constant()).collect::<Option<Vec<f64>>>() {
            Some(constants) => self.graph.column(&constants),
            None => self.graph.stack(&values.iter().map(|value| value.node).collect::<Vec<_>>()),
        })
    }

    pub(super) fn labels_of(&self, vector: Expr) -> Option<Rc<[String]>> {
        vector.sources().iter().find_map(|source| self.labels.get(&source.node).cloned())
    }

    fn index(&mut self, base: &'t Term<'t>, index: &'t Term<'t>) -> Lowered<Expr<'g>> {
        let (vector, key) = (self.number(base), self.value(index));
        let (vector, key, name) = (vector?, key?, base.span.of(self.text));
        let Some(len) = vector.len() else {
            return self.fail(base.span, format!("`{name}` is a single number, so it cannot be indexed."));
        };
        let labels = self.labels_of(vector);
        let (keys, is_single) = match &key {
            Value::Quoted(text) => (vec![text.clone()], true),
            Value::Text { codes, levels } if labels.is_none() && levels.len() == len => {
                return Ok(vector.reindexed(
                    &codes.values().unwrap_or_default().iter().map(|&c| c as usize).collect::<Vec<_>>(),
                ));
            }
            Value::Text { codes, levels } => (
                codes
                    .values()
                    .unwrap_or_default()
                    .iter()
                    .map(|&code| levels[code as usize].clone())
                    .collect(),
                false,
            ),
            Value::Number(number) => match number.values() {
                Some(values) => (values.iter().map(f64::to_string).collect(), !number.is_vector()),
                None => return self.fail(index.span, "An index cannot depend on a parameter."),
            },
        };
        let counted = || (1..=len).map(|idx| idx.to_string()).collect();
        let entries: Rc<[String]> = labels.clone().unwrap_or_else(counted);
        let places: HashMap<&String, usize> = entries.iter().zip(0..).collect();
        if let Some(key) = keys.iter().find(|key| !places.contains_key(key)) {
            let advice = match labels {
                Some(labels) => {
                    format!("Its entries are {}.", quoted_list(labels.iter().map(String::as_str)))
                }
                None if is_single => format!("Its indices run from 1 to {len}."),
                None => format!(
                    "Its indices run from 1 to {len}. For one entry per group, declare it as `{name}[{}] ~ ...`.",
                    index.span.of(self.text)
                ),
            };
            return self.fail(index.span, format!("`{name}` has no entry {key}. {advice}"));
        }
        let rows: Vec<usize> = keys.iter().map(|key| places[key]).collect();
        Ok(if is_single { vector.row(rows[0]) } else { vector.reindexed(&rows) })
    }
}
