"""ROUGE beside rouge-score-rs and ROUGE-1.5.5, from raw text, in CPU time on one core."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from speed import Row

from rouge_parity import FAST, ROUGE_SCORE_MEASURES, SLOW, perl, read
from rouge_score_rs.rouge_scorer import RougeScorer

from topickeep.rouge.scoring import score
from topickeep.rouge.settings import MEASURES, RougeSettings
from topickeep.rouge.stemming import nltk_stem, perl_stem

REPEATS = 5


def clock() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def cpu_seconds(work: Callable[[], object]) -> float:
    """No stem is remembered from an earlier run."""
    perl_stem.cache_clear()
    nltk_stem.cache_clear()
    start = clock()
    work()
    return clock() - start


def rust(summaries: list[str], references: list[list[str]]) -> None:
    RougeScorer(ROUGE_SCORE_MEASURES, use_stemmer=True).score_batch([text for (text,) in references], summaries)


def rows(data: Path, work: Path) -> Iterator[Row]:
    summaries, references = read(data / "multi_news_outputs")
    score(summaries[:1], references[:1], MEASURES, RougeSettings())
    for cases in (summaries, references), (summaries[1::4], references[1::4]):
        jobs = partial(score, *cases, ROUGE_SCORE_MEASURES, RougeSettings(preset="rouge_score")), partial(rust, *cases)
        ours, peer = map(median, zip(*([cpu_seconds(job) for job in jobs] for _ in range(REPEATS)), strict=True))
        yield Row(
            "ROUGE-1, 2, L and Lsum alone", f"{len(cases[0]):,} pairs", ours, peer="rouge-score-rs", peer_warm=peer
        )
    cases = summaries[:400], references[:400]
    ours = median(cpu_seconds(partial(score, *cases, MEASURES, RougeSettings())) for _ in range(REPEATS))
    peer = sum(cpu_seconds(partial(perl, *cases, f"-m {flags}")) for flags in (FAST, SLOW))
    yield Row("Every ROUGE variant alone", "400 pairs", ours, peer="ROUGE-1.5.5", peer_warm=peer)
