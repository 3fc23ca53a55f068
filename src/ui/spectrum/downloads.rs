//! The result as files.

use super::desk::Desk;
use crate::plot::spectrum::report;
use crate::project::spectrum::{Analysis, Study};
use crate::ui::download::{download, download_in_parts};
use crate::ui::header::save_file;
use crate::ui::widgets::button;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// A table with peaks still missing would pass for a whole one, so it is not offered.
fn button_when_complete(desk: &Desk, name: &str, save: Box<dyn Fn(&Desk)>) -> Html {
    let (is_complete, desk) = (desk.is_complete(), desk.clone());
    html! { <button type="button" class="quiet small" disabled={!is_complete} onclick={move |_| save(&desk)}>{ name }</button> }
}

pub fn offer(
    desk: &Desk,
    name: &str,
    file: &'static str,
    mime: &'static str,
    bytes: fn(&Analysis, &Study) -> Vec<u8>,
) -> Html {
    button_when_complete(
        desk,
        name,
        Box::new(move |desk| download(file, mime, &bytes(&desk.analysis, desk.study()))),
    )
}

async fn save_report(desk: Desk) {
    let mut parts = report(&desk.state.project.title, desk.study(), &desk.analysis).map(String::into_bytes);
    download_in_parts("report.html", "text/html", &mut parts).await;
}

#[function_component]
pub fn Downloads(desk: &Desk) -> Html {
    let project = desk.state.project.clone();
    html! {
        <section class="card" id="downloads">
            <h2>{ "Downloads" }</h2>
            <div class="choices">
                { button_when_complete(desk, "Report (HTML)", Box::new(|desk| spawn_local(save_report(desk.clone())))) }
                { offer(desk, "Peaks (CSV)", "peaks.csv", "text/csv", |analysis, _| analysis.table.csv()) }
                { offer(desk, "Peaks (Markdown)", "peaks.md", "text/markdown", |analysis, _| analysis.table.markdown().into()) }
                { offer(desk, "Peaks (LaTeX)", "peaks.tex", "application/x-tex", |analysis, _| analysis.table.latex().into()) }
                { button("This work as a file", Callback::from(move |_| save_file(&project))) }
            </div>
        </section>
    }
}
