//! What a figure shows, as plain values. Slices that should be equally long are cut to the shortest.

use super::heat::Heat;
use super::scene::Scene;
use super::theme::Theme;
use super::view::View;
use super::{chart, corner};
use crate::analysis::corner::Corner;

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Chart(Chart),
    Corner(CornerPlot),
}

impl Figure {
    /// Lays the figure out `width` CSS pixels wide, on a screen with `pixel_ratio` device pixels to each.
    /// The scene is wider than asked for if it would otherwise be unreadable.
    pub fn scene(&self, view: &View, theme: Theme, width: f64, pixel_ratio: f64) -> Scene {
        let mut scene = Scene::new(theme, width, pixel_ratio);
        match self {
            Self::Chart(chart) => chart::draw(&mut scene, chart, view),
            Self::Corner(plot) => corner::draw(&mut scene, plot, view),
        }
        scene
    }

    /// A zoom makes sense only among figures that agree in these.
    pub fn axis_labels(&self) -> Vec<String> {
        match self {
            Self::Chart(Chart { x, panels }) => [x]
                .into_iter()
                .chain(panels.iter().map(|panel| &panel.y))
                .map(|axis| axis.label.clone())
                .collect(),
            Self::Corner(plot) => plot.quantities.iter().map(|quantity| quantity.name.clone()).collect(),
        }
    }
}

/// Panels stacked over one x axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub x: Axis,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub y: Axis,
    /// The height, where 1 is that of a main panel.
    pub weight: f64,
    /// Later layers cover earlier ones.
    pub layers: Vec<Layer>,
}

impl Panel {
    pub fn new(y: Axis, layers: Vec<Layer>) -> Self {
        Self { y, weight: 1.0, layers }
    }

    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    pub is_log: bool,
    /// Without one, the axis fits the layers.
    pub range: Option<(f64, f64)>,
    /// Whether it counts things, and so has ticks at whole numbers only.
    pub is_whole: bool,
}

impl Axis {
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), is_log: false, range: None, is_whole: false }
    }

    pub fn log(self) -> Self {
        Self { is_log: true, ..self }
    }

    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub mark: Mark,
    /// An index into the palette, which repeats, or [`NEUTRAL`](super::NEUTRAL).
    pub colour: usize,
    /// Its entry in the legend.
    pub label: Option<String>,
    /// Whether automatic ranges make room for it.
    pub affects_range: bool,
    /// Where its points come from, if a reader may pick them.
    pub rows: Option<Rows>,
}

/// The position of a table, and a row of it for each point.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub table: usize,
    pub rows: Vec<usize>,
}

impl Layer {
    pub fn new(mark: Mark, colour: usize) -> Self {
        Self { mark, colour, label: None, affects_range: true, rows: None }
    }

    pub fn label(self, label: &str) -> Self {
        Self { label: Some(label.to_owned()), ..self }
    }

    pub fn outside_range(self) -> Self {
        Self { affects_range: false, ..self }
    }
}

/// NaN leaves out a point, and breaks a line or a band.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// Error bars reach `errors` above and below.
    Points {
        x: Vec<f64>,
        y: Vec<f64>,
        errors: Option<Vec<f64>>,
    },
    /// Hollow points, for rows that are left out.
    Rings {
        x: Vec<f64>,
        y: Vec<f64>,
    },
    /// Error bars that reach `errors` to the left and right.
    Spans {
        x: Vec<f64>,
        y: Vec<f64>,
        errors: Vec<f64>,
    },
    Line {
        x: Vec<f64>,
        y: Vec<f64>,
    },
    /// Faint lines over the same x.
    Bundle {
        x: Vec<f64>,
        ys: Vec<Vec<f64>>,
    },
    /// It is translucent, so a band within another is darker, in the legend too.
    Band {
        x: Vec<f64>,
        low: Vec<f64>,
        high: Vec<f64>,
    },
    /// There is one more edge than there are heights. Unfilled, only the steps are drawn.
    Histogram {
        edges: Vec<f64>,
        heights: Vec<f64>,
        is_filled: bool,
    },
    HorizontalRule(f64),
    VerticalRule(f64),
    /// A shaded stretch of x, which a reader may drag.
    Window(f64, f64),
    /// A place that a reader may drag. Without a height it is a line across the panel.
    Marker(f64, Option<f64>),
    /// Faintly shaded stretches of x.
    Stretches(Vec<(f64, f64)>),
    /// Names over points. Where they would overlap, the earlier ones are shown.
    Labels {
        x: Vec<f64>,
        y: Vec<f64>,
        texts: Vec<String>,
    },
    Heat(Heat),
}

/// Distributions over named quantities. Each is drawn in the panels of those that it has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CornerPlot {
    pub quantities: Vec<CornerAxis>,
    pub clouds: Vec<Cloud>,
    pub gaussians: Vec<Gaussian>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CornerAxis {
    pub name: String,
    pub label: String,
    /// What stands over its marginal.
    pub title: String,
    pub truth: Option<f64>,
}

/// The smoothed densities of one set of draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud {
    pub label: String,
    pub colour: usize,
    pub corner: Corner,
}

/// An approximation to draw over the posterior, with ellipses that enclose the same probabilities.
#[derive(Clone, Debug, PartialEq)]
pub struct Gaussian {
    pub label: String,
    pub colour: usize,
    pub names: Vec<String>,
    pub mean: Vec<f64>,
    pub covariance: Vec<Vec<f64>>,
}
