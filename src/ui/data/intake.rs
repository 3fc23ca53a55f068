//! Files and text that are dropped or pasted anywhere on the page.

use crate::data::MAX_BYTES;
use crate::ui::address::Route;
use crate::ui::files::{listed, use_drop};
use crate::ui::state::data::{DataAction, Upload};
use crate::ui::state::{Action, Dispatch};
use crate::ui::teach::offer_file;
use crate::ui::{listen, spectrum, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, File};
use yew::prelude::*;

/// Takes the first of the files that it is given.
pub fn uploader(dispatch: &Dispatch) -> Callback<Vec<File>> {
    let dispatch = dispatch.clone();
    Callback::from(move |files| upload_file(files, &dispatch))
}

fn upload_file(files: Vec<File>, dispatch: &Dispatch) {
    let Some(file) = files.into_iter().next().map(gloo_file::File::from) else { return };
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
    let ondrop = use_memo((), |()| uploader(&dispatch));
    use_effect_with((), move |()| {
        let paste = listen("paste", move |event| {
            let target = window().document().and_then(|document| document.active_element());
            let is_typing =
                target.is_some_and(|target| target.matches("input, textarea, [role=grid]") == Ok(true));
            let carried = event.dyn_ref().and_then(ClipboardEvent::clipboard_data);
            let Some(carried) = carried.filter(|_| !is_typing && !event.default_prevented()) else { return };
            // A spreadsheet offers a picture of the cells too, so their text comes first.
            match carried.get_data("text/plain") {
                Ok(text) if !text.is_empty() => upload_text(text, &dispatch),
                _ => upload_file(listed(carried.files()), &dispatch),
            }
        });
        move || drop(paste)
    });
    use_drop(Some((*ondrop).clone()))
}
