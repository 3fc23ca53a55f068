//! The data under a curve that may move with every frame.

use yew::prelude::*;

use super::FigureView;
use crate::math::Points;
use crate::plot::fit::Stage;
use crate::plot::{Figure, RowId};
use crate::project::Dataset;
use crate::ui::shared::Shared;
use crate::ui::state::data::DataAction;
use crate::ui::state::{Action, Dispatch};

#[derive(Properties, PartialEq)]
pub struct DataPlotProps {
    pub stage: Shared<Stage>,
    /// The parameters of the solid curve.
    #[prop_or_default]
    pub values: Option<Vec<f64>>,
    /// The parameters of the faint curves.
    #[prop_or_default]
    pub prior: Option<Shared<Points>>,
    /// They say which rows are left out.
    pub tables: Vec<Dataset>,
    pub dispatch: Dispatch,
    pub title: AttrValue,
}

/// A figure for each likelihood. Picking a point leaves its row out, or takes it back.
#[function_component]
pub fn DataPlot(DataPlotProps { stage, values, prior, tables, dispatch, title }: &DataPlotProps) -> Html {
    let figures = stage.explored(values.as_deref(), prior.as_deref(), tables);
    let view = |figure: Figure| {
        html! {
            <FigureView figure={Shared::new(figure)} title={title.clone()} onpick={row_toggler(dispatch)}
                description="The data, with any curves over them. The Table button gives the numbers." />
        }
    };
    html! { <div class="figures">{ for figures.into_iter().map(view) }</div> }
}

pub fn row_toggler(dispatch: &Dispatch) -> Callback<RowId> {
    let dispatch = dispatch.clone();
    Callback::from(move |RowId { table, row }| {
        dispatch.dispatch(Action::Data(DataAction::ToggleRow { table, row }))
    })
}
