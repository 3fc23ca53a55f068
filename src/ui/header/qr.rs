//! A link as a QR code, in a picture that can go on a slide.

use crate::ui::document;
use qrcodegen::QrCodeEcc;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};
use yew::prelude::*;

/// The standard asks for a blank border of four modules.
const BORDER: i32 = 4;
const PIXELS_PER_MODULE: i32 = 8;

#[derive(Properties, PartialEq)]
pub struct QrCodeProps {
    pub link: AttrValue,
}

#[function_component]
pub fn QrCode(QrCodeProps { link }: &QrCodeProps) -> Html {
    // A screen does not get smudged, so the least correction will do, and it gives the coarsest code.
    let picture = use_memo(link.clone(), |link| {
        qrcodegen::QrCode::encode_binary(link.as_bytes(), QrCodeEcc::Low).ok().and_then(|code| png(&code))
    });
    html! {
        if let Some(picture) = &*picture {
            <div class="qr">
                <img src={picture.clone()} alt="The link as a QR code" />
                <a class="button" href={picture.clone()} download="credence-qr.png">{ "Download the QR code" }</a>
                <p class="hint">{ "Show it as large as the slide allows." }</p>
            </div>
        } else {
            <p class="notice warning">
                <strong>{ "This link is too long for a QR code. " }</strong>
                { format!("It has {} characters, and a code holds 2953. Put the link on your course page instead.", link.len()) }
            </p>
        }
    }
}

/// The picture as a `data:` address.
fn png(code: &qrcodegen::QrCode) -> Option<String> {
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    let side = (code.size() + 2 * BORDER) * PIXELS_PER_MODULE;
    canvas.set_width(side as u32);
    canvas.set_height(side as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_fill_style_str("white");
    context.fill_rect(0.0, 0.0, side.into(), side.into());
    context.set_fill_style_str("black");
    let (at, size) = (|module| f64::from((module + BORDER) * PIXELS_PER_MODULE), PIXELS_PER_MODULE.into());
    for y in 0..code.size() {
        for x in (0..code.size()).filter(|&x| code.get_module(x, y)) {
            context.fill_rect(at(x), at(y), size, size);
        }
    }
    canvas.to_data_url().ok()
}
