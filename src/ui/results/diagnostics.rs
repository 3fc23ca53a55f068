//! Whatever the method can show of how well it worked.

use super::corner::use_quantity;
use crate::analysis::summary::Statistic;
use crate::math::stats::significant;
use crate::plot::{Figure, diagnostics};
use crate::project::Findings;
use crate::project::wording::{Cells, fixed, matrix_cells};
use crate::ui::figure::FigureView;
use crate::ui::help;
use crate::ui::shared::Shared;
use crate::ui::state::runs::Fitted;
use crate::ui::widgets::{prose, table};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct DiagnosticsProps {
    pub fitted: Shared<Fitted>,
}

#[function_component]
pub fn Diagnostics(DiagnosticsProps { fitted }: &DiagnosticsProps) -> Html {
    let findings = &fitted.report.findings;
    let (chosen, chooser) = use_quantity("Quantity to trace", findings.names.clone());
    let quantity = findings.names.iter().position(|name| *name == chosen).unwrap_or(0);
    let figures = use_memo((fitted.clone(), quantity), |(fitted, quantity)| figures(fitted, *quantity));
    let view = |(title, figure): &(String, Shared<Figure>)| {
        html! { <FigureView figure={figure.clone()} title={title.clone()} description={format!("{title}. The Table button gives the numbers.")} /> }
    };
    let titled = |title: &str, cells: Cells| {
        html! { if !cells.1.is_empty() { <h3>{ title }</h3>{ table(title, &cells) } } }
    };
    html! {
        <section class="card" id="diagnostics">
            <div class="card-head">
                <h2>{ "Diagnostics" }</h2>
                <div class="actions">{ help::link("What these mean", "methods") }</div>
            </div>
            <p class="hint">
                { prose(&findings.details.route) }
                { format!(" It took {} evaluations and {:.2} s, with seed {}.", findings.tally.evaluations, findings.seconds, findings.seed) }
            </p>
            { titled("Precision of the sampling", precision_cells(findings)) }
            { titled("Quantiles", quantile_cells(findings)) }
            { titled("Correlations", correlation_cells(findings)) }
            if findings.has_chains() {
                <label class="setting">
                    { "Quantity to trace" }
                    { chooser }
                </label>
            }
            <div class="figures">{ for figures.iter().map(view) }</div>
        </section>
    }
}

fn figures(fitted: &Fitted, quantity: usize) -> Vec<(String, Shared<Figure>)> {
    let (findings, mut figures) = (&fitted.report.findings, Vec::new());
    let mut add = |title: String, figure| figures.push((title, Shared::new(figure)));
    if let Some(gallery) = fitted.report.gallery.as_ref().filter(|_| findings.has_chains()) {
        let name = &findings.names[quantity];
        add(
            format!("Traces of {name}"),
            diagnostics::traces(&gallery.draws, quantity, &fitted.model.label(name)),
        );
        add(format!("Autocorrelation of {name}"), diagnostics::autocorrelation(&gallery.draws, quantity));
        if gallery.draws.n_chains > 1 {
            add(format!("Ranks of {name}"), diagnostics::ranks(&gallery.draws, quantity));
        }
    }
    if !findings.details.acceptance.is_empty() {
        add("Acceptance".to_owned(), diagnostics::acceptance(&findings.details.acceptance));
    }
    if !findings.details.tuning.is_empty() {
        add("Tuning".to_owned(), diagnostics::tuning(&findings.details.tuning, &findings.names[0]));
    }
    if let Some(ladder) = &findings.details.ladder {
        add("The ladder of temperatures".to_owned(), diagnostics::ladder(ladder));
    }
    figures
}

fn header<'a>(columns: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    ["Quantity"].into_iter().chain(columns).map(str::to_owned).collect()
}

fn precision_cells(findings: &Findings) -> Cells {
    let row = |statistic: &Statistic| {
        let mut row = vec![statistic.name.clone(), significant(statistic.mcse()?, 2)];
        match &statistic.mixing {
            Some(mixing) => row.extend([
                fixed(mixing.r_hat, 3),
                fixed(mixing.ess_bulk, 0),
                fixed(mixing.ess_tail, 0),
                fixed(mixing.autocorrelation_time, 1),
            ]),
            None => row.push(fixed(statistic.spread.as_ref()?.ess, 0)),
        }
        Some(row)
    };
    let columns: &[&str] = match findings.has_chains() {
        true => &["Monte Carlo error", "R-hat", "Bulk ESS", "Tail ESS", "Autocorrelation time"],
        false => &["Monte Carlo error", "Effective draws"],
    };
    (header(columns.iter().copied()), findings.shown.iter().filter_map(row).collect())
}

fn quantile_cells(findings: &Findings) -> Cells {
    let row = |statistic: &Statistic| {
        let quantiles = statistic.spread.as_ref()?.quantiles.map(|value| statistic.rounded().format(value));
        Some([statistic.name.clone()].into_iter().chain(quantiles).collect())
    };
    (header(["2.5%", "16%", "Median", "84%", "97.5%"]), findings.shown.iter().filter_map(row).collect())
}

fn correlation_cells(findings: &Findings) -> Cells {
    let matrix = findings.details.least_squares.as_ref().map_or(&[][..], |fit| &fit.correlation);
    matrix_cells(findings, matrix, |value| fixed(value, 3))
}
