//! Hard problems whose answers come from algebra, or from quadrature over one or two parameters.

use super::{Problem, grid, noisy, rng, spec};
use credence::math::random;
use credence::math::stats::{log_sum_exp, mean_and_sd};
use credence::project::Spec;
use nalgebra::{DMatrix, DVector, Matrix2, Vector2};
use std::f64::consts::{PI, TAU};

fn problem(name: &str, spec: Spec, log_evidence: f64, moments: &[(&str, (f64, f64))]) -> Problem {
    let moments = moments.iter().map(|&(name, (mean, sd))| (name.to_owned(), mean, sd)).collect();
    Problem { name: name.to_owned(), spec, log_evidence, moments }
}

fn midpoints(from: f64, to: f64, n: usize) -> Vec<f64> {
    (0..n).map(|idx| from + (to - from) * (idx as f64 + 0.5) / n as f64).collect()
}

/// Likelihoods at points of equal prior weight.
struct Quadrature(Vec<f64>);

impl Quadrature {
    fn log_evidence(&self) -> f64 {
        log_sum_exp(&self.0) - (self.0.len() as f64).ln()
    }

    fn moments(&self, values: impl Iterator<Item = f64>) -> (f64, f64) {
        let log_total = log_sum_exp(&self.0);
        let weights: Vec<f64> = self.0.iter().map(|log| (log - log_total).exp()).collect();
        let values: Vec<f64> = values.collect();
        let mean: f64 = values.iter().zip(&weights).map(|(x, weight)| x * weight).sum();
        (mean, values.iter().zip(&weights).map(|(x, weight)| (x - mean).powi(2) * weight).sum::<f64>().sqrt())
    }
}

/// The second burst is a copy of the first but for a slight stretch. The background rate integrates out.
pub fn two_bursts() -> Problem {
    let mut rng = rng();
    let mut times: Vec<f64> = (0..1400).map(|_| 1440.0 * random::uniform(&mut rng)).collect();
    times.retain(|t| (t - 302.0).abs() > 6.0 && (t - 1102.0).abs() > 6.0);
    times.extend(grid(300.0, 304.0, 24).into_iter().chain(grid(1100.0, 1104.1, 24)));
    times.sort_by(f64::total_cmp);
    let text = "rate ~ gamma(2, 1)\nstart ~ uniform(0, 1430)\nduration ~ uniform(2, 8)\nis_late = start > 720\n\
                loglike += size(t) * log(rate) + count_between(t, start, start + duration) * log(5) - rate * (1440 + 4 * duration)";
    let (n, count) = (times.len() as f64, |edge: f64| times.partition_point(|&t| t < edge) as f64);
    let (starts, durations) = (midpoints(0.0, 1430.0, 14_300), midpoints(2.0, 8.0, 1200));
    // Only the neighbourhood of each burst needs a fine grid.
    let at = |start: f64| {
        let is_near = (start - 300.0).abs() < 8.0 || (start - 1100.0).abs() < 8.0;
        let (offsets, stride) = if is_near { (midpoints(-0.05, 0.05, 37), 1) } else { (vec![0.0], 60) };
        let term = |start: f64, duration: f64| {
            (count(start + duration) - count(start)) * 5f64.ln() - (n + 2.0) * (1441.0 + 4.0 * duration).ln()
        };
        let terms = offsets.iter().flat_map(|offset| {
            durations.iter().step_by(stride).map(move |&duration| term(start + offset, duration))
        });
        Quadrature(terms.collect()).log_evidence() + libm::lgamma(n + 2.0)
    };
    let sums = Quadrature(starts.iter().map(|&start| at(start)).collect());
    let is_late = sums.moments(starts.iter().map(|&start| f64::from(start > 720.0)));
    problem("two bursts", spec(text, &[("t", &times)]), sums.log_evidence(), &[("is_late", is_late)])
}

/// A sinusoid with normal amplitudes, which integrate out, on a grid of frequencies of equal prior weight.
fn period_search(
    name: &str,
    prior: &str,
    frequencies: &[f64],
    times: &[f64],
    truth: f64,
    amplitude: f64,
) -> Problem {
    let y = noisy(times.iter().map(|t| amplitude * (TAU * truth * t + 1.0).cos()), 1.0, &mut rng());
    let text = format!(
        "f ~ {prior}\na ~ normal(0, 3)\nb ~ normal(0, 3)\ny ~ normal(a * cos(2 * pi * f * t) + b * sin(2 * pi * f * t), 1)"
    );
    let flat: f64 = y.iter().map(|y| -0.5 * (y * y + TAU.ln())).sum();
    let marginal = |f: &f64| {
        let (mut precision, mut projection) = (Matrix2::identity() / 9.0, Vector2::zeros());
        for (t, y) in times.iter().zip(&y) {
            let basis = Vector2::from(<[f64; 2]>::from((TAU * f * t).sin_cos()));
            (precision, projection) = (precision + basis * basis.transpose(), projection + basis * *y);
        }
        flat + 0.5 * projection.dot(&(precision.try_inverse().unwrap() * projection))
            - 0.5 * (81.0 * precision.determinant()).ln()
    };
    let sums = Quadrature(frequencies.iter().map(marginal).collect());
    problem(
        name,
        spec(&text, &[("t", times), ("y", &y)]),
        sums.log_evidence(),
        &[("f", sums.moments(frequencies.iter().copied()))],
    )
}

/// Nightly observations at almost the same hour, searched up to 100 cycles a day: 200 aliases that slowly fade.
pub fn aliases() -> Problem {
    let times = noisy(grid(-10.0, 10.0, 21), 0.0005, &mut rng());
    period_search("aliases", "uniform(0, 100)", &midpoints(0.0, 100.0, 200_000), &times, 0.27, 3.0)
}

/// One peak whose basin is a few parts in ten thousand of the prior.
pub fn narrow_period() -> Problem {
    let mut rng = random::stream(2, &[]);
    let times: Vec<f64> = (0..60).map(|_| 2000.0 * (random::uniform(&mut rng) - 0.5)).collect();
    let frequencies: Vec<f64> = midpoints(0.001f64.ln(), 0.0, 600_000).iter().map(|log| log.exp()).collect();
    period_search("narrow period", "loguniform(0.001, 1)", &frequencies, &times, 0.3137, 2.5)
}

/// The posterior is a millionth of the prior's width in each of three correlated directions.
pub fn needle() -> Problem {
    let text = "a ~ uniform(0, 1e6)\nb ~ uniform(0, 1e6)\nc ~ uniform(-1e6, 0)\n\
                loglike += normal_lpdf(a, 123456, 1) + normal_lpdf(b - a, 500000, 0.1) + normal_lpdf(c + b, -300000, 1)";
    let moments =
        [("a", (123_456.0, 1.0)), ("b", (623_456.0, 1.01f64.sqrt())), ("c", (-923_456.0, 2.01f64.sqrt()))];
    problem("needle", spec(text, &[]), -3.0 * 1e6f64.ln(), &moments)
}

/// A mean and an unknown scatter, each with a prior over twelve decades.
pub fn log_uniform() -> Problem {
    let y = noisy([250.0; 12], 30.0, &mut rng());
    let text = "m ~ loguniform(1e-6, 1e6)\ns ~ loguniform(1e-6, 1e6)\nlog_s = log(s)\ny ~ normal(m, s)";
    let (mean, sd) = mean_and_sd(&y, None);
    let (ms, ss) = (midpoints(4.0, 7.0, 1500), midpoints(1.0, 7.0, 600));
    let pairs = || ms.iter().flat_map(|&m| ss.iter().map(move |&s| (m, s)));
    let at = |(m, s): (f64, f64)| {
        -12.0 * (s + 0.5 * TAU.ln())
            - (11.0 * sd * sd + 12.0 * (mean - m.exp()).powi(2)) / (2.0 * (2.0 * s).exp())
    };
    let sums = Quadrature(pairs().map(at).collect());
    let moments = [
        ("m", sums.moments(pairs().map(|(m, _)| m.exp()))),
        ("log_s", sums.moments(pairs().map(|(_, s)| s))),
    ];
    problem(
        "log-uniform",
        spec(text, &[("y", &y)]),
        sums.log_evidence() + (3.0 * 6.0 / 1e12f64.ln().powi(2)).ln(),
        &moments,
    )
}

/// Five Cauchy priors times Cauchy likelihoods. Each has tails like x⁻⁴, so it is judged by an angle.
pub fn heavy_tails() -> Problem {
    let text = "x[5] ~ cauchy(0, 1)\nloglike += cauchy_lpdf(3, x, 2)\nangle = atan(x[1])";
    let angles = midpoints(-PI / 2.0, PI / 2.0, 100_000);
    let sums = Quadrature(
        angles.iter().map(|angle| (2.0 / PI / (4.0 + (angle.tan() - 3.0).powi(2))).ln()).collect(),
    );
    problem(
        "heavy tails",
        spec(text, &[]),
        5.0 * (3.0 / PI / 18.0).ln(),
        &[("angle", sums.moments(angles.iter().copied()))],
    )
}

/// Neal's funnel, written in the centred form so that no transform can straighten it.
pub fn funnel() -> Problem {
    let text = "v ~ normal(0, 2)\nx[6] ~ uniform(-1000, 1000)\nloglike += normal_lpdf(x, 0, exp(v / 2))\nz = x[1] * exp(-v / 2)";
    problem("funnel", spec(text, &[]), -6.0 * 2000f64.ln(), &[("v", (0.0, 2.0)), ("z", (0.0, 1.0))])
}

/// Planck's constant from photon energies in joules.
pub fn tiny() -> Problem {
    let (nu, sd) = (grid(4e14, 9e14, 8), 2e-21);
    let energy = noisy(nu.iter().map(|nu| 6.626e-34 * nu), sd, &mut rng());
    let text = "h ~ uniform(1e-34, 1e-33)\nE ~ normal(h * nu, 2e-21)";
    let hs = midpoints(1e-34, 1e-33, 100_000);
    let at = |h: &f64| {
        nu.iter()
            .zip(&energy)
            .map(|(nu, energy)| -0.5 * (((energy - h * nu) / sd).powi(2) + TAU.ln()) - sd.ln())
            .sum()
    };
    let sums = Quadrature(hs.iter().map(at).collect());
    problem(
        "tiny",
        spec(text, &[("nu", &nu), ("E", &energy)]),
        sums.log_evidence(),
        &[("h", sums.moments(hs.iter().copied()))],
    )
}

/// Linear regression on 50 overlapping bumps, whose coefficients are strongly correlated.
pub fn fifty() -> Problem {
    let (x, mut rng) = (grid(0.0, 51.0, 200), rng());
    let design = DMatrix::from_fn(200, 50, |row, k| (-(x[row] - (k + 1) as f64).powi(2) / 3.0).exp());
    let y =
        noisy((&design * DVector::from_vec(noisy([0.0; 50], 2.0, &mut rng))).iter().copied(), 0.3, &mut rng);
    let terms: Vec<String> = (1..=50).map(|k| format!("c[{k}] * exp(-(x - {k})^2 / 3)")).collect();
    let text = format!("c[50] ~ normal(0, 2)\ny ~ normal({}, 0.3)", terms.join(" + "));
    let precision = design.transpose() * &design / 0.09 + DMatrix::identity(50, 50) / 4.0;
    let (covariance, projection) = (
        precision.clone().try_inverse().unwrap(),
        design.transpose() * DVector::from_column_slice(&y) / 0.09,
    );
    let mean = &covariance * &projection;
    let flat: f64 = y.iter().map(|y| -0.5 * (y * y / 0.09 + (TAU * 0.09).ln())).sum();
    let log_evidence = flat + 0.5 * projection.dot(&mean) - 0.5 * (precision * 4.0).determinant().ln();
    let moments = [("c[1]", 0), ("c[25]", 24), ("c[50]", 49)]
        .map(|(name, k)| (name, (mean[k], covariance[(k, k)].sqrt())));
    problem("fifty", spec(&text, &[("x", &x), ("y", &y)]), log_evidence, &moments)
}

/// Group means with a common mean and spread. All but the spread integrate out.
pub fn hierarchical(n_groups: usize, noise: f64) -> Problem {
    let mut rng = rng();
    let y = noisy(noisy(vec![3.0; n_groups], 1.5, &mut rng), noise, &mut rng);
    let text = format!(
        "mu ~ normal(0, 10)\ntau ~ uniform(0, 10)\ntheta[{n_groups}] ~ normal(mu, tau)\ny ~ normal(theta, {noise})"
    );
    let (n, (mean, sd), taus) = (n_groups as f64, mean_and_sd(&y, None), midpoints(0.0, 10.0, 20_000));
    let at = |tau: &f64| {
        let (within, between) = (tau * tau + noise * noise, (tau * tau + noise * noise) / n + 100.0);
        -0.5 * ((n - 1.0) * ((TAU * within).ln() + sd * sd / within)
            + (TAU * n * between).ln()
            + mean * mean / between)
    };
    let sums = Quadrature(taus.iter().map(at).collect());
    problem(
        &format!("{n_groups} groups"),
        spec(&text, &[("y", &y)]),
        sums.log_evidence(),
        &[("tau", sums.moments(taus.iter().copied()))],
    )
}
