//! The home page's example, fitted as the page opens.

use super::app::mark_fit;
use super::results::{Curves, Shown, Summary, failure, placeholder, use_shown};
use super::shared::Shared;
use super::start;
use crate::project::runs::Fitted;
use crate::worker::example;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct LiveExampleProps {
    /// Hears that the fit is shown, or has failed.
    pub onsettle: Callback<()>,
}

#[function_component]
pub fn LiveExample(LiveExampleProps { onsettle }: &LiveExampleProps) -> Html {
    let outcome = use_state(|| None::<Result<Shared<Fitted>, String>>);
    let setter = outcome.setter();
    use_effect_with((), |()| start(async move { setter.set(Some(example::fit().await.map(Shared::new))) }));
    let onsettle = onsettle.clone();
    use_effect_with(outcome.as_ref().map(Result::is_ok), move |&is_fitted| {
        if let Some(is_fitted) = is_fitted {
            mark_fit(if is_fitted { "done" } else { "failed" });
            onsettle.emit(());
        }
    });
    let fitted = (*outcome).clone().and_then(Result::ok);
    let Shown { posterior, title, mode, onmode, .. } = use_shown(&fitted, &None);
    html! {
        <div class="results compact">
            if let Some((fitted, posterior)) = fitted.zip(posterior) {
                <Summary {fitted} is_outdated=false {mode} {onmode} />
                <Curves {posterior} {title} />
            } else if let Some(Err(message)) = &*outcome {
                { failure(message) }
            } else {
                { placeholder("Fitting…") }
            }
        </div>
    }
}
