//! A button that opens a modal dialog. The browser holds the focus inside it, and gives it back afterwards.

use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    /// The name of the button.
    pub name: AttrValue,
    pub title: AttrValue,
    #[prop_or_default]
    pub button_class: Classes,
    #[prop_or_default]
    pub class: Classes,
    /// They exist only while the dialog is open.
    pub children: Html,
}

#[function_component]
pub fn Dialog(DialogProps { name, title, button_class, class, children }: &DialogProps) -> Html {
    let (node, is_open) = (use_node_ref(), use_state_eq(|| false));
    let show = {
        let (node, is_open) = (node.clone(), is_open.setter());
        move |_| {
            is_open.set(node.cast::<HtmlDialogElement>().is_some_and(|dialog| dialog.show_modal().is_ok()))
        }
    };
    let close_if = |closes: fn(&Element) -> bool| {
        let node = node.clone();
        move |event: &Event| {
            if event.target_dyn_into().is_some_and(|target| closes(&target)) {
                node.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close);
            }
        }
    };
    // The content fills the dialog, so only a press on the backdrop has the dialog itself as its target.
    let on_backdrop = close_if(|target| target.tag_name() == "DIALOG");
    let on_close_button = close_if(|_| true);
    let on_file = close_if(|target| target.matches("[type=file]") == Ok(true));
    let onclose = {
        let is_open = is_open.setter();
        move |_| is_open.set(false)
    };
    html! {
        <>
            <button type="button" class={button_class.clone()} aria-haspopup="dialog" onclick={show}>{ name }</button>
            <dialog ref={node} class={class.clone()} aria-label={title.clone()} {onclose}
                onpointerdown={move |event: PointerEvent| on_backdrop(&event)} onchange={move |event| on_file(&event)}>
                <div>
                    <div class="card-head">
                        <h2>{ title }</h2>
                        <div class="actions">
                            <button type="button" class="quiet small"
                                onclick={move |event: MouseEvent| on_close_button(&event)}>{ "Close" }</button>
                        </div>
                    </div>
                    if *is_open { { children.clone() } }
                </div>
            </dialog>
        </>
    }
}
