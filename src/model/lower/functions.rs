//! Calls: the built-in functions, log densities, and the user's own functions.

use super::voigt::voigt;
use super::{Lowered, Lowering, Reported, SPECIAL_DISTRIBUTIONS, Value};
use crate::model::Span;
use crate::model::distributions::{self, Distribution, Domain};
use crate::model::engine::{Expr, Op};
use crate::model::problem::closest;
use crate::model::syntax::{Name, Term};

pub struct Function {
    pub signature: &'static str,
    pub help: &'static str,
    /// A model cannot redefine a core function. It may take the name of any other, so that adding
    /// a function breaks no model.
    pub(super) is_core: bool,
    rule: Rule,
}

#[derive(Clone, Copy)]
enum Rule {
    Op(Op),
    Formula(for<'g> fn(&[Expr<'g>]) -> Expr<'g>),
    Size,
    CountBetween,
    Previous,
    Integrate,
}

const fn core(signature: &'static str, help: &'static str, rule: Rule) -> Function {
    Function { signature, help, is_core: true, rule }
}

const fn extra(signature: &'static str, help: &'static str, rule: Rule) -> Function {
    Function { signature, help, is_core: false, rule }
}

pub static FUNCTIONS: [Function; 30] = [
    core("exp(x)", "e to the power x.", Rule::Op(Op::Exp)),
    core("log(x)", "The natural logarithm.", Rule::Op(Op::Log)),
    core("log10(x)", "The logarithm to base 10.", Rule::Op(Op::Log10)),
    core("sqrt(x)", "The square root.", Rule::Op(Op::Sqrt)),
    core("abs(x)", "The magnitude.", Rule::Op(Op::Abs)),
    core("sin(x)", "The sine of an angle in radians.", Rule::Op(Op::Sin)),
    core("cos(x)", "The cosine of an angle in radians.", Rule::Op(Op::Cos)),
    core("tan(x)", "The tangent of an angle in radians.", Rule::Op(Op::Tan)),
    core("asin(x)", "The inverse sine, in radians.", Rule::Op(Op::Asin)),
    core("acos(x)", "The inverse cosine, in radians.", Rule::Op(Op::Acos)),
    core("atan(x)", "The inverse tangent, in radians.", Rule::Op(Op::Atan)),
    core("atan2(y, x)", "The angle of the point (x, y), from −π to π.", Rule::Op(Op::Atan2)),
    core("sinh(x)", "The hyperbolic sine.", Rule::Op(Op::Sinh)),
    core("cosh(x)", "The hyperbolic cosine.", Rule::Op(Op::Cosh)),
    core("tanh(x)", "The hyperbolic tangent.", Rule::Op(Op::Tanh)),
    core("erf(x)", "The error function.", Rule::Op(Op::Erf)),
    core("erfc(x)", "1 − erf(x).", Rule::Op(Op::Erfc)),
    core("lgamma(x)", "The logarithm of the gamma function's magnitude.", Rule::Op(Op::Lgamma)),
    core(
        "beta_function(a, b)",
        "Γ(a) Γ(b) / Γ(a + b), for positive a and b.",
        Rule::Formula(|args| args[0].positive().ln_beta(args[1].positive()).exp()),
    ),
    core("floor(x)", "The greatest whole number not above x.", Rule::Op(Op::Floor)),
    core(
        "min(a, b)",
        "The smaller of two values, row by row. With one vector, its smallest entry.",
        Rule::Op(Op::Min),
    ),
    core(
        "max(a, b)",
        "The larger of two values, row by row. With one vector, its largest entry.",
        Rule::Op(Op::Max),
    ),
    core("where(condition, a, b)", "a where the condition holds, and b elsewhere.", Rule::Op(Op::Where)),
    core("log_sum_exp(a, b)", "log(exp(a) + exp(b)), without overflow.", Rule::Op(Op::LogAdd)),
    core("sum(x)", "The sum over all rows.", Rule::Formula(|args| args[0].sum())),
    core("size(x)", "The number of rows.", Rule::Size),
    core("count_between(column, from, to)", "How many values have from ≤ value < to.", Rule::CountBetween),
    extra("previous(x)", "The value in the row before, and 0 in the first row.", Rule::Previous),
    extra("integrate(f, from, to)", "The integral of your own function f of one argument.", Rule::Integrate),
    extra(
        "voigt(x, sigma, gamma)",
        "The Voigt profile of unit area: a Gaussian of sd sigma convolved with a Lorentzian of half width gamma.",
        Rule::Formula(|args| voigt(args[0], args[1], args[2])),
    ),
];

/// What other languages call things.
const ALIASES: [(&str, &str); 13] = [
    ("ln", "log(x)"),
    ("arcsin", "asin(x)"),
    ("arccos", "acos(x)"),
    ("arctan", "atan(x)"),
    ("arctan2", "atan2(y, x)"),
    ("pow", "x^n"),
    ("power", "x^n"),
    ("len", "size(x)"),
    ("length", "size(x)"),
    ("mean", "sum(x) / size(x)"),
    ("if", "where(condition, a, b)"),
    ("maximum", "max(a, b)"),
    ("minimum", "min(a, b)"),
];

pub(super) fn is_distribution(name: &str) -> bool {
    Distribution::named(name).is_some() || SPECIAL_DISTRIBUTIONS.iter().any(|special| special.name() == name)
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

impl<'g, 't> Lowering<'g, 't> {
    pub(super) fn call(&mut self, name: Name<'t>, terms: &'t [Term<'t>], span: Span) -> Lowered<Expr<'g>> {
        if self.functions.contains_key(name.text) {
            let values: Vec<_> = terms.iter().map(|term| self.value(term)).collect();
            return self.expand(name, values.into_iter().collect::<Lowered<_>>()?);
        }
        if let Some(function) = FUNCTIONS.iter().find(|function| function.name() == name.text) {
            return self.built_in(function, terms, span);
        }
        match name.text.strip_suffix("_lpdf").or(name.text.strip_suffix("_lpmf")) {
            Some("dirichlet") => {
                self.require_count(span, "dirichlet_lpdf(value, alpha)", 2, terms.len())?;
                let args = self.numbers(terms)?;
                self.dirichlet_density(args[0], args[1], [terms[0].span, terms[1].span])
            }
            Some("flat") => {
                self.require_count(span, "flat_lpdf(value)", 1, terms.len())?;
                Ok(0.0 * self.number(&terms[0])?)
            }
            base => match base.and_then(Distribution::named) {
                Some(distribution) => self.log_density(distribution, name, terms, span),
                None => {
                    // The arguments may hold mistakes of their own.
                    let _ = self.numbers(terms);
                    self.unknown_function(name)
                }
            },
        }
    }

    pub(super) fn expand(&mut self, name: Name<'t>, values: Vec<Value<'g>>) -> Lowered<Expr<'g>> {
        let (parameters, body) = self.functions[name.text];
        let names: Vec<&str> = parameters.iter().map(|parameter| parameter.text).collect();
        self.require_count(
            name.span,
            &format!("{}({})", name.text, names.join(", ")),
            names.len(),
            values.len(),
        )?;
        if self.calls.iter().any(|(caller, _)| *caller == name.text) {
            return self.fail(name.span, format!("`{}` calls itself, which would never end.", name.text));
        }
        if self.broken_functions.contains(name.text) {
            return Err(Reported);
        }
        self.calls.push((name.text, names.into_iter().zip(values).collect()));
        let result = self.number(body);
        self.calls.pop();
        if result.is_err() {
            self.broken_functions.insert(name.text);
        }
        result
    }

    fn built_in(&mut self, function: &Function, terms: &'t [Term<'t>], span: Span) -> Lowered<Expr<'g>> {
        let graph = self.graph;
        self.n_row_mixers +=
            usize::from(matches!(function.name(), "sum" | "size" | "count_between" | "previous"));
        match (function.rule, terms) {
            (Rule::Op(op @ (Op::Min | Op::Max)), [_, ..]) => return self.extreme(op, terms),
            (Rule::Integrate, _) => return self.integrate(terms, span),
            _ => self.require_count(
                span,
                function.signature,
                function.signature.split(',').count(),
                terms.len(),
            )?,
        }
        match function.rule {
            Rule::Op(op) => Ok(graph.apply(op, &self.numbers(terms)?)),
            Rule::Formula(formula) => Ok(formula(&self.numbers(terms)?)),
            Rule::CountBetween => self.count_between(terms, span),
            Rule::Previous => self.previous(&terms[0]),
            Rule::Size | Rule::Integrate => Ok(graph.constant(match self.value(&terms[0])? {
                Value::Number(value) | Value::Text { codes: value, .. } => value.len().unwrap_or(1) as f64,
                Value::Quoted(_) => 1.0,
            })),
        }
    }

    fn extreme(&mut self, op: Op, terms: &'t [Term<'t>]) -> Lowered<Expr<'g>> {
        const MAX_ENTRIES: usize = 2000;
        let mut values = self.numbers(terms)?;
        if let [vector] = values[..] {
            self.n_row_mixers += 1;
            if let Some(rows) = vector.values() {
                return Ok(self.graph.constant(rows.iter().fold(rows[0], |a, &b| op.apply(a, b, 0.0))));
            }
            let Some(len) = vector.len().filter(|&len| len <= MAX_ENTRIES) else {
                return self.fail(
                    terms[0].span,
                    format!("Give two values to compare, or one vector of at most {MAX_ENTRIES}."),
                );
            };
            values = self.rows_of(vector, len, terms[0].span)?;
        }
        values.into_iter().reduce(|a, b| a.binary(op, b)).ok_or(Reported)
    }

    fn count_between(&mut self, terms: &'t [Term<'t>], span: Span) -> Lowered<Expr<'g>> {
        let (column, ends) = (self.number(&terms[0]), self.numbers(&terms[1..]));
        let (column, ends) = (column?, ends?);
        match column.values() {
            Some(mut values) => {
                self.require_domain(column, terms[0].span, Domain::Real, "A value to be counted", "")?;
                values.sort_by(f64::total_cmp);
                let sorted = self.graph.column(&values);
                Ok((ends[1].rank_in(sorted) - ends[0].rank_in(sorted)).max(self.graph.constant(0.0)))
            }
            None if ends.iter().any(|end| end.is_vector()) => self.fail(
                span,
                "When the column depends on a parameter, `from` and `to` must be single numbers.",
            ),
            None => Ok((ends[0].less_equal(column) * column.less(ends[1])).sum()),
        }
    }

    fn previous(&mut self, term: &'t Term<'t>) -> Lowered<Expr<'g>> {
        let vector = self.number(term)?;
        if !vector.is_vector() {
            return self
                .fail(term.span, "`previous` needs a value for each row, such as `previous(y - mu)`.");
        }
        let previous = vector.previous();
        self.parts.lagged.push((previous.node, vector.node));
        Ok(previous)
    }

    fn log_density(
        &mut self,
        distribution: &Distribution,
        name: Name,
        terms: &'t [Term<'t>],
        span: Span,
    ) -> Lowered<Expr<'g>> {
        let signature =
            distribution.signature().replace('(', "(value, ").replacen(distribution.name, name.text, 1);
        self.require_count(span, &signature, distribution.arguments.len() + 1, terms.len())?;
        let values = self.numbers(terms)?;
        self.check_arguments(distribution, &terms[1..], &values[1..])?;
        if distribution.is_discrete() {
            self.check_observation(distribution, values[0], terms[0].span)?;
        }
        Ok(for_each_row(distribution.log_density(values[0], &values[1..], [None, None]), values[0]))
    }

    fn unknown_function(&mut self, name: Name) -> Lowered<Expr<'g>> {
        let text = name.text;
        if let Some((_, None)) = self.variables.get(text) {
            return Err(Reported);
        }
        let bare = text.rsplit('.').next().unwrap_or(text);
        let densities: Vec<String> = (distributions::ALL.iter())
            .map(|found| format!("{}_{}", found.name, if found.is_discrete() { "lpmf" } else { "lpdf" }))
            .collect();
        let known = FUNCTIONS
            .iter()
            .map(|function| -> &str { function.name() })
            .chain(self.functions.keys().copied());
        let message = if self.variables.contains_key(text) || !self.columns.find(text).is_empty() {
            format!("`{text}` is not a function. To multiply, write `{text} * (...)`.")
        } else if let Some(later) = self.defined_later(text) {
            later
        } else if text == "gamma" {
            "`gamma` is a distribution. For the gamma function, write `exp(lgamma(x))`.".to_owned()
        } else if is_distribution(text) {
            let density = densities
                .iter()
                .find(|density| density.rsplit_once('_').is_some_and(|(name, _)| name == text));
            let advice =
                density.map(|density| format!(" For its log density, write `{density}(value, ...)`."));
            format!("`{text}` is a distribution, and goes after `~`.{}", advice.unwrap_or_default())
        } else if let Some((_, meant)) = ALIASES.iter().find(|(alias, _)| *alias == bare) {
            format!("There is no function `{text}`. Write `{meant}`.")
        } else if let Some(meant) = closest(bare, known.chain(densities.iter().map(String::as_str))) {
            format!("There is no function `{text}`. Did you mean `{meant}`?")
        } else {
            format!("There is no function `{text}`. You can define your own, as in `{bare}(x) = 2 * x`.")
        };
        self.fail(name.span, message)
    }
}

/// A density such as the uniform's does not mention its value, but still counts once for each row.
pub(super) fn for_each_row<'g>(density: Expr<'g>, value: Expr<'g>) -> Expr<'g> {
    if density.is_vector() || !value.is_vector() { density } else { density + 0.0 * value }
}
