//! What the grid looks like.

use super::keys::{Key, Mode};
use super::selection::Place;
use super::{Grid, GridProps, Message, text_at};
use crate::data::{Values, read_number, write_number};
use crate::project::dataset::Edit;
use crate::ui::data::controls::NameField;
use crate::ui::widgets::{button, counted, prose};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

const HELP: &str = "Type to edit a cell. Shift selects a block, and Space leaves rows out.";

impl Grid {
    pub(super) fn render(&self, ctx: &Context<Self>) -> Html {
        let (GridProps { table, is_open, .. }, link) = (ctx.props(), ctx.link());
        let mode = self.shown_mode.clone();
        let onkeydown = link.batch_callback(move |event: KeyboardEvent| {
            let is_in_head = event.target_unchecked_into::<Element>().matches(".grid-head *") == Ok(true);
            let key = (!is_in_head).then(|| Key::claim(&event, mode.get()))??;
            mode.set(Mode::Behind);
            Some(Message::Key(key))
        });
        let cursor = self.window.contains(self.selection.cursor).then(|| self.cell_id(self.selection.cursor));
        html! {
            <>
                <div class={classes!("grid", is_open.then_some("is-open"))} role="grid" tabindex="0" ref={&self.viewport}
                    aria-label="Cells" aria-description={HELP} aria-multiselectable="true" aria-activedescendant={cursor}
                    aria-rowcount={(table.n_rows() + 2).to_string()} aria-colcount={(table.columns.len() + 1).to_string()}
                    onscroll={link.callback(|_| Message::Scroll)} {onkeydown}>
                    <div class="grid-sheet">
                        <div class="grid-rows">
                            <div class="grid-head" role="row" aria-rowindex="1">
                                <div class="grid-margin" role="columnheader" aria-colindex="1"><span>{ "name" }</span><span>{ "label" }</span></div>
                                <>{ for self.window.columns().map(|column| self.head(ctx, column)) }</>
                            </div>
                            <>{ for self.window.rows().map(|row| self.row(ctx, row)) }</>
                        </div>
                    </div>
                </div>
                if *is_open { { self.buttons(ctx) } }
                { self.typo(ctx) }
            </>
        }
    }

    fn cell_id(&self, Place { row, column }: Place) -> String {
        format!("{}-{row}-{column}", self.id)
    }

    fn head(&self, ctx: &Context<Self>, idx: usize) -> Html {
        let GridProps { table, onedit, onrename, .. } = ctx.props();
        let (column, is_tab_stop) = (&table.columns[idx], idx == self.selection.cursor.column);
        let heading = if column.heading == column.name { String::new() } else { column.heading.clone() };
        html! {
            <div key={idx} role="columnheader" aria-colindex={(idx + 2).to_string()} aria-label={column.name.clone()}
                onfocusin={ctx.link().callback(move |_| Message::FocusColumn(idx))}>
                <NameField label={format!("Name of column {}", idx + 1)} value={column.name.clone()} {is_tab_stop}
                    oncommit={onrename.reform(move |name| (idx, name))} />
                <NameField label={format!("Axis label of column {}", idx + 1)} value={heading} {is_tab_stop}
                    placeholder={column.name.clone()} oncommit={onedit.reform(move |text| Edit::SetHeading(idx, text))} />
            </div>
        }
    }

    fn row(&self, ctx: &Context<Self>, row: usize) -> Html {
        let GridProps { dataset, table, .. } = ctx.props();
        let is_new = row >= table.n_rows();
        let is_in_range = is_new || dataset.is_in_range(table, row);
        let is_kept = is_in_range && !dataset.excluded.contains(&row);
        let onchange = ctx.link().callback(move |_| Message::Edit(Edit::ToggleRows(row..row + 1)));
        let state = if is_kept {
            ""
        } else if is_in_range {
            ", left out"
        } else {
            ", outside the range"
        };
        html! {
            <div key={row} role="row" aria-rowindex={(row + 2).to_string()} class={classes!((!is_kept).then_some("is-left-out"))}>
                <div class="grid-margin" role="rowheader" aria-colindex="1"
                    aria-label={if is_new { "New row".to_owned() } else { format!("Row {}{state}", row + 1) }}>
                    if is_new {
                        <span>{ "new" }</span>
                    } else {
                        <input type="checkbox" tabindex="-1" aria-label={format!("Use row {}", row + 1)} checked={is_kept}
                            disabled={!is_in_range} {onchange} onmousedown={|event: MouseEvent| event.prevent_default()} />
                        <span>{ row + 1 }</span>
                    }
                </div>
                <>{ for self.window.columns().map(|column| self.cell(ctx, Place { row, column })) }</>
            </div>
        }
    }

    fn cell(&self, ctx: &Context<Self>, place: Place) -> Html {
        let (GridProps { dataset, table, .. }, link) = (ctx.props(), ctx.link());
        let column = &table.columns[place.column];
        let text = match &column.values {
            Values::Numbers(cells) => cells.get(place.row).copied().map(shortened).unwrap_or_default(),
            Values::Text(_) => text_at(table, place),
        };
        let is_cursor = place == self.selection.cursor;
        let is_computed = place.column + dataset.computed.len() >= table.columns.len();
        let is_typo = self.typos[place.column].is_some() && read_number(&text).is_err();
        let class = classes!(is_cursor.then_some("is-cursor"), is_typo.then_some("is-typo"));
        let content = match self.typing.as_ref().filter(|_| is_cursor) {
            Some(typing) => html! {
                <input type="text" ref={&self.input} aria-label={format!("{} in row {}", column.name, place.row + 1)}
                    value={typing.text.clone()} aria-invalid={typing.is_refused.to_string()}
                    spellcheck="false" autocapitalize="off" autocomplete="off" onblur={link.callback(|_| Message::Blur)}
                    oninput={link.callback(|event: InputEvent| Message::Type(event.target_unchecked_into::<HtmlInputElement>().value()))} />
            },
            None => html! { { text } },
        };
        let onmouseover = link.batch_callback(move |event: MouseEvent| {
            (event.buttons() == 1 && !is_cursor && is_dragging(&event)).then_some(Message::Point(place, true))
        });
        html! {
            <div key={place.column} id={self.cell_id(place)} role="gridcell" {class} aria-colindex={(place.column + 2).to_string()}
                aria-selected={self.selection.contains(place).to_string()} aria-readonly={is_computed.then_some("true")}
                onmousedown={link.callback(move |event: MouseEvent| Message::Point(place, event.shift_key()))}
                onclick={link.callback(|_| Message::Click)} {onmouseover}>
                { content }
            </div>
        }
    }

    fn buttons(&self, ctx: &Context<Self>) -> Html {
        let (rows, columns) = (self.selection.rows(), self.selection.columns());
        let edit =
            |name: &str, edit: Edit| button(name, ctx.link().callback(move |_| Message::Edit(edit.clone())));
        let delete = |count: usize, noun| match count {
            1 => format!("Delete {noun}"),
            _ => format!("Delete {}", counted(count, noun)),
        };
        let is_out = rows.clone().all(|row| ctx.props().dataset.excluded.contains(&row));
        html! {
            <>
                <div class="choices" role="group" aria-label="Rows and columns">
                    { edit("Insert row", Edit::InsertRow(rows.start)) }
                    { edit(&delete(rows.len(), "row"), Edit::DeleteRows(rows.clone())) }
                    { edit(if is_out { "Take back" } else { "Leave out" }, Edit::ToggleRows(rows)) }
                    { edit("Add column", Edit::AddColumn) }
                    { edit(&delete(columns.len(), "column"), Edit::DeleteColumns(columns)) }
                </div>
                <p class="hint">{ HELP }</p>
            </>
        }
    }

    fn typo(&self, ctx: &Context<Self>) -> Html {
        let first =
            self.typos.iter().enumerate().find_map(|(column, row)| Some(Place { row: (*row)?, column }));
        let Some(place) = first else { return Html::default() };
        let name = &ctx.props().table.columns[place.column].name;
        html! {
            <p class="notice warning typo">
                { prose(&format!("`{name}` cannot be fitted while row {} holds text.", place.row + 1)) }
                { button("Correct it", ctx.link().callback(move |_| Message::GoTo(place))) }
            </p>
        }
    }
}

/// Whether the button that is down was pressed on the cells, and not on a field or elsewhere.
fn is_dragging(event: &MouseEvent) -> bool {
    event.target_unchecked_into::<Element>().matches(".grid:focus *") == Ok(true)
}

/// A number rounded to fit a cell.
pub fn shortened(value: f64) -> String {
    const MAX_LENGTH: usize = 12;
    let exact = write_number(value);
    match exact.find('.') {
        _ if value.is_nan() => String::new(),
        _ if exact.len() <= MAX_LENGTH => exact,
        Some(point) if point + 1 < MAX_LENGTH && (1e-3..1e10).contains(&value.abs()) => {
            format!("{value:.*}", MAX_LENGTH - point - 1)
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned()
        }
        _ => write_number(format!("{value:.5e}").parse().unwrap_or(value)),
    }
}
