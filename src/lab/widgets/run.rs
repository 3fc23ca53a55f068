//! `run`: one fit, made when the student asks for it or kept in step with the knobs.

mod display;
mod figures;
mod fitting;
pub mod numbers;

pub use display::{Display, Part};
pub use figures::Group;
pub use fitting::{Fitting, Tuning, get, pairs, recital, set};

use super::{Read, Widget};
use crate::infer::Settings;
use crate::lab::{Bench, Hitch, Numbers, Options, unknown};
use crate::plot::graphs::Graphs;
use crate::project::{Report, Spec};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub struct Run {
    pub fitting: Fitting,
    /// The settings that the student may change.
    pub offered: Vec<String>,
    pub knobs: Vec<String>,
    pub is_live: bool,
    pub has_movable_points: bool,
    display: Display,
    /// A formula for each end.
    close_up: Option<[String; 2]>,
    start: Start,
}

enum Start {
    /// Another widget's numbers.
    Widget(String),
    /// A formula for each of some parameters.
    Formulas(Vec<(String, String)>),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The offered settings that the student has changed.
    pub chosen: BTreeMap<String, String>,
    pub made: Option<Made>,
}

/// What Run was pressed with. The model and the data are not in it: a run that was made follows them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Made {
    pub chosen: BTreeMap<String, String>,
    pub start: BTreeMap<String, f64>,
    pub extensions: u32,
}

impl Read for Run {
    fn read(options: &mut Options) -> Self {
        let (fitting, offered) = (Fitting::read(options), options.list("offer"));
        if let Some(message) = offered.iter().find_map(|name| fitting.tuning.offers(name).err()) {
            options.complain("offer", message);
        }
        let start = options.parsed("start", |text| match text.contains('=') {
            true => fitting::pairs(text).map(Start::Formulas),
            false => Ok(Start::Widget(text.to_owned())),
        });
        if let Some(Start::Widget(name)) = &start
            && !matches!(options.kind_of(name), Some("plot" | "run"))
        {
            options.complain(
                "start",
                "`start:` takes the name of a `plot` or a `run`, or values as in `w = 1`.",
            );
        }
        Self {
            knobs: options.names("knobs", "knob"),
            is_live: options.flag("live").unwrap_or(false),
            has_movable_points: options.one_of("drag", &["none", "points"]) == "points",
            display: Display::read(options),
            close_up: options.parsed("closeup", |text| {
                let ends = text.split_once(" to ").ok_or("Write a range as in `0 to 10`.")?;
                Ok(<[&str; 2]>::from(ends).map(str::to_owned))
            }),
            start: start.unwrap_or(Start::Formulas(Vec::new())),
            fitting,
            offered,
        }
    }
}

impl Widget for Run {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        let spec = self.fitting.spec(bench)?;
        let model = spec.compile().map_err(|failure| failure.describe(&spec.text))?;
        let known = model.quantity_names();
        let Display { quantities, extremes, scatter, graphs, .. } = self.display(bench)?;
        require_among(&[quantities, extremes, scatter].concat(), &known)?;
        graphs.map(|plan| Graphs::new(&plan, &spec.text, &spec.tables)).transpose()?;
        match &self.start {
            Start::Widget(_) => Ok(()),
            Start::Formulas(pairs) => {
                require_among(pairs.iter().map(|pair| &pair.0), &known[..model.parts.parameters.len()])
            }
        }
    }

    fn specs(&self, name: &str, bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        Ok(self.wanted(&bench.work.state(name), bench)?.into_iter().collect())
    }

    fn numbers(&self, _: &str, _: &Bench, reports: &[&Report]) -> Result<Numbers, Hitch> {
        Ok(reports.first().map(|report| numbers::numbers(report)).unwrap_or_default())
    }
}

impl Run {
    /// The fit to show. There is none until Run has been pressed, unless the widget is live.
    pub fn wanted(&self, state: &State, bench: &Bench) -> Result<Option<Spec>, Hitch> {
        let made = if self.is_live { Some(self.make(state, bench)?) } else { state.made.clone() };
        made.map(|made| self.spec(&made, bench)).transpose()
    }

    /// What pressing Run now would record.
    pub fn make(&self, state: &State, bench: &Bench) -> Result<Made, Hitch> {
        Ok(Made { chosen: state.chosen.clone(), start: self.starting_values(bench)?, extensions: 0 })
    }

    pub fn spec(&self, made: &Made, bench: &Bench) -> Result<Spec, Hitch> {
        let (start, extensions) = (made.start.clone(), made.extensions);
        bench.spec(
            &self.fitting.subject,
            Settings { start, extensions, ..self.settings(&made.chosen, bench)? },
        )
    }

    /// A choice that the lab no longer offers is passed over.
    pub fn settings(&self, chosen: &BTreeMap<String, String>, bench: &Bench) -> Result<Settings, Hitch> {
        let mut settings = self.fitting.tuning.settings(bench)?;
        for (name, value) in chosen.iter().filter(|choice| self.offered.contains(choice.0)) {
            set(&mut settings, name, value)?;
        }
        Ok(settings)
    }

    pub fn display(&self, bench: &Bench) -> Result<Display, Hitch> {
        let mut display = self.display.clone();
        if let Some([from, to]) = &self.close_up {
            let (from, to) = (bench.number(from)?, bench.number(to)?);
            if !(from < to && (to - from).is_finite()) {
                return Err("The close-up must run from a lower number to a higher.".into());
            }
            display.close_up = Some((from, to));
        }
        Ok(display)
    }

    /// The values that the data were simulated at, if they are to be shown.
    pub fn truth(&self, bench: &Bench) -> Option<Numbers> {
        let tables = self.fitting.subject.data.iter().filter(|_| self.display.has(Part::Truth));
        let truth: Numbers = tables.flat_map(|name| bench.truth(name)).flatten().collect();
        (!truth.is_empty()).then_some(truth)
    }

    fn starting_values(&self, bench: &Bench) -> Result<BTreeMap<String, f64>, Hitch> {
        let mut start = BTreeMap::new();
        match &self.start {
            Start::Formulas(pairs) => {
                for (name, formula) in pairs {
                    start.insert(name.clone(), bench.number(formula)?);
                }
            }
            Start::Widget(widget) => {
                let Some(found) = bench.work.now.numbers.get(widget) else { return Ok(start) };
                let spec = self.fitting.spec(bench)?;
                let model = spec.compile().map_err(|failure| failure.describe(&spec.text))?;
                for name in model.parts.parameters.iter().map(|parameter| &parameter.name) {
                    if let Some(&value) = found.get(name).or(found.get(&format!("{name}.best"))) {
                        start.insert(name.clone(), value);
                    }
                }
            }
        }
        start.retain(|_, value: &mut f64| value.is_finite());
        Ok(start)
    }
}

pub(super) fn require_among<'a>(
    names: impl IntoIterator<Item = &'a String>,
    known: &[&str],
) -> Result<(), Hitch> {
    match names.into_iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(unknown("quantity", name, known.iter().copied()).into()),
        None => Ok(()),
    }
}
