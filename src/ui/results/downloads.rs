//! A result as files, and data simulated from it.

use crate::plot::fit::best_fit;
use crate::plot::report;
use crate::project::{Findings, Project, export};
use crate::ui::download::{download, download_in_parts};
use crate::ui::model::Simulate;
use crate::ui::shared::Shared;
use crate::ui::state::runs::{Compared, Fitted};
use crate::ui::widgets::button;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

pub fn save_result(findings: &Findings) {
    download("result.json", "application/json", format!("{:#}", findings.to_json()).as_bytes());
}

/// A comparison goes in unless it is outdated.
fn save_report(project: &Project, fitted: &Fitted, compared: Option<&Compared>) {
    let compared = compared.filter(|compared| !compared.is_outdated(project));
    let posteriors = compared.map(Compared::posteriors).unwrap_or_default();
    let runs: Vec<_> = posteriors.iter().map(|(name, posterior)| (name.as_str(), posterior)).collect();
    let html =
        report::html(&project.title, fitted, compared.map(|compared| (&compared.comparison, &runs[..])));
    download("report.html", "text/html", html.as_bytes());
}

async fn save_draws(fitted: Shared<Fitted>) {
    if let Some(gallery) = &fitted.report.gallery {
        let mut parts = export::draws_csv_parts(&fitted.report.findings.names, &gallery.draws);
        download_in_parts("draws.csv", "text/csv", &mut parts).await;
    }
}

#[derive(Properties, PartialEq)]
pub struct DownloadsProps {
    pub fitted: Shared<Fitted>,
    pub project: Shared<Project>,
    pub compared: Option<Shared<Compared>>,
}

#[function_component]
pub fn Downloads(DownloadsProps { fitted, project, compared }: &DownloadsProps) -> Html {
    let offer = |name: &str, file: &'static str, mime: &'static str, bytes: fn(&Fitted) -> Vec<u8>| {
        let fitted = fitted.clone();
        button(name, Callback::from(move |_| download(file, mime, &bytes(&fitted))))
    };
    let findings = &fitted.report.findings;
    let save_report = {
        let (fitted, project, compared) = (fitted.clone(), project.clone(), compared.clone());
        move |_| save_report(&project, &fitted, compared.as_deref())
    };
    let mut offers = vec![
        button("Report (HTML)", Callback::from(save_report)),
        offer("Summary (Markdown)", "summary.md", "text/markdown", |fitted| {
            export::summary_markdown(&fitted.report.findings).into()
        }),
        offer("Summary (LaTeX)", "summary.tex", "application/x-tex", |fitted| {
            export::summary_latex(&fitted.report.findings).into()
        }),
    ];
    if !findings.shown.is_empty() {
        offers.push(offer("Summary (CSV)", "summary.csv", "text/csv", |fitted| {
            export::summary_csv(&fitted.report.findings)
        }));
    }
    if fitted.report.gallery.is_some() {
        let fitted = fitted.clone();
        offers.push(button("Draws (CSV)", Callback::from(move |_| spawn_local(save_draws(fitted.clone())))));
    }
    let simulation = best_fit(&fitted.model, &fitted.report, None).map(|best| {
        let mut spec = fitted.spec.clone();
        spec.settings.start = findings.names.iter().cloned().zip(best).collect();
        html! { <Simulate label="Simulate data from the best fit" {spec} /> }
    });
    html! {
        <section class="card" id="downloads">
            <h2>{ "Downloads" }</h2>
            <div class="choices">{ offers }{ simulation }</div>
        </section>
    }
}
