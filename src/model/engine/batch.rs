//! Runs a tape at many points at once. Each scalar becomes a block with a number for each point, and a loop
//! takes its rows one at a time. Where rows are few, this fills the kernels that one point would leave idle.

use super::Tape;
use super::kernels::{self, Bits, Kernel, Rows};
use super::machine::{Block, block};
use super::tape::{Loop, RowStep, ScalarStep, Source};
use crate::math::lanes::{self, Lane, WIDTH};

/// With more scalars than this, the blocks would not stay in cache.
const MAX_SCALARS: usize = 600;

#[derive(Clone)]
pub(super) struct Batch {
    /// One for each scalar register, then the loops' own.
    blocks: Vec<Block>,
    spare: Block,
    n_scalars: usize,
    n_lanes: usize,
}

impl Batch {
    /// Whether it is the quicker way to take this many points. Each step of each row has a fixed cost to share.
    pub fn suits(tape: &Tape, n_points: usize) -> bool {
        let loops = || tape.stages.iter().flat_map(|stage| &stage.loops);
        let only_sums = |step: &RowStep| !matches!(step, RowStep::Scatter { .. } | RowStep::Store { .. });
        n_points >= 2 * WIDTH
            && tape.scalars.len() <= MAX_SCALARS
            && loops().all(|row_loop| row_loop.n_rows <= 2 * n_points && row_loop.steps.iter().all(only_sums))
    }

    /// Every point starts with these values in its registers.
    pub fn new(tape: &Tape, scalars: &[f64]) -> Self {
        let blocks = scalars.iter().copied().chain(vec![0.0; tape.n_blocks]).map(block).collect();
        Self { blocks, spare: block(0.0), n_scalars: scalars.len(), n_lanes: 0 }
    }

    /// A block of points at most lie end to end, with `dim` inputs each. Their outputs are written likewise.
    pub fn run(&mut self, tape: &Tape, points: &[f64], dim: usize, outputs: &mut [f64]) {
        let n_points = points.len() / dim;
        self.n_lanes = n_points.div_ceil(WIDTH);
        for (axis, block) in self.blocks[..dim].iter_mut().enumerate() {
            for (idx, x) in lanes::flatten_mut(&mut block[..self.n_lanes]).iter_mut().enumerate() {
                *x = points[idx.min(n_points - 1) * dim + axis];
            }
        }
        for stage in &tape.stages {
            for step in &stage.steps {
                match *step {
                    ScalarStep::Apply { op, args, out } => {
                        let args = args.map(|register| Source::Scalar(register as usize));
                        self.apply(tape, Kernel::Plain(op), args, 0, out as usize);
                    }
                    ScalarStep::Rank { ranking, value, out } => self.write(out as usize, |batch, out, _| {
                        tape.rankings[ranking].rank_each(out, &batch.blocks[value as usize]);
                    }),
                }
            }
            stage.loops.iter().for_each(|row_loop| self.run_loop(tape, row_loop));
        }
        for &(place, register) in &tape.scalar_outputs {
            let places = outputs[place..].iter_mut().step_by(tape.n_outputs);
            places.zip(lanes::flatten(&self.blocks[register])).for_each(|(out, &value)| *out = value);
        }
    }

    #[inline(never)]
    fn run_loop(&mut self, tape: &Tape, row_loop: &Loop) {
        for (row, step) in
            (0..row_loop.n_rows).flat_map(|row| row_loop.steps.iter().map(move |step| (row, step)))
        {
            match *step {
                RowStep::Map { kernel, args, out } => {
                    self.apply(tape, kernel, args, row, self.n_scalars + out)
                }
                RowStep::Sum { terms, product, out } => self.write(out, |batch, totals, _| {
                    if row == 0 {
                        totals.fill(Lane::ZERO);
                    }
                    let product = product.map(|(op, other)| (op, batch.rows(tape, other, row)));
                    kernels::accumulate(totals, batch.rows(tape, terms, row), product);
                }),
                RowStep::Gather { ref registers, index, out } => {
                    self.write(self.n_scalars + out, |batch, out, _| {
                        let position = batch.rows(tape, index, row).lane(0).to_array()[0];
                        out.copy_from_slice(&batch.blocks[registers[position as usize]][..out.len()]);
                    })
                }
                RowStep::Rank { ranking, value, out } => {
                    self.write(self.n_scalars + out, |batch, out, values| {
                        batch.rows(tape, value, row).copy_to(values);
                        tape.rankings[ranking].rank_each(out, values);
                    })
                }
                RowStep::Scatter { .. } | RowStep::Store { .. } => unreachable!("no batch suits such a tape"),
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, tape: &Tape, kernel: Kernel, [a, b, c]: [Source; 3], row: usize, out: usize) {
        self.write(out, |batch, out, spare| {
            kernel.run(
                out,
                [batch.rows(tape, a, row), batch.rows(tape, b, row), batch.rows(tape, c, row)],
                spare,
                Bits::Quickest,
            );
        });
    }

    /// Lends one block and the spare one, while the rest can still be read.
    #[inline(always)]
    fn write(&mut self, out: usize, fill: impl FnOnce(&Self, &mut [Lane], &mut [Lane])) {
        let (mut block, mut spare) = (std::mem::take(&mut self.blocks[out]), std::mem::take(&mut self.spare));
        fill(self, &mut block[..self.n_lanes], &mut spare[..self.n_lanes]);
        (self.blocks[out], self.spare) = (block, spare);
    }

    #[inline(always)]
    fn rows(&self, tape: &Tape, source: Source, row: usize) -> Rows<'_> {
        match source {
            Source::Scalar(register) => Rows::Each(&self.blocks[register][..self.n_lanes]),
            Source::Block(idx) => Rows::Each(&self.blocks[self.n_scalars + idx][..self.n_lanes]),
            Source::Column(idx) => Rows::Same(lanes::flatten(&tape.columns[idx])[row]),
        }
    }
}
