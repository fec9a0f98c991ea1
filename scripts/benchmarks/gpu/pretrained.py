"""`pretrained` with both engines, against what transformers writes in float32."""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest import mock

from gpu import Check, attempt, stand_ins
from topickeep.summarizers import Workload, run
from topickeep.summarizers.pretrained import Pretrained

FAMILIES = {"encoder-decoder": "bart", "causal": "llama"}
CLUSTERS = 16
# Random weights leave many near ties, and one that tips changes all the later words. So only openings are compared.
OPENING_WORDS = 3
LEAST_AGREEMENT = {"float32": 0.9, "float16": 0.6}


def checks(device: str, preset: str, data_folder: Path | None, seconds: float) -> Iterator[Check]:
    for kind, family in FAMILIES.items():
        with tempfile.TemporaryDirectory() as folder:
            yield from attempt(kind, _family_checks, family, stand_ins.SIZES[preset], device, Path(folder))


def _family_checks(family: str, sizes: stand_ins.Sizes, device: str, folder: Path) -> Iterator[Check]:
    model = stand_ins.save(family, sizes, folder)
    work = Workload(stand_ins.clusters(CLUSTERS, sizes), sizes.summary_words)

    def system(engine: str, precision: str, beam: int = 1) -> Pretrained:
        """The prompt ends with the sources, since a random model's first words hang on its last ones."""
        options = {"engine": engine, "precision": precision, "beam": beam, "min_tokens": sizes.summary_words}
        return Pretrained(model=model, prompt="{documents}", **options)

    expected = _openings(system("transformers", "float32"), work)  # This also warms the card up.
    distinct_count = len(set(expected))
    yield Check("the sources decide the words", distinct_count > 1, distinct_count, "distinct openings")
    for precision in "float32", "float16":
        yield from attempt(f"transformers, {precision}", _compare, system("transformers", precision), work, expected)

    for step in system("auto", "float32").steps():
        converted = Path(tempfile.mkdtemp(dir=folder))
        step.train(replace(work, clusters=[]), converted)
        work = replace(work, model=converted, base=work.model)
    for precision in ["float32", "float16"] if device == "cuda" else ["float32"]:  # It has no float16 on a CPU.
        yield from attempt(f"CTranslate2, {precision}", _compare_converted, system("auto", precision), work, expected)
    yield from attempt("the default engine and precision, beam 4", _time, system("auto", "auto", beam=4), work)


def _openings(system: Pretrained, work: Workload) -> list[tuple[str, ...]]:
    return [tuple(row.summary.split()[:OPENING_WORDS]) for row in run(system, work)]


def _speed(start: float, openings: list[tuple[str, ...]]) -> Check:
    return Check("speed, with loading", all(openings), len(openings) / (time.perf_counter() - start), "clusters/s")


def _time(system: Pretrained, work: Workload) -> Iterator[Check]:
    start = time.perf_counter()
    yield _speed(start, _openings(system, work))


def _compare(system: Pretrained, work: Workload, expected: list[tuple[str, ...]]) -> Iterator[Check]:
    start = time.perf_counter()
    openings = _openings(system, work)
    yield _speed(start, openings)
    agreement = fmean(ours == theirs for ours, theirs in zip(openings, expected, strict=True))
    yield Check("opens as expected", agreement >= LEAST_AGREEMENT[system.precision], agreement, "share of clusters")


def _compare_converted(system: Pretrained, work: Workload, expected: list[tuple[str, ...]]) -> Iterator[Check]:
    """`engine: auto` may fall back to transformers, whose figures must not pass for CTranslate2's."""
    import ctranslate2

    with (
        mock.patch.object(ctranslate2, "Translator", wraps=ctranslate2.Translator) as translator,
        mock.patch.object(ctranslate2, "Generator", wraps=ctranslate2.Generator) as generator,
    ):
        results = list(_compare(system, work, expected))
    loads = translator.call_args_list + generator.call_args_list
    if work.model and any(str(work.model) in str(load) for load in loads):
        yield from results
    else:
        yield Check("engine", False, "transformers ran instead", "")
