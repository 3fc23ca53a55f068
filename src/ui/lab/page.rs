//! A lab's screen: fetching it, asking who is there, and opening their work.

use super::hand_in::Doorstep;
use super::saving::{self, Opened, Saver, Seat};
use super::sign_in::SignIn;
use super::{LabView, fetch_lab};
use crate::lab::{Lab, Work};
use crate::ui::address::Route;
use crate::ui::app::{Screen, mark_fit};
use crate::ui::header::Brand;
use crate::ui::recent::local_time;
use crate::ui::session::apology;
use crate::ui::shared::Shared;
use crate::ui::storage::{Entry, Unsaved, Warnings};
use crate::ui::widgets::{button, sentences};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The name of a file in the site's folder `labs`.
    Site(String),
    Text(Rc<str>),
}

#[derive(Properties, PartialEq)]
pub struct LabPageProps {
    pub origin: Origin,
    /// Work from a hand-in. It is shown at once, and saved beside whatever the student has here already.
    #[prop_or_default]
    pub restored: Option<Rc<Work>>,
    pub unsaved: UseReducerHandle<Unsaved>,
}

#[function_component]
pub fn LabPage(LabPageProps { origin, restored, unsaved }: &LabPageProps) -> Html {
    let loaded = use_state(|| None);
    use_effect_with((origin.clone(), loaded.setter()), |(origin, loaded)| {
        let (origin, loaded) = (origin.clone(), loaded.clone());
        spawn_local(async move { loaded.set(Some(load(origin).await)) });
    });
    use_effect_with(loaded.as_ref().map(Result::is_ok), |is_ok| {
        is_ok.iter().for_each(|&is_ok| mark_fit(if is_ok { "done" } else { "failed" }));
    });
    match &*loaded {
        None => html! { { "" } },
        Some(Ok(lab)) => {
            html! { <Sitting key={lab.id.clone()} lab={lab.clone()} restored={restored.clone()} unsaved={unsaved.clone()} /> }
        }
        Some(Err(reasons)) => html! {
            <Screen title="This lab cannot be opened" class="page" header={html! { <div class="bar"><Brand /></div> }}>
                <div class="pitch">
                    <h1>{ "This lab cannot be opened." }</h1>
                    { sentences("notice error", reasons) }
                    <p>{ "Any work that you have saved on it is untouched." }</p>
                    <p><a class="button primary" href={Route::Labs.href()}>{ "See all labs" }</a></p>
                </div>
            </Screen>
        },
    }
}

async fn load(origin: Origin) -> Result<Rc<Lab>, Vec<String>> {
    let text = match origin {
        Origin::Site(name) => fetch_lab(&name).await.map_err(|why| vec![why])?.into(),
        Origin::Text(text) => text,
    };
    Lab::parse(&text).map(Rc::new).map_err(|mistakes| mistakes.iter().map(ToString::to_string).collect())
}

#[derive(Properties, PartialEq)]
struct SittingProps {
    lab: Rc<Lab>,
    restored: Option<Rc<Work>>,
    unsaved: UseReducerHandle<Unsaved>,
}

enum Stage {
    Opening,
    Asking,
    Working(Shared<Opened>),
}

#[function_component]
fn Sitting(SittingProps { lab, restored, unsaved }: &SittingProps) -> Html {
    let stage = use_state(|| Stage::Opening);
    let sit = {
        let (lab, unsaved, stage) = (lab.clone(), unsaved.clone(), stage.setter());
        Callback::from(move |(seat, restored): (Option<Seat>, Option<Rc<Work>>)| {
            let (lab, unsaved, stage) = (lab.clone(), unsaved.clone(), stage.clone());
            let Some(seat) = seat else {
                Seat::leave();
                return stage.set(Stage::Asking);
            };
            // The work that was open is saved as it leaves the page, before any other is read.
            stage.set(Stage::Opening);
            spawn_local(async move {
                stage.set(Stage::Working(Shared::new(saving::open(&lab, seat, restored, &unsaved).await)));
            });
        })
    };
    use_effect_with(restored.clone(), {
        let (lab, sit) = (lab.clone(), sit.clone());
        move |restored| {
            let seat = restored.as_ref().map(|work| Seat::new(&lab, &work.student));
            sit.emit((seat.or_else(|| Seat::taken(&lab)), restored.clone()));
        }
    });
    let opened = if let Stage::Working(opened) = &*stage { Some(opened) } else { None };
    let header = html! {
        <>
            <div class="bar lab-top">
                <Brand />
                <a class="button quiet" href={Route::Labs.href()}>{ "Labs" }</a>
                if let Some(opened) = opened {
                    <p class="student">
                        <span>{ "Working as " }<strong>{ &opened.work.student }</strong></span>
                        { button("Change student", sit.reform(|_| (None, None))) }
                    </p>
                }
            </div>
            <div><Warnings unsaved={unsaved.clone()} /></div>
            if let Some(unreadable) = opened.and_then(|opened| opened.unreadable.as_ref()) { { apology(unreadable) } }
            if let Some(opened) = opened.filter(|opened| !opened.others.is_empty()) {
                <Copies opened={opened.clone()} onopen={sit.reform(|seat| (Some(seat), None))} />
            }
        </>
    };
    let onname = {
        let lab = lab.clone();
        sit.reform(move |name: String| (Some(Seat::new(&lab, &name)), None))
    };
    html! {
        <Screen title={lab.title.clone()} class="lab-page" {header}>
            { match &*stage {
                Stage::Opening => html! { { "" } },
                Stage::Asking => html! { <><SignIn lab={lab.clone()} {onname} /><Doorstep lab={lab.clone()} /></> },
                Stage::Working(opened) => html! {
                    <Working key={opened.keeper.place.writer.clone()} lab={lab.clone()} opened={opened.clone()} />
                },
            } }
        </Screen>
    }
}

#[derive(Properties, PartialEq)]
struct WorkingProps {
    lab: Rc<Lab>,
    opened: Shared<Opened>,
}

#[function_component]
fn Working(WorkingProps { lab, opened }: &WorkingProps) -> Html {
    let saver = use_memo((), |()| Saver::new(lab, opened));
    let onchange = use_callback((), move |work, ()| saver.note(work));
    html! { <LabView lab={lab.clone()} work={opened.work.clone()} {onchange} /> }
}

#[derive(Properties, PartialEq)]
struct CopiesProps {
    opened: Shared<Opened>,
    onopen: Callback<Seat>,
}

/// A second tab or a restored hand-in leaves a second copy, and only the student can say which to keep.
#[function_component]
fn Copies(CopiesProps { opened, onopen }: &CopiesProps) -> Html {
    let n_deleted = use_state(|| 0);
    let is_asking = use_state_eq(|| false);
    let Some(Entry { version, record }) = opened.others.get(*n_deleted) else { return html! { { "" } } };
    let when =
        record.as_ref().map(|record| format!(", from {}", local_time(record.time))).unwrap_or_default();
    let seat = Seat { writer: version.place.writer.clone(), ..opened.seat.clone() };
    let ondelete = {
        let (version, n_deleted, is_asking) = (version.clone(), n_deleted.clone(), is_asking.clone());
        move |_| {
            let (version, n_deleted) = (version.clone(), n_deleted.clone());
            if *is_asking {
                spawn_local(async move {
                    if crate::ui::storage::delete(&version).await.is_ok() {
                        n_deleted.set(*n_deleted + 1);
                    }
                });
            }
            is_asking.set(!*is_asking);
        }
    };
    html! {
        <div class="banner warning" role="status">
            <p>{ format!("This browser holds another copy of your work{when}.") }</p>
            <button type="button" class="small" onclick={onopen.reform(move |_| seat.clone())}>{ "Open that copy" }</button>
            <button type="button" class={classes!("small", is_asking.then_some("danger"))} onclick={ondelete}>
                { if *is_asking { "Delete it for good" } else { "Delete that copy" } }
            </button>
        </div>
    }
}
