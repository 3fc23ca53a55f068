//! A spectrum with its regions and fitted peaks, and one region on its own.

mod analysis;

pub use analysis::{close_up, report, resolution, whole};

use super::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};

const COUNTS: usize = 0;
const FIT: usize = 1;
const BACKGROUND: usize = 2;
pub const REGION: usize = 4;

/// Counts in consecutive channels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// They rise, and there is one more than there are counts.
    pub edges: Vec<f64>,
    pub counts: Vec<f64>,
}

impl Trace {
    /// `place` gives x at a channel, which reaches half-way to its neighbours.
    pub fn new(first_channel: usize, counts: Vec<f64>, place: &dyn Fn(f64) -> f64) -> Self {
        let edges = (0..=counts.len()).map(|idx| place((first_channel + idx) as f64 - 0.5)).collect();
        Self { edges, counts }
    }

    fn centres(&self) -> Vec<f64> {
        self.edges.array_windows().map(|&[a, b]| a.midpoint(b)).collect()
    }

    fn steps(&self, is_filled: bool, colour: usize) -> Layer {
        Layer::new(
            Mark::Histogram { edges: self.edges.clone(), heights: self.counts.clone(), is_filled },
            colour,
        )
    }
}

/// Everything but the trace and the label of x may be left empty.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub x_label: String,
    pub trace: Trace,
    /// Another spectrum, scaled already, and its entry in the legend.
    pub background: Option<(Trace, String)>,
    /// Stretches of x to shade.
    pub regions: Vec<(f64, f64)>,
    /// The fitted counts in each region.
    pub fits: Vec<Trace>,
    /// The place and the name of each peak. Where they would overlap, the earlier ones are shown.
    pub labels: Vec<(f64, String)>,
    /// A window or a marker for the reader to drag.
    pub handle: Option<Mark>,
}

impl Picture {
    /// The counts are on a log scale at first.
    pub fn figure(self) -> Figure {
        let Self { x_label, trace, background, regions, fits, labels, handle } = self;
        let mut layers = vec![Layer::new(Mark::Stretches(regions), REGION), trace.steps(true, COUNTS)];
        if let Some((background, label)) = background {
            layers.push(background.steps(false, BACKGROUND).label(&label).outside_range());
        }
        let joined = |part: fn(&Trace) -> Vec<f64>| {
            fits.iter().flat_map(|fit| part(fit).into_iter().chain([f64::NAN])).collect::<Vec<_>>()
        };
        if !fits.is_empty() {
            let line = Mark::Line { x: joined(Trace::centres), y: joined(|fit| fit.counts.clone()) };
            layers.push(Layer::new(line, FIT).outside_range());
        }
        layers.extend(handle.map(|handle| Layer::new(handle, REGION)));
        let (x, texts): (Vec<f64>, _) = labels.into_iter().unzip();
        let top_near = |&x: &f64| {
            let channel = trace.edges.partition_point(|&edge| edge < x);
            trace.counts.iter().skip(channel.saturating_sub(3)).take(5).copied().fold(0.0, f64::max)
        };
        layers.push(Layer::new(Mark::Labels { y: x.iter().map(top_near).collect(), x, texts }, NEUTRAL));
        let mut x = Axis::new(&x_label);
        x.range = trace.edges.first().copied().zip(trace.edges.last().copied());
        Figure::Chart(Chart { x, panels: vec![Panel::new(Axis::new("Counts").log(), layers)] })
    }
}

/// One region's counts, and what was fitted to them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CloseUp {
    pub x_label: String,
    pub trace: Trace,
    /// The expected counts in each channel, with the peaks and without. Both are empty until there is a fit.
    pub fit: Vec<f64>,
    pub continuum: Vec<f64>,
}

impl CloseUp {
    /// For a grid, with no legend.
    pub fn small(&self) -> Figure {
        let layers = self.layers().into_iter().map(|layer| Layer { label: None, ..layer }).collect();
        self.chart(vec![Panel::new(Axis::new("Counts"), layers).weight(0.55)])
    }

    pub fn with_residuals(&self) -> Figure {
        let residual = |(count, mean): (&f64, &f64)| (count - mean) / mean.sqrt();
        let y = self.trace.counts.iter().zip(&self.fit).map(residual).collect();
        let residuals =
            [Mark::HorizontalRule(0.0), Mark::Points { x: self.trace.centres(), y, errors: None }];
        let residuals = residuals.map(|mark| Layer::new(mark, NEUTRAL)).into();
        self.chart(vec![
            Panel::new(Axis::new("Counts"), self.layers()).weight(0.6),
            Panel::new(Axis::new("Residual / σ"), residuals).weight(0.22),
        ])
    }

    fn layers(&self) -> Vec<Layer> {
        let (x, y) = (self.trace.centres(), self.trace.counts.clone());
        let errors = Some(y.iter().map(|count| count.sqrt()).collect());
        let line = |y: &[f64], colour| Layer::new(Mark::Line { x: x.clone(), y: y.to_vec() }, colour);
        vec![
            line(&self.continuum, BACKGROUND).label("Continuum"),
            Layer::new(Mark::Points { x: x.clone(), y, errors }, NEUTRAL).label("Counts"),
            line(&self.fit, FIT).label("Best fit"),
        ]
    }

    fn chart(&self, panels: Vec<Panel>) -> Figure {
        Figure::Chart(Chart { x: Axis::new(&self.x_label), panels })
    }
}
