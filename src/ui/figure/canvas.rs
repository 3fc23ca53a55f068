//! Painting a scene on a canvas, and saving a figure as a file.

use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement};

use crate::plot::{Figure, Scene, Theme, View};
use crate::ui::download::{download, download_blob};

/// plotters takes whole coordinates, so it is given this many to a device pixel.
const SUBPIXELS: f64 = 4.0;

/// Files are the same from a phone as from a desk: this wide, and light, since they end up on paper.
const EXPORT_WIDTH: f64 = 800.0;

/// A full-width PNG then prints at over 300 dots an inch, and the largest still fits Safari's canvas.
const EXPORT_PIXEL_RATIO: f64 = 3.0;

/// Returns nothing if the browser refuses.
pub fn paint(canvas: &HtmlCanvasElement, scene: &Scene, pixel_ratio: f64) -> Option<()> {
    let [width, height] = [scene.width, scene.height].map(|length| (length * pixel_ratio).round() as u32);
    // Setting the size makes a new bitmap and a new layout. A scene covers all of the last one anyway.
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_transform(1.0 / SUBPIXELS, 0.0, 0.0, 1.0 / SUBPIXELS, 0.0, 0.0).ok()?;
    context.set_line_join("round");
    let mut backend = CanvasBackend::with_canvas_object(canvas.clone())?;
    scene.paint(&mut backend, pixel_ratio * SUBPIXELS).then_some(())
}

pub fn save_svg(figure: &Figure, view: &View, title: &str) {
    let svg = figure.scene(view, Theme::Light, EXPORT_WIDTH, 2.0).svg();
    download(&file_name(title, "svg"), "image/svg+xml", svg.as_bytes());
}

/// Returns nothing if the browser refuses.
pub fn save_png(figure: &Figure, view: &View, title: &str) -> Option<()> {
    let canvas: HtmlCanvasElement =
        web_sys::window()?.document()?.create_element("canvas").ok()?.unchecked_into();
    paint(&canvas, &figure.scene(view, Theme::Light, EXPORT_WIDTH, EXPORT_PIXEL_RATIO), EXPORT_PIXEL_RATIO)?;
    let name = file_name(title, "png");
    let on_encoded = Closure::once_into_js(move |blob: Option<Blob>| {
        if let Some(blob) = blob {
            download_blob(&name, blob.into());
        }
    });
    canvas.to_blob(on_encoded.unchecked_ref()).ok()
}

pub fn file_name(title: &str, extension: &str) -> String {
    let words: Vec<&str> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = if words.is_empty() { "figure".to_owned() } else { words.join("-").to_ascii_lowercase() };
    format!("{stem}.{extension}")
}
