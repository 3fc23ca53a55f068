//! A lab as one long page of steps, over the work that is being done on it.

use super::model::ModelText;
use super::progress::{Bar, Contents};
use super::question::QuestionCard;
use super::table::DataCard;
use super::widgets::{self, WidgetProps};
use super::{Desk, KnobControl, inline, prose};
use crate::lab::{Action, Bench, Block, Content, Form, Item, Lab, Reveal, Work};
use crate::ui::lazy::Later;
use crate::ui::queue::Queue;
use crate::ui::shared::Shared;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct LabViewProps {
    /// It may change while the work is kept.
    pub lab: Rc<Lab>,
    /// The work to start from. To start afresh, give the component a new key.
    pub work: Rc<Work>,
    #[prop_or_default]
    pub onchange: Callback<Rc<Work>>,
}

#[derive(PartialEq)]
struct Latest(Shared<Rc<Work>>);

impl Reducible for Latest {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        if self.0.knows(&action) {
            return self;
        }
        let mut work = Work::clone(&self.0);
        work.apply(action);
        if work == **self.0 { self } else { Rc::new(Self(Shared::new(Rc::new(work)))) }
    }
}

#[function_component]
pub fn LabView(LabViewProps { lab, work, onchange }: &LabViewProps) -> Html {
    let latest = use_reducer_eq(|| Latest(Shared::new(work.clone())));
    let first = use_memo((), |()| {
        let dispatcher = latest.dispatcher();
        Desk {
            bench: Shared::new(Bench::new(lab.clone(), work.clone())),
            dispatch: Callback::from(move |action| dispatcher.dispatch(action)),
            shelf: Shared::new(Default::default()),
            queue: Queue::default(),
        }
    });
    let desk = use_memo((lab.clone(), latest.0.clone()), |(lab, work)| {
        let mut bench = first.with(Rc::clone(work));
        bench.lab = lab.clone();
        Desk { bench: Shared::new(bench), ..(*first).clone() }
    });
    use_effect_with(latest.0.clone(), {
        let onchange = onchange.clone();
        move |work| {
            if !Rc::ptr_eq(work, &first.work) {
                onchange.emit(Rc::clone(work));
            }
        }
    });
    html! {
        <div class="lab">
            <div class="lab-columns">
                <Contents desk={(*desk).clone()} />
                <article>
                    <h1>{ &lab.title }</h1>
                    <div>{ for (0..lab.steps.len()).map(|idx| step(&desk, idx)) }</div>
                </article>
            </div>
            <Bar desk={(*desk).clone()} />
        </div>
    }
}

fn step(desk: &Desk, idx: usize) -> Html {
    let (lab, mut items) = (&desk.lab, Vec::new());
    for (place, item) in lab.steps[idx].items.iter().enumerate() {
        match item {
            Item::Prose(_) => {
                items.push(html! { <Passage key={place} lab={lab.clone()} at={(idx, place)} /> })
            }
            Item::Block(at) if lab.blocks[*at].is_hidden => {}
            Item::Block(at) => {
                items.push(block(desk, *at));
                if desk.is_closed(&lab.blocks[*at]) {
                    break;
                }
            }
        }
    }
    html! {
        <section class="step" data-step={idx.to_string()} tabindex="-1">
            if idx > 0 { <h2><span>{ idx }</span>{ " " }{ &lab.steps[idx].title }</h2> }
            <div class="items">{ items }</div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct PassageProps {
    lab: Rc<Lab>,
    /// The step, and the item within it.
    at: (usize, usize),
}

/// A component of its own, so that a change of the work does not redraw it.
#[function_component]
fn Passage(PassageProps { lab, at }: &PassageProps) -> Html {
    let Item::Prose(text) = &lab.steps[at.0].items[at.1] else { return html! { { "" } } };
    prose(text)
}

#[derive(Properties, PartialEq)]
struct CaptionProps {
    lab: Rc<Lab>,
    block: usize,
}

#[function_component]
fn Caption(CaptionProps { lab, block }: &CaptionProps) -> Html {
    html! { if let Some(caption) = &lab.blocks[*block].caption { <div class="caption">{ prose(caption) }</div> } else { { "" } } }
}

fn block(desk: &Desk, at: usize) -> Html {
    let (lab, block) = (desk.lab.clone(), &desk.lab.blocks[at]);
    let (name, desk) = (AttrValue::from(block.name.clone()), desk.clone());
    let (class, content) = match &block.content {
        Content::Model(_) => ("model-text", html! { <ModelText {desk} {name} /> }),
        Content::Data(_) => ("data-card", html! { <Later><DataCard {desk} {name} /></Later> }),
        Content::Knob(_) => ("knob-block", html! { <KnobControl {desk} {name} /> }),
        Content::Question(_) => ("question", html! { <QuestionCard {desk} {name} /> }),
        Content::Reveal(found) => ("reveal", reveal(&desk, block, found)),
        Content::Widget(_) => (
            "widget",
            html! { <Later>{ widgets::component(&block.kind, WidgetProps { desk, name }) }</Later> },
        ),
    };
    // An edit of a widget's options starts it afresh.
    let options = block.entries.iter().flat_map(|entry| [entry.key.as_str(), &entry.value]);
    let parts: Vec<&str> = [block.kind.as_str()].into_iter().chain(options).collect();
    let key = format!("{} {}", block.name, crate::lab::student::hash(&parts));
    html! {
        <section {key} {class} data-block={block.name.clone()} tabindex="-1">
            if let Some(title) = &block.title { <h3>{ inline(title) }</h3> }
            { content }
            <Caption {lab} block={at} />
        </section>
    }
}

fn reveal(desk: &Desk, block: &Block, Reveal { after, button }: &Reveal) -> Html {
    if !desk.is_closed(block) {
        return html! { <hr /> };
    }
    let awaited = after.iter().filter(|name| desk.work.answer(name).is_none());
    let awaited: Vec<String> = awaited.map(|name| desk.lab.question_number(name).to_string()).collect();
    let is_prediction =
        |name: &&String| desk.lab.question(name).is_some_and(|found| matches!(found.form, Form::Predict(_)));
    let names: Vec<String> = after.iter().filter(is_prediction).chain([&block.name]).cloned().collect();
    let note = match &awaited[..] {
        [] if names.len() > 1 => "This locks your prediction.".to_owned(),
        [] => String::new(),
        [one] => format!("Answer question {one} first."),
        [first @ .., last] => format!("Answer questions {} and {last} first.", first.join(", ")),
    };
    let (dispatch, name) = (desk.dispatch.clone(), block.name.clone());
    let onclick = move |_| {
        // The button that has the focus is about to go.
        super::progress::focus(&format!("[data-block={name}]"));
        names.iter().for_each(|name| dispatch.emit(Action::Reveal(name.clone())));
    };
    html! {
        <div class="choices">
            <button type="button" class="primary" disabled={!awaited.is_empty()} {onclick}>{ button }</button>
            <span class="hint">{ note }</span>
        </div>
    }
}
