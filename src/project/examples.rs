//! Worked examples. Their data are simulated from recipes, so a link to one is short.

use super::{Dataset, NamedModel, Origin, Planned, Project, Recipe};

pub struct Example {
    pub title: &'static str,
    pub description: &'static str,
    /// Each is a name and a text. The data are simulated from the first.
    models: &'static [(&'static str, &'static str)],
    /// The name, heading and range of each column.
    columns: &'static [(&'static str, &'static str, f64, f64)],
    n_rows: usize,
    truth: &'static [(&'static str, f64)],
}

impl Example {
    pub fn project(&self) -> Project {
        let planned = |&(name, heading, from, to): &(&str, &str, f64, f64)| Planned {
            name: name.to_owned(),
            heading: heading.to_owned(),
            from,
            to,
        };
        let recipe = Recipe {
            model: self.models[0].1.to_owned(),
            truth: self.truth.iter().map(|&(name, value)| (name.to_owned(), value)).collect(),
            columns: self.columns.iter().map(planned).collect(),
            n_rows: self.n_rows,
            seed: 1,
        };
        Project {
            title: self.title.to_owned(),
            tables: vec![Dataset::new("data", Origin::Recipe(recipe))],
            models: self.models.iter().map(|(name, text)| NamedModel::new(name, text)).collect(),
            ..Project::default()
        }
    }
}

/// The first is what a first visit shows.
pub static EXAMPLES: [Example; 6] = [
    Example {
        title: "A gamma-ray line",
        description: "A Gaussian peak on a flat background, with Poisson counts.",
        models: &[
            (
                "Peak",
                "# Priors: what is plausible before seeing the data\n\
                 height ~ uniform(0, 300)\n\
                 centre ~ uniform(655, 669)     # keV\n\
                 width ~ uniform(0.3, 3)        # keV\n\
                 background ~ uniform(0, 100)\n\n\
                 # The curve, and how the data scatter about it\n\
                 peak = height * exp(-(energy - centre)^2 / (2 * width^2))\n\
                 counts ~ poisson(background + peak)\n\n\
                 # Anything you derive gets a posterior too\n\
                 fwhm = 2.355 * width\n",
            ),
            ("No peak", "background ~ uniform(0, 100)\ncounts ~ poisson(background + 0 * energy)\n"),
        ],
        columns: &[("energy", "Energy (keV)", 654.0, 670.0), ("counts", "Counts", 0.0, 0.0)],
        n_rows: 65,
        truth: &[("height", 90.0), ("centre", 661.66), ("width", 1.1), ("background", 32.0)],
    },
    Example {
        title: "Hooke's law",
        description: "A straight line with error bars, and whether the data call for a bend.",
        models: &[
            (
                "Line",
                "k ~ uniform(5, 100)            # N/m\n\
                 rest ~ uniform(0, 20)          # cm\n\
                 length ~ normal(rest + 100 * force / k, error)\n",
            ),
            (
                "Bend",
                "k ~ uniform(5, 100)\n\
                 rest ~ uniform(0, 20)\n\
                 bend ~ normal(0, 0.2)\n\
                 length ~ normal(rest + 100 * force / k + bend * force^2, error)\n",
            ),
        ],
        columns: &[
            ("force", "Force (N)", 0.5, 5.0),
            ("length", "Length (cm)", 0.0, 0.0),
            ("error", "Error (cm)", 0.4, 0.4),
        ],
        n_rows: 10,
        truth: &[("k", 24.0), ("rest", 8.0)],
    },
    Example {
        title: "A damped pendulum",
        description: "An oscillation with a phase that wraps round, and scatter of unknown size.",
        models: &[(
            "Damped",
            "amplitude ~ uniform(0, 1)\n\
             period ~ loguniform(0.5, 5)    # s\n\
             decay ~ loguniform(1, 100)     # s\n\
             phase ~ uniform(0, 2 * pi) periodic\n\
             noise ~ loguniform(0.001, 1)\n\
             swing = amplitude * exp(-t / decay) * cos(2 * pi * t / period + phase)\n\
             angle ~ normal(swing, noise)\n",
        )],
        columns: &[("t", "Time (s)", 0.0, 12.0), ("angle", "Angle (rad)", 0.0, 0.0)],
        n_rows: 120,
        truth: &[("amplitude", 0.3), ("period", 1.7), ("decay", 7.0), ("phase", 0.02), ("noise", 0.03)],
    },
    Example {
        title: "The muon's lifetime",
        description: "Unbinned decay times, seen only within a window.",
        models: &[(
            "Lifetime",
            "lifetime ~ loguniform(0.1, 20)  # µs\n\
             t ~ exponential(1 / lifetime) in [0.2, 10]\n",
        )],
        columns: &[("t", "Decay time (µs)", 1.0, 1.0)],
        n_rows: 1500,
        truth: &[("lifetime", 2.197)],
    },
    Example {
        title: "A burst of events",
        description: "Arrival times over a day. Is the cluster real, given how many places it could have been?",
        models: &[
            (
                "Burst",
                "steady ~ uniform(0.5, 2)       # per minute\n\
                 boost ~ uniform(3, 5)\n\
                 start ~ uniform(0, 1432)\n\
                 duration ~ uniform(2, 8)\n\
                 rate = steady * (1 + boost * (start <= t < start + duration))\n\
                 t ~ poisson_process(rate, steady * (1440 + boost * duration)) in [0, 1440]\n",
            ),
            ("Steady", "steady ~ uniform(0.5, 2)\nt ~ poisson_process(steady, 1440 * steady) in [0, 1440]\n"),
        ],
        columns: &[("t", "Time (minutes)", 1.0, 1.0)],
        n_rows: 1,
        truth: &[("steady", 1.0), ("boost", 4.5), ("start", 840.0), ("duration", 6.0)],
    },
    Example {
        title: "Aliasing",
        description: "Evenly spaced samples cannot tell a frequency from its alias, so there are two modes.",
        models: &[(
            "Sinusoid",
            "frequency ~ uniform(0.02, 0.98)  # Hz\n\
             amplitude ~ uniform(0, 10)\n\
             phase ~ uniform(0, 2 * pi) periodic\n\
             signal ~ normal(amplitude * cos(2 * pi * frequency * t + phase), 0.8)\n",
        )],
        columns: &[("t", "Time (s)", 0.0, 11.0), ("signal", "Signal (V)", 0.0, 0.0)],
        n_rows: 12,
        truth: &[("frequency", 0.22), ("amplitude", 3.4), ("phase", 2.0)],
    },
];
