//! The place of something that has yet to be downloaded or drawn.

use super::parts::Loaded;
use super::start;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use gloo_timers::callback::Timeout;
use yew::html::ChildrenProps;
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

/// Its content is first drawn in a task of its own. Many figures at once would hold up the page.
#[function_component]
pub fn Later(ChildrenProps { children }: &ChildrenProps) -> Html {
    let is_due = use_state_eq(|| false);
    use_effect_with(is_due.setter(), |is_due| {
        let is_due = is_due.clone();
        let timer = Timeout::new(0, move || is_due.set(true));
        move || drop(timer)
    });
    if *is_due {
        children.clone()
    } else {
        html! { { "" } }
    }
}
