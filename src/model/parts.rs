//! What a model is made of, as nodes of its graph.

use super::Span;
use super::distributions::Distribution;
use super::engine::{Expr, Machine, Node};
use super::transform::Transform;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Parts {
    pub parameters: Vec<Parameter>,
    /// Named values that depend on parameters.
    pub derived: Vec<Quantity>,
    pub likelihoods: Vec<Likelihood>,
    /// The columns that the model uses.
    pub columns: Vec<DataColumn>,
    /// Whether part of the likelihood is a `loglike +=`, which cannot be simulated.
    pub has_bare_term: bool,
    /// Every `name = formula`.
    pub definitions: Vec<(String, Node)>,
    /// Every name that would mean a column, used or not.
    pub(super) column_names: Vec<String>,
    pub(super) coordinates: Vec<Coordinate>,
    /// The result and the argument of each `previous`.
    pub(super) lagged: Vec<(Node, Node)>,
    pub(super) integrals: Vec<Integral>,
    /// Where in the text each node was first written.
    pub(super) written: BTreeMap<Node, Span>,
}

pub struct Parameter {
    pub name: String,
    /// Its prior, as written.
    pub span: Span,
    /// The ends of its range, where they are finite and fixed.
    pub limits: [Option<f64>; 2],
    pub is_flat: bool,
    /// Whether it was declared periodic. `Model::symmetry` also finds those that are so undeclared.
    pub(super) is_periodic: bool,
    pub is_measured: bool,
    /// Its coordinate in the unconstrained space. The shares of a Dirichlet have none of their own.
    pub coordinate: Option<usize>,
    pub(super) node: Node,
    /// Its prior and that prior's arguments, unless it is flat or a share of a Dirichlet.
    pub(super) prior: Option<(&'static Distribution, Vec<Node>)>,
}

pub struct Quantity {
    pub name: String,
    pub(super) node: Node,
}

/// One axis of the unconstrained space.
pub(super) struct Coordinate {
    pub input: Node,
    /// The input that moves the place where a uniform parameter's range is cut open.
    pub seam: Option<Node>,
    pub parameter: usize,
    pub transform: Transform,
    pub anchors: [Node; 2],
    pub sampling: Sampling,
}

/// How to draw a coordinate from the prior.
pub(super) enum Sampling {
    /// The transform was made for this prior, and draws for it.
    Own,
    /// A normal of this width.
    StandIn(f64),
    /// Draw the parameter and invert the transform. Holds what a `Law` needs.
    Inverted(&'static Distribution, [bool; 2], Vec<Node>),
}

pub struct Likelihood {
    /// The name on the left.
    pub name: String,
    pub span: Span,
    pub family: Family,
    /// The factor on its logarithm.
    pub weight: f64,
    pub(super) observed: Node,
    pub(super) arguments: Vec<Node>,
    pub(super) bounds: [Option<Node>; 2],
    /// The log density of each row, without the weight.
    pub(super) pointwise: Node,
    /// Maps the parameters and simulated observations to each row's setting. It is kept because
    /// building it adds a node to the graph for every row.
    pub(super) sequential_settings: OnceCell<Machine>,
}

#[derive(Clone, Copy)]
pub enum Family {
    /// Each row is a draw from this distribution.
    Rows(&'static Distribution),
    /// The rows are the events of a Poisson process. The arguments are its rate and its total.
    Process,
}

pub struct DataColumn {
    pub name: String,
    pub label: String,
    /// The positions of its table, and of itself in that table.
    pub id: (usize, usize),
    /// The rows of the table that take part.
    pub rows: Rc<[usize]>,
    /// How many rows were left out for a missing cell.
    pub n_missing: usize,
    pub(super) node: Node,
}

pub(super) struct Integral {
    pub span: Span,
    pub value: Node,
    /// The same with half the nodes.
    pub coarse: Node,
    pub n_nodes: usize,
}

impl Parts {
    pub fn is_weighted(&self) -> bool {
        self.likelihoods.iter().any(|likelihood| likelihood.weight != 1.0)
    }

    /// The first column of the data that a vector is computed from.
    pub(super) fn column_behind(&self, vector: Expr) -> Option<&DataColumn> {
        let sources = vector.sources();
        self.columns.iter().find(|column| sources.iter().any(|source| source.node == column.node))
    }

    /// Names a place in a vector as the user knows it: a row of their table, or an entry of a list.
    pub(super) fn row_name(&self, vector: Expr, idx: usize) -> String {
        match self.column_behind(vector) {
            Some(column) => format!("row {}", column.rows[idx] + 1),
            None => format!("entry {}", idx + 1),
        }
    }
}
