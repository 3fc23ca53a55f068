//! Lays out part of a graph as a flat program.
//!
//! The program is a list of stages. A stage runs scalar steps, then a loop for each length of vector.
//! A loop takes a block of rows through all its steps while they are in cache, and only sums and
//! outputs leave it. A scalar that needs a sum waits for the next stage.

use super::kernels::Kernel;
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
    Rank { sorted: Sorted, value: u32, out: u32 },
}

#[derive(Clone, Copy)]
pub(super) struct Sorted {
    pub column: usize,
    pub len: usize,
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
    Rank { sorted: Sorted, value: Source, out: usize },
    Sum { terms: Source, product: Option<(Op, Source)>, out: usize },
    Scatter { terms: Source, index: Source, out: std::ops::Range<usize> },
    Store { rows: Source, offset: usize },
}

impl Tape {
    /// The program that computes `outputs` from `inputs`, which may be any scalar nodes.
    pub fn new(graph: &Graph, inputs: &[Node], outputs: &[Node]) -> Self {
        Builder { graph, folds_data: true, tape: Self::default(), sources: HashMap::new() }
            .build(inputs, outputs)
    }

    /// The program for a node that depends on data alone, whose values other tapes take as given.
    pub(super) fn of_data(graph: &Graph, node: Node) -> Self {
        Builder { graph, folds_data: false, tape: Self::default(), sources: HashMap::new() }
            .build(&[], &[node])
    }
}

struct Builder<'g> {
    graph: &'g Graph,
    folds_data: bool,
    tape: Tape,
    /// Where each scalar and each column is. Blocks belong to one loop, and are kept by it.
    sources: HashMap<Node, Source>,
}

/// What leaves a loop.
#[derive(Clone, Copy)]
enum Exit {
    Reduce(Node),
    Store(Node, usize),
}

/// A step of a loop, before blocks are assigned.
struct Planned {
    what: Result<Node, Exit>,
    kernel: Option<Kernel>,
    args: Vec<Node>,
}

impl Builder<'_> {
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
            let steps = self.loop_steps(self.plan(&exits), n_rows);
            self.stage(stage).loops.push(Loop { n_rows, steps });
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

    fn register(&self, node: Node) -> usize {
        let (Source::Scalar(idx) | Source::Column(idx) | Source::Block(idx)) = self.sources[&node];
        idx
    }

    fn sorted(&self, column: Node) -> Sorted {
        Sorted { column: self.register(column), len: self.graph.len(column).unwrap_or(0) }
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
                    sorted: self.sorted(sorted),
                    value: self.register(value) as u32,
                    out: out as u32,
                }
            }
            _ => return,
        };
        self.stage(stage).steps.push(step);
    }

    /// The steps that lead to these exits, with values that are used once merged into their user.
    fn plan(&self, exits: &[Exit]) -> Vec<Planned> {
        let graph = self.graph;
        let exit_args = |exit: &Exit| match *exit {
            Exit::Reduce(node) => graph.kind(node).arguments(),
            Exit::Store(node, _) => vec![node],
        };
        let roots: Vec<Node> = exits.iter().flat_map(exit_args).collect();
        let mut body = graph.reach(&roots, |node| self.sources.contains_key(&node));
        body.retain(|node| !self.sources.contains_key(node));

        let mut n_uses: HashMap<Node, usize> = body.iter().map(|&node| (node, 0)).collect();
        for arg in body.iter().flat_map(|&node| graph.kind(node).arguments()).chain(roots) {
            n_uses.entry(arg).and_modify(|count| *count += 1);
        }
        let only_use = |node: Node, op: Op| match graph.kind(node) {
            Kind::Apply(found, [a, b, _]) if found == op && n_uses.get(&node) == Some(&1) => Some((a, b)),
            _ => None,
        };

        let mut plan: Vec<Planned> = (body.iter())
            .map(|&node| {
                let kind = graph.kind(node);
                let (kernel, args) = match kind {
                    Kind::Apply(op, args) => fuse(op, args, only_use),
                    _ => return Planned { what: Ok(node), kernel: None, args: kind.arguments() },
                };
                Planned { what: Ok(node), kernel: Some(kernel), args: args.to_vec() }
            })
            .collect();
        plan.extend(exits.iter().map(|exit| {
            let args = exit_args(exit);
            let is_sum = matches!(*exit, Exit::Reduce(node) if matches!(graph.kind(node), Kind::Sum(_)));
            let dot = [Op::Mul, Op::Chain].into_iter().find_map(|op| Some((op, only_use(args[0], op)?)));
            match dot.filter(|&(_, (a, b))| is_sum && graph.len(a).and(graph.len(b)).is_some()) {
                Some((op, (a, b))) => {
                    Planned { what: Err(*exit), kernel: Some(Kernel::Plain(op)), args: vec![a, b] }
                }
                None => Planned { what: Err(*exit), kernel: None, args },
            }
        }));
        // An exit follows its last argument at once, so that the block is soon free again.
        plan.sort_by_key(|step| {
            step.what.map_or_else(|_| (step.args.iter().copied().max(), 1), |node| (Some(node), 0))
        });
        plan
    }

    fn loop_steps(&mut self, mut plan: Vec<Planned>, n_rows: usize) -> Vec<RowStep> {
        let mut last_use: HashMap<Node, usize> = HashMap::new();
        for (idx, step) in plan.iter_mut().enumerate().rev() {
            if step.what.is_ok_and(|node| !last_use.contains_key(&node)) {
                step.args.clear();
            }
            for &arg in &step.args {
                last_use.entry(arg).or_insert(idx);
            }
        }
        let (mut blocks, mut free, mut n_blocks) = (HashMap::new(), Vec::new(), 0);
        let mut steps = Vec::new();
        for (idx, step) in plan.iter().enumerate().filter(|(_, step)| !step.args.is_empty()) {
            let find =
                |arg: &Node| blocks.get(arg).map_or_else(|| self.sources[arg], |&block| Source::Block(block));
            let args: Vec<Source> = step.args.iter().map(find).collect();
            let mut out = 0;
            if let Ok(node) = step.what {
                out = free.pop().unwrap_or(n_blocks);
                n_blocks = n_blocks.max(out + 1);
                blocks.insert(node, out);
            }
            free.extend(
                step.args.iter().filter(|arg| last_use[arg] == idx).filter_map(|arg| blocks.remove(arg)),
            );
            self.tape.cost += 8.0 + n_rows as f64 * step.kernel.map_or(0.5, row_cost);
            steps.push(self.row_step(step, &args, out));
        }
        self.tape.n_blocks = self.tape.n_blocks.max(n_blocks);
        steps
    }

    fn row_step(&self, step: &Planned, args: &[Source], out: usize) -> RowStep {
        let node = match step.what {
            Err(Exit::Store(_, offset)) => return RowStep::Store { rows: args[0], offset },
            Err(Exit::Reduce(node)) | Ok(node) => node,
        };
        match (self.graph.kind(node), step.kernel) {
            (Kind::Sum(_), Some(Kernel::Plain(op))) => {
                RowStep::Sum { terms: args[0], product: Some((op, args[1])), out: self.register(node) }
            }
            (_, Some(kernel)) => RowStep::Map { kernel, args: [args[0], args[1], args[2]], out },
            (Kind::Scatter { width, .. }, _) => {
                let first = self.register(node);
                RowStep::Scatter { terms: args[0], index: args[1], out: first..first + width }
            }
            (Kind::Gather { items, .. }, _) => {
                let registers = items.iter().map(|&item| self.register(item)).collect();
                RowStep::Gather { registers, index: args[items.len()], out }
            }
            (Kind::Rank { sorted, .. }, _) => {
                RowStep::Rank { sorted: self.sorted(sorted), value: args[1], out }
            }
            _ => RowStep::Sum { terms: args[0], product: None, out: self.register(node) },
        }
    }
}

/// `only_use` gives the arguments of a node if it is that operation and nothing else needs it.
fn fuse(op: Op, args: [Node; 3], only_use: impl Fn(Node, Op) -> Option<(Node, Node)>) -> (Kernel, [Node; 3]) {
    let [a, b, _] = args;
    let either = |inner: Op| {
        [(b, a), (a, b)]
            .into_iter()
            .find_map(|(merged, other)| only_use(merged, inner).map(|(x, y)| [x, y, other]))
    };
    let fused = match op {
        Op::Add => either(Op::Mul).map(|args| (Kernel::MulAdd, args)),
        Op::Mul => either(Op::Sub).map(|args| (Kernel::SubMul, args)),
        Op::Exp => only_use(a, Op::Mul).map(|(factor, rest)| match only_use(rest, Op::Mul) {
            Some((x, y)) if x == y => (Kernel::ExpSquare, [factor, x, x]),
            _ => (Kernel::ExpMul, [factor, rest, rest]),
        }),
        _ => None,
    };
    fused.unwrap_or((Kernel::Plain(op), args))
}

fn row_cost(kernel: Kernel) -> f64 {
    use Op::*;
    match kernel {
        Kernel::Plain(Hold | Positive | Turn | Abs | Add | Sub | Mul | Chain) => 0.25,
        Kernel::Plain(Div | Sqrt | Min | Max | Less | LessEqual | Equal | Where) => 0.6,
        Kernel::MulAdd | Kernel::SubMul => 0.3,
        Kernel::ExpMul | Kernel::ExpSquare | Kernel::Plain(Exp | Log | Log1p | XLogY | Sin | Cos) => 2.0,
        Kernel::Plain(Pow | Sign | Floor) => 5.0,
        Kernel::Plain(GammaLower | GammaUpper | BetaLower) => 150.0,
        Kernel::Plain(_) => 20.0,
    }
}
