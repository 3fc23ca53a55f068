//! The page.

fn main() {
    yew::Renderer::<credence::ui::App>::new().render();
}
