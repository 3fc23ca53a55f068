//! A calibration's fit to its anchors, and the honesty of its uncertainty.

use credence::math::random::{normal, stream};
use credence::spectrum::calibration::{Anchor, Calibration};

const N_CHANNELS: usize = 16384;

fn anchors(channels: &[f64], energy: impl FnMut(f64) -> f64) -> Vec<Anchor> {
    let energies = channels.iter().copied().map(energy);
    channels
        .iter()
        .zip(energies)
        .map(|(&channel, energy)| Anchor { channel, channel_sd: 0.4, energy })
        .collect()
}

#[test]
fn two_anchors_give_the_line_through_them_and_its_exact_error() {
    let fitted = Calibration::fit(&anchors(&[1000.0, 3000.0], |x| 0.25 * x - 7.0), None, N_CHANNELS).unwrap();
    let (calibration, each) = (fitted.calibration, 0.1_f64.hypot(0.005));
    assert!(
        (calibration.energy(9000.0) - 2243.0).abs() < 1e-9 && (calibration.slope(5.0) - 0.25).abs() < 1e-9
    );
    for (channel, sd) in [(1000.0, each), (2000.0, each / 2_f64.sqrt()), (5000.0, each * 5_f64.sqrt())] {
        assert!((calibration.sd(channel) - sd).abs() < 1e-9, "{channel}");
    }
    assert!((calibration.energy_sd(1000.0, 2.0) - each.hypot(0.5)).abs() < 1e-9);
    assert!(fitted.notes[0].contains("nothing tests it"));
}

#[test]
fn one_anchor_is_good_only_near_itself() {
    let fitted = Calibration::fit(&anchors(&[2000.0], |_| 500.0), None, N_CHANNELS).unwrap().calibration;
    assert!(
        (fitted.energy(1000.0) - 250.0).abs() < 1e-6 && fitted.sd(2000.0) < 0.11 && fitted.sd(1000.0) > 40.0
    );
}

#[test]
fn a_parabola_is_fitted_only_to_anchors_that_bend() {
    let channels = [500.0, 2000.0, 5000.0, 9000.0, 15000.0];
    for bend in [0.0, 1e-7] {
        let energy = |x: f64| 3.0 + 0.2 * x + bend * x * x;
        let fitted = Calibration::fit(&anchors(&channels, energy), None, N_CHANNELS).unwrap();
        assert_eq!(fitted.calibration.scale.coefficients.len(), if bend == 0.0 { 2 } else { 3 });
        assert!(fitted.residuals.iter().all(|miss| miss.abs() < 1e-9) && fitted.notes.is_empty());
        assert!((fitted.calibration.channel(energy(7777.7), N_CHANNELS) - 7777.7).abs() < 1e-6);
    }
}

/// Without the allowance for scatter, the second case would cover a tenth of the time.
#[test]
fn intervals_cover_the_truth_even_when_the_anchors_scatter_beyond_their_errors() {
    const N_TRIALS: usize = 1000;
    let channels = [500.0, 1500.0, 2500.0, 4000.0, 6000.0, 7000.0];
    for scatter in [0.0, 1.0] {
        let mut rng = stream(1, &[]);
        let covers = |_: &usize| {
            let known = anchors(&channels, |x| 0.25 * x + 0.1_f64.hypot(scatter) * normal(&mut rng));
            let fitted = Calibration::fit(&known, None, N_CHANNELS).unwrap().calibration;
            (fitted.energy(5000.0) - 1250.0 - scatter * normal(&mut rng)).abs() < fitted.sd(5000.0)
        };
        let share = (0..N_TRIALS).filter(covers).count() as f64 / N_TRIALS as f64;
        // Scatter that arises by chance widens the intervals of the first case.
        assert!(share > 0.683 - 0.045 && share < if scatter == 0.0 { 0.9 } else { 0.683 + 0.045 }, "{share}");
    }
}

#[test]
fn impossible_calibrations_are_refused() {
    let refusal = |known: Vec<Anchor>, degree| Calibration::fit(&known, degree, N_CHANNELS).unwrap_err();
    assert!(refusal(Vec::new(), None).contains("at least a peak"));
    assert!(refusal(anchors(&[10.0, 20.0], |x| x), Some(2)).contains("at least 3 peaks"));
    assert!(refusal(anchors(&[10.0, 10.0], |x| x), None).contains("different channels"));
    assert!(refusal(anchors(&[10.0, 20.0], |x| 50.0 - x), None).contains("rise"));
    for typed in [&[1.0][..], &[0.0, 0.0], &[0.0, 1.0, -1e-3], &[0.0, f64::NAN], &[f64::INFINITY, 1.0]] {
        assert!(Calibration::typed(typed, N_CHANNELS).is_err(), "{typed:?}");
    }
}
