//! One visit to the workbench or the spectrum page: opening its project, saving it, and keeping the address in step.

use super::address::{Route, Source, WORKBENCH};
use super::app::{Screen, ask_to_stay};
use super::data::{take_brought, take_offer, use_intake};
use super::download::download;
use super::engine_note::engine_note;
use super::header::Header;
use super::heavy::HeavyLink;
use super::shared::Shared;
use super::state::State;
use super::storage::{self, Keeper, Outcome, Unreadable, Unsaved, Warnings};
use super::widgets::prose;
use super::workbench::Workbench;
use super::{listen, start};
use crate::project::Project;
use crate::project::examples::{EXAMPLES, Example};
use yew::prelude::*;

/// What sets the workbench and the spectrum page apart. Neither is named here, so each is downloaded alone.
#[derive(Clone, Copy)]
pub struct Page {
    pub shelf: &'static str,
    pub example: fn(&str) -> Option<Project>,
    pub view: fn(SessionProps) -> Html,
}

impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        self.shelf == other.shelf
    }
}

pub const PAGE: Page = Page {
    shelf: WORKBENCH,
    example: |name| Example::named(name).map(Example::project),
    view: |props| html! { <Session ..props /> },
};

#[derive(Properties, PartialEq)]
pub struct VisitProps {
    pub page: Page,
    pub source: Source,
    pub unsaved: UseReducerHandle<Unsaved>,
}

pub struct Opened {
    /// Or why the one that was asked for is not there.
    pub project: Result<Project, String>,
    keeper: Option<Shared<Keeper>>,
    pub unreadable: Option<Unreadable>,
}

#[function_component]
pub fn Visit(VisitProps { page, source, unsaved }: &VisitProps) -> Html {
    let (opened, is_trusted) = (use_state(|| None), use_state_eq(|| false));
    let report = use_callback(unsaved.dispatcher(), |outcome, unsaved| unsaved.dispatch(outcome));
    use_effect_with(*is_trusted, {
        let (page, source, unsaved, report, opened) =
            (*page, source.clone(), unsaved.clone(), report.clone(), opened.setter());
        move |&is_trusted| {
            start(async move {
                opened.set(Some(open(page, source, is_trusted, &unsaved, report).await.map(Shared::new)))
            })
        }
    });
    let Some(opened) = (*opened).clone() else { return html! { { "" } } };
    let Some(opened) = opened else { return html! { <HeavyLink is_trusted={is_trusted.setter()} /> } };
    (page.view)(SessionProps { opened, report, unsaved: unsaved.clone() })
}

/// None for a heavy link, unless it is trusted.
async fn open(
    page: Page,
    mut source: Source,
    is_trusted: bool,
    unsaved: &Unsaved,
    report: Callback<Outcome>,
) -> Option<Opened> {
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
        Source::Example(name) => (page.example)(&name).ok_or_else(|| "There is no such example.".to_owned()),
        Source::Link(code) if is_trusted => Project::from_code(&code),
        Source::Link(code) => Project::from_light_code(&code)?,
        Source::Saved(place) => {
            let resumed = match unsaved.keeper(&place) {
                Some(keeper) => Ok(keeper),
                None => Keeper::resume(&place, report).await.map(Shared::new),
            };
            keeper = resumed.map_err(|reason| unreadable = Some(reason)).ok();
            Ok(keeper.as_ref().and_then(|keeper| keeper.latest()).as_deref().cloned().unwrap_or_default())
        }
    };
    Some(Opened { project, keeper, unreadable })
}

#[derive(Properties, PartialEq)]
pub struct SessionProps {
    pub opened: Shared<Opened>,
    report: Callback<Outcome>,
    pub unsaved: UseReducerHandle<Unsaved>,
}

#[function_component]
fn Session(props @ SessionProps { opened, unsaved, .. }: &SessionProps) -> Html {
    let reducer = use_reducer(|| {
        let mut state = opened.project.clone().map_or_else(State::failed, State::new);
        take_brought().into_iter().for_each(|action| state.apply(action));
        state
    });
    let state = (*use_memo(reducer.n_actions, |_| Shared::new((*reducer).clone()))).clone();
    let dispatch = reducer.dispatcher();
    let onoffer = use_callback(dispatch.clone(), take_offer);
    let drop_hint = use_intake(onoffer);

    let n_first = *use_memo((), |()| state.n_opened);
    use_effect_with(state.n_opened, move |&n_opened| {
        if n_opened != n_first {
            Route::Workbench(Source::New).push_address();
        }
    });
    let is_saved = use_keeping(props, WORKBENCH, state.n_opened, &state.project, state.is_edited);

    let title = if state.project.title.is_empty() { "Workbench" } else { &state.project.title };
    let header = html! {
        <>
            <Header state={state.clone()} {is_saved} dispatch={dispatch.clone()} />
            <Warnings unsaved={unsaved.clone()} />
            { engine_note(&state.project) }
            { opened.unreadable.as_ref().filter(|_| !state.is_edited).map(apology) }
        </>
    };
    html! {
        <>
            <Screen title={title.to_owned()} {header}>
                <h1 class="visually-hidden">{ "Workbench" }</h1>
                <Workbench {state} {dispatch} />
            </Screen>
            { drop_hint }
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
