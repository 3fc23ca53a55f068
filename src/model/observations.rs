//! One likelihood seen from the data's side: its curve, and its rows one by one.

mod shape;

use super::engine::{Expr, Kind, Machine, Node, Op};
use super::{DataColumn, Family, Likelihood, Model};

pub struct Observations<'m> {
    pub(super) model: &'m Model,
    pub likelihood: &'m Likelihood,
    pub label: &'m str,
    pub values: Vec<f64>,
}

/// What the observations are plotted against.
pub enum Abscissa {
    /// But for an offset for each group, the curve depends on this column alone, and can be drawn between the rows.
    Smooth(usize),
    /// It depends on more than this column, or on none of the data, and is known only at the rows.
    Rows(Option<usize>),
    /// The rows are alike, and are drawn as a histogram under their density or rate.
    Histogram,
}

impl Model {
    pub fn observations(&self) -> impl Iterator<Item = Observations<'_>> {
        self.parts.likelihoods.iter().map(|likelihood| {
            let column = self.parts.columns.iter().find(|column| column.node == likelihood.observed);
            let values = self.graph.at(likelihood.observed).values().unwrap_or_default();
            Observations {
                model: self,
                likelihood,
                label: column.map_or(&likelihood.name, |column| &column.label),
                values,
            }
        })
    }

    /// The parameters that set the spread of these likelihoods, and move the mean of none.
    pub(super) fn noise_parameters(&self, likelihoods: &[Likelihood]) -> Vec<usize> {
        let inputs = self.parameter_nodes();
        let reached = |moment: usize, likelihoods: &[Likelihood]| {
            let chosen = self
                .observations()
                .filter(|found| likelihoods.iter().any(|own| own.span == found.likelihood.span));
            let ends: Vec<Node> = chosen.map(|found| found.centre_and_spread()[moment].node).collect();
            self.graph.reach(&ends, |node| inputs.contains(&node))
        };
        let (in_means, in_spreads) = (reached(0, &self.parts.likelihoods), reached(1, likelihoods));
        (0..inputs.len())
            .filter(|&idx| in_spreads.contains(&inputs[idx]) && !in_means.contains(&inputs[idx]))
            .collect()
    }

    /// The values of one of `parts.columns`, at the rows that take part.
    pub fn column_values(&self, column: usize) -> Vec<f64> {
        self.graph.at(self.parts.columns[column].node).values().unwrap_or_default()
    }
}

impl<'m> Observations<'m> {
    fn observed(&self) -> Expr<'m> {
        self.model.graph.at(self.likelihood.observed)
    }

    pub(super) fn arguments(&self) -> Vec<Expr<'m>> {
        self.likelihood.arguments.iter().map(|&node| self.model.graph.at(node)).collect()
    }

    /// The range that the observations are limited to.
    pub fn window(&self) -> [Option<f64>; 2] {
        self.likelihood.bounds.map(|end| self.model.graph.at(end?).as_constant())
    }

    /// The rows of their table that the observations come from.
    pub fn rows(&self) -> Option<&'m [usize]> {
        self.column().map(|column| &*column.rows)
    }

    /// The column that they are, or the first that they are computed from.
    pub fn column(&self) -> Option<&'m DataColumn> {
        self.model.parts.column_behind(self.observed())
    }

    /// Whether a row's distribution depends on the observation before it.
    pub fn is_sequential(&self) -> bool {
        self.likelihood.arguments.iter().any(|&argument| self.looks_back(argument))
    }

    fn looks_back(&self, node: Node) -> bool {
        let reached = self.model.graph.reach(&[node], |_| false);
        self.model.parts.lagged.iter().any(|(result, _)| reached.contains(result))
    }

    /// The mean of the likelihood, without the part that follows the noise of the row before.
    fn curve(&self) -> Expr<'m> {
        let mean = self.centre_and_spread()[0];
        let reaches = |from: Node, to: Node| mean.graph.reach(&[from], |_| false).contains(&to);
        let is_noise = |term: Expr| {
            let mut lagged = self.model.parts.lagged.iter();
            lagged.any(|&(result, argument)| {
                reaches(term.node, result) && reaches(argument, self.likelihood.observed)
            })
        };
        match mean.arguments_of(Op::Add) {
            Some([curve, noise, _] | [noise, curve, _]) if is_noise(noise) && !is_noise(curve) => curve,
            _ => mean,
        }
    }

    pub(super) fn centre_and_spread(&self) -> [Expr<'m>; 2] {
        let args = self.arguments();
        match self.likelihood.family {
            Family::Rows(distribution) => (distribution.centre_and_spread)(&args),
            Family::Process => [args[0], args[0].sqrt()],
        }
    }

    /// `chosen` names the column that the user wants on the x axis.
    pub fn abscissa(&self, chosen: Option<&str>) -> Abscissa {
        let columns = &self.model.parts.columns;
        let is_alike = self.arguments().iter().all(|argument| !argument.is_vector());
        if is_alike || matches!(self.likelihood.family, Family::Process) {
            return Abscissa::Histogram;
        }
        let sources = self.trend().sources();
        let is_used = |&idx: &usize| sources.iter().any(|source| source.node == columns[idx].node);
        let is_chosen = |&idx: &usize| {
            Some(&*columns[idx].name) == chosen && columns[idx].rows.len() == self.values.len()
        };
        match (0..columns.len()).find(is_chosen).or_else(|| (0..columns.len()).find(is_used)) {
            Some(column) if sources.len() == 1 && is_used(&column) => Abscissa::Smooth(column),
            column => Abscissa::Rows(column),
        }
    }

    /// Maps the parameters to the curve at each row.
    pub fn curve_at_rows(&self) -> Machine {
        self.model.by_parameters(&[self.in_every_row(self.curve())])
    }

    /// Maps the parameters to the curve on a grid. `size` and `sum` keep their values from the real data.
    pub fn curve_on_grid(&self, column: usize, grid: &[f64]) -> Option<Machine> {
        self.on_grid(self.trend(), self.model.parts.columns[column].node, grid)
    }

    /// The named expressions that are terms of the curve, each as a machine like `curve_on_grid`'s.
    pub fn components_on_grid(&self, column: usize, grid: &[f64]) -> Vec<(&'m str, Machine)> {
        let (graph, curve) = (&self.model.graph, self.trend());
        let is_sum = |node| matches!(graph.kind(node), Kind::Apply(Op::Add, _));
        let is_named =
            |node| node != curve.node && self.model.parts.definitions.iter().any(|(_, found)| *found == node);
        let terms = graph.reach(&[curve.node], |node| !is_sum(node) || is_named(node));
        let named =
            self.model.parts.definitions.iter().filter(|(_, node)| is_named(*node) && terms.contains(node));
        let x = self.model.parts.columns[column].node;
        named
            .filter_map(|(name, node)| Some((name.as_str(), self.on_grid(graph.at(*node), x, grid)?)))
            .collect()
    }

    /// Maps the parameters to the expected number of observations per unit, on a grid of their values.
    /// None if it differs from row to row.
    pub fn rate_on_grid(&self, grid: &[f64]) -> Option<Machine> {
        let observed = self.observed();
        let rate = match self.likelihood.family {
            Family::Process => self.arguments()[0],
            Family::Rows(distribution) => {
                let bounds = self.likelihood.bounds.map(|end| end.map(|end| observed.graph.at(end)));
                if self.setting().iter().any(|part| part.is_vector()) {
                    return None;
                }
                let density =
                    distribution.log_density(observed.graph.column(grid), &self.arguments(), bounds);
                let density = (self.values.len() as f64 * density.exp())
                    + observed.graph.column(&vec![0.0; grid.len()]);
                return Some(self.model.by_parameters(&[density.node]));
            }
        };
        self.on_grid(rate, observed.node, grid)
    }

    fn on_grid(&self, expr: Expr, x: Node, grid: &[f64]) -> Option<Machine> {
        let graph = &self.model.graph;
        let zero = graph.constant(0.0);
        let rest = graph.at(expr.node).rebuilt(|part| (part.node == x).then_some(zero));
        let column = graph.column(grid);
        (!rest.is_vector()).then(|| {
            let moved = graph.at(expr.node).rebuilt(|part| (part.node == x).then_some(column));
            self.model.by_parameters(&[(moved + graph.column(&vec![0.0; grid.len()])).node])
        })
    }

    pub(super) fn in_every_row(&self, expr: Expr<'m>) -> Node {
        let zeros = || expr.graph.column(&vec![0.0; self.values.len()]);
        if expr.is_vector() { expr.node } else { (expr + zeros()).node }
    }

    /// Maps the parameters to the mean of each row, then the standard deviation of each.
    pub fn moments(&self) -> Machine {
        self.model.by_parameters(&self.centre_and_spread().map(|moment| self.in_every_row(moment)))
    }

    /// The same for evenly spaced rows, if all of them would hold up a page. With it comes the spacing.
    pub fn light_moments(&self) -> (Machine, usize) {
        let (graph, all) =
            (&self.model.graph, self.centre_and_spread().map(|moment| self.in_every_row(moment)));
        let stride = (graph.volume(&all) / super::LIGHT_VOLUME).ceil() as usize;
        if stride <= 1 {
            return (self.moments(), 1);
        }
        let rows: Vec<usize> = (0..self.values.len()).step_by(stride).collect();
        (self.model.by_parameters(&all.map(|moment| graph.at(moment).reindexed(&rows).node)), stride)
    }

    /// Whether the size of the noise depends on parameters, and not on the mean alone.
    pub fn has_fitted_noise(&self) -> bool {
        matches!(self.likelihood.family, Family::Rows(found) if !found.is_discrete())
            && self.centre_and_spread()[1].varies()
    }

    /// Maps the parameters to the log likelihood of each of these rows.
    pub fn pointwise(&self, rows: std::ops::Range<usize>) -> Machine {
        let all = self.model.graph.at(self.in_every_row(self.model.graph.at(self.likelihood.pointwise)));
        self.model.by_parameters(&[all.reindexed(&rows.collect::<Vec<_>>()).node])
    }
}
