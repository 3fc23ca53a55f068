//! A number is right if it is near the value of a formula of the student's own data and results.

use super::{Slip, Verdict, slips};
use crate::data::read_number;
use crate::lab::formula::{names, plain};
use crate::lab::{Bench, Hitch, Options, Prose};
use crate::math::stats::significant;
use crate::project::dataset::single_value;

pub struct Number {
    /// What stands before the box, and after it.
    pub label: Option<Prose>,
    pub unit: Option<Prose>,
    /// None if it was stripped.
    pub answer: Option<String>,
    /// Each is a formula, or a percentage of the answer. The widest counts.
    tolerances: Vec<String>,
    slips: Vec<Slip>,
}

impl Number {
    pub(super) fn read(options: &mut Options) -> Self {
        if options.has("answer") {
            options.require("tolerance");
        }
        Self {
            label: options.prose("label"),
            unit: options.prose("unit"),
            answer: options.text("answer"),
            tolerances: options.all("tolerance"),
            slips: slips(options),
        }
    }

    fn formulas(&self) -> impl Iterator<Item = &str> {
        let tolerances = self.tolerances.iter().map(|text| text.trim_end_matches('%'));
        self.answer
            .as_deref()
            .into_iter()
            .chain(tolerances)
            .chain(self.slips.iter().map(|(slip, _)| slip.as_str()))
    }

    pub(super) fn mentions(&self, block: &str) -> bool {
        self.formulas().flat_map(names).any(|(_, name)| name.split('.').next() == Some(block))
    }

    pub(super) fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        let mut hitches = self.formulas().filter_map(|formula| bench.number(formula).err());
        hitches.find(|hitch| matches!(hitch, Hitch::Fault(_))).map_or(Ok(()), Err)
    }

    fn is_near(&self, given: f64, formula: &str, bench: &Bench) -> Result<bool, Hitch> {
        let right = bench.number(formula)?;
        if !right.is_finite() {
            return Err("The right answer is undefined for these data.".into());
        }
        let mut allowed: f64 = 0.0;
        for tolerance in &self.tolerances {
            allowed = allowed.max(match tolerance.strip_suffix('%') {
                Some(percent) => bench.number(percent)? / 100.0 * right.abs(),
                None => bench.number(tolerance)?,
            });
        }
        Ok((given - right).abs() <= allowed + 1e-12 * right.abs())
    }

    pub(super) fn judge(&self, typed: &str, bench: &Bench) -> Verdict {
        let Some(given) = value(typed) else {
            return Verdict::Invalid("Give a number with no unit, such as `1.25` or `3e-4`.".to_owned());
        };
        let Some(answer) = &self.answer else { return Verdict::ForInstructor };
        match self.is_near(given, answer, bench) {
            Ok(true) => Verdict::Right,
            Ok(false) => {
                let slip = self.slips.iter().find(|(slip, _)| self.is_near(given, slip, bench) == Ok(true));
                Verdict::Wrong(slip.map(|(_, hint)| hint.clone()).unwrap_or_default())
            }
            Err(hitch) => Verdict::Waiting(hitch.to_string()),
        }
    }

    /// The right answer as a student would type it, with no more digits than it takes to be well within tolerance.
    pub fn worked(&self, bench: &Bench) -> Option<String> {
        let answer = self.answer.as_ref()?;
        let right = bench.number(answer).ok()?;
        let is_close = |text: &String| {
            value(text)
                .is_some_and(|given| self.is_near(right + 4.0 * (given - right), answer, bench) == Ok(true))
        };
        (3..=17).map(|digits| significant(right, digits)).find(is_close)
    }

    pub(super) fn with_unit(&self, number: &str) -> Prose {
        let mut nodes = Prose::plain(&format!("{} ", number.trim())).inline().to_vec();
        nodes.extend(self.unit.iter().flat_map(Prose::inline).cloned());
        Prose::paragraph(nodes)
    }
}

/// Arithmetic is allowed, as in `2 * pi / 5`.
fn value(typed: &str) -> Option<f64> {
    let value = read_number(typed.trim()).or_else(|_| single_value(&plain(typed)?, &[]));
    value.ok().filter(|value| value.is_finite())
}
