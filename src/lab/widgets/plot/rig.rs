//! A plot's model and data, compiled once for all the frames of a drag.

use super::{Plot, Pose};
use crate::analysis::curves::Framing;
use crate::analysis::landscape::{Landscape, Section, Sweep};
use crate::lab::widgets::run::require_among;
use crate::lab::{Bench, Hitch, unknown};
use crate::model::Model;
use crate::model::engine::Machine;
use crate::plot::fit::{Handiwork, Stage, close_up};
use crate::plot::graphs::{Graphs, Plan};
use crate::plot::{Figure, Heat};
use crate::project::explore::Exploration;
use crate::project::{self, Dataset};
use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

const N_KEPT: usize = 12;

/// All that a rig is made from.
#[derive(Clone, PartialEq)]
pub struct Makings {
    text: String,
    curve: Option<String>,
    tables: Vec<Dataset>,
    bin_width: Option<f64>,
    graphs: Option<Plan>,
    quantities: Vec<String>,
}

impl Plot {
    pub fn makings(&self, bench: &Bench) -> Result<Makings, Hitch> {
        let project = bench.project(&self.subject)?;
        let bin_width = self.bin_width.as_ref().map(|width| bench.number(width)).transpose()?;
        if bin_width.is_some_and(|width| width <= 0.0) {
            return Err("The width of the bins must be above zero.".into());
        }
        Ok(Makings {
            text: project.model().text.clone(),
            curve: self.curve.as_ref().map(|name| bench.model(name)).transpose()?,
            tables: project.tables,
            bin_width,
            graphs: self.graphs.clone(),
            quantities: self.quantities.clone(),
        })
    }
}

/// The sweeps, the values that are held, and the parameters that are refitted.
type Request = (Vec<Sweep>, Vec<f64>, Vec<usize>);

pub struct Rig {
    pub exploration: Exploration,
    pub tables: Vec<Dataset>,
    pub stage: Stage,
    pub graphs: Option<Graphs>,
    /// Gives every quantity, with the position there of each that is read out.
    derived: Option<(RefCell<Machine>, Vec<usize>)>,
    pub(super) landscape: Landscape,
    drawn: Rc<Model>,
    /// For each parameter of the model that is drawn, its position in the other.
    positions: Vec<usize>,
    events: OnceCell<Vec<f64>>,
    /// Moving a parameter does not change the scans along it, so the latest are kept.
    sections: RefCell<VecDeque<(Request, Rc<Section>)>>,
    heat: RefCell<Option<(Request, Rc<Heat>)>>,
}

impl Rig {
    pub fn new(
        Makings { text, curve, tables, bin_width, graphs, quantities }: &Makings,
    ) -> Result<Self, String> {
        let compile = |text: &String| {
            project::compile(text, tables).map(Rc::new).map_err(|failure| failure.describe(text))
        };
        let model = compile(text)?;
        let drawn = curve.as_ref().map_or_else(|| Ok(model.clone()), compile)?;
        let positions = drawn.parts.parameters.iter().map(|parameter| position(&model, &parameter.name));
        let known = model.quantity_names();
        require_among(quantities, &known)?;
        let read =
            quantities.iter().filter_map(|name| known.iter().position(|found| found == name)).collect();
        Ok(Self {
            derived: (!quantities.is_empty()).then(|| (RefCell::new(model.quantity_machine()), read)),
            graphs: graphs.as_ref().map(|plan| Graphs::new(plan, text, tables)).transpose()?,
            positions: positions.collect::<Result<_, _>>()?,
            stage: Stage::framed(&drawn, tables, Framing { bin_width: *bin_width, ..Framing::default() }),
            landscape: Landscape::new(model.clone()),
            exploration: Exploration::new(model),
            tables: tables.clone(),
            drawn,
            events: OnceCell::new(),
            sections: RefCell::default(),
            heat: RefCell::default(),
        })
    }

    pub fn position(&self, name: &str) -> Result<usize, String> {
        position(&self.exploration.model, name)
    }

    pub fn name(&self, parameter: usize) -> &str {
        &self.exploration.model.parts.parameters[parameter].name
    }

    pub fn label(&self, parameter: usize) -> String {
        self.exploration.model.label(self.name(parameter))
    }

    /// The values of the quantities that are read out.
    pub(super) fn derived(&self, values: &[f64]) -> Vec<f64> {
        let Some((machine, read)) = &self.derived else { return Vec::new() };
        let mut machine = machine.borrow_mut();
        let all = machine.run(values);
        read.iter().map(|&idx| all[idx]).collect()
    }

    /// The data under the curves, with a figure for each likelihood.
    pub fn figures(&self, plot: &Plot, pose: &Pose) -> Vec<Figure> {
        let drawn = |values: &[f64]| self.positions.iter().map(|&idx| values[idx]).collect::<Vec<_>>();
        let references: Vec<_> =
            pose.references.iter().map(|(label, values)| (label.clone(), drawn(values))).collect();
        let work = Handiwork {
            values: &drawn(&pose.values),
            references: &references,
            window: pose.window(),
            has_components: plot.has_components,
        };
        self.stage.by_hand(&work, &self.tables)
    }

    /// The single events within a range, under the window.
    pub fn close_up(&self, range: (f64, f64), window: (f64, f64)) -> Option<Figure> {
        let label = &self.drawn.parts.columns.first()?.label;
        let events = self.events.get_or_init(|| {
            let mut events = self.drawn.column_values(0);
            events.sort_unstable_by(f64::total_cmp);
            events
        });
        Some(close_up(label, events, range, window))
    }

    pub(super) fn section(
        &self,
        values: &[f64],
        sweep: Sweep,
        refitted: &[usize],
    ) -> Result<Rc<Section>, String> {
        let (request, mut kept) = (request(&[sweep], values, refitted), self.sections.borrow_mut());
        let section = match kept.iter().position(|found| found.0 == request).and_then(|idx| kept.remove(idx))
        {
            Some((_, section)) => section,
            None => Rc::new(self.landscape.section(values, sweep, refitted)?),
        };
        kept.push_front((request, section.clone()));
        kept.truncate(N_KEPT);
        Ok(section)
    }

    pub fn heat(&self, pose: &Pose) -> Option<Result<Rc<Heat>, String>> {
        let sweeps = pose.surface?;
        let (request, mut kept) = (request(&sweeps, &pose.values, &[]), self.heat.borrow_mut());
        if let Some((_, heat)) = kept.as_ref().filter(|found| found.0 == request) {
            return Some(Ok(heat.clone()));
        }
        Some(self.landscape.surface(&pose.values, sweeps).map(|values| {
            kept.insert((request, Rc::new(Heat { x: sweeps[0].range, y: sweeps[1].range, values }))).1.clone()
        }))
    }
}

fn request(sweeps: &[Sweep], values: &[f64], refitted: &[usize]) -> Request {
    let mut held = values.to_vec();
    sweeps.iter().for_each(|sweep| held[sweep.parameter] = 0.0);
    (sweeps.to_vec(), held, refitted.to_vec())
}

fn position(model: &Model, name: &str) -> Result<usize, String> {
    let names: Vec<&str> = model.parts.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let found = names.iter().position(|found| *found == name);
    found.ok_or_else(|| unknown("parameter", name, names))
}
