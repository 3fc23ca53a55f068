//! What the keys do in the grid.

use super::selection::{Place, Selection};
use super::{Grid, GridProps, Typing, last_place};
use crate::project::dataset::Edit;
use web_sys::KeyboardEvent;

pub struct Key {
    name: String,
    has_ctrl: bool,
    has_shift: bool,
}

/// What the page showed when a key was pressed.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Moving,
    /// Cells are being filled in one after another, so Tab stays in the grid.
    Filling,
    Replacing,
    Amending,
    /// An earlier key has yet to show, so the field that this one belongs in may not be there.
    Behind,
}

impl Key {
    /// Claims the key, unless it is the browser's, the page's or the field's.
    pub fn claim(event: &KeyboardEvent, mode: Mode) -> Option<Self> {
        // AltGr, which types characters, arrives as Ctrl and Alt together.
        let has_ctrl = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
        let key = Self { name: event.key(), has_ctrl, has_shift: event.shift_key() };
        let is_move = Place::default().moved(&key.name, has_ctrl, 0, Place::default()).is_some();
        let is_in_field = matches!(mode, Mode::Replacing | Mode::Amending);
        let is_ours = match key.name.as_str() {
            _ if event.is_composing() => false,
            "Tab" | "Escape" => mode != Mode::Moving,
            "Enter" | "ArrowUp" | "ArrowDown" if is_in_field => true,
            "ArrowLeft" | "ArrowRight" if is_in_field => mode == Mode::Replacing,
            _ if is_in_field => false,
            "Enter" | "F2" | "Delete" | "Backspace" => !has_ctrl,
            name if key.is_character() => !has_ctrl || name == "a",
            _ => is_move && !event.alt_key(),
        };
        is_ours.then(|| event.prevent_default()).map(|()| key)
    }

    fn is_character(&self) -> bool {
        self.name.chars().count() == 1
    }
}

impl Grid {
    pub(super) fn press(&mut self, key: &Key, props: &GridProps) {
        if self.typing.is_some() {
            return self.press_while_typing(key, props);
        }
        let (last, rows, columns) =
            (last_place(&props.table), self.selection.rows(), self.selection.columns());
        let last_filled = Place { row: last.row.saturating_sub(1), ..last };
        if let Some(place) =
            self.selection.cursor.moved(&key.name, key.has_ctrl, self.window.height, last_filled)
        {
            self.home_column = None;
            return self.go_to(place.within(last), key.has_shift);
        }
        match key.name.as_str() {
            "Escape" => self.home_column = None,
            "Tab" => self.advance(key, false, props),
            "Enter" | "F2" => self.amend(props),
            "Delete" | "Backspace" => _ = props.onedit.emit(Edit::Clear { rows, columns }),
            " " => _ = props.onedit.emit(Edit::ToggleRows(rows)),
            "a" if key.has_ctrl => {
                self.selection = Selection { cursor: Place::default(), anchor: last_filled }
            }
            text => self.start_typing(text.to_owned(), false),
        }
    }

    fn press_while_typing(&mut self, key: &Key, props: &GridProps) {
        let Some(Typing { text, .. }) = &mut self.typing else { return };
        self.must_focus = true;
        match key.name.as_str() {
            "Backspace" => _ = text.pop(),
            "Delete" | "F2" => {}
            name if key.is_character() => text.push_str(if key.has_ctrl { "" } else { name }),
            "Escape" => self.stop_typing(),
            _ => {
                let is_filled = !text.is_empty();
                if self.commit(props) {
                    self.stop_typing();
                    self.advance(key, is_filled, props);
                }
            }
        }
    }

    /// Goes on from a cell. One that has just been filled has a row below it, though the properties may
    /// not show that yet.
    fn advance(&mut self, key: &Key, is_filled: bool, props: &GridProps) {
        let (cursor, mut last) = (self.selection.cursor, last_place(&props.table));
        last.row = last.row.max(cursor.row + usize::from(is_filled));
        let n_own = props.table.columns.len() - props.dataset.computed.len();
        let home = self.home_column.take();
        let next = match (key.name.as_str(), key.has_shift) {
            ("Tab", false) if cursor.column + 1 < n_own => {
                self.home_column = home.or(Some(cursor.column));
                Place { column: cursor.column + 1, ..cursor }
            }
            ("Tab", false) => Place { row: cursor.row + 1, column: home.unwrap_or(0) },
            ("Tab", true) => Place { column: cursor.column.saturating_sub(1), ..cursor },
            ("Enter", false) => Place { row: cursor.row + 1, column: home.unwrap_or(cursor.column) },
            ("Enter", true) => Place { row: cursor.row.saturating_sub(1), ..cursor },
            (name, _) => cursor.moved(name, false, 0, last).unwrap_or(cursor),
        };
        self.go_to(next.within(last), false);
    }

    pub(super) fn mode(&self) -> Mode {
        match &self.typing {
            Some(Typing { is_amending: true, .. }) => Mode::Amending,
            Some(_) => Mode::Replacing,
            None if self.home_column.is_some() => Mode::Filling,
            None => Mode::Moving,
        }
    }
}
