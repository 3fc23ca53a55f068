//! The place of something that may have yet to be downloaded.

use super::parts::Loaded;
use super::start;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use yew::prelude::*;

pub const NOT_LOADED: &str = "A part of Credence could not be loaded. Check your connection.";

/// Calls one of the functions in `parts`.
pub type Load = Callback<(), LocalBoxFuture<'static, Loaded>>;

pub fn load<F: Future<Output = Loaded> + 'static>(call: impl Fn() -> F + 'static) -> Load {
    Callback::from(move |()| call().boxed_local())
}

#[derive(Properties, PartialEq)]
pub struct LazyProps {
    pub load: Load,
    /// Sets the notice that the download failed, with its button to try again, in its surroundings.
    #[prop_or_else(|| Callback::from(|notice| notice))]
    pub frame: Callback<Html, Html>,
}

#[function_component]
pub fn Lazy(LazyProps { load, frame }: &LazyProps) -> Html {
    let (loaded, n_tries) = (use_state(|| Ok(html! { { "" } })), use_state(|| 1u32));
    use_effect_with((load.clone(), *n_tries), {
        let loaded = loaded.setter();
        move |(load, _)| start(load.emit(()).map(move |content| loaded.set(content)))
    });
    (*loaded).clone().unwrap_or_else(|_| {
        frame.emit(html! {
            <div class="banner error" role="alert">
                <p>{ NOT_LOADED }{ " Your work is untouched." }</p>
                <button type="button" class="small" onclick={move |_| n_tries.set(*n_tries + 1)}>{ "Try again" }</button>
            </div>
        })
    })
}
