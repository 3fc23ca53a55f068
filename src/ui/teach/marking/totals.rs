//! Each student's total, and the files that take the marks elsewhere.

use super::{Class, name_button, use_growing};
use crate::lab::Lab;
use crate::lab::marking::{Gradebook, Platform, Row, Script, points_text};
use crate::ui::dialog::Dialog;
use crate::ui::download::download;
use crate::ui::shared::Shared;
use crate::ui::widgets::counted;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct TotalsProps {
    pub class: Class,
    pub onremove: Callback<Rc<Script>>,
}

#[function_component]
pub fn Totals(TotalsProps { class, onremove }: &TotalsProps) -> Html {
    let (book, n_shown) = (class.gradebook(), use_growing(class.scripts.len()));
    let export = |name: &'static str, suffix: &'static str, write: fn(&Gradebook) -> Vec<u8>| {
        let class = class.clone();
        let onclick = move |_| {
            download(&format!("{}-{suffix}.csv", class.lab.id), "text/csv", &write(&class.gradebook()))
        };
        html! { <button type="button" {onclick}>{ name }</button> }
    };
    let count = |is_so: &dyn Fn(&Row) -> bool| book.rows.iter().filter(|row| is_so(row)).count();
    let (n_open, n_moodle) =
        (count(&|row| row.total().is_none()), count(&|row| row.id_on(Platform::Moodle).is_some()));
    let n_unknown = count(&|row| row.script.sender.is_none());
    let line = |row: &Row| {
        let total = match row.total() {
            Some(total) => points_text(total),
            None => format!("{} to mark", row.marks.iter().filter(|mark| mark.0.is_none()).count()),
        };
        html! {
            <Line key={Rc::as_ptr(&row.script) as usize} lab={class.lab.clone()} scripts={class.scripts.clone()}
                script={row.script.clone()} {total} onremove={onremove.clone()} />
        }
    };
    let most = format!("Total of {}", points_text(book.most()));
    html! {
        <div class="marking-totals">
            <div class="choices">
                { export("Export all marks (CSV)", "marks", |book| book.detailed()) }
                { export("Export for Canvas", "canvas", |book| book.for_canvas()) }
                if n_moodle > 0 { { export("Export for Moodle", "moodle", |book| book.for_moodle()) } }
                <div class="actions">
                    <Dialog name="Forget these marks" title="Forget these marks?" button_class="quiet small">
                        <p>{ "This deletes all marks and comments for this lab from this browser." }</p>
                        <form method="dialog"><button class="danger" onclick={class.ledger.onforget.reform(|_| ())}>{ "Forget them for good" }</button></form>
                    </Dialog>
                </div>
            </div>
            if n_open > 0 {
                <p class="notice warning">{ format!("The total is left empty for {} with answers still to mark.", counted(n_open, "student")) }</p>
            }
            if n_unknown > 0 {
                <p class="hint">{ format!("No Canvas or Moodle id came with {}. Canvas matches those by name, and the file for Moodle leaves them out.", counted(n_unknown, "hand-in")) }</p>
            }
            <div class="scroll" role="group" aria-label="Totals" tabindex="0">
                <table>
                    <thead><tr>{ for ["Student", "ID", &most, "Remarks", "File"].map(|head| html! { <th scope="col">{ head }</th> }) }</tr></thead>
                    <tbody>{ for book.rows.iter().take(n_shown).map(line) }</tbody>
                </table>
            </div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct LineProps {
    lab: Rc<Lab>,
    scripts: Shared<Vec<Rc<Script>>>,
    script: Rc<Script>,
    total: String,
    onremove: Callback<Rc<Script>>,
}

#[function_component]
fn Line(LineProps { lab, scripts, script, total, onremove }: &LineProps) -> Html {
    let removed = script.clone();
    html! {
        <tr>
            <th scope="row">{ name_button(lab, script) }</th>
            <td>{ script.sender.as_ref().map_or("", |sender| &sender.id) }</td>
            <td class="total">{ total }</td>
            <td class="wraps">{ script.remarks(scripts).join(" ") }</td>
            <td class="wraps">
                { &script.path }
                <button type="button" class="quiet small" aria-label={format!("Remove {}", script.path)}
                    onclick={onremove.reform(move |_| removed.clone())}>{ "Remove" }</button>
            </td>
        </tr>
    }
}
