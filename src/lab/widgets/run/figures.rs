//! The figures of a run, besides that of the data and the curves.

use super::{Display, Part};
use crate::analysis::curves::Framing;
use crate::model::Model;
use crate::plot::fit::{N_BAND_CURVES, Overlay, Showing};
use crate::plot::graphs::{Crowd, Graphs};
use crate::plot::posterior::Posterior;
use crate::plot::{Figure, diagnostics};
use crate::project::Report;

const MAX_TRACED: usize = 6;
const MAX_IN_CORNER: usize = 7;
const MAX_MARGINALS: usize = 12;

/// Figures that are laid out together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// The close-up, the scatter and the graphs.
    Portraits,
    Marginals,
    Tuning,
    /// How the sampler fared.
    Diagnostics,
}

impl Group {
    pub const ALL: [Self; 4] = [Self::Portraits, Self::Marginals, Self::Tuning, Self::Diagnostics];
}

type Titled = (String, Figure);

impl Display {
    /// How the figure of the data and the curves starts out.
    pub fn showing(&self) -> Showing {
        let overlay = if self.n_curves.is_some() { Overlay::PosteriorCurves } else { Overlay::Bands };
        Showing { overlay, has_components: self.has(Part::Components), n_curves: self.n_curves }
    }

    /// Graphs and marginals are made only as they are asked for.
    pub fn figures<'a>(
        &'a self,
        group: Group,
        report: &Report,
        posterior: &'a Posterior,
    ) -> Box<dyn Iterator<Item = Titled> + 'a> {
        let (cycles, names) = (&report.findings.details.tuning, &report.findings.names);
        match group {
            Group::Portraits => Box::new(
                self.close_ups(posterior)
                    .into_iter()
                    .chain(self.scatter(posterior))
                    .chain(self.graphs(posterior).into_iter().flatten()),
            ),
            Group::Marginals if self.has(Part::Marginals) => {
                Box::new(self.pictured(posterior, MAX_MARGINALS).into_iter().filter_map(|name| {
                    Some((posterior.headline(&name), posterior.marginal(&name, self.has(Part::Priors))?))
                }))
            }
            Group::Tuning if self.has(Part::Tuning) && !cycles.is_empty() => {
                Box::new(std::iter::once(("Tuning".to_owned(), diagnostics::tuning(cycles, &names[0]))))
            }
            Group::Diagnostics => Box::new(self.diagnostics(&posterior.model, report).into_iter()),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The chosen quantities, or else the first parameters, as far as they vary.
    fn pictured(&self, posterior: &Posterior, n_first: usize) -> Vec<String> {
        let (varying, mut names) = (posterior.varying(), self.quantities.clone());
        if names.is_empty() {
            names.extend(
                posterior.model.parts.parameters.iter().take(n_first).map(|found| found.name.clone()),
            );
        }
        names.retain(|name| varying.contains(name));
        names
    }

    pub fn corner(&self, posterior: &Posterior) -> Option<Figure> {
        let names = self.pictured(posterior, MAX_IN_CORNER);
        (self.has(Part::Corner) && !names.is_empty())
            .then(|| posterior.corner(&names, self.has(Part::Ellipses)))
    }

    fn close_ups(&self, posterior: &Posterior) -> Vec<Titled> {
        let Some(window) = self.close_up else { return Vec::new() };
        let stage = posterior.stage(Framing { window: Some(window), ..Framing::default() });
        let narrowed = |mut figure: Figure| {
            if let Figure::Chart(chart) = &mut figure {
                chart.x.range = Some(window);
                chart.panels.truncate(1);
                chart.panels[0].weight = 1.3;
            }
            ("Close-up".to_owned(), figure)
        };
        stage.fitted(posterior, self.showing(), &posterior.tables).into_iter().map(narrowed).collect()
    }

    fn scatter(&self, posterior: &Posterior) -> Option<Titled> {
        let [across, up] = &self.scatter[..] else { return None };
        Some((format!("Draws of {across} and {up}"), posterior.scatter([across, up])?))
    }

    /// What would stop them being drawn is found when the lab is rehearsed.
    fn graphs(&self, posterior: &Posterior) -> Option<impl Iterator<Item = Titled>> {
        let graphs = Graphs::new(self.graphs.as_ref()?, &posterior.model.text, &posterior.tables).ok()?;
        let has_prior = self.has(Part::Priors) && posterior.model.improper_parameter().is_none();
        let crowd = Crowd {
            label: posterior.noun(),
            draws: &posterior.draws,
            n_curves: self.n_curves,
            prior: has_prior.then(|| posterior.prior_draws(N_BAND_CURVES)),
            truth: posterior.true_parameters(),
        };
        Some(graphs.indices().map(move |idx| match &posterior.best {
            Some(best) if posterior.draws.is_empty() => graphs.at(idx, best),
            _ => graphs.over(idx, &crowd),
        }))
    }

    fn diagnostics(&self, model: &Model, Report { findings, gallery }: &Report) -> Vec<Titled> {
        let (details, mut figures) = (&findings.details, Vec::new());
        if let Some(gallery) = gallery.as_ref().filter(|_| self.has(Part::Traces) && findings.has_chains()) {
            let is_traced = |&(idx, name): &(usize, &String)| match self.quantities.is_empty() {
                true => idx < findings.n_parameters.min(MAX_TRACED),
                false => self.quantities.contains(name),
            };
            for (idx, name) in findings.names.iter().enumerate().filter(is_traced) {
                figures.push((
                    format!("Traces of {name}"),
                    diagnostics::all_traces(&gallery.draws, idx, &model.label(name)),
                ));
            }
        }
        if self.has(Part::Acceptance) && !details.acceptance.is_empty() {
            figures.push(("Acceptance".to_owned(), diagnostics::acceptance(&details.acceptance)));
        }
        if let Some(ladder) = details.ladder.as_ref().filter(|_| self.has(Part::Ladder)) {
            figures.push(("The ladder of temperatures".to_owned(), diagnostics::ladder(ladder)));
        }
        figures
    }
}
