//! Running one fit, from its text to its report.

use super::{Report, Spec};
use crate::infer::{Failure, Host, Inference, Settings};
use crate::model::Model;
use std::rc::Rc;

pub struct Fit {
    spec: Spec,
    model: Rc<Model>,
    inference: Inference,
    /// Seconds since any fixed moment. It only times the fit, and decides nothing.
    clock: fn() -> f64,
    seconds: f64,
    n_results: u32,
}

impl Fit {
    pub fn new(spec: Spec, host: Rc<dyn Host>, clock: fn() -> f64) -> Result<Self, Failure> {
        Self::started_by(|model, settings| Inference::new(model, settings, host), spec, clock)
    }

    pub fn started_by(
        begin: impl FnOnce(Rc<Model>, &Settings) -> Result<Inference, Failure>,
        spec: Spec,
        clock: fn() -> f64,
    ) -> Result<Self, Failure> {
        let start = clock();
        let model = Rc::new(spec.compile()?);
        let inference = begin(model.clone(), &spec.settings)?;
        Ok(Self { spec, model, inference, clock, seconds: clock() - start, n_results: 0 })
    }

    /// The result that the spec asks for, and at each later call that of one more extension. Figures
    /// and draws come with it if `with_gallery` is set.
    pub async fn advance(&mut self, with_gallery: bool) -> Result<Report, Failure> {
        let start = (self.clock)() - self.seconds;
        let (outcome, tally) = loop {
            let result = self.inference.advance().await?;
            self.n_results += 1;
            if self.n_results > self.spec.settings.extensions {
                break result;
            }
        };
        let clock = self.clock;
        let report = Report::new(&self.spec, &self.model, outcome, tally, with_gallery, || clock() - start);
        self.seconds = report.findings.seconds;
        Ok(report)
    }
}
