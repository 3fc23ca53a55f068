//! The layout of a corner plot: marginals on the diagonal, and each pair below it.

use std::f64::consts::TAU;

use plotters::style::text_anchor::HPos;

use super::axes::{self, Ruler};
use super::clip::Point;
use super::figure::{CornerPlot, Gaussian};
use super::layers;
use super::legend::{self, Entry, Swatch};
use super::scale::{Frame, Scale};
use super::scene::{Lettering, Scene};
use super::text::{self, LEADING};
use super::theme::NEUTRAL;
use super::ticks::Room;
use crate::analysis::corner::{Pair, Quantity};
use crate::analysis::density::PROBABILITIES;

const POSTERIOR: usize = 0;
const GAUSSIAN: usize = 1;
const REGION_OPACITY: [f64; 2] = [0.5, 0.24];

const GAP: f64 = 5.0;
const MIN_CELL: f64 = 52.0;
const MAX_CELL: f64 = 250.0;

pub fn draw(scene: &mut Scene, plot: &CornerPlot) {
    let quantities = &plot.corner.quantities;
    if quantities.is_empty() {
        scene.height = 60.0;
        let style = Lettering::level(13.0, HPos::Center);
        return scene.text("No quantity varies.", (scene.width / 2.0, 30.0), style, scene.theme.muted());
    }
    let n_cells = quantities.len() as f64;
    // The margins depend on the ticks, and those on the size of a cell, so this tries sizes in turn.
    let mut grid = Grid::new(plot, (scene.width / n_cells).floor().clamp(MIN_CELL, MAX_CELL));
    while grid.width() > scene.width && grid.cell > MIN_CELL {
        let excess = ((grid.width() - scene.width) / n_cells).ceil();
        grid = Grid::new(plot, (grid.cell - excess).max(MIN_CELL));
    }
    scene.width = scene.width.max(grid.width());
    let ((x_label_depth, below), (y_label_depth, beside)) =
        (axes::depths(&grid.across), axes::depths(&grid.up[1..]));
    let left = beside.max(4.0) + ((scene.width - grid.width()) / 2.0).floor();
    let n_title_lines = grid.title(plot, 0).len() as f64;
    let top = (draw_legend(scene, plot, left) + n_title_lines * LEADING * grid.font_size + 10.0).ceil();
    let frame = |column: usize, row: usize| {
        let (x, y) = (left + column as f64 * (grid.cell + GAP), top + row as f64 * (grid.cell + GAP));
        Frame {
            x: grid.scales[column].across(x, x + grid.cell),
            y: grid.scales[row].across(y + grid.cell, y),
            x_label: quantities[column].name.clone(),
            y_label: (column != row).then(|| quantities[row].name.clone()),
        }
    };

    for (idx, quantity) in quantities.iter().enumerate() {
        let frame = frame(idx, idx);
        draw_marginal(scene, &frame, plot, quantity);
        draw_title(scene, &frame, &grid.title(plot, idx), grid.font_size);
        scene.frames.push(frame);
    }
    for pair in &plot.corner.pairs {
        let frame = frame(pair.x, pair.y);
        draw_pair(scene, &frame, plot, pair);
        scene.frames.push(frame);
    }
    for idx in 0..quantities.len() {
        grid.across[idx].draw_below(scene, &frame(idx, quantities.len() - 1), x_label_depth);
        if idx > 0 {
            grid.up[idx].draw_beside(scene, &frame(0, idx), y_label_depth);
        }
    }
    scene.height = top + n_cells * (grid.cell + GAP) - GAP + below;
}

/// What depends on the size of a cell, for each quantity.
struct Grid {
    cell: f64,
    font_size: f64,
    scales: Vec<Scale>,
    across: Vec<Ruler>,
    up: Vec<Ruler>,
    right_margin: f64,
}

impl Grid {
    fn new(plot: &CornerPlot, cell: f64) -> Self {
        let quantities = &plot.corner.quantities;
        let font_size = (8.5 + cell / 50.0).round().min(12.0);
        let scales: Vec<Scale> =
            quantities.iter().map(|quantity| scale(plot, quantity).across(0.0, cell)).collect();
        let rulers = |is_lengthwise: bool| {
            let spacing = if is_lengthwise { 44.0 } else { (cell / 4.0).min(40.0) };
            let room = Room { font_size, is_lengthwise, spacing, overhang: GAP / 2.0 - 1.0 };
            quantities
                .iter()
                .zip(&scales)
                .map(|(quantity, scale)| Ruler::new(&quantity.name, scale, room))
                .collect()
        };
        let (across, up) = (rulers(cell >= 140.0), rulers(false));
        let mut grid = Self { cell, font_size, scales, across, up, right_margin: 0.0 };
        let last_title = grid.title(plot, quantities.len() - 1);
        let widest = last_title.iter().map(|line| text::width(line, font_size)).fold(0.0, f64::max);
        grid.right_margin = (widest - cell).clamp(0.0, 60.0).ceil() + 4.0;
        grid
    }

    fn width(&self) -> f64 {
        let cells = self.scales.len() as f64 * (self.cell + GAP) - GAP;
        axes::depths(&self.up[1..]).1.max(4.0) + cells + self.right_margin
    }

    /// The lines of a title. If any title is wider than a cell, all break at their equals signs.
    fn title<'a>(&self, plot: &'a CornerPlot, idx: usize) -> Vec<&'a str> {
        let whole =
            |quantity: &'a Quantity| plot.titles.get(quantity.column).unwrap_or(&quantity.name).as_str();
        let quantities = &plot.corner.quantities;
        let all_fit =
            quantities.iter().all(|quantity| text::width(whole(quantity), self.font_size) <= self.cell);
        whole(&quantities[idx]).splitn(if all_fit { 1 } else { 2 }, " = ").collect()
    }
}

/// The marginal's range, widened to show a true value that the posterior has missed, unless by very far.
fn scale(plot: &CornerPlot, quantity: &Quantity) -> Scale {
    let (low, high) = quantity.marginal.range;
    let width = high - low;
    let range = match truth(plot, quantity) {
        Some(truth) if truth < low && truth > low - 3.0 * width => (truth - 0.08 * width, high),
        Some(truth) if truth > high && truth < high + 3.0 * width => (low, truth + 0.08 * width),
        _ => (low, high),
    };
    Scale::new(range, false, 0.0)
}

fn truth(plot: &CornerPlot, quantity: &Quantity) -> Option<f64> {
    plot.truths.get(quantity.column).copied().flatten()
}

fn draw_legend(scene: &mut Scene, plot: &CornerPlot, left: f64) -> f64 {
    let entry =
        |label, swatch, colour, opacity| Entry { label, swatch, colour: scene.theme.colour(colour, opacity) };
    let labels = PROBABILITIES.map(|probability| format!("{:.0}% probability", 100.0 * probability));
    let [inner, outer] = REGION_OPACITY;
    let mut entries = Vec::new();
    if !plot.corner.pairs.is_empty() {
        entries.push(entry(labels[0].as_str(), Swatch::Area, POSTERIOR, inner + outer - inner * outer));
        entries.push(entry(labels[1].as_str(), Swatch::Area, POSTERIOR, outer));
    }
    if let Some(gaussian) = &plot.gaussian {
        entries.push(entry(&gaussian.label, Swatch::Line, GAUSSIAN, 1.0));
    }
    if plot.corner.quantities.iter().any(|quantity| truth(plot, quantity).is_some()) {
        entries.push(entry("True value", Swatch::Line, NEUTRAL, 0.7));
    }
    legend::draw(scene, &entries, left)
}

/// A title too wide for its cell runs on into the empty triangle to its right.
fn draw_title(scene: &mut Scene, frame: &Frame, lines: &[&str], font_size: f64) {
    let (left, right) = frame.x.span();
    let fits = lines.iter().all(|line| text::width(line, font_size) <= right - left);
    let (x, align) = if fits { (left.midpoint(right), HPos::Center) } else { (left, HPos::Left) };
    for (idx, line) in lines.iter().rev().enumerate() {
        let (line, size) = text::fit(line, font_size, scene.width - left);
        let y = frame.y.span().0 - 2.0 - (idx as f64 + 0.5) * LEADING * font_size;
        scene.text(&line, (x, y), Lettering::level(size, align), scene.theme.text());
    }
}

fn draw_marginal(scene: &mut Scene, frame: &Frame, plot: &CornerPlot, quantity: &Quantity) {
    let (theme, marginal) = (scene.theme, &quantity.marginal);
    let peak = marginal.density.iter().copied().fold(0.0, f64::max);
    let normal = plot.gaussian.as_ref().and_then(|gaussian| gaussian.moments(quantity.column));
    let normal_peak = normal.map_or(0.0, |(_, sd)| 1.0 / (sd * TAU.sqrt()));
    let ceiling = 1.1 * peak.max(normal_peak.min(2.0 * peak));
    let frame = &Frame { y: Scale { range: (0.0, ceiling), ..frame.y }, ..frame.clone() };

    // Pixels are spaced evenly here, as the grid's own values may be too close for floats to tell apart.
    let (from, to) = (frame.x.pixel(marginal.range.0), frame.x.pixel(marginal.range.1));
    let step = (to - from) / (marginal.density.len() as f64 - 1.0);
    let place = |(idx, &density): (usize, &f64)| (from + idx as f64 * step, frame.y.pixel(density));
    let curve: Vec<Point> = marginal.density.iter().enumerate().map(place).collect();
    let feet = [(to, frame.y.pixels.0), (from, frame.y.pixels.0)];
    scene.polygon(frame, [&curve[..], &feet].concat(), theme.colour(POSTERIOR, REGION_OPACITY[1]));
    scene.line(frame, &curve, 1.4, theme.colour(POSTERIOR, 1.0));
    if let Some((mean, sd)) = normal {
        let bell = |step: i32| {
            let z = f64::from(step) / 12.0;
            (mean + z * sd, normal_peak * (-0.5 * z * z).exp())
        };
        let (x, y): (Vec<_>, Vec<_>) = (-54..=54).map(bell).unzip();
        scene.line(frame, &layers::place(frame, &x, &y), 1.2, theme.colour(GAUSSIAN, 1.0));
    }
    if let Some(truth) = truth(plot, quantity) {
        scene.vertical_rule(frame, truth, theme.colour(NEUTRAL, 0.7));
    }
    axes::border(scene, frame);
}

fn draw_pair(scene: &mut Scene, frame: &Frame, plot: &CornerPlot, pair: &Pair) {
    let theme = scene.theme;
    let (x, y) = (&plot.corner.quantities[pair.x], &plot.corner.quantities[pair.y]);
    let pixel = |scale: &Scale, quantity: &Quantity, fraction: f32| {
        let (from, to) = (scale.pixel(quantity.marginal.range.0), scale.pixel(quantity.marginal.range.1));
        from + f64::from(fraction) * (to - from)
    };
    let place = |point: &[f32; 2]| (pixel(&frame.x, x, point[0]), pixel(&frame.y, y, point[1]));
    for (region, opacity) in pair.joint.regions.iter().zip(REGION_OPACITY).rev() {
        let rings: Vec<Vec<Point>> =
            region.rings.iter().map(|ring| ring.iter().chain(ring.first()).map(place).collect()).collect();
        // A backend fills one outline at a time. Rings joined by bridges of no width make one, holes and all.
        let hub = rings.first().and_then(|ring| ring.first());
        let joined = rings.iter().flat_map(|ring| ring.iter().chain(hub)).copied().collect();
        scene.polygon(frame, joined, theme.colour(POSTERIOR, opacity));
        for ring in &rings {
            scene.line(frame, ring, 0.8, theme.colour(POSTERIOR, 2.0 * opacity));
        }
    }
    for probability in PROBABILITIES {
        let ellipse =
            plot.gaussian.as_ref().and_then(|gaussian| gaussian.ellipse(x.column, y.column, probability));
        if let Some((x, y)) = ellipse {
            scene.line(frame, &layers::place(frame, &x, &y), 1.2, theme.colour(GAUSSIAN, 1.0));
        }
    }
    if let Some(truth) = truth(plot, x) {
        scene.vertical_rule(frame, truth, theme.colour(NEUTRAL, 0.5));
    }
    if let Some(truth) = truth(plot, y) {
        scene.horizontal_rule(frame, truth, theme.colour(NEUTRAL, 0.5));
    }
    axes::border(scene, frame);
}

impl Gaussian {
    /// The mean and standard deviation of one column, if it has them.
    fn moments(&self, column: usize) -> Option<(f64, f64)> {
        let (mean, sd) = (*self.mean.get(column)?, self.covariance.get(column)?.get(column)?.sqrt());
        (mean.is_finite() && sd.is_normal()).then_some((mean, sd))
    }

    /// The x and y of the closed curve that holds a probability of two columns.
    pub(super) fn ellipse(&self, x: usize, y: usize, probability: f64) -> Option<(Vec<f64>, Vec<f64>)> {
        let ((x_mean, x_sd), (y_mean, y_sd)) = (self.moments(x)?, self.moments(y)?);
        let lag = (self.covariance[x].get(y)? / x_sd / y_sd).clamp(-1.0, 1.0).acos();
        let radius = (-2.0 * (1.0 - probability).ln()).sqrt();
        let point = |step: i32| {
            let angle = TAU * f64::from(step) / 96.0;
            (x_mean + radius * x_sd * angle.cos(), y_mean + radius * y_sd * (angle + lag).cos())
        };
        Some((0..=96).map(point).unzip())
    }
}
