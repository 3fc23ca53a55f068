//! The figures and numbers of a run.

use super::gallery::{Gallery, view};
use crate::lab::widgets::run::{Display, Group, Part};
use crate::lab::{Moved, Numbers};
use crate::plot::posterior::Posterior;
use crate::project::runs::Fitted;
use crate::project::{self, Spec, wording};
use crate::ui::lab::desk::Shelf;
use crate::ui::results::{Curves, fact_list, mode_table, outdated, tone_class, use_mode};
use crate::ui::shared::Shared;
use crate::ui::widgets::{sentences, table};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct PanelsProps {
    pub name: AttrValue,
    pub shelf: Shared<Shelf>,
    pub display: Display,
    pub truth: Option<Numbers>,
    pub fitted: Option<Shared<Fitted>>,
    pub glimpse: Option<Shared<Posterior>>,
    /// What a live fit has yet to catch up with. Its data are drawn at once, under the last curves.
    pub ahead: Option<Spec>,
    pub is_outdated: bool,
    /// Hears of the position of a table, and of the cell that was dragged.
    pub onpoint: Option<Callback<(usize, Moved)>>,
}

#[function_component]
pub fn Panels(props: &PanelsProps) -> Html {
    let PanelsProps { name, shelf, display, truth, fitted, glimpse, ahead, is_outdated, onpoint } = props;
    let (mode, onmode) = use_mode(fitted);
    let whole = use_memo((fitted.clone(), truth.clone()), |(fitted, truth)| {
        fitted.as_ref().map(|fitted| Shared::new(Posterior::of(fitted, None).with_truth(truth.clone())))
    });
    let chosen = use_memo((fitted.clone(), mode), |(fitted, mode)| {
        fitted.as_ref().filter(|_| mode.is_some()).map(|fitted| Shared::new(Posterior::of(fitted, *mode)))
    });
    let (finished, latest) = (fitted.clone().zip((*whole).clone()), glimpse.clone().or((*whole).clone()));
    let under_curves =
        glimpse.clone().or((*chosen).clone()).or((*whole).clone()).filter(|_| display.has(Part::Curves));
    let under_curves = use_memo((under_curves, ahead.clone()), |(posterior, ahead)| {
        let moved =
            posterior.as_ref().zip(ahead.as_ref()).and_then(|(posterior, Spec { text, tables, .. })| {
                posterior.over(Rc::new(project::compile(text, tables).ok()?), tables.clone())
            });
        moved.map(Shared::new).or(posterior.clone())
    });
    let corner = use_memo((latest, display.clone()), |(posterior, display)| {
        display.corner(posterior.as_ref()?).map(Shared::new)
    });
    let readout =
        use_memo((finished.clone(), display.clone(), mode, onmode), |(finished, display, mode, onmode)| {
            let modes = |fitted: &Fitted| mode_table(&display.modes(&fitted.report.findings), *mode, onmode);
            finished
                .as_ref()
                .map(|(fitted, posterior)| readout(display, fitted, posterior, modes(fitted)))
                .unwrap_or_default()
        });

    use_effect_with(
        (finished.clone().filter(|_| !is_outdated), display.clone(), name.clone(), shelf.clone()),
        |inputs| {
            let (finished, display, name, shelf) = inputs.clone();
            let exhibit = move |(fitted, posterior): &(Shared<Fitted>, Shared<Posterior>)| {
                display.exhibits(fitted, posterior)
            };
            shelf.put(&name, move || finished.as_ref().map(&exhibit).unwrap_or_default());
            move || shelf.put(&name, Vec::new)
        },
    );

    let title = match mode {
        _ if glimpse.is_some() => "Data and fit so far".to_owned(),
        Some(mode) => format!("Data and mode {}", mode + 1),
        None => "Data and fit".to_owned(),
    };
    let onpoint = onpoint.as_ref().map(|onpoint| {
        onpoint.reform(|(at, column, value): (crate::plot::RowId, String, f64)| {
            (at.table, Moved { row: at.row, column, value })
        })
    });
    let gallery =
        |group: Group| html! { <Gallery {group} display={display.clone()} finished={finished.clone()} /> };
    html! {
        <div class={classes!("run-panels", corner.is_some().then_some("with-corner"))}>
            <div class="run-tag">{ outdated(*is_outdated && glimpse.is_none()) }</div>
            if let Some(posterior) = (*under_curves).clone() { <Curves {posterior} {title} {onpoint} is_narrow=true opening={display.showing()} /> }
            if let Some(figure) = &*corner { <div class="run-corner">{ view("Posterior", figure) }</div> }
            { gallery(Group::Portraits) }
            { gallery(Group::Marginals) }
            <div class="run-readout">{ (*readout).clone() }</div>
            { gallery(Group::Tuning) }
            { gallery(Group::Diagnostics) }
        </div>
    }
}

/// What may come and go during a drag is last, so that the numbers keep still.
fn readout(display: &Display, Fitted { report, .. }: &Fitted, posterior: &Posterior, modes: Html) -> Html {
    let findings = &report.findings;
    let matrix = |(title, cells): (&str, _)| html! { <div><p class="hint">{ title }</p>{ table(title, &cells) }</div> };
    html! {
        <>
            { fact_list(display.facts(report)) }
            { table("Summary", &display.summary(report, posterior)) }
            { modes }
            <div class="run-matrices">{ for display.matrices(report).into_iter().map(matrix) }</div>
            if display.has_verdict(findings) {
                <p class={classes!("verdict", tone_class(findings))} role="status">{ wording::verdict(findings) }</p>
            }
            { sentences("notice error", &findings.troubles) }
            if display.has(Part::Notes) { { sentences("notes", wording::notes(findings)) } }
        </>
    }
}
