//! A region as ordinary model text, with priors scaled from its counts.

mod shape;
mod stretch;

pub use shape::{Background, Component, Role, Shape, Tails};
pub use stretch::Stretch;

use crate::math::stats::significant;

/// The text, and a first guess at each of its parameters in order.
pub struct Written {
    pub text: String,
    pub start: Vec<f64>,
}

#[derive(Default)]
struct Draft {
    /// Each is a statement and its comment.
    priors: Vec<(String, &'static str)>,
    start: Vec<f64>,
    body: Vec<String>,
    derived: Vec<String>,
}

fn number(value: f64) -> String {
    significant(value, 3)
}

pub fn write(stretch: &Stretch, shape: &Shape) -> Written {
    let mut draft = Draft::default();
    let widths = draft.widths(stretch, shape);
    let mut terms = vec!["background".to_owned()];
    if !shape.components.is_empty() {
        draft.profile(stretch, shape.tails);
    }
    for (component, width) in shape.components.iter().zip(&widths) {
        terms.push(draft.peak(stretch, component, width, shape.tails));
    }
    draft.background(stretch, shape, &widths);
    draft.body.push(format!("counts ~ poisson({})", terms.join(" + ")));

    let mut lines = vec![format!("# {}. The priors are scaled to the counts", shape.words())];
    lines.push(match stretch.group {
        1 => "# Places and widths are in channels".to_owned(),
        group => format!("# Places and widths are in channels, and each row is the sum of {group}"),
    });
    let width = draft.priors.iter().map(|(prior, _)| prior.len()).max().unwrap_or(0);
    lines.extend(draft.priors.iter().map(|(prior, comment)| format!("{prior:width$}  # {comment}")));
    lines.extend([String::new()].into_iter().chain(draft.body));
    if !draft.derived.is_empty() {
        lines.extend(["\n# These get a posterior too".to_owned()].into_iter().chain(draft.derived));
    }
    Written { text: lines.join("\n") + "\n", start: draft.start }
}

impl Draft {
    fn prior(&mut self, name: &str, prior: &str, start: f64, comment: &'static str) {
        self.priors.push((format!("{name} ~ {prior}"), comment));
        self.start.push(start);
    }

    fn lognormal(&mut self, name: &str, median: f64, spread: f64, comment: &'static str) {
        self.prior(name, &format!("lognormal(log({}), {spread:.2})", number(median)), median, comment);
    }

    /// The formula for each component's standard deviation.
    fn widths(&mut self, stretch: &Stretch, shape: &Shape) -> Vec<String> {
        let (resolution, middle) = (stretch.resolution, stretch.middle());
        if shape.components.iter().any(|component| !component.has_own_width) {
            // The search measured the whole peak, which is wider than a core with tails.
            let doubt = resolution.doubt(middle).hypot(if shape.tails == Tails::None { 0.0 } else { 0.08 });
            let doubt = doubt.max(if resolution.is_tentative { 0.25 } else { 0.1 });
            let (sigma, doubt) = match stretch.is_narrow() {
                // And a channel's own width is a part of what it measured.
                true => ((resolution.sigma(middle).powi(2) - 1.0 / 12.0).sqrt(), doubt.hypot(0.1)),
                false => (resolution.sigma(middle), doubt),
            };
            self.lognormal("sigma", sigma, doubt, "the detector's resolution here");
        }
        let width = |component: &Component| {
            let expected = resolution.sigma(component.channel);
            let ratio = expected / resolution.sigma(middle);
            if component.has_own_width {
                let name = component.name("sigma");
                self.lognormal(&name, 1.2 * expected, 0.35, "this peak's own width");
                name
            } else if (ratio - 1.0).abs() < 0.005 {
                "sigma".to_owned()
            } else {
                format!("{ratio:.3} * sigma")
            }
        };
        shape.components.iter().map(width).collect()
    }

    /// The shape that every peak has, of unit area in z.
    fn profile(&mut self, stretch: &Stretch, tails: Tails) {
        let (mut core, mut skewed) = (String::from("1"), String::new());
        for (name, z, comment) in tails.sides() {
            self.prior(name, "beta(1.5, 7)", 0.1, comment);
            self.lognormal(&format!("{name}_length"), 1.4, 0.5, "its decay length, in sigmas");
            core += &format!(" - {name}");
            skewed += &format!(" + {name} * skewed({z}, {name}_length)");
        }
        let gaussian = "exp(-z^2 / 2) / sqrt(2 * pi)";
        if skewed.is_empty() {
            self.body.push(format!("profile(z) = {gaussian}"));
        } else {
            self.body.extend([
                "skewed(z, l) = exp(z / l + 0.5 / l^2) * erfc((z + 1 / l) / sqrt(2)) / (2 * l)".to_owned(),
                format!("profile(z) = ({core}) * {gaussian}{skewed}"),
            ]);
            self.derived.extend([
                "# A tail moves the top and widens the peak, by about this many sigmas".to_owned(),
                "shift = (profile(0.5) - profile(-0.5)) / (8 * profile(0) - 4 * profile(0.5) - 4 * profile(-0.5))"
                    .to_owned(),
                "widening = 1.7 * ((profile(shift + 1.177) + profile(shift - 1.177)) / profile(shift) - 1)"
                    .to_owned(),
            ]);
        }
        let group = stretch.per_row();
        let at = |offset: &str| format!("profile((channel{offset} - centre) / sd)");
        let profile = match stretch.is_narrow() {
            true => format!("({} +\n    {} + {}) / 3", at(" - 1 / 3"), at(""), at(" + 1 / 3")),
            false => at(""),
        };
        self.body.push(format!("peak(area, centre, sd) = {group}area / sd * {profile}"));
    }

    /// Returns the name of its term.
    fn peak(&mut self, stretch: &Stretch, component: &Component, width: &str, tails: Tails) -> String {
        let [area, centre, name] = ["area", "centre", "peak"].map(|stem| component.name(stem));
        let (guess, most) = stretch.area(component);
        let (comment, doubt) = match component.role {
            Role::Found | Role::Chosen => ("net counts", 0.7),
            Role::Added => ("net counts", 1.0),
            Role::Neighbour => ("a peak outside the region, whose wing is inside", 0.2),
            Role::Expected => ("net counts of a line that is expected here", 0.25),
        };
        self.prior(&area, &format!("uniform(0, {})", number(most)), guess, comment);
        let prior = format!("normal({:.2}, {})", component.channel, significant(doubt * component.sigma, 2));
        self.prior(&centre, &prior, component.channel, "its place");
        self.body.push(format!("{name} = peak({area}, {centre}, {width})"));
        let sd = match stretch.group {
            1 => width.to_owned(),
            // Sheppard's correction takes out the width that summing channels adds.
            group => format!("sqrt(({width})^2 - {})", number((group * group - 1) as f64 / 12.0)),
        };
        let [top, fwhm] = ["top", "fwhm"].map(|stem| component.name(stem));
        self.derived.extend(match tails {
            Tails::None => vec![format!("{fwhm} = 2.3548 * {sd}")],
            _ => vec![
                format!("{top} = {centre} + shift * {width}"),
                format!("{fwhm} = (2.3548 + widening) * {sd}"),
            ],
        });
        name
    }

    fn background(&mut self, stretch: &Stretch, shape: &Shape, widths: &[String]) {
        let (kind, [left, right]) = (shape.background, stretch.ends());
        let (middle, half) = (stretch.middle(), stretch.half_width());
        self.lognormal("level", (left * right).sqrt(), 1.5, "background counts in a row, at the middle");
        let mut formula = "level".to_owned();
        if kind != Background::Flat {
            // A continuum changes over a good part of the energy itself.
            let (span, seen) = ((half / middle).min(0.5), 0.5 * (right / left).ln());
            let spread = significant((0.03 + 3.0 * span).max(seen.abs()), 2);
            self.prior("slope", &format!("normal(0, {spread})"), 0.5 * seen, "of its logarithm, in x");
            self.body.push(format!("x = (channel - {middle}) / {half}  # from -1 to 1"));
            formula += " * exp(slope * x";
            if kind == Background::Curved {
                let spread = significant((0.005 + 1.5 * span).max(0.3 * seen.abs()), 2);
                self.prior("bend", &format!("normal(0, {spread})"), 0.0, "its curvature");
                formula += " + bend * x^2";
            }
            formula += ")";
        }
        let is_stepped = kind >= Background::Stepped && !widths.is_empty();
        if is_stepped || kind == Background::Edged {
            self.body.push("below(centre, sd) = erfc((channel - centre) / (sqrt(2) * sd)) / 2".to_owned());
        }
        if is_stepped {
            let median = if stretch.is_coarse() { 0.02 } else { 0.006 };
            self.lognormal("step", median, 1.2, "the shelf below each peak, as a share of its height");
            let group = stretch.per_row();
            self.body.push(format!(
                "shelf(area, centre, sd) = step * {group}area / (2.507 * sd) * below(centre, sd)"
            ));
            for (component, width) in shape.components.iter().zip(widths) {
                formula +=
                    &format!(" + shelf({}, {}, {width})", component.name("area"), component.name("centre"));
            }
        }
        if kind == Background::Edged {
            let height = (left - right).abs().max(0.1 * left);
            self.lognormal("edge", height, 1.2, "the height of a Compton edge");
            let prior = format!("normal({middle}, {})", number(0.7 * half));
            self.prior("edge_at", &prior, middle, "its place");
            self.lognormal("edge_sigma", 1.3 * stretch.resolution.sigma(middle), 0.3, "its blur");
            self.prior("edge_rise", "normal(0.3, 0.4)", 0.3, "the slope of its logarithm, in x");
            formula += " + edge * exp(edge_rise * x) * below(edge_at, edge_sigma)";
        }
        self.body.push(format!("background = {formula}"));
    }
}
