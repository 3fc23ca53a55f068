//! The buttons under a figure.

use yew::prelude::*;

use super::canvas;
use crate::plot::{AxisId, Figure, View};
use crate::ui::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct ToolsProps {
    pub figure: Shared<Figure>,
    pub title: AttrValue,
    pub view: View,
    pub onview: Callback<View>,
    /// The views one step further out and further in, if there are to be buttons for them.
    pub steps: Option<[View; 2]>,
    pub has_table: bool,
    pub ontable: Callback<MouseEvent>,
}

/// A component of its own, so that the data are not searched for log axes whenever the pointer moves.
#[function_component]
pub fn Tools(ToolsProps { figure, title, view, onview, steps, has_table, ontable }: &ToolsProps) -> Html {
    let save = |format: &'static str, save: fn(&Figure, &View, &str)| {
        let label = format!("Download {title} as {format}");
        let (figure, view, title) = (figure.clone(), view.clone(), title.clone());
        let onclick = move |_| save(&figure, &view, &title);
        html! { <button type="button" class="quiet small" aria-label={label} {onclick}>{ format }</button> }
    };
    let change = |edit: &dyn Fn(&mut View)| {
        let mut next = view.clone();
        edit(&mut next);
        onview.reform(move |_: MouseEvent| next.clone())
    };
    let axes = if let Figure::Chart(chart) = &**figure { chart.log_axes() } else { Vec::new() };
    let n_y_axes = axes.iter().filter(|(id, _)| *id != AxisId::X).count();
    let log_buttons = axes.into_iter().map(|(id, axis)| {
        let name = match id {
            AxisId::X => "x",
            _ if n_y_axes == 1 => "y",
            _ => &axis.label,
        };
        html! {
            <button type="button" class="quiet small" aria-pressed={view.is_log(id, axis).to_string()}
                onclick={change(&|view| view.toggle_log(id))}>{ format!("Log {name}") }</button>
        }
    });
    let step = |name: &'static str, sign: &'static str, next: &View| {
        html! { <button type="button" class="quiet small" aria-label={name} onclick={change(&|view| view.clone_from(next))}>{ sign }</button> }
    };
    html! {
        <span class="figure-buttons">
            if let Some([out, closer]) = steps { { step("Zoom out", "−", out) }{ step("Zoom in", "+", closer) } }
            <button type="button" class="quiet small" title="Drag across the figure to zoom"
                disabled={!view.is_zoomed()} onclick={change(&View::reset_zoom)}>{ "Reset" }</button>
            { for log_buttons }
            <button type="button" class="quiet small" aria-label={format!("Table of {title}")}
                aria-expanded={has_table.to_string()} onclick={ontable.clone()}>{ "Table" }</button>
            { save("SVG", canvas::save_svg) }
            { save("PNG", |figure, view, title| _ = canvas::save_png(figure, view, title)) }
        </span>
    }
}
