//! Where a plot's sliders and window stand now, and what a drag changes.

use super::phrases::{Range, Variant};
use super::{Plot, Rig};
use crate::analysis::landscape::Sweep;
use crate::lab::{Action, Bench, Hitch, Scale};
use crate::plot::Handle;
use crate::project::explore::{self, Track};
use crate::project::recipe::Truth;
use std::ops::RangeInclusive;

/// A dragged value is rounded to about this share of its range.
const RESOLUTION: f64 = 2e-4;

/// A plot's options with every formula worked out. Sets of values are in the order of the model's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub values: Vec<f64>,
    /// Each parameter that has a slider, with the range that the author gave it.
    pub sliders: Vec<(usize, Option<Track>)>,
    /// The plot under whose name the moves are kept.
    pub keeper: String,
    /// The values that the student has set.
    pub moved: Truth,
    /// Whether the run that the sliders start from has given its best fit, if there is such a run.
    pub has_best_fit: Option<bool>,
    pub scans: Vec<Sweep>,
    pub surface: Option<[Sweep; 2]>,
    pub(super) starting: Vec<f64>,
    pub(super) references: Vec<(String, Vec<f64>)>,
    pub(super) rivals: Vec<(String, Vec<f64>)>,
    pub(super) refitted: Vec<usize>,
    /// The two numbers behind the window, and whether the second is its length.
    window: Option<([Lever; 2], bool)>,
}

/// A number that a drag may set.
#[derive(Clone, Debug, PartialEq)]
struct Lever {
    name: String,
    /// Without a position among the parameters, it is a knob.
    parameter: Option<usize>,
    value: f64,
    limits: RangeInclusive<f64>,
    width: f64,
}

/// What the student did.
pub enum Change {
    Slide(usize, f64),
    Window(Handle),
    /// The marker of a scan or of the surface.
    Marker(Vec<Sweep>, Handle),
    Reset,
}

impl Plot {
    pub fn pose(&self, name: &str, bench: &Bench, rig: &Rig) -> Result<Pose, Hitch> {
        let keeper = self.shares.as_deref().unwrap_or(name);
        let origin = self.shares.as_ref().and_then(|name| bench.lab.widget::<Self>(name)).unwrap_or(self);
        let (mut start, mut best) = (Truth::new(), Truth::new());
        for (name, formula) in &origin.start {
            rig.position(name)?;
            start.insert(name.clone(), bench.number(formula)?);
        }
        let found = origin.from.as_ref().and_then(|run| bench.work.now.numbers.get(run));
        for (key, value) in found.into_iter().flatten() {
            best.extend(key.strip_suffix(".best").map(|name| (name.to_owned(), *value)));
        }
        let moved: Truth = bench.work.state(keeper);
        let (values, starting) =
            (rig.exploration.values(&[&moved, &best, &start]), rig.exploration.values(&[&best, &start]));

        let sweep = |Range { name, ends: [from, to] }: &Range| -> Result<Sweep, Hitch> {
            let range = (bench.number(from)?, bench.number(to)?);
            if !(range.0 < range.1 && (range.1 - range.0).is_finite()) {
                return Err(format!("The range of `{name}` must run from a lower number to a higher.").into());
            }
            Ok(Sweep { parameter: rig.position(name)?, range })
        };
        let sweeps = |ranges: &[Range]| ranges.iter().map(sweep).collect::<Result<Vec<_>, _>>();
        let positions =
            |names: &[String]| names.iter().map(|name| rig.position(name)).collect::<Result<Vec<_>, _>>();
        let varied = |variants: &[Variant], base: &[f64]| -> Result<Vec<(String, Vec<f64>)>, Hitch> {
            let mut sets = Vec::new();
            for Variant { label, changes } in variants {
                let mut values = base.to_vec();
                for (name, formula) in changes {
                    values[rig.position(name)?] = bench.number(formula)?;
                }
                sets.push((label.clone(), values));
            }
            Ok(sets)
        };
        let (ranges, limits) = (sweeps(&self.ranges)?, |idx: usize| rig.exploration.limits(idx));
        let slider = |idx: usize| {
            let range = ranges.iter().find(|sweep| sweep.parameter == idx).map(|sweep| sweep.range);
            let track = range.map(|(low, high)| Track {
                low: low.max(*limits(idx).start()),
                high: high.min(*limits(idx).end()),
                is_log: false,
            });
            (idx, track.filter(|track| track.low < track.high))
        };
        let shown =
            self.sliders.as_deref().map_or_else(|| Ok((0..values.len().min(16)).collect()), positions)?;
        let lever =
            |name: &String| match (rig.position(name), bench.lab.knob(name).and_then(|knob| knob.scale)) {
                (Ok(idx), _) => Ok(Lever::of_parameter(rig, idx, values[idx], rig.exploration.track(idx))),
                (_, Some(Scale { from, to, .. })) => Ok(Lever {
                    name: name.clone(),
                    parameter: None,
                    value: bench.number(name)?,
                    limits: from..=to,
                    width: to - from,
                }),
                (Err(message), None) => Err(Hitch::from(message)),
            };
        let window = match &self.window {
            Some(window) => Some(([lever(&window.names[0])?, lever(&window.names[1])?], window.has_length)),
            None => None,
        };
        Ok(Pose {
            sliders: shown.into_iter().map(slider).collect(),
            keeper: keeper.to_owned(),
            has_best_fit: origin.from.as_ref().map(|_| !best.is_empty()),
            scans: sweeps(&self.scans)?,
            surface: self
                .surface
                .as_ref()
                .map(|pair| sweeps(pair))
                .transpose()?
                .map(|pair| [pair[0], pair[1]]),
            references: varied(&self.references, &starting)?,
            rivals: varied(&self.rivals, &values)?,
            refitted: positions(&self.refitted)?,
            window,
            moved,
            values,
            starting,
        })
    }
}

impl Pose {
    pub fn window(&self) -> Option<(f64, f64)> {
        let ([first, second], has_length) = self.window.as_ref()?;
        let to = if *has_length { first.value + second.value } else { second.value };
        Some((first.value.min(to), first.value.max(to)))
    }

    /// The parameters that can be dragged but have no slider to show their values.
    pub(super) fn unlabelled(&self) -> impl Iterator<Item = usize> {
        let parameters =
            self.window.iter().flat_map(|(levers, _)| levers).filter_map(|lever| lever.parameter);
        parameters.filter(|idx| self.sliders.iter().all(|slider| slider.0 != *idx))
    }

    pub fn actions(&self, rig: &Rig, change: &Change) -> Vec<Action> {
        let mut moved = self.moved.clone();
        let mut actions = Vec::new();
        let mut set = |lever: &Lever, value: f64| match lever.parameter {
            Some(idx) => moved.extend(explore::moved(&rig.exploration.model, &self.values, idx, value)),
            None => actions.push(Action::Knob(lever.name.clone(), value.to_string())),
        };
        match change {
            Change::Slide(idx, value) => {
                moved.extend(explore::moved(&rig.exploration.model, &self.values, *idx, *value))
            }
            Change::Window(handle) => {
                if let Some((levers, has_length)) = &self.window {
                    let values = dragged(levers, *has_length, *handle);
                    levers.iter().zip(values).for_each(|(lever, value)| set(lever, value));
                }
            }
            Change::Marker(sweeps, Handle::Marker(x, y)) => {
                for (&Sweep { parameter, range }, value) in sweeps.iter().zip([*x].into_iter().chain(*y)) {
                    let lever = Lever::of_parameter(
                        rig,
                        parameter,
                        value,
                        Track { low: range.0, high: range.1, is_log: false },
                    );
                    set(&lever, lever.nearest(value));
                }
            }
            Change::Marker(..) => {}
            Change::Reset => moved.clear(),
        }
        actions.push(Action::State(self.keeper.clone(), serde_json::json!(moved)));
        actions
    }
}

impl Lever {
    fn of_parameter(rig: &Rig, idx: usize, value: f64, track: Track) -> Self {
        let (name, limits) = (rig.name(idx).to_owned(), rig.exploration.limits(idx));
        Self { name, parameter: Some(idx), value, limits, width: track.high - track.low }
    }

    /// The nearest value that it can take, with no more digits than a drag can mean.
    fn nearest(&self, value: f64) -> f64 {
        let place = (RESOLUTION * self.width).log10().floor();
        let rounded =
            format!("{}e{place}", (value / 10f64.powf(place)).round() + 0.0).parse().unwrap_or(value);
        rounded.max(*self.limits.start()).min(*self.limits.end())
    }
}

/// The two numbers after a drag. An edge stops where they meet their limits, and leaves the other edge alone.
fn dragged([first, second]: &[Lever; 2], has_length: bool, handle: Handle) -> [f64; 2] {
    let (from, other) = (first.value, second.value);
    match (handle, has_length) {
        (Handle::Window(start, _), true) => [first.nearest(start), other],
        (Handle::Window(start, _), false) => {
            let start = first.nearest(second.nearest(start + other - from) - (other - from));
            [start, second.nearest(start + other - from)]
        }
        (Handle::Start(start), true) => {
            let start = first.nearest(from + other - second.nearest((from + other - start).max(0.0)));
            [start, second.nearest(from + other - start)]
        }
        (Handle::Start(start), false) => [first.nearest(start.min(other)), other],
        (Handle::End(end), true) => [from, second.nearest((end - from).max(0.0))],
        (Handle::End(end), false) => [from, second.nearest(end.max(from))],
        _ => [from, other],
    }
}
