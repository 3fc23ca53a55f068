//! The figures and tables that an author can have a run show, on the page and in the hand-in.

use super::Group;
use super::numbers::{correlations, extremes, n_modes, to_digits};
use crate::analysis::coverage::ellipse_share;
use crate::analysis::curves::Framing;
use crate::lab::widgets::graphs;
use crate::lab::{Exhibit, Options, unknown};
use crate::math::stats::{Rounded, significant};
use crate::plot::graphs::Plan;
use crate::plot::posterior::Posterior;
use crate::project::runs::Fitted;
use crate::project::wording::{self, Cells};
use crate::project::{Findings, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Verdict,
    Summary,
    Intervals,
    Facts,
    Notes,
    Curves,
    Corner,
    Ellipses,
    Truth,
    Traces,
    Acceptance,
    Modes,
    Covariance,
    Correlations,
    Coverage,
    Ladder,
    Tuning,
    Components,
    Marginals,
    Priors,
}

const PARTS: [(&str, Part); 20] = [
    ("verdict", Part::Verdict),
    ("summary", Part::Summary),
    ("intervals", Part::Intervals),
    ("facts", Part::Facts),
    ("notes", Part::Notes),
    ("curves", Part::Curves),
    ("corner", Part::Corner),
    ("ellipses", Part::Ellipses),
    ("truth", Part::Truth),
    ("traces", Part::Traces),
    ("acceptance", Part::Acceptance),
    ("modes", Part::Modes),
    ("covariance", Part::Covariance),
    ("correlations", Part::Correlations),
    ("coverage", Part::Coverage),
    ("ladder", Part::Ladder),
    ("tuning", Part::Tuning),
    ("components", Part::Components),
    ("marginals", Part::Marginals),
    ("priors", Part::Priors),
];

#[derive(Clone, PartialEq)]
pub struct Display {
    parts: Vec<Part>,
    /// If there are none, the tables have every quantity and the figures have the first parameters.
    pub quantities: Vec<String>,
    /// The quantities whose least and greatest draws are given.
    pub(super) extremes: Vec<String>,
    /// Two quantities, or none.
    pub(super) scatter: Vec<String>,
    pub(super) graphs: Option<Plan>,
    /// Without a number of curves, there are bands.
    pub(super) n_curves: Option<usize>,
    /// The range of x. The run works it out.
    pub(super) close_up: Option<(f64, f64)>,
}

impl Display {
    pub fn read(options: &mut Options) -> Self {
        let part = |word: &str| {
            PARTS
                .iter()
                .find(|part| part.0 == word.trim())
                .map(|part| part.1)
                .ok_or_else(|| unknown("part of a run", word.trim(), PARTS.map(|part| part.0)))
        };
        let parts =
            options.parsed("show", |text| text.split(',').filter(|_| text != "none").map(part).collect());
        let usual = || vec![Part::Curves, Part::Verdict, Part::Summary];
        let scatter = options.list("scatter");
        if ![0, 2].contains(&scatter.len()) {
            options.complain("scatter", "`scatter:` takes two quantities, as in `a, b`.");
        }
        Self {
            parts: parts.unwrap_or_else(usual),
            quantities: options.list("quantities"),
            extremes: options.list("extremes"),
            graphs: graphs::read(options),
            n_curves: options.whole("curves", 1..=500),
            close_up: None,
            scatter,
        }
    }

    pub fn has(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    /// It has no rows unless it is to be shown.
    pub fn summary(&self, Report { findings, gallery }: &Report, posterior: &Posterior) -> Cells {
        let (mut header, mut rows) = wording::summary_cells(findings);
        rows.retain(|_| self.has(Part::Summary) || self.has(Part::Intervals));
        let mut spare = vec!["68% interval", "95% interval"];
        spare.retain(|_| !self.has(Part::Intervals));
        spare.extend((!findings.has_chains()).then_some("Effective draws"));
        (header, rows) = without((header, rows), |heading| spare.contains(&heading));
        let mut insert = |heading: &str, cell: &dyn Fn(usize) -> Option<String>| {
            header.insert(2, heading.to_owned());
            for (idx, row) in rows.iter_mut().enumerate() {
                row.insert(2, cell(idx).unwrap_or_else(|| "–".to_owned()));
            }
        };
        if self.has(Part::Priors) && !findings.shown.is_empty() {
            let is_listed = |&idx: &usize| self.lists(&findings.names[idx]);
            let listed: Vec<usize> = (0..findings.names.len()).filter(is_listed).collect();
            let priors = posterior.prior_estimates(&listed);
            let prior = |idx: usize| priors[listed.binary_search(&idx).ok()?];
            insert("Prior", &|idx| {
                prior(idx).map(|prior| Rounded::new(prior.value, prior.error).to_string())
            });
        }
        let truths = posterior.truths();
        if truths.iter().any(Option::is_some) {
            insert("True value", &|idx| Some(significant(truths[idx]?, 4)));
        }
        if let Some(gallery) = gallery.as_ref().filter(|_| self.has(Part::Ellipses)) {
            insert("Least squares", &|idx| {
                let (values, covariance) = gallery.least_squares.as_ref()?;
                Some(Rounded::new(*values.get(idx)?, covariance[idx][idx].sqrt()).to_string())
            });
        }
        rows.retain(|row| self.lists(&row[0]));
        (header, rows)
    }

    fn lists(&self, name: &String) -> bool {
        self.quantities.is_empty() || self.quantities.contains(name)
    }

    /// Those that are counted, with the chosen parameters of each.
    pub fn modes(&self, findings: &Findings) -> Cells {
        let mut cells = wording::mode_cells(findings);
        cells.1.truncate(if self.has(Part::Modes) { n_modes(findings) } else { 0 });
        let is_among = |names: &[String], heading: &str| names.iter().any(|name| name == heading);
        let chosen = if self.quantities.is_empty() { &findings.names } else { &self.quantities };
        without(cells, |heading| is_among(&findings.names, heading) && !is_among(chosen, heading))
    }

    /// Each with its title.
    pub fn matrices(&self, Report { findings, gallery }: &Report) -> Vec<(&'static str, Cells)> {
        let mut matrices = Vec::new();
        if let Some(fit) = findings.details.least_squares.as_ref().filter(|_| self.has(Part::Covariance)) {
            let cells = wording::matrix_cells(findings, &fit.covariance, |entry| significant(entry, 4));
            matrices.push(("Covariance", cells));
        }
        if self.has(Part::Correlations) {
            let matrix = correlations(findings, gallery.as_ref());
            matrices.push((
                "Correlations",
                wording::matrix_cells(findings, &matrix, |entry| wording::fixed(entry, 2)),
            ));
        }
        matrices.retain(|(_, cells)| !cells.1.is_empty());
        matrices
    }

    pub fn facts(&self, Report { findings, gallery }: &Report) -> Vec<(String, String)> {
        let mut facts = if self.has(Part::Facts) { wording::facts(findings) } else { Vec::new() };
        if let Some(gallery) = gallery.as_ref().filter(|_| self.has(Part::Coverage)) {
            let fit = gallery.least_squares.as_ref();
            let share =
                fit.and_then(|(values, covariance)| ellipse_share(&gallery.shown, values, covariance));
            let share = share.map_or("no ellipses".to_owned(), |share| format!("{:.0}%", 100.0 * share));
            facts.push(("Share of the posterior inside the 68% ellipses".to_owned(), share));
        }
        let cycles = &findings.details.tuning;
        if let Some(last) = cycles.last().filter(|_| self.has(Part::Tuning)) {
            facts.push(("Tuning cycles".to_owned(), cycles.len().to_string()));
            facts.push(("Worst R-hat in the last".to_owned(), wording::fixed(last.r_hat, 3)));
        }
        for (idx, name) in findings.names.iter().enumerate().filter(|found| self.extremes.contains(found.1)) {
            let Some(column) = gallery.as_ref().map(|gallery| &gallery.draws.columns[idx]) else { continue };
            let [least, greatest] = extremes(column).map(|value| to_digits(value, 10));
            facts.push((format!("{name} in {} draws", column.len()), format!("{least} to {greatest}")));
        }
        if self.has(Part::Modes) && !findings.modes.is_empty() {
            facts.push(("Modes".to_owned(), n_modes(findings).to_string()));
        }
        facts
    }

    /// A result that cannot be trusted says so whatever the author has chosen.
    pub fn has_verdict(&self, findings: &Findings) -> bool {
        self.has(Part::Verdict) || !findings.is_reliable()
    }

    pub fn exhibits(&self, Fitted { spec, report, .. }: &Fitted, posterior: &Posterior) -> Vec<Exhibit> {
        let findings = &report.findings;
        let mut notes: Vec<String> =
            self.has_verdict(findings).then(|| wording::verdict(findings).to_owned()).into_iter().collect();
        notes.extend(
            findings
                .troubles
                .iter()
                .chain(wording::notes(findings).filter(|_| self.has(Part::Notes)))
                .cloned(),
        );
        notes.push(format!("Fitted by {}. {}", super::recital(&spec.settings), findings.details.route));

        let facts = self.facts(report).into_iter().map(|(label, value)| vec![label, value]);
        let mut tables = vec![("Summary", self.summary(report, posterior))];
        tables.push(("Modes", self.modes(findings)));
        tables
            .push(("The fit as a whole", (vec!["Measure".to_owned(), "Value".to_owned()], facts.collect())));
        tables.extend(self.matrices(report));
        tables.retain(|(_, cells)| !cells.1.is_empty());

        let mut figures = Vec::new();
        if self.has(Part::Curves) {
            let curves =
                posterior.stage(Framing::default()).fitted(posterior, self.showing(), &posterior.tables);
            figures.extend(curves.into_iter().map(|figure| ("Data and fit".to_owned(), figure)));
        }
        figures.extend(self.corner(posterior).map(|figure| ("Posterior".to_owned(), figure)));
        figures.extend(Group::ALL.into_iter().flat_map(|group| self.figures(group, report, posterior)));

        let tables =
            tables.into_iter().map(|(caption, cells)| Exhibit::Table { caption: caption.to_owned(), cells });
        let figures = figures.iter().map(|(caption, figure)| Exhibit::figure(caption, figure));
        notes.into_iter().map(Exhibit::Note).chain(tables).chain(figures).collect()
    }
}

/// Leaves out some columns, but never the first two.
fn without((mut header, mut rows): Cells, is_spare: impl Fn(&str) -> bool) -> Cells {
    while let Some(idx) = (2..header.len()).find(|&idx| is_spare(&header[idx])) {
        rows.iter_mut().chain([&mut header]).for_each(|row| drop(row.remove(idx)));
    }
    (header, rows)
}
