//! The numbers behind a figure, a series and a page at a time.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::canvas::file_name;
use crate::plot::Figure;
use crate::project::export;
use crate::ui::download::download;
use crate::ui::shared::Shared;
use crate::ui::widgets::{button, table};

const PAGE: usize = 50;

#[derive(Properties, PartialEq)]
pub struct SheetsProps {
    pub figure: Shared<Figure>,
    pub title: AttrValue,
}

#[function_component]
pub fn Sheets(SheetsProps { figure, title }: &SheetsProps) -> Html {
    let sheets = use_memo(figure.clone(), |figure| figure.sheets());
    let place = use_state_eq(|| (0, 0));
    let chosen = place.0.min(sheets.len().saturating_sub(1));
    let Some(sheet) = sheets.get(chosen) else { return html! { { "" } } };
    let n_rows = sheet.table.n_rows();
    let first = if place.1 < n_rows { place.1 } else { 0 };

    let options = sheets.iter().enumerate().map(|(idx, sheet)| {
        html! { <option selected={idx == chosen}>{ sheet.title.as_str() }</option> }
    });
    let onchange = {
        let place = place.setter();
        move |event: Event| {
            place.set((event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize, 0))
        }
    };
    // The pages go round, so that neither button is ever disabled under the keyboard's focus.
    let turn = |name: &str, by: usize| {
        let (place, next) = (place.setter(), (first / PAGE + by) % n_rows.div_ceil(PAGE) * PAGE);
        button(name, Callback::from(move |_| place.set((chosen, next))))
    };
    let save = {
        let (sheets, name) = (sheets.clone(), file_name(&format!("{title} {}", sheet.title), "csv"));
        Callback::from(move |_| download(&name, "text/csv", &export::table_csv(&sheets[chosen].table)))
    };
    html! {
        <div class="figure-table">
            <div class="figure-pages">
                <select aria-label={format!("Series of {title}")} {onchange}>{ for options }</select>
                if n_rows > PAGE {
                    <span class="hint" role="status">{ format!("{} to {} of {n_rows}", first + 1, n_rows.min(first + PAGE)) }</span>
                    { turn("Previous", n_rows.div_ceil(PAGE) - 1) }
                    { turn("Next", 1) }
                }
                { button("Download as CSV", save) }
            </div>
            { table(&format!("{title}: {}", sheet.title), &sheet.cells(first..first + PAGE)) }
        </div>
    }
}
