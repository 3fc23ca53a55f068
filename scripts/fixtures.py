"""Write small sets of draws, with what ArviZ and emcee make of them, for tests/diagnostics.rs.

Run it with arviz (0.x), emcee and numpy installed: python scripts/fixtures.py
"""

# ArviZ marks itself as typed, but leaves the functions used here unannotated.
# mypy: allow-untyped-calls

import json
from importlib.metadata import version
from pathlib import Path

import arviz as az
import emcee
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Case = dict[str, object]

OUTPUT = Path(__file__).resolve().parent.parent / "tests/fixtures/diagnostics.json"
PROBABILITIES = [0.025, 0.16, 0.5, 0.68, 0.95]


def ar1(rng: np.random.Generator, phi: float, chains: int, steps: int) -> Array:
    """Stationary autoregressive chains of unit variance."""
    draws = rng.normal(size=(chains, steps))
    for step in range(1, steps):
        draws[:, step] = phi * draws[:, step - 1] + np.sqrt(1 - phi**2) * draws[:, step]
    return draws


def metropolis(rng: np.random.Generator, chains: int, steps: int) -> Array:
    """Random walks on a standard normal, which reject often and so repeat values."""
    draws = rng.normal(size=(chains, steps))
    for step in range(1, steps):
        current = draws[:, step - 1]
        proposal = current + 4 * draws[:, step]
        accept = np.log(rng.random(chains)) < (current**2 - proposal**2) / 2
        draws[:, step] = np.where(accept, proposal, current)
    return draws


def chains_case(draws: Array) -> Case:
    """Convergence, autocorrelation and intervals for an array of chains by steps."""
    # Short numbers keep the file small, and the references see the same ones.
    draws = draws.round(4)
    functions = [emcee.autocorr.function_1d(chain) for chain in draws]
    return {
        "chains": draws.tolist(),
        "r_hat": float(az.rhat(draws)),
        "ess_bulk": float(az.ess(draws, method="bulk")),
        "ess_tail": float(az.ess(draws, method="tail")),
        "ess_mean": float(az.ess(draws, method="mean")),
        "mcse_mean": np.asarray(az.mcse(draws, method="mean")).item(),
        "time": float(emcee.autocorr.integrated_time(draws.T, c=5, tol=0)[0]),
        "autocorrelation": np.mean(functions, axis=0)[::20].tolist(),
        "mean": float(draws.mean()),
        "sd": float(draws.std(ddof=1)),
        "quantiles": np.quantile(draws, PROBABILITIES).tolist(),
        "hdis": [az.hdi(draws.ravel(), hdi_prob=p).tolist() for p in PROBABILITIES],
    }


def weights_case(log_weights: Array) -> Case:
    """Pareto smoothing. JSON has no infinity, so a weight of zero is null."""

    def listed(values: Array) -> list[float | None]:
        return [float(value) if np.isfinite(value) else None for value in values]

    log_weights = log_weights.round(7)
    smoothed, k = az.psislw(log_weights)
    return {
        "log_weights": listed(log_weights),
        "smoothed": listed(smoothed.round(12)),
        "k": float(k),
    }


def loo_case(rng: np.random.Generator) -> Case:
    """Two normal models, of different widths, for data with one far outlier."""
    data = np.append(rng.normal(size=5), 9.0)
    models = []
    fits = {}
    for sd in (1.0, 2.5):
        means = rng.normal(data.mean(), sd / np.sqrt(data.size), size=(1, 200, 1))
        table = (
            -(((data - means) / sd) ** 2) / 2 - np.log(sd * np.sqrt(2 * np.pi))
        ).round(6)
        fit = az.from_dict(posterior={"mean": means}, log_likelihood={"y": table})
        fits[str(sd)] = loo = az.loo(fit, pointwise=True, reff=1.0)
        models.append(
            {
                "log_likelihoods": table[0].T.tolist(),
                "elpd": float(loo.elpd_loo),
                "standard_error": float(loo.se),
                "p_loo": float(loo.p_loo),
                "pointwise": loo.loo_i.values.tolist(),
                "k": loo.pareto_k.values.tolist(),
            }
        )
    return {"models": models, "difference_error": float(az.compare(fits)["dse"].max())}


def main() -> None:
    """Write the fixture."""
    rng = np.random.default_rng(1)
    chains = {
        "independent": ar1(rng, 0.0, 4, 100),
        "correlated": ar1(rng, 0.8, 4, 250),
        "slow": ar1(rng, 0.995, 3, 700),
        "antithetic": ar1(rng, -0.7, 2, 200),
        "heavy_tailed": ar1(rng, 0.5, 4, 150) / ar1(rng, 0.5, 4, 150),
        "repeats": metropolis(rng, 4, 200),
        "counts": rng.poisson(np.exp(ar1(rng, 0.7, 4, 100))).astype(np.float64),
        "indicator": (ar1(rng, 0.7, 4, 100) > 0.5).astype(np.float64),
        "shifted": ar1(rng, 0.3, 4, 240) + np.array([[0], [0], [0], [2]]),
        "widened": ar1(rng, 0.3, 4, 100) * np.array([[1], [1], [1], [4]]),
        "odd_length": ar1(rng, 0.6, 3, 101),
        "short": ar1(rng, 0.5, 4, 9),
    }
    weights = {
        "bounded": np.log(rng.random(200)),
        "light": 0.5 * rng.normal(size=400),
        "heavy": 0.9 * rng.exponential(size=400) - 1000,
        "mostly_zero": np.where(rng.random(300) < 0.9, -np.inf, rng.normal(size=300)),
        "few": rng.normal(size=21),
    }
    fixture = {
        "versions": {
            name: version(name) for name in ("arviz", "emcee", "numpy", "scipy")
        },
        "probabilities": PROBABILITIES,
        "chains": {name: chains_case(draws) for name, draws in chains.items()},
        "weights": {name: weights_case(values) for name, values in weights.items()},
        "loo": loo_case(rng),
    }
    OUTPUT.write_text(
        json.dumps(fixture, separators=(",", ":"), allow_nan=False) + "\n"
    )


if __name__ == "__main__":
    main()
