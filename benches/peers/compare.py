"""Run the peers, read Credence's runs, and print both. Run it with scripts/bench --peers."""

# ArviZ marks itself as typed, but leaves the functions used here unannotated.
# mypy: allow-untyped-calls

import json
import logging
import os
import signal
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import arviz as az
import numpy as np
import problems
import tools
from problems import Problem
from tools import Chains, Sampler, timed

RUNS = Path(os.environ["CREDENCE_RUNS_DIR"])
SEEDS = range(1, 6)
# A peer that takes longer than this gets one seed.
SLOW_SECONDS = 45
PATIENCE_SECONDS = 75.0
NESTED = {
    "UltraNest": tools.with_ultranest,
    "nautilus": tools.with_nautilus,
    "dynesty": tools.with_dynesty,
}


def own_results(method: str, problem: Problem) -> list[dict[str, Any]]:
    paths = (RUNS / f"{method}-{problem.name}-{seed}.json" for seed in SEEDS)
    return [json.loads(path.read_text()) for path in paths]


def own_sampler(method: str, problem: Problem) -> Sampler:
    def sample(seed: int) -> tuple[float, Chains]:
        path = RUNS / f"{method}-{problem.name}-{seed}.csv"
        names = path.open().readline().strip().split(",")
        table = dict(zip(names, np.loadtxt(path, delimiter=",", skiprows=1).T))
        n_chains = int(table["chain"].max()) + 1
        chains = {name: table[name].reshape(n_chains, -1) for name in problem.priors}
        return own_results(method, problem)[seed - 1]["seconds"], chains

    return sample


def in_order(chains: Chains) -> Chains:
    """The draws with the left-hand peak first, and a width's sign dropped."""
    if "xc" in chains:
        return chains | {"w": np.abs(chains["w"])}
    ordered = dict(chains)
    for stem in ("A", "loc", "sd") if "loc1" in chains else ():
        pair = [chains[f"{stem}1"], chains[f"{stem}2"]]
        swapped = np.where(chains["loc1"] > chains["loc2"], pair[::-1], pair)
        ordered[f"{stem}1"], ordered[f"{stem}2"] = swapped
    return ordered


def rate(sampler: Sampler) -> float:
    """The least bulk ESS of any parameter per second, over the runs that do not stick."""
    rates = []
    for seed in SEEDS:
        seconds, chains = sampler(seed)
        draws = in_order(chains).values()
        if max(az.rhat(column) for column in draws) < 1.05:
            rates.append(min(az.ess(column) for column in draws) / seconds)
    return float(median(rates)) if rates else 0.0


def warm_gain(method: str, problem: Problem) -> float:
    """How many times faster a second fit in the tab is, once the code has been compiled."""
    results = own_results(method, problem)
    first, again = (
        median(result[key] for result in results)
        for key in ("seconds", "seconds_again")
    )
    return float(first / again)


def report(work: str, own: str, peer: str, ratio: float, gain: float) -> None:
    print(f"| {work} | {own} | {peer} | {ratio:.3g} | {ratio * gain:.3g} |", flush=True)


def compare_rates(
    method: str, problem: Problem, peers: dict[str, Callable[[Problem], Sampler]]
) -> None:
    own = rate(own_sampler(method, problem))
    rates = {name: rate(prepare(problem)) for name, prepare in peers.items()}
    listed = ", ".join(f"{name} {value:,.0f}" for name, value in rates.items())
    work = f"Effective draws a second, `{method}`, `{problem.name}`"
    ratio = own / max(rates.values())
    report(work, f"{own:,.0f}", listed, ratio, warm_gain(method, problem))


def give_up(*_: object) -> None:
    raise TimeoutError


def within(limit: float, work: Callable[[], float]) -> tuple[float, float] | None:
    """The seconds that some work takes and its result, unless it takes too long."""
    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        return timed(work)
    except TimeoutError:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def fastest_nested(problem: Problem) -> tuple[float, str]:
    """The peers race on one seed, and each is stopped once it has lost."""
    winner, limit = None, PATIENCE_SECONDS
    for name, run in NESTED.items():
        if first := within(limit, partial(run, problem, SEEDS[0])):
            winner, limit = (name, first), first[0]
    if not winner:
        return limit, f"None finished in {limit} s, so the ratio is a lower bound"
    name, first = winner
    seeds = SEEDS[1:] if first[0] < SLOW_SECONDS else ()
    runs = [first] + [timed(partial(NESTED[name], problem, seed)) for seed in seeds]
    seconds = median(seconds for seconds, _ in runs)
    miss = median(abs(found - problem.expected["log_evidence"]) for _, found in runs)
    return seconds, f"{name} {seconds:.3g} s, off by {miss:.2f}"


def compare_evidence(problem: Problem) -> float:
    results = own_results("auto", problem)
    exact = problem.expected["log_evidence"]
    assert all(abs(result["log_evidence"] - exact) < 0.05 for result in results)
    own = median(result["seconds"] for result in results)
    peer, account = fastest_nested(problem)
    work = f"Evidence, `auto`, `{problem.name}`"
    report(work, f"{own:.3f} s", account, peer / own, warm_gain("auto", problem))
    return float(peer / own)


def compare_maximum(problem: Problem) -> None:
    def account(runs: list[tuple[float, float]]) -> tuple[float, str]:
        seconds = median(seconds for seconds, _ in runs)
        top = problem.expected["map"]["log_likelihood"]
        n_missed = sum(found < top - 1 for _, found in runs)
        return seconds, f"{seconds:.3f} s, missing {n_missed} of {len(runs)}"

    results = own_results("map", problem)
    own = account([(run["seconds"], run["map"]["log_likelihood"]) for run in results])
    peer = account(
        [timed(partial(tools.with_annealing, problem, seed)) for seed in SEEDS]
    )
    work = f"Global maximum, `map`, `{problem.name}`"
    gain = warm_gain("map", problem)
    report(work, own[1], f"dual annealing {peer[1]}", peer[0] / own[0], gain)


def main() -> None:
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    photopeak, peaks, burst = problems.photopeak(), problems.peaks(), problems.burst()
    print("| Work | Credence | Peer | Times faster | In a second fit |")
    print("|---|---|---|---|---|")
    compare_rates(
        "ensemble", problems.cosine("cosine-narrow"), {"emcee": tools.with_emcee}
    )
    for problem in photopeak, peaks:
        compare_rates(
            "nuts", problem, {"Stan": tools.with_stan, "nutpie": tools.with_nutpie}
        )
    cases = photopeak, problems.cosine("cosine-wide"), burst, peaks
    ratios = [compare_evidence(problem) for problem in cases]
    gain = geometric_mean(warm_gain("auto", problem) for problem in cases)
    report("Evidence, geometric mean", "", "", geometric_mean(ratios), gain)
    compare_maximum(burst)


if __name__ == "__main__":
    main()
