//! One fit on the workers, from its spec to what the figures need.

use super::shared::Shared;
use crate::infer::{Failure, Progress};
use crate::plot::posterior::Posterior;
use crate::project::runs::Fitted;
use crate::project::{self, Spec};
use crate::worker::{Client, News, Wanted};
use std::cell::LazyCell;
use std::rc::Rc;

/// A refit that is over within these seconds should not make the figures flicker with glimpses.
pub const STEADY_SECONDS: f64 = 2.0;

/// What a fit tells the page while it runs.
pub enum Tidings {
    Progress(Progress),
    Glimpse(Shared<Posterior>),
}

/// There are no glimpses in the first `quiet_seconds`.
pub async fn fit(
    client: &Rc<Client>,
    spec: Spec,
    wanted: Wanted,
    quiet_seconds: f64,
    hear: Rc<dyn Fn(Tidings)>,
) -> Result<Fitted, Failure> {
    let Spec { text, tables, .. } = spec.clone();
    let model = Rc::new(LazyCell::new(move || project::compile(&text, &tables).map(Rc::new)));
    let (compiled, tables) = (model.clone(), spec.tables.clone());
    hear(Tidings::Progress(Progress { stage: "Starting".to_owned(), share: 0.0 }));
    let on_news = move |news| match news {
        News::Progress(progress) => hear(Tidings::Progress(progress)),
        News::Glimpse { seconds, .. } if seconds < quiet_seconds => {}
        News::Glimpse { draws, .. } => {
            if let Ok(model) = &**compiled {
                hear(Tidings::Glimpse(Shared::new(Posterior::glimpsed(
                    model.clone(),
                    tables.clone(),
                    draws,
                ))));
            }
        }
    };
    let report = client.fit(spec.clone(), wanted, on_news).await?;
    Ok(Fitted { spec, x: None, model: (**model).clone()?, report })
}

/// `text` is the model's.
pub fn describe(failure: &Failure, text: &str) -> String {
    let Failure::Model(problems) = failure else { return failure.describe(text) };
    let lines = problems.iter().map(|problem| {
        let (line, column) = problem.span.position(text);
        format!("Line {line}, column {column}: {}", problem.message)
    });
    lines.collect::<Vec<_>>().join("\n")
}
