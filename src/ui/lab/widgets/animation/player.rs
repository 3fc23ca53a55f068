//! Plays a film. The frame is saved only while it stands still.

use crate::infer::film::Film;
use crate::lab::Exhibit;
use crate::lab::widgets::animation::{Animation, Viewing, commentary};
use crate::plot::film::{figure, span};
use crate::ui::figure::FigureView;
use crate::ui::lab::Desk;
use crate::ui::shared::Shared;
use crate::ui::widgets::{select, toggle};
use crate::ui::window;
use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

const TICK_MS: u32 = 70;
/// A longer film takes several steps at each tick.
const MAX_TICKS: usize = 400;
/// For a reader who asks for less motion, this many ticks make one.
const CALM: u32 = 20;

#[derive(Properties, PartialEq)]
pub struct PlayerProps {
    pub desk: Desk,
    pub name: AttrValue,
    pub film: Shared<Film>,
    pub is_on_screen: bool,
    /// Whether no other film is on its way.
    pub is_current: bool,
}

#[function_component]
pub fn Player(PlayerProps { desk, name, film, is_on_screen, is_current }: &PlayerProps) -> Html {
    let playing = use_state_eq(|| None::<usize>);
    let widget = desk.lab.widget::<Animation>(name).expect("only an animation has a player");
    let saved: Viewing = desk.work.state(name);
    let viewing = Viewing { frame: playing.unwrap_or(saved.frame), ..saved };
    let (shot, last) = (widget.shot(film, &viewing), film.frames.len() - 1);
    let save = {
        let (desk, name) = (desk.clone(), name.clone());
        Callback::from(move |viewing: Viewing| desk.set_state(&name, &viewing))
    };
    let stop_at = {
        let (playing, save, viewing) = (playing.setter(), save.clone(), viewing.clone());
        Callback::from(move |frame: usize| {
            save.emit(Viewing { frame: frame.min(last), ..viewing.clone() });
            playing.set(None);
        })
    };
    use_effect_with((*playing, *is_on_screen && *is_current, viewing.clone(), last), {
        let (playing, stop_at) = (playing.setter(), stop_at.clone());
        move |&(frame, may_play, ..)| {
            let timer = frame.map(|frame| {
                let calm = window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
                let n_ticks = if calm.is_some_and(|query| query.matches()) { CALM } else { 1 };
                let next = frame + last.div_ceil(MAX_TICKS) * n_ticks as usize;
                match may_play {
                    true if next < last => Timeout::new(TICK_MS * n_ticks, move || playing.set(Some(next))),
                    true => Timeout::new(TICK_MS * n_ticks, move || stop_at.emit(last)),
                    false => Timeout::new(0, move || stop_at.emit(frame)),
                }
            });
            move || drop(timer)
        }
    });
    let drawn = use_memo((film.clone(), shot), |(film, shot)| Shared::new(figure(film, *shot)));
    let (drawn, words) = ((*drawn).clone(), commentary(film, shot.frame));
    let title = format!("{} against {}", film.names[shot.axes[1]], film.names[shot.axes[0]]);
    desk.shelf.put(name, {
        let (drawn, caption) = (drawn.clone(), format!("{title}. {words}"));
        move || vec![Exhibit::figure(&caption, &drawn)]
    });

    let edit = |change: fn(&mut Viewing, String)| {
        let (save, viewing) = (save.clone(), viewing.clone());
        move |value: String| {
            let mut viewing = viewing.clone();
            change(&mut viewing, value);
            save.emit(viewing);
        }
    };
    let picker = |label: &str, options: Vec<(String, String)>, chosen: &str, change| {
        let id = format!("{name}-{label}");
        let options = options.iter().map(|(value, title)| (value.as_str(), title.as_str()));
        html! { <span class="picker"><label for={id.clone()}>{ label }</label>{ select(&id, options, chosen, edit(change)) }</span> }
    };
    let names = || film.names.iter().map(|name| (name.clone(), name.clone())).collect();
    let rungs = (0..film.betas.len()).map(|rung| (rung.to_string(), span(&film.betas[rung..=rung])));
    let rungs = [(String::new(), "All".to_owned())].into_iter().chain(rungs).collect();
    let press = |change| {
        let edit = edit(change);
        Callback::from(move |_: MouseEvent| edit(String::new()))
    };
    let frame = shot.frame;
    let play = {
        let playing = playing.setter();
        Callback::from(move |_| playing.set(Some(if frame == last { 0 } else { frame })))
    };
    let again = {
        let (playing, press) = (
            playing.setter(),
            press(|viewing, _| (viewing.take, viewing.frame) = (viewing.take.wrapping_add(1), 0)),
        );
        move |event| {
            playing.set(None);
            press.emit(event);
        }
    };
    let scrub = stop_at.reform(|event: InputEvent| {
        event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize
    });
    html! {
        <>
            <FigureView figure={drawn} {title} description="Where the sampler's points stand. The Table button gives the numbers.">
                { picker("Across", names(), &film.names[shot.axes[0]], |viewing, name| viewing.axes[0] = Some(name)) }
                { picker("Up", names(), &film.names[shot.axes[1]], |viewing, name| viewing.axes[1] = Some(name)) }
                if !film.betas.is_empty() {
                    { picker("Temperature", rungs, &shot.rung.map_or_default(|rung| rung.to_string()), |viewing, rung| viewing.rung = rung.parse().ok()) }
                }
                <span class="toggles" title="Zoom in as the points gather">
                    { toggle("Follow", shot.follows, press(|viewing, _| viewing.follows = !viewing.follows)) }
                </span>
            </FigureView>
            <div class="transport">
                <button type="button" class="primary" onclick={if playing.is_some() { stop_at.reform(move |_| frame) } else { play }}>
                    { if playing.is_some() { "Pause" } else { "Play" } }
                </button>
                <button type="button" aria-disabled={(frame == last).to_string()} onclick={stop_at.reform(move |_| frame + 1)}>{ "Step" }</button>
                <button type="button" onclick={stop_at.reform(|_| 0)}>{ "Restart" }</button>
                <input type="range" aria-label="Step shown" min="0" max={last.to_string()} value={frame.to_string()} oninput={scrub} />
                <button type="button" class="quiet small" title="Run again with other random numbers" onclick={again}>{ "New run" }</button>
            </div>
            <p class="commentary" aria-live={if playing.is_some() { "off" } else { "polite" }}>
                { if *is_current { words } else { "Running the sampler…".to_owned() } }
            </p>
        </>
    }
}
