//! Figures that show how well a method worked.

use super::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};
use crate::infer::{Ladder, TuningCycle};
use crate::math::stats;
use crate::project::Draws;

const MAX_TRACES: usize = 6;
const MAX_TRACE_POINTS: usize = 1500;
const MAX_LAG: usize = 500;

/// The path of one quantity in each of the first few chains.
pub fn traces(draws: &Draws, quantity: usize, name: &str) -> Figure {
    let trace = |(idx, chain): (usize, &[f64])| {
        let steps = (0..chain.len()).step_by(chain.len().div_ceil(MAX_TRACE_POINTS));
        let (x, y) = steps.map(|step| ((step * draws.stride) as f64, chain[step])).unzip();
        of_chain(Mark::Line { x, y }, idx)
    };
    let layers = draws.chains(quantity).into_iter().take(MAX_TRACES).enumerate().map(trace).collect();
    chart(Axis::new("Kept step"), Axis::new(name), layers)
}

/// The path of one quantity in every chain, each drawn faintly.
pub fn all_traces(draws: &Draws, quantity: usize, name: &str) -> Figure {
    const MAX_POINTS: usize = 15_000;
    let chains = draws.chains(quantity);
    let length = chains.first().map_or(0, |chain| chain.len());
    let n_points = (MAX_POINTS / draws.n_chains).clamp(2, MAX_TRACE_POINTS);
    let steps = (0..length).step_by(length.div_ceil(n_points).max(1));
    let bundle = |colour: usize| {
        let trace = |chain: &&[f64]| steps.clone().map(|step| chain[step]).collect();
        let x = steps.clone().map(|step| (step * draws.stride) as f64).collect();
        Layer::new(
            Mark::Bundle { x, ys: chains[colour..].iter().step_by(MAX_TRACES).map(trace).collect() },
            colour,
        )
    };
    chart(Axis::new("Kept step"), Axis::new(name), (0..chains.len().min(MAX_TRACES)).map(bundle).collect())
}

/// The autocorrelation of one quantity, averaged over the chains, to a little past where it dies away.
pub fn autocorrelation(draws: &Draws, quantity: usize) -> Figure {
    let chains = draws.chains(quantity);
    let length = chains.first().map_or(0, |chain| chain.len());
    let mut y = stats::autocorrelation(&chains, (length / 2).min(MAX_LAG));
    y.truncate(y.iter().position(|&value| value < 0.02).map_or(MAX_LAG, |lag| 3 * lag + 10));
    let x = (0..y.len()).map(|lag| (lag * draws.stride) as f64).collect();
    let layers = vec![Layer::new(Mark::HorizontalRule(0.0), NEUTRAL), Layer::new(Mark::Line { x, y }, 0)];
    chart(Axis::new("Lag in kept steps"), Axis::new("Autocorrelation"), layers)
}

/// How each chain's draws are spread over the ranks of all draws (Vehtari et al. 2021). Chains that
/// explore the same distribution give flat histograms.
pub fn ranks(draws: &Draws, quantity: usize) -> Figure {
    const N_BINS: usize = 20;
    const MAX_POOLED: usize = 20_000;
    let column = &draws.columns[quantity];
    let pooled: Vec<f64> = column.iter().copied().step_by(column.len().div_ceil(MAX_POOLED).max(1)).collect();
    let sorted = stats::Sorted::new(&pooled, None);
    let edges: Vec<f64> = (0..=N_BINS).map(|idx| idx as f64 / N_BINS as f64).collect();
    let cuts: Vec<f64> = edges[1..N_BINS].iter().map(|&share| sorted.quantile(share)).collect();
    let histogram = |(idx, chain): (usize, &[f64])| {
        let mut heights = vec![0.0; N_BINS];
        for value in chain {
            heights[cuts.partition_point(|cut| cut < value)] += N_BINS as f64 / chain.len() as f64;
        }
        of_chain(Mark::Histogram { edges: edges.clone(), heights, is_filled: false }, idx)
    };
    let chains = draws.chains(quantity).into_iter().take(MAX_TRACES).enumerate().map(histogram);
    let layers = chains.chain([Layer::new(Mark::HorizontalRule(1.0), NEUTRAL)]).collect();
    chart(Axis::new("Rank among all draws"), Axis::new("Draws / expected"), layers)
}

fn of_chain(mark: Mark, idx: usize) -> Layer {
    Layer::new(mark, idx).label(&format!("Chain {}", idx + 1))
}

pub fn acceptance(rates: &[f64]) -> Figure {
    let top = (1.3 * stats::extent(rates).1).clamp(0.1, 1.05);
    let x = (1..=rates.len()).map(|walker| walker as f64).collect();
    let points = Layer::new(Mark::Points { x, y: rates.to_vec(), errors: None }, 0);
    chart(Axis::new("Walker or chain"), Axis::new("Share accepted").range(0.0, top), vec![points])
}

/// Where the first few chains went while they were tuned, and what was measured at the end of each cycle.
/// `name` is the first parameter's.
pub fn tuning(cycles: &[TuningCycle], name: &str) -> Figure {
    let ends: Vec<f64> = (1..=cycles.len()).map(|cycle| cycle as f64).collect();
    let dotted = |y: Vec<f64>, colour: usize| {
        [Mark::Line { x: ends.clone(), y: y.clone() }, Mark::Points { x: ends.clone(), y, errors: None }]
            .map(|mark| Layer::new(mark, colour))
    };
    let limit =
        |value: f64| Layer::new(Mark::HorizontalRule(value), NEUTRAL).label("Limits that end the tuning");
    let (mut paths, mut rates) =
        (Vec::new(), vec![limit(TuningCycle::ACCEPTANCE.start), limit(TuningCycle::ACCEPTANCE.end)]);
    for chain in 0..cycles.first().map_or(0, |cycle| cycle.paths.len().min(MAX_TRACES)) {
        let points = cycles.iter().enumerate().flat_map(|(idx, cycle)| {
            let path = &cycle.paths[chain];
            path.iter()
                .enumerate()
                .map(move |(step, &y)| (idx as f64 + step as f64 / (path.len() - 1) as f64, y))
        });
        let (x, y) = points.unzip();
        paths.push(of_chain(Mark::Line { x, y }, chain));
        rates.extend(dotted(cycles.iter().map(|cycle| cycle.acceptance[chain]).collect(), chain));
    }
    let mut r_hats = vec![limit(TuningCycle::R_HAT_LIMIT)];
    r_hats.extend(dotted(cycles.iter().map(|cycle| cycle.r_hat).collect(), NEUTRAL));
    let panels = [(name, paths, 0.42), ("Accepted", rates, 0.28), ("Worst R-hat", r_hats, 0.28)]
        .map(|(label, layers, weight)| Panel::new(Axis::new(label), layers).weight(weight));
    Figure::Chart(Chart { x: Axis::new("Tuning cycles done"), panels: panels.into() })
}

/// The integrand of thermodynamic integration. The rung at β = 0 has no place on its log axis.
pub fn ladder(ladder: &Ladder) -> Figure {
    let rungs = ladder.betas.iter().copied().zip(ladder.mean_log_likelihoods.iter().copied());
    let (x, y): (Vec<f64>, Vec<f64>) = rungs.filter(|&(beta, _)| beta > 0.0).unzip();
    let marks = [Mark::Line { x: x.clone(), y: y.clone() }, Mark::Points { x, y, errors: None }];
    chart(
        Axis::new("β").log(),
        Axis::new("Mean log likelihood"),
        marks.map(|mark| Layer::new(mark, 0)).into(),
    )
}

fn chart(x: Axis, y: Axis, layers: Vec<Layer>) -> Figure {
    Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers).weight(0.55)] })
}
