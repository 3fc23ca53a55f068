//! Simulated spectra from many detectors, with lines of every strength.

use credence::math::random::{self, Rng};
use credence::spectrum::simulation::{Detector, Emitted, Simulation};

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf(random::uniform(rng))
}

/// One in four is a scintillator. It has no lines yet.
fn blank(seed: u64, rng: &mut Rng) -> Simulation {
    let is_scintillator = seed % 4 == 3;
    let (usual, n_channels) = match is_scintillator {
        true => (Detector::SCINTILLATOR, 512 << random::index(rng, 3)),
        false => (Detector::GERMANIUM, 4096 << random::index(rng, 3)),
    };
    let has_tail = !is_scintillator && random::uniform(rng) < 0.5;
    let detector = Detector {
        noise: usual.noise * between(rng, 0.8, 1.4),
        statistics: usual.statistics * between(rng, 0.6, 1.4),
        step: usual.step * between(rng, 0.3, 3.0),
        tail: if has_tail { between(rng, 0.04, 0.3) } else { 0.0 },
        tail_length: between(rng, 0.8, 2.2),
        threshold: between(rng, 15.0, 40.0),
        ..usual
    };
    let gain = between(rng, 1600.0, 2200.0) / n_channels as f64;
    let continuum = between(rng, 2e4, 3e6);
    Simulation { detector, n_channels, offset: 0.0, gain, lines: Vec::new(), continuum, live_time: 1000.0 }
}

/// The first two lines overlap. Areas run from 5 to 150 times the noise of the continuum under them.
pub fn with_lines(seed: u64) -> Simulation {
    let rng = &mut random::stream(seed, &[1]);
    let mut simulation = blank(seed, rng);
    let (detector, continuum, gain) = (simulation.detector, simulation.means(), simulation.gain);
    let n_lines = if detector.fwhm(662.0) > 10.0 { 3 } else { 7 };
    while simulation.lines.len() < n_lines {
        let energy = match simulation.lines[..] {
            [first] => first.energy + detector.fwhm(first.energy) * between(rng, 1.0, 2.0),
            _ => 100.0 + 1250.0 * random::uniform(rng),
        };
        let noise = (10.0 + 2.5 * detector.fwhm(energy) / gain * continuum[(energy / gain) as usize]).sqrt();
        let area = match simulation.lines[..] {
            [] => noise * between(rng, 25.0, 150.0),
            [first] => first.area * between(rng, 0.25, 4.0),
            _ => noise * between(rng, 5.0, 150.0),
        };
        let is_clear = |line: &Emitted| (line.energy - energy).abs() > 2.0 * detector.fwhm(energy);
        if simulation.lines.len() == 1 || simulation.lines.iter().all(is_clear) {
            simulation.lines.push(Emitted { energy, area });
        }
    }
    simulation
}

/// A continuum and a threshold. Every other one also has the Compton edge and the backscatter hump of a
/// line that is beyond the last channel.
pub fn without_peaks(seed: u64) -> Simulation {
    let rng = &mut random::stream(seed, &[2]);
    let mut simulation = blank(seed / 2, rng);
    if seed % 2 == 1 {
        let energy = between(rng, 500.0, 1500.0);
        simulation.lines.push(Emitted { energy, area: between(rng, 1e4, 1e6) });
        simulation.gain =
            (energy - 2.0 * simulation.detector.fwhm(energy) - 10.0) / simulation.n_channels as f64;
    }
    simulation
}
