//! The page, and the worker that fits the home page's example.

fn main() {
    match web_sys::window() {
        Some(_) => _ = yew::Renderer::<credence::ui::App>::new().render(),
        None => credence::worker::example::serve(),
    }
}
