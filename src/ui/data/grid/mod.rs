//! A table's cells, to look through and edit as in a spreadsheet. An empty row at the end takes new ones.

mod clipboard;
mod keys;
mod selection;
mod view;
mod window;

pub use view::shortened;

use super::controls::new_id;
use crate::data::Table;
use crate::project::Dataset;
use crate::project::dataset::Edit;
use gloo_events::EventListener;
use keys::Mode;
use selection::{Place, Selection};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use web_sys::{HtmlElement, HtmlInputElement};
use window::Window;
use yew::prelude::*;

const ROWS_WHEN_CLOSED: usize = 3;
const ROWS_WHEN_OPEN: usize = 12;

#[derive(Properties, PartialEq)]
pub struct GridProps {
    pub dataset: Dataset,
    pub table: Arc<Table>,
    /// Whether it is tall, and has its buttons.
    pub is_open: bool,
    /// Like the next, it says whether the change was accepted.
    pub onedit: Callback<Edit, bool>,
    pub onrename: Callback<(usize, String), bool>,
    /// Takes a whole table that was pasted into an empty one.
    pub onimport: Callback<String>,
}

pub struct Grid {
    id: String,
    table: Arc<Table>,
    viewport: NodeRef,
    input: NodeRef,
    window: Window,
    selection: Selection,
    typing: Option<Typing>,
    shown_mode: Rc<Cell<Mode>>,
    /// The column where a run of Tabs began, to which Enter goes back.
    home_column: Option<usize>,
    /// Whether the pointer went down on the cell that had the cursor, so that its click starts an edit.
    is_second_click: bool,
    /// For each column, the first cell that keeps it from being numbers.
    typos: Vec<Option<usize>>,
    must_reveal: bool,
    must_focus: bool,
    _clipboard: [EventListener; 3],
}

struct Typing {
    text: String,
    /// Whether it began from the cell's own text, so that the left and right arrows move within it.
    is_amending: bool,
    is_refused: bool,
}

pub enum Message {
    Scroll,
    Key(keys::Key),
    /// The pointer goes down on a cell, or extends the selection to it.
    Point(Place, bool),
    Click,
    GoTo(Place),
    Type(String),
    Blur,
    FocusColumn(usize),
    Edit(Edit),
    Paste(String),
}

impl Component for Grid {
    type Message = Message;
    type Properties = GridProps;

    fn create(ctx: &Context<Self>) -> Self {
        let viewport = NodeRef::default();
        let mut grid = Self {
            id: new_id(),
            table: ctx.props().table.clone(),
            _clipboard: ["copy", "cut", "paste"]
                .map(|kind| clipboard::listen_for(kind, viewport.clone(), ctx.link().clone())),
            viewport,
            input: NodeRef::default(),
            window: Window::default(),
            selection: Selection::default(),
            typing: None,
            shown_mode: Rc::new(Cell::new(Mode::Moving)),
            home_column: None,
            is_second_click: false,
            typos: find_typos(&ctx.props().table),
            must_reveal: false,
            must_focus: false,
        };
        grid.fit(ctx.props());
        grid
    }

    fn changed(&mut self, ctx: &Context<Self>, old: &GridProps) -> bool {
        let props = ctx.props();
        if !Arc::ptr_eq(&props.table, &old.table) {
            (self.table, self.typos) = (props.table.clone(), find_typos(&props.table));
        }
        self.fit(props);
        if props.dataset.file_name != old.dataset.file_name {
            self.typing = None;
            self.go_to(Place::default(), false);
        } else if props.dataset.computed.len() > old.dataset.computed.len() {
            self.go_to(Place { row: self.window.rows().start, column: props.table.columns.len() - 1 }, false);
        } else if props.table.n_rows() != old.table.n_rows() || props.is_open != old.is_open {
            self.go_to(self.selection.cursor, true);
        }
        props.dataset != old.dataset || props.is_open != old.is_open
    }

    fn update(&mut self, ctx: &Context<Self>, message: Message) -> bool {
        let props = ctx.props();
        match message {
            Message::Scroll => {
                let has_moved = self.viewport.cast().is_some_and(|viewport| self.window.follow(&viewport));
                if self.typing.is_some() && !self.window.contains(self.selection.cursor) {
                    self.commit(props);
                    self.stop_typing();
                }
                return has_moved;
            }
            Message::Key(key) => self.press(&key, props),
            Message::Point(place, extends) => {
                let has_focus = self.viewport.cast().is_some_and(|viewport| has_focus(&viewport));
                self.is_second_click =
                    has_focus && !extends && [self.selection.cursor, self.selection.anchor] == [place; 2];
                if place != self.selection.cursor {
                    self.leave(props);
                }
                self.home_column = None;
                self.go_to(place, extends);
            }
            Message::Click if std::mem::take(&mut self.is_second_click) => self.amend(props),
            Message::Click => return false,
            Message::GoTo(place) => {
                self.go_to(place, false);
                self.amend(props);
            }
            Message::Type(text) => {
                self.typing = self.typing.take().map(|old| Typing { text, is_refused: false, ..old })
            }
            Message::Blur if self.has_focus_within() => self.must_focus |= self.typing.is_some(),
            Message::Blur => self.leave(props),
            Message::FocusColumn(column) => {
                self.go_to(Place { row: self.window.rows().start, column }, false);
            }
            Message::Edit(edit) => _ = props.onedit.emit(edit),
            Message::Paste(text) => self.paste(text, props),
        }
        true
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        // Yew may let the browser paint before `rendered`, and the columns must not jump meanwhile.
        self.viewport.cast().iter().for_each(|viewport| self.window.lay_out(viewport, None));
        self.render(ctx)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let Some(viewport) = self.viewport.cast::<HtmlElement>() else { return };
        self.shown_mode.set(self.mode());
        self.window
            .lay_out(&viewport, std::mem::take(&mut self.must_reveal).then_some(self.selection.cursor));
        if std::mem::take(&mut self.must_focus) {
            let input = self.input.cast::<HtmlInputElement>().filter(|_| self.typing.is_some());
            let _ = input.as_deref().unwrap_or(&viewport).focus();
            let _ = input.map(|input| input.set_selection_range(u32::MAX, u32::MAX));
        }
    }
}

impl Grid {
    fn fit(&mut self, GridProps { table, is_open, .. }: &GridProps) {
        let height = if *is_open { ROWS_WHEN_OPEN } else { ROWS_WHEN_CLOSED };
        self.window.resize(height, table);
        let (last, Selection { cursor, anchor }) = (last_place(table), self.selection);
        self.selection = Selection { cursor: cursor.within(last), anchor: anchor.within(last) };
    }

    fn go_to(&mut self, cursor: Place, extends: bool) {
        self.selection = Selection { cursor, anchor: if extends { self.selection.anchor } else { cursor } };
        self.window.reveal(cursor);
        self.must_reveal = true;
    }

    fn start_typing(&mut self, text: String, is_amending: bool) {
        self.go_to(self.selection.cursor, false);
        (self.typing, self.must_focus) = (Some(Typing { text, is_amending, is_refused: false }), true);
    }

    /// The focus leaves the field before the field leaves the page, so that no key falls between.
    fn stop_typing(&mut self) {
        self.typing = None;
        let _ = self.viewport.cast::<HtmlElement>().map(|viewport| viewport.focus());
    }

    fn has_focus_within(&self) -> bool {
        [&self.viewport, &self.input]
            .iter()
            .any(|node| node.cast().is_some_and(|element| has_focus(&element)))
    }

    fn amend(&mut self, props: &GridProps) {
        self.start_typing(text_at(&props.table, self.selection.cursor), true);
    }

    /// Writes what was typed to its cell. If that is refused, the typing goes on.
    fn commit(&mut self, props: &GridProps) -> bool {
        let Some(typing) = self.typing.take() else { return true };
        let Place { row, column } = self.selection.cursor;
        let is_done = typing.text == text_at(&props.table, self.selection.cursor)
            || props.onedit.emit(Edit::Write { row, column, block: vec![vec![typing.text.clone()]] });
        self.typing = (!is_done).then_some(Typing { is_refused: true, ..typing });
        is_done
    }

    /// Ends the typing. If it is refused, the card's message still shows what it was.
    fn leave(&mut self, props: &GridProps) {
        self.commit(props);
        self.typing = None;
    }
}

fn has_focus(element: &HtmlElement) -> bool {
    element.owner_document().and_then(|document| document.active_element()).as_ref() == Some(element)
}

/// In the empty row at the end.
fn last_place(table: &Table) -> Place {
    Place { row: table.n_rows(), column: table.columns.len().saturating_sub(1) }
}

fn text_at(table: &Table, Place { row, column }: Place) -> String {
    let column = table.columns.get(column).filter(|_| row < table.n_rows());
    column.map(|column| column.values.text(row)).unwrap_or_default()
}

fn find_typos(table: &Table) -> Vec<Option<usize>> {
    table.columns.iter().map(|column| column.values.first_typo()).collect()
}
