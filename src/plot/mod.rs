//! Each figure once, over any plotters backend.
//!
//! A [`Figure`] is a plain value. Laying it out gives a [`Scene`], a list of shapes that any backend can
//! paint. Only that last step is generic, which keeps the page small.

mod axes;
mod chart;
mod clip;
mod corner;
pub mod diagnostics;
pub mod document;
pub mod evidence;
mod figure;
pub mod film;
pub mod fit;
pub mod graphs;
mod handle;
mod heat;
mod labels;
pub mod landscape;
mod layers;
mod legend;
mod paint;
mod pick;
mod points;
pub mod posterior;
pub mod report;
mod scale;
mod scene;
mod sheet;
pub mod spectrum;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod ticks;
mod view;

pub use figure::{Axis, Chart, Cloud, CornerAxis, CornerPlot, Figure, Gaussian, Layer, Mark, Panel, Rows};
pub use handle::Handle;
pub use heat::Heat;
pub use pick::{Pick, RowId};
pub use scale::{Frame, Scale};
pub use scene::Scene;
pub use sheet::Sheet;
pub use theme::{NEUTRAL, Theme};
pub use view::{AxisId, View};
