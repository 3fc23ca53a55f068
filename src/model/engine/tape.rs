//! Lays out part of a graph as a flat program.
//!
//! The program is a list of stages. A stage runs scalar steps, then a loop for each length of vector.
//! A loop takes a block of rows through all its steps while they are in cache, and only sums and
//! outputs leave it. A scalar that needs a sum waits for the next stage.

use super::kernels::Kernel;
use super::loops::Exit;
use super::ranking::Ranking;
use super::{Graph, Kind, Node, Op};
use crate::math::lanes::Lane;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

#[derive(Default)]
pub struct Tape {
    pub(super) stages: Vec<Stage>,
    /// The scalar registers before a run: the inputs, then constants among the rest.
    pub(super) scalars: Vec<f64>,
    pub(super) columns: Vec<Rc<[Lane]>>,
    pub(super) rankings: Vec<Ranking>,
    pub(super) n_blocks: usize,
    pub(super) n_outputs: usize,
    /// For each scalar output, its place among the outputs and its register.
    pub(super) scalar_outputs: Vec<(usize, usize)>,
    /// Roughly the nanoseconds that one run takes. It depends on no clock, so it can size work.
    pub cost: f64,
}

#[derive(Default)]
pub(super) struct Stage {
    pub steps: Vec<ScalarStep>,
    pub loops: Vec<Loop>,
}

pub(super) enum ScalarStep {
    Apply { op: Op, args: [u32; 3], out: u32 },
    Rank { ranking: usize, value: u32, out: u32 },
}

pub(super) struct Loop {
    pub n_rows: usize,
    pub steps: Vec<RowStep>,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Scalar(usize),
    Column(usize),
    Block(usize),
}

pub(super) enum RowStep {
    Map { kernel: Kernel, args: [Source; 3], out: usize },
    Gather { registers: Vec<usize>, index: Source, out: usize },
    Rank { ranking: usize, value: Source, out: usize },
    Sum { terms: Source, product: Option<(Op, Source)>, out: usize },
    Scatter { terms: Source, index: Source, out: std::ops::Range<usize> },
    Store { rows: Source, offset: usize },
}

impl Tape {
    /// The program that computes `outputs` from `inputs`, which may be any scalar nodes.
    pub fn new(graph: &Graph, inputs: &[Node], outputs: &[Node]) -> Self {
        Builder::new(graph, true).build(inputs, outputs)
    }

    /// The program for a node that depends on data alone, whose values other tapes take as given.
    pub(super) fn of_data(graph: &Graph, node: Node) -> Self {
        Builder::new(graph, false).build(&[], &[node])
    }
}

pub(super) struct Builder<'g> {
    pub graph: &'g Graph,
    folds_data: bool,
    pub tape: Tape,
    /// Where each scalar and each column is. Blocks belong to one loop, and are kept by it.
    pub sources: HashMap<Node, Source>,
    /// The place of each sorted column among the tape's rankings.
    rankings: HashMap<Node, usize>,
}

impl<'g> Builder<'g> {
    fn new(graph: &'g Graph, folds_data: bool) -> Self {
        Self { graph, folds_data, tape: Tape::default(), sources: HashMap::new(), rankings: HashMap::new() }
    }

    fn build(mut self, inputs: &[Node], outputs: &[Node]) -> Tape {
        let graph = self.graph;
        for &input in inputs {
            self.allocate(input, 1);
        }
        let mut stage_of: HashMap<Node, usize> = HashMap::new();
        let mut exits: BTreeMap<(usize, usize), Vec<Exit>> = BTreeMap::new();
        for node in graph.reach(outputs, |node| self.sources.contains_key(&node) || self.is_given(node)) {
            if self.sources.contains_key(&node) {
                continue;
            }
            if self.is_given(node) {
                self.sources.insert(node, Source::Column(self.tape.columns.len()));
                self.tape.columns.push(graph.lanes(node));
                continue;
            }
            let kind = graph.kind(node);
            let mut stage =
                kind.arguments().iter().filter_map(|arg| stage_of.get(arg).copied()).max().unwrap_or(0);
            if let Kind::Sum(vector) | Kind::Scatter { vector, .. } = kind {
                exits.entry((stage, graph.len(vector).unwrap_or(0))).or_default().push(Exit::Reduce(node));
                stage += 1;
            }
            stage_of.insert(node, stage);
            if graph.len(node).is_none() {
                self.add_scalar(node, kind, stage);
            }
        }
        for &output in outputs {
            let offset = self.tape.n_outputs;
            match graph.len(output) {
                None => self.tape.scalar_outputs.push((offset, self.register(output))),
                Some(len) => {
                    let stage = stage_of.get(&output).copied().unwrap_or(0);
                    exits.entry((stage, len)).or_default().push(Exit::Store(output, offset));
                }
            }
            self.tape.n_outputs += graph.len(output).unwrap_or(1);
        }
        for ((stage, n_rows), exits) in exits {
            let row_loop = self.row_loop(&exits, n_rows);
            self.stage(stage).loops.push(row_loop);
        }
        self.tape
    }

    fn is_given(&self, node: Node) -> bool {
        let is_data = self.graph.len(node).is_some() && !self.graph.varies(node);
        is_data && (self.folds_data || self.graph.known_lanes(node).is_some())
    }

    fn stage(&mut self, idx: usize) -> &mut Stage {
        let n_stages = self.tape.stages.len().max(idx + 1);
        self.tape.stages.resize_with(n_stages, Stage::default);
        &mut self.tape.stages[idx]
    }

    fn allocate(&mut self, node: Node, width: usize) -> usize {
        let register = self.tape.scalars.len();
        self.tape.scalars.resize(register + width, 0.0);
        self.sources.insert(node, Source::Scalar(register));
        register
    }

    pub(super) fn register(&self, node: Node) -> usize {
        let (Source::Scalar(idx) | Source::Column(idx) | Source::Block(idx)) = self.sources[&node];
        idx
    }

    pub(super) fn ranking(&mut self, sorted: Node) -> usize {
        *self.rankings.entry(sorted).or_insert_with(|| {
            self.tape
                .rankings
                .push(Ranking::new(self.graph.lanes(sorted), self.graph.len(sorted).unwrap_or(1)));
            self.tape.rankings.len() - 1
        })
    }

    fn add_scalar(&mut self, node: Node, kind: Kind, stage: usize) {
        if let Kind::Slot(sums, slot) = kind {
            self.sources.insert(node, Source::Scalar(self.register(sums) + slot));
            return;
        }
        let out = self.allocate(node, if let Kind::Scatter { width, .. } = kind { width } else { 1 });
        let step = match kind {
            Kind::Constant(bits) => return self.tape.scalars[out] = f64::from_bits(bits),
            Kind::Apply(op, args) => {
                self.tape.cost += 1.0 + 4.0 * row_cost(Kernel::Plain(op)).min(5.0);
                ScalarStep::Apply { op, args: args.map(|arg| self.register(arg) as u32), out: out as u32 }
            }
            Kind::Rank { sorted, value } => {
                self.tape.cost += 20.0;
                ScalarStep::Rank {
                    ranking: self.ranking(sorted),
                    value: self.register(value) as u32,
                    out: out as u32,
                }
            }
            _ => return,
        };
        self.stage(stage).steps.push(step);
    }
}

pub(super) fn row_cost(kernel: Kernel) -> f64 {
    use Op::*;
    match kernel {
        Kernel::Plain(Hold | Positive | Turn | Abs | Add | Sub | Mul | Chain) => 0.25,
        Kernel::Plain(Div | Sqrt | Min | Max | Less | LessEqual | Equal | Where) => 0.6,
        Kernel::MulAdd | Kernel::SubMul => 0.3,
        Kernel::ExpMul | Kernel::ExpSquare | Kernel::Plain(Exp | Log | Log1p | XLogY | Sin | Cos) => 2.0,
        Kernel::Plain(Pow | Erfc | Phi | Sign | Floor) => 5.0,
        Kernel::Plain(GammaLower | GammaUpper | BetaLower) => 150.0,
        Kernel::Plain(_) => 20.0,
    }
}
