//! Lists of event times, fitted unbinned as Poisson processes.

use super::scales::numbers;
use super::script::{Script, loguniform, number, rounded, uniform};
use super::{Background, Shape, Template, Term, Writer};
use crate::math::stats::{extent, tick};
use crate::project::{Dataset, RowRange};

const WINDOW: Option<&str> = Some("Window");

pub static LIFETIMES: Shape = Shape {
    count: Some(("Lifetimes", 1, 3)),
    backgrounds: &[Background::Flat, Background::None],
    range: WINDOW,
    ..Shape::new("lifetimes", "Lifetimes from decay times", Writer::Events(lifetimes))
};
pub static BURST: Shape =
    Shape { range: WINDOW, ..Shape::new("burst", "Burst in event times", Writer::Events(burst)) };
pub static STEADY: Shape =
    Shape { range: WINDOW, ..Shape::new("steady", "Steady event rate", Writer::Events(steady)) };

/// The time during which events were recorded.
pub struct Window {
    pub rows: RowRange,
    from: f64,
    to: f64,
    n_events: f64,
    /// The step of the clock, if the times show one.
    tick: Option<f64>,
}

impl Window {
    /// An end that the template leaves open is that of the column's range of rows, or else of its values.
    pub fn of(dataset: &Dataset, template: &Template) -> Result<Self, String> {
        let table = dataset.table()?;
        let mut limited = dataset.clone();
        let old = limited.ranges.extract_if(.., |range| range.column == template.x).last();
        let rows = RowRange {
            column: template.x.clone(),
            from: template.range[0].or(old.as_ref().and_then(|range| range.from)),
            to: template.range[1].or(old.and_then(|range| range.to)),
        };
        limited.ranges.push(rows.clone());
        let cells = numbers(&table, &template.x)?;
        let times: Vec<f64> = limited.kept_rows(&table).into_iter().map(|row| cells[row]).collect();
        let (first, last) = extent(&times);
        let (mut from, mut to) = (rows.from.unwrap_or(first), rows.to.unwrap_or(last));
        if times.is_empty() || !(to - from).is_normal() {
            return Err(format!("The window must hold events at two or more values of `{}`.", template.x));
        }
        // A reading stands for a whole tick. Ending the window on a reading would count only half of one.
        let tick = tick(&times);
        if let Some(tick) = tick {
            let whole_ticks = |gap: f64| (gap / tick + 1e-6).floor() * tick;
            from = rounded(first - whole_ticks(first - from) - tick / 2.0, tick / 100.0, f64::round);
            to = rounded(last + whole_ticks(to - last) + tick / 2.0, tick / 100.0, f64::round);
        }
        Ok(Self { rows, from, to, n_events: times.len() as f64, tick })
    }

    fn length(&self) -> f64 {
        self.to - self.from
    }

    /// The length, without the stray digits of a subtraction.
    fn length_text(&self) -> String {
        number(rounded(self.length(), 1e-11 * self.length(), f64::round))
    }

    fn counts(&self) -> String {
        uniform(0.0, 2.0 * self.n_events + 20.0)
    }

    pub fn finish(&self, mut script: Script, terms: &[Term], total: &str) -> String {
        script.line("# Events per unit of time".to_owned());
        let sum = script.sum_of(terms);
        let rate = if sum.contains(' ') { script.define("rate", &sum) } else { sum };
        script.line("\n# Unbinned: the rate, and its total over the window".to_owned());
        if self.tick.is_some() {
            script.line("# The window takes in whole ticks of the clock".to_owned());
        }
        let (from, to) = (number(self.from), number(self.to));
        script.line(format!("{} ~ poisson_process({rate}, {total}) in [{from}, {to}]", script.x));
        script.text()
    }
}

fn lifetimes(script: &mut Script, template: &Template, window: &Window) -> (Vec<Term>, String) {
    let (length, since) = (window.length_text(), script.x_from(window.from));
    let shortest = window.tick.unwrap_or(window.length() * 1e-5);
    let (mut terms, mut totals) = (Vec::new(), Vec::new());
    for number in 1..=template.count {
        let suffix = if template.count == 1 { String::new() } else { number.to_string() };
        let (prior, comment) =
            (loguniform(shortest, 10.0 * window.length()), format!("mean lifetime{}", script.in_x));
        let tau = script.parameter(&format!("tau{suffix}"), &prior, &comment);
        let count = script.parameter(&format!("n_decays{suffix}"), &window.counts(), "in the window");
        let rate = format!("{count} * exp(-{since} / {tau}) / ({tau} * (1 - exp(-{length} / {tau})))");
        terms.push((format!("decays{suffix}"), rate));
        totals.push(count);
    }
    if template.background != Background::None {
        let count = script.parameter("n_background", &window.counts(), "evenly spread");
        terms.push(("background".to_owned(), format!("{count} / {length}")));
        totals.push(count);
    }
    (terms, totals.join(" + "))
}

fn steady_rate(script: &mut Script, window: &Window) -> String {
    let fastest = (2.0 * window.n_events + 20.0) / window.length();
    let comment = format!("events per unit time{}", script.in_x.replace(", in ", ", in 1/"));
    script.parameter("steady", &uniform(0.0, fastest), &comment)
}

fn steady(script: &mut Script, _: &Template, window: &Window) -> (Vec<Term>, String) {
    let steady = steady_rate(script, window);
    (vec![("rate".to_owned(), steady.clone())], format!("{steady} * {}", window.length_text()))
}

fn burst(script: &mut Script, _: &Template, window: &Window) -> (Vec<Term>, String) {
    let (steady, x) = (steady_rate(script, window), script.x.clone());
    let (from, to, gap) = (number(window.from), number(window.to), window.length() / window.n_events);
    let boost = script.parameter("boost", "loguniform(1, 100)", "over the steady rate");
    let start =
        script.parameter("start", &format!("uniform({from}, {to})"), &format!("of the burst{}", script.in_x));
    let prior =
        loguniform(gap.max(window.tick.unwrap_or(0.0)).min(window.length() / 50.0), window.length() / 5.0);
    let duration = script.parameter("duration", &prior, &script.in_x.clone());
    let rate = format!("{steady} * (1 + {boost} * ({start} <= {x} < {start} + {duration}))");
    let total = format!("{steady} * ({} + {boost} * min({duration}, {to} - {start}))", window.length_text());
    (vec![("rate".to_owned(), rate)], total)
}
