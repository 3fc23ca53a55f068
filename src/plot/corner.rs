//! The layout of a corner plot: marginals on the diagonal, and each pair below it.

mod panels;

use plotters::style::text_anchor::HPos;

use super::axes::{self, Ruler};
use super::figure::{Axis, CornerAxis, CornerPlot};
use super::scale::{Frame, Scale};
use super::scene::{Lettering, Scene};
use super::text::{self, LEADING};
use super::ticks::Room;
use super::view::{AxisId, View};
use crate::math::stats::extent;
use panels::{draw_legend, draw_marginal, draw_pair};

const GAP: f64 = 5.0;
const MIN_CELL: f64 = 52.0;
const MAX_CELL: f64 = 250.0;

pub fn draw(scene: &mut Scene, plot: &CornerPlot, view: &View) {
    let quantities = &plot.quantities;
    if quantities.is_empty() {
        scene.height = 60.0;
        let style = Lettering::level(13.0, HPos::Center);
        return scene.text(
            "There is no quantity to show.",
            (scene.width / 2.0, 30.0),
            style,
            scene.theme.muted(),
        );
    }
    let n_cells = quantities.len() as f64;
    // The margins depend on the ticks, and those on the size of a cell, so this tries sizes in turn.
    let mut grid = Grid::new(plot, view, (scene.width / n_cells).floor().clamp(MIN_CELL, MAX_CELL));
    while grid.width() > scene.width && grid.cell > MIN_CELL {
        let excess = ((grid.width() - scene.width) / n_cells).ceil();
        grid = Grid::new(plot, view, (grid.cell - excess).max(MIN_CELL));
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
            x_label: quantities[column].label.clone(),
            y_label: (column != row).then(|| quantities[row].label.clone()),
            axes: [Some(AxisId::Quantity(column)), (column != row).then_some(AxisId::Quantity(row))],
        }
    };

    for (idx, quantity) in quantities.iter().enumerate() {
        let frame = frame(idx, idx);
        draw_marginal(scene, &frame, plot, quantity);
        draw_title(scene, &frame, &grid.title(plot, idx), grid.font_size);
        scene.frames.push(frame);
    }
    for (column, row) in (0..quantities.len()).flat_map(|row| (0..row).map(move |column| (column, row))) {
        let frame = frame(column, row);
        draw_pair(scene, &frame, plot, &quantities[column], &quantities[row]);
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
    fn new(plot: &CornerPlot, view: &View, cell: f64) -> Self {
        let quantities = &plot.quantities;
        let font_size = (8.5 + cell / 50.0).round().min(12.0);
        let shown = |(idx, quantity): (usize, &CornerAxis)| {
            view.scale(AxisId::Quantity(idx), &Axis::new(""), &|_| scale(plot, quantity)).across(0.0, cell)
        };
        let scales: Vec<Scale> = quantities.iter().enumerate().map(shown).collect();
        let rulers = |is_lengthwise: bool| {
            let spacing = if is_lengthwise { 44.0 } else { (cell / 4.0).min(40.0) };
            let room = Room { font_size, is_lengthwise, spacing, overhang: GAP / 2.0 - 1.0, is_whole: false };
            quantities
                .iter()
                .zip(&scales)
                .map(|(quantity, scale)| Ruler::new(&quantity.label, scale, room))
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
        let all_fit =
            plot.quantities.iter().all(|quantity| text::width(&quantity.title, self.font_size) <= self.cell);
        plot.quantities[idx].title.splitn(if all_fit { 1 } else { 2 }, " = ").collect()
    }
}

/// All the distributions, widened to show a true value that they have missed, unless by very far.
fn scale(plot: &CornerPlot, quantity: &CornerAxis) -> Scale {
    let marginals = plot.clouds.iter().filter_map(|cloud| cloud.corner.marginal(&quantity.name));
    let mut ends: Vec<f64> = marginals.flat_map(|marginal| [marginal.range.0, marginal.range.1]).collect();
    // An approximation to the one posterior shown is not allowed to squeeze it.
    if ends.is_empty() || plot.clouds.len() > 1 {
        let moments = plot.gaussians.iter().filter_map(|gaussian| gaussian.moments(&quantity.name));
        ends.extend(moments.flat_map(|(mean, sd)| [mean - 3.6 * sd, mean + 3.6 * sd]));
    }
    let (low, high) = extent(&ends);
    let width = high - low;
    let range = match quantity.truth {
        Some(truth) if truth < low && truth > low - 3.0 * width => (truth - 0.08 * width, high),
        Some(truth) if truth > high && truth < high + 3.0 * width => (low, truth + 0.08 * width),
        _ => (low, high),
    };
    Scale::new(range, false, 0.0)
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
