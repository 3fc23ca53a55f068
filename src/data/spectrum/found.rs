//! What every reader hands over, and the checks that it passes to become a `Spectrum`.

use std::collections::BTreeMap;

use super::{MIN_CHANNELS, Scale, Spectrum, Times, check_channels, damaged, too_large};
use crate::data::{ReadError, ReadErrorKind, write_number};

const MAX_SPECTRA: usize = 10_000;
/// Runs of zeros are compressed, so a small file could otherwise ask for gigabytes.
const MAX_CHANNELS_IN_ALL: usize = 1 << 25;
const MAX_NAME_CHARS: usize = 80;

#[derive(Default)]
pub struct Found {
    spectra: Vec<Spectrum>,
    n_channels: usize,
    /// The most channels in anything that was too short to be a spectrum, such as a neutron count.
    longest_skipped: usize,
}

impl Found {
    /// `spectrum` holds all but the counts.
    pub fn add(&mut self, counts: &[f64], mut spectrum: Spectrum) -> Result<(), ReadError> {
        if counts.len() < MIN_CHANNELS {
            self.longest_skipped = self.longest_skipped.max(counts.len());
            return Ok(());
        }
        check_channels(counts.len()).map_err(|why| ReadError::new(ReadErrorKind::TooLarge, why))?;
        self.n_channels += counts.len();
        if self.n_channels > MAX_CHANNELS_IN_ALL {
            return Err(too_large(MAX_CHANNELS_IN_ALL, "channels in all"));
        }
        if self.spectra.len() == MAX_SPECTRA {
            return Err(too_large(MAX_SPECTRA, "spectra"));
        }
        spectrum.counts = whole(counts, &mut spectrum.warnings)?;
        let finite = |time: Option<f64>| time.filter(|time| time.is_finite());
        spectrum.times = Times { live: finite(spectrum.times.live), real: finite(spectrum.times.real) };
        let is_meant = spectrum.calibration.as_ref().is_some_and(|scale| !scale.is_placeholder());
        spectrum.calibration.take_if(|scale| scale.coefficients.is_empty() || Scale::check(scale).is_err());
        if is_meant && spectrum.scale().is_none() {
            let warning = "The stored calibration does not give rising energies, so it is not used.";
            spectrum.warnings.push(warning.to_owned());
        }
        let name = spectrum.name.chars().take(MAX_NAME_CHARS).map(|c| if c.is_control() { ' ' } else { c });
        spectrum.name = name.collect::<String>().trim().to_owned();
        self.spectra.push(spectrum);
        Ok(())
    }

    /// Numbers the spectra whose names are alike.
    pub fn finish(mut self) -> Result<Vec<Spectrum>, ReadError> {
        if self.spectra.is_empty() {
            let why = check_channels(self.longest_skipped).err().unwrap_or_default();
            return Err(ReadError::new(ReadErrorKind::NoData, format!("No spectrum was found. {why}")));
        }
        let mut namesakes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (idx, spectrum) in self.spectra.iter().enumerate() {
            namesakes.entry(spectrum.name.clone()).or_default().push(idx);
        }
        let n_spectra = self.spectra.len();
        for (name, group) in namesakes {
            if group.len() > 1 || name.is_empty() && n_spectra > 1 {
                let name = if name.is_empty() { "Spectrum" } else { &name };
                for (number, idx) in (1..).zip(group) {
                    self.spectra[idx].name = format!("{name} ({number})");
                }
            }
        }
        Ok(self.spectra)
    }
}

/// Rebinned spectra hold fractions. Carrying each remainder to the next channel keeps every area.
fn whole(counts: &[f64], warnings: &mut Vec<String>) -> Result<Vec<u32>, ReadError> {
    if let Some(channel) = counts.iter().position(|count| !(0.0..=u32::MAX.into()).contains(count)) {
        return Err(damaged(match counts[channel] {
            count if count.is_nan() => format!("Channel {channel} has no count."),
            count => format!(
                "Channel {channel} holds {}, but a count lies between 0 and {}. Open the spectrum as it was \
                 measured, with nothing subtracted.",
                write_number(count),
                u32::MAX
            ),
        }));
    }
    if counts.iter().any(|&count| f64::from(count as u32) != count) {
        let warning = "Some counts are not whole numbers, and were rounded. If the spectrum was scaled or \
                       smoothed, the uncertainties will be wrong.";
        warnings.push(warning.to_owned());
    }
    let mut carried = 0.0;
    let round = |count: &f64| {
        let rounded = (count + carried + 0.5) as u32;
        carried += count - f64::from(rounded);
        rounded
    };
    Ok(counts.iter().map(round).collect())
}

/// For a file that is whole, but disagrees with itself.
pub fn miscount(n_stated: Option<f64>, n_held: usize) -> Vec<String> {
    let wrong = n_stated.filter(|&n_stated| n_stated != n_held as f64).map(write_number);
    wrong
        .map(|n| format!("The file says that it has {n} channels, but holds {n_held}."))
        .into_iter()
        .collect()
}
