//! Whether every student's data teach the cosine lab's lessons.

use crate::playing::{run, turned};
use crate::support::{after, bench};
use credence::lab::{Action, Moved};
use credence::math::stats::Sorted;

#[test]
fn the_cosine_lab_suits_200_students() {
    let (mut misses, mut measured) = (Vec::new(), [const { Vec::new() }; 4]);
    for student in 0..200 {
        let bench = bench(include_str!("../../labs/cosine.md"), &format!("student {student}"));
        let with = |knobs: &[(&str, &str)], name| run(&turned(&bench, knobs), name);
        let mut require = |lesson: &str, value: f64, holds: fn(f64) -> bool| {
            misses.extend((!holds(value)).then(|| format!("student {student}, {lesson}: {value}")));
        };
        let sample = with(&[], "sample");
        require("agreement", sample["A.sd"] / sample["A.least_squares_error"], |ratio| {
            (ratio - 1.0).abs() < 0.1
        });
        let coverage_of = |points, noise| {
            *with(&[("points", points), ("noise_level", noise)], "following")
                .get("coverage")
                .unwrap_or(&f64::NAN)
        };
        let coverage = |noise| coverage_of("few", noise);
        let [middling, loud] = ["1.5", "3"].map(coverage);
        // The question sends a student further if the ellipses still hold, and back if there are none.
        let further =
            if loud.is_nan() { &["2.5", "2"][..] } else { &["4", "3.5"][..usize::from(loud > 0.6) * 2] };
        let loud = further.iter().copied().map(coverage).find(|share| !share.is_nan()).unwrap_or(loud);
        let mut fewer =
            ["4", "3.5", "3"].into_iter().filter(|_| loud > 0.6).map(|noise| coverage_of("fewer", noise));
        let loud = fewer.find(|share| !share.is_nan()).unwrap_or(loud);
        require("ellipses in loud noise", loud, |share| share < 0.63);
        require("degeneracies", with(&[], "modes")["n_modes"], |count| count == 8.0);
        require("even times", with(&[], "cure")["n_modes"], |count| count == 8.0);
        require("uneven times", with(&[("times", "uneven")], "cure")["n_modes"], |count| count == 4.0);
        let limits = [("amplitudes", "positive"), ("frequencies", "slow")];
        require("limited priors", with(&limits, "cure")["n_modes"], |count| count == 1.0);

        let spoilt =
            after(&bench, [Action::Move("spoilt".into(), Moved { row: 3, column: "y".into(), value: 4.8 })]);
        let [normal, robust] = ["normal", "student"].map(|errors| {
            let found = run(&turned(&spoilt, &[("errors", errors)]), "outlier");
            (found["c.mean"] - sample["c.mean"]).abs()
        });
        require("the outlier's pull, robust over normal", robust / normal, |ratio| ratio < 0.5);
        measured
            .iter_mut()
            .zip([sample["coverage"], middling, loud, robust / normal])
            .for_each(|(all, one)| all.push(one));
    }
    for (name, values) in ["share at σ = 0.5", "at 1.5", "in loud noise", "robust pull"].iter().zip(measured)
    {
        println!(
            "{name}: least, median and greatest {:.2?}",
            [0.0, 0.5, 1.0].map(|p| Sorted::new(&values, None).quantile(p))
        );
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
