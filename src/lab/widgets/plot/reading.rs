//! What a plot finds at a pose: its scans, the numbers that questions may use, and the line that reads them out.

use super::{Plot, Pose, Rig};
use crate::analysis::landscape::{Section, Sweep};
use crate::lab::Numbers;
use crate::lab::widgets::run::numbers::to_digits;
use crate::plot::{Figure, landscape};
use crate::project::explore::{self, Dial};
use std::rc::Rc;

pub struct Reading {
    pub numbers: Numbers,
    /// Each is a name and its value.
    pub readout: Vec<(String, String)>,
}

impl Plot {
    pub fn reading(&self, rig: &Rig, pose: &Pose) -> Result<Reading, String> {
        let mut numbers = explore::by_name(&rig.exploration.model, &pose.values);
        let mut note = |name: String, value: f64| numbers.extend(value.is_finite().then_some((name, value)));
        let own = rig.landscape.log_likelihood(&pose.values);
        let lifts =
            pose.rivals.iter().map(|(label, values)| (label, own - rig.landscape.log_likelihood(values)));
        let lifts: Vec<(&String, f64)> = lifts.collect();
        note("log_likelihood".to_owned(), own);
        lifts.iter().take(1).for_each(|(_, lift)| note("lift".to_owned(), *lift));
        let mut readout: Vec<(String, String)> = Vec::new();
        for (name, value) in self.quantities.iter().zip(rig.derived(&pose.values)) {
            note(name.clone(), value);
            readout.push((name.clone(), to_digits(value, 5)));
        }
        for sweep in &pose.scans {
            let (name, sections) = (rig.name(sweep.parameter), sections(rig, pose, *sweep)?);
            let (place, top) = sections[0].peak();
            note(format!("{name}.best"), place);
            note(format!("{name}.peak"), top);
            let Some(lift) = sections.get(1).map(|rival| top - rival.peak().1) else { continue };
            note(format!("{name}.lift"), lift);
            if self.readout == "highest-lift" {
                readout.push(("Highest lift".to_owned(), shown(lift)));
                readout.push((format!("at {name} ="), Dial::written(Dial::brief(place, 4))));
            }
        }
        match self.readout {
            "chi-squared" => {
                let (chi_squared, dof) = rig.landscape.chi_squared(&pose.values)?;
                note("chi_squared".to_owned(), chi_squared);
                readout.push(("χ²".to_owned(), shown(chi_squared)));
                readout.push(("Degrees of freedom".to_owned(), dof.to_string()));
            }
            "log-likelihood" => {
                readout.push(("Log likelihood".to_owned(), shown(own)));
                readout
                    .extend(lifts.iter().map(|(label, lift)| (format!("Lift over “{label}”"), shown(*lift))));
            }
            _ => {}
        }
        readout.extend(
            pose.unlabelled()
                .map(|idx| (rig.name(idx).to_owned(), Dial::written(Dial::brief(pose.values[idx], 6)))),
        );
        Ok(Reading { numbers, readout })
    }

    /// A `zoom` narrows the scan to that range, where it is then as fine as it was over the whole.
    pub fn scan(
        &self,
        rig: &Rig,
        pose: &Pose,
        whole: Sweep,
        zoom: Option<(f64, f64)>,
    ) -> Result<Figure, String> {
        let range = zoom
            .map(|(from, to)| (from.max(whole.range.0), to.min(whole.range.1)))
            .filter(|(from, to)| from < to);
        let sections = sections(rig, pose, Sweep { range: range.unwrap_or(whole.range), ..whole })?;
        let labels = [&self.label].into_iter().chain(pose.rivals.iter().map(|rival| &rival.0));
        let labelled: Vec<(&str, &Section)> =
            labels.zip(&sections).map(|(label, section)| (&**label, &**section)).collect();
        Ok(landscape::scan(&rig.label(whole.parameter), &labelled, pose.values[whole.parameter], self.depth))
    }
}

impl Rig {
    pub fn surface(&self, pose: &Pose) -> Option<Result<Figure, String>> {
        let [across, up] = pose.surface?.map(|sweep| sweep.parameter);
        let at = (pose.values[across], pose.values[up]);
        Some(
            self.heat(pose)?
                .map(|heat| landscape::surface([&self.label(across), &self.label(up)], &heat, at)),
        )
    }
}

/// At the sliders' values, and then at each rival's.
fn sections(rig: &Rig, pose: &Pose, sweep: Sweep) -> Result<Vec<Rc<Section>>, String> {
    let refitted: Vec<usize> = pose.refitted.iter().copied().filter(|idx| *idx != sweep.parameter).collect();
    let section = |values: &Vec<f64>| {
        // Refits always set out from one place, so that their scan does not depend on those sliders.
        let mut values = values.clone();
        refitted.iter().for_each(|&idx| values[idx] = pose.starting[idx]);
        rig.section(&values, sweep, &refitted)
    };
    [&pose.values].into_iter().chain(pose.rivals.iter().map(|rival| &rival.1)).map(section).collect()
}

fn shown(value: f64) -> String {
    let text = match value.abs() {
        ..1e7 => format!("{value:.2}"),
        ..=f64::MAX => format!("{value:.4e}"),
        _ => "undefined".to_owned(),
    };
    text.replace('-', "−")
}
