//! Plans one loop of a tape: which operations merge into one pass, and which block holds each result.

use super::kernels::Kernel;
use super::tape::{Builder, Loop, RowStep, Source, row_cost};
use super::{Kind, Node, Op};
use std::collections::HashMap;

/// What leaves a loop.
#[derive(Clone, Copy)]
pub(super) enum Exit {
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
    pub(super) fn row_loop(&mut self, exits: &[Exit], n_rows: usize) -> Loop {
        Loop { n_rows, steps: self.loop_steps(self.plan(exits), n_rows) }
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

    fn row_step(&mut self, step: &Planned, args: &[Source], out: usize) -> RowStep {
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
                RowStep::Rank { ranking: self.ranking(sorted), value: args[1], out }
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
