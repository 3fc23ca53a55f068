//! The home page: what this is, a live example, and the ways in.

use super::address::{Route, Source};
use super::app::Screen;
use super::data::{Offer, use_intake};
use super::example::LiveExample;
use super::files::FileButton;
use super::gallery::Gallery;
use super::header::Brand;
use super::help;
use super::lab::LABS_SUMMARY;
use super::lazy::{Lazy, load};
use super::parts;
use super::storage::Unsaved;
use crate::project::examples::EXAMPLES;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct HomeProps {
    pub unsaved: UseReducerHandle<Unsaved>,
}

/// Whatever needs a further download waits until the example has been fitted.
#[function_component]
pub fn Home(HomeProps { unsaved }: &HomeProps) -> Html {
    let (example, is_settled, offer) = (&EXAMPLES[0], use_state_eq(|| false), use_state(|| None));
    let onsettle = use_callback(is_settled.setter(), |(), is_settled| is_settled.set(true));
    let onoffer = use_callback(offer.setter(), |given, offer| offer.set(Some(given)));
    let onchoose = onoffer.reform(Offer::Files);
    let drop_hint = use_intake(onoffer);
    let unsaved = unsaved.clone();
    let header = html! {
        <>
            <div class="bar"><Brand /><div class="actions">{ help::link("Help", "first-fit") }</div></div>
            if !unsaved.is_empty() { <Lazy load={load(move || parts::warnings(unsaved.clone()))} /> }
            if let Some(offer) = (*offer).clone() { <Lazy load={load(move || parts::reception(offer.clone()))} /> }
            { drop_hint }
        </>
    };
    let lab_list = html! { if *is_settled { <Lazy load={load(parts::lab_list)} /> } };
    html! {
        <Screen title="Bayesian fitting in your browser" class="page" {header}>
            <div class="hero">
                <div class="pitch">
                    <h1>{ "From a data file to a result you can trust" }</h1>
                    <p>{ "Credence fits models to your measurements and gives honest Bayesian uncertainties, all in this browser tab." }</p>
                    <div class="choices">
                        <FileButton name="Fit your own data" class="primary" {onchoose} />
                        <a class="button" href={Source::Latest.href()}>{ "Open the workbench" }</a>
                        <a class="button" href={Route::Spectrum(Source::New).href()}>{ "Analyse a gamma-ray spectrum" }</a>
                    </div>
                    <p class="hint">{ "Drop a CSV, text, Excel or spectrum file anywhere on this page, or paste cells from a spreadsheet. Your data stay on your computer." }
                        <span class="when-kept">{ " Credence now works offline in this browser." }</span>
                    </p>
                    if *is_settled { <Lazy load={load(parts::recent)} /> }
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
                    <LiveExample {onsettle} />
                </section>
            </div>
            { section("Labs", LABS_SUMMARY, lab_list) }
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
