//! Bumps that scattered photons leave. A scintillator blurs them until only their energy gives them away.

use super::Row;
use crate::spectrum::backscatter_energy;

/// A sentence if the row is the backscatter hump or the Compton edge of a stronger one. Energies are in keV.
pub fn explain(row: &Row, rows: &[Row]) -> Option<String> {
    let (energy, fwhm, net) = (row.energy.value, row.fwhm.value, row.areas.net.value);
    let share = net / row.areas.gross.value;
    let parents = rows.iter().filter(|parent| parent.energy.value > energy && fwhm > 0.025 * energy);
    parents.rev().find_map(|parent| {
        let (line, strength) = (parent.energy.value, parent.areas.net.value / net);
        let least = backscatter_energy(line);
        // A scintillator's widths grow as the square root of the energy.
        let broadness = fwhm / (parent.fwhm.value * (energy / line).sqrt());
        let what = if strength > 2.0
            && share < 0.35
            && broadness > 1.15
            && (-0.3..0.7).contains(&((energy - least) / fwhm))
        {
            "backscatter"
        } else if strength > if share < 0.3 { 5.0 } else { 8.0 }
            && (-1.4..0.1).contains(&((energy - (line - least)) / fwhm))
        {
            "Compton edge"
        } else {
            return None;
        };
        Some(format!(
            "The bump at {energy:.0} keV is not listed, as it is the {what} of the line at {line:.0} keV."
        ))
    })
}
