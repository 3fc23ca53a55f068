//! Cutting lines and polygons down to what can be seen in a panel.

use super::scale::Frame;

pub type Point = (f64, f64);

/// The stretches of a line that lie in the frame. NaN breaks the line.
pub fn line(points: &[Point], frame: &Frame) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    for unbroken in points.split(|point| point.0.is_nan() || point.1.is_nan()) {
        let mut is_joined = false;
        for pair in thin(unbroken).windows(2) {
            let Some((from, to)) = segment(pair[0], pair[1], frame) else {
                is_joined = false;
                continue;
            };
            match pieces.last_mut() {
                Some(piece) if is_joined => piece.push(to),
                _ => pieces.push(vec![from, to]),
            }
            is_joined = frame.contains(pair[1]);
        }
    }
    pieces
}

/// Keeps the ends of a line, and the extremes of each passage through half a pixel's width.
pub fn thin(points: &[Point]) -> Vec<Point> {
    let mut kept: Vec<Point> = points.first().copied().into_iter().collect();
    for run in points.chunk_by(|a, b| (2.0 * a.0).floor() == (2.0 * b.0).floor()) {
        let (mut top, mut bottom) = (0, 0);
        for (idx, point) in run.iter().enumerate() {
            top = if point.1 < run[top].1 { idx } else { top };
            bottom = if point.1 > run[bottom].1 { idx } else { bottom };
        }
        // A line that leaves for a distant column must leave from its last point, or steps would slant.
        kept.extend([run[0], run[top.min(bottom)], run[top.max(bottom)], run[run.len() - 1]]);
    }
    kept.dedup();
    kept
}

/// The method of Liang and Barsky.
fn segment(from: Point, to: Point, frame: &Frame) -> Option<(Point, Point)> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, end, scale) in [(from.0, to.0, &frame.x), (from.1, to.1, &frame.y)] {
        if start != end {
            let (low, high) = scale.span();
            let (a, b) = ((low - start) / (end - start), (high - start) / (end - start));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if !scale.covers(start) {
            return None;
        }
    }
    (enter <= leave).then(|| (between(from, to, enter), between(from, to, leave)))
}

/// The part of a polygon that lies in the frame, by the method of Sutherland and Hodgman.
pub fn polygon(points: Vec<Point>, frame: &Frame) -> Vec<Point> {
    let ((left, right), (top, bottom)) = (frame.x.span(), frame.y.span());
    let sides = [(1.0, 0.0, left), (-1.0, 0.0, -right), (0.0, 1.0, top), (0.0, -1.0, -bottom)];
    sides.into_iter().fold(points, |points, (along_x, along_y, limit)| {
        let depth = |point: Point| along_x * point.0 + along_y * point.1 - limit;
        let mut kept = Vec::new();
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            if depth(from) >= 0.0 {
                kept.push(from);
            }
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                kept.push(between(from, to, depth(from) / (depth(from) - depth(to))));
            }
        }
        kept
    })
}

fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}
