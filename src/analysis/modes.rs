//! Arranging draws for a reader: identical components in order, phases centred, and separate modes apart.

use crate::infer::{Estimate, Sample};
use crate::math::stats::mean_and_sd;
use crate::model::{Model, Parameter, quoted_list};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The most draws used to look for modes.
const N_PROBES: usize = 8000;
/// Lighter modes are found, but not listed.
const LEAST_LISTED: f64 = 0.002;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mode {
    pub probability: f64,
    /// The mean and sd of each quantity within the mode.
    pub quantities: Vec<Estimate>,
}

pub struct Arranged<'s> {
    pub sample: Cow<'s, Sample>,
    /// Sentences that say how it differs from the draws as they are.
    pub changes: Vec<String>,
    /// Most probable first.
    pub modes: Vec<Mode>,
    /// The mode that each draw is in. A draw in an unlisted one has an index past the end.
    pub mode_of: Vec<usize>,
}

pub fn arrange<'s>(model: &Model, sample: &'s Sample) -> Arranged<'s> {
    let parameters = &model.parts.parameters;
    let (mut sample, keys) = sample.relabelled(model);
    let describe = |key: &Vec<usize>| {
        format!(
            "Identical components are shown in rising order of {}.",
            quoted_list(key.iter().map(|&idx| parameters[idx].name.as_str()))
        )
    };
    let mut changes: Vec<String> = keys.iter().map(describe).collect();
    let probes = probes(&sample);
    for idx in unwrap_phases(model, &mut sample, &probes) {
        changes.push(format!(
            "`{}` wraps round, and is shown over a period that keeps its peak whole.",
            parameters[idx].name
        ));
    }
    let columns: Vec<&[f64]> = sample.columns[..parameters.len()].iter().map(Vec::as_slice).collect();
    let mut n_leaves = 0;
    let tree = Split::grow(&columns, probes, &mut n_leaves);
    let leaves: Vec<usize> = (0..sample.n_draws()).map(|idx| tree.leaf_of(&columns, idx)).collect();
    let (modes, ranks) = summarise(&sample, &leaves, n_leaves);
    Arranged { mode_of: leaves.into_iter().map(|leaf| ranks[leaf]).collect(), sample, changes, modes }
}

/// Moves each periodic parameter by whole periods, and returns those that moved. Modes may fill the
/// circle between them, so each group that the other parameters tell apart can have a range of its own.
fn unwrap_phases(model: &Model, sample: &mut Cow<Sample>, probes: &[(usize, f64)]) -> Vec<usize> {
    let range = |parameter: &Parameter| match (parameter.limits, parameter.coordinate) {
        ([Some(low), Some(high)], Some(axis)) if model.symmetry().is_periodic[axis] => {
            Some((low, high - low))
        }
        _ => None,
    };
    let ranges: Vec<_> = model.parts.parameters.iter().map(range).collect();
    if ranges.iter().all(Option::is_none) {
        return Vec::new();
    }
    let others = sample.columns.iter().zip(&ranges).filter(|found| found.1.is_none());
    let (others, mut n_groups): (Vec<&[f64]>, _) = (others.map(|found| &found.0[..]).collect(), 0);
    let tree = Split::grow(&others, probes.to_vec(), &mut n_groups);
    let group_of: Vec<usize> = (0..sample.n_draws()).map(|idx| tree.leaf_of(&others, idx)).collect();
    let mut groups = vec![Vec::new(); n_groups];
    probes.iter().for_each(|probe| groups[group_of[probe.0]].push(*probe));

    let unwrap = |&idx: &usize| {
        let Some((low, period)) = ranges[idx] else { return false };
        let cut = |probes: &[(usize, f64)], low| best_cut(&sample.columns[idx], probes, low, period);
        let common = cut(probes, low);
        let starts: Vec<_> =
            groups.iter().map(|group| cut(group, common.unwrap_or(low)).or(common)).collect();
        let is_moved = starts.iter().any(Option::is_some);
        if is_moved {
            for (x, &group) in sample.to_mut().columns[idx].iter_mut().zip(&group_of) {
                *x = starts[group].map_or(*x, |start| start + (*x - start).rem_euclid(period));
            }
        }
        is_moved
    };
    (0..ranges.len()).filter(unwrap).collect()
}

/// Distinct, nearly independent draws, each with the number of times it was picked.
fn probes(sample: &Sample) -> Vec<(usize, f64)> {
    let n = sample.least_ess().map_or(0.0, |(_, ess)| ess).clamp(500.0, N_PROBES as f64) as usize;
    let mut picks = sample.pick(n.min(sample.n_draws()), &mut crate::math::random::stream(0, &[]));
    picks.sort_unstable();
    let is_same = |a: &usize, b: &usize| sample.columns.iter().take(3).all(|column| column[*a] == column[*b]);
    picks.chunk_by(is_same).map(|copies| (copies[0], copies.len() as f64)).collect()
}

/// Where to start a periodic parameter's range, if one that starts at `low` cuts through a peak.
fn best_cut(column: &[f64], probes: &[(usize, f64)], low: f64, period: f64) -> Option<f64> {
    const N_BINS: usize = 36;
    let mut counts = [0.0; N_BINS];
    for &(idx, weight) in probes {
        counts
            [(((column[idx] - low).rem_euclid(period) / period * N_BINS as f64) as usize).min(N_BINS - 1)] +=
            weight;
    }
    // The weight near each bin edge, with nearer bins counting for more.
    let crowding = |edge: usize| {
        (0..N_BINS / 2)
            .map(|k| {
                0.5f64.powi(k as i32)
                    * (counts[(edge + k) % N_BINS] + counts[(edge + N_BINS - 1 - k) % N_BINS])
            })
            .sum::<f64>()
    };
    let emptiest = (0..N_BINS).min_by(|&a, &b| crowding(a).total_cmp(&crowding(b)))?;
    let cut = low + period * emptiest as f64 / N_BINS as f64;
    let is_whole = counts[0] + counts[N_BINS - 1] == 0.0 || crowding(emptiest) > 0.5 * crowding(0);
    // Most of the draws keep their own values.
    let is_mostly_above = counts[emptiest..].iter().sum::<f64>() > counts[..emptiest].iter().sum::<f64>();
    (!is_whole).then_some(if is_mostly_above { cut } else { cut - period })
}

/// Cuts across one parameter at a time, wherever its density falls far below that on both sides.
enum Split {
    Leaf(usize),
    Cut { column: usize, at: f64, sides: Box<[Self; 2]> },
}

impl Split {
    const MAX_LEAVES: usize = 1000;

    fn grow(columns: &[&[f64]], probes: Vec<(usize, f64)>, n_leaves: &mut usize) -> Self {
        let valleys = columns
            .iter()
            .enumerate()
            .filter_map(|(idx, column)| Some((idx, deepest_valley(column, &probes)?)));
        let Some((column, (at, _))) =
            valleys.max_by(|a, b| a.1.1.total_cmp(&b.1.1)).filter(|_| *n_leaves < Self::MAX_LEAVES)
        else {
            *n_leaves += 1;
            return Self::Leaf(*n_leaves - 1);
        };
        let sides: [Vec<_>; 2] =
            <[_; 2]>::from(probes.into_iter().partition::<Vec<_>, _>(|&(idx, _)| columns[column][idx] <= at));
        Self::Cut { column, at, sides: Box::new(sides.map(|side| Self::grow(columns, side, n_leaves))) }
    }

    fn leaf_of(&self, columns: &[&[f64]], idx: usize) -> usize {
        match self {
            Self::Leaf(leaf) => *leaf,
            Self::Cut { column, at, sides } => {
                sides[usize::from(columns[*column][idx] > *at)].leaf_of(columns, idx)
            }
        }
    }
}

/// The place and depth of the valley that stands out most from the noise, if any does. The density is
/// measured over k neighbours, which needs no bin width and so works at every scale.
fn deepest_valley(column: &[f64], probes: &[(usize, f64)]) -> Option<(f64, f64)> {
    let mut sorted: Vec<(f64, f64)> =
        probes.iter().map(|&(idx, weight)| (column[idx], weight)).filter(|(x, _)| x.is_finite()).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let running = |sum: &mut f64, &(_, weight): &(f64, f64)| Some(std::mem::replace(sum, *sum + weight));
    let before: Vec<f64> = sorted.iter().scan(0.0, running).collect();
    let valley_at = |k: usize| {
        let densities: Vec<f64> = (k..sorted.len())
            .map(|end| (before[end] - before[end - k]) / (sorted[end].0 - sorted[end - k].0))
            .collect();
        let peak = |peak: &mut f64, density: &f64| {
            *peak = peak.max(*density);
            Some(*peak)
        };
        let left: Vec<f64> = densities.iter().scan(0.0, peak).collect();
        let right: Vec<f64> = densities.iter().rev().scan(0.0, peak).collect();
        let depth = |idx: usize| {
            left[idx].min(right[densities.len() - 1 - idx])
                / densities[idx]
                / (4.0 * (6.0 / (k as f64).sqrt()).exp())
        };
        let (first, depth) = (0..densities.len())
            .map(|idx| (idx, depth(idx)))
            .filter(|&(_, depth)| depth > 1.0 && depth.is_finite())
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let widest = sorted[first..=first + k]
            .windows(2)
            .max_by(|a, b| (a[1].0 - a[0].0).total_cmp(&(b[1].0 - b[0].0)))?;
        Some((f64::midpoint(widest[0].0, widest[1].0), depth)).filter(|&(at, _)| at < widest[1].0)
    };
    [12, 48, 192].into_iter().filter_map(valley_at).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The listed modes, and the place of each leaf in that list.
fn summarise(sample: &Sample, leaves: &[usize], n_leaves: usize) -> (Vec<Mode>, Vec<usize>) {
    let mut members = vec![Vec::new(); n_leaves];
    leaves.iter().enumerate().for_each(|(idx, &leaf)| members[leaf].push(idx));
    let weight = |&idx: &usize| sample.weights().map_or(1.0 / leaves.len() as f64, |weights| weights[idx]);
    let mut order: Vec<(usize, f64)> =
        members.iter().map(|members| members.iter().map(weight).sum()).enumerate().collect();
    order.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut ranks = vec![0; n_leaves];
    order.iter().enumerate().for_each(|(rank, &(leaf, _))| ranks[leaf] = rank);
    let mode = |&(leaf, probability): &(usize, f64)| {
        let weights: Vec<f64> = members[leaf].iter().map(weight).collect();
        let estimate = |column: &Vec<f64>| {
            let (value, error) = mean_and_sd(
                &members[leaf].iter().map(|&idx| column[idx]).collect::<Vec<_>>(),
                Some(&weights),
            );
            Estimate { value, error }
        };
        Mode { probability, quantities: sample.columns.iter().map(estimate).collect() }
    };
    (order.iter().take_while(|(_, probability)| *probability >= LEAST_LISTED).map(mode).collect(), ranks)
}
