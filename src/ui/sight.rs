//! Whether an element is on the screen.

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry};
use yew::prelude::*;

#[hook]
pub fn use_in_sight(node: &NodeRef) -> bool {
    let is_in_sight = use_state_eq(|| false);
    let setter = is_in_sight.setter();
    use_effect_with(node.clone(), move |node| {
        let on_change = Closure::<dyn Fn(js_sys::Array)>::new(move |entries: js_sys::Array| {
            setter.set(entries.at(-1).unchecked_into::<IntersectionObserverEntry>().is_intersecting());
        });
        let observer = IntersectionObserver::new(on_change.as_ref().unchecked_ref()).ok();
        if let (Some(observer), Some(element)) = (&observer, node.cast::<Element>()) {
            observer.observe(&element);
        }
        move || {
            observer.iter().for_each(IntersectionObserver::disconnect);
            drop(on_change);
        }
    });
    *is_in_sight
}
