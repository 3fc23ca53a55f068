use std::f64::consts::TAU;

use super::{Joint, Marginal, PROBABILITIES, Region, Scaled};
use crate::analysis::corner::{Corner, MAX_QUANTITIES};
use crate::math::random::{Rng, normal, stream, uniform};

const N_DRAWS: usize = 40_000;

fn draws(seed: u64, mut draw: impl FnMut(&mut Rng) -> f64) -> Vec<f64> {
    let mut rng = stream(seed, &[]);
    (0..N_DRAWS).map(|_| draw(&mut rng)).collect()
}

fn density_at(marginal: &Marginal, x: f64) -> f64 {
    marginal.density[marginal.grid().partition_point(|point| *point < x).min(marginal.density.len() - 1)]
}

fn assert_near(found: f64, exact: f64, tolerance: f64) {
    assert!((found - exact).abs() <= tolerance, "{found} is not {exact} ± {tolerance}");
}

/// Whether the outlines wind round a point, which is how a backend decides what to fill.
fn encloses(region: &Region, [x, y]: [f32; 2]) -> bool {
    let sides = region.rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let crossed = sides
        .filter(|(a, b)| (a[1] <= y) != (b[1] <= y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]));
    crossed.map(|(a, b)| if b[1] > a[1] { 1 } else { -1 }).sum::<i32>() != 0
}

/// Checks the probability in each region with fresh draws, to four standard errors of both samples.
fn check_regions(draw: impl Fn(&mut Rng) -> [f64; 2]) -> (Joint, [Scaled; 2]) {
    const N_FRESH: usize = 10_000;
    let scaled = [0, 1].map(|axis| Scaled::new(&draws(1, |rng| draw(rng)[axis])).unwrap());
    let joint = Joint::new(&scaled[0], &scaled[1]);
    let mut rng = stream(2, &[]);
    for (region, probability) in joint.regions.iter().zip(PROBABILITIES) {
        let fractions = |point: [f64; 2]| {
            [0, 1].map(|axis| {
                ((point[axis] - scaled[axis].extent.range.0) / scaled[axis].extent.width()) as f32
            })
        };
        let n_inside = (0..N_FRESH).filter(|_| encloses(region, fractions(draw(&mut rng)))).count();
        let error =
            (probability * (1.0 - probability) * (1.0 / N_FRESH as f64 + 1.0 / N_DRAWS as f64)).sqrt();
        assert_near(n_inside as f64 / N_FRESH as f64, probability, 4.0 * error);
    }
    (joint, scaled)
}

#[test]
fn gaussian_regions_have_the_exact_probability_and_area() {
    for correlation in [0.0_f64, 0.5, -0.9, 0.999_99] {
        let across = (1.0 - correlation * correlation).sqrt();
        let (joint, [x, y]) = check_regions(|rng| {
            let shared = normal(rng);
            [1e-34 * shared, 1e12 + 1e3 * (correlation * shared + across * normal(rng))]
        });
        for (region, probability) in joint.regions.iter().zip(PROBABILITIES) {
            let sides = region.rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
            let twice: f64 =
                sides.map(|(a, b)| f64::from(a[0] - b[0]) * (f64::from(a[1]) + f64::from(b[1]))).sum();
            let area = twice / 2.0 * x.extent.width() * y.extent.width() / 1e-31;
            // The Monte Carlo error of either area is about 0.7%.
            assert_near(area / (-TAU * (1.0 - probability).ln() * across), 1.0, 0.03);
        }
    }
}

#[test]
fn regions_follow_bounds_and_holes() {
    check_regions(|rng| [normal(rng).abs(), -uniform(rng).ln()]);
    let (ring, _) = check_regions(|rng| {
        let (angle, radius) = (TAU * uniform(rng), 1.0 + 0.15 * normal(rng));
        [radius * angle.cos(), radius * angle.sin()]
    });
    assert!(!encloses(&ring.regions[1], [0.5, 0.5]));
}

// In the tests of marginals, each tolerance is the smoothing's bias and about four standard errors.
#[test]
fn a_gaussian_marginal_is_right_in_any_units() {
    for (mean, sd) in [(0.0, 1.0), (6.6e-34, 1e-42), (1e12, 0.05)] {
        let marginal = Marginal::new(&draws(3, |rng| mean + sd * normal(rng))).unwrap();
        for z in [-2.0_f64, 0.0, 1.0] {
            assert_near(density_at(&marginal, mean + z * sd) * sd, (-0.5 * z * z).exp() / TAU.sqrt(), 0.02);
        }
    }
}

#[test]
fn a_bound_has_no_leak_and_no_droop() {
    let marginal = Marginal::new(&draws(4, uniform)).unwrap();
    assert!(marginal.range.0 > 0.0 && marginal.range.1 <= 1.0);
    assert_near(density_at(&marginal, 0.0), 1.0, 0.07);
    assert_near(density_at(&marginal, 1.0), 1.0, 0.07);
}

#[test]
fn separate_modes_stay_narrow() {
    let mixture =
        |rng: &mut Rng| if uniform(rng) < 0.3 { 0.05 * normal(rng) } else { 4.0 + 0.4 * normal(rng) };
    let marginal = Marginal::new(&draws(5, mixture)).unwrap();
    assert_near(density_at(&marginal, 0.0) / (0.3 / 0.05 / TAU.sqrt()), 1.0, 0.12);
    assert_eq!(density_at(&marginal, 1.0), 0.0);
}

#[test]
fn heavy_tails_do_not_hide_the_peak() {
    let marginal = Marginal::new(&draws(6, |rng| normal(rng) / normal(rng))).unwrap();
    assert!(marginal.range.0 > -70.0 && marginal.range.1 < 70.0);
    assert_near(density_at(&marginal, 0.0), 2.0 / TAU, 0.04);
}

#[test]
fn a_corner_leaves_out_what_cannot_be_drawn() {
    let varied = &draws(7, normal)[..200];
    let mut columns: Vec<(&str, &[f64])> = vec![
        ("empty", &[]),
        ("constant", &[1.0, 1.0 + f64::EPSILON]),
        ("missing", &[1.0, f64::NAN, 2.0]),
        ("endless", &[1.0, f64::INFINITY]),
        ("overflowing", &[f64::MIN, f64::MAX]),
        ("two", &[0.0, 1.0]),
        ("stuck", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]),
    ];
    columns.extend([("same", varied); 20]);
    let corner = Corner::new(&columns);
    assert_eq!((corner.quantities.len(), corner.quantities[0].column), (MAX_QUANTITIES, 5));
    assert!(corner.quantities.iter().flat_map(|quantity| &quantity.marginal.density).all(|p| p.is_finite()));
    assert!(corner.pairs.last().unwrap().joint.regions.iter().all(|region| !region.rings.is_empty()));
}
