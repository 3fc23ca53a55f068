//! Reading a student's spectrum, and letting them choose where the file holds several.

use super::own::{FileChooser, failure};
use crate::data::spectrum::Spectrum;
use crate::lab::data::spectrum_table;
use crate::project::Dataset;
use crate::ui::data::read_upload;
use crate::ui::spawn;
use crate::ui::widgets::{button, sentences};
use crate::worker::reading;
use futures::future::AbortHandle;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct OwnSpectrumProps {
    /// That of the file in use.
    pub file_name: Option<String>,
    pub onload: Callback<Dataset>,
    /// What stands before the button.
    pub children: Html,
}

enum Stage {
    Idle,
    Reading(String),
    Failed(String),
    Choosing(String, Vec<Spectrum>),
    /// The file's name, and what its reader had to say.
    Loaded(String, Vec<String>),
}

#[function_component]
pub fn OwnSpectrum(OwnSpectrumProps { file_name, onload, children }: &OwnSpectrumProps) -> Html {
    let (stage, reading) = (use_state(|| Stage::Idle), use_mut_ref(|| None::<AbortHandle>));
    let take = {
        let (onload, stage) = (onload.clone(), stage.setter());
        Callback::from(move |(file_name, spectrum): (String, Spectrum)| {
            onload.emit(Dataset {
                file_name: file_name.clone(),
                ..Dataset::of_table("", spectrum_table(&spectrum))
            });
            stage.set(Stage::Loaded(file_name, spectrum.warnings));
        })
    };
    let onchoose = {
        let (stage, take) = (stage.setter(), take.clone());
        move |file: gloo_file::File| {
            stage.set(Stage::Reading(file.name()));
            let (stage, take) = (stage.clone(), take.clone());
            let handle = spawn(async move {
                match read(&file).await {
                    Ok(mut spectra) if spectra.len() == 1 => take.emit((file.name(), spectra.remove(0))),
                    Ok(spectra) => stage.set(Stage::Choosing(file.name(), spectra)),
                    Err(why) => stage.set(Stage::Failed(why)),
                }
            });
            reading.replace(Some(handle)).iter().for_each(AbortHandle::abort);
        }
    };
    let panel = match &*stage {
        Stage::Reading(name) => html! { <p class="hint" role="status">{ format!("Reading {name}…") }</p> },
        Stage::Failed(why) => failure(why),
        Stage::Choosing(name, spectra) => {
            let choice = |(number, spectrum): (usize, &Spectrum)| {
                let label = if spectrum.name.is_empty() {
                    format!("Spectrum {number}")
                } else {
                    format!("{number}: {}", spectrum.name)
                };
                let chosen = (format!("{name} ({label})"), spectrum.clone());
                button(&label, take.reform(move |_| chosen.clone()))
            };
            let stage = stage.setter();
            html! {
                <>
                    <p>{ format!("{name} holds {} spectra. Which one?", spectra.len()) }</p>
                    <div class="choices">
                        { for (1..).zip(spectra).map(choice) }
                        { button("Cancel", Callback::from(move |_| stage.set(Stage::Idle))) }
                    </div>
                </>
            }
        }
        Stage::Loaded(name, warnings) if Some(name) == file_name.as_ref() && !warnings.is_empty() => {
            sentences("notice warning", warnings)
        }
        Stage::Idle | Stage::Loaded(..) => Html::default(),
    };
    html! { <FileChooser {onchoose} {panel}>{ children.clone() }</FileChooser> }
}

async fn read(file: &gloo_file::File) -> Result<Vec<Spectrum>, String> {
    let upload = read_upload(file).await?;
    reading::spectra(&upload.bytes, &upload.file_name).await
}
