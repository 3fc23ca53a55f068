//! A figure with no controls, for a grid of many. It is painted only while it is on the screen.

use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::canvas;
use super::screen::use_screen;
use crate::plot::{Figure, View};
use crate::ui::shared::Shared;
use crate::ui::sight::use_in_sight;

#[derive(Properties, PartialEq)]
pub struct ThumbnailProps {
    pub figure: Shared<Figure>,
    pub description: AttrValue,
}

#[function_component]
pub fn Thumbnail(ThumbnailProps { figure, description }: &ThumbnailProps) -> Html {
    let (gauge, canvas) = (use_node_ref(), use_node_ref());
    let (screen, is_in_sight) = (use_screen(&gauge), use_in_sight(&canvas));
    use_effect_with((figure.clone(), screen, is_in_sight), {
        let canvas = canvas.clone();
        move |(figure, screen, is_in_sight)| {
            if let Some(canvas) = canvas.cast::<HtmlCanvasElement>().filter(|_| *is_in_sight) {
                let scene = figure.scene(&View::default(), screen.theme, screen.width, screen.pixel_ratio);
                canvas::paint(&canvas, &scene, screen.pixel_ratio);
            }
        }
    });
    html! {
        <span class="thumbnail">
            <span ref={gauge} />
            <canvas ref={canvas} role="img" aria-label={description.clone()} />
        </span>
    }
}
