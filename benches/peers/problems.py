"""The benchmark's cases, written as a user of each peer would write them."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from scipy import special

Array = NDArray[np.float64]

PHOTOPEAK_STAN = """
data { int n; vector[n] energy; array[n] int counts; }
parameters { real a; real xc; real w; real y0; }
model {
  a ~ normal(900, 50); xc ~ normal(161, 1); w ~ normal(0.7, 0.3); y0 ~ normal(1350, 30);
  counts ~ poisson(a * exp(-square(energy - xc) / (2 * square(w))) + y0);
}"""

PEAKS_STAN = """
data { int n; vector[n] x; vector[n] y; vector[n] dy; }
parameters {
  real<lower=0, upper=10> a; real<lower=1, upper=15> b;
  real<lower=10, upper=283> A1; real<lower=3, upper=7> loc1; real<lower=0.1, upper=4> sd1;
  real<lower=10, upper=283> A2; real<lower=3, upper=7> loc2; real<lower=0.1, upper=4> sd2;
}
model {
  y ~ normal(a + b * x + A1 * exp(-square((x - loc1) / sd1))
             + A2 * exp(-square((x - loc2) / sd2)), dy);
}"""


@dataclass
class Problem:
    """A case, with each function taking one point or a row for each of many."""

    name: str
    data: dict[str, Array]
    expected: dict[str, Any]
    # The ends of each uniform prior, or the mean and sd of each normal one.
    priors: dict[str, tuple[float, float]]
    log_likelihood: Callable[[Array], Array]
    has_normal_priors: bool = False
    stan: str = ""
    # Adds the likelihood to a PyMC model, given its parameters.
    observe: Callable[..., object] | None = None

    def __post_init__(self) -> None:
        self.first, self.second = np.array(list(self.priors.values())).T

    def from_cube(self, cube: Array) -> Array:
        if self.has_normal_priors:
            return np.asarray(self.first + self.second * special.ndtri(cube))
        return np.asarray(self.first + (self.second - self.first) * cube)


def load(name: str) -> tuple[str, dict[str, Array], dict[str, Any]]:
    folder = Path(os.environ["CREDENCE_REFERENCE_DIR"]) / "cases" / name
    table = np.genfromtxt(folder / "data.csv", delimiter=",", names=True)
    data = {key: np.array(table[key]) for key in table.dtype.names or ()}
    return name, data, json.loads((folder / "expected.json").read_text())


def columns(points: Array) -> Array:
    """Each parameter, shaped to broadcast over the rows of the data."""
    return points.T[..., None]


def gaussian(y: Array, sd: Array) -> Callable[[Array], Array]:
    constant = -np.log(sd * math.sqrt(2 * math.pi)).sum()
    return lambda mean: constant - 0.5 * (((y - mean) / sd) ** 2).sum(axis=-1)


def cosine(name: str) -> Problem:
    _, data, _ = case = load(name)
    score = gaussian(data["y"], data["sigma"])

    def log_likelihood(points: Array) -> Array:
        w, c, amplitude, phi = columns(points)
        return score(c + amplitude * np.cos(w * data["t"] + phi))

    priors = {"w": (0, 3.4), "c": (-10, 10), "A": (0, 10), "phi": (0, 2 * math.pi)}
    return Problem(*case, dict(priors), log_likelihood)


def photopeak() -> Problem:
    _, data, _ = case = load("photopeak")
    counts = data["counts"]
    constant = -special.gammaln(counts + 1).sum()

    def curve(exp: Callable[..., Any], *parameters: Any) -> Any:
        a, xc, w, y0 = parameters
        return a * exp(-((data["energy"] - xc) ** 2) / (2 * w**2)) + y0

    def log_likelihood(points: Array) -> Array:
        mean = curve(np.exp, *columns(points))
        return np.asarray(constant + (counts * np.log(mean) - mean).sum(axis=-1))

    def observe(*parameters: Any) -> object:
        return pm.Poisson("counts", curve(pm.math.exp, *parameters), observed=counts)

    priors = {"a": (900, 50), "xc": (161, 1), "w": (0.7, 0.3), "y0": (1350, 30)}
    return Problem(*case, dict(priors), log_likelihood, True, PHOTOPEAK_STAN, observe)


def peaks() -> Problem:
    _, data, _ = case = load("peaks-2")
    x, score = data["x"], gaussian(data["y"], data["dy"])

    def curve(exp: Callable[..., Any], *parameters: Any) -> Any:
        a, b, a1, loc1, sd1, a2, loc2, sd2 = parameters
        first = a1 * exp(-(((x - loc1) / sd1) ** 2))
        return a + b * x + first + a2 * exp(-(((x - loc2) / sd2) ** 2))

    def observe(*parameters: Any) -> object:
        mean = curve(pm.math.exp, *parameters)
        return pm.Normal("y", mean, data["dy"], observed=data["y"])

    priors: dict[str, tuple[float, float]] = {"a": (0, 10), "b": (1, 15)}
    for peak in "12":
        priors |= {f"A{peak}": (10, 283), f"loc{peak}": (3, 7), f"sd{peak}": (0.1, 4)}
    return Problem(
        *case,
        priors,
        lambda points: score(curve(np.exp, *columns(points))),
        stan=PEAKS_STAN,
        observe=observe,
    )


def burst() -> Problem:
    _, data, _ = case = load("burst")
    times = np.sort(data["t"])
    constant = -math.lgamma(len(times) + 1)

    def log_likelihood(points: Array) -> Array:
        rate, s, start, duration = points.T
        inside = times.searchsorted(start + duration) - times.searchsorted(start)
        events = len(times) * np.log(rate) + inside * np.log1p(s)
        return np.asarray(constant + events - rate * (1440 + s * duration))

    priors = {
        "r_bg": (0.5, 2),
        "s": (3, 5),
        "t_start": (-10, 1440),
        "t_duration": (2, 8),
    }
    return Problem(*case, dict(priors), log_likelihood)
