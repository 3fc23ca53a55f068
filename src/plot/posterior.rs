//! The corner plot of a finished fit.

use super::{CornerPlot, Figure};
use crate::project::Report;

/// There is none for a method that draws nothing.
pub fn corner(report: &Report) -> Option<Figure> {
    let corner = report.gallery.as_ref()?.corner.clone();
    let titles = report.findings.shown.iter().map(|shown| format!("{} = {}", shown.name, shown.rounded()));
    Some(Figure::Corner(CornerPlot { corner, titles: titles.collect(), ..CornerPlot::default() }))
}
