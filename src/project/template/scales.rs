//! The sizes of the data, which priors are scaled to.

use super::script::{rounded, uniform};
use super::{Scatter, Template};
use crate::data::{Table, Values};
use crate::math::stats::{Sorted, extent};
use crate::project::Dataset;

pub struct Scales {
    /// The rows that take part, as x and y, in order of x.
    pub points: Vec<[f64; 2]>,
    pub x: (f64, f64),
    pub y: (f64, f64),
    /// The range of x, and the usual gap between its values. Neither is zero.
    pub width: f64,
    pub spacing: f64,
    /// The range of y, widened by its error bars. It is never zero.
    pub height: f64,
    /// Whether the curve must not be negative.
    pub is_count: bool,
}

pub fn numbers<'t>(table: &'t Table, name: &str) -> Result<&'t [f64], String> {
    match table.column(name).map(|column| &column.values) {
        Some(Values::Numbers(cells)) => Ok(cells),
        _ => Err(format!("There is no column of numbers called `{name}`.")),
    }
}

impl Scales {
    pub fn of(dataset: &Dataset, template: &Template) -> Result<Self, String> {
        let table = dataset.table()?;
        let (x, y) = (numbers(&table, &template.x)?, numbers(&table, &template.y)?);
        let mut rows = dataset.kept_rows(&table);
        rows.retain(|&row| x[row].is_finite() && y[row].is_finite());
        let mut points: Vec<[f64; 2]> = rows.iter().map(|&row| [x[row], y[row]]).collect();
        if points.is_empty() {
            return Err(format!("No row in use has both `{}` and `{}`.", template.x, template.y));
        }
        points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let range = |cells: &[f64]| extent(&rows.iter().map(|&row| cells[row]).collect::<Vec<_>>());
        let (x, y) = (range(x), range(y));
        let error = match (template.scatter, &template.dy) {
            (Scatter::Counts, _) => (y.1.max(0.0) + 1.0).sqrt(),
            (Scatter::Bars | Scatter::BarsAndMore, Some(dy)) => range(numbers(&table, dy)?).1.max(0.0),
            _ => 0.0,
        };
        let width = first_size([x.1 - x.0, x.1.abs()]);
        let gaps: Vec<f64> =
            points.array_windows().map(|&[a, b]| b[0] - a[0]).filter(|&gap| gap > 0.0).collect();
        Ok(Self {
            spacing: first_size([Sorted::new(&gaps, None).quantile(0.5), width]),
            height: first_size([y.1 - y.0 + 2.0 * error, y.1.abs()]),
            is_count: template.scatter == Scatter::Counts,
            points,
            x,
            y,
            width,
        })
    }

    /// A round value near the middle of x. Measuring from there keeps a phase or a level from
    /// depending on the other parameters.
    pub fn middle(&self) -> f64 {
        rounded(f64::midpoint(self.x.0, self.x.1), self.width / 5.0, f64::round)
    }

    /// Zero if the data lie near it, since that is what people expect, and otherwise their middle.
    pub fn origin(&self, n_widths: f64) -> f64 {
        if self.x.0.abs().max(self.x.1.abs()) <= n_widths * self.width { 0.0 } else { self.middle() }
    }

    /// The prior of a level that may lie this many heights beyond the data.
    pub fn level(&self, margin: f64) -> String {
        let low = self.y.0 - margin * self.height;
        uniform(if self.is_count { low.max(0.0) } else { low }, self.y.1 + margin * self.height)
    }

    /// How far from zero the curve may reach.
    pub fn reach(&self) -> f64 {
        self.y.0.abs().max(self.y.1.abs()) + self.height
    }
}

/// The first that can serve as a scale, or else 1.
fn first_size(sizes: [f64; 2]) -> f64 {
    sizes.into_iter().find(|size| size.is_normal()).unwrap_or(1.0)
}
