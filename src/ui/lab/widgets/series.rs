//! What the widgets that make several fits have in common.

use crate::infer::Progress;
use crate::lab::Exhibit;
use crate::plot::Figure;
use crate::project::Spec;
use crate::project::wording::Cells;
use crate::ui::figure::FigureView;
use crate::ui::results::meter;
use crate::ui::shared::Shared;
use crate::ui::widgets::{prose, sentences, table};
use yew::prelude::*;

/// What such a widget shows of its results, on the page and in a hand-in.
#[derive(Default)]
pub struct Display {
    pub verdict: Option<String>,
    pub cells: Cells,
    pub notes: Vec<String>,
    pub figures: Vec<(String, Shared<Figure>)>,
}

impl Display {
    pub fn html(&self, label: &str) -> Html {
        let view = |(title, figure): &(String, Shared<Figure>)| {
            html! {
                <FigureView figure={figure.clone()} title={title.clone()}
                    description={format!("{title}. The Table button gives the numbers.")} />
            }
        };
        html! {
            <>
                { table(label, &self.cells) }
                <p role="status">{ prose(self.verdict.as_deref().unwrap_or_default()) }</p>
                { sentences("notes", &self.notes) }
                <div class="figures">{ for self.figures.iter().map(view) }</div>
            </>
        }
    }

    pub fn exhibits(&self, label: &str) -> Vec<Exhibit> {
        let table = Exhibit::Table { caption: label.to_owned(), cells: self.cells.clone() };
        let notes = self.verdict.iter().chain(&self.notes).cloned().map(Exhibit::Note);
        let figures = self.figures.iter().map(|(caption, figure)| Exhibit::figure(caption, figure));
        (!self.cells.1.is_empty()).then_some(table).into_iter().chain(notes).chain(figures).collect()
    }
}

/// One value for as long as the specs stay equal, so that it is cheap to compare.
#[hook]
pub fn use_specs(specs: Vec<Spec>) -> Shared<Vec<Spec>> {
    (*use_memo(specs, |specs| Shared::new(specs.clone()))).clone()
}

pub fn progress(what: &str, Progress { stage, share }: &Progress, onstop: Callback<MouseEvent>) -> Html {
    html! {
        <>
            { meter(&format!("{what}: {}", stage.to_lowercase()), *share) }
            <button type="button" class="quiet small" onclick={onstop}>{ "Stop" }</button>
        </>
    }
}
