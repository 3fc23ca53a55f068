//! Files that are dropped or chosen.

use super::listen;
use wasm_bindgen::JsCast;
use web_sys::{File, FileList, HtmlElement, HtmlInputElement};
use yew::prelude::*;

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files.iter().flat_map(|files| (0..files.length()).filter_map(|idx| files.get(idx))).collect()
}

/// Takes the files that are dropped on the page, unless a part of it has. Says whether any are held over it.
#[hook]
pub fn use_drop(ondrop: Option<Callback<Vec<File>>>) -> bool {
    let is_hovering = use_state_eq(|| false);
    let hover = is_hovering.setter();
    use_effect_with(ondrop, move |ondrop| {
        let on_drag = |kind: &'static str, ondrop: Callback<Vec<File>>| {
            let hover = hover.clone();
            listen(kind, move |event| {
                let carried = event.dyn_ref().and_then(DragEvent::data_transfer);
                let carried = carried.filter(|carried| carried.types().includes(&"Files".into(), 0));
                let Some(carried) = carried.filter(|_| !event.default_prevented()) else {
                    return hover.set(false);
                };
                event.prevent_default();
                hover.set(kind == "dragover");
                if kind == "drop" {
                    ondrop.emit(listed(carried.files()));
                }
            })
        };
        let listeners = ondrop
            .as_ref()
            .map(|ondrop| ["dragover", "dragleave", "drop"].map(|kind| on_drag(kind, ondrop.clone())));
        move || drop(listeners)
    });
    *is_hovering
}

#[derive(Properties, PartialEq)]
pub struct FileButtonProps {
    pub name: AttrValue,
    #[prop_or_default]
    pub accept: AttrValue,
    pub onchoose: Callback<Vec<File>>,
    #[prop_or_default]
    pub multiple: bool,
    #[prop_or_default]
    pub class: Classes,
}

#[function_component]
pub fn FileButton(FileButtonProps { name, accept, onchoose, multiple, class }: &FileButtonProps) -> Html {
    let input = use_node_ref();
    let onclick = {
        let input = input.clone();
        move |_| input.cast::<HtmlElement>().iter().for_each(HtmlElement::click)
    };
    let onchange = onchoose.reform(|event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        let files = listed(input.files());
        // Otherwise the same file could not be chosen twice running.
        input.set_value("");
        files
    });
    html! {
        <>
            <button type="button" class={class.clone()} {onclick}>{ name }</button>
            <input ref={input} type="file" hidden=true accept={accept.clone()} multiple={*multiple} {onchange} />
        </>
    }
}
