//! The few rows and columns that are in the page, and how they follow the scroll bars.
//!
//! The rows stick to the top of a tall, empty sheet, and the scroll position says which they are. So no
//! speed of scrolling shows a gap.

use super::selection::Place;
use crate::data::{Column, Table};
use std::ops::Range;
use web_sys::HtmlElement;

const ROW_HEIGHT: usize = 22;
const COLUMN_WIDTHS: [usize; 2] = [112, 200];
/// Generous for the fonts of a name and of a label.
const CHARACTER_WIDTHS: [f64; 2] = [7.4, 6.7];
const MARGIN_WIDTH: usize = 76;
/// Enough to fill the widest card.
const N_COLUMNS: usize = 14;
/// Browsers cap an element's height, Firefox at 17 million pixels.
const MAX_TRAVEL: usize = 8_000_000;

#[derive(Default)]
pub struct Window {
    first: Place,
    pub height: usize,
    n_rows: usize,
    /// Where each column starts, and where the last ends.
    edges: Vec<usize>,
}

impl Window {
    /// It has room for an empty row after the table's.
    pub fn resize(&mut self, max_height: usize, table: &Table) {
        self.n_rows = table.n_rows() + 1;
        self.height = max_height.min(self.n_rows);
        self.edges = vec![0];
        for (idx, column) in table.columns.iter().enumerate() {
            self.edges.push(self.edges[idx] + width(column));
        }
        self.first =
            self.first.within(Place { row: self.last_top(), column: self.n_columns().saturating_sub(1) });
    }

    fn n_columns(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn rows(&self) -> Range<usize> {
        self.first.row..self.first.row + self.height
    }

    pub fn columns(&self) -> Range<usize> {
        self.first.column..self.n_columns().min(self.first.column + N_COLUMNS)
    }

    pub fn contains(&self, place: Place) -> bool {
        self.rows().contains(&place.row) && self.columns().contains(&place.column)
    }

    fn last_top(&self) -> usize {
        self.n_rows - self.height
    }

    fn travel(&self) -> usize {
        (self.last_top() * ROW_HEIGHT).min(MAX_TRAVEL)
    }

    fn pixels_per_row(&self) -> f64 {
        self.travel().max(1) as f64 / self.last_top().max(1) as f64
    }

    /// The row that the scroll bar points to, unless it agrees with the window.
    fn scrolled_row(&self, viewport: &HtmlElement) -> Option<usize> {
        let row = f64::from(viewport.scroll_top()) / self.pixels_per_row();
        let slack = (1.0 / self.pixels_per_row()).max(0.5);
        ((row - self.first.row as f64).abs() > slack).then(|| (row.round() as usize).min(self.last_top()))
    }

    /// Says whether other cells have come into the window.
    pub fn follow(&mut self, viewport: &HtmlElement) -> bool {
        let (left, before) = (viewport.scroll_left().max(0) as usize, self.first);
        self.first.row = self.scrolled_row(viewport).unwrap_or(self.first.row);
        self.first.column = self.edges[1..].partition_point(|&right| right <= left);
        self.first != before
    }

    pub fn reveal(&mut self, place: Place) {
        self.first.row = self.first.row.clamp((place.row + 1).saturating_sub(self.height), place.row);
        if !self.columns().contains(&place.column) {
            self.first.column = place.column;
        }
    }

    /// Sizes the sheet. With a place to show, it also moves the scroll bars there.
    pub fn lay_out(&self, viewport: &HtmlElement, shown: Option<Place>) {
        let set = |name, value: &str| _ = viewport.style().set_property(name, value);
        for (name, pixels) in [
            ("--row", ROW_HEIGHT),
            ("--height", self.height * ROW_HEIGHT),
            ("--width", MARGIN_WIDTH + self.edges[self.n_columns()]),
            ("--travel", self.travel()),
            ("--skipped", self.edges[self.first.column]),
        ] {
            set(name, &format!("{pixels}px"));
        }
        let widths = self.columns().map(|idx| self.edges[idx + 1] - self.edges[idx]);
        set(
            "--columns",
            &widths.fold(format!("{MARGIN_WIDTH}px"), |list, width| format!("{list} {width}px")),
        );

        let Some(Place { column, .. }) = shown else { return };
        viewport.set_scroll_top((self.first.row as f64 * self.pixels_per_row()).round() as i32);
        if let Some(&[left, right]) = self.edges.get(column..column + 2) {
            let least = (MARGIN_WIDTH + right) as i32 - viewport.client_width();
            viewport.set_scroll_left(viewport.scroll_left().max(least).min(left as i32));
        }
    }
}

fn width(column: &Column) -> usize {
    const PADDING: usize = 14;
    let [name, label] = [(&column.name, CHARACTER_WIDTHS[0]), (&column.heading, CHARACTER_WIDTHS[1])]
        .map(|(text, each)| (text.chars().count() as f64 * each) as usize + PADDING);
    name.max(label).clamp(COLUMN_WIDTHS[0], COLUMN_WIDTHS[1])
}
