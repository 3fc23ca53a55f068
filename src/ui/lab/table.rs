//! A lab's data: where they are from, and loading a file in their place.

mod own;
mod spectrum;

use super::hitch;
use super::widgets::WidgetProps;
use crate::lab::{Action, Hitch};
use crate::ui::widgets::{button, counted};
use own::OwnFile;
use spectrum::OwnSpectrum;
use yew::prelude::*;

#[function_component]
pub fn DataCard(WidgetProps { desk, name }: &WidgetProps) -> Html {
    let Some(data) = desk.lab.data(name) else { return html! { { "" } } };
    let own = desk.own_file(name);
    let origin = match own {
        Some(own) => format!("from {}", own.file_name),
        None if !data.window.is_empty() => "cut from the spectrum".to_owned(),
        None if !data.is_simulated() => "given with the lab".to_owned(),
        None if desk.lab.is_for_class => "simulated for your class".to_owned(),
        None => "simulated for you".to_owned(),
    };
    let summary = desk.dataset(name).and_then(|dataset| dataset.table().map_err(Hitch::from)).map(|table| {
        let column = |(idx, name): (usize, &str)| html! { <>{ if idx > 0 { ", " } else { "" } }<code>{ name }</code></> };
        let columns: Html = table.columns.iter().map(|column| column.name.as_str()).enumerate().map(column).collect();
        html! { <p>{ counted(table.n_rows(), "row") }{ " of " }{ columns }{ format!(", {origin}.") }</p> }
    });
    let file = data.file.clone();
    let onload = desk.dispatch.reform(move |dataset| Action::Table(file.clone(), dataset));
    let heading = html! {
        <>
            { summary.unwrap_or_else(|why| hitch(&why)) }
            if own.is_some() { { button("Back to the lab's data", onload.reform(|_| None)) } }
        </>
    };
    let onload = onload.reform(Some);
    if desk.lab.data(&data.file).is_some_and(|data| data.is_spectrum) {
        html! { <OwnSpectrum file_name={own.map(|own| own.file_name.clone())} {onload}>{ heading }</OwnSpectrum> }
    } else {
        html! { <OwnFile wanted={desk.wanted(&data.file).unwrap_or_default()} {onload}>{ heading }</OwnFile> }
    }
}
