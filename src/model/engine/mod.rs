//! Expressions as a shared graph, their derivatives, and the tape that evaluates them.
//!
//! Follow `sum((y - a * x)^2)`, with columns `x`, `y` and an input `a`. The [`Graph`] holds it as
//! five operations. [`gradient`] sweeps them backwards and adds nodes for the derivative. A [`Tape`]
//! lays out whichever nodes are wanted: scalar steps first, then one loop that passes over the rows
//! in blocks and gathers both sums. A [`Machine`] owns the scratch space and runs it.
//!
//! ```
//! use credence::model::engine::{Graph, Machine, gradient};
//!
//! let graph = Graph::default();
//! let (x, y, a) = (graph.column(&[1.0, 2.0]), graph.column(&[3.0, 5.0]), graph.input());
//! let loss = (y - a * x).square().sum();
//! let mut machine = Machine::new(&graph, &[a.node], &[loss.node, gradient(loss, &[a.node])[0]]);
//! assert_eq!(machine.run(&[2.0]), [2.0, -6.0]);
//! ```

mod batch;
mod derivative;
mod expr;
mod graph;
mod kernels;
mod loops;
mod machine;
mod op;
mod ranking;
mod rows;
mod tape;

pub use derivative::{gradient, tangent};
pub use expr::Expr;
pub use graph::{Graph, Kind, Node};
pub use machine::Machine;
pub use op::Op;
pub use tape::Tape;
