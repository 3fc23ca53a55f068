//! Files that are damaged, hostile or too large.

use super::files::{self, COUNTS, RUNS};
use super::refusal;
use credence::data::spectrum::{MAX_CHANNELS, MAX_FILE_BYTES, read_spectra};
use credence::math::random::{index, stream};

#[test]
fn files_past_a_limit_are_refused() {
    let n42 = |body: String| format!("<RadInstrumentData>{body}</RadInstrumentData>");
    let zeros =
        |n| format!("<Spectrum><ChannelData compressionCode='CountedZeroes'>0 {n}</ChannelData></Spectrum>");
    let cases = [
        (files::n42_2006("", "").replace(RUNS, "0 4000000000"), "131072 channels"),
        (n42(zeros(MAX_CHANNELS).repeat(300)), "channels in all"),
        (n42(zeros(16).repeat(10_001)), "10000 spectra"),
        (n42("<a>".repeat(100)), "64 levels"),
        (files::spe().replace("\n911\n", &"\n1".repeat(MAX_CHANNELS)), "131072 channels"),
        ("1,1\n".repeat(2 * MAX_CHANNELS), "131072 channels"),
        (files::spe().replace("911", "1e10"), "between 0 and 4294967295"),
        (" ".repeat(MAX_FILE_BYTES + 1), "64 MB"),
    ];
    for (file, reason) in cases {
        assert!(refusal(&file).contains(reason), "{}", refusal(&file));
    }
}

#[test]
fn other_kinds_of_file_are_told_what_can_be_read() {
    for file in [&b"\x18\0\0\0RadWare \x01\x02"[..], b"<html>1 2</html>", b"{\"counts\": [1, 2]}"] {
        assert!(refusal(file).contains("none of the formats"));
    }
}

#[test]
fn json_under_a_stray_line_does_not_pass_for_a_table() {
    assert!(refusal(format!("// Saved today\n{}", files::npes())).contains("not valid NPES JSON"));
}

/// A list that does not state its length cannot show that it was cut.
#[test]
fn a_file_that_is_cut_short_loses_no_channel_silently() {
    for (format, file) in files::all().into_iter().filter(|(format, _)| !["tka", "table"].contains(format)) {
        for length in 0..file.len() {
            if let Ok(spectra) = read_spectra(&file[..length], "file") {
                assert!(spectra[0].counts.len() >= COUNTS.len(), "{format} cut at {length}");
            }
        }
    }
}

#[test]
fn a_mutated_file_gives_an_error_or_a_spectrum_that_can_be_stored() {
    let pieces =
        ["\n", " ", "0", "-", "NaN", "1e999", "99999999999", "<", "&", "$", ",", "é", "\0", "\u{FF}"];
    let (mut rng, mut n_read) = (stream(1, &[]), 0);
    for (_, original) in files::all() {
        for _ in 0..1000 {
            let mut file = original.clone();
            for _ in 0..=index(&mut rng, 3) {
                let at = index(&mut rng, file.len());
                let end = file.len().min(at + index(&mut rng, 6));
                match index(&mut rng, 2) {
                    0 => file[at] = index(&mut rng, 256) as u8,
                    _ => drop(file.splice(at..end, pieces[index(&mut rng, pieces.len())].bytes())),
                }
            }
            n_read += crate::exercise::spectrum(&file);
        }
    }
    assert!(n_read > 1000, "only {n_read} were read");
}
