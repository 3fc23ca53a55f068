//! The examples themselves.

use super::Example;

/// The first is what a first visit shows.
pub static EXAMPLES: [Example; 12] = [
    Example {
        name: "gamma-line",
        title: "A gamma-ray line",
        description: "A Gaussian peak on a flat background, with Poisson counts.",
        models: &[
            (
                "Peak",
                "# Priors: what is plausible before seeing the data\n\
                 height ~ uniform(0, 300)\n\
                 centre ~ uniform(655, 669)     # in keV\n\
                 width ~ uniform(0.3, 3)        # in keV\n\
                 background ~ uniform(0, 100)\n\n\
                 # The curve, and how the data scatter about it\n\
                 peak = height * exp(-(energy - centre)^2 / (2 * width^2))\n\
                 counts ~ poisson(background + peak)\n\n\
                 # Anything you derive gets a posterior too\n\
                 fwhm = 2.355 * width           # in keV\n",
            ),
            ("No peak", "background ~ uniform(0, 100)\ncounts ~ poisson(background + 0 * energy)\n"),
        ],
        columns: &[("energy", "Energy (keV)", 654.0, 670.0), ("counts", "Counts", 0.0, 0.0)],
        n_rows: 65,
        truth: &[("height", 90.0), ("centre", 661.66), ("width", 1.1), ("background", 32.0)],
    },
    Example {
        name: "spring",
        title: "Hooke's law",
        description: "A straight line with error bars, and whether the data call for a bend.",
        models: &[
            (
                "Line",
                "k ~ uniform(5, 100)            # in N/m\n\
                 rest ~ uniform(0, 20)          # in cm\n\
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
        name: "pendulum",
        title: "A damped pendulum",
        description: "An oscillation with a phase that wraps round, and scatter of unknown size.",
        models: &[(
            "Damped",
            "amplitude ~ uniform(0, 1)\n\
             period ~ loguniform(0.5, 5)    # in s\n\
             decay ~ loguniform(1, 100)     # in s\n\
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
        name: "muon",
        title: "The muon's lifetime",
        description: "Unbinned decay times, seen only within a window.",
        models: &[(
            "Lifetime",
            "lifetime ~ loguniform(0.1, 20)  # in µs\n\
             t ~ exponential(1 / lifetime) in [0.2, 10]\n",
        )],
        columns: &[("t", "Decay time (µs)", 1.0, 1.0)],
        n_rows: 1500,
        truth: &[("lifetime", 2.197)],
    },
    Example {
        name: "burst",
        title: "A burst of events",
        description: "Arrival times over a day. Is the cluster real, given how many places it could have been?",
        models: &[
            (
                "Burst",
                "steady ~ uniform(0.5, 2)       # in 1/min\n\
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
        name: "aliasing",
        title: "Aliasing",
        description: "Evenly spaced samples cannot tell a frequency from its alias, so there are two modes.",
        models: &[(
            "Sinusoid",
            "frequency ~ uniform(0.02, 0.98)  # in Hz\n\
             amplitude ~ uniform(0, 10)\n\
             phase ~ uniform(0, 2 * pi) periodic\n\
             signal ~ normal(amplitude * cos(2 * pi * frequency * t + phase), 0.8)\n",
        )],
        columns: &[("t", "Time (s)", 0.0, 11.0), ("signal", "Signal (V)", 0.0, 0.0)],
        n_rows: 12,
        truth: &[("frequency", 0.22), ("amplitude", 3.4), ("phase", 2.0)],
    },
    Example {
        name: "doublet",
        title: "How many peaks?",
        description: "The sodium doublet, barely resolved. The evidence chooses between one line and two.",
        models: &[
            (
                "Two lines",
                "first ~ uniform(588, 590)      # in nm\n\
                 splitting ~ uniform(0.2, 1.2)  # in nm\n\
                 width ~ uniform(0.1, 0.8)      # in nm\n\
                 height1 ~ uniform(0, 400)\n\
                 height2 ~ uniform(0, 400)\n\
                 dark ~ uniform(0, 50)\n\n\
                 line(at) = exp(-(wavelength - at)^2 / (2 * width^2))\n\
                 line1 = height1 * line(first)\n\
                 line2 = height2 * line(first + splitting)\n\
                 counts ~ poisson(dark + line1 + line2)\n",
            ),
            (
                "One line",
                "centre ~ uniform(588, 590)     # in nm\n\
                 width ~ uniform(0.1, 0.8)      # in nm\n\
                 height ~ uniform(0, 400)\n\
                 dark ~ uniform(0, 50)\n\n\
                 line = height * exp(-(wavelength - centre)^2 / (2 * width^2))\n\
                 counts ~ poisson(dark + line)\n",
            ),
        ],
        columns: &[("wavelength", "Wavelength (nm)", 587.5, 591.0), ("counts", "Counts", 0.0, 0.0)],
        n_rows: 71,
        truth: &[
            ("first", 588.995),
            ("splitting", 0.597),
            ("width", 0.24),
            ("height1", 180.0),
            ("height2", 90.0),
            ("dark", 12.0),
        ],
    },
    Example {
        name: "outliers",
        title: "Planck's constant",
        description: "A straight line through readings with outliers. Heavy tails keep them from pulling it.",
        models: &[
            (
                "Heavy tails",
                "h ~ uniform(0, 15)             # in 10⁻³⁴·J·s\n\
                 work ~ uniform(0, 5)           # in eV\n\
                 noise ~ loguniform(0.005, 2)   # in V\n\n\
                 # Student's t expects a wild reading now and then\n\
                 stopping ~ student_t(1.5, h * frequency / 1602.2 - work, noise)\n",
            ),
            (
                "Gaussian",
                "h ~ uniform(0, 15)             # in 10⁻³⁴·J·s\n\
                 work ~ uniform(0, 5)           # in eV\n\
                 noise ~ loguniform(0.005, 2)   # in V\n\
                 stopping ~ normal(h * frequency / 1602.2 - work, noise)\n",
            ),
        ],
        columns: &[
            ("frequency", "Frequency (THz)", 520.0, 820.0),
            ("stopping", "Stopping voltage (V)", 0.0, 0.0),
        ],
        n_rows: 61,
        truth: &[("h", 6.626), ("work", 1.5), ("noise", 0.05)],
    },
    Example {
        name: "resonance",
        title: "A resonant circuit",
        description: "The response of an RLC circuit, with its quality factor and a derived bandwidth.",
        models: &[(
            "Resonance",
            "peak ~ uniform(0, 10)          # in V\n\
             f0 ~ uniform(2, 10)            # in kHz\n\
             Q ~ loguniform(0.5, 100)\n\n\
             response = peak / sqrt(1 + Q^2 * (f / f0 - f0 / f)^2)\n\
             voltage ~ normal(response, error)\n\n\
             bandwidth = f0 / Q             # in kHz\n",
        )],
        columns: &[
            ("f", "Frequency (kHz)", 2.0, 10.0),
            ("voltage", "Amplitude (V)", 0.0, 0.0),
            ("error", "Error (V)", 0.12, 0.12),
        ],
        n_rows: 41,
        truth: &[("peak", 4.2), ("f0", 5.03), ("Q", 6.5)],
    },
    Example {
        name: "efficiency",
        title: "A detector's efficiency",
        description: "Hits out of 40 tries at each voltage. Binomial counts stay honest near 0 and 100%.",
        models: &[(
            "Turn-on",
            "plateau ~ uniform(0, 1)\n\
             threshold ~ uniform(1200, 1800)  # in V\n\
             rise ~ loguniform(5, 300)        # in V\n\n\
             efficiency = plateau / (1 + exp((threshold - voltage) / rise))\n\
             hits ~ binomial(40, efficiency)\n",
        )],
        columns: &[("voltage", "Voltage (V)", 1200.0, 1800.0), ("hits", "Hits in 40 tries", 0.0, 0.0)],
        n_rows: 25,
        truth: &[("plateau", 0.94), ("threshold", 1460.0), ("rise", 38.0)],
    },
    Example {
        name: "silver",
        title: "Two half-lives",
        description: "Activated silver holds two isotopes. Their half-lives trade off against each other.",
        models: &[(
            "Two isotopes",
            "short ~ loguniform(5, 60)      # half-life, in s\n\
             long ~ loguniform(60, 600)     # half-life, in s\n\
             n_short ~ uniform(0, 2000)\n\
             n_long ~ uniform(0, 500)\n\
             background ~ measured(4, 0.3)  # counted beforehand\n\n\
             silver110 = n_short * 2^(-t / short)\n\
             silver108 = n_long * 2^(-t / long)\n\
             counts ~ poisson(silver110 + silver108 + background)\n",
        )],
        columns: &[("t", "Time (s)", 0.0, 420.0), ("counts", "Counts in 5 s", 0.0, 0.0)],
        n_rows: 85,
        truth: &[("short", 24.6), ("long", 143.0), ("n_short", 420.0), ("n_long", 95.0), ("background", 4.0)],
    },
    Example {
        name: "disagreement",
        title: "Laboratories that disagree",
        description: "Eight values of G scatter by more than their errors. A hierarchical model combines them.",
        models: &[
            (
                "Hidden biases",
                "G ~ uniform(6.66, 6.69)        # in 10⁻¹¹·N·m²/kg²\n\n\
                 # Each laboratory has a bias, of a typical size that is unknown too\n\
                 spread ~ exponential(1000)\n\
                 bias[lab] ~ normal(0, spread)\n\
                 value ~ normal(G + bias[lab], error)\n",
            ),
            ("Weighted mean", "G ~ uniform(6.66, 6.69)\nvalue ~ normal(G + 0 * lab, error)\n"),
        ],
        columns: &[
            ("lab", "Laboratory", 1.0, 8.0),
            ("value", "G (1e-11 N m²/kg²)", 0.0, 0.0),
            ("error", "Quoted error", 0.0005, 0.00015),
        ],
        n_rows: 8,
        truth: &[
            ("G", 6.6743),
            ("spread", 0.001),
            ("bias[1]", -0.0012),
            ("bias[2]", 0.0004),
            ("bias[3]", 0.0013),
            ("bias[4]", -0.0001),
            ("bias[5]", -0.0017),
            ("bias[6]", 0.0011),
            ("bias[7]", 0.0002),
            ("bias[8]", -0.0005),
        ],
    },
];
