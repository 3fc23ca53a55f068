//! The mapping between data and CSS pixels.

use super::view::AxisId;

/// Beyond this, the width of a range could overflow.
const LARGEST: f64 = 1e300;

/// One axis of a panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// Finite and rising, and positive on a log scale.
    pub range: (f64, f64),
    pub is_log: bool,
    /// Where the two ends of the range are.
    pub pixels: (f64, f64),
}

impl Scale {
    /// Mends a range that is empty, endless or too narrow for floats, and adds a share of it at each end.
    pub(super) fn new((low, high): (f64, f64), is_log: bool, margin: f64) -> Self {
        let least = if is_log { 1.0 / LARGEST } else { -LARGEST };
        let limit = |value: f64| value.clamp(least, LARGEST);
        let fallback = if is_log { (1.0, 10.0) } else { (0.0, 1.0) };
        let (low, high) = if low <= high { (limit(low), limit(high)) } else { fallback };
        let size = low.abs().max(high.abs());
        let range = if high - low > (4.0 * f64::EPSILON * size).max(1.0 / LARGEST) {
            (low, high)
        } else if is_log {
            (low / 2.0, high * 2.0)
        } else {
            let reach = if size > 1.0 / LARGEST { 0.1 * size } else { 1.0 };
            (low - reach, high + reach)
        };
        let tight = Self { range, is_log, pixels: (0.0, 1.0) };
        if margin == 0.0 {
            return tight;
        }
        Self::new((tight.value(-margin), tight.value(1.0 + margin)), is_log, 0.0)
    }

    pub(super) fn across(self, from: f64, to: f64) -> Self {
        Self { pixels: (from, to), ..self }
    }

    /// NaN stays NaN. What is infinite, or not positive on a log scale, lands far outside.
    pub fn pixel(&self, value: f64) -> f64 {
        let (low, high) = self.range;
        let share = match self.is_log {
            true if value <= 0.0 => f64::NEG_INFINITY,
            // Over so narrow a range the logarithm is linear, and taking it would lose the digits that differ.
            true if high - low > 1e-9 * low => (value.ln() - low.ln()) / (high.ln() - low.ln()),
            _ => (value - low) / (high - low),
        };
        self.pixels.0 + share.clamp(-1e9, 1e9) * (self.pixels.1 - self.pixels.0)
    }

    pub fn value(&self, pixel: f64) -> f64 {
        let (low, high) = self.range;
        let share = (pixel - self.pixels.0) / (self.pixels.1 - self.pixels.0);
        if self.is_log && high - low > 1e-9 * low {
            (low.ln() + share * (high.ln() - low.ln())).exp()
        } else {
            low + share * (high - low)
        }
    }

    /// The value at a pixel, with as many digits as tell it from the next pixel's.
    pub fn read(&self, pixel: f64) -> String {
        let value = self.value(pixel);
        let step = (self.value(pixel + 1.0) - value).abs();
        let place = step.max(f64::EPSILON * value.abs()).log10().floor();
        let leading = value.abs().max(step).log10().floor();
        let text = if (-6.0..=3.0).contains(&place) {
            format!("{value:.*}", -place as usize)
        } else {
            format!("{value:.*e}", ((leading - place) as usize).min(16))
        };
        text.replace('-', "−")
    }

    /// The lesser and the greater of the two end pixels.
    pub fn span(&self) -> (f64, f64) {
        (self.pixels.0.min(self.pixels.1), self.pixels.0.max(self.pixels.1))
    }

    pub(super) fn covers(&self, pixel: f64) -> bool {
        let (from, to) = self.span();
        pixel >= from - 1e-6 && pixel <= to + 1e-6
    }

    pub(super) fn length(&self) -> f64 {
        (self.pixels.1 - self.pixels.0).abs()
    }

    /// Whether the value has a place on such a scale, however far out.
    pub(super) fn admits(&self, value: f64) -> bool {
        value.is_finite() && (!self.is_log || value > 0.0)
    }
}

/// Where a panel was drawn, and what its axes mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub x: Scale,
    pub y: Scale,
    pub x_label: String,
    /// There is none where the height has no scale, as over a corner plot's marginals.
    pub y_label: Option<String>,
    /// What a zoom along x and along y would change.
    pub axes: [Option<AxisId>; 2],
}

impl Frame {
    pub fn contains(&self, (x, y): (f64, f64)) -> bool {
        self.x.covers(x) && self.y.covers(y)
    }

    /// The coordinates at a pixel, in words.
    pub fn read(&self, (x, y): (f64, f64)) -> String {
        let across = format!("{} = {}", self.x_label, self.x.read(x));
        match &self.y_label {
            Some(label) => format!("{across}, {label} = {}", self.y.read(y)),
            None => across,
        }
    }
}
