//! What a figure can learn from the form of a likelihood: groups and their offsets, a period, errors in x.

use super::Observations;
use crate::model::engine::{Expr, Kind, Machine, Node, Op};
use std::f64::consts::TAU;

/// With more, groups cannot be told apart by colour.
const MAX_GROUPS: usize = 12;

impl<'m> Observations<'m> {
    /// The curve without the offsets of its groups, if that leaves a function of one column.
    pub(super) fn trend(&self) -> Expr<'m> {
        let (graph, curve) = (&self.model.graph, self.curve());
        let is_sum = |node| matches!(graph.kind(node), Kind::Apply(Op::Add | Op::Sub, _));
        let is_gather = |source: &Expr| matches!(graph.kind(source.node), Kind::Gather { .. });
        let mut offsets = graph.reach(&[curve.node], |node| !is_sum(node) || !graph.at(node).is_vector());
        offsets.retain(|&node| graph.at(node).is_vector() && graph.at(node).sources().iter().all(is_gather));
        if offsets.is_empty() {
            return curve;
        }
        let rest = curve.rebuilt(|part| offsets.contains(&part.node).then(|| graph.constant(0.0)));
        if matches!(&rest.sources()[..], [source] if !is_gather(source)) { rest } else { curve }
    }

    /// Maps the parameters to the offset of each row's group, which `curve_on_grid` leaves out.
    pub fn offsets(&self) -> Option<Machine> {
        let (curve, trend) = (self.curve(), self.trend());
        (curve.node != trend.node).then(|| self.model.by_parameters(&[(curve - trend).node]))
    }

    /// The column that sorts the rows into a few groups, each with parameters of its own.
    pub fn group_column(&self) -> Option<usize> {
        let graph = &self.model.graph;
        let mut sources = self.arguments().into_iter().flat_map(Expr::sources);
        sources.find_map(|source| {
            let Kind::Gather { items, index } = graph.kind(source.node) else { return None };
            let groups = graph.at(index).values().filter(|rows| rows.len() > items.len())?;
            let names_groups = |&column: &usize| {
                let (cells, mut names) = (self.model.column_values(column), vec![f64::NAN; items.len()]);
                let mut agrees = |(&group, &cell): (&f64, &f64)| {
                    if names[group as usize].is_nan() && !names.contains(&cell) {
                        names[group as usize] = cell;
                    }
                    names[group as usize] == cell
                };
                cells.len() == groups.len() && groups.iter().zip(&cells).all(&mut agrees)
            };
            (0..self.model.parts.columns.len()).filter(|_| items.len() <= MAX_GROUPS).find(names_groups)
        })
    }

    /// The period with which the curve repeats between two values of a column, at these parameters.
    pub fn period(&self, column: usize, (low, high): (f64, f64), parameters: &[f64]) -> Option<f64> {
        let (graph, x) = (&self.model.graph, self.model.parts.columns[column].node);
        let period_of = |node: Node| {
            let Kind::Apply(Op::Sin | Op::Cos, [angle, ..]) = graph.kind(node) else { return None };
            let mut machine = self.on_grid(graph.at(angle), x, &[low, high])?;
            let ends = machine.run(parameters);
            Some(TAU * (high - low) / (ends[1] - ends[0]).abs()).filter(|period| period.is_normal())
        };
        let nodes = graph.reach(&[self.trend().node], |node| !graph.at(node).is_vector());
        let period = nodes.into_iter().filter_map(period_of).reduce(f64::max)?;

        let probes = (0..16).map(|idx| low + (high - low - period) * (f64::from(idx) * 0.618).fract());
        let grid: Vec<f64> = probes.flat_map(|x| [x, x + period]).collect();
        let mut machine = self.curve_on_grid(column, &grid)?;
        let heights = machine.run(parameters);
        let swing = heights.iter().map(|height| (height - heights[0]).abs()).fold(0.0, f64::max);
        heights.chunks(2).all(|pair| (pair[0] - pair[1]).abs() < 1e-4 * swing).then_some(period)
    }

    /// The column that the noise takes as the error in another, by looking at the curve at `x + error`.
    pub fn error_column(&self, x: usize) -> Option<usize> {
        let (graph, columns) = (&self.model.graph, &self.model.parts.columns);
        let in_curve = graph.reach(&[self.curve().node], |_| false);
        graph.reach(&[self.centre_and_spread()[1].node], |_| false).into_iter().find_map(|node| {
            let [a, b, _] = graph.at(node).arguments_of(Op::Add)?.map(|term| term.node);
            let error = [(a, b), (b, a)].into_iter().find(|pair| pair.0 == columns[x].node)?.1;
            columns.iter().position(|column| column.node == error && !in_curve.contains(&error))
        })
    }

    /// Maps the parameters to each row's error bar, without what a column of errors in x adds to it.
    /// Also says whether the parameters matter.
    pub fn error_bars(&self, x_errors: Option<usize>) -> (Machine, bool) {
        let (graph, columns) = (&self.model.graph, &self.model.parts.columns);
        let is_x_error = |part: Expr| x_errors.is_some_and(|column| columns[column].node == part.node);
        // Correlated noise scatters about the curve as it does in the first row, which follows no other.
        let [mean, sd] = self.centre_and_spread();
        let is_correlated = mean.node != self.curve().node;
        let looks_back =
            |part: Expr| is_correlated && self.model.parts.lagged.iter().any(|found| found.0 == part.node);
        let bars = sd.rebuilt(|part| (is_x_error(part) || looks_back(part)).then(|| graph.constant(0.0)));
        (self.model.by_parameters(&[self.in_every_row(bars)]), bars.varies())
    }

    /// What would be observed in rows that take no part, given the cells there of each of the model's columns.
    pub fn values_elsewhere(&self, cells: &dyn Fn(usize) -> Option<Vec<f64>>) -> Option<Vec<f64>> {
        let (graph, columns) = (&self.model.graph, &self.model.parts.columns);
        let replacement = |source: Expr| {
            let cells = cells(columns.iter().position(|column| column.node == source.node)?)?;
            Some((source.node, graph.column(&cells)))
        };
        let found = self.observed().sources().into_iter().map(replacement).collect::<Option<Vec<_>>>()?;
        let find = |part: Expr| found.iter().find(|pair| pair.0 == part.node).map(|pair| pair.1);
        self.observed().rebuilt(find).values()
    }
}
