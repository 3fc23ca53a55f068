//! A fit as a report: what was found, and all that it takes to find it again.

use super::document::Document;
use super::fit::{self, Showing};
use super::posterior::Posterior;
use crate::analysis::curves::Framing;
use crate::project::runs::Fitted;
use crate::project::{Comparison, wording};

/// A whole file. `compared` is a comparison, with the posterior of each of its runs by name.
pub fn html(title: &str, fitted: &Fitted, compared: Option<(&Comparison, &[(&str, &Posterior)])>) -> String {
    let mut document = Document::new(if title.trim().is_empty() { "Fit report" } else { title });
    document.findings(fitted);
    document.figures(fitted);
    if let Some((comparison, runs)) = compared {
        document.comparison(comparison, runs);
    }
    document.inputs(fitted);
    document.finish()
}

impl Document {
    pub fn findings(&mut self, fitted: &Fitted) {
        let findings = &fitted.report.findings;
        self.lead(wording::verdict(findings));
        self.list(&findings.troubles);
        self.table(&wording::summary_cells(findings));
        self.table(&wording::mode_cells(findings));
        self.facts(&wording::facts(findings));
        self.list(&wording::notes(findings).cloned().collect::<Vec<_>>());
    }

    pub fn figures(&mut self, fitted: &Fitted) {
        let posterior = Posterior::of(fitted, None);
        let caption = match posterior.draws.is_empty() {
            _ if fitted.model.parts.likelihoods.is_empty() => "The data.",
            true => "The data, the best fit and its residuals.",
            false => {
                "The data, the best fit and its residuals. The bands hold 68% and 95% of the posterior's curves."
            }
        };
        let folded_at = posterior.best.as_deref().filter(|_| posterior.folding(None) == Some(true));
        let stage = posterior.stage(Framing { folded_at, ..Framing::default() });
        for figure in stage.fitted(&posterior, Showing::default(), &posterior.tables) {
            self.figure(&figure, caption);
        }
        let names = posterior.leading();
        if !names.is_empty() {
            let caption =
                "The distribution of each quantity, and the regions that hold 68% and 95% of each pair.";
            self.figure(&posterior.corner(&names, false), caption);
        }
    }

    pub fn comparison(&mut self, comparison: &Comparison, runs: &[(&str, &Posterior)]) {
        self.heading("Comparison");
        self.paragraph(&comparison.verdict);
        self.table(&wording::comparison_cells(comparison));
        self.list(&wording::comparison_notes(comparison));
        for figure in fit::overlaid(runs) {
            self.figure(&figure, "The best fit of each, in a band that holds 68% of its posterior's curves.");
        }
    }

    pub fn inputs(&mut self, fitted: &Fitted) {
        self.heading("Model");
        self.code(fitted.spec.text.trim_end());
        self.heading("Data and method");
        self.facts(&wording::provenance(fitted));
        self.paragraph(&fitted.report.findings.details.route);
    }
}
