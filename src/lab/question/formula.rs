//! A formula is right if it gives the same numbers as the answer, wherever its variables lie in their ranges.

use super::{Slip, Verdict, slips};
use crate::data::{Column, Table, require_name};
use crate::lab::formula::{names, plain};
use crate::lab::options::range;
use crate::lab::recent::Recent;
use crate::lab::student::hash;
use crate::lab::{Options, Prose};
use crate::math::random;
use crate::model::{closest, quoted_list};
use crate::project::dataset::Rule;

const N_POINTS: usize = 64;

pub struct Formula {
    /// What stands before the box.
    pub label: Option<Prose>,
    /// None if it was stripped.
    pub answer: Option<String>,
    variables: Vec<Variable>,
    /// Further names that an answer may use, each with its formula.
    lets: Vec<(String, String)>,
    slips: Vec<Slip>,
    understood: Recent<String, Result<String, String>>,
}

struct Variable {
    name: String,
    range: (f64, f64),
    is_whole: bool,
}

impl Formula {
    pub(super) fn read(options: &mut Options) -> Self {
        options.require("variable");
        let variables = options.each_raw("variable", |text| {
            let (start, ends) =
                text.split_once(" from ").ok_or("Write a variable as in `x from 0 to 10`.")?;
            let whole = start.trim().strip_suffix(" whole");
            let name = whole.unwrap_or(start).trim();
            require_name(name)?;
            Ok(Variable { name: name.to_owned(), range: range(ends)?, is_whole: whole.is_some() })
        });
        let lets = options.each_raw("let", |text| {
            let (name, formula) = text.split_once('=').ok_or("Write `let: name = formula`.")?;
            require_name(name.trim())?;
            Ok((name.trim().to_owned(), plain(formula)?))
        });
        let mut form = Self {
            label: options.prose("label"),
            answer: None,
            variables,
            lets,
            slips: slips(options),
            understood: Recent::default(),
        };
        if let Some(answer) = options.raw("answer") {
            form.answer = form.spelt_out(&answer).map_err(|why| options.complain("answer", why)).ok();
        }
        form
    }

    /// Those that an answer may use.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let variables = self.variables.iter().map(|variable| variable.name.as_str());
        variables.chain(self.lets.iter().map(|(name, _)| name.as_str()))
    }

    fn spelt_out(&self, typed: &str) -> Result<String, String> {
        let formula = plain(typed)?;
        if let Some((_, name)) = names(&formula).find(|(_, name)| !self.names().any(|known| known == *name)) {
            return Err(match closest(name, self.names()) {
                Some(known) => format!("`{name}` means nothing here. Did you mean `{known}`?"),
                None => format!("`{name}` means nothing here. You can use {}.", quoted_list(self.names())),
            });
        }
        Ok(formula)
    }

    /// What was typed as a formula of the model language, if it can be worked out, be it right or wrong.
    pub fn understood(&self, typed: &str) -> Result<String, String> {
        self.understood.get(typed.to_owned(), |typed| {
            self.values(typed, &self.points()?)?;
            self.spelt_out(typed)
        })
    }

    fn points(&self) -> Result<Table, String> {
        let column = |Variable { name, range: (from, to), is_whole }: &Variable| {
            let mut rng = random::stream(hash(&[name]), &[]);
            let draws = (0..N_POINTS).map(|_| from + (to - from) * random::uniform(&mut rng));
            Column::numbers(name, draws.map(|value| if *is_whole { value.round() } else { value }).collect())
        };
        let mut points = Table { columns: self.variables.iter().map(column).collect() };
        for (name, formula) in &self.lets {
            let values = self.values(formula, &points)?;
            points.columns.push(Column::numbers(name, values));
        }
        Ok(points)
    }

    fn values(&self, typed: &str, points: &Table) -> Result<Vec<f64>, String> {
        Rule::Formula(self.spelt_out(typed)?).evaluate(points)
    }

    pub(super) fn judge(&self, typed: &str) -> Verdict {
        let judge = || {
            let points = self.points()?;
            let given = self.values(typed, &points)?;
            let Some(answer) = &self.answer else { return Ok(Verdict::ForInstructor) };
            let is_like = |other: &str| self.values(other, &points).is_ok_and(|other| agree(&given, &other));
            if is_like(answer) {
                return Ok(Verdict::Right);
            }
            let slip = self.slips.iter().find(|(slip, _)| is_like(slip));
            Ok(Verdict::Wrong(slip.map(|(_, hint)| hint.clone()).unwrap_or_default()))
        };
        judge().unwrap_or_else(Verdict::Invalid)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let points = self.points()?;
        let Some(answer) = &self.answer else { return Ok(()) };
        let right = self.values(answer, &points)?;
        if !agree(&right, &right) {
            return Err("The answer is undefined over most of the ranges of its variables.".to_owned());
        }
        for (slip, _) in &self.slips {
            if agree(
                &self.values(slip, &points).map_err(|why| format!("In the slip `{slip}`: {why}"))?,
                &right,
            ) {
                return Err(format!("The slip `{slip}` is the same as the answer."));
            }
        }
        Ok(())
    }
}

/// Whether they differ only by rounding, wherever the second is defined. That must be at half the points.
fn agree(given: &[f64], right: &[f64]) -> bool {
    let pairs = || given.iter().zip(right).filter(|(_, right)| right.is_finite());
    // Terms that cancel leave an error which is in proportion to a typical value, not to this one.
    let sizes = || pairs().map(|(_, right)| right.abs()).filter(|&size| size > 0.0);
    let typical = (sizes().map(f64::ln).sum::<f64>() / sizes().count().max(1) as f64).exp();
    2 * pairs().count() >= right.len() && pairs().all(|(a, b)| (a - b).abs() <= 1e-9 * (b.abs() + typical))
}
