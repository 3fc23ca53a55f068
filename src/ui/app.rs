//! The page as a whole: which screen the address asks for.

use super::address::Route;
use super::header::Brand;
use super::home::Home;
use super::lazy::{Lazy, load};
use super::parts::{self, Loaded};
use super::storage::Unsaved;
use super::teach::{Opener, take_restored};
use super::{document, listen};
use wasm_bindgen::JsCast;
use web_sys::{BeforeUnloadEvent, HtmlElement};
use yew::prelude::*;

#[function_component]
pub fn App() -> Html {
    // Each visit starts its screen afresh, even where the address is the one shown already.
    let visit = use_state(|| (0usize, Route::current(), None));
    use_effect_with((), {
        let visit = visit.setter();
        move |()| {
            let mut count = 0;
            // This comes for a link within the page too, and unlike `hashchange` it comes at once.
            let listener = listen("popstate", move |_| {
                count += 1;
                mark_fit("running");
                visit.set((count, Route::current(), take_restored()));
            });
            move || drop(listener)
        }
    });
    let unsaved = use_reducer(Unsaved::default);
    use_effect_with(unsaved.is_empty(), |&is_empty| {
        let listener = (!is_empty).then(|| listen("beforeunload", ask_to_stay));
        move || drop(listener)
    });

    let (count, route, restored) = (*visit).clone();
    let screen = match route.clone() {
        Route::Home => html! { <Home {unsaved} /> },
        Route::Workbench(source) => on_demand(move || parts::workbench(source.clone(), unsaved.clone())),
        Route::Spectrum(source) => on_demand(move || parts::spectrum(source.clone(), unsaved.clone())),
        Route::Embed(code) => on_demand(move || parts::embed(code.clone())),
        Route::Labs => on_demand(move || parts::labs(unsaved.clone())),
        Route::Lab(name) => on_demand(move || parts::lab(name.clone(), restored.clone(), unsaved.clone())),
        Route::LinkedLab(code) => {
            on_demand(move || parts::linked_lab(code.clone(), restored.clone(), unsaved.clone()))
        }
        Route::Teach(page) => on_demand(move || parts::teaching(page.clone())),
        Route::Help(place) => on_demand(move || parts::help(place.clone())),
        Route::Unknown => not_found(),
    };
    html! {
        <ContextProvider<IsFirstVisit> key={count} context={IsFirstVisit(count == 0)}>
            { screen }
            <Opener {route} />
        </ContextProvider<IsFirstVisit>>
    }
}

#[derive(Clone, PartialEq)]
struct IsFirstVisit(bool);

/// Sets `<html data-fit>` where no fit is there to do so.
pub fn mark_fit(status: &str) {
    document().document_element().and_then(|root| root.set_attribute("data-fit", status).ok());
}

/// Has the browser ask before the page is left.
pub fn ask_to_stay(event: &Event) {
    event.prevent_default();
    event.unchecked_ref::<BeforeUnloadEvent>().set_return_value("unsaved");
}

#[derive(Properties, PartialEq)]
pub struct ScreenProps {
    /// For the tab and the history.
    pub title: AttrValue,
    pub header: Html,
    pub children: Html,
    #[prop_or_default]
    pub class: Classes,
}

/// The frame of a screen. Arriving on one moves the focus to its start, as loading a page would.
#[function_component]
pub fn Screen(ScreenProps { title, header, children, class }: &ScreenProps) -> Html {
    let (top, main) = (use_node_ref(), use_node_ref());
    let focus = |node: &NodeRef| _ = node.cast::<HtmlElement>().map(|element| element.focus());
    let is_first = use_context() == Some(IsFirstVisit(true));
    use_effect_with(top.clone(), move |top| {
        if !is_first {
            focus(top);
        }
    });
    use_effect_with(title.clone(), |title| document().set_title(&format!("{title} · Credence")));
    let skip = {
        let main = main.clone();
        move |event: MouseEvent| {
            // The fragment names the screen, so the link cannot be followed.
            event.prevent_default();
            focus(&main);
        }
    };
    html! {
        <>
            <header ref={top} tabindex="-1" aria-label={title.clone()}>
                <a class="skip" href="#main" onclick={skip}>{ "Skip to the content" }</a>
                { header.clone() }
            </header>
            <main ref={main} id="main" tabindex="-1" class={class.clone()}>{ children.clone() }</main>
        </>
    }
}

fn on_demand<F: Future<Output = Loaded> + 'static>(part: impl Fn() -> F + 'static) -> Html {
    let frame = |notice| html! { <DeadEnd title="Not loaded" heading="This page has not arrived.">{ notice }</DeadEnd> };
    html! { <Lazy load={load(part)} {frame} /> }
}

fn not_found() -> Html {
    html! {
        <DeadEnd title="No such page" heading="There is no page at this address.">
            <p>{ "If you followed a link, it may have been cut short." }</p>
            <p><a class="button primary" href={Route::Home.href()}>{ "Go to the home page" }</a></p>
        </DeadEnd>
    }
}

#[derive(Properties, PartialEq)]
struct DeadEndProps {
    title: &'static str,
    heading: &'static str,
    children: Html,
}

#[function_component]
fn DeadEnd(DeadEndProps { title, heading, children }: &DeadEndProps) -> Html {
    use_effect_with((), |()| {
        mark_fit("failed");
        || mark_fit("running")
    });
    html! {
        <Screen title={*title} class="page" header={html! { <div class="bar"><Brand /></div> }}>
            <div class="pitch"><h1>{ *heading }</h1>{ children.clone() }</div>
        </Screen>
    }
}
