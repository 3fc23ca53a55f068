//! The expression graph. Equal expressions share a node, constants are folded as nodes are added,
//! and a node's arguments always come before it.

use super::kernels::Kernel;
use super::tape::row_cost;
use super::{Expr, Machine, Op, Tape};
use crate::math::lanes::{self, Lane};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The bits of a number. Every NaN is stored as the same bits.
    Constant(u64),
    Input,
    Column,
    /// Slots past the arity repeat the first argument.
    Apply(Op, [Node; 3]),
    Sum(Node),
    /// The vector whose row `i` is the scalar `items[index[i]]`.
    Gather {
        items: Rc<[Node]>,
        index: Node,
    },
    /// The reverse of a gather: `width` sums of `vector`, one for each value of `index`.
    Scatter {
        vector: Node,
        index: Node,
        width: usize,
    },
    /// One of the sums of a scatter.
    Slot(Node, usize),
    /// How many values of a sorted column are below a number.
    Rank {
        sorted: Node,
        value: Node,
    },
}

#[derive(Default)]
pub struct Graph(RefCell<Store>);

#[derive(Default)]
struct Store {
    entries: Vec<Entry>,
    known: HashMap<Kind, Node>,
    /// The values of each column, and of each expression of columns that has been asked for.
    values: HashMap<Node, Rc<[Lane]>>,
    counting: HashMap<usize, Node>,
    /// The vectors of data that a tape would keep in memory, and their total length.
    kept: HashSet<Node>,
    n_cells: u64,
    work: Cell<f64>,
}

struct Entry {
    kind: Kind,
    /// None for a scalar.
    len: Option<usize>,
    /// Whether an input can change the value.
    varies: bool,
}

impl Kind {
    pub fn arguments(&self) -> Vec<Node> {
        match self {
            Self::Constant(_) | Self::Input | Self::Column => Vec::new(),
            Self::Apply(op, args) => args[..op.arity()].to_vec(),
            Self::Sum(node) | Self::Slot(node, _) => vec![*node],
            Self::Gather { items, index } => items.iter().copied().chain([*index]).collect(),
            Self::Scatter { vector, index, .. } => vec![*vector, *index],
            Self::Rank { sorted, value } => vec![*sorted, *value],
        }
    }
}

impl Graph {
    pub fn at(&self, node: Node) -> Expr<'_> {
        Expr { graph: self, node }
    }

    pub fn n_nodes(&self) -> usize {
        self.0.borrow().entries.len()
    }

    /// How many numbers the columns, and the expressions of them that a tape takes as given, add up to.
    pub fn n_cells(&self) -> u64 {
        self.0.borrow().n_cells
    }

    /// Roughly the nanoseconds spent so far on walking the graph and evaluating data. It uses no clock.
    pub fn work(&self) -> f64 {
        self.0.borrow().work.get()
    }

    /// Roughly the nanoseconds that the nodes after the first `n_nodes` take: for one row, and for all of theirs.
    pub fn cost_since(&self, n_nodes: usize) -> [f64; 2] {
        self.0.borrow().entries[n_nodes..].iter().fold([0.0; 2], |[one, all], entry| {
            let cost = match entry.kind {
                Kind::Apply(op, _) => row_cost(Kernel::Plain(op)),
                Kind::Constant(_) | Kind::Input => 0.0,
                _ => 1.0,
            };
            [one + cost, all + cost * entry.len.unwrap_or(1) as f64]
        })
    }

    fn spend(&self, nanoseconds: f64) {
        self.0.borrow().work.update(|work| work + nanoseconds);
    }

    fn keep(&self, node: Node) {
        if let Some(len) = self.len(node).filter(|_| !self.varies(node)) {
            let mut store = self.0.borrow_mut();
            if store.kept.insert(node) {
                store.n_cells += len as u64;
            }
        }
    }

    pub fn kind(&self, node: Node) -> Kind {
        // Every walk comes through here once for each node that it visits.
        self.spend(100.0);
        self.0.borrow().entries[node.0 as usize].kind.clone()
    }

    pub(super) fn len(&self, node: Node) -> Option<usize> {
        self.0.borrow().entries[node.0 as usize].len
    }

    pub(super) fn varies(&self, node: Node) -> bool {
        self.0.borrow().entries[node.0 as usize].varies
    }

    pub fn constant(&self, value: f64) -> Expr<'_> {
        let value = if value.is_nan() { f64::NAN } else { value };
        self.intern(Kind::Constant(value.to_bits()), None)
    }

    pub fn input(&self) -> Expr<'_> {
        self.push(Entry { kind: Kind::Input, len: None, varies: true })
    }

    pub fn column(&self, values: &[f64]) -> Expr<'_> {
        let column = self.push(Entry { kind: Kind::Column, len: Some(values.len()), varies: false });
        self.0.borrow_mut().values.insert(column.node, lanes::packed(values).collect());
        self.keep(column.node);
        column
    }

    /// The vector of these scalars.
    pub fn stack(&self, items: &[Node]) -> Expr<'_> {
        let known = self.0.borrow().counting.get(&items.len()).copied();
        let counting = || self.column(&(0..items.len()).map(|i| i as f64).collect::<Vec<_>>()).node;
        let index = known.unwrap_or_else(counting);
        self.0.borrow_mut().counting.insert(items.len(), index);
        self.gather(items, index)
    }

    /// `index` is data, and holds positions in `items` that count from zero.
    pub fn gather(&self, items: &[Node], index: Node) -> Expr<'_> {
        self.intern(Kind::Gather { items: items.into(), index }, self.len(index))
    }

    /// Adds an operation as it is. Vector arguments must be of one length.
    pub(super) fn apply_plainly(&self, op: Op, args: &[Expr]) -> Expr<'_> {
        let slots = [0, 1, 2].map(|idx| args.get(idx).unwrap_or(&args[0]));
        if let [Some(a), Some(b), Some(c)] = slots.map(|arg| arg.as_constant()) {
            return self.constant(op.apply(a, b, c));
        }
        self.intern(Kind::Apply(op, slots.map(|arg| arg.node)), args.iter().find_map(|arg| arg.len()))
    }

    pub(super) fn intern(&self, kind: Kind, len: Option<usize>) -> Expr<'_> {
        if let Some(&node) = self.0.borrow().known.get(&kind) {
            return self.at(node);
        }
        let varies = kind.arguments().iter().any(|&arg| self.varies(arg));
        if varies {
            kind.arguments().into_iter().for_each(|arg| self.keep(arg));
        }
        let added = self.push(Entry { kind: kind.clone(), len, varies });
        self.0.borrow_mut().known.insert(kind, added.node);
        added
    }

    fn push(&self, entry: Entry) -> Expr<'_> {
        let entries = &mut self.0.borrow_mut().entries;
        entries.push(entry);
        self.at(Node(entries.len() as u32 - 1))
    }

    /// The values of a vector that depends on data alone. They are computed once and kept.
    pub(super) fn lanes(&self, node: Node) -> Rc<[Lane]> {
        self.known_lanes(node).unwrap_or_else(|| {
            let values: Rc<[Lane]> = lanes::packed(&self.evaluate(node)).collect();
            self.0.borrow_mut().values.insert(node, values.clone());
            self.keep(node);
            values
        })
    }

    pub(super) fn known_lanes(&self, node: Node) -> Option<Rc<[Lane]>> {
        self.0.borrow().values.get(&node).cloned()
    }

    /// The values of a node that depends on data alone.
    pub(super) fn evaluate(&self, node: Node) -> Vec<f64> {
        let mut machine = Machine::running(Rc::new(Tape::of_data(self, node)));
        self.spend(machine.cost());
        machine.run(&[]);
        machine.into_outputs()
    }

    /// How many values of vectors go into `roots`. Unlike a machine's cost, it is known without working any out.
    pub fn volume(&self, roots: &[Node]) -> f64 {
        self.reach(roots, |_| false).into_iter().filter_map(|node| self.len(node)).map(|len| len as f64).sum()
    }

    /// The nodes that `roots` are built from, arguments first. The walk includes a node for which
    /// `is_leaf` holds, but goes no deeper.
    pub fn reach(&self, roots: &[Node], is_leaf: impl Fn(Node) -> bool) -> Vec<Node> {
        let mut seen = BTreeSet::new();
        let mut pending = roots.to_vec();
        while let Some(node) = pending.pop() {
            if seen.insert(node) && !is_leaf(node) {
                pending.extend(self.kind(node).arguments());
            }
        }
        seen.into_iter().collect()
    }
}
