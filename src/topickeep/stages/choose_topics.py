"""Choose K by mean C_v, unless the user has fixed it, and complete that K's set of seeds."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from topickeep.analysis.choice import as_good_as_best
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.topics.fitting import fit
from topickeep.topics.models import Models, top_words
from topickeep.topics.vocabulary import Texts


def run(
    out: Path, texts: Path, sweep: dict[int, Path], coherence: Path | None, seeds: list[int], settings: dict[str, Any]
) -> None:
    topics = as_good_as_best(read_csv(coherence / "coherence.csv"))[0] if coherence else next(iter(sweep))
    corpus, fitted = Texts.load(texts), Models.load(sweep[topics] / "models.npz")
    further = fit(corpus.counts(), topics=topics, seeds=seeds[len(fitted.seeds) :], **settings)
    phi = np.concatenate([fitted.phi, further.phi])
    Models(phi, seeds, fitted.alpha).save(out / "models.npz")
    shutil.copy(texts / "vocabulary.txt", out)
    # Topics have no identity across seeds, so the first seed's model gives every number and label.
    tops = [[corpus.vocabulary[word] for word in top] for top in top_words(phi[0], 10)]
    rows = [{"topic": k, "label": " ".join(top[:3]), "words": " ".join(top)} for k, top in enumerate(tops, 1)]
    write_csv(out / "topics.csv", rows)
