//! The data with the fitted curves, and the choice of which to draw.

use crate::analysis::curves::Framing;
use crate::plot::fit::{Overlay, Showing};
use crate::plot::posterior::Posterior;
use crate::plot::{Figure, RowId};
use crate::project::Dataset;
use crate::ui::figure::FigureView;
use crate::ui::shared::Shared;
use crate::ui::widgets::toggle;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct CurvesProps {
    pub posterior: Shared<Posterior>,
    pub title: AttrValue,
    /// The column that the user now wants on the x axis.
    #[prop_or_default]
    pub x: Option<String>,
    /// The project's tables, which may be newer than the fit.
    #[prop_or_default]
    pub tables: Vec<Dataset>,
    #[prop_or_default]
    pub onpick: Option<Callback<RowId>>,
    /// For a narrow column: the panels are taller, and folding is offered only where it reads better.
    #[prop_or_default]
    pub is_narrow: bool,
    /// Makes the points movable, and hears of a row, its column and the new value.
    #[prop_or_default]
    pub onpoint: Option<Callback<(RowId, String, f64)>>,
    /// What is drawn until the reader chooses.
    #[prop_or_default]
    pub opening: Showing,
}

#[function_component]
pub fn Curves(props: &CurvesProps) -> Html {
    let CurvesProps { posterior, title, x, tables, onpick, onpoint, is_narrow, opening } = props;
    let (chosen, has_components) =
        (use_state_eq(|| opening.overlay), use_state_eq(|| opening.has_components));
    let wants_folding = use_state_eq(|| None);
    let overlays: &[(Overlay, &str)] = match posterior.draws.is_empty() {
        true => &[(Overlay::Bands, "Best fit"), (Overlay::PriorCurves, "Prior curves")],
        false => &[
            (Overlay::Bands, "Bands"),
            (Overlay::PosteriorCurves, "Posterior curves"),
            (Overlay::PriorCurves, "Prior curves"),
        ],
    };
    let overlay =
        overlays.iter().map(|offered| offered.0).find(|offered| *offered == *chosen).unwrap_or_default();
    let showing = Showing { overlay, has_components: *has_components, ..*opening };

    let folding = *use_memo((posterior.clone(), x.clone()), |(posterior, x)| posterior.folding(x.as_deref()));
    let folding = folding.filter(|&is_better| is_better || !is_narrow);
    let is_folded = folding.is_some_and(|is_better| wants_folding.unwrap_or(is_better));
    let window = use_state_eq(|| None);
    let onzoom = use_callback(window.setter(), |next, window| window.set(next));
    // The glimpses of one fit share its model, and so a stage. Holding the model keeps its address unique.
    let framing = (Rc::as_ptr(&posterior.model), is_folded.then(|| posterior.clone()), x.clone(), *window);
    let staged = use_memo(framing, |(.., x, window)| {
        let folded_at = posterior.best.as_deref().filter(|_| is_folded);
        let stage = posterior.stage(Framing { x: x.as_deref(), folded_at, window: *window, bin_width: None });
        (Shared::new(stage), posterior.model.clone())
    });
    let stage = &staged.0;

    // A row number means nothing in a table whose cells have changed since the fit.
    let is_same_data =
        tables.iter().map(|now| &now.origin).eq(posterior.tables.iter().map(|then| &then.origin));
    let tables = if is_same_data { tables } else { &posterior.tables };
    let inputs = (stage.clone(), posterior.clone(), showing, tables.clone());
    let figures = use_memo(inputs, |(stage, posterior, showing, tables)| {
        let mut figures = stage.fitted(posterior, *showing, tables);
        for figure in figures.iter_mut().filter(|_| *is_narrow) {
            if let Figure::Chart(chart) = figure {
                chart.panels[0].weight = 1.1;
            }
        }
        figures.into_iter().map(Shared::new).collect::<Vec<_>>()
    });

    let choice = |&(offered, name): &(Overlay, &str)| {
        let chosen = chosen.setter();
        toggle(name, offered == overlay, Callback::from(move |_| chosen.set(offered)))
    };
    let toggle_components = Callback::from(move |_| has_components.set(!*has_components));
    let toggle_folding = Callback::from(move |_| wants_folding.set(Some(!is_folded)));
    let controls = html! {
        if !posterior.model.parts.likelihoods.is_empty() {
            <span class="toggles" role="group" aria-label="Curves">{ for overlays.iter().map(choice) }</span>
            if stage.has_components() {
                <span class="toggles">{ toggle("Components", showing.has_components, toggle_components) }</span>
            }
            if folding.is_some() { <span class="toggles">{ toggle("Fold", is_folded, toggle_folding) }</span> }
        }
    };
    let onpoint = onpoint.as_ref().map(|onpoint| {
        let stage = stage.clone();
        let reform =
            move |(at, value): (RowId, f64)| Some((at, stage.movable_column(at.table)?.to_owned(), value));
        onpoint.filter_reform(reform)
    });
    let onpoint = onpoint.map(|onpoint| Callback::from(move |point| onpoint.emit(point).unwrap_or_default()));
    let view = |(idx, figure): (usize, &Shared<Figure>)| {
        html! {
            <FigureView figure={figure.clone()} title={title.clone()} onpick={onpick.clone().filter(|_| is_same_data)}
                onzoom={onzoom.clone()} onpoint={onpoint.clone()}
                description="The data, with the model's curves where it has any. The Table button gives the numbers.">
                if idx == 0 { { controls.clone() } }
            </FigureView>
        }
    };
    html! {
        if !figures.is_empty() { <section class="card curves">{ for figures.iter().enumerate().map(view) }</section> } else { { "" } }
    }
}
