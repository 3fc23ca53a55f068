//! Finding the row behind a point.

use super::{Chart, Frame, Mark};

/// How near a pointer must come to a point, in CSS pixels.
const REACH: f64 = 9.0;

/// Both count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowId {
    pub table: usize,
    pub row: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub id: RowId,
    pub panel: usize,
    pub values: (f64, f64),
    pub is_left_out: bool,
}

impl Pick {
    pub fn pixel(&self, frame: &Frame) -> (f64, f64) {
        (frame.x.pixel(self.values.0), frame.y.pixel(self.values.1))
    }
}

impl Chart {
    /// The points of one panel that stand for rows.
    pub fn picks(&self, panel: usize) -> impl Iterator<Item = Pick> {
        let layers = self.panels.get(panel).into_iter().flat_map(|panel| &panel.layers);
        let traceable = layers.filter_map(|layer| match &layer.mark {
            Mark::Points { x, y, .. } => Some((x, y, layer.rows.as_ref()?, false)),
            Mark::Rings { x, y } => Some((x, y, layer.rows.as_ref()?, true)),
            _ => None,
        });
        traceable.flat_map(move |(x, y, rows, is_left_out)| {
            x.iter().zip(y).zip(&rows.rows).map(move |((&x, &y), &row)| Pick {
                id: RowId { table: rows.table, row },
                panel,
                values: (x, y),
                is_left_out,
            })
        })
    }

    /// The nearest point within reach of a pixel.
    pub fn pick_at(&self, frames: &[Frame], at: (f64, f64)) -> Option<Pick> {
        self.pick_within(frames, at, REACH)
    }

    pub fn pick_within(&self, frames: &[Frame], at: (f64, f64), reach: f64) -> Option<Pick> {
        let panel = frames.iter().position(|frame| frame.contains(at))?;
        let frame = &frames[panel];
        let column = frame.x.value(at.0 - reach)..=frame.x.value(at.0 + reach);
        let measured = self.picks(panel).filter(|pick| column.contains(&pick.values.0)).map(|pick| {
            let (x, y) = pick.pixel(frame);
            ((x - at.0).hypot(y - at.1), pick)
        });
        measured.filter(|found| found.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
    }

    /// The row in view that comes after or before another, or else the first or the last.
    pub fn pick_beside(&self, frame: &Frame, from: Option<RowId>, is_forward: bool) -> Option<Pick> {
        let visible = self.picks(0).filter(|pick| frame.contains(pick.pixel(frame)));
        match is_forward {
            true => visible.min_by_key(|pick| (from.is_some_and(|from| pick.id <= from), pick.id)),
            false => visible.max_by_key(|pick| (from.is_none_or(|from| pick.id < from), pick.id)),
        }
    }
}
