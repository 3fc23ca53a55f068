//! Has a worker record a film once the widget has been seen, and hands it to the player.

mod player;

use super::{Knobs, OpenInWorkbench, WidgetProps, opening};
use crate::lab::Hitch;
use crate::lab::widgets::animation::{self, Viewing};
use crate::ui::fitting::describe;
use crate::ui::lab::hitch;
use crate::ui::shared::Shared;
use crate::ui::sight::use_in_sight;
use crate::ui::spawn;
use crate::worker::Client;
use gloo_timers::future::TimeoutFuture;
use player::Player;
use yew::prelude::*;

/// How long a knob must rest before a film is made, since each takes a worker of its own.
const PAUSE_MS: u32 = 150;

#[function_component]
pub fn Animation(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, widget) = (props, props.widget::<animation::Animation>());
    let viewing: Viewing = desk.work.state(name);
    let (node, recorded) = (use_node_ref(), use_state(|| None));
    let is_on_screen = use_in_sight(&node);
    let spec = widget.spec(desk, viewing.take);
    let is_current = recorded.as_ref().is_some_and(|(own, _)| Ok(own) == spec.as_ref());
    // A film that has been watched belongs in the hand-in, wherever the page is scrolled to.
    let is_wanted = !is_current && (is_on_screen || viewing.frame > 0);
    use_effect_with(spec.clone().ok().filter(|_| is_wanted), {
        let recorded = recorded.setter();
        move |spec| {
            let handle = spec.clone().map(|spec| {
                spawn(async move {
                    TimeoutFuture::new(PAUSE_MS).await;
                    let film = Client::new(1, drop).film(spec.clone()).await;
                    let film = film.map(Shared::new).map_err(|failure| describe(&failure, &spec.text));
                    recorded.set(Some((spec, film)));
                })
            });
            move || handle.iter().for_each(|handle| handle.abort())
        }
    });
    let project = opening(desk, &widget.fitting.subject, spec.clone().ok().map(|spec| spec.settings));
    html! {
        <div class="player" ref={node} aria-busy={is_wanted.to_string()}>
            if !widget.knobs.is_empty() { <Knobs desk={desk.clone()} names={widget.knobs.clone()} /> }
            {
                match (&spec, &*recorded) {
                    (Err(found), _) => hitch(found),
                    (_, Some((_, Err(message)))) if is_current => hitch(&Hitch::Fault(message.clone())),
                    (_, Some((_, Ok(film)))) => html! {
                        <Player desk={desk.clone()} name={name.clone()} film={film.clone()} {is_on_screen} {is_current} />
                    },
                    _ => html! { <p class="awaited">{ "Running the sampler…" }</p> },
                }
            }
            <div class="run-foot"><OpenInWorkbench {project} /></div>
        </div>
    }
}
