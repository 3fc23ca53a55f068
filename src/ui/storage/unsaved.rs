//! Work that the browser has refused to save. It stays in memory, with a warning, until it is saved or
//! downloaded.

use super::database::Refusal;
use super::journal::CUT_SHORT;
use super::keeper::title;
use super::{Keeper, Outcome, Place};
use crate::ui::address::{SPECTRUM, WORKBENCH};
use crate::ui::header::save_file;
use crate::ui::shared::Shared;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Default, PartialEq)]
pub struct Unsaved(Vec<Outcome>);

impl Unsaved {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keeper(&self, place: &Place) -> Option<Shared<Keeper>> {
        self.0.iter().map(|outcome| &outcome.keeper).find(|keeper| keeper.place == *place).cloned()
    }

    /// Whoever its writer is.
    pub fn keeper_named(&self, shelf: &str, name: &str) -> Option<Shared<Keeper>> {
        let mut keepers = self.0.iter().rev().map(|outcome| &outcome.keeper);
        keepers.find(|keeper| keeper.place.shelf == shelf && keeper.place.name == name).cloned()
    }
}

impl Reducible for Unsaved {
    type Action = Outcome;

    fn reduce(self: Rc<Self>, outcome: Outcome) -> Rc<Self> {
        let others = self.0.iter().filter(|other| other.keeper != outcome.keeper);
        let next = Self(others.chain(outcome.result.is_err().then_some(&outcome)).cloned().collect());
        if next == *self { self } else { Rc::new(next) }
    }
}

#[derive(Properties, PartialEq)]
pub struct WarningsProps {
    pub unsaved: UseReducerHandle<Unsaved>,
}

#[function_component]
pub fn Warnings(WarningsProps { unsaved }: &WarningsProps) -> Html {
    let warning = |Outcome { keeper, result }: &Outcome| {
        // Work on a lab leaves the browser as a hand-in, which its own page makes.
        let is_project = [WORKBENCH, SPECTRUM].contains(&keeper.place.shelf.as_str());
        let onclick = {
            let (keeper, unsaved) = (keeper.clone(), unsaved.dispatcher());
            move |_| {
                keeper.latest().iter().filter(|_| is_project).for_each(save_file);
                unsaved.dispatch(Outcome { keeper: keeper.clone(), result: Ok(()) });
            }
        };
        let retry = {
            let keeper = keeper.clone();
            move |_| keeper.save_soon()
        };
        let reason = result.as_ref().err().map(Refusal::reason).unwrap_or_default();
        let title = keeper.latest().map(|project| title(&project)).unwrap_or_default();
        html! {
            <div class="banner warning" role="alert">
                <p><strong>{ format!("“{title}” is not saved. ") }</strong>{ reason }
                    if !is_project { { " Download the hand-in before you leave: dropping it on this page brings your work back." } }
                </p>
                <button type="button" class="small" {onclick}>{ if is_project { "Download the project" } else { "Dismiss" } }</button>
                <button type="button" class="small" onclick={retry}>{ "Try again" }</button>
            </div>
        }
    };
    let redraw = use_force_update();
    let cut_short = CUT_SHORT.with_borrow(|titles| titles.join("”, “"));
    let dismiss = move |_| {
        CUT_SHORT.take();
        redraw.force_update();
    };
    html! {
        <>
            <>{ for unsaved.0.iter().map(warning) }</>
            if !cut_short.is_empty() {
                <div class="banner warning" role="alert">
                    <p>
                        <strong>{ format!("The last change to “{cut_short}” was not saved. ") }</strong>
                        { "Its tab closed while new data were being stored. What was saved before is intact, so load those data again." }
                    </p>
                    <button type="button" class="small" onclick={dismiss}>{ "Dismiss" }</button>
                </div>
            }
        </>
    }
}
