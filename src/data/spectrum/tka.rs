//! Canberra TKA: live time, real time and counts, a number to a line.

use super::{ReadError, Spectrum, Times, damaged};

pub fn read(text: &str) -> Result<Spectrum, ReadError> {
    let numbers: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
    let Ok([live, real, counts @ ..]) = numbers.as_deref() else {
        return Err(damaged("A TKA file holds one number on each line."));
    };
    // The times take the place of the first two channels.
    let counts = [0, 0].into_iter().chain(counts.iter().map(|&count| count as u32)).collect();
    Ok(Spectrum { counts, times: Times { live: Some(*live), real: Some(*real) }, ..Spectrum::default() })
}
