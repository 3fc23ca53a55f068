//! Plain tables of counts.

use super::files::{COUNTS, joined, rows};
use super::{all, assert_energy, one, refusal, times};
use credence::data::spectrum::is_spectrum;

#[test]
fn counts_are_found_beside_channels_and_energies() {
    let energy = |channel: usize| 0.4 + 2.36 * channel as f64;
    let cases = [
        ("", rows(|_, count| format!("{count}")), false),
        ("", rows(|channel, count| format!("{channel},{count}")), false),
        ("Channel\tN\n", rows(|channel, count| format!("{}\t{count}", channel + 1)), false),
        ("Chan,Energy,Counts\n", rows(|channel, count| format!("{channel},,{count}")), false),
        ("Channel;N\n", rows(|channel, count| format!("{channel};{count}")).replace("1200", "1.200"), false),
        (
            "",
            COUNTS
                .chunks(5)
                .zip(0..)
                .map(|(row, idx)| format!("{} {}\n", 5 * idx, joined(row, " ")))
                .collect(),
            false,
        ),
        ("Channel,Counts,ROI\n", rows(|channel, count| format!("{channel},{count},{}", channel / 10)), false),
        ("", rows(|channel, count| format!("{:.2} {count}", energy(channel))), true),
        (
            "Counts;E (MeV)\n",
            rows(|idx, count| format!("{count};{:.5}", energy(idx) / 1e3).replace('.', ",")),
            true,
        ),
        (
            "Ch,keV,Counts,Counts/s\n",
            rows(|idx, n| format!("{},{},{n},{}", idx + 1, energy(idx), n / 2)),
            true,
        ),
    ];
    for (top, body, has_energies) in cases {
        let file = top.to_owned() + &body;
        let spectrum = one(&file);
        assert_eq!((&spectrum.counts[..], spectrum.scale().is_some()), (&COUNTS[..], has_energies), "{file}");
        if has_energies {
            assert_energy(&spectrum, 10.0, 24.0, 1e-6);
        }
        assert!(!is_spectrum(file.as_bytes(), "a.csv"), "{file}");
    }
}

#[test]
fn settings_above_the_table_give_times_and_a_calibration() {
    let body = "Channel, Counts\n".to_owned() + &rows(|channel, count| format!("{}, {count}", channel + 1));
    let tops = [
        "Live Time (s), 90\nReal Time (s), 120\n",
        "# LiveTime=90.0 s, real_time=1.2e2 s\n",
        "Live time (min): 1,5\nReal time (hh:mm:ss): 00:02:00\n",
    ];
    for top in tops {
        assert_eq!(one(top.to_owned() + &body).times, times(90.0, 120.0), "{top}");
    }
    let calibrated = one("Energy calibration, Offset: -2, Slope: 2.5, Quadratic: 0.01\n".to_owned() + &body);
    assert_energy(&calibrated, 9.0, 24.0, 1e-9);
}

#[test]
fn each_column_of_counts_is_a_spectrum() {
    let spectra =
        all("Channel,Counts,Background\n".to_owned() + &rows(|idx, n| format!("{idx},{n},{}", n / 9)));
    let names: Vec<_> = spectra.iter().map(|spectrum| (&spectrum.name[..], spectrum.is_background)).collect();
    assert_eq!(names, [("Counts", false), ("Background", true)]);
}

#[test]
fn a_table_that_would_be_misread_is_refused() {
    let file = "Channel,Counts\n".to_owned() + &rows(|channel, count| format!("{channel},{count}"));
    let cases = [
        ("9,911\n", "", "go up in ones"),
        ("9,911", "9,", "Channel 9 has no count"),
        ("9,911", "9,-4", "Channel 9 holds -4"),
        ("9,911", "9,9l1", "9l1"),
    ];
    for (from, to, reason) in cases {
        assert!(refusal(file.replace(from, to)).contains(reason), "{}", refusal(file.replace(from, to)));
    }
    assert!(
        refusal("x,y\n".to_owned() + &rows(|idx, n| format!("{idx},{n}.5")))
            .contains("No column holds counts")
    );
    assert!(refusal(rows(|channel, _| format!("{channel},"))).contains("No column holds counts"));
    assert!(refusal("Counts\n1\n2\n3\n").contains("16 to 131072 channels, not 3"));
}
