//! A slider for each of a model's parameters, fixed ones included, in the order of its text.

use super::slider::Slider;
use crate::model::syntax::fixing::{self, Fixed};
use crate::project::explore::{self, Dial, Exploration};
use crate::project::recipe::Truth;
use crate::ui::shared::Shared;
use crate::ui::state::model::ModelAction;
use crate::ui::widgets::Field;
use yew::prelude::*;

const MAX_SHOWN: usize = 16;

#[derive(Properties, PartialEq)]
pub struct SlidersProps {
    /// Fixed parameters are read from it, so they can be freed even if it does not compile.
    pub text: AttrValue,
    pub exploration: Option<Shared<Exploration>>,
    /// One for each free parameter.
    pub values: Vec<f64>,
    /// A value and a standard deviation for each, from a fit. The sliders then start narrowed to them.
    #[prop_or_default]
    pub estimates: Vec<(f64, f64)>,
    /// Takes the values that have changed.
    pub onmove: Callback<Truth>,
    /// Takes `Fix` and `Free`. Without it the parameters are neither fixed nor freed.
    #[prop_or_default]
    pub onrewrite: Option<Callback<ModelAction>>,
}

enum Row {
    Free(usize, Shared<Dial>),
    Fixed(Fixed),
}

#[function_component]
pub fn Sliders(props: &SlidersProps) -> Html {
    let search = use_state_eq(String::new);
    let listed = use_memo(
        (props.text.clone(), props.exploration.clone(), (*search).clone()),
        |(text, exploration, search)| rows(text, exploration.as_deref(), search),
    );
    let (rows, n_rows) = &*listed;
    let onedit = {
        let search = search.setter();
        move |text| {
            search.set(text);
            Ok(())
        }
    };
    html! {
        <>
            if *n_rows > MAX_SHOWN {
                <div class="pick">
                    <Field label="Find a parameter" placeholder="Find a parameter" value={(*search).clone()} {onedit} />
                    { format!("Showing {} of {n_rows}", rows.len()) }
                </div>
            }
            <ul class="sliders" aria-label="Parameters">{ for rows.iter().map(|row| props.slider(row)) }</ul>
        </>
    }
}

/// The rows to show, and how many there are in all.
fn rows(text: &str, exploration: Option<&Exploration>, search: &str) -> (Vec<Row>, usize) {
    let parameters = exploration.map_or(&[][..], |exploration| &exploration.model.parts.parameters);
    let fixed = fixing::fixed(text);
    let n_rows = parameters.len() + fixed.len();
    let is_wanted = |name: &str| n_rows <= MAX_SHOWN || name.contains(search);
    let mut fixed = fixed.into_iter().filter(|fixed| is_wanted(&fixed.name)).peekable();
    let mut rows = Vec::new();
    for (idx, parameter) in
        parameters.iter().enumerate().filter(|(_, found)| is_wanted(&found.name)).take(MAX_SHOWN)
    {
        rows.extend(
            std::iter::from_fn(|| fixed.next_if(|fixed| fixed.comes_before(parameter.span, &parameter.name)))
                .map(Row::Fixed),
        );
        rows.extend(exploration.map(|exploration| Row::Free(idx, Shared::new(exploration.dial(idx)))));
    }
    rows.extend(fixed.map(Row::Fixed));
    rows.truncate(MAX_SHOWN);
    (rows, n_rows)
}

impl SlidersProps {
    fn slider(&self, row: &Row) -> Html {
        let fix = |name: &str| {
            let name = name.to_owned();
            self.onrewrite
                .as_ref()
                .map(|rewrite| rewrite.reform(move |value| ModelAction::Fix(name.clone(), value)))
        };
        let (name, prior, dial, value, near, onchange, ontoggle) = match (row, self.exploration.clone()) {
            (Row::Free(idx, dial), Some(exploration)) => {
                let (idx, values) = (*idx, self.values.clone());
                let near = self.estimates.get(idx).map(|&(value, sd)| dial.track_near(value, sd));
                let onchange =
                    self.onmove.reform(move |value| explore::moved(&exploration.model, &values, idx, value));
                let ontoggle = fix(&dial.name);
                (&dial.name, &dial.prior, Some(dial.clone()), self.values[idx], near, onchange, ontoggle)
            }
            (Row::Fixed(Fixed { name, value, prior, .. }), _) => {
                let free = |rewrite: Callback<ModelAction>| {
                    let (name, onmove) = (name.clone(), self.onmove.clone());
                    Callback::from(move |value| {
                        onmove.emit(Truth::from([(name.clone(), value)]));
                        rewrite.emit(ModelAction::Free(name.clone()));
                    })
                };
                (
                    name,
                    prior,
                    None,
                    *value,
                    None,
                    fix(name).unwrap_or_default(),
                    self.onrewrite.clone().map(free),
                )
            }
            (Row::Free(..), None) => return Html::default(),
        };
        html! { <Slider name={name.clone()} prior={prior.clone()} {dial} {value} {near} {onchange} {ontoggle} /> }
    }
}
