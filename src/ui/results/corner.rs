//! The corner plot with its choice of quantities, and the prior against the posterior.

use crate::analysis::corner::MAX_QUANTITIES;
use crate::plot::posterior::Posterior;
use crate::ui::figure::FigureView;
use crate::ui::shared::Shared;
use crate::ui::widgets::toggle;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct PosteriorProps {
    pub posterior: Shared<Posterior>,
}

#[function_component]
pub fn Corner(PosteriorProps { posterior }: &PosteriorProps) -> Html {
    let (names, chooser) = use_choice(posterior.offered(), posterior.leading());
    let has_ellipses = use_state_eq(|| false);
    let figure = use_memo((posterior.clone(), names, *has_ellipses), |(posterior, names, has_ellipses)| {
        Shared::new(posterior.corner(names, *has_ellipses))
    });
    let is_offered = posterior.has_least_squares() && !posterior.draws.is_empty();
    let ellipses =
        toggle("Least squares", *has_ellipses, Callback::from(move |_| has_ellipses.set(!*has_ellipses)));
    html! {
        if !posterior.varying().is_empty() {
            <section class="card corner">
                <FigureView figure={(*figure).clone()} title="Posterior"
                    description="The posterior of each quantity and each pair. The Table button gives the numbers.">
                    if is_offered { <span class="toggles">{ ellipses }</span> }
                </FigureView>
                { chooser }
            </section>
        } else { { "" } }
    }
}

/// The names that the reader has chosen of those offered, and the controls to choose them with.
#[hook]
pub fn use_choice(offered: Vec<String>, usual: Vec<String>) -> (Vec<String>, Html) {
    // A choice lasts for as long as the same names are offered.
    let choice = use_state_eq(<(Vec<String>, Vec<String>)>::default);
    let chosen = if choice.0 == offered { choice.1.clone() } else { usual };
    let shared = Shared::new((offered, chosen));
    let (offered, chosen) = &*shared;
    let option = |name: &String| {
        let (choice, shared, own) = (choice.setter(), shared.clone(), name.clone());
        let onchange = move |_| {
            let is_next = |name: &&String| shared.1.contains(name) != (**name == own);
            choice.set((shared.0.clone(), shared.0.iter().filter(is_next).cloned().collect()));
        };
        let checked = chosen.contains(name);
        html! {
            <label>
                <input type="checkbox" {checked} disabled={!checked && chosen.len() >= MAX_QUANTITIES} {onchange} />
                { name.as_str() }
            </label>
        }
    };
    let controls = html! {
        if offered.len() > 1 {
            <details class="quantities">
                <summary>{ format!("Quantities: {} of {}", chosen.len(), offered.len()) }</summary>
                <div>{ for offered.iter().map(option) }</div>
            </details>
        }
    };
    (chosen.clone(), controls)
}

#[function_component]
pub fn AgainstPrior(PosteriorProps { posterior }: &PosteriorProps) -> Html {
    let (name, chooser) = use_quantity("Quantity to set against its prior", posterior.varying());
    let figure = use_memo((posterior.clone(), name.clone()), |(posterior, name)| {
        posterior.against_prior(name).map(Shared::new)
    });
    html! {
        if !posterior.draws.is_empty() && !name.is_empty() {
            <section class="card against-prior">
                if let Some(figure) = &*figure {
                    <FigureView figure={figure.clone()} title="Prior and posterior"
                        description={format!("The prior and the posterior of {name}. The Table button gives the numbers.")}>
                        { chooser }
                    </FigureView>
                } else {
                    <p class="hint">{ chooser }{ " has no spread to show." }</p>
                }
            </section>
        } else { { "" } }
    }
}

/// One of the names, and a list to choose it from. It is empty if there are none.
#[hook]
pub fn use_quantity(label: &'static str, offered: Vec<String>) -> (String, Html) {
    let choice = use_state_eq(String::new);
    let chosen =
        offered.iter().find(|name| **name == *choice).or(offered.first()).cloned().unwrap_or_default();
    let onchange = move |event: Event| choice.set(event.target_unchecked_into::<HtmlSelectElement>().value());
    let option = |name: &String| {
        html! { <option key={name.as_str()} value={name.clone()} selected={*name == chosen}>{ name.as_str() }</option> }
    };
    let list = html! { <select class="small" aria-label={label} {onchange}>{ for offered.iter().map(option) }</select> };
    (chosen, list)
}
