//! The home page: what this is, a live example, and the ways in.

use super::address::{Route, Source};
use super::app::Screen;
use super::data::uploader;
use super::files::FileButton;
use super::gallery::Gallery;
use super::header::Brand;
use super::help;
use super::lab::{LABS_SUMMARY, LabList};
use super::preview::Preview;
use super::recent::Recent;
use super::shared::Shared;
use super::state::Dispatch;
use crate::project::examples::EXAMPLES;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct HomeProps {
    /// Takes the user's file.
    pub dispatch: Dispatch,
    pub warnings: Html,
}

#[function_component]
pub fn Home(HomeProps { dispatch, warnings }: &HomeProps) -> Html {
    let example = &EXAMPLES[0];
    let project = use_memo((), |()| Shared::new(example.project()));
    let header = html! { <><div class="bar"><Brand /><div class="actions">{ help::link("Help", "first-fit") }</div></div>{ warnings.clone() }</> };
    html! {
        <Screen title="Bayesian fitting in your browser" class="page" {header}>
            <div class="hero">
                <div class="pitch">
                    <h1>{ "From a data file to a result you can trust" }</h1>
                    <p>{ "Credence fits models to your measurements and gives honest Bayesian uncertainties, all in this browser tab." }</p>
                    <div class="choices">
                        <FileButton name="Fit your own data" class="primary" onchoose={uploader(dispatch)} />
                        <a class="button" href={Source::Latest.href()}>{ "Open the workbench" }</a>
                        <a class="button" href={Route::Spectrum(Source::New).href()}>{ "Analyse a gamma-ray spectrum" }</a>
                    </div>
                    <p class="hint">{ "Drop a CSV, text, Excel or spectrum file anywhere on this page, or paste cells from a spreadsheet. Your data stay on your computer." }
                        <span class="when-kept">{ " Credence now works offline in this browser." }</span>
                    </p>
                    <Recent heading="Your recent projects" />
                </div>
                <section class="card preview-card" aria-label="A worked example">
                    <div class="card-head">
                        <h2>{ example.title }</h2>
                        <div class="actions">
                            <a class="button quiet small" href={Source::Example(example.name.to_owned()).href()}>
                                { "Change this fit" }
                            </a>
                        </div>
                    </div>
                    <Preview project={(*project).clone()} />
                </section>
            </div>
            { section("Labs", LABS_SUMMARY, html! { <LabList /> }) }
            { section("Examples", "Each has simulated data and opens in the workbench, fitted and ready to change.", html! { <Gallery /> }) }
        </Screen>
    }
}

fn section(title: &'static str, summary: &'static str, content: Html) -> Html {
    html! {
        <section class="shelf" aria-label={title}>
            <h2>{ title }</h2>
            <p class="hint">{ summary }</p>
            { content }
        </section>
    }
}
