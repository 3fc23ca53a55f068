//! Reading a student's file, and letting them say which of its columns is which.

use crate::data::{Opened, Reading};
use crate::lab::data::{Wanted, guess_columns, pick_columns};
use crate::project::Dataset;
use crate::ui::data::read_upload;
use crate::ui::files::FileButton;
use crate::ui::shared::Shared;
use crate::ui::start;
use crate::ui::state::data::Upload;
use crate::ui::widgets::{button, counted, prose, select, sentences};
use crate::worker::reading;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct OwnFileProps {
    pub wanted: Vec<Wanted>,
    pub onload: Callback<Dataset>,
    /// What stands before the button.
    pub children: Html,
}

#[function_component]
pub fn OwnFile(OwnFileProps { wanted, onload, children }: &OwnFileProps) -> Html {
    let upload = use_state(|| None::<Shared<Upload>>);
    let outcome = use_state(|| None::<Result<Shared<Opened>, String>>);
    use_effect_with((*upload).clone(), {
        let outcome = outcome.setter();
        move |upload| {
            let upload = upload.clone();
            start(async move {
                let Some(upload) = upload else { return };
                outcome.set(Some(Ok(Shared::new(reading::table(&upload.bytes, upload.options).await))));
            })
        }
    });
    let set_upload = {
        let (upload, outcome) = (upload.setter(), outcome.setter());
        Callback::from(move |next: Option<Upload>| {
            outcome.set(None);
            upload.set(next.map(Shared::new));
        })
    };
    let onchoose = {
        let (set_upload, outcome) = (set_upload.clone(), outcome.setter());
        move |file: gloo_file::File| {
            let (set_upload, outcome) = (set_upload.clone(), outcome.clone());
            spawn_local(async move {
                match read_upload(&file).await {
                    Ok(upload) => set_upload.emit(Some(upload)),
                    Err(why) => outcome.set(Some(Err(why))),
                }
            });
        }
    };
    let panel = match (&*upload, &*outcome) {
        (_, Some(Err(why))) => failure(why),
        (None, _) => Html::default(),
        (Some(upload), None) => {
            html! { <p class="hint" role="status">{ format!("Reading {}…", upload.file_name) }</p> }
        }
        (Some(upload), Some(Ok(opened))) => match &opened.reading {
            Err(error) => failure(&format!(
                "{error} The workbench has more ways to read a file, and can save it as CSV."
            )),
            Ok(_) => {
                let (onload, set_upload) = (onload.clone(), set_upload.clone());
                let ondone = move |dataset: Option<Dataset>| {
                    dataset.into_iter().for_each(|dataset| onload.emit(dataset));
                    set_upload.emit(None);
                };
                html! { <Columns file_name={upload.file_name.clone()} opened={opened.clone()} wanted={wanted.clone()} {ondone} /> }
            }
        },
    };
    html! { <FileChooser {onchoose} {panel}>{ children.clone() }</FileChooser> }
}

pub fn failure(why: &str) -> Html {
    html! { <p class="notice error" role="alert">{ prose(why) }</p> }
}

#[derive(Properties, PartialEq)]
pub struct FileChooserProps {
    pub onchoose: Callback<gloo_file::File>,
    /// What stands before the button, and what under it.
    pub children: Html,
    pub panel: Html,
}

#[function_component]
pub fn FileChooser(FileChooserProps { onchoose, children, panel }: &FileChooserProps) -> Html {
    let onchoose = onchoose.clone();
    let onchoose = move |files: Vec<File>| files.into_iter().for_each(|file| onchoose.emit(file.into()));
    html! {
        <>
            <div class="choices">
                { children.clone() }
                <FileButton name="Use my own file" class="quiet small" {onchoose} />
            </div>
            <div class="own-file">{ panel.clone() }</div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ColumnsProps {
    file_name: String,
    opened: Shared<Opened>,
    wanted: Vec<Wanted>,
    /// None if the student thinks better of it.
    ondone: Callback<Option<Dataset>>,
}

#[function_component]
fn Columns(ColumnsProps { file_name, opened, wanted, ondone }: &ColumnsProps) -> Html {
    let changed = use_state(|| None::<Vec<String>>);
    let Ok(Reading { table, warnings, .. }) = &opened.reading else { return html! { { "" } } };
    let picks = (*changed).clone().unwrap_or_else(|| guess_columns(wanted, table));
    let row = |(idx, column): (usize, &Wanted)| {
        let none = column
            .formula()
            .map_or("Choose a column".to_owned(), |formula| format!("As in the lab: {formula}"));
        let found = table.columns.iter().map(|found| {
            let first: Vec<String> = (0..table.n_rows().min(3)).map(|row| found.values.text(row)).collect();
            (found.name.as_str(), format!("{}: {}, …", found.label(), first.join(", ")))
        });
        let options: Vec<(&str, String)> = [("", none)].into_iter().chain(found).collect();
        let (changed, before) = (changed.setter(), picks.clone());
        let onchoose = move |pick| {
            let mut picks = before.clone();
            picks[idx] = pick;
            changed.set(Some(picks));
        };
        let options = options.iter().map(|(name, title)| (*name, title.as_str()));
        html! {
            <label>
                <span><code>{ &column.name }</code>if column.heading != column.name { { format!(" {}", column.heading) } }</span>
                { select(&format!("column-{}", column.name), options, picks.get(idx).map_or_default(String::as_str), onchoose) }
            </label>
        }
    };
    let picked = pick_columns(wanted, table, &picks);
    let dataset = picked
        .clone()
        .ok()
        .map(|table| Dataset { file_name: file_name.clone(), ..Dataset::of_table("", table) });
    let sheet =
        opened.sheets.get(opened.sheet).map(|sheet| format!(" in the sheet “{sheet}”")).unwrap_or_default();
    html! {
        <>
            <p>{ format!("{file_name} has {}{sheet}. Which column is which?", counted(table.n_rows(), "row")) }</p>
            <div>{ for wanted.iter().enumerate().map(row) }</div>
            <div>{ sentences("notice warning", warnings) }</div>
            if let Err(why) = &picked { <p class="field-error" role="alert">{ prose(why) }</p> }
            <div class="choices">
                <button type="button" disabled={dataset.is_none()} onclick={ondone.reform(move |_| dataset.clone())}>{ "Use these data" }</button>
                { button("Cancel", ondone.reform(|_| None)) }
            </div>
        </>
    }
}
