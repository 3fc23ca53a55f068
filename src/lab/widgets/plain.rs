//! Widgets that are made of knobs, a table, notes and figures. They share one component, so each is one file.

use super::{Read, Widget};
use crate::lab::{Bench, Hitch, Numbers, Options, Subject};
use crate::plot::Figure;
use crate::project::wording::Cells;
use crate::project::{Dataset, Report, Spec};
use std::rc::Rc;

/// What it shows follows from its inputs alone, so the page works that out only when they change.
pub trait Plain: 'static {
    fn inputs(&self, bench: &Bench) -> Result<Inputs, Hitch>;

    /// Finds what is wrong only once the models are compiled.
    fn check(&self, _inputs: &Inputs) -> Result<(), Hitch> {
        Ok(())
    }

    /// There is a report for each of the inputs' specs.
    fn results(&self, inputs: &Inputs, reports: &[&Report]) -> Result<Results, Hitch>;

    /// Each with its title. Marking does not ask for them.
    fn figures(&self, _inputs: &Inputs, _reports: &[&Report]) -> Result<Vec<(String, Figure)>, Hitch> {
        Ok(Vec::new())
    }
}

/// What a widget takes from the student's work.
#[derive(Clone, Default, PartialEq)]
pub struct Inputs {
    /// They are fitted as soon as the widget is reached.
    pub specs: Vec<Spec>,
    pub tables: Vec<Dataset>,
    pub values: Vec<f64>,
    /// What "Open in the workbench" opens, with the settings of the first spec.
    pub subject: Option<Subject>,
}

#[derive(Default)]
pub struct Results {
    /// The name of the table.
    pub label: &'static str,
    pub cells: Cells,
    pub notes: Vec<String>,
    /// For questions.
    pub numbers: Numbers,
}

/// Any plain widget, under its knobs.
pub struct Board {
    pub knobs: Vec<String>,
    pub plain: Box<dyn Plain>,
}

/// It reads the key `knobs` on the widget's behalf.
pub(super) fn read<P: Plain + Read>(options: &mut Options) -> Rc<dyn Widget> {
    Rc::new(Board { plain: Box::new(P::read(options)), knobs: options.names("knobs", "knob") })
}

impl Widget for Board {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        self.plain.check(&self.plain.inputs(bench)?)
    }

    fn specs(&self, _: &str, bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        Ok(self.plain.inputs(bench)?.specs)
    }

    fn numbers(&self, _: &str, bench: &Bench, reports: &[&Report]) -> Result<Numbers, Hitch> {
        Ok(self.plain.results(&self.plain.inputs(bench)?, reports)?.numbers)
    }
}
