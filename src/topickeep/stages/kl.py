"""Each summary's divergence from its sources: as it is, at a fixed length, and beside a random extract."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from topickeep.analysis.robustness import Setting
from topickeep.io import parquet
from topickeep.io.scores import Score, write_scores
from topickeep.store.digests import digest
from topickeep.text.tokenized import Numbers, Tokenized, counts
from topickeep.topics.divergence import js, kl
from topickeep.topics.inference import infer
from topickeep.topics.models import Models
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import load_vocabulary

MOST_TOO_SHORT = 0.1


def run(
    out: Path,
    clusters: Path,
    tokens: Path,
    summaries: Path,
    sources: Path,
    vectors: Path,
    model: Path,
    sweep: list[Path],
    equal_words: int,
) -> None:
    source, summary = TopicVectors.load(sources / "means.parquet").pair(TopicVectors.load(vectors / "theta.parquet"))
    ids, scores, grid = summary.ids, {}, dict[str, Score]()
    if ids:
        texts, known = parquet.read_summaries(summaries), {word: n for n, word in enumerate(load_vocabulary(model))}
        own, extracts = (
            Tokenized.of([[texts[key]] for key in ids], lambda text: [text]),
            Tokenized.load(tokens / "shuffled.parquet"),
        )
        # A summary with no known word has failed. It is measured as if it had the common length, not excused as short.
        failed = summary.known_words == 0
        lengths = np.maximum(own.lengths(), equal_words * failed)
        places = {key: place for place, key in enumerate(parquet.read_ids(clusters))}
        rows, wanted = [places[key] for key in ids], np.zeros(len(places), int)
        wanted[rows] = lengths
        whole, cut = _openings(own, known, lengths, np.full(len(ids), equal_words))
        random, models = _openings(extracts, known, wanted)[0][rows], Models.load(model / "models.npz")
        chance, too_short = infer(random, models.phi, models.alpha), lengths[:, None] < equal_words
        too_short |= too_short.mean() > MOST_TOO_SHORT  # the mean of the rest would not compare with other systems'
        values = {
            "kl": kl(source.theta, summary.theta),
            "js": js(source.theta, summary.theta),
            "kl_equal_length": np.where(too_short, np.nan, kl(source.theta, infer(cut, models.phi, models.alpha))),
            "kl_random": kl(source.theta, chance),
            "js_random": js(source.theta, chance),
            "no_known_word": failed[:, None].astype(float),
        }
        values["kl_excess"] = values["kl"] - values["kl_random"]
        settings = f"K:{models.topics}|alpha:{models.alpha}|seeds:{len(models.seeds)}|equal:{equal_words}"
        signature = f"{settings}|model:{digest(model / 'models.npz')[:12]}"
        scores = {metric: Score(ids, value, signature) for metric, value in values.items()}
        for other in Models.sweep(sweep):
            means = TopicVectors.load(sources / f"means-{other.topics}-{other.alpha}.parquet").pair(summary)[0].theta
            seeds = len(other.seeds)
            same = np.array_equal(other.phi, models.phi[:seeds]) and other.alpha == models.alpha
            theta = summary.theta[:, :seeds] if same else infer(whole, other.phi, other.alpha)
            found = {"kl": kl(means, theta), "kl_reverse": kl(theta, means), "js": js(means, theta)}
            if other.alpha == models.alpha:
                found["js_random"] = js(means, chance[:, :seeds] if same else infer(random, other.phi, other.alpha))
            grid |= {str(Setting(other.topics, other.alpha, name)): Score(ids, value) for name, value in found.items()}
    write_scores(out / "scores.parquet", scores)
    write_scores(out / "sweep.parquet", grid)


def _openings(texts: Tokenized, known: dict[str, int], *lengths: Numbers) -> list[csr_array]:
    """For each list of lengths, the known words among the first so many of each text."""
    terms, places, starts = texts.terms(known), texts.places(), texts.group_tokens
    kept = (np.where(places <= np.repeat(words, np.diff(starts)), terms, -1) for words in lengths)
    return [counts(own, starts, len(known)) for own in kept]
