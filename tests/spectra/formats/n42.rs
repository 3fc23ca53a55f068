//! The many ways in which N42 stores counts and energies.

use super::files::{COUNTS, POLYNOMIAL_2006, RUNS, joined, n42_2006, n42_2012};
use super::{all, assert_energy, one, refusal, terms};

fn equation(model: &str, values: &str) -> String {
    POLYNOMIAL_2006.replace("Polynomial", model).replace("-2 2.5 0.01", values)
}

#[test]
fn a_calibration_is_found_by_its_id_its_detector_or_as_the_only_one() {
    let other = equation("Polynomial", "0 9").replace("\"en\"", "\"other\"");
    let for_detector = POLYNOMIAL_2006.replace("ID=\"en\"", "Detector=\"A1\"");
    let nameless = POLYNOMIAL_2006.replace("ID=\"en\"", "");
    for outside in [other.clone() + POLYNOMIAL_2006, other.clone() + &for_detector, nameless.clone()] {
        assert_eq!(terms(&one(n42_2006("", &outside))), [-2.0, 2.5, 0.01], "{outside}");
    }
    assert_eq!(one(n42_2006("", &(other + &nameless))).calibration, None);
}

#[test]
fn coefficients_may_be_in_other_units_or_for_a_fraction_of_the_range() {
    let read = |calibration: String| one(n42_2006(&calibration, ""));
    assert_energy(&read(POLYNOMIAL_2006.replace("keV", "MeV")), 10.0, 24e3, 1e-9);
    assert_energy(&read(equation("FullRangeFraction", "-2 50 4")), 10.0, 24.0, 1e-9);
    let with_low_term = read(equation("FullRangeFraction", "-2 3000 4 0 31"));
    assert_energy(&with_low_term, 0.0, 29.0, 0.01);
    assert_energy(&with_low_term, 10.0, 1500.0, 0.01);
}

#[test]
fn listed_edges_give_each_channel_the_energy_of_its_middle() {
    let edges =
        |energy: fn(f64) -> f64| joined(&(0..=20).map(|idx| energy(idx.into())).collect::<Vec<_>>(), " ");
    let of_2012 =
        |list: String| one(n42_2012(&format!("<EnergyBoundaryValues>{list}</EnergyBoundaryValues>")));
    assert_energy(&of_2012(edges(|x| 3.0 * x + 0.1 * x * x)), 10.0, 42.525, 1e-6);
    assert_energy(&one(n42_2006(&equation("LowerChannelEdge", &edges(|x| 3.0 * x)), "")), 10.0, 31.5, 1e-6);
    let kinked = of_2012(edges(|x| x + 4.0 * (x - 8.0).max(0.0)));
    for (channel, energy) in [(0.0, 0.5), (7.0, 7.5), (8.0, 10.5), (19.0, 65.5)] {
        assert_energy(&kinked, channel, energy, 1e-6);
    }
    let point = r#"<Calibration><ArrayXY><PointXY><X>1 0</X><Y>3 0</Y></PointXY></ArrayXY></Calibration>"#;
    assert_energy(&one(n42_2006(point, "")), 10.0, 30.0, 1e-9);
}

#[test]
fn a_deviation_pair_lifts_the_polynomial_to_its_energy() {
    let pairs = r#"<dndons:NonlinearityCorrection Detector="A1"><dndons:Deviation>27 3</dndons:Deviation>
        <dndons:Deviation>-2 0</dndons:Deviation></dndons:NonlinearityCorrection>"#;
    let lists = "<CoefficientValues>-2 2.5 0.01</CoefficientValues><EnergyValues>-2 27</EnergyValues>\
                 <EnergyDeviationValues>0 3</EnergyDeviationValues>";
    for file in [n42_2006(POLYNOMIAL_2006, pairs), n42_2012(lists)] {
        assert_energy(&one(&file), 0.0, -2.0, 1e-9);
        assert_energy(&one(&file), 10.0, 27.0, 1e-9);
    }
    assert_energy(&one(n42_2006(POLYNOMIAL_2006, &pairs.replace("A1", "B1"))), 10.0, 24.0, 1e-9);
}

#[test]
fn runs_of_zeros_are_expanded_only_when_the_file_says_so() {
    let file = n42_2006("", "");
    assert_eq!(one(file.replace("CountedZeroes", "None")).counts[..3], [0, 2, 7]);
    assert_eq!(one(file.replace(RUNS, &RUNS.replace(' ', ","))).counts, COUNTS);
    assert!(refusal(file.replace(RUNS, &format!("{RUNS} 0"))).contains("0 is not followed"));
    assert!(refusal(file.replace("CountedZeroes", "zip")).contains("compression “zip”"));
}

#[test]
fn fractional_counts_are_rounded_so_as_to_keep_their_sum() {
    let spectrum = one(n42_2006("", "").replace(RUNS, &"0.25 ".repeat(40)));
    assert_eq!(spectrum.counts.iter().sum::<u32>(), 10);
    assert!(spectrum.warnings[0].contains("rounded"));
}

#[test]
fn durations_keep_their_hours_and_their_fractions() {
    for (text, seconds) in
        [("PT1H2M3.25S", 3723.25), ("P1DT1S", 86_401.0), ("PT9.1234560001S", 9.123456), ("7", 7.0)]
    {
        assert_eq!(one(n42_2006("", "").replace("PT4M50.5S", text)).times.live, Some(seconds), "{text}");
    }
    assert_eq!(one(n42_2006("", "").replace("PT4M50.5S", "soon")).times.live, None);
}

#[test]
fn spectra_are_named_by_what_tells_them_apart() {
    let spectrum = |detector, class| {
        format!(
            "<RadMeasurement><MeasurementClassCode>{class}</MeasurementClassCode><Spectrum \
             radDetectorInformationReference='{detector}'><ChannelData>{RUNS}</ChannelData></Spectrum></RadMeasurement>"
        )
    };
    let parts = [spectrum("A", "Background"), spectrum("B", "Foreground"), spectrum("B", "Foreground")];
    let spectra = all(format!("<RadInstrumentData>{}</RadInstrumentData>", parts.concat()));
    let names: Vec<_> = spectra.iter().map(|spectrum| (&spectrum.name[..], spectrum.is_background)).collect();
    assert_eq!(names, [("Background A", true), ("Foreground B (1)", false), ("Foreground B (2)", false)]);
}
