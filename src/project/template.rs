//! Models without typing: a few choices become ordinary model text, with priors scaled to the data.

mod curves;
mod events;
mod guess;
mod noise;
mod oscillations;
mod peaks;
mod scales;
mod script;

pub use guess::{group_columns, numeric_columns};
pub use noise::{Residuals, Scatter};

use super::{Dataset, NamedModel, RowRange};
use scales::Scales;
use script::Script;

/// Columns are given by name. What the shape has no use for is ignored.
#[derive(Debug, Clone, PartialEq)]
pub struct Template {
    /// The index of the table in the project.
    pub table: usize,
    pub shape: &'static Shape,
    /// The degree, or the number of peaks or lifetimes.
    pub count: usize,
    pub background: Background,
    pub has_dips: bool,
    /// The periods to search, or the window of the events. An open end comes from the data.
    pub range: [Option<f64>; 2],
    /// For a list of events, their times.
    pub x: String,
    pub y: String,
    pub dx: Option<String>,
    pub dy: Option<String>,
    /// Each of its values gets an offset of its own.
    pub group: Option<String>,
    pub scatter: Scatter,
    pub residuals: Residuals,
    /// The error, in percent, of a scale that all rows share.
    pub calibration: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Background {
    None,
    Flat,
    Sloped,
}

#[derive(Debug)]
pub struct Shape {
    pub name: &'static str,
    pub title: &'static str,
    /// What `Template::count` is called, and its default and greatest values.
    pub count: Option<(&'static str, usize, usize)>,
    /// Those on offer. The first is the default.
    pub backgrounds: &'static [Background],
    /// What `Template::range` is called.
    pub range: Option<&'static str>,
    pub can_dip: bool,
    writer: Writer,
}

#[derive(Debug)]
enum Writer {
    Curve(Curve),
    /// Writes the priors, and returns the terms of the rate and the formula of its integral.
    Events(fn(&mut Script, &Template, &events::Window) -> (Vec<Term>, String)),
}

/// Writes the priors, and returns the terms of the curve.
type Curve = fn(&mut Script, &Template, &Scales) -> Result<Vec<Term>, String>;

/// A name, and a formula of x.
type Term = (String, String);

pub static SHAPES: [&Shape; 16] = [
    &curves::CONSTANT,
    &curves::LINE,
    &curves::POLYNOMIAL,
    &curves::DECAY,
    &curves::POWER_LAW,
    &oscillations::SINUSOID,
    &oscillations::DAMPED,
    &peaks::GAUSSIAN,
    &peaks::LORENTZIAN,
    &peaks::VOIGT,
    &oscillations::RESONANCE,
    &oscillations::RESONANCE_POWER,
    &oscillations::DRIVEN,
    &events::LIFETIMES,
    &events::BURST,
    &events::STEADY,
];

impl Shape {
    const fn new(name: &'static str, title: &'static str, writer: Writer) -> Self {
        Self { name, title, count: None, backgrounds: &[], range: None, can_dip: false, writer }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        SHAPES.into_iter().find(|shape| shape.name == name)
    }

    pub fn is_for_events(&self) -> bool {
        matches!(self.writer, Writer::Events(_))
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A model, and the rows that it must be limited to.
#[derive(Clone, PartialEq)]
pub struct Written {
    pub model: NamedModel,
    pub table: usize,
    pub window: Option<RowRange>,
}

impl Template {
    /// The same columns and noise under another shape, with that shape's defaults.
    pub fn with_shape(self, shape: &'static Shape) -> Self {
        Self {
            count: shape.count.map_or(0, |(_, default, _)| default),
            background: shape.backgrounds.first().copied().unwrap_or(Background::None),
            range: if shape.range == self.shape.range { self.range } else { [None; 2] },
            shape,
            ..self
        }
    }

    /// The columns to plot the data by. Events have an empty y.
    pub fn axes(&self) -> [String; 2] {
        [self.x.clone(), if self.shape.is_for_events() { String::new() } else { self.y.clone() }]
    }

    pub fn write(&self, datasets: &[Dataset]) -> Result<Written, String> {
        if self.range[0].zip(self.range[1]).is_some_and(|(from, to)| from >= to) {
            return Err("The range must end above its start.".to_owned());
        }
        let mut script = Script::new(datasets, self)?;
        let (text, window) = match self.shape.writer {
            Writer::Curve(write_shape) => {
                let scales = Scales::of(&datasets[self.table], self)?;
                let mut terms = curves::background(&mut script, self, &scales);
                terms.extend(write_shape(&mut script, self, &scales)?);
                (noise::finish(script, self, &scales, &terms, datasets)?, None)
            }
            Writer::Events(write_shape) => {
                let window = events::Window::of(&datasets[self.table], self)?;
                let (terms, total) = write_shape(&mut script, self, &window);
                (window.finish(script, &terms, &total), Some(window.rows))
            }
        };
        let name = match self.shape.count {
            Some(_) => format!("{} ({})", self.shape.title, self.count),
            None => self.shape.title.to_owned(),
        };
        let model = NamedModel { x: Some(self.x.clone()), ..NamedModel::new(&name, &text) };
        Ok(Written { model, table: self.table, window })
    }
}

impl Written {
    /// Sets the window on its table, in place of any other range of that column.
    pub fn limit_rows(&self, datasets: &mut [Dataset]) {
        let Some((window, dataset)) = self.window.as_ref().zip(datasets.get_mut(self.table)) else { return };
        dataset.ranges.retain(|range| range.column != window.column);
        dataset.ranges.extend(window.from.or(window.to).map(|_| window.clone()));
    }
}
