//! The examples, each as a card with a sketch of its data.

use super::address::Source;
use crate::project::examples::{EXAMPLES, Sketch};
use gloo_timers::callback::Timeout;
use std::fmt::Write;
use yew::prelude::*;

#[function_component]
pub fn Gallery() -> Html {
    let card = |idx: usize| {
        let example = &EXAMPLES[idx];
        html! {
            <li>
                <Thumbnail {idx} />
                <h3><a href={Source::Example(example.name.to_owned()).href()}>{ example.title }</a></h3>
                <p class="hint">{ example.description }</p>
            </li>
        }
    };
    html! { <ul class="gallery">{ for (0..EXAMPLES.len()).map(card) }</ul> }
}

#[derive(Properties, PartialEq)]
struct ThumbnailProps {
    idx: usize,
}

#[function_component]
fn Thumbnail(&ThumbnailProps { idx }: &ThumbnailProps) -> Html {
    let sketch = use_state(|| None);
    // Each simulates its data in a task of its own, so that the page shows first and stays responsive.
    use_effect_with(sketch.setter(), move |sketch| {
        let sketch = sketch.clone();
        let timer = Timeout::new(0, move || sketch.set(EXAMPLES[idx].sketch()));
        move || drop(timer)
    });
    html! {
        <svg viewBox="0 0 240 100" aria-hidden="true">
            if let Some(Sketch { points, line }) = &*sketch {
                <path class="line" d={path(line, "L", "")} />
                <path class="points" d={path(points, "M", "h0")} />
            }
        </svg>
    }
}

fn path(points: &[[f64; 2]], command: &str, after: &str) -> String {
    let mut path = String::new();
    for [x, y] in points {
        let command = if path.is_empty() { "M" } else { command };
        _ = write!(path, "{command}{:.1} {:.1}{after}", 12.0 + 216.0 * x, 89.0 - 78.0 * y);
    }
    path
}
