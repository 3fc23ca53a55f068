//! One visit to the workbench: opening its project, saving it, and keeping the address in step.
//!
//! The home page is a visit with an empty project, which turns into the workbench once it is given data.

use super::address::{Source, WORKBENCH};
use super::app::{Screen, ask_to_stay};
use super::data::use_intake;
use super::download::download;
use super::header::Header;
use super::home::Home;
use super::listen;
use super::shared::Shared;
use super::state::State;
use super::storage::{self, Keeper, Outcome, Unreadable, Unsaved, Warnings};
use super::widgets::prose;
use super::workbench::Workbench;
use crate::project::Project;
use crate::project::examples::{EXAMPLES, Example};
use futures::FutureExt;
use futures::future::abortable;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct VisitProps {
    /// None for the home page.
    pub source: Option<Source>,
    pub unsaved: UseReducerHandle<Unsaved>,
}

struct Opened {
    state: State,
    keeper: Option<Shared<Keeper>>,
    unreadable: Option<Unreadable>,
}

#[function_component]
pub fn Visit(VisitProps { source, unsaved }: &VisitProps) -> Html {
    let opened = use_state(|| None);
    let report = use_callback(unsaved.dispatcher(), |outcome, unsaved| unsaved.dispatch(outcome));
    use_effect_with((), {
        let (source, unsaved, report, opened) =
            (source.clone(), unsaved.clone(), report.clone(), opened.setter());
        move |()| {
            let (work, handle) = abortable(async move {
                opened.set(Some(Shared::new(open(source.unwrap_or(Source::New), &unsaved, report).await)));
            });
            spawn_local(work.map(drop));
            move || handle.abort()
        }
    });
    html! {
        if let Some(opened) = (*opened).clone() {
            <Session {opened} starts_at_home={source.is_none()} {report} unsaved={unsaved.clone()} />
        }
    }
}

async fn open(mut source: Source, unsaved: &Unsaved, report: Callback<Outcome>) -> Opened {
    if source == Source::Latest {
        let entries = storage::list(WORKBENCH).await.unwrap_or_default();
        source = match entries.into_iter().find(|entry| entry.record.is_ok()) {
            Some(entry) => Source::Saved(entry.version.place),
            None => Source::Example(EXAMPLES[0].name.to_owned()),
        };
        source.replace_address();
    }
    let mut keeper = None;
    let project = match source {
        Source::Latest | Source::New => Ok(Project::default()),
        Source::Example(name) => {
            Example::named(&name).map(Example::project).ok_or_else(|| "There is no such example.".to_owned())
        }
        Source::Link(code) => Project::from_code(&code),
        Source::Saved(place) => {
            let resumed = match unsaved.keeper(&place) {
                Some(keeper) => Ok(keeper),
                None => Keeper::resume(&place, report).await.map(Shared::new),
            };
            match resumed {
                Ok(resumed) => Ok(keeper.insert(resumed).latest().as_deref().cloned().unwrap_or_default()),
                Err(unreadable) => {
                    return Opened {
                        state: State::new(Project::default()),
                        keeper,
                        unreadable: Some(unreadable),
                    };
                }
            }
        }
    };
    Opened { state: project.map_or_else(State::failed, State::new), keeper, unreadable: None }
}

#[derive(Properties, PartialEq)]
struct SessionProps {
    opened: Shared<Opened>,
    starts_at_home: bool,
    report: Callback<Outcome>,
    unsaved: UseReducerHandle<Unsaved>,
}

#[function_component]
fn Session(SessionProps { opened, starts_at_home, report, unsaved }: &SessionProps) -> Html {
    let reducer = use_reducer(|| opened.state.clone());
    let state = (*use_memo(reducer.n_actions, |_| Shared::new((*reducer).clone()))).clone();
    let dispatch = reducer.dispatcher();
    let is_hovering = use_intake(dispatch.clone());
    let is_home = *starts_at_home && state.n_actions == 0;

    let step = (is_home, state.n_opened);
    use_effect_with(step, {
        let first = (*starts_at_home, 0);
        move |&step| {
            if step != first {
                Source::New.push_address();
            }
        }
    });
    let keeper = use_memo(state.n_opened, |&n_opened| {
        let resumed = opened.keeper.clone().filter(|_| n_opened == 0);
        resumed.unwrap_or_else(|| Shared::new(Keeper::new(WORKBENCH, report.clone())))
    });
    use_keeping(&keeper, &state);

    let title = if state.project.title.is_empty() { "Workbench" } else { &state.project.title };
    let warnings = html! { <Warnings unsaved={unsaved.clone()} /> };
    let is_saved = (state.is_edited || keeper.latest().is_some()) && !keeper.is_refused();
    let header = html! {
        <>
            <Header state={state.clone()} {is_saved} dispatch={dispatch.clone()} />
            { warnings.clone() }
            { opened.unreadable.as_ref().filter(|_| !state.is_edited).map(apology) }
        </>
    };
    html! {
        <>
            if is_home {
                <Home {dispatch} {warnings} />
            } else {
                <Screen title={title.to_owned()} {header}>
                    <h1 class="visually-hidden">{ "Workbench" }</h1>
                    <Workbench {state} {dispatch} />
                </Screen>
            }
            if is_hovering {
                <div class="drop-hint">{ "Drop a data file or a saved project" }</div>
            }
        </>
    }
}

/// A project is saved from its first edit on, and the address then leads to the saved one.
#[hook]
fn use_keeping(keeper: &Shared<Keeper>, state: &State) {
    use_effect_with(
        (keeper.clone(), state.project.clone(), state.is_edited),
        |(keeper, project, is_edited)| {
            let saved = Source::Saved(keeper.place.clone());
            if (*is_edited || keeper.latest().is_some()) && keeper.keep(project) && !saved.is_address() {
                saved.replace_address();
            }
        },
    );
    use_effect_with(keeper.clone(), |keeper| {
        let keeper = keeper.clone();
        let listeners = ["beforeunload", "pagehide", "visibilitychange"].map(|kind| {
            let keeper = keeper.clone();
            listen(kind, move |event| {
                keeper.flush();
                if kind == "beforeunload" && keeper.is_sending_cells() {
                    ask_to_stay(event);
                }
            })
        });
        move || {
            drop(listeners);
            keeper.flush();
        }
    });
}

pub fn apology(Unreadable { reason, remains }: &Unreadable) -> Html {
    let offer = |remains: &String| {
        let remains = remains.clone();
        let onclick = move |_| download("damaged.credence.json", "application/json", remains.as_bytes());
        html! { <button type="button" class="small" {onclick}>{ "Download what is left" }</button> }
    };
    html! {
        <div class="banner warning" role="alert">
            <p><strong>{ "The saved project could not be opened. " }</strong>{ prose(reason) }</p>
            { remains.as_ref().map(offer) }
        </div>
    }
}
