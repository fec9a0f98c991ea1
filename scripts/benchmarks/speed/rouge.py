"""ROUGE beside rouge-score-rs and ROUGE-1.5.5, from raw text, in CPU time on one core."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from speed import Row

from rouge_parity import FAST, ROUGE_SCORE_MEASURES, SLOW, SYSTEMS, Cases, perl, read
from rouge_score_rs.rouge_scorer import RougeScorer
from studies import OUTPUTS

from topickeep.rouge.scoring import score
from topickeep.rouge.settings import MEASURES, RougeSettings
from topickeep.rouge.stemming import nltk_stem, perl_stem

REPEATS = 5


def clock() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def cpu_seconds(job: Callable[[], object]) -> float:
    """No stem is remembered from an earlier run."""
    perl_stem.cache_clear()
    nltk_stem.cache_clear()
    start = clock()
    job()
    return clock() - start


def rust(cases: Cases) -> None:
    scorer = RougeScorer(ROUGE_SCORE_MEASURES, use_stemmer=True)
    scorer.score_batch([reference for (reference,) in cases.references], cases.summaries)


def beside_rust(cases: Cases) -> Row:
    """The two take turns, so that a change in the machine's load falls on both."""
    settings = RougeSettings(preset="rouge_score")
    our_times = []
    peer_times = []
    for _ in range(REPEATS):
        our_times.append(cpu_seconds(partial(score, *cases, ROUGE_SCORE_MEASURES, settings)))
        peer_times.append(cpu_seconds(partial(rust, cases)))
    job = "ROUGE-1, 2, L and Lsum alone"
    label = f"{len(cases.summaries):,} pairs"
    return Row(job, label, median(our_times), peer="rouge-score-rs", peer_warm=median(peer_times))


def beside_perl(cases: Cases) -> Row:
    our_times = [cpu_seconds(partial(score, *cases, MEASURES, RougeSettings())) for _ in range(REPEATS)]
    peer_seconds = sum(cpu_seconds(partial(perl, *cases, f"-m {flags}")) for flags in (FAST, SLOW))
    label = f"{len(cases.summaries):,} pairs"
    return Row("Every ROUGE variant alone", label, median(our_times), peer="ROUGE-1.5.5", peer_warm=peer_seconds)


def rows(data: Path, work: Path) -> Iterator[Row]:
    cases = read(data / OUTPUTS)
    score(*cases.part(slice(1)), MEASURES, RougeSettings())  # compiled once for each installation
    one_system = cases.part(slice(SYSTEMS.index("hi_map"), None, len(SYSTEMS)))
    yield beside_rust(cases)
    yield beside_rust(one_system)
    yield beside_perl(cases.part(slice(400)))
