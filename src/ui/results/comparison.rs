//! The project's models side by side.

use super::summary::outdated;
use crate::project::wording;
use crate::ui::shared::Shared;
use crate::ui::state::runs::Compared;
use crate::ui::widgets::{prose, sentences, table};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ComparisonCardProps {
    pub compared: Shared<Compared>,
    pub is_outdated: bool,
}

#[function_component]
pub fn ComparisonCard(ComparisonCardProps { compared, is_outdated }: &ComparisonCardProps) -> Html {
    let comparison = &compared.comparison;
    html! {
        <section class="card" id="comparison">
            <h2>{ "Comparison of models" }</h2>
            if *is_outdated { { outdated() } }
            <p>{ prose(&comparison.verdict) }</p>
            { table("Comparison", &wording::comparison_cells(comparison)) }
            { sentences("notes", &wording::comparison_notes(comparison)) }
        </section>
    }
}
