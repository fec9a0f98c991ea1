"""Every system's `topics_kept`, and that of random sentences over the systems' range of lengths."""

from pathlib import Path
from statistics import fmean

import numpy as np

from topickeep.analysis.ranking import shared
from topickeep.analysis.runs import Rows, pooled
from topickeep.analysis.stats import interval
from topickeep.io.clusters import read_ids
from topickeep.io.result_csv import write_csv
from topickeep.io.scores import Scores, defined, of_metric, write_scores
from topickeep.io.summaries import read_summaries
from topickeep.stages import Outputs
from topickeep.text.budget import count_words
from topickeep.text.content import Content
from topickeep.text.junk import Junk
from topickeep.text.tokenized import Tokenized
from topickeep.topics.kept.model import KeptModel
from topickeep.topics.kept.scoring import TopicsKept

BAND_POINTS = 4
BAND_ENDS = 0.5, 1.2  # times the shortest system's mean length, and the longest's
MEASURED_SUMMARIES = 200  # of each system, to place the band


def run(
    output: Outputs,
    clusters: Path,
    tokens: Path,
    junk: Path,
    models: Path,
    vocabulary: Path,
    summaries: list[Path],
    systems: list[str],
    rows: Rows,
) -> None:
    content = Content(Tokenized.load(tokens), Junk.load(junk))
    scorer = TopicsKept(read_ids(clusters), content, KeptModel.load(models, vocabulary))
    scores, mean_lengths = {}, []
    for system, path in zip(systems, summaries, strict=True):
        texts = read_summaries(path)
        scores[system] = defined(scorer.scores(texts))
        if texts:
            mean_lengths.append(fmean(map(count_words, list(texts.values())[:MEASURED_SUMMARIES])))
    write_scores(output.scores, scores)
    band = _random_band(scorer, pooled(scores, rows), mean_lengths)
    write_csv(output.random_band, band, ["words", "mean", "low", "high"])


def _random_band(scorer: TopicsKept, scores: Scores, mean_lengths: list[float]) -> list[list[float]]:
    """On the clusters that the leaderboard uses."""
    control = shared(of_metric(scores, "topics_kept")).get("random")
    if control is None:
        return []
    shortest = BAND_ENDS[0] * min(mean_lengths)
    longest = BAND_ENDS[1] * max(mean_lengths)
    rows = []
    for words in np.geomspace(shortest + 1, longest + 1, BAND_POINTS):
        extracts = scorer.of_random_sentences(round(words))
        is_shared = extracts["words"].among(set(control.ids))
        mean_words = extracts["words"].values[is_shared].mean()
        rows.append([mean_words, *interval(extracts["topics_kept"].values[is_shared])])
    return rows
