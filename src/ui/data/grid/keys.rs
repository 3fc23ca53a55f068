//! What the keys do in the grid.

use super::selection::{Place, Selection};
use super::{Grid, GridProps, last_place};
use crate::project::dataset::Edit;
use web_sys::KeyboardEvent;

pub struct Key {
    name: String,
    has_ctrl: bool,
    has_shift: bool,
}

impl Key {
    /// Claims the key, unless it is the browser's or the page's. `is_amending` is None outside a cell's field.
    pub fn claim(event: &KeyboardEvent, is_amending: Option<bool>) -> Option<Self> {
        // AltGr, which types characters, arrives as Ctrl and Alt together.
        let has_ctrl = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
        let key = Self { name: event.key(), has_ctrl, has_shift: event.shift_key() };
        let is_move = Place::default().moved(&key.name, has_ctrl, 0, Place::default()).is_some();
        let is_ours = match (key.name.as_str(), is_amending) {
            _ if event.is_composing() => false,
            ("Enter" | "Tab" | "Escape" | "ArrowUp" | "ArrowDown", Some(_)) => true,
            ("ArrowLeft" | "ArrowRight", Some(is_amending)) => !is_amending,
            (_, Some(_)) => false,
            ("Enter" | "F2" | "Delete" | "Backspace", None) => !has_ctrl,
            (name, None) if name.chars().count() == 1 => !has_ctrl || name == "a",
            (_, None) => is_move && !event.alt_key(),
        };
        is_ours.then(|| event.prevent_default()).map(|()| key)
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
        self.must_focus = true;
        let is_filled = self.typing.as_ref().is_some_and(|typing| !typing.text.is_empty());
        if key.name == "Escape" {
            self.typing = None;
        } else if self.commit(props) {
            let (cursor, mut last) = (self.selection.cursor, last_place(&props.table));
            // The table has grown by the row that was typed, though the properties do not show it yet.
            last.row += usize::from(cursor.row == last.row && is_filled);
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
    }
}
