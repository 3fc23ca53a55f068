//! Judging and smoothing importance weights by their upper tail.
//!
//! See Vehtari, Simpson, Gelman, Yao and Gabry (2024), "Pareto smoothed importance sampling",
//! arXiv:1507.02646. The fit is that of Zhang and Stephens (2009), "A new and efficient estimation method for
//! the generalized Pareto distribution", Technometrics 51, 316.

use crate::math::lanes::exp_each;

/// Above this shape, importance sampling needs impractically many draws.
pub const PARETO_K_LIMIT: f64 = 0.7;

/// No distribution is fitted to fewer weights than this.
const MIN_TAIL: usize = 5;

/// Log weights this close differ by rounding alone, and a shape fitted to them would be noise.
const TIE: f64 = 1e-9;

/// The shape `k` of the weights' upper tail, which is never NaN. Log weights may be -inf.
///
/// It is -inf if the largest weights are tied, or nearly all of them, since bounded weights are harmless;
/// ArviZ gives +inf there. It is +inf if the tail cannot be judged: there are 20 draws or fewer, under five
/// carry all the weight, or a log weight is NaN or +inf.
pub fn pareto_k(log_weights: &[f64]) -> f64 {
    Tail::of(log_weights).map_or(f64::INFINITY, |tail| tail.fit().map_or_else(|k| k, |pareto| pareto.k))
}

/// The log weights, normalised and with their tail replaced by quantiles of its fit, and their [`pareto_k`].
///
/// Where `k` is infinite they are only normalised. They are NaN if their sum is zero, infinite or NaN.
pub fn smooth(log_weights: &[f64]) -> (Vec<f64>, f64) {
    let peak = peak(log_weights);
    if !peak.is_finite() {
        return (vec![f64::NAN; log_weights.len()], f64::INFINITY);
    }
    let mut smoothed: Vec<f64> = log_weights.iter().map(|log_weight| log_weight - peak).collect();
    let k = Tail::of(log_weights).map_or(f64::INFINITY, |tail| tail.smooth(&mut smoothed));
    let log_total = log_sum_exp(&smoothed);
    smoothed.iter_mut().for_each(|log_weight| *log_weight -= log_total);
    (smoothed, k)
}

/// Kish's effective sample size, `(Σw)² / Σw²`. It is 0 if there is no weight, and NaN if one is NaN or +inf.
pub fn kish_ess(log_weights: &[f64]) -> f64 {
    let peak = peak(log_weights);
    if peak == f64::NEG_INFINITY {
        return 0.0;
    }
    let weights = exp_each(log_weights, -peak).into_iter();
    let (sum, squares) = weights.fold((0.0, 0.0), |(sum, squares), w| (sum + w, squares + w * w));
    sum * sum / squares
}

/// `log Σ exp(x)` without overflow. It is -inf for no terms, and NaN if any term is.
pub fn log_sum_exp(terms: &[f64]) -> f64 {
    let peak = peak(terms);
    if !peak.is_finite() {
        return peak;
    }
    peak + exp_each(terms, -peak).iter().sum::<f64>().ln()
}

/// The largest value, or NaN if there is one.
fn peak(values: &[f64]) -> f64 {
    values
        .iter()
        .fold(f64::NEG_INFINITY, |peak, &value| if value > peak || value.is_nan() { value } else { peak })
}

/// The weights above a threshold, with logs measured from the largest.
struct Tail {
    log_threshold: f64,
    /// How many weights would be above the threshold if none were tied with it or underflowed.
    nominal_len: usize,
    /// Each log weight and its index, in rising order.
    members: Vec<(f64, usize)>,
}

impl Tail {
    fn of(log_weights: &[f64]) -> Option<Self> {
        let n = log_weights.len();
        let nominal_len = (n as f64 / 5.0).min(3.0 * (n as f64).sqrt()).ceil() as usize;
        let peak = peak(log_weights);
        if n < 2 || !peak.is_finite() {
            return None;
        }
        let relative = log_weights.iter().map(|log_weight| log_weight - peak);
        let mut scratch: Vec<f64> = relative.clone().collect();
        let (_, threshold, _) = scratch.select_nth_unstable_by(n - 1 - nominal_len, f64::total_cmp);
        let log_threshold = threshold.max(f64::MIN_POSITIVE.ln());
        let mut members: Vec<_> = relative.zip(0..).filter(|member| member.0 > log_threshold).collect();
        members.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Some(Self { log_threshold, nominal_len, members })
    }

    /// The fit in units of the threshold, or else the infinite `k` that stands in for it.
    fn fit(&self) -> Result<GeneralizedPareto, f64> {
        if self.log_threshold > -TIE {
            return Err(f64::NEG_INFINITY);
        }
        let excesses: Vec<f64> =
            self.members.iter().map(|member| (member.0 - self.log_threshold).exp_m1()).collect();
        if excesses.len() < MIN_TAIL {
            // A few weights above a plateau are harmless unless they outweigh the rest of the tail.
            let is_plateau =
                self.nominal_len >= MIN_TAIL && excesses.iter().sum::<f64>() < self.nominal_len as f64;
            return Err(if is_plateau { f64::NEG_INFINITY } else { f64::INFINITY });
        }
        if self.members[0].0 > -TIE {
            return Err(f64::NEG_INFINITY);
        }
        Some(GeneralizedPareto::fit(&excesses)).filter(|pareto| pareto.k.is_finite()).ok_or(f64::INFINITY)
    }

    /// Overwrites the members among log weights measured from the largest, and returns `k`.
    fn smooth(&self, log_weights: &mut [f64]) -> f64 {
        let pareto = match self.fit() {
            Ok(pareto) => pareto,
            Err(k) => return k,
        };
        for (rank, &(_, index)) in self.members.iter().enumerate() {
            let excess = pareto.quantile((rank as f64 + 0.5) / self.members.len() as f64);
            // No smoothed weight may exceed the largest that was drawn.
            log_weights[index] = (self.log_threshold + excess.ln_1p()).min(0.0);
        }
        pareto.k
    }
}

struct GeneralizedPareto {
    k: f64,
    sigma: f64,
}

impl GeneralizedPareto {
    /// Averages `theta = -k / sigma` over a grid, weighted by its profile likelihood. The excesses are sorted.
    fn fit(excesses: &[f64]) -> Self {
        let n = excesses.len() as f64;
        let best_for = |theta: f64| {
            let k = excesses.iter().map(|excess| (-theta * excess).ln_1p()).sum::<f64>() / n;
            // The limit at zero is the exponential distribution, whose scale is its mean.
            Self { k, sigma: if k == 0.0 { excesses.iter().sum::<f64>() / n } else { -k / theta } }
        };

        let (quartile, largest) = (excesses[(excesses.len() + 2) / 4 - 1], excesses[excesses.len() - 1]);
        let m = 30 + excesses.len().isqrt();
        let grid =
            (0..m).map(|j| 1.0 / largest + (1.0 - (m as f64 / (j as f64 + 0.5)).sqrt()) / 3.0 / quartile);
        let profile: Vec<f64> =
            grid.clone().map(best_for).map(|fit| -n * (fit.sigma.ln() + fit.k + 1.0)).collect();
        let log_total = log_sum_exp(&profile);
        let fit = best_for(grid.zip(&profile).map(|(theta, log_l)| theta * (log_l - log_total).exp()).sum());

        // The weak prior of Vehtari et al. counts as ten observations at 0.5.
        Self { k: (n * fit.k + 5.0) / (n + 10.0), ..fit }
    }

    fn quantile(&self, probability: f64) -> f64 {
        let exponential = -(-probability).ln_1p();
        self.sigma * if self.k == 0.0 { exponential } else { (self.k * exponential).exp_m1() / self.k }
    }
}
