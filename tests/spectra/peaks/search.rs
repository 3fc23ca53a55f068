//! The search and its regions, on any counts.

use credence::project::spectrum::fitting::RegionJob;
use credence::spectrum::search::{Rule, plain, search};
use credence::spectrum::simulation::Simulation;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn the_plain_rule_keeps_the_taller_of_close_maxima() {
    let counts = [9, 1, 5, 1, 7, 1, 1, 1, 4, 4, 4, 1, 2, 1, 9];
    assert_eq!(plain(&counts, 0.0, 1), [2, 4, 9, 12]);
    assert_eq!(plain(&counts, 4.0, 2), [2, 4, 9]);
    assert_eq!(plain(&counts, 0.0, 3), [4, 9, 12]);
    assert_eq!(plain(&counts, 0.0, usize::MAX), [4]);
}

#[test]
fn thresholds_spikes_and_overflow_channels_are_not_peaks() {
    let mut counts =
        Simulation { lines: Vec::new(), continuum: 3e6, ..Simulation::barium() }.spectrum(1).counts;
    for (count, idx) in counts[88..108].iter_mut().zip(0..) {
        *count = *count * idx / 20;
    }
    (counts[0], counts[2000], counts[4095]) = (50_000, 20_000, 900_000);
    assert_eq!(search(&counts, &Rule::Automatic).regions, []);
}

fn any_counts() -> impl Strategy<Value = Vec<u32>> {
    let level = prop_oneof![Just(0), 0..4u32, 0..3000u32, any::<u32>()];
    let runs = prop::collection::vec((level, 1..12usize), 16..40);
    runs.prop_map(|runs| runs.into_iter().flat_map(|(level, length)| vec![level; length]).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn regions_are_in_order_and_any_counts_can_be_fitted(counts in any_counts(), place in 0.0..1.0f64, is_plain: bool) {
        let survey = search(&counts, &if is_plain { Rule::Plain { height: 0.0, spacing: 1 } } else { Rule::Automatic });
        prop_assert!(survey.regions.windows(2).all(|pair| pair[0].last < pair[1].first));
        let channel = place * (counts.len() - 1) as f64;
        let by_hand = [survey.around(&counts, channel), survey.between(&counts, channel as usize, channel as usize + 15), survey.expecting(channel)];
        for region in survey.regions.iter().chain(&by_hand) {
            prop_assert!(region.first <= region.last && region.last < counts.len());
        }
        if let Ok(fit) = RegionJob::new(&counts, &by_hand[1], 1).fit() {
            prop_assert_eq!(fit.curve.len(), fit.last + 1 - fit.first);
            for estimate in fit.peaks.iter().flat_map(|peak| [peak.centre, peak.fwhm, peak.net, peak.gross]) {
                prop_assert!(estimate.value.is_finite() && estimate.error > 0.0, "{fit:?}");
            }
        }
    }
}
