"""One run of each peer, timed without its compilation."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import dynesty
import emcee
import nautilus
import numpy as np
import nutpie
import pymc as pm
import stanli
import ultranest
from problems import Array, Problem
from scipy import optimize

N_LIVE = 1000
N_CHAINS = 4
N_DRAWS = 2500

# The draws of each parameter, with a row for each chain.
Chains = dict[str, Array]
Sampler = Callable[[int], tuple[float, Chains]]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def centre(problem: Problem) -> Array:
    """The best fit, which chains start from at no cost in time."""
    ends = [(1e-6, 1 - 1e-6)] * len(problem.priors)
    found = optimize.differential_evolution(
        lambda cube: -problem.log_likelihood(problem.from_cube(cube)),
        ends,
        rng=1,
        tol=1e-6,
    )
    return problem.from_cube(found.x)


def with_emcee(problem: Problem) -> Sampler:
    best = centre(problem)

    def log_posterior(points: Array) -> Array:
        is_inside = ((problem.first < points) & (points < problem.second)).all(axis=-1)
        return np.where(is_inside, problem.log_likelihood(points), -np.inf)

    def sample(seed: int) -> tuple[float, Chains]:
        np.random.seed(seed)
        starts = best + 1e-3 * np.random.normal(size=(32, len(best)))
        sampler = emcee.EnsembleSampler(32, len(best), log_posterior, vectorize=True)
        seconds, _ = timed(lambda: sampler.run_mcmc(starts, 10_000))
        return seconds, dict(zip(problem.priors, sampler.get_chain(discard=200).T))

    return sample


def with_stan(problem: Problem) -> Sampler:
    data: dict[str, Any] = {"n": len(next(iter(problem.data.values())))}
    for name, values in problem.data.items():
        data[name] = values.astype(int) if name == "counts" else values
    model = stanli.Model(stan_code=problem.stan, data=data)
    start = dict(zip(problem.priors, centre(problem)))
    run = partial(model.sample, chains=N_CHAINS, samples=N_DRAWS, parallel_chains=1)

    def sample(seed: int) -> tuple[float, Chains]:
        seconds, fit = timed(
            lambda: run(seed=seed, inits=model.unconstrain(start), refresh=0)
        )
        return seconds, {name: fit.draws(name) for name in problem.priors}

    return sample


def with_nutpie(problem: Problem) -> Sampler:
    prior = pm.Normal if problem.has_normal_priors else pm.Uniform
    with pm.Model() as model:
        assert problem.observe
        problem.observe(*(prior(name, *ends) for name, ends in problem.priors.items()))
    start = dict(zip(problem.priors, centre(problem)))
    compiled = nutpie.compile_pymc_model(model, initial_points=start, jitter_rvs=set())
    run = partial(nutpie.sample, compiled, chains=N_CHAINS, cores=1, progress_bar=False)
    # The first run finishes the compilation.
    run(draws=10, seed=1)

    def sample(seed: int) -> tuple[float, Chains]:
        seconds, trace = timed(lambda: run(draws=N_DRAWS, seed=seed))
        return seconds, {name: trace.posterior[name].values for name in problem.priors}

    return sample


def with_dynesty(problem: Problem, seed: int) -> float:
    sampler = dynesty.NestedSampler(
        lambda point: float(problem.log_likelihood(point)),
        problem.from_cube,
        len(problem.priors),
        nlive=N_LIVE,
        rstate=np.random.default_rng(seed),
    )
    sampler.run_nested(print_progress=False)
    return float(sampler.results.logz[-1])


def with_ultranest(problem: Problem, seed: int) -> float:
    np.random.seed(seed)
    sampler = ultranest.ReactiveNestedSampler(
        list(problem.priors), problem.log_likelihood, problem.from_cube, vectorized=True
    )
    result = sampler.run(
        min_num_live_points=N_LIVE, show_status=False, viz_callback=False
    )
    return float(result["logz"])


def with_nautilus(problem: Problem, seed: int) -> float:
    sampler = nautilus.Sampler(
        problem.from_cube,
        problem.log_likelihood,
        n_dim=len(problem.priors),
        n_live=N_LIVE,
        vectorized=True,
        seed=seed,
    )
    sampler.run()
    return float(sampler.log_z)


def with_annealing(problem: Problem, seed: int) -> float:
    """The highest log likelihood that one try finds."""
    found = optimize.dual_annealing(
        lambda point: -problem.log_likelihood(point),
        list(problem.priors.values()),
        rng=seed,
    )
    return -float(found.fun)
