//! The figures of a run that are made from its draws: graphs, a scatter, marginals and a close-up.

use super::{Display, Part};
use crate::analysis::curves::Framing;
use crate::plot::Figure;
use crate::plot::fit::{N_BAND_CURVES, Overlay, Showing};
use crate::plot::graphs::{Crowd, Graphs};
use crate::plot::posterior::Posterior;

const MAX_MARGINALS: usize = 12;

impl Display {
    /// How the figure of the data and the curves starts out.
    pub fn showing(&self) -> Showing {
        let overlay = if self.n_curves.is_some() { Overlay::PosteriorCurves } else { Overlay::Bands };
        Showing { overlay, has_components: self.has(Part::Components), n_curves: self.n_curves }
    }

    /// The close-up, the scatter and the graphs, with their titles.
    pub fn portraits(&self, posterior: &Posterior) -> Vec<(String, Figure)> {
        let mut figures = Vec::new();
        if let Some(window) = self.close_up {
            let stage = posterior.stage(Framing { window: Some(window), ..Framing::default() });
            for mut figure in stage.fitted(posterior, self.showing(), &posterior.tables) {
                if let Figure::Chart(chart) = &mut figure {
                    chart.x.range = Some(window);
                    chart.panels.truncate(1);
                    chart.panels[0].weight = 1.0;
                }
                figures.push(("Close-up".to_owned(), figure));
            }
        }
        if let [across, up] = &self.scatter[..] {
            let title = format!("Draws of {across} and {up}");
            figures.extend(posterior.scatter([across, up]).map(|figure| (title, figure)));
        }
        let graphs =
            self.graphs.as_ref().map(|plan| Graphs::new(plan, &posterior.model.text, &posterior.tables));
        if let Some(Ok(graphs)) = graphs {
            let has_prior = self.has(Part::Priors) && posterior.model.improper_parameter().is_none();
            let prior = has_prior.then(|| posterior.prior_draws(N_BAND_CURVES));
            figures.extend(match posterior.best.as_deref().filter(|_| posterior.draws.is_empty()) {
                Some(best) => graphs.at(best),
                None => graphs.over(&Crowd {
                    label: posterior.noun(),
                    draws: &posterior.draws,
                    n_curves: self.n_curves,
                    prior: prior.as_ref(),
                    truth: posterior.true_parameters().as_deref(),
                }),
            });
        }
        figures
    }

    /// Each has its mean and sd in its title.
    pub fn marginals(&self, posterior: &Posterior) -> Vec<(String, Figure)> {
        let names = self.pictured(posterior, MAX_MARGINALS).into_iter().filter(|_| self.has(Part::Marginals));
        let figure = |name: String| {
            let figure = posterior.marginal(&name, self.has(Part::Priors))?;
            Some((posterior.headline(&name), figure))
        };
        names.filter_map(figure).collect()
    }
}
