//! The layout of a chart.

use super::axes::{self, Ruler};
use super::figure::Chart;
use super::scale::Frame;
use super::scene::Scene;
use super::ticks::Room;
use super::view::{AxisId, View};
use super::{layers, legend};

const PANEL_GAP: f64 = 12.0;
const RIGHT_MARGIN: f64 = 14.0;
const MIN_PANEL_HEIGHT: f64 = 74.0;

pub fn draw(scene: &mut Scene, chart: &Chart, view: &View) {
    let font_size = if scene.width < 480.0 { 11.0 } else { 12.0 };
    let main_height = (0.45 * scene.width).clamp(200.0, 340.0);
    let x = view.x_scale(chart);

    let y_room = Room {
        font_size,
        is_lengthwise: false,
        spacing: 34.0,
        overhang: PANEL_GAP / 2.0 + 0.01,
        is_whole: false,
    };
    let (ys, y_rulers): (Vec<_>, Vec<_>) = (chart.panels.iter().enumerate())
        .map(|(idx, panel)| {
            let height = (panel.weight.min(4.0) * main_height).max(MIN_PANEL_HEIGHT).round();
            let y = view.y_scale(idx, panel, &x).across(height, 0.0);
            (y, Ruler::new(&panel.y.label, &y, y_room))
        })
        .unzip();
    let (y_label_depth, left) = axes::depths(&y_rulers);
    let x = x.across(left, scene.width - RIGHT_MARGIN);
    let spacing = (0.09 * scene.width).clamp(44.0, 70.0);
    let x_room =
        Room { font_size, is_lengthwise: true, spacing, overhang: RIGHT_MARGIN, is_whole: chart.x.is_whole };
    let x_ruler = Ruler::new(&chart.x.label, &x, x_room);

    let mut bottom = legend::draw(scene, &layers::legend(&chart.panels, scene.theme), left) - 4.0;
    for (idx, panel) in chart.panels.iter().enumerate() {
        let top = bottom + PANEL_GAP;
        bottom = top + ys[idx].length();
        let y = ys[idx].across(bottom, top);
        let (x_label, y_label) = (chart.x.label.clone(), Some(panel.y.label.clone()));
        let frame = Frame { x, y, x_label, y_label, axes: [Some(AxisId::X), Some(AxisId::Y(idx))] };
        for (value, _) in &x_ruler.ticks.marks {
            scene.vertical_rule(&frame, *value, scene.theme.grid());
        }
        for (value, _) in &y_rulers[idx].ticks.marks {
            scene.horizontal_rule(&frame, *value, scene.theme.grid());
        }
        layers::draw(scene, &frame, &panel.layers);
        axes::border(scene, &frame);
        y_rulers[idx].draw_beside(scene, &frame, y_label_depth);
        if idx + 1 == chart.panels.len() {
            x_ruler.draw_below(scene, &frame, x_ruler.label_depth());
        }
        scene.frames.push(frame);
    }
    scene.height = bottom + axes::depths(&[x_ruler]).1;
}
