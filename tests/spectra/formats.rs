//! Each format's reader.

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_times_of_a_tka_file_leave_two_empty_channels() {
    let spectrum = crate::sample("Ba.TKA");
    assert_eq!((spectrum.counts.len(), spectrum.times.for_rates()), (16384, Some(966.0)));
}
