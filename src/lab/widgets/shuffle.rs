//! `shuffle`: what is lost when each parameter is drawn by itself, and not jointly with the others.

use super::Read;
use super::compare::compiled;
use super::plain::{Inputs, Plain, Results};
use super::run::{Fitting, require_among};
use crate::lab::{Bench, Hitch, Numbers, Options};
use crate::math::stats::{Rounded, mean_and_sd};
use crate::math::{Points, random};
use crate::model::Model;
use crate::plot::Figure;
use crate::plot::posterior::{self, Posterior};
use crate::project::Report;
use rand::seq::SliceRandom;
use std::rc::Rc;

const MAX_DRAWS: usize = 20_000;
const MAX_PLOTTED: usize = 4000;
/// Roughly the nanoseconds that the quantities of one set of draws may take.
const BUDGET: f64 = 1e7;
/// What each set's numbers start with, and its label.
const SETS: [(&str, &str); 2] = [("joint", "Joint draws"), ("independent", "Independent draws")];

pub struct Shuffle {
    fitting: Fitting,
    quantities: Vec<String>,
    corner: Vec<String>,
}

impl Read for Shuffle {
    fn read(options: &mut Options) -> Self {
        options.require("quantities");
        let (quantities, corner) = (options.list("quantities"), options.list("corner"));
        let corner = if corner.is_empty() { quantities.clone() } else { corner };
        Self { fitting: Fitting::read(options), corner, quantities }
    }
}

impl Plain for Shuffle {
    fn inputs(&self, bench: &Bench) -> Result<Inputs, Hitch> {
        let subject = Some(self.fitting.subject.clone());
        Ok(Inputs { specs: vec![self.fitting.spec(bench)?], subject, ..Inputs::default() })
    }

    fn check(&self, inputs: &Inputs) -> Result<(), Hitch> {
        require_among(
            self.quantities.iter().chain(&self.corner),
            &compiled(&inputs.specs[0])?.quantity_names(),
        )
    }

    /// The mean and sd of each quantity in each set.
    fn results(&self, inputs: &Inputs, reports: &[&Report]) -> Result<Results, Hitch> {
        let model = compiled(&inputs.specs[0])?;
        let (names, mut machine) = (model.quantity_names(), model.quantity_machine());
        let known = |name: &String| names.iter().position(|found| found == name);
        let chosen: Vec<usize> = self.quantities.iter().filter_map(known).collect();
        let mut rows: Vec<Vec<String>> = chosen.iter().map(|&idx| vec![names[idx].to_owned()]).collect();
        let mut numbers = Numbers::new();
        for ((id, _), set) in SETS.iter().zip(sets(&model, reports[0])?) {
            let mut values = Points::new(names.len());
            set.iter().for_each(|draw| values.push(machine.run(draw)));
            for (row, &idx) in rows.iter_mut().zip(&chosen) {
                let (mean, sd) = mean_and_sd(&Vec::from_iter(values.column(idx)), None);
                numbers.extend([
                    (format!("{id}.{}.mean", names[idx]), mean),
                    (format!("{id}.{}.sd", names[idx]), sd),
                ]);
                row.push(Rounded::new(mean, sd).to_string());
            }
        }
        Ok(Results {
            label: "Joint and independent draws",
            cells: (["Quantity", SETS[0].1, SETS[1].1].map(str::to_owned).into(), rows),
            notes: reports[0].findings.troubles.clone(),
            numbers,
        })
    }

    /// The two sets in one corner plot.
    fn figures(&self, inputs: &Inputs, reports: &[&Report]) -> Result<Vec<(String, Figure)>, Hitch> {
        let (model, tables) = (Rc::new(compiled(&inputs.specs[0])?), &inputs.specs[0].tables);
        let [joint, independent] = sets(&model, reports[0])?
            .map(|set| Posterior::glimpsed(model.clone(), tables.clone(), set.thinned(MAX_PLOTTED)));
        let corner = posterior::overlaid(&[(SETS[0].1, &joint), (SETS[1].1, &independent)], &self.corner);
        Ok(vec![("Posterior".to_owned(), corner)])
    }
}

/// The parameters as they were drawn, and with each one's draws in an order of its own.
fn sets(model: &Model, Report { findings, gallery }: &Report) -> Result<[Points; 2], Hitch> {
    let gallery = gallery.as_ref().ok_or("This needs a method that gives draws.")?;
    let columns = &gallery.draws.columns[..findings.n_parameters];
    let mut rng = random::stream(findings.seed, &[3]);
    let mut picks: Vec<usize> = (0..columns.first().map_or(0, Vec::len)).collect();
    picks.shuffle(&mut rng);
    picks.truncate(((BUDGET / model.quantity_machine().cost()) as usize).clamp(200, MAX_DRAWS));
    let mut orders = vec![picks; columns.len()];
    let gather = |orders: &[Vec<usize>]| {
        let mut points = Points::new(columns.len());
        for draw in 0..orders.first().map_or(0, Vec::len) {
            points
                .push(&Vec::from_iter(columns.iter().zip(orders).map(|(column, order)| column[order[draw]])));
        }
        points
    };
    let joint = gather(&orders);
    orders.iter_mut().for_each(|order| order.shuffle(&mut rng));
    Ok([joint, gather(&orders)])
}
