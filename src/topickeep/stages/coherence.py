"""Score every model of the sweep from one count."""

from pathlib import Path

import numpy as np

from topickeep.io.result_csv import write_csv
from topickeep.topics.coherence import coherence
from topickeep.topics.models import Models, top_words
from topickeep.topics.vocabulary import Texts


def run(out: Path, texts: Path, sweep: list[Path], words: int) -> None:
    tops = {}
    for folder in sweep:
        models = Models.load(folder / "models.npz")
        for seed, phi in zip(models.seeds, models.phi, strict=True):
            tops[models.topics, seed] = top_words(phi, words)
    scores = coherence(Texts.load(texts), np.concatenate(list(tops.values())))
    stops = np.cumsum([topics for topics, _ in tops])
    rows = [
        {"topics": topics, "seed": seed, "measure": measure, "value": values[stop - topics : stop].mean()}
        for (topics, seed), stop in zip(tops, stops, strict=True)
        for measure, values in scores.items()
    ]
    write_csv(out / "coherence.csv", rows)
