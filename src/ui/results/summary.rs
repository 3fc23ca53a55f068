//! The verdict and the single numbers of a fit.

use super::downloads::save_result;
use crate::project::{Findings, wording};
use yew::prelude::*;

pub fn verdict(findings: &Findings, is_outdated: bool) -> Html {
    let is_doubtful = findings.has_several_modes()
        || findings.goodness.iter().any(|goodness| !goodness.warnings.is_empty());
    let tone = match findings.is_reliable() {
        false => "bad",
        true if is_doubtful => "doubtful",
        true => "good",
    };
    let saved = findings.clone();
    html! {
        <>
            <div class="card-head">
                <h2 class={classes!("verdict", tone)} aria-live="polite">{ wording::verdict(findings) }</h2>
                <div class="actions">
                    <button type="button" class="quiet small" onclick={move |_| save_result(&saved)}>
                        { "Download result (JSON)" }
                    </button>
                </div>
            </div>
            if is_outdated { { outdated() } }
        </>
    }
}

pub fn outdated() -> Html {
    html! {
        <p class="notice warning outdated">
            <strong>{ "Outdated. " }</strong>{ "The model, data or settings have changed since this was run." }
        </p>
    }
}

pub fn facts(findings: &Findings) -> Html {
    let fact = |(label, value): (String, String)| html! { <div><dt>{ label }</dt><dd>{ value }</dd></div> };
    html! { <dl class="facts">{ for wording::facts(findings).into_iter().map(fact) }</dl> }
}
