//! The spectrum page before it has a spectrum.

use crate::project::spectrum::{EXAMPLES, Example};
use crate::ui::address::{Route, SPECTRUM, Source};
use crate::ui::files::FileButton;
use crate::ui::recent::Recent;
use web_sys::File;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct StartProps {
    pub reading: Option<String>,
    pub onfile: Callback<Vec<File>>,
}

#[function_component]
pub fn Start(StartProps { reading, onfile }: &StartProps) -> Html {
    let card = |example: &Example| {
        html! {
            <li>
                <h3><a href={Route::Spectrum(Source::Example(example.name.to_owned())).href()}>{ example.title }</a></h3>
                <p class="hint">{ example.description }</p>
            </li>
        }
    };
    let status = reading
        .as_ref()
        .map_or("or drop it anywhere on this page".to_owned(), |name| format!("Reading {name}…"));
    html! {
        <div class="pitch spectrum-start">
            <h1>{ "Every peak of a gamma-ray spectrum" }</h1>
            <p>{ "Give it the file from your detector. It finds the photopeaks, and fits each one's energy, width and net area with honest uncertainties." }</p>
            <div class="drop-zone">
                <FileButton name="Choose a spectrum file" class="primary" onchoose={onfile.clone()} />
                <p role="status">{ status }</p>
                <p class="hint">{ "TKA, Spe, Chn, CNF, Amptek mca, N42, RadiaCode XML, NPES JSON or a table of counts. It stays on your computer." }</p>
            </div>
            <section aria-label="Examples">
                <h2>{ "Or try a simulated one" }</h2>
                <ul class="gallery">{ for EXAMPLES.iter().map(card) }</ul>
            </section>
            <Recent heading="Your recent spectra" shelves={&[SPECTRUM][..]} />
        </div>
    }
}
