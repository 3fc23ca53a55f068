//! R-hat, effective sample sizes and Monte Carlo error, as ArviZ reports them.
//!
//! See Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and
//! localization: an improved R-hat for assessing convergence of MCMC", arXiv:1903.08008.

use super::autocorrelation::{all_finite, common_len};
use super::autocovariance::Autocovariance;
use super::moments::{centre, dot, largest_magnitude, mean_and_sd, scale_for};
use super::quantiles::Sorted;
use super::ranks::{self, Ranked};

/// Each half of a chain needs two draws to have a variance.
const MIN_DRAWS: usize = 4;

/// The quantiles at which the tails are judged.
const TAILS: [f64; 2] = [0.05, 0.95];

/// How far the draws of one quantity can be trusted.
///
/// What cannot be judged is NaN, so that it fails both `r_hat < limit` and `ess > target`.
///
/// | Draws | Result |
/// |---|---|
/// | Fewer than four to a chain, or any NaN | All NaN |
/// | All equal | `mcse_mean` is 0 and the rest NaN, since a constant looks the same as a stuck sampler |
/// | Chains frozen at different values | `r_hat` is infinite; long chains are worth about one draw each |
/// | Some infinite | `ess_mean` and `mcse_mean` are NaN; the rest use only ranks, and stand |
/// | One chain | `r_hat` compares its halves, where ArviZ gives NaN |
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convergence {
    /// The larger of the rank-normalised split R-hats of the draws and of their distances from the median.
    pub r_hat: f64,
    /// The effective sample size of the rank-normalised draws.
    pub ess_bulk: f64,
    /// The smaller of the effective sample sizes for the 5% and 95% quantiles.
    pub ess_tail: f64,
    /// The effective sample size for the mean.
    pub ess_mean: f64,
    /// The Monte Carlo standard error of the mean.
    pub mcse_mean: f64,
}

impl Convergence {
    const UNKNOWN: Self = Self {
        r_hat: f64::NAN,
        ess_bulk: f64::NAN,
        ess_tail: f64::NAN,
        ess_mean: f64::NAN,
        mcse_mean: f64::NAN,
    };

    /// Judges independent chains of equal length.
    pub fn of(chains: &[&[f64]]) -> Self {
        Self::with_sorted(chains, None).0
    }

    /// Also returns the pooled draws in order, so that quantiles need no sort of their own. Chains that are not
    /// independent bring their own `r_hat`.
    pub fn with_sorted(chains: &[&[f64]], r_hat: Option<f64>) -> (Self, Sorted) {
        let len = common_len(chains);
        let draws = chains.concat();
        if !can_rank(&draws, len) {
            return (Self::UNKNOWN, Sorted::new(&draws, None));
        }
        let ranked = ranks::sort(&draws);
        let sorted = Sorted::from_ranked(&ranked);
        if ranked[0].value == ranked[draws.len() - 1].value {
            return (Self { mcse_mean: 0.0, ..Self::UNKNOWN }, sorted);
        }

        let [lower, upper] = TAILS.map(|probability| {
            // No draw lies between this one and the interpolated quantile, which rounding could move.
            ess_below(chains, ranked[(probability * (draws.len() - 1) as f64) as usize].value)
        });
        let (bulk, ranked) = rank_normalise(ranked, len);
        let r_hat = r_hat.unwrap_or_else(|| larger_r_hat(&bulk, &ranked));
        let ess_mean = ess_mean(chains);
        let mcse_mean = mean_and_sd(&draws, None).1 / ess_mean.sqrt();
        (Self { r_hat, ess_bulk: bulk.ess(), ess_tail: lower.min(upper), ess_mean, mcse_mean }, sorted)
    }
}

/// [`Convergence::ess_mean`] alone, which needs no sort.
pub fn ess_mean(chains: &[&[f64]]) -> f64 {
    if common_len(chains) < MIN_DRAWS || !all_finite(chains) {
        return f64::NAN;
    }
    let scale = scale_for(largest_magnitude(chains.iter().copied().flatten().copied()));
    let origin = chains[0][0] * scale;
    Halves::of(chains, |draw| draw * scale - origin).ess()
}

/// [`Convergence::r_hat`] alone, which needs no autocovariances.
pub fn r_hat(chains: &[&[f64]]) -> f64 {
    let len = common_len(chains);
    let draws = chains.concat();
    if !can_rank(&draws, len) {
        return f64::NAN;
    }
    let (bulk, ranked) = rank_normalise(ranks::sort(&draws), len);
    larger_r_hat(&bulk, &ranked)
}

fn can_rank(draws: &[f64], chain_len: usize) -> bool {
    chain_len >= MIN_DRAWS && !draws.iter().any(|draw| draw.is_nan())
}

/// The normal scores of the split chains, and the draws that they hold.
fn rank_normalise(mut ranked: Vec<Ranked>, chain_len: usize) -> (Halves, Vec<Ranked>) {
    let half = chain_len / 2;
    if chain_len % 2 == 1 {
        // The middle draw of an odd chain is in neither half, and those after it move up.
        ranked.retain_mut(|draw| {
            let (chain, step) = (draw.index / chain_len, draw.index % chain_len);
            draw.index -= chain + usize::from(step > half);
            step != half
        });
    }
    (Halves::new(ranks::normal_scores(&ranked), half), ranked)
}

fn larger_r_hat(bulk: &Halves, ranked: &[Ranked]) -> f64 {
    let folded = Halves::new(ranks::normal_scores(&ranks::fold_about_median(ranked)), bulk.row_len);
    // Two equally common values fold into a constant, whose NaN `max` passes over.
    bulk.r_hat().max(folded.r_hat())
}

/// The effective sample size for the probability of not exceeding `bound`.
fn ess_below(chains: &[&[f64]], bound: f64) -> f64 {
    let indicator = Halves::of(chains, |draw| f64::from(draw <= bound));
    // A discrete quantity may have nothing above the bound. That tail then sets no limit.
    if indicator.pooled_variance() == 0.0 { indicator.rows.len() as f64 } else { indicator.ess() }
}

/// Chains cut in two, so that a trend shows as disagreement between the halves.
struct Halves {
    /// The halves end to end, each less its own mean.
    rows: Vec<f64>,
    row_len: usize,
    /// The paper's `W`, the mean of the halves' variances.
    within: f64,
    /// The paper's `B / N`, the variance of the halves' means.
    between: f64,
}

impl Halves {
    fn of(chains: &[&[f64]], transform: impl Fn(f64) -> f64) -> Self {
        let half = chains[0].len() / 2;
        let mut rows = Vec::with_capacity(2 * half * chains.len());
        for row in chains.iter().flat_map(|chain| [&chain[..half], &chain[chain.len() - half..]]) {
            rows.extend(row.iter().map(|&draw| transform(draw)));
        }
        Self::new(rows, half)
    }

    fn new(mut rows: Vec<f64>, row_len: usize) -> Self {
        let means: Vec<f64> = rows.chunks_exact_mut(row_len).map(centre).collect();
        let within = dot(&rows, &rows) / (rows.len() - means.len()) as f64;
        let spread = mean_and_sd(&means, None).1;
        Self { rows, row_len, within, between: spread * spread }
    }

    /// The paper's `var⁺`, which overestimates the variance until the chains have mixed.
    fn pooled_variance(&self) -> f64 {
        self.within * (1.0 - 1.0 / self.row_len as f64) + self.between
    }

    fn r_hat(&self) -> f64 {
        (self.pooled_variance() / self.within).sqrt()
    }

    /// Sums the autocorrelations by Geyer's initial monotone sequence: in pairs of lags, while the pairs are
    /// positive, and never letting one exceed the one before.
    fn ess(&self) -> f64 {
        let pooled = self.pooled_variance();
        if pooled == 0.0 {
            return f64::NAN;
        }
        let mut covariance = Autocovariance::new(&self.rows, self.row_len);
        let mut rho = |lag| if lag == 0 { 1.0 } else { 1.0 - (self.within - covariance.at(lag)) / pooled };

        let (mut tau, mut ceiling) = (-1.0, f64::INFINITY);
        for lag in (0..).step_by(2) {
            let even = rho(lag);
            let pair = even + rho(lag + 1);
            if pair <= 0.0 || lag + 4 >= self.row_len {
                // Counting the last even lag once steadies the estimate for antithetic chains.
                tau += if pair < 0.0 { even.max(0.0) } else { even };
                break;
            }
            ceiling = ceiling.min(pair);
            tau += 2.0 * ceiling;
        }
        // Antithetic chains can beat independent draws, but noise must not make them beat it without limit.
        let n_draws = self.rows.len() as f64;
        n_draws / tau.max(1.0 / n_draws.log10())
    }
}
