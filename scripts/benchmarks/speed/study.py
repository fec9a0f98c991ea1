"""The whole study on two cores, beside a script that uses sumy, gensim and rouge-score."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from common import timed
from speed import Row
from speed._running import PEERS, process

from studies import TEST, imported, run_study


def rows(data: Path, work: Path) -> Iterator[Row]:
    study = {
        "datasets": {"news": {"test": str(data / TEST)}},
        "systems": {"lexrank": None, "textrank": None} | imported(data),
    }
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(work / "compiled")):
        yield Row("The demo, first after installing", "demo", workflow=run_study(work / "first", "r", "--cores=2"))
        yield Row("The demo", "demo", workflow=run_study(work / "demo", "r", "--cores=2"))
    same = study | {"topics": {"seeds": 1, "other_alphas": []}}  # the script's six models, rather than 39
    one, two = (run_study(work / f"same {cores}", "r", f"--cores={cores}", **same) for cores in (1, 2))
    default = run_study(work / "2", "r", "--cores=2", **study)
    script = process(PEERS / "study.py", data / TEST, data / "multi_news_outputs", work)[0]
    for job, seconds in ("The whole study, one seed", two), ("The whole study, by default", default):
        yield Row(job, "5,622 cut", workflow=seconds, peer="sumy, gensim and rouge-score, one seed", peer_cold=script)

    def loops(processes: int) -> None:
        with ThreadPoolExecutor(processes) as pool:
            list(pool.map(lambda _: process("-c", "for n in range(10**7): str(n).split()"), range(4)))

    note = f"Independent Python loops gain {timed(loops, 1)[0] / timed(loops, 2)[0]:.2f}x"
    yield Row("With one seed, on two cores", "5,622 cut", workflow=two, peer="one core", peer_cold=one, note=note)
    for job, added, target in ("Nothing to do", (), 3), ("Adding an imported system", ("gold",), 20):
        study["systems"] |= imported(data, added)
        seconds = run_study(work / "2", "r", "--cores=2", **study)
        yield Row(job, "5,622 cut", workflow=seconds, peer="target", peer_cold=target)
