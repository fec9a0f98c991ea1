"""The whole study on two cores, beside a script that uses sumy, gensim and rouge-score."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from common import timed
from speed import Row
from speed._running import PEERS, process

from studies import OUTPUTS, TEST, imported, run_study, whole_study

INPUT = "5,622 cut"


def run_loops(processes: int) -> None:
    """Four busy Python processes, so many at a time."""
    with ThreadPoolExecutor(processes) as pool:
        loops = [pool.submit(process, "-c", "for n in range(10**7): str(n).split()") for _ in range(4)]
        for loop in loops:
            loop.result()


def gain_from_second_core() -> float:
    """The most that this machine allows."""
    on_one_core, _ = timed(run_loops, 1)
    on_two_cores, _ = timed(run_loops, 2)
    return on_one_core / on_two_cores


def rows(data: Path, work: Path) -> Iterator[Row]:
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(work / "compiled")):
        yield Row("The demo, first after installing", "demo", workflow=run_study(work / "first", "r", "--cores=2"))
        yield Row("The demo", "demo", workflow=run_study(work / "demo", "r", "--cores=2"))

    study = whole_study(data)
    one_seed = study | {"topics": {"seeds": 1, "other_alphas": []}}  # the script's six models, rather than 39
    on_one_core = run_study(work / "one core", "r", "--cores=1", **one_seed)
    on_two_cores = run_study(work / "two cores", "r", "--cores=2", **one_seed)
    by_default = run_study(work / "default", "r", "--cores=2", **study)
    script = process(PEERS / "study.py", data / TEST, data / OUTPUTS, work)
    peer = "sumy, gensim and rouge-score, one seed"
    yield Row("The whole study, one seed", INPUT, workflow=on_two_cores, peer=peer, peer_cold=script.seconds)
    yield Row("The whole study, by default", INPUT, workflow=by_default, peer=peer, peer_cold=script.seconds)

    job = "With one seed, on two cores"
    note = f"Independent Python loops gain {gain_from_second_core():.2f}x"
    yield Row(job, INPUT, workflow=on_two_cores, peer="one core", peer_cold=on_one_core, note=note)

    unchanged = run_study(work / "default", "r", "--cores=2", **study)
    yield Row("Nothing to do", INPUT, workflow=unchanged, peer="target", peer_cold=3)

    (gold,) = imported(data, ("gold",)).values()
    study["systems"]["their_gold"] = gold | {"allow_copies": True}
    one_more = run_study(work / "default", "r", "--cores=2", **study)
    yield Row("Adding an imported system", INPUT, workflow=one_more, peer="target", peer_cold=20)
