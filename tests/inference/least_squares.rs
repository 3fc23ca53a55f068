use crate::exam::{case, fit, nist, statistic, with};

#[test]
fn the_cosine_matches_its_published_fit() {
    let findings = fit(&with(&case("cosine-narrow").spec, "least-squares", 1, &[]));
    for (name, value, error) in
        [("w", 1.2367, 0.0205), ("c", 2.1436, 0.1508), ("A", 3.4721, 0.2024), ("phi", 5.7925, 0.1227)]
    {
        let found = statistic(&findings, name);
        assert!((found.mean - value).abs() < 5e-5 && (found.sd - error).abs() < 5e-5, "{found:?}");
    }
    let fit = findings.details.least_squares.unwrap();
    assert!(
        (fit.chi_squared / fit.degrees_of_freedom as f64 - 1.2235).abs() < 5e-5
            && (fit.q.unwrap() - 0.2802).abs() < 5e-5
    );
}

#[test]
fn a_local_minimum_is_reported_as_one() {
    let mut spec = with(&case("cosine-narrow").spec, "least-squares", 1, &[]);
    spec.settings.start = [("w", 2.8), ("c", 2.0), ("A", 1.0), ("phi", 1.0)]
        .map(|(name, value)| (name.to_owned(), value))
        .into();
    assert!(fit(&spec).troubles[0].contains("only a local minimum"));
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn all_nist_sets_match_from_both_starts() {
    let (sets, mut misses) = (nist::sets(), Vec::new());
    assert_eq!(sets.len(), 27);
    for (set, start) in sets.iter().flat_map(|set| [(set, &set.start1), (set, &set.start2)]) {
        let mut spec = with(&set.spec("sigma ~ flat() in [0, inf]"), "least-squares", 1, &[]);
        spec.settings.start = set.parameters.iter().cloned().zip(start.iter().copied()).collect();
        let findings = fit(&spec);
        for (idx, found) in findings.summary[..set.parameters.len()].iter().enumerate() {
            let is_sd_right = (found.sd / set.certified_sd[idx] - 1.0).abs() < 1e-4 || set.name == "Lanczos1";
            if !((found.mean / set.certified_values[idx] - 1.0).abs() < 1e-6 && is_sd_right) {
                misses.push(format!(
                    "{} from {}: {} is {} ± {}",
                    set.name, start[0], found.name, found.mean, found.sd
                ));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
