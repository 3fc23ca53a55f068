//! Has a worker read a file.

use crate::ui::shared::Shared;
use crate::ui::start;
use crate::ui::state::data::{DataAction, Import, Stage};
use crate::ui::state::{Action, Dispatch};
use crate::worker::reading;
use yew::prelude::*;

/// Reads the import for as long as it is pending.
#[hook]
pub fn use_reader(import: &Option<Shared<Import>>, dispatch: &Dispatch) {
    let dispatch = dispatch.clone();
    use_effect_with(import.clone().filter(|import| matches!(import.stage, Stage::Pending)), move |pending| {
        let pending = pending.clone();
        start(async move {
            let Some(import) = pending else { return };
            let opened = reading::table(&import.upload.bytes, import.upload.options).await;
            dispatch.dispatch(Action::Data(DataAction::FinishReading(import, opened)));
        })
    });
}
