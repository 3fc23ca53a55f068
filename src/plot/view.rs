//! Which part of a chart is shown: automatic ranges, and the reader's zoom and choice of log scales.

use super::figure::{Axis, Chart, Layer, Mark, Panel};
use super::scale::Scale;

const EVERYWHERE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
const NOWHERE: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

/// Passes some of a layer's values to a function.
type Visit = fn(&Layer, &mut dyn FnMut(f64));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisId {
    X,
    /// The y axis of the panel with this index.
    Y(usize),
    /// The quantity with this index in a corner plot.
    Quantity(usize),
}

/// What a reader has changed. It is kept apart from the chart, which is large and is replaced as a fit runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    zooms: Vec<(AxisId, (f64, f64))>,
    toggled: Vec<AxisId>,
}

impl View {
    /// Shows the values between two pixels, unless floats could no longer tell them apart.
    pub fn zoom(&mut self, id: AxisId, scale: &Scale, from: f64, to: f64) {
        let (a, b) = (scale.value(from), scale.value(to));
        if (a - b).abs() > 64.0 * f64::EPSILON * a.abs() {
            self.show(id, (a.min(b), a.max(b)));
        }
    }

    pub fn show(&mut self, id: AxisId, range: (f64, f64)) {
        self.zooms.retain(|zoom| zoom.0 != id);
        self.zooms.push((id, range));
    }

    /// Slides a zoom along x back within these bounds, and ends one that is as wide as they are.
    pub fn confine(&mut self, (least, most): (f64, f64)) {
        let Some((from, to)) = self.zoom_of(AxisId::X) else { return };
        let shift = (least - from).max(0.0) + (most - to).min(0.0);
        match to - from < most - least {
            true => self.show(AxisId::X, (from + shift, to + shift)),
            false => self.zooms.retain(|zoom| zoom.0 != AxisId::X),
        }
    }

    pub fn is_zoomed(&self) -> bool {
        !self.zooms.is_empty()
    }

    /// The range that an axis is zoomed to.
    pub fn zoom_of(&self, id: AxisId) -> Option<(f64, f64)> {
        self.zooms.iter().find(|zoom| zoom.0 == id).map(|zoom| zoom.1)
    }

    pub fn reset_zoom(&mut self) {
        self.zooms.clear();
    }

    /// Switches between linear and log. The zoom goes, since it may reach below zero.
    pub fn toggle_log(&mut self, id: AxisId) {
        self.zooms.retain(|zoom| zoom.0 != id);
        match self.toggled.iter().position(|other| *other == id) {
            Some(idx) => drop(self.toggled.remove(idx)),
            None => self.toggled.push(id),
        }
    }

    pub fn is_log(&self, id: AxisId, axis: &Axis) -> bool {
        axis.is_log != self.toggled.contains(&id)
    }

    pub(super) fn x_scale(&self, chart: &Chart) -> Scale {
        let layers =
            || chart.panels.iter().flat_map(|panel| &panel.layers).filter(|layer| layer.affects_range);
        // Curves and bars may run from edge to edge, but a point on the border would be half hidden.
        let has_points =
            layers().any(|layer| matches!(layer.mark, Mark::Points { .. } | Mark::VerticalRule(_)));
        self.scale(AxisId::X, &chart.x, &|is_log| {
            let range = extremes(is_log, |see| layers().for_each(|layer| visit_x(layer, see)));
            Scale::new(range, is_log, if has_points { 0.02 } else { 0.0 })
        })
    }

    /// An automatic range fits what lies within the range of x.
    pub(super) fn y_scale(&self, idx: usize, panel: &Panel, x: &Scale) -> Scale {
        let layers = || panel.layers.iter().filter(|layer| layer.affects_range);
        self.scale(AxisId::Y(idx), &panel.y, &|is_log| {
            let range = extremes(is_log, |see| {
                for layer in layers() {
                    visit_y(layer, x.range, see);
                    visit_reach(layer, x.range, is_log, see);
                }
            });
            let scale = Scale::new(range, is_log, 0.06);
            let stands_on_zero =
                range.0 == 0.0 && layers().any(|layer| matches!(layer.mark, Mark::Histogram { .. }));
            if stands_on_zero { Scale::new((0.0, scale.range.1), is_log, 0.0) } else { scale }
        })
    }

    pub(super) fn scale(&self, id: AxisId, axis: &Axis, automatic: &dyn Fn(bool) -> Scale) -> Scale {
        let is_log = self.is_log(id, axis);
        let is_usable =
            |&(low, high): &(f64, f64)| low < high && (high - low).is_finite() && (low > 0.0 || !is_log);
        match self.zoom_of(id).or(axis.range).filter(is_usable) {
            Some(range) => Scale::new(range, is_log, 0.0),
            None => automatic(is_log),
        }
    }
}

impl Chart {
    /// The axes that may be switched: those that are log already, and those whose values are all positive.
    /// Empty bins and the lower ends of error bars and bands do not count, as they just run off the bottom.
    pub fn log_axes(&self) -> Vec<(AxisId, &Axis)> {
        let allows = |axis: &Axis, panels: &[Panel], visit: Visit| {
            let layers = panels.iter().flat_map(|panel| &panel.layers).filter(|layer| layer.affects_range);
            let (low, high) = extremes(false, |see| layers.for_each(|layer| visit(layer, see)));
            axis.is_log || 0.0 < low && low <= high
        };
        let x = allows(&self.x, &self.panels, visit_x).then_some((AxisId::X, &self.x));
        let ys = self.panels.iter().enumerate().filter(|(_, panel)| {
            allows(&panel.y, std::slice::from_ref(panel), |layer, see| visit_y(layer, EVERYWHERE, see))
        });
        x.into_iter().chain(ys.map(|(idx, panel)| (AxisId::Y(idx), &panel.y))).collect()
    }
}

/// The least and the greatest of the visited values that have a place on the scale.
fn extremes(is_log: bool, visit: impl FnOnce(&mut dyn FnMut(f64))) -> (f64, f64) {
    let mut range = NOWHERE;
    visit(&mut |value| {
        if value.is_finite() && (value > 0.0 || !is_log) {
            range = (range.0.min(value), range.1.max(value));
        }
    });
    range
}

fn visit_x(layer: &Layer, see: &mut dyn FnMut(f64)) {
    match &layer.mark {
        Mark::Points { x, .. }
        | Mark::Rings { x, .. }
        | Mark::Spans { x, .. }
        | Mark::Line { x, .. }
        | Mark::Bundle { x, .. }
        | Mark::Band { x, .. }
        | Mark::Histogram { edges: x, .. } => x.iter().copied().for_each(see),
        Mark::VerticalRule(x) => see(*x),
        Mark::Heat(heat) => <[f64; 2]>::from(heat.x).into_iter().for_each(see),
        Mark::HorizontalRule(_) | Mark::Window(..) | Mark::Marker(..) => {}
        Mark::Stretches(_) | Mark::Labels { .. } => {}
    }
}

/// Visits the heights that must be seen, over a window of x.
fn visit_y(layer: &Layer, window: (f64, f64), see: &mut dyn FnMut(f64)) {
    match &layer.mark {
        Mark::Points { x, y, .. } | Mark::Rings { x, y } | Mark::Spans { x, y, .. } => {
            within(x, y, window).for_each(|(_, y)| see(y))
        }
        Mark::Line { x, y } | Mark::Band { x, high: y, .. } => crossing(x, y, window).for_each(see),
        Mark::Bundle { x, ys } => ys.iter().flat_map(|y| crossing(x, y, window)).for_each(see),
        Mark::Histogram { edges, heights, .. } => {
            let bins = edges.windows(2).zip(heights).filter(|(bin, _)| overlaps(bin[0], bin[1], window));
            bins.map(|(_, height)| *height).filter(|height| *height != 0.0).for_each(see);
        }
        Mark::HorizontalRule(y) => see(*y),
        Mark::Heat(heat) => <[f64; 2]>::from(heat.y).into_iter().for_each(see),
        Mark::VerticalRule(_) | Mark::Window(..) | Mark::Marker(..) => {}
        Mark::Stretches(_) | Mark::Labels { .. } => {}
    }
}

/// Visits the ends of error bars, the bottoms of bands and the feet of bars. On a log scale, one that
/// comes close to zero would squash everything else, so it counts only down to a tenth of its value.
fn visit_reach(layer: &Layer, window: (f64, f64), is_log: bool, see: &mut dyn FnMut(f64)) {
    let limit = |low: f64, value: f64| if is_log && low < 0.1 * value { 0.1 * value } else { low };
    match &layer.mark {
        Mark::Points { x, y, errors: Some(errors) } => {
            for (y, error) in within(x, y, window).filter_map(|(idx, y)| Some((y, errors.get(idx)?))) {
                see(y + error);
                see(limit(y - error, y));
            }
        }
        Mark::Band { x, low, high } => {
            within(x, low, window).filter_map(|(idx, low)| Some(limit(low, *high.get(idx)?))).for_each(see);
        }
        Mark::Histogram { .. } => see(0.0),
        _ => {}
    }
}

fn within(x: &[f64], y: &[f64], window: (f64, f64)) -> impl Iterator<Item = (usize, f64)> {
    let points = x.iter().zip(y).enumerate();
    points.filter(move |(_, (x, _))| overlaps(**x, **x, window)).map(|(idx, (_, y))| (idx, *y))
}

/// The heights of a line's points in the window, and of those just outside that it runs to.
fn crossing(x: &[f64], y: &[f64], window: (f64, f64)) -> impl Iterator<Item = f64> {
    let segments = x.windows(2).zip(y.windows(2)).filter(move |(x, _)| overlaps(x[0], x[1], window));
    segments.flat_map(|(_, y)| [y[0], y[1]])
}

fn overlaps(a: f64, b: f64, (low, high): (f64, f64)) -> bool {
    (a >= low || b >= low) && (a <= high || b <= high)
}
