//! Runs a tape. The machine owns all the scratch space, so a run allocates nothing.

use super::batch::Batch;
use super::kernels::{self, Bits, Rows};
use super::tape::{Loop, RowStep, ScalarStep, Source};
use super::{Graph, Node, Tape};
use crate::math::Points;
use crate::math::lanes::{self, Lane, WIDTH};
use std::ops::Range;
use std::rc::Rc;

/// A dozen blocks of this many rows fit in the fastest cache.
const BLOCK_ROWS: usize = 256;

pub(super) type Block = Box<[Lane]>;

pub(super) fn block(value: f64) -> Block {
    vec![Lane::splat(value); BLOCK_ROWS / WIDTH].into()
}

#[derive(Clone)]
pub struct Machine {
    tape: Rc<Tape>,
    scalars: Vec<f64>,
    blocks: Vec<Block>,
    spare: Block,
    outputs: Vec<f64>,
    bits: Bits,
    /// Made when first needed.
    batch: Option<Batch>,
}

impl Machine {
    pub fn new(graph: &Graph, inputs: &[Node], outputs: &[Node]) -> Self {
        Self::running(Rc::new(Tape::new(graph, inputs, outputs)))
    }

    pub(super) fn running(tape: Rc<Tape>) -> Self {
        let (blocks, outputs) = (vec![block(0.0); tape.n_blocks], vec![0.0; tape.n_outputs]);
        Self {
            scalars: tape.scalars.clone(),
            blocks,
            spare: block(0.0),
            outputs,
            bits: Bits::Lasting,
            batch: None,
            tape,
        }
    }

    /// With quicker kernels, whose last bits may change from one release to the next.
    pub fn hastened(self) -> Self {
        Self { bits: Bits::Quickest, ..self }
    }

    /// Roughly the nanoseconds that a run takes.
    pub fn cost(&self) -> f64 {
        self.tape.cost
    }

    pub(super) fn into_outputs(self) -> Vec<f64> {
        self.outputs
    }

    /// Sets an input that keeps its value from run to run.
    pub fn set_input(&mut self, idx: usize, value: f64) {
        (self.scalars[idx], self.batch) = (value, None);
    }

    /// The outputs at each point. Their last bits may differ from those that `run` gives.
    pub fn run_each(&mut self, points: &Points) -> Points {
        let mut outputs = Points::zeros(self.tape.n_outputs, points.len());
        for some in points.batches(BLOCK_ROWS) {
            if points.dim() > 0 && Batch::suits(&self.tape, some.len()) {
                let batch = self.batch.get_or_insert_with(|| Batch::new(&self.tape, &self.scalars));
                batch.run(&self.tape, &points[some.clone()], points.dim(), &mut outputs[some]);
            } else {
                some.for_each(|idx| outputs[idx].copy_from_slice(self.run(&points[idx])));
            }
        }
        outputs
    }

    /// The outputs one after another, a vector taking as many places as it has rows. `inputs` may
    /// be fewer than the tape has; the rest keep their values, which begin as zero.
    pub fn run(&mut self, inputs: &[f64]) -> &[f64] {
        let Self { tape, scalars, blocks, spare, outputs, bits, .. } = self;
        scalars[..inputs.len()].copy_from_slice(inputs);
        for stage in &tape.stages {
            for step in &stage.steps {
                match *step {
                    ScalarStep::Apply { op, args: [a, b, c], out } => {
                        scalars[out as usize] =
                            op.apply(scalars[a as usize], scalars[b as usize], scalars[c as usize]);
                    }
                    ScalarStep::Rank { ranking, value, out } => {
                        scalars[out as usize] = tape.rankings[ranking].rank(scalars[value as usize]);
                    }
                }
            }
            for row_loop in &stage.loops {
                run_loop(tape, row_loop, scalars, blocks, spare, outputs, *bits);
            }
        }
        for &(place, register) in &tape.scalar_outputs {
            outputs[place] = scalars[register];
        }
        outputs
    }
}

#[inline(never)]
fn run_loop(
    tape: &Tape,
    row_loop: &Loop,
    scalars: &mut [f64],
    blocks: &mut [Block],
    spare: &mut [Lane],
    outputs: &mut [f64],
    bits: Bits,
) {
    let mut first_row = 0;
    while first_row < row_loop.n_rows {
        let n_rows = BLOCK_ROWS.min(row_loop.n_rows - first_row);
        let n_lanes = n_rows.div_ceil(WIDTH);
        let window = Window { tape, lanes: first_row / WIDTH..first_row / WIDTH + n_lanes };
        for step in &row_loop.steps {
            match *step {
                RowStep::Map { kernel, args: [a, b, c], out } => {
                    let mut block = std::mem::take(&mut blocks[out]);
                    let rows = |source| window.rows(source, scalars, blocks);
                    kernel.run(
                        &mut block[..n_lanes],
                        [rows(a), rows(b), rows(c)],
                        &mut spare[..n_lanes],
                        bits,
                    );
                    blocks[out] = block;
                }
                RowStep::Sum { terms, product, out } => {
                    let product = product.map(|(op, other)| (op, window.vector(other, blocks)));
                    let sum = kernels::sum(n_rows, window.vector(terms, blocks), product);
                    scalars[out] = if first_row == 0 { sum } else { scalars[out] + sum };
                }
                RowStep::Gather { ref registers, index, out } => {
                    window.look_up(index, blocks, out, |position| scalars[registers[position as usize]]);
                }
                RowStep::Rank { ranking, value, out } => {
                    window.look_up(value, blocks, out, |x| tape.rankings[ranking].rank(x))
                }
                RowStep::Scatter { terms, index, ref out } => {
                    let sums = &mut scalars[out.clone()];
                    if first_row == 0 {
                        sums.fill(0.0);
                    }
                    let [terms, index] =
                        [terms, index].map(|source| lanes::flatten(window.vector(source, blocks)));
                    for (term, &position) in terms[..n_rows].iter().zip(index) {
                        sums[position as usize] += term;
                    }
                }
                RowStep::Store { rows, offset } => {
                    let rows = lanes::flatten(window.vector(rows, blocks));
                    outputs[offset + first_row..][..n_rows].copy_from_slice(&rows[..n_rows]);
                }
            }
        }
        first_row += n_rows;
    }
}

/// The block of rows that a loop has reached.
struct Window<'t> {
    tape: &'t Tape,
    lanes: Range<usize>,
}

impl<'t> Window<'t> {
    #[inline(always)]
    fn rows(&self, source: Source, scalars: &[f64], blocks: &'t [Block]) -> Rows<'t> {
        match source {
            Source::Scalar(register) => Rows::Same(scalars[register]),
            _ => Rows::Each(self.vector(source, blocks)),
        }
    }

    #[inline(always)]
    fn vector(&self, source: Source, blocks: &'t [Block]) -> &'t [Lane] {
        match source {
            Source::Column(idx) => &self.tape.columns[idx][self.lanes.clone()],
            Source::Block(idx) => &blocks[idx][..self.lanes.len()],
            Source::Scalar(_) => &[],
        }
    }

    fn look_up(&self, keys: Source, blocks: &mut [Block], out: usize, find: impl Fn(f64) -> f64) {
        let mut block = std::mem::take(&mut blocks[out]);
        let keys = lanes::flatten(self.vector(keys, blocks));
        lanes::flatten_mut(&mut block).iter_mut().zip(keys).for_each(|(value, &key)| *value = find(key));
        blocks[out] = block;
    }
}
