"""Fit LDA with one number of topics: each seed of the sweep, and the first seed under each other prior."""

from pathlib import Path
from types import ModuleType

from topickeep.stages import Outputs
from topickeep.topics.fitting import Fitter
from topickeep.topics.vocabulary import Texts


def run(
    output: Outputs,
    texts: Path,
    topics: int,
    seeds: list[int],
    alpha: float,
    other_alphas: list[float],
    engine: ModuleType,
    eta: float,
    sweeps: int,
) -> None:
    fitter = Fitter(Texts.load(texts).counts(), engine, eta, sweeps)
    fitter.fit(topics, alpha, seeds).save(output.models)
    for other_alpha, path in zip(other_alphas, output.other_priors, strict=True):
        fitter.fit(topics, other_alpha, seeds[:1]).save(path)
