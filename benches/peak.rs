//! A Gaussian peak on a line, with any number of rows.

use crate::exam::{grid, noisy, rng};

pub const PEAK: &str = "a ~ uniform(-10, 10)\nb ~ uniform(-10, 10)\nh ~ uniform(0, 10)\nc ~ uniform(0, 10)\n\
                    w ~ uniform(0.05, 3)\ny ~ normal(a + b * x + h * exp(-(x - c)^2 / (2 * w^2)), 1)";

pub fn peak_on_a_line(n_rows: usize) -> [Vec<f64>; 2] {
    let x = grid(0.0, 10.0, n_rows);
    let y = noisy(x.iter().map(|x| 1.0 + 0.3 * x + 2.0 * (-2.0 * (x - 6.0).powi(2)).exp()), 1.0, &mut rng());
    [x, y]
}
