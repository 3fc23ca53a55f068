//! One visit to the workbench or the spectrum page: opening its project, saving it, and keeping the address in step.
//!
//! The home page is a visit with an empty project, which turns into the workbench once it is given data.

use super::address::{Route, Source, WORKBENCH};
use super::app::{Screen, ask_to_stay};
use super::data::use_intake;
use super::download::download;
use super::header::Header;
use super::home::Home;
use super::listen;
use super::shared::Shared;
use super::spectrum::SpectrumPage;
use super::state::State;
use super::storage::{self, Keeper, Outcome, Unreadable, Unsaved, Warnings};
use super::widgets::prose;
use super::workbench::Workbench;
use crate::project::examples::{EXAMPLES, Example};
use crate::project::{Project, spectrum};
use futures::FutureExt;
use futures::future::abortable;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct VisitProps {
    /// The home page, the workbench or the spectrum page.
    pub route: Route,
    pub unsaved: UseReducerHandle<Unsaved>,
}

pub struct Opened {
    /// Or why the one that was asked for is not there.
    pub project: Result<Project, String>,
    keeper: Option<Shared<Keeper>>,
    pub unreadable: Option<Unreadable>,
}

#[function_component]
pub fn Visit(VisitProps { route, unsaved }: &VisitProps) -> Html {
    let opened = use_state(|| None);
    let report = use_callback(unsaved.dispatcher(), |outcome, unsaved| unsaved.dispatch(outcome));
    use_effect_with((), {
        let (route, unsaved, report, opened) =
            (route.clone(), unsaved.clone(), report.clone(), opened.setter());
        move |()| {
            let (work, handle) =
                abortable(async move { opened.set(Some(Shared::new(open(route, &unsaved, report).await))) });
            spawn_local(work.map(drop));
            move || handle.abort()
        }
    });
    let Some(opened) = (*opened).clone() else { return html! { { "" } } };
    let props =
        SessionProps { opened, starts_at_home: *route == Route::Home, report, unsaved: unsaved.clone() };
    match route {
        Route::Spectrum(_) => html! { <SpectrumPage ..props /> },
        _ => html! { <Session ..props /> },
    }
}

async fn open(route: Route, unsaved: &Unsaved, report: Callback<Outcome>) -> Opened {
    let (mut source, example): (_, fn(&str) -> Option<Project>) = match route {
        Route::Spectrum(source) => (source, spectrum::example),
        Route::Workbench(source) => (source, |name| Example::named(name).map(Example::project)),
        _ => (Source::New, |_| None),
    };
    if source == Source::Latest {
        let entries = storage::list(WORKBENCH).await.unwrap_or_default();
        source = match entries.into_iter().find(|entry| entry.record.is_ok()) {
            Some(entry) => Source::Saved(entry.version.place),
            None => Source::Example(EXAMPLES[0].name.to_owned()),
        };
        source.replace_address();
    }
    let (mut keeper, mut unreadable) = (None, None);
    let project = match source {
        Source::Latest | Source::New => Ok(Project::default()),
        Source::Example(name) => example(&name).ok_or_else(|| "There is no such example.".to_owned()),
        Source::Link(code) => Project::from_code(&code),
        Source::Saved(place) => {
            let resumed = match unsaved.keeper(&place) {
                Some(keeper) => Ok(keeper),
                None => Keeper::resume(&place, report).await.map(Shared::new),
            };
            keeper = resumed.map_err(|reason| unreadable = Some(reason)).ok();
            Ok(keeper.as_ref().and_then(|keeper| keeper.latest()).as_deref().cloned().unwrap_or_default())
        }
    };
    Opened { project, keeper, unreadable }
}

#[derive(Properties, PartialEq)]
pub struct SessionProps {
    pub opened: Shared<Opened>,
    starts_at_home: bool,
    report: Callback<Outcome>,
    pub unsaved: UseReducerHandle<Unsaved>,
}

#[function_component]
fn Session(props @ SessionProps { opened, starts_at_home, unsaved, .. }: &SessionProps) -> Html {
    let reducer = use_reducer(|| opened.project.clone().map_or_else(State::failed, State::new));
    let state = (*use_memo(reducer.n_actions, |_| Shared::new((*reducer).clone()))).clone();
    let dispatch = reducer.dispatcher();
    let is_hovering = use_intake(dispatch.clone());
    let is_home = *starts_at_home && state.n_actions == 0;

    let step = (is_home, state.n_opened);
    use_effect_with(step, {
        let first = (*starts_at_home, 0);
        move |&step| {
            if step != first {
                Route::Workbench(Source::New).push_address();
            }
        }
    });
    let is_saved = use_keeping(props, WORKBENCH, state.n_opened, &state.project, state.is_edited);

    let title = if state.project.title.is_empty() { "Workbench" } else { &state.project.title };
    let warnings = html! { <Warnings unsaved={unsaved.clone()} /> };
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

/// A project is saved from its first edit on, and the address then leads to the saved one. Each project
/// that is opened after the first is saved apart. Says whether the present one is saved.
#[hook]
pub fn use_keeping(
    session: &SessionProps,
    shelf: &'static str,
    n_opened: usize,
    project: &Shared<Project>,
    is_edited: bool,
) -> bool {
    let keeper = use_memo(n_opened, |&n_opened| {
        let resumed = session.opened.keeper.clone().filter(|_| n_opened == 0);
        resumed.unwrap_or_else(|| Shared::new(Keeper::new(shelf, session.report.clone())))
    });
    let keeper = &*keeper;
    use_effect_with((keeper.clone(), project.clone(), is_edited), |(keeper, project, is_edited)| {
        let saved = Source::Saved(keeper.place.clone());
        if (*is_edited || keeper.latest().is_some()) && keeper.keep(project) && !saved.is_address() {
            saved.replace_address();
        }
    });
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
    (is_edited || keeper.latest().is_some()) && !keeper.is_refused()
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
