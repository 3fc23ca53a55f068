//! The draws of two quantities, as points.

use super::{POSTERIOR, Posterior};
use crate::plot::fit::TRUTH;
use crate::plot::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};

const N_POINTS: usize = 1000;

impl Posterior {
    /// Draws from the prior alone get axes that span it, so that one prior can be compared with the next.
    pub fn scatter(&self, names: [&str; 2]) -> Option<Figure> {
        let positions = [self.position(names[0])?, self.position(names[1])?];
        let sets = self.draws.select(0..self.draws.len().min(N_POINTS));
        let [x, y]: [Vec<f64>; 2] =
            self.columns(&sets, &positions).try_into().ok().filter(|_| !sets.is_empty())?;
        let mut layers = vec![Layer::new(Mark::Points { x, y, errors: None }, POSTERIOR).label(self.noun())];
        let truths = self.truths();
        if let [Some(x), Some(y)] = positions.map(|idx| truths[idx]) {
            layers.push(Layer::new(Mark::VerticalRule(x), NEUTRAL).label(TRUTH));
            layers.push(Layer::new(Mark::HorizontalRule(y), NEUTRAL));
        }
        let [x, y] = [0, 1].map(|axis| Axis {
            range: self.span(positions[axis]),
            ..Axis::new(&self.model.label(names[axis]))
        });
        Some(Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers).weight(1.2)] }))
    }
}
