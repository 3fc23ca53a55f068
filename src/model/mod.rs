//! From model text to something that can be evaluated. Knows nothing of how it will be sampled.

mod autopsy;
pub mod distributions;
pub mod engine;
mod lower;
mod observations;
mod parts;
mod prior;
mod problem;
mod residuals;
mod rewrite;
mod ridges;
mod simulation;
mod symmetry;
pub mod syntax;
mod tabulation;
mod target;
mod transform;

pub use lower::{FUNCTIONS, Function, SPECIAL_DISTRIBUTIONS, Source, limits};
pub use observations::{Abscissa, Observations};
pub use parts::{DataColumn, Family, Likelihood, Parameter, Parts, Quantity};
pub use problem::{Problem, Span, closest, quoted_list};
pub use residuals::Residuals;
pub use simulation::Simulator;
pub use symmetry::{Components, Symmetry};
pub use target::{Density, Tally, Target};

use crate::math::{allowance, random};
use engine::{Expr, Graph, Kind, Machine, Node};
use parts::Sampling;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use transform::Transform;

/// A machine of this `Graph::volume` takes up to about 20 ms to make in a page.
const LIGHT_VOLUME: f64 = 4e6;

pub struct Model {
    pub text: String,
    pub parts: Parts,
    graph: Graph,
    totals: lower::Totals,
    symmetry: OnceCell<Symmetry>,
    units: OnceCell<BTreeMap<String, String>>,
}

impl Model {
    pub fn compile(text: &str, sources: &[Source]) -> Result<Self, Vec<Problem>> {
        let model = Self::lowered(text, sources, true, &[])?;
        allowance::require(model.cost_to_show())
            .map_err(|message| vec![Problem::new(Span::default(), message)])?;
        Ok(model)
    }

    /// Roughly the nanoseconds that the page spends on a model: some tens of curves, each at the rows or over a
    /// thousand points, a figure for each likelihood, and a row of the summary for each quantity.
    fn cost_to_show(&self) -> f64 {
        let ([one_row, all_rows], parts) = (self.graph.cost_since(0), &self.parts);
        30.0 * (all_rows + 1e3 * one_row)
            + 100.0 * self.graph.n_cells() as f64
            + 2e7 * parts.likelihoods.len() as f64
            + 1e6 * (parts.parameters.len() + parts.derived.len()) as f64
    }

    /// The same model, in the coordinates that suit a sampler best. It takes a little longer.
    pub fn compile_for_fit(text: &str, sources: &[Source]) -> Result<Self, Vec<Problem>> {
        let model = Self::compile(text, sources)?;
        let straight = model.on_thin_ridges();
        if straight.is_empty() { Ok(model) } else { Self::lowered(text, sources, true, &straight) }
    }

    /// For simulating data: the observed columns only hold places, so their values are not checked.
    pub fn compile_blank(text: &str, sources: &[Source]) -> Result<Self, Vec<Problem>> {
        Self::lowered(text, sources, false, &[])
    }

    fn lowered(
        text: &str,
        sources: &[Source],
        is_observed: bool,
        straight: &[ridges::Straight],
    ) -> Result<Self, Vec<Problem>> {
        let graph = Graph::default();
        let (parts, totals) = lower::lower(&graph, text, sources, is_observed, straight)?;
        Ok(Self {
            text: text.to_owned(),
            parts,
            graph,
            totals,
            symmetry: OnceCell::new(),
            units: OnceCell::new(),
        })
    }

    /// The dimension of the unconstrained space.
    pub fn dim(&self) -> usize {
        self.parts.coordinates.len()
    }

    /// The names of everything that gets a posterior: the parameters, then what is derived from them.
    pub fn quantity_names(&self) -> Vec<&str> {
        let parameters = self.parts.parameters.iter().map(|parameter| parameter.name.as_str());
        parameters.chain(self.parts.derived.iter().map(|quantity| quantity.name.as_str())).collect()
    }

    pub fn unit(&self, quantity: &str) -> Option<&str> {
        let name = quantity.split('[').next()?;
        self.units.get_or_init(|| syntax::units::units(&self.text)).get(name).map(String::as_str)
    }

    /// A quantity's name with its unit, for an axis.
    pub fn label(&self, quantity: &str) -> String {
        self.unit(quantity).map_or_else(|| quantity.to_owned(), |unit| format!("{quantity} ({unit})"))
    }

    /// The parameter that a coordinate moves most directly.
    pub fn parameter_of(&self, coordinate: usize) -> &Parameter {
        &self.parts.parameters[self.parts.coordinates[coordinate].parameter]
    }

    /// The first parameter with an improper prior, which leaves the evidence undefined.
    pub fn improper_parameter(&self) -> Option<&Parameter> {
        self.parts.parameters.iter().find(|parameter| parameter.is_flat)
    }

    /// Whether the likelihood may jump as the parameters move, so that its gradient misleads.
    pub fn has_steps(&self) -> bool {
        self.likelihood_nodes().into_iter().any(|node| match self.graph.kind(node) {
            Kind::Apply(op, _) => op.is_step(),
            kind => matches!(kind, Kind::Rank { .. }),
        })
    }

    /// Whether every coordinate is a standard normal under the prior.
    pub fn has_standard_prior(&self) -> bool {
        self.parts.coordinates.iter().all(|coordinate| {
            matches!(coordinate.sampling, Sampling::Own)
                && !matches!(coordinate.transform, Transform::Gamma | Transform::Beta)
        })
    }

    /// The rows of the longest likelihood, if the likelihood is nothing but a sum over rows or events.
    pub fn n_separable_rows(&self) -> Option<usize> {
        let lengths = self.parts.likelihoods.iter().filter_map(|found| self.graph.at(found.pointwise).len());
        lengths.max().filter(|_| !self.parts.has_bare_term)
    }

    /// The log likelihood of one row from each run of `thinning`. The choice within a run is random,
    /// since a regular stride would alias periodic data. A short table is kept whole.
    fn thinned_likelihood(&self, thinning: usize) -> Expr<'_> {
        if thinning == 1 {
            return self.graph.at(self.totals.log_likelihood);
        }
        let mut rng = random::stream(0, &[]);
        self.parts.likelihoods.iter().fold(self.graph.constant(0.0), |sum, likelihood| {
            let rows = self.graph.at(likelihood.pointwise);
            let n_runs = rows.len().unwrap_or(0) / thinning;
            let picks: Vec<usize> =
                (0..n_runs).map(|run| run * thinning + random::index(&mut rng, thinning)).collect();
            let (rows, share) =
                if n_runs < 100 { (rows, 1.0) } else { (rows.reindexed(&picks), 1.0 / thinning as f64) };
            if matches!(likelihood.family, Family::Rows(_)) {
                return sum + likelihood.weight * rows.total();
            }
            // The rows of a process say where its events fell, and this says how many there were.
            let total = self.graph.at(likelihood.arguments[1]);
            sum + likelihood.weight
                * (rows.total() + rows.len().unwrap_or(1) as f64 * total.ln() - share * total)
        })
    }

    /// Maps values of the parameters to the log likelihood.
    pub fn likelihood_machine(&self) -> Machine {
        self.by_parameters(&[self.totals.log_likelihood]).hastened()
    }

    /// The same, unless just to make it would hold up a page.
    pub fn light_likelihood_machine(&self) -> Option<Machine> {
        (self.graph.volume(&[self.totals.log_likelihood]) <= LIGHT_VOLUME).then(|| self.likelihood_machine())
    }

    /// Maps values of the parameters to those of all quantities.
    pub fn quantity_machine(&self) -> Machine {
        self.by_parameters(&self.quantity_nodes())
    }

    /// The nodes between the parameters and the log likelihood.
    fn likelihood_nodes(&self) -> Vec<Node> {
        let parameters = self.parameter_nodes();
        let is_leaf = |node| !self.graph.at(node).varies() || parameters.binary_search(&node).is_ok();
        let mut nodes = self.graph.reach(&[self.totals.log_likelihood], is_leaf);
        nodes.retain(|&node| self.graph.at(node).varies());
        nodes
    }

    /// In rising order, since each was made after the one before.
    fn parameter_nodes(&self) -> Vec<Node> {
        self.parts.parameters.iter().map(|parameter| parameter.node).collect()
    }

    fn quantity_nodes(&self) -> Vec<Node> {
        self.parameter_nodes()
            .into_iter()
            .chain(self.parts.derived.iter().map(|quantity| quantity.node))
            .collect()
    }

    fn coordinate_nodes(&self) -> Vec<Node> {
        self.parts.coordinates.iter().map(|coordinate| coordinate.input).collect()
    }

    fn by_parameters(&self, outputs: &[Node]) -> Machine {
        Machine::new(&self.graph, &self.parameter_nodes(), outputs)
    }

    /// The inputs are the coordinates, then a seam for each that can have one.
    fn by_coordinates(&self, outputs: &[Node]) -> Machine {
        let seams = self.parts.coordinates.iter().filter_map(|coordinate| coordinate.seam);
        Machine::new(
            &self.graph,
            &self.coordinate_nodes().into_iter().chain(seams).collect::<Vec<_>>(),
            outputs,
        )
    }
}
