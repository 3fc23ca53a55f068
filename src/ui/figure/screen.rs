//! What a canvas must be redrawn for: its width, the density of the screen and the colour scheme.

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, MediaQueryList, ResizeObserver};
use yew::prelude::*;

use crate::plot::Theme;

const DARK: &str = "(prefers-color-scheme: dark)";

#[derive(Clone, Copy, PartialEq)]
pub struct Screen {
    /// Zero until the element has been measured, and while it is hidden.
    pub width: f64,
    pub pixel_ratio: f64,
    pub theme: Theme,
}

impl Screen {
    fn measure(gauge: &NodeRef) -> Self {
        Self {
            width: gauge
                .cast::<Element>()
                .map_or(0.0, |gauge| gauge.get_bounding_client_rect().width().floor()),
            pixel_ratio: web_sys::window().map_or(1.0, |window| window.device_pixel_ratio()),
            theme: if media(DARK).is_some_and(|query| query.matches()) { Theme::Dark } else { Theme::Light },
        }
    }
}

/// Follows the width of `gauge`. Its height must not depend on the result, or observing it would loop.
#[hook]
pub fn use_screen(gauge: &NodeRef) -> Screen {
    let screen = use_state_eq(|| Screen::measure(gauge));
    let (setter, gauge) = (screen.setter(), gauge.clone());
    // A query can only tell that the ratio has left one value, so each new ratio needs its own.
    use_effect_with(screen.pixel_ratio, move |ratio| {
        let element = gauge.cast::<Element>();
        let update = move || setter.set(Screen::measure(&gauge));
        let listeners = [DARK, &format!("(resolution: {ratio}dppx)")].map(|query| {
            let update = update.clone();
            media(query).map(|query| EventListener::new(&query, "change", move |_| update()))
        });
        let on_resize = Closure::<dyn Fn()>::new(update);
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok();
        if let (Some(observer), Some(element)) = (&observer, &element) {
            observer.observe(element);
        }
        move || {
            if let Some(observer) = observer {
                observer.disconnect();
            }
            drop((listeners, on_resize));
        }
    });
    *screen
}

fn media(query: &str) -> Option<MediaQueryList> {
    web_sys::window()?.match_media(query).ok()?
}
