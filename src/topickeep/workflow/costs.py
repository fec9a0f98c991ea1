"""What each stage asks of the cluster, from the size of its input."""

from dataclasses import dataclass
from typing import NamedTuple

START_SECONDS, START_MB = 2, 400
QUICK_SECONDS, QUICK_MB = 30, 2500  # what a login node can spare


class Cost(NamedTuple):
    """For each megabyte of the dataset."""

    seconds: float
    mem_mb: float


# From the part `scale` of scripts/benchmarks: 200 MB of Multi-News with seven rows and K = 30, and 780 MB for the first
# stages. Those that join all rows get three times as long. Those in `PER_MODEL` take their time for each topic model.
COSTS = {
    "prepare": Cost(0.03, 5),
    "summarize": Cost(0.07, 9),
    "join": Cost(0.01, 2),
    "tokenize": Cost(0.07, 9),
    "screen": Cost(0.06, 8),
    "vocabulary": Cost(0.04, 7),
    "lda": Cost(0.06, 7),
    "coherence": Cost(0.01, 2),
    "choose_topics": Cost(0.05, 7),
    "infer": Cost(0.005, 7),
    "kl": Cost(0.004, 11),
    "score": Cost(0.14, 12),
    "leaderboard": Cost(0.05, 12),
    "answers": Cost(0.2, 14),
    "collect": Cost(0.1, 12),
    "cluster": Cost(0.07, 8),
    "explore": Cost(0.15, 16),
    "heatmap": Cost(0.13, 8),
}
PER_MODEL = {"lda", "choose_topics", "infer", "kl"}
ANNOTATE_SECONDS, ANNOTATIONS_MB = 25, 100
SMALL = Cost(0.03, 5)


@dataclass(frozen=True)
class Needs:
    seconds: float = START_SECONDS
    mem_mb: float = START_MB
    gpu: bool = False

    @property
    def quick(self) -> bool:
        return self.seconds <= QUICK_SECONDS and self.mem_mb <= QUICK_MB and not self.gpu

    def minutes_asked(self, attempt: int) -> int:
        """Four times the estimate, since nodes differ, and double that on each retry."""
        return round((5 + 4 * self.seconds / 60) * 2.0 ** (attempt - 1))

    def mem_mb_asked(self, attempt: int) -> int:
        """Half as much again as the estimate, room for the two Snakemake processes in a job, and double on a retry."""
        return round((600 + 1.5 * self.mem_mb) * 2.0 ** (attempt - 1))


def estimate(stage: str, megabytes: float, models: float = 1) -> Needs:
    cost = COSTS.get(stage, SMALL)
    seconds = cost.seconds * megabytes * (models if stage in PER_MODEL else 1)
    return Needs(START_SECONDS + seconds, START_MB + cost.mem_mb * megabytes)
