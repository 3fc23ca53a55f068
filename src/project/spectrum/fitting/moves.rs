//! The walk from the search's guesses to the most probable shape, one change at a time.

use super::choice::Contest;
use super::trial::Trial;
use crate::spectrum::model::{Background, Component, Role, Shape, Stretch, Tails};
use crate::spectrum::region::{Guess, Region};

const MAX_ADDED: usize = 4;

/// A shape, and the starting values in which it differs from the best so far.
type Attempt = (Shape, Vec<(String, f64)>);

type Move = fn(&mut Contest);

fn bell(z: f64) -> f64 {
    (-0.5 * z * z).exp()
}

/// `None` if not even a flat background can be fitted.
pub fn explore<'r>(region: &Region, stretch: &'r Stretch) -> Option<Contest<'r>> {
    let role = |guess: &Guess| match (region.holds(guess.channel), guess.is_chosen) {
        (true, false) => Role::Found,
        (true, true) => Role::Chosen,
        (false, _) => Role::Neighbour,
    };
    let guesses = region.guesses.iter().map(|guess| (guess.channel, guess.sigma, role(guess)));
    let expected = region.expected.map(|channel| (channel, region.resolution.sigma(channel), Role::Expected));
    let component =
        |((channel, sigma, role), number)| Component { number, channel, sigma, has_own_width: false, role };
    let components: Vec<Component> = guesses.chain(expected).zip(1..).map(component).collect();
    let shape = |background| Shape { components: components.clone(), background, tails: Tails::None };
    let mut firsts = [Background::Stepped, Background::Flat].into_iter();
    let first = firsts.find_map(|background| Trial::new(stretch, shape(background), &|_| None))?;
    let mut contest = Contest::new(stretch, first);
    vary_form(&mut contest);
    let phases: [(usize, Move); 2] = [(MAX_ADDED, add_peak), (MAX_ADDED + components.len(), drop_peak)];
    for (n_rounds, change) in phases {
        for _ in 0..n_rounds {
            let before = contest.best().shape.clone();
            change(&mut contest);
            if contest.best().shape == before {
                break;
            }
            vary_form(&mut contest);
        }
    }
    Some(contest)
}

/// Tries the other tails and backgrounds, until neither changes.
fn vary_form(contest: &mut Contest) {
    // A simpler form is not worth fitting once the one that contains it is far behind.
    let is_likely = |contest: &Contest, shape: Shape| {
        contest.ranked().iter().any(|(trial, share)| trial.shape == shape && *share > 1e-3)
    };
    for _ in 0..3 {
        let (best, stretch) = (contest.best(), contest.stretch);
        let before = best.shape.clone();
        let is_strong =
            before.components.iter().any(|component| best.significance(component, stretch) > 40.0);
        let tailed = |tails| Shape { tails, ..before.clone() };
        if !before.components.is_empty() {
            contest.attempt(tailed(Tails::None), &[]);
            contest.attempt(tailed(Tails::Low), &[]);
        }
        if is_strong {
            contest.attempt(tailed(Tails::Both), &[]);
        }
        if is_likely(contest, tailed(Tails::Both)) {
            contest.attempt(tailed(Tails::High), &[]);
        }
        let shape = contest.best().shape.clone();
        let on = |background| Shape { background, ..shape.clone() };
        if !shape.components.is_empty() {
            contest.attempt(on(Background::Stepped), &[]);
        }
        contest.attempt(on(Background::Curved), &[]);
        contest.attempt(on(Background::Sloped), &[]);
        if is_likely(contest, on(Background::Sloped)) {
            contest.attempt(on(Background::Flat), &[]);
        }
        if stretch.is_coarse() || contest.best().excess() > 0.0 && shape.components.len() < 3 {
            try_edges(
                contest,
                &shape,
                &[-0.6, 0.0, 0.6].map(|x| stretch.middle() + x * stretch.half_width()),
            );
        }
        if contest.best().shape == before {
            break;
        }
    }
}

fn try_edges(contest: &mut Contest, shape: &Shape, channels: &[f64]) {
    let shape = Shape { background: Background::Edged, ..shape.clone() };
    if !contest.tried.contains(&shape) {
        channels
            .iter()
            .for_each(|&channel| contest.attempt(shape.clone(), &[("edge_at".to_owned(), channel)]));
    }
}

/// Tries a peak at the greatest residual, two in the place of each that may be a blend, and other widths.
fn add_peak(contest: &mut Contest) {
    let (best, stretch) = (contest.best(), contest.stretch);
    let numbers = contest.tried.iter().flat_map(|shape| &shape.components).map(|component| component.number);
    let number = 1 + numbers.max().unwrap_or(0);
    let mut attempts: Vec<Attempt> = at_residual(best, stretch, number).into_iter().collect();
    // A tail or an edge can hide a peak, so the residuals of a shape with neither are searched too.
    let is_plain = |&(trial, _): &(&Trial, f64)| {
        let Shape { components, background, tails } = &trial.shape;
        *components == best.shape.components && *tails == Tails::None && *background != Background::Edged
    };
    if let Some((plain, _)) = contest.ranked().into_iter().find(is_plain)
        && plain.shape != best.shape
        && let Some((shape, mut changes)) = at_residual(plain, stretch, number)
    {
        changes
            .extend(plain.parameters().chain([("tail".to_owned(), 0.04), ("tail_length".to_owned(), 1.2)]));
        attempts.push((Shape { tails: best.shape.tails.min(Tails::Low), ..shape }, changes));
    }
    for parent in best.shape.optional().filter(|parent| may_be_a_blend(best, parent, stretch)) {
        attempts.extend([-1.0, 1.0].map(|side| split(best, parent, side, stretch, number)));
    }
    for (shape, changes) in attempts {
        contest.attempt(shape, &changes);
    }
    vary_widths(contest);
}

fn with_peak(mut shape: Shape, channel: f64, stretch: &Stretch, number: usize) -> Shape {
    let sigma = stretch.resolution.sigma(channel);
    let added = Component { number, channel, sigma, has_own_width: false, role: Role::Added };
    shape.components.insert(shape.components.partition_point(|other| other.channel < channel), added);
    shape
}

fn at_residual(trial: &Trial, stretch: &Stretch, number: usize) -> Option<Attempt> {
    let sigma = |channel: f64| stretch.resolution.sigma(channel);
    let bumps = stretch
        .channels
        .iter()
        .map(|&channel| (trial.residual(stretch, channel, sigma(channel), bell), channel));
    let (significance, channel) = bumps.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|bump| bump.0 > 1.8)?;
    let gross: f64 = stretch.near(channel, 2.0 * sigma(channel)).map(|(_, count)| count).sum();
    let area = (format!("area{number}"), 1.5 * significance * (1.0 + gross).sqrt());
    Some((with_peak(trial.shape.clone(), channel, stretch, number), vec![area]))
}

/// How many standard deviations wider than the resolution a component is.
fn broadening(trial: &Trial, component: &Component, stretch: &Stretch) -> f64 {
    let [_, centre, sigma] = trial.peak(component);
    (sigma / stretch.resolution.sigma(centre)).ln() / stretch.resolution.doubt(centre)
}

fn may_be_a_blend(trial: &Trial, component: &Component, stretch: &Stretch) -> bool {
    let [_, centre, sigma] = trial.peak(component);
    stretch.resolution.is_tentative
        || broadening(trial, component, stretch) > 1.2
        || trial.residual(stretch, centre, sigma, |z| z * (z * z - 3.0) * bell(z)).abs() > 2.0
        || ["tail", "high_tail"].iter().any(|name| trial.value(name).is_some_and(|share| share > 0.2))
}

/// Gives a quarter of the parent to a new peak on one side of it.
fn split(trial: &Trial, parent: &Component, side: f64, stretch: &Stretch, number: usize) -> Attempt {
    let [area, centre, sigma] = trial.peak(parent);
    let shape =
        Shape { tails: trial.shape.tails.min(Tails::Low), ..trial.shape.with_own_width(parent, false) };
    let changes = vec![
        (parent.name("area"), 0.75 * area),
        (parent.name("centre"), centre - side * 0.3 * sigma),
        (format!("area{number}"), 0.25 * area),
        ("sigma".to_owned(), stretch.resolution.sigma(stretch.middle()).min(0.8 * sigma)),
        ("tail".to_owned(), 0.08),
    ];
    (with_peak(shape, centre + side * 1.6 * sigma, stretch, number), changes)
}

/// Frees each width that the counts strain against, and ties each that is free.
fn vary_widths(contest: &mut Contest) {
    let (best, stretch) = (contest.best(), contest.stretch);
    let is_doubtful = |component: &&Component| {
        let [_, centre, sigma] = best.peak(component);
        component.has_own_width
            || broadening(best, component, stretch).abs() > 1.5
            || best.residual(stretch, centre, sigma, |z| (z * z - 1.0) * bell(z)).abs() > 2.0
    };
    for component in best.shape.optional().filter(is_doubtful).copied().collect::<Vec<_>>() {
        contest.attempt(contest.best().shape.with_own_width(&component, !component.has_own_width), &[]);
    }
}

/// Tries doing without each peak that is not beyond doubt, with a Compton edge in its place too.
fn drop_peak(contest: &mut Contest) {
    let (best, stretch, dispersion) = (contest.best(), contest.stretch, contest.dispersion());
    let is_doubtful = |component: &&Component| {
        best.significance(component, stretch) < 12.0 * dispersion.sqrt()
            || best.overlap(component) > 0.5
            || best.contrast(component, stretch) < 1.5
    };
    let without = |component: &Component| {
        let mut shape = best.shape.clone();
        shape.components.retain(|other| other != component);
        if shape.components.is_empty() {
            (shape.tails, shape.background) = (Tails::None, Background::Curved);
        }
        let [_, centre, sigma] = best.peak(component);
        (shape, centre + 1.5 * sigma)
    };
    for (shape, edge) in best.shape.optional().filter(is_doubtful).map(without).collect::<Vec<_>>() {
        contest.attempt(shape.clone(), &[]);
        if stretch.is_coarse() || shape.components.len() < 2 {
            try_edges(contest, &shape, &[edge]);
        }
    }
}
