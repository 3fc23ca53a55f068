//! The figures of an analysis, and its report.

use super::{COUNTS, CloseUp, FIT, Picture, REGION, Trace};
use crate::plot::document::Document;
use crate::plot::{Axis, Chart, Figure, Layer, Mark, Panel};
use crate::project::spectrum::{Analysis, Measurement, Part, Study, wording};

fn reals(counts: &[u32]) -> Vec<f64> {
    counts.iter().copied().map(f64::from).collect()
}

/// The whole spectrum. The region that holds the `cursor`, a channel, can be dragged, or else the cursor can.
pub fn whole(study: &Study, analysis: &Analysis, cursor: Option<f64>) -> Figure {
    let place = |channel: f64| analysis.place(channel);
    let ends = |part: &Part| (place(part.region.first as f64 - 0.5), place(part.region.last as f64 + 0.5));
    let mut peaks = Vec::new();
    for row in &analysis.table.rows {
        let strength = row.areas.net.value / row.areas.net.error;
        peaks.insert(peaks.partition_point(|&(other, _)| other > strength), (strength, row.energy.value));
    }
    let selected = cursor.and_then(|channel| analysis.part_at(channel)).map(ends);
    let fits = analysis.parts.iter().filter_map(Part::fit);
    let mut figure = Picture {
        x_label: analysis.axis_label().to_owned(),
        trace: Trace::new(0, reals(study.sample.counts()), &place),
        background: study.background.as_ref().and_then(|background| overlay(study, analysis, background)),
        regions: analysis.parts.iter().map(ends).filter(|&ends| Some(ends) != selected).collect(),
        fits: fits.map(|fit| Trace::new(fit.first, fit.curve.clone(), &place)).collect(),
        labels: peaks.into_iter().map(|(_, x)| (x, format!("{x:.1}"))).collect(),
        handle: selected
            .map(|(from, to)| Mark::Window(from, to))
            .or(cursor.map(|at| Mark::Marker(place(at), None))),
    }
    .figure();
    if let (Figure::Chart(chart), Some(channel)) = (&mut figure, selected.and(cursor)) {
        chart.panels[0].layers.push(Layer::new(Mark::VerticalRule(place(channel)), REGION));
    }
    figure
}

/// What the background would have counted in the sample's live time, in channels as wide as the sample's.
fn overlay(study: &Study, analysis: &Analysis, background: &Measurement) -> Option<(Trace, String)> {
    let own = analysis.alignment.as_ref()?;
    let place = |channel: f64| own.as_ref().map_or(channel, |own| own.energy(channel));
    let mut trace = Trace::new(0, reals(background.counts()), &place);
    let times = study.sample.times().for_rates().zip(background.times().for_rates());
    let mut factor = times.map_or(1.0, |(sample, background)| sample / background);
    if let Some((ours, own)) = analysis.calibration.as_ref().zip(own.as_ref()) {
        let middle = study.sample.n_channels() as f64 / 2.0;
        factor *= ours.slope(middle) / own.slope(own.channel(ours.energy(middle), background.n_channels()));
    }
    trace.counts.iter_mut().for_each(|count| *count *= factor);
    let label = if times.is_some() { "Background, scaled by live time" } else { "Background, not scaled" };
    Some((trace, label.to_owned()))
}

pub fn close_up(analysis: &Analysis, part: &Part) -> CloseUp {
    let (fit, continuum) =
        part.fit().map(|fit| (fit.curve.clone(), fit.background.clone())).unwrap_or_default();
    let trace = Trace::new(part.region.first, reals(&part.job.counts), &|channel| analysis.place(channel));
    CloseUp { x_label: analysis.axis_label().to_owned(), trace, fit, continuum }
}

/// The width of each peak against its place. None until there are two peaks.
pub fn resolution(analysis: &Analysis) -> Option<Figure> {
    let table = &analysis.table;
    let points = |shows_resolution: bool, colour: usize, label: &str| {
        let rows = || table.rows.iter().filter(move |row| row.shows_resolution == shows_resolution);
        let (x, y) = rows().map(|row| (row.energy.value, row.fwhm.value)).unzip();
        let errors = Some(rows().map(|row| row.fwhm.error).collect());
        rows().next().map(|_| Layer::new(Mark::Points { x, y, errors }, colour).label(label))
    };
    let (x, y) = table.resolution.iter().map(|&[x, y]| (x, y)).unzip();
    let curve =
        (!table.resolution.is_empty()).then(|| Layer::new(Mark::Line { x, y }, FIT).label("Smooth curve"));
    let layers =
        [curve, points(true, COUNTS, "Peaks"), points(false, REGION, "Broad peaks, left out of the curve")];
    let panel =
        Panel::new(Axis::new(&format!("FWHM / {}", table.unit())), layers.into_iter().flatten().collect());
    let chart = Chart { x: Axis::new(analysis.axis_label()), panels: vec![panel.weight(0.7)] };
    (table.rows.len() > 1).then_some(Figure::Chart(chart))
}

/// A whole file in parts. Each region's is written only when it is asked for.
pub fn report<'a>(
    title: &str,
    study: &Study,
    analysis: &'a Analysis,
) -> impl Iterator<Item = String> + use<'a> {
    let mut document = Document::new(&match title.trim() {
        "" => format!("Peaks of {}", study.sample.name()),
        title => title.to_owned(),
    });
    document.figure(&whole(study, analysis, None), "The spectrum. The regions that were fitted are shaded.");
    document.heading("Peaks");
    document.broad_table(&analysis.table.cells());
    document.list(&analysis.table.notes);
    document.list(&analysis.warnings(study));
    resolution(analysis).iter().for_each(|figure| document.figure(figure, "Resolution against energy."));
    document.heading("Data and method");
    document.facts(&wording::provenance(study, analysis));
    document.heading("Regions");
    let mut parts = analysis.parts.iter();
    let (start, mut rest) = (document.drain(), Some(document));
    let next = move || {
        let Some(part) = parts.next() else { return rest.take().map(Document::finish) };
        let (document, caption) =
            (rest.as_mut()?, format!("{}. {}.", analysis.title(part), wording::shape(part)));
        document.figure(&close_up(analysis, part).with_residuals(), &caption);
        part.fit().iter().for_each(|fit| document.folded("Model", &fit.text));
        Some(document.drain())
    };
    [start].into_iter().chain(std::iter::from_fn(next))
}
