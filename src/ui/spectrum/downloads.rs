//! The result as files.

use super::desk::Desk;
use crate::plot::spectrum::report;
use crate::ui::download::download;
use crate::ui::header::save_file;
use crate::ui::widgets::button;
use yew::prelude::*;

/// A table with peaks still missing would pass for a whole one, so it is not offered.
pub fn offer(
    desk: &Desk,
    name: &str,
    file: &'static str,
    mime: &'static str,
    bytes: fn(&Desk) -> Vec<u8>,
) -> Html {
    let (is_complete, desk) = (desk.is_complete(), desk.clone());
    let onclick = move |_| download(file, mime, &bytes(&desk));
    html! { <button type="button" class="quiet small" disabled={!is_complete} {onclick}>{ name }</button> }
}

#[function_component]
pub fn Downloads(desk: &Desk) -> Html {
    let project = desk.state.project.clone();
    html! {
        <section class="card" id="downloads">
            <h2>{ "Downloads" }</h2>
            <div class="choices">
                { offer(desk, "Report (HTML)", "report.html", "text/html", |desk| {
                    report(&desk.state.project.title, desk.study(), &desk.analysis).into()
                }) }
                { offer(desk, "Peaks (CSV)", "peaks.csv", "text/csv", |desk| desk.analysis.table.csv()) }
                { offer(desk, "Peaks (Markdown)", "peaks.md", "text/markdown", |desk| desk.analysis.table.markdown().into()) }
                { offer(desk, "Peaks (LaTeX)", "peaks.tex", "application/x-tex", |desk| desk.analysis.table.latex().into()) }
                { button("This work as a file", Callback::from(move |_| save_file(&project))) }
            </div>
        </section>
    }
}
