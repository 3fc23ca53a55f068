//! Giving a lab out, with the answers of chosen questions taken out of it.

use crate::lab::publish::{has_secrets, leaks, stripped, to_short_code, users};
use crate::lab::{Block, Form, Lab};
use crate::ui::address::Route;
use crate::ui::download::download;
use crate::ui::header::Copyable;
use crate::ui::teach::local;
use crate::ui::widgets::{button, prose, toggle};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct PublishingProps {
    pub lab: Rc<Lab>,
    pub draft: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Link,
    File,
    Site,
}

#[function_component]
pub fn Publishing(PublishingProps { lab, draft }: &PublishingProps) -> Html {
    let secretive = Vec::from_iter(lab.blocks.iter().filter(|block| has_secrets(block)));
    // The choice is remembered, so that publishing a correction does not give the answers away.
    let key = format!("credence-stripped-{draft}");
    let choices =
        use_state(|| local::get(&key).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default());
    let choices: UseStateHandle<Vec<(String, bool)>> = choices;
    let is_stripped = |block: &Block| match choices.iter().find(|choice| choice.0 == block.name) {
        Some(choice) => choice.1,
        // A model answer to free text is of use to the marker alone.
        None => block.question().is_some_and(|question| matches!(question.form, Form::Text(_))),
    };
    let choose = |decide: &dyn Fn(&Block) -> bool| {
        let next = Vec::from_iter(secretive.iter().map(|block| (block.name.clone(), decide(block))));
        let (choices, key) = (choices.setter(), key.clone());
        Callback::from(move |_: MouseEvent| {
            local::set(&key, &serde_json::to_string(&next).expect("names are plain data"));
            choices.set(next.clone());
        })
    };
    let names =
        Vec::from_iter(secretive.iter().filter(|block| is_stripped(block)).map(|block| block.name.clone()));
    let item = |block: &&Block| {
        let leak = is_stripped(block).then(|| leaks(lab, &block.name, &names).first().copied()).flatten();
        let onclick = choose(&|other| is_stripped(other) != (other.name == block.name));
        let users = Vec::from_iter(users(lab, &block.name).iter().map(|name| format!("`{name}`")));
        html! {
            <li>
                <label>
                    <input type="checkbox" name={block.name.clone()} checked={is_stripped(block)} {onclick} />
                    { format!(" Question {}, ", lab.question_number(&block.name)) }<code>{ &block.name }</code>
                </label>
                if is_stripped(block) && !users.is_empty() {
                    <p class="notice warning">
                        { prose(&format!("Its answer is needed by {}. The student's own formula is used there unchecked, and anyone who is stuck has no worked answer to go on with.", users.join(", "))) }
                    </p>
                }
                if let Some(line) = leak {
                    <p class="notice warning">{ format!("Its answer can still be read on line {line}.") }</p>
                }
            </li>
        }
    };
    let text = stripped(lab, &names);
    let way = use_state_eq(|| Way::Link);
    let tab = |(offered, name): (Way, &str)| {
        let setter = way.setter();
        toggle(name, offered == *way, Callback::from(move |_| setter.set(offered)))
    };
    html! {
        <div class="share">
            if !secretive.is_empty() {
                <details class="stripping">
                    <summary>{ format!("Strip answers: {} of {} questions", names.len(), secretive.len()) }</summary>
                    <p class="hint">{ "A stripped question has no self-check, hints or worked answer. It is checked when you mark it." }</p>
                    <div>{ button("Strip all", choose(&|_| true)) }{ button("Strip none", choose(&|_| false)) }</div>
                    <ul>{ for secretive.iter().map(item) }</ul>
                </details>
                <p class="hint">{ "Students can read every answer that is left in. Keep your own copy, since marking needs it." }</p>
            }
            <div class="toggles" role="group" aria-label="Publish as">
                { for [(Way::Link, "Link"), (Way::File, "File"), (Way::Site, "Your own site")].map(tab) }
            </div>
            { instructions(*way, &lab.id, text) }
        </div>
    }
}

fn instructions(way: Way, id: &str, text: String) -> Html {
    let name = format!("{id}.md");
    let advice = match way {
        Way::Link => match to_short_code(&text) {
            Some(code) => {
                return html! {
                    <>
                        <p>{ "The lab travels in the link. After a correction, send the new link: students keep their data and answers." }</p>
                        <Copyable name="link" text={Route::LinkedLab(code).url()} />
                    </>
                };
            }
            None => {
                "This lab is too long for a link. Give it out as a file, which students drop on Credence."
                    .to_owned()
            }
        },
        Way::File => "Students open the file by dropping it on any page of Credence.".to_owned(),
        Way::Site => format!(
            "Put the file in the `labs/` folder of your copy of Credence, with no rebuild. It then opens at `{}`. To list it with the other labs, add the line `{id}` to `labs/index`.",
            Route::Lab(id.to_owned()).href()
        ),
    };
    let onclick = move |_| download(&name, "text/markdown", text.as_bytes());
    html! {
        <>
            <p>{ prose(&advice) }</p>
            <p><button type="button" class="primary" {onclick}>{ "Download for students" }</button></p>
        </>
    }
}
