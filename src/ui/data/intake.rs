//! Files and text that are dropped or pasted anywhere on the page.

use crate::data::MAX_BYTES;
use crate::ui::address::{Route, Source};
use crate::ui::files::{listed, use_drop};
use crate::ui::state::data::{DataAction, Upload};
use crate::ui::state::{Action, Dispatch};
use crate::ui::teach::offer_file;
use crate::ui::{listen, spectrum, start, window};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, File};
use yew::prelude::*;

thread_local! {
    /// What the home page was given, for the visit to the workbench that is about to begin.
    static BROUGHT: Cell<Option<DataAction>> = Cell::default();
}

/// What the user has given, as yet unread.
#[derive(Clone, PartialEq)]
pub enum Offer {
    /// Only the first is taken.
    Files(Vec<File>),
    Text(Rc<str>),
}

impl Offer {
    /// None for a hand-in or a lab, which is opened on its own page.
    async fn read(self) -> Option<DataAction> {
        let upload = match self {
            Self::Text(text) => return Some(pasted(text.to_string())),
            Self::Files(files) => read_upload(&files.into_iter().next()?.into()).await,
        };
        match upload {
            Ok(Upload { ref file_name, ref bytes, .. }) if offer_file(file_name, bytes, &mut &bytes[..]) => {
                None
            }
            read => Some(read.map_or_else(DataAction::RefuseUpload, DataAction::Upload)),
        }
    }
}

pub fn take_offer(offer: Offer, dispatch: &Dispatch) {
    let dispatch = dispatch.clone();
    spawn_local(async move {
        if let Some(action) = offer.read().await {
            dispatch.dispatch(Action::Data(action));
        }
    });
}

pub fn uploader(dispatch: &Dispatch) -> Callback<Vec<File>> {
    let dispatch = dispatch.clone();
    Callback::from(move |files| take_offer(Offer::Files(files), &dispatch))
}

#[derive(Properties, PartialEq)]
pub struct ReceptionProps {
    pub offer: Offer,
}

/// Takes what the home page was given to the page that is for it.
#[function_component]
pub fn Reception(ReceptionProps { offer }: &ReceptionProps) -> Html {
    use_effect_with(offer.clone(), |offer| {
        let (offer, is_file) = (offer.clone(), matches!(offer, Offer::Files(_)));
        start(async move {
            match offer.read().await {
                Some(DataAction::Upload(upload)) if is_file && upload.is_spectrum() => {
                    spectrum::visit_with(upload)
                }
                Some(action) => {
                    BROUGHT.set(Some(action));
                    Route::Workbench(Source::New).visit();
                }
                None => {}
            }
        })
    });
    html! { { "" } }
}

pub fn take_brought() -> Option<Action> {
    BROUGHT.take().map(Action::Data)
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

fn pasted(text: String) -> DataAction {
    DataAction::Upload(Upload::new("Pasted text", text.into_bytes()))
}

pub fn upload_text(text: String, dispatch: &Dispatch) {
    dispatch.dispatch(Action::Data(pasted(text)));
}

/// Gives the hint that shows while a file is held over the page.
#[hook]
pub fn use_intake(onoffer: Callback<Offer>) -> Html {
    let ondrop = use_callback(onoffer.clone(), |files, onoffer| onoffer.emit(Offer::Files(files)));
    use_effect_with((), move |()| {
        let paste = listen("paste", move |event| {
            let target = window().document().and_then(|document| document.active_element());
            let is_typing =
                target.is_some_and(|target| target.matches("input, textarea, [role=grid]") == Ok(true));
            let carried = event.dyn_ref().and_then(ClipboardEvent::clipboard_data);
            let Some(carried) = carried.filter(|_| !is_typing && !event.default_prevented()) else { return };
            // A spreadsheet offers a picture of the cells too, so their text comes first.
            onoffer.emit(match carried.get_data("text/plain") {
                Ok(text) if !text.is_empty() => Offer::Text(text.into()),
                _ => Offer::Files(listed(carried.files())),
            });
        });
        move || drop(paste)
    });
    let is_hovering = use_drop(Some(ondrop));
    html! { if is_hovering { <div class="drop-hint">{ "Drop a data file or a saved project" }</div> } }
}
