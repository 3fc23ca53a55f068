//! Files that are dropped or chosen, several at a time.

use crate::ui::listen;
use js_sys::Uint8Array;
use std::io::{self, Read, Seek, SeekFrom};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, HtmlElement, HtmlInputElement};
use yew::prelude::*;

const MAX_BYTES: u32 = 1 << 30;

fn listed(files: Option<FileList>) -> Vec<File> {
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

/// A file's bytes, left with the browser. Copying a class's zip at once would hold up the page.
#[derive(Clone)]
pub struct Contents {
    bytes: Uint8Array,
    position: u32,
}

impl Contents {
    pub async fn of(file: &File) -> Result<Self, String> {
        if file.size() > MAX_BYTES.into() {
            return Err(format!("It is larger than the limit of {} MB.", MAX_BYTES >> 20));
        }
        let buffer = JsFuture::from(file.array_buffer())
            .await
            .map_err(|_| "It could not be opened. Is it a folder?")?;
        Ok(Self { bytes: Uint8Array::new(&buffer), position: 0 })
    }

    /// The whole of it, if it is no longer than this.
    pub fn first(&self, count: usize) -> Vec<u8> {
        self.bytes.subarray(0, count as u32).to_vec()
    }

    pub fn is_zip(&self) -> bool {
        self.first(2) == b"PK"
    }
}

impl Read for Contents {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let part = self.bytes.subarray(self.position, self.position.saturating_add(buffer.len() as u32));
        part.copy_to(&mut buffer[..part.length() as usize]);
        self.position += part.length();
        Ok(part.length() as usize)
    }
}

impl Seek for Contents {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => u64::from(self.position).checked_add_signed(offset),
            SeekFrom::End(offset) => u64::from(self.bytes.length()).checked_add_signed(offset),
        };
        self.position =
            position.and_then(|position| position.try_into().ok()).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position.into())
    }
}
