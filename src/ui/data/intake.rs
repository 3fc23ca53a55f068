//! Files and text that are dropped or pasted anywhere on the page.

use crate::data::MAX_BYTES;
use crate::ui::address::Route;
use crate::ui::state::data::{DataAction, Upload};
use crate::ui::state::{Action, Dispatch};
use crate::ui::teach::offer_file;
use crate::ui::{listen, spectrum, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, FileList};
use yew::prelude::*;

pub fn upload_file(files: Option<FileList>, dispatch: &Dispatch) {
    let Some(file) = files.and_then(|files| files.get(0)).map(gloo_file::File::from) else { return };
    let dispatch = dispatch.clone();
    spawn_local(async move {
        let action = match read_upload(&file).await {
            Ok(Upload { ref bytes, .. }) if offer_file(&file.name(), bytes, &mut &bytes[..]) => return,
            Ok(upload) if Route::current() == Route::Home && upload.is_spectrum() => {
                return spectrum::visit_with(upload);
            }
            read => read.map_or_else(DataAction::RefuseUpload, DataAction::Upload),
        };
        dispatch.dispatch(Action::Data(action));
    });
}

pub async fn read_upload(file: &gloo_file::File) -> Result<Upload, String> {
    let name = file.name();
    if file.size() > MAX_BYTES as u64 {
        return Err(format!(
            "{name} is larger than the limit of {} MB. Bin or thin the data.",
            MAX_BYTES >> 20
        ));
    }
    let bytes = gloo_file::futures::read_as_bytes(file).await;
    Ok(Upload::new(&name, bytes.map_err(|_| format!("{name} could not be opened. Is it a folder?"))?))
}

pub fn upload_text(text: String, dispatch: &Dispatch) {
    dispatch.dispatch(Action::Data(DataAction::Upload(Upload::new("Pasted text", text.into_bytes()))));
}

/// Says whether a file is being held over the page.
#[hook]
pub fn use_intake(dispatch: Dispatch) -> bool {
    let is_hovering = use_state_eq(|| false);
    let hover = is_hovering.setter();
    use_effect_with((), move |()| {
        let on_drag = |kind: &'static str| {
            let (hover, dispatch) = (hover.clone(), dispatch.clone());
            listen(kind, move |event| {
                // Text that is dragged within the model is left to the browser.
                let Some(carried) = event.dyn_ref().and_then(DragEvent::data_transfer).filter(has_files)
                else {
                    return;
                };
                event.prevent_default();
                hover.set(kind == "dragover");
                if kind == "drop" {
                    upload_file(carried.files(), &dispatch);
                }
            })
        };
        let drags = ["dragover", "dragleave", "drop"].map(on_drag);
        let paste = listen("paste", move |event| {
            let target = window().document().and_then(|document| document.active_element());
            let is_typing =
                target.is_some_and(|target| target.matches("input, textarea, [role=grid]") == Ok(true));
            let carried = event.dyn_ref().and_then(ClipboardEvent::clipboard_data);
            let Some(carried) = carried.filter(|_| !is_typing && !event.default_prevented()) else { return };
            // A spreadsheet offers a picture of the cells too, so their text comes first.
            match carried.get_data("text/plain") {
                Ok(text) if !text.is_empty() => upload_text(text, &dispatch),
                _ => upload_file(carried.files(), &dispatch),
            }
        });
        move || drop((drags, paste))
    });
    *is_hovering
}

fn has_files(carried: &DataTransfer) -> bool {
    carried.types().includes(&"Files".into(), 0)
}
