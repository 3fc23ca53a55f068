//! A result as files, and data simulated from it.

use crate::plot::fit::best_fit;
use crate::project::{Findings, export};
use crate::ui::download::download;
use crate::ui::model::Simulate;
use crate::ui::shared::Shared;
use crate::ui::state::runs::Fitted;
use crate::ui::widgets::button;
use yew::prelude::*;

pub fn save_result(findings: &Findings) {
    download("result.json", "application/json", format!("{:#}", findings.to_json()).as_bytes());
}

#[derive(Properties, PartialEq)]
pub struct DownloadsProps {
    pub fitted: Shared<Fitted>,
}

#[function_component]
pub fn Downloads(DownloadsProps { fitted }: &DownloadsProps) -> Html {
    let offer = |name: &str, file: &'static str, mime: &'static str, bytes: fn(&Fitted) -> Vec<u8>| {
        let fitted = fitted.clone();
        button(name, Callback::from(move |_| download(file, mime, &bytes(&fitted))))
    };
    let findings = &fitted.report.findings;
    let mut offers = vec![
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
        offers.push(offer("Draws (CSV)", "draws.csv", "text/csv", |Fitted { report, .. }| {
            report
                .gallery
                .iter()
                .flat_map(|gallery| export::draws_csv(&report.findings.names, &gallery.draws))
                .collect()
        }));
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
