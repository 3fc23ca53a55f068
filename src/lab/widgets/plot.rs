//! The widget `plot`: a model tried against data by hand, with sliders, drags, scans and surfaces.

mod phrases;
mod pose;
mod reading;
mod rig;

pub use pose::{Change, Pose};
pub use reading::Reading;
pub use rig::{Makings, Rig};

use super::{Read, Widget};
use crate::lab::{Bench, Hitch, Numbers, Options, Subject};
use crate::math::allowance;
use crate::plot::graphs::Plan;
use crate::project::Report;
use phrases::{Range, Variant, Window};

pub struct Plot {
    pub subject: Subject,
    /// The model whose curve is drawn, if that is not the one whose likelihood is read.
    curve: Option<String>,
    /// None stands for all.
    sliders: Option<Vec<String>>,
    ranges: Vec<Range>,
    start: Vec<(String, String)>,
    /// The run whose best fit the sliders start from.
    pub from: Option<String>,
    /// The plot that keeps this one's values.
    shares: Option<String>,
    pub knobs: Vec<String>,
    readout: &'static str,
    /// Derived quantities to read out.
    quantities: Vec<String>,
    graphs: Option<Plan>,
    pub has_figure: bool,
    has_components: bool,
    pub has_movable_points: bool,
    bin_width: Option<String>,
    window: Option<Window>,
    /// The width of the magnified view of the window.
    pub close_up: Option<f64>,
    references: Vec<Variant>,
    scans: Vec<Range>,
    /// What the legend calls the scan at the sliders' values.
    label: String,
    rivals: Vec<Variant>,
    refitted: Vec<String>,
    depth: Option<f64>,
    surface: Option<[Range; 2]>,
}

impl Read for Plot {
    fn read(options: &mut Options) -> Self {
        let sliders = Some(options.list("sliders")).filter(|names| !names.is_empty());
        let plot = Self {
            subject: options.subject(),
            curve: options.names("curve", "model").pop(),
            sliders: sliders.map(|names| if names == ["none"] { Vec::new() } else { names }),
            ranges: options.each("range", Range::read),
            start: options.each("start", super::run::pairs).concat(),
            from: options.names("from", "run").pop(),
            shares: options.names("shares", "plot").pop(),
            knobs: options.names("knobs", "knob"),
            readout: options.one_of("readout", &["log-likelihood", "chi-squared", "highest-lift", "none"]),
            quantities: options.list("quantities"),
            graphs: super::graphs::read(options),
            has_figure: options.one_of("figure", &["data", "none"]) == "data",
            has_components: options.flag("components").unwrap_or(false),
            has_movable_points: options.one_of("drag", &["none", "points"]) == "points",
            bin_width: options.text("bins"),
            window: options.parsed("window", Window::read),
            close_up: options.parsed("closeup", phrases::positive),
            references: options.each("reference", Variant::read),
            scans: options.each("scan", Range::read),
            label: options.text("label").unwrap_or_else(|| "At the sliders".to_owned()),
            rivals: options.each("versus", Variant::read),
            refitted: options.list("refit"),
            depth: options.parsed("depth", phrases::positive),
            surface: options.parsed("surface", Range::read_pair),
        };
        if plot.close_up.is_some() && plot.window.is_none() {
            options.complain("closeup", "A close-up needs a `window` to magnify.");
        }
        if plot.readout == "highest-lift" && (plot.scans.is_empty() || plot.rivals.is_empty()) {
            options.complain("readout", "The highest lift needs a `scan` and a `versus`.");
        }
        if plot.shares.is_some() && (plot.from.is_some() || !plot.start.is_empty()) {
            options
                .complain("shares", "This plot takes `start` and `from` from the one that it shares with.");
        }
        plot
    }
}

impl Widget for Plot {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        // Each of these is a line that follows a drag, and may take a frame.
        allowance::require(
            1e7 * ((1 + self.scans.len()) * (1 + self.rivals.len()) + self.references.len()) as f64,
        )?;
        let rig = Rig::new(&self.makings(bench)?)?;
        let pose = self.pose("", bench, &rig)?;
        rig.heat(&pose).transpose()?;
        self.reading(&rig, &pose)?;
        if self.has_movable_points && (0..rig.tables.len()).all(|idx| rig.stage.movable_column(idx).is_none())
        {
            return Err("Points can be dragged only if their heights are a column of the table."
                .to_owned()
                .into());
        }
        Ok(())
    }

    fn numbers(&self, name: &str, bench: &Bench, _: &[&Report]) -> Result<Numbers, Hitch> {
        let rig = Rig::new(&self.makings(bench)?)?;
        Ok(self.reading(&rig, &self.pose(name, bench, &rig)?)?.numbers)
    }
}
