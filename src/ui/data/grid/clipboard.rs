//! Copying, cutting and pasting blocks of cells.

use super::{Grid, GridProps, Message, has_focus};
use crate::data::{split_block, starts_with_headings};
use crate::project::dataset::Edit;
use crate::ui::listen;
use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::ClipboardEvent;
use yew::prelude::*;

/// Browsers differ on where they send these events when no text is being edited, so the window takes them.
/// The clipboard is open only during the event, which a message might outlast.
pub fn listen_for(kind: &'static str, viewport: NodeRef, link: html::Scope<Grid>) -> EventListener {
    listen(kind, move |event| {
        let Some(clipboard) = event.dyn_ref().and_then(ClipboardEvent::clipboard_data) else { return };
        let is_ours = viewport.cast().is_some_and(|viewport| has_focus(&viewport));
        if kind == "paste" {
            let text = clipboard.get_data("text/plain").unwrap_or_default();
            // Several cells are a block even while one is being edited.
            let is_block = text.trim_end().contains(['\t', '\n'])
                && link.get_component().is_some_and(|grid| grid.has_focus_within());
            if is_block || (is_ours && !text.is_empty()) {
                event.prevent_default();
                link.send_message(Message::Paste(text));
            }
            return;
        }
        if !is_ours {
            return;
        }
        event.prevent_default();
        let Some((selection, table)) = link.get_component().map(|grid| (grid.selection, grid.table.clone()))
        else {
            return;
        };
        let (rows, columns) = (selection.rows(), selection.columns());
        let text = table.copy(rows.start..rows.end.min(table.n_rows()), columns.clone());
        if clipboard.set_data("text/plain", &text).is_ok() && kind == "cut" {
            link.send_message(Message::Edit(Edit::Clear { rows, columns }));
        }
    })
}

impl Grid {
    pub(super) fn paste(&mut self, text: String, props: &GridProps) {
        self.stop_typing();
        let top = split_block(&text.split_inclusive('\n').take(3).collect::<String>());
        let is_table = starts_with_headings(&top) || top.iter().any(|row| row.len() > 1);
        if props.table.n_rows() == 0 && is_table {
            return props.onimport.emit(text);
        }
        let (row, column) = (self.selection.rows().start, self.selection.columns().start);
        props.onedit.emit(Edit::Write { row, column, block: split_block(&text) });
    }
}
