//! A project as a link, a QR code or a frame for another page.

use super::qr::QrCode;
use super::save_file;
use crate::plot::document::escaped;
use crate::project::Project;
use crate::ui::address::{Route, Source};
use crate::ui::shared::Shared;
use crate::ui::widgets::toggle;
use crate::ui::window;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ShareProps {
    pub project: Shared<Project>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Link,
    QrCode,
    Frame,
}

#[function_component]
pub fn Share(ShareProps { project }: &ShareProps) -> Html {
    let code = use_memo(project.clone(), |project| project.to_short_code());
    let form = use_state_eq(|| Form::Link);
    let Some(code) = (*code).clone() else {
        let project = project.clone();
        return html! {
            <div class="share">
                <p class="notice warning">
                    <strong>{ "This project is too long for a link. " }</strong>
                    { "Send it as a file, which contains your data, models and settings. Dropping the file on Credence opens it." }
                </p>
                <p><button type="button" class="primary" onclick={move |_| save_file(&project)}>{ "Save as a file" }</button></p>
            </div>
        };
    };
    let (page, n_forms): (fn(Source) -> Route, _) =
        if project.spectrum.is_some() { (Route::Spectrum, 2) } else { (Route::Workbench, 3) };
    let link = page(Source::Link(code.clone())).url();
    let choice = |(offered, name): (Form, &str)| {
        let setter = form.setter();
        toggle(name, offered == *form, Callback::from(move |_| setter.set(offered)))
    };
    html! {
        <div class="share">
            <div class="toggles" role="group" aria-label="Share as">
                { for [(Form::Link, "Link"), (Form::QrCode, "QR code"), (Form::Frame, "Embed")].into_iter().take(n_forms).map(choice) }
            </div>
            <p>
                <strong>{ "The link contains your data" }</strong>
                { ", models and settings, so anyone who has it can read them. It reruns the fit in their browser, and later edits do not change it." }
            </p>
            {
                match *form {
                    Form::Link => html! { <Copyable key="link" name="link" text={link} /> },
                    Form::QrCode => html! { <QrCode {link} /> },
                    Form::Frame => html! {
                        <>
                            <Copyable name="snippet" text={snippet(&Route::Embed(code).url(), &project.title)} />
                            <p class="hint">{ "Paste this into the HTML of a course page. It shows the fit and its summary." }</p>
                        </>
                    },
                }
            }
        </div>
    }
}

fn snippet(url: &str, title: &str) -> String {
    let title = if title.is_empty() { "A fit in Credence" } else { title };
    let (url, title) = (escaped(url), escaped(title));
    format!(r#"<iframe src="{url}" title="{title}" width="100%" height="760" loading="lazy"></iframe>"#)
}

#[derive(Properties, PartialEq)]
pub struct CopyableProps {
    pub name: &'static str,
    pub text: AttrValue,
}

#[function_component]
pub fn Copyable(CopyableProps { name, text }: &CopyableProps) -> Html {
    let (field, status) = (use_node_ref(), use_state_eq(|| ""));
    let select = {
        let field = field.clone();
        move || field.cast::<HtmlInputElement>().iter().for_each(HtmlInputElement::select)
    };
    let onclick = {
        let (text, status, select) = (text.clone(), status.setter(), select.clone());
        move |_| {
            let (text, status, select) = (text.clone(), status.clone(), select.clone());
            spawn_local(async move {
                if copy(&text).await {
                    status.set("Copied.");
                } else {
                    select();
                    status.set(
                        "This browser does not let the page copy. Press Ctrl+C to copy the selected text.",
                    );
                }
            });
        }
    };
    html! {
        <div>
            <div class="with-button">
                <input ref={field} type="text" aria-label={format!("The {name}")} readonly=true value={text.clone()}
                    onfocus={move |_| select()} />
                <button type="button" class="primary" {onclick}>{ format!("Copy {name}") }</button>
            </div>
            <p class="hint" role="status">{ *status }</p>
        </div>
    }
}

async fn copy(text: &str) -> bool {
    // A page that is served over plain HTTP has no clipboard.
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}
