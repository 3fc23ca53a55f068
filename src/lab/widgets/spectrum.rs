//! `spectrum`: calibrating a spectrum, finding its peaks by height and spacing, and cutting a window about each.

mod display;
mod survey;

pub use survey::{Survey, Window};

use super::run::pairs;
use super::{Read, Widget};
use crate::data::{Table, require_name};
use crate::lab::options::{finite, range};
use crate::lab::recent::Recent;
use crate::lab::{Bench, Hitch, Numbers, Options, unknown};
use crate::project::Report;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use survey::Setup;

/// The most peaks that are listed or cut.
const MAX_PEAKS: usize = 24;

pub struct Spectrum {
    data: String,
    /// Formulas for the least height, the least spacing and the channels either side.
    rule: [String; 3],
    /// Formulas for the offset and the gain of the lab's own data.
    calibration: Option<[String; 2]>,
    lines: Vec<Line>,
    /// The energies that are shown at first.
    pub view: Option<(f64, f64)>,
    pub knobs: Vec<String>,
    /// Every block that uses a window asks for the survey at each change of the work.
    surveys: Recent<Setup, Result<Rc<Survey>, String>>,
    is_surveying: Cell<bool>,
}

#[derive(Clone, PartialEq)]
struct Line {
    id: String,
    energy: f64,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The offset and the gain that were typed, by the name of the file. The lab's own data have no name.
    pub typed: BTreeMap<String, [Option<f64>; 2]>,
}

impl Read for Spectrum {
    fn read(options: &mut Options) -> Self {
        options.require("data");
        let line = |(id, energy): (String, String)| {
            require_name(&id)?;
            Ok(Line { id, energy: finite(&energy)? })
        };
        let lines = options.parsed("lines", |text| pairs(text)?.into_iter().map(line).collect());
        let lines: Vec<Line> = lines.unwrap_or_default();
        let is_repeated = |(idx, line): (usize, &Line)| lines[..idx].iter().any(|other| other.id == line.id);
        if lines.len() > MAX_PEAKS || lines.iter().enumerate().any(is_repeated) {
            options.complain("lines", format!("List up to {MAX_PEAKS} lines, each with a name of its own."));
        }
        let calibration = options.parsed("calibration", |text| {
            let (offset, gain) =
                text.split_once(',').ok_or("Give the offset and the gain, as in `-1.5, 0.25`.")?;
            Ok([offset, gain].map(str::to_owned))
        });
        let either_side = options.text("either-side").unwrap_or_else(|| "20".to_owned());
        Self {
            data: options.names("data", "data").pop().unwrap_or_default(),
            rule: [options.required("height"), options.required("spacing"), either_side],
            view: options.parsed("view", range),
            knobs: options.names("knobs", "knob"),
            surveys: Recent::default(),
            is_surveying: Cell::new(false),
            calibration,
            lines,
        }
    }
}

impl Widget for Spectrum {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        self.survey("", bench).map(drop)
    }

    fn numbers(&self, name: &str, bench: &Bench, _: &[&Report]) -> Result<Numbers, Hitch> {
        Ok(self.survey(name, bench)?.numbers())
    }
}

impl Spectrum {
    /// What the typed calibration is kept under.
    pub fn file_name(&self, bench: &Bench) -> String {
        bench.dataset(&self.data).map(|dataset| dataset.file_name).unwrap_or_default()
    }

    pub fn survey(&self, name: &str, bench: &Bench) -> Result<Rc<Survey>, Hitch> {
        if self.is_surveying.replace(true) {
            return Err("A `spectrum` cannot depend on one of its own windows.".into());
        }
        let setup = self.setup(name, bench);
        self.is_surveying.set(false);
        Ok(self.surveys.get(setup?, |setup| Survey::new(setup, &self.lines).map(Rc::new))?)
    }

    fn setup(&self, name: &str, bench: &Bench) -> Result<Setup, Hitch> {
        let dataset = bench.dataset(&self.data)?;
        let file: Option<Arc<Table>> =
            bench.own_file(&bench.fill(&self.data)?).map(|own| own.table()).transpose()?;
        let given = match self.calibration.as_ref().filter(|_| file.is_none()) {
            Some([offset, gain]) => Some([bench.number(offset)?, bench.number(gain)?]),
            None => None,
        };
        let [height, spacing, either_side] = self.rule.each_ref().map(|formula| bench.number(formula));
        Ok(Setup {
            table: dataset.table()?,
            typed: bench.work.state::<State>(name).typed.remove(&dataset.file_name).unwrap_or_default(),
            least_height: height?,
            spacing: spacing?.round() as usize,
            either_side: either_side?.round() as usize,
            truth: bench.truth(&self.data)?,
            file,
            given,
        })
    }

    /// There is at least one, or else the student is told what to do.
    pub fn windows(&self, name: &str, bench: &Bench) -> Result<Vec<Window>, Hitch> {
        let survey = self.survey(name, bench)?;
        let windows = survey.windows();
        let task = match survey.peaks.len() {
            _ if !survey.is_calibrated() => "Calibrate the spectrum first.",
            _ if !windows.is_empty() => return Ok(windows),
            0 => "No peak has been found yet. Lower the least height.",
            _ if self.lines.is_empty() => "There are too many peaks. Raise the least height or the spacing.",
            _ => "No peak lies on a known line. Check the calibration.",
        };
        Err(Hitch::Waiting(format!("This needs the peaks of the spectrum. {task}")))
    }

    pub fn window(&self, name: &str, bench: &Bench, id: &str) -> Result<Window, Hitch> {
        let line = self.lines.iter().find(|line| line.id == id);
        if line.is_none() && !self.lines.is_empty() {
            return Err(unknown("line", id, self.lines.iter().map(|line| line.id.as_str())).into());
        }
        self.windows(name, bench)?.into_iter().find(|window| window.id == id).ok_or_else(|| {
            let wanted = line.map_or(format!("`{id}`"), |line| format!("at {}", line.label()));
            Hitch::Waiting(format!("This needs the peak {wanted}. Find it in the spectrum first."))
        })
    }
}

impl Line {
    fn label(&self) -> String {
        format!("{} keV", self.energy)
    }
}
