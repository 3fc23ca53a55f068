//! The data with the fitted curves, and the choice of which to draw.

use crate::plot::Figure;
use crate::plot::fit::{self, Overlay, Showing};
use crate::ui::figure::FigureView;
use crate::ui::shared::Shared;
use crate::ui::state::runs::Fitted;
use crate::ui::widgets::toggle;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct CurvesCardProps {
    pub fitted: Shared<Fitted>,
    pub mode: Option<usize>,
}

#[function_component]
pub fn CurvesCard(CurvesCardProps { fitted, mode }: &CurvesCardProps) -> Html {
    let (chosen, has_components) = (use_state_eq(Overlay::default), use_state_eq(|| false));
    let overlays: &[(Overlay, &str)] = match fitted.report.gallery {
        Some(_) => &[
            (Overlay::Bands, "Bands"),
            (Overlay::PosteriorCurves, "Posterior curves"),
            (Overlay::PriorCurves, "Prior curves"),
        ],
        None => &[(Overlay::Bands, "Best fit"), (Overlay::PriorCurves, "Prior curves")],
    };
    let overlay =
        overlays.iter().map(|offered| offered.0).find(|offered| *offered == *chosen).unwrap_or_default();
    let showing = Showing { overlay, mode: *mode, has_components: *has_components };
    let figures = use_memo((fitted.clone(), showing), |(fitted, showing)| {
        let figures = fit::figures(&fitted.model, &fitted.report, fitted.x.as_deref(), *showing);
        figures.into_iter().map(Shared::new).collect::<Vec<_>>()
    });

    let choice = |&(offered, name): &(Overlay, &str)| {
        let chosen = chosen.setter();
        toggle(name, offered == overlay, Callback::from(move |_| chosen.set(offered)))
    };
    let toggle_components = Callback::from(move |_| has_components.set(!*has_components));
    let has_curves = !fitted.model.parts.likelihoods.is_empty();
    let title = match mode {
        _ if !has_curves => "Data".to_owned(),
        Some(mode) => format!("Data and mode {}", mode + 1),
        None => "Data and fit".to_owned(),
    };
    // A zoom is kept over a refit, but would make no sense of other data.
    let view = |(idx, figure): (usize, &Shared<Figure>)| {
        let columns = fitted.model.parts.columns.iter();
        let key: String =
            columns.flat_map(|column| [column.label.clone(), column.rows.len().to_string()]).collect();
        html! {
            <FigureView key={format!("{idx} {key}")} figure={figure.clone()} title={title.clone()}
                description="The data, with the model's curves where it has any. The summary table gives the fitted values." />
        }
    };
    html! {
        if !figures.is_empty() {
            <section class="card curves" id="curves">
                if has_curves {
                    <div class="overlays">
                        <div class="toggles" role="group" aria-label="Curves">{ for overlays.iter().map(choice) }</div>
                        <div class="toggles">{ toggle("Components", showing.has_components, toggle_components) }</div>
                    </div>
                }
                <div>{ for figures.iter().enumerate().map(view) }</div>
            </section>
        }
    }
}
