//! Syntax tree to checked graph, one statement at a time.
//!
//! A statement that fails reports its problem and leaves its name marked as broken. Later uses of
//! the name fail silently, so each mistake is reported once and all are reported together.

mod checks;
mod columns;
mod dirichlet;
mod functions;
mod held;
mod index;
mod likelihood;
pub mod limits;
mod names;
mod prior;
mod quadrature;
mod special;
mod term;
mod voigt;

pub use columns::Source;
pub use functions::{FUNCTIONS, Function};
pub(super) use names::CONSTANTS;
pub use special::SPECIAL_DISTRIBUTIONS;

use super::engine::{Expr, Graph, Kind, Node};
use super::parts::{Parts, Quantity};
use super::ridges::Straight;
use super::syntax::{Draw, Name, Statement, Term, TermKind, parse};
use super::{Problem, Span, quoted_list};
use crate::math::allowance;
use columns::{ColumnId, Columns};
use limits::{MAX_PARAMETERS, Meter};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

const MAX_PROBLEMS: usize = 20;

/// A failure whose problem has been recorded.
struct Reported;
type Lowered<T> = Result<T, Reported>;

#[derive(Clone)]
enum Value<'g> {
    Number(Expr<'g>),
    /// A column of text: its distinct entries in order, and for each row which of them it holds.
    Text {
        codes: Expr<'g>,
        levels: Rc<[String]>,
    },
    Quoted(String),
}

struct Lowering<'g, 't> {
    graph: &'g Graph,
    text: &'t str,
    statements: &'t [Statement<'t>],
    columns: Columns<'t>,
    loaded: HashMap<ColumnId, Value<'g>>,
    /// None marks a name whose statement failed.
    variables: HashMap<&'t str, (Span, Option<Value<'g>>)>,
    functions: HashMap<&'t str, (&'t [Name<'t>], &'t Term<'t>)>,
    /// The functions whose mistakes have been reported, and need not be again at every call.
    broken_functions: HashSet<&'t str>,
    /// The user's functions that are being expanded, each with its arguments.
    calls: Vec<(&'t str, Vec<(&'t str, Value<'g>)>)>,
    /// The names of the entries of each vector that was declared by a column.
    labels: HashMap<Node, Rc<[String]>>,
    /// Where the vector parameters are named.
    vectors: BTreeSet<Span>,
    /// False when the observed columns only hold places for simulated values.
    is_observed: bool,
    /// The parameters whose coordinates must be linear in them.
    straight: &'t [Straight],
    depth: usize,
    n_terms: usize,
    /// How many lists, sums and the like have been met, in which a vector does not just act row by row.
    n_row_mixers: usize,
    meter: Meter,
    is_too_large: bool,
    /// Each `loglike +=` and each likelihood, summed over its rows.
    terms: Vec<(Span, Expr<'g>)>,
    sums: prior::Sums<'g>,
    parts: Parts,
    problems: Vec<Problem>,
}

/// The nodes whose values a sampler needs.
pub(super) struct Totals {
    pub log_likelihood: Node,
    /// The prior density of the user's own parameters.
    pub log_prior: Node,
    /// The prior density of the coordinates. For `flat()` it is a wide stand-in that can be drawn from.
    pub log_prior_of_u: Node,
    /// What turns those stand-ins back into flat priors. Samplers count it with the likelihood.
    pub to_flat: Node,
}

pub(super) fn lower(
    graph: &Graph,
    text: &str,
    sources: &[Source],
    is_observed: bool,
    straight: &[Straight],
) -> Result<(Parts, Totals), Vec<Problem>> {
    let listing = |source: &Source| 1e3 * source.table.columns.len() as f64 + 5.0 * source.rows.len() as f64;
    allowance::require(200.0 * text.len() as f64 + sources.iter().map(listing).sum::<f64>())
        .map_err(|message| vec![Problem::new(Span::default(), message)])?;
    let (statements, problems) = parse(text);
    let mut lowering = Lowering {
        graph,
        text,
        statements: &statements,
        columns: Columns::new(sources, &statements),
        loaded: HashMap::new(),
        variables: HashMap::new(),
        functions: HashMap::new(),
        broken_functions: HashSet::new(),
        calls: Vec::new(),
        labels: HashMap::new(),
        vectors: BTreeSet::new(),
        is_observed,
        straight,
        depth: 0,
        n_terms: 0,
        n_row_mixers: 0,
        meter: Meter::default(),
        is_too_large: false,
        terms: Vec::new(),
        sums: prior::Sums::default(),
        parts: Parts::default(),
        problems,
    };
    for statement in &statements {
        let is_broken = lowering.statement(statement).is_err();
        if let Some(name) =
            statement.name().filter(|name| is_broken && lowering.columns.find(name.text).is_empty())
        {
            lowering.variables.entry(name.text).or_insert((name.span, None));
        }
        let span = statement.name().map(|name| name.span).unwrap_or_default();
        if lowering.problems.len() >= MAX_PROBLEMS || lowering.require_within_limits(span).is_err() {
            break;
        }
    }
    lowering.finish()
}

impl<'g, 't> Lowering<'g, 't> {
    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Lowered<T> {
        self.problems.push(Problem::new(span, message));
        Err(Reported)
    }

    fn statement(&mut self, statement: &'t Statement<'t>) -> Lowered<()> {
        match statement {
            Statement::Broken(_) => Err(Reported),
            Statement::Draw(draw) => self.draw(draw),
            Statement::Define { name, value } => self.define(*name, value),
            Statement::Hold(hold) => self.check_hold(hold),
            Statement::Function { name, parameters, body } => self.define_function(*name, parameters, body),
            Statement::Loglike(term) => {
                let total = self.number(term)?.total();
                self.require_defined(total, term.span)?;
                self.parts.has_bare_term |= total.varies();
                self.terms.push((term.span, total));
                Ok(())
            }
        }
    }

    fn draw(&mut self, draw: &'t Draw<'t>) -> Lowered<()> {
        let is_computed_data = match self.variables.get(draw.name.text) {
            Some((_, Some(Value::Number(value)))) => !value.varies(),
            Some((_, None)) => return Err(Reported),
            _ => false,
        };
        if is_computed_data || !self.columns.find(draw.name.text).is_empty() {
            return self.likelihood(draw);
        }
        if self.parts.definitions.iter().any(|(name, _)| name == draw.name.text) {
            let message = format!(
                "`{}` is a formula with parameters in it, so it cannot go on the left of `~`. \
                 Put the data there and the formula on the right, as in `y ~ normal(mu, dy)`.",
                draw.name.text
            );
            return self.fail(draw.name.span, message);
        }
        self.require_new(draw.name)?;
        if let Some(weight) = &draw.weight {
            return self.fail(
                weight.span,
                format!("`{}` is a parameter, and only data have a weight.", draw.name.text),
            );
        }
        let value = self.prior(draw)?;
        self.variables.insert(draw.name.text, (draw.name.span, Some(Value::Number(value))));
        Ok(())
    }

    fn define(&mut self, name: Name<'t>, term: &'t Term<'t>) -> Lowered<()> {
        if let TermKind::Call(callee, _) = &term.kind
            && functions::is_distribution(callee.text)
            && !self.functions.contains_key(callee.text)
        {
            let fixed = format!("{} ~ {}", name.text, term.span.of(self.text));
            return self.fail(
                name.span.to(term.span),
                format!("A distribution goes with `~`, not `=`: write `{fixed}`."),
            );
        }
        self.require_new(name)?;
        let value = self.value(term)?;
        if let Value::Number(value) = value {
            self.parts.definitions.push((name.text.to_owned(), value.node));
            self.report(name, value)?;
        }
        self.variables.insert(name.text, (name.span, Some(value)));
        Ok(())
    }

    /// Scalars that depend on parameters get a posterior, and so do vectors made from a vector parameter.
    fn report(&mut self, Name { text: name, span }: Name, value: Expr<'g>) -> Lowered<()> {
        if !value.varies() {
            return Ok(());
        }
        let Some(len) = value.len() else {
            self.parts.derived.push(Quantity { name: name.to_owned(), node: value.node });
            return Ok(());
        };
        let is_by_row = |source: &Expr| match self.graph.kind(source.node) {
            Kind::Gather { items, .. } => items.len() != len || self.graph.stack(&items).node != source.node,
            _ => true,
        };
        if self.parts.derived.len() + len <= MAX_PARAMETERS && !value.sources().iter().any(is_by_row) {
            let labels = self.labels_of(value);
            for (idx, row) in self.rows_of(value, len, span)?.into_iter().enumerate() {
                self.parts
                    .derived
                    .push(Quantity { name: entry_name(name, idx, labels.as_deref()), node: row.node });
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(Parts, Totals), Vec<Problem>> {
        if self.problems.is_empty() {
            let _ = self.check_whole();
        }
        if !self.problems.is_empty() {
            self.problems.sort_by_key(|problem| problem.span);
            self.problems.dedup();
            // An unknown name is one mistake, however often it is used.
            let mut seen = HashSet::new();
            self.problems.retain(|found| {
                !found.message.contains("is not defined") || seen.insert(found.message.clone())
            });
            self.problems.truncate(MAX_PROBLEMS);
            return Err(self.problems);
        }
        let total = |terms: &[Expr<'g>]| terms.iter().fold(self.graph.constant(0.0), |sum, &term| sum + term);
        let log_likelihood = total(&self.terms.iter().map(|&(_, term)| term).collect::<Vec<_>>());
        let totals = Totals {
            log_likelihood: log_likelihood.node,
            log_prior: total(&self.sums.log_prior).node,
            log_prior_of_u: (total(&self.sums.log_prior_of_u) + self.sums.standard_normals(self.graph)).node,
            to_flat: total(&self.sums.to_flat).node,
        };
        self.parts.column_names = self.columns.names().map(str::to_owned).collect();
        Ok((self.parts, totals))
    }

    fn check_whole(&mut self) -> Lowered<()> {
        let last =
            self.statements.iter().rev().find_map(Statement::name).map(|name| name.span).unwrap_or_default();
        if self.terms.is_empty() && self.columns.all().next().is_some() {
            let names = quoted_list(self.columns.all().map(|column| column.name.as_str()));
            let message = format!(
                "There are data but no likelihood, so nothing would be fitted. Put a column on the left of a `~`, \
                 as in `y ~ normal(mu, dy)`. The columns are {names}."
            );
            return self.fail(last, message);
        }
        if self.parts.parameters.is_empty() {
            if self.terms.is_empty() {
                return self
                    .fail(last, "The model is empty. Start with a prior, such as `a ~ uniform(0, 10)`.");
            }
            return Ok(());
        }
        let is_idle = |span: &Span| self.terms.iter().any(|(found, term)| found == span && !term.varies());
        let mut idle: Vec<Span> =
            self.parts.likelihoods.iter().map(|likelihood| likelihood.span).filter(is_idle).collect();
        if idle.is_empty() && self.terms.iter().all(|(_, term)| !term.varies()) {
            idle.extend(self.terms.first().map(|&(span, _)| span));
        }
        for span in idle {
            let message = "This likelihood has no parameter in it, so the data cannot inform any. Check its names: \
                           one that is a column of the data is taken as data, not as a parameter.";
            self.problems.push(Problem::new(span, message));
        }
        Ok(())
    }
}

fn entry_name(name: &str, idx: usize, labels: Option<&[String]>) -> String {
    labels.map_or_else(|| format!("{name}[{}]", idx + 1), |labels| format!("{name}[{}]", labels[idx]))
}
