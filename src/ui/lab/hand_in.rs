//! The button that downloads the hand-in, and the one that restores it.

use super::Desk;
use crate::lab::hand_in::{HandIn, Stamp};
use crate::lab::{Bench, Lab, Work};
use crate::ui::address::Route;
use crate::ui::download::download_in_parts;
use crate::ui::files::FileButton;
use crate::ui::queue::Queue;
use crate::ui::shared::Shared;
use crate::ui::teach::open_files;
use crate::ui::widgets::button;
use futures::FutureExt;
use futures::future::{AbortHandle, abortable};
use gloo_timers::future::TimeoutFuture;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct HandInProps {
    pub desk: Desk,
    #[prop_or(classes!("primary"))]
    pub class: Classes,
}

#[derive(Clone)]
enum Stage {
    Ready,
    /// For the fits under way, whose figures would otherwise be missing. The handle ends the wait.
    Waiting(AbortHandle),
    Writing,
    Failed(String),
}

#[function_component]
pub fn HandInButton(HandInProps { desk, class }: &HandInProps) -> Html {
    let (stage, latest) = (use_state(|| Stage::Ready), use_mut_ref(|| desk.clone()));
    latest.replace(desk.clone());
    let is_busy = matches!(*stage, Stage::Waiting(_) | Stage::Writing);
    let onclick = {
        let stage = stage.setter();
        move |_| {
            let (stage, latest, stamp) = (stage.clone(), latest.clone(), stamp());
            let queue = latest.borrow().queue.clone();
            let work = async move {
                if queue.is_busy() {
                    let (idle, handle) = abortable(queue.idle());
                    stage.set(Stage::Waiting(handle));
                    idle.map(drop).await;
                }
                stage.set(Stage::Writing);
                TimeoutFuture::new(0).await;
                let desk = latest.borrow().clone();
                stage.set(save(&desk, stamp).await.map_or_else(Stage::Failed, |()| Stage::Ready));
            };
            if !is_busy {
                spawn_local(work);
            }
        }
    };
    html! {
        <div class="hand-in">
            <div class="hand-in-status" role="status">
                { match (*stage).clone() {
                    Stage::Waiting(handle) => html! {
                        <p>{ "Waiting for a fit to finish." }{ button("Go without it", Callback::from(move |_| handle.abort())) }</p>
                    },
                    Stage::Failed(reason) => html! { <p class="error">{ reason }</p> },
                    Stage::Ready | Stage::Writing => html! { { "" } },
                } }
            </div>
            <button type="button" class={class.clone()} aria-busy={is_busy.to_string()} {onclick}>{ "Download hand-in" }</button>
        </div>
    }
}

fn stamp() -> Stamp {
    let time = js_sys::Date::new_0().to_iso_string().into();
    match Route::current() {
        Route::Lab(name) => Stamp { time, site: Route::Home.url(), name },
        _ => Stamp { time, ..Stamp::default() },
    }
}

async fn save(desk: &Desk, stamp: Stamp) -> Result<(), String> {
    let hand_in = HandIn { work: desk.work.clone(), lab_text: desk.lab.source.clone(), stamp };
    let exhibits = |widget: &str| desk.shelf.exhibits(widget);
    let mut parts = hand_in.parts(desk, &exhibits)?.map(String::into_bytes);
    download_in_parts(&hand_in.file_name(), "text/html", &mut parts).await;
    Ok(())
}

#[derive(Properties, PartialEq)]
pub struct DoorstepProps {
    pub lab: Rc<Lab>,
}

/// For the screen that asks for a name, where the hand-in is a blank sheet of the questions.
#[function_component]
pub fn Doorstep(DoorstepProps { lab }: &DoorstepProps) -> Html {
    let desk = use_memo(lab.clone(), |lab| Desk {
        bench: Shared::new(Bench::new(lab.clone(), Rc::new(Work::new(&lab.id, "")))),
        dispatch: Callback::noop(),
        shelf: Shared::new(Default::default()),
        queue: Queue::default(),
    });
    html! {
        <div class="choices doorstep">
            <FileButton name="Restore a hand-in" class="quiet" accept=".html,.htm" onchoose={open_files} />
            <HandInButton desk={(*desk).clone()} class="quiet" />
            <span class="hint">{ "It is blank until you give your name." }</span>
        </div>
    }
}
