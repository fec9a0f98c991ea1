"""Per-summary ROUGE beside that of ROUGE-1.5.5 (the Perl script) and of rouge-score."""

import argparse
import gzip
import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from topickeep.rouge.scoring import score
from topickeep.rouge.settings import RougeSettings
from topickeep.text.markup import clean
from topickeep.text.sentences import split_sentences

RELEASE = Path(str(files("rouge_metric"))) / "RELEASE-1.5.5"
SYSTEMS = "copy_transformer", "hi_map", "lexrank", "textrank"
# The script's own builder reads the lists in directory order, which differs between file systems.
BUILD_EXCEPTIONS = 'BEGIN { tie %base, "DB_File", shift } $base{$F[0]} = $F[1]; END { untie %base }'
LABELS = {"L": "Lsum", "W-1.2": "W", "SU*": "SU"}
# One run of the script gives only one kind of skip-bigram.
FAST = "-n 4 -2 4 -u"
SLOW = "-x -w 1.2 -2 -1 -u"
ROUGE_SCORE_MEASURES = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
# The script's flags, with the settings of ours that mean the same.
VARIANTS = {
    "-m": {},
    "-f B": {"references": "best", "stemming": False},
    "-m -l 100": {"word_limit": 100},
}
CHUNK = 400  # summaries in one file of the cache
Values = dict[str, list[float]]


class Cases(NamedTuple):
    summaries: list[str]
    references: list[list[str]]

    def part(self, which: slice) -> "Cases":
        return Cases(self.summaries[which], self.references[which])


def write_pairs(folder: Path, summaries: Sequence[str], references: Sequence[Sequence[str]]) -> None:
    """A file for each text, and the file `pairs`, each of whose lines names a summary and its references."""
    lines = []
    for pair, (summary, its_references) in enumerate(zip(summaries, references, strict=True)):
        names = []
        for index, text in enumerate([summary, *its_references]):
            names.append(f"{pair}.{index}")
            (folder / names[-1]).write_text(text + "\n", encoding="utf-8")
        lines.append(" ".join(names) + "\n")
    (folder / "pairs").write_text("".join(lines))


def write_word_lists(folder: Path) -> None:
    """No stop words, and WordNet's irregular forms."""
    (folder / "smart_common_words.txt").touch()
    lists = [RELEASE / f"data/WordNet-2.0-Exceptions/{kind}.exc" for kind in ("noun", "adv", "verb", "adj")]
    build = ["perl", "-MDB_File", "-ane", BUILD_EXCEPTIONS, "WordNet-2.0.exc.db", *lists]
    subprocess.run(build, cwd=folder, check=True)


def perl(summaries: Sequence[str], references: Sequence[Sequence[str]], flags: str) -> Values:
    """What ROUGE-1.5.5 prints for each summary, under our names."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_pairs(folder, summaries, references)
        write_word_lists(folder)
        command = ["perl", RELEASE / "ROUGE-1.5.5.pl", *f"-e . -d -r 10 {flags} -z SPL pairs X".split()]
        printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    values: Values = {}
    for label, pair, *numbers in re.findall(r"ROUGE-(\S+) Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)", printed):
        for suffix, number in zip(("_recall", "_precision", ""), numbers, strict=True):
            key = f"rouge{LABELS.get(label, label)}{suffix}"
            values.setdefault(key, [-1.0] * len(summaries))[int(pair) - 1] = float(number)
    return values


def cached_perl(cases: Cases, flags: str, cache: Path) -> Values:
    values: Values = {}
    cache.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(cases.summaries), CHUNK):
        chunk = cases.part(slice(start, start + CHUNK))
        digest = hashlib.sha256(json.dumps([*chunk, flags]).encode()).hexdigest()
        path = cache / f"{digest}.json"
        if not path.exists():
            path.write_text(json.dumps(perl(*chunk, flags)))
        for key, numbers in json.loads(path.read_text()).items():
            values.setdefault(key, []).extend(numbers)
    return values


def rouge_score(summaries: Sequence[str], references: Sequence[Sequence[str]], scorer: RougeScorer) -> Values:
    values: Values = {}
    for summary, its_references in zip(summaries, references, strict=True):
        for measure, numbers in scorer.score_multi(its_references, summary).items():
            for suffix, number in zip(("_precision", "_recall", ""), numbers, strict=True):
                values.setdefault(measure + suffix, []).append(number)
    return values


def differences(
    summaries: Sequence[str], references: Sequence[Sequence[str]], expected: Values, /, **options: object
) -> dict[str, list[int]]:
    """For each metric that differs at all, the summaries on which it does."""
    assert expected
    measures = [key for key in expected if "_" not in key]
    our_values = score(summaries, references, measures, RougeSettings(**options))
    differing = {key: np.flatnonzero(our_values[key] != expected[key]).tolist() for key in expected}
    return {key: places for key, places in differing.items() if places}


def read_lines(path: Path) -> list[str]:
    """Each line as a text with one sentence a line."""
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return ["\n".join(split_sentences(clean(line))) for line in lines]


def read(folder: Path) -> Cases:
    """The four systems' summaries of the first cluster, then of the second, and so on, each with its reference."""
    texts_by_file = [read_lines(folder / f"{name}.txt.gz") for name in ("gold", *SYSTEMS)]
    cases = Cases([], [])
    for reference, *outputs in zip(*texts_by_file, strict=True):
        for summary in outputs:
            cases.summaries.append(summary)
            cases.references.append([reference])
    return cases


def with_four_references(cases: Cases, clusters: int) -> Cases:
    """The first system's summaries. The reference and the other three systems' stand in for four references."""
    several = Cases([], [])
    for start in range(0, clusters * len(SYSTEMS), len(SYSTEMS)):
        summary, *other_summaries = cases.summaries[start : start + len(SYSTEMS)]
        several.summaries.append(summary)
        several.references.append(cases.references[start] + other_summaries)
    return several


def report(name: str, cases: Cases, expected: Values, /, **options: object) -> int:
    """Print how we compare, and return the number of metrics that differ."""
    differing = differences(*cases, expected, **options)
    extent = f"{len(cases.summaries):,} summaries x {len(expected)} metrics"
    print(f"{name}: {extent}, differences: {differing or 0}", flush=True)
    return len(differing)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outputs", type=Path, help=f"a folder with a .txt.gz file each for gold, {', '.join(SYSTEMS)}")
    parser.add_argument("cache", type=Path, help="a folder to keep the Perl script's results in")
    parser.add_argument("--slow", type=int, help="compare ROUGE-W and SU* on only the first N summaries")
    parser.add_argument("--python", type=int, help="run rouge-score on only the first N summaries")
    parser.add_argument("--several", type=int, default=40, help="how many cases to score with four references")
    arguments = parser.parse_args()
    all_cases = read(arguments.outputs)
    several = with_four_references(all_cases, arguments.several)
    failures = 0

    scorer = RougeScorer(ROUGE_SCORE_MEASURES, use_stemmer=True)
    python_cases = all_cases.part(slice(arguments.python))
    for name, cases in ("rouge-score", python_cases), ("rouge-score, four references", several):
        expected = rouge_score(*cases, scorer)
        failures += report(name, cases, expected, preset="rouge_score")

    for variant_flags, options in VARIANTS.items():
        for measure_flags in FAST, SLOW:
            flags = f"{variant_flags} {measure_flags}"
            expected = cached_perl(several, flags, arguments.cache)
            failures += report(f"{flags}, four references", several, expected, **options)

    slow_cases = all_cases.part(slice(arguments.slow))
    for measure_flags, cases in (FAST, all_cases), (SLOW, slow_cases):
        flags = f"-m {measure_flags}"
        expected = cached_perl(cases, flags, arguments.cache)
        failures += report(flags, cases, expected)
    return failures


if __name__ == "__main__":
    sys.exit(bool(main()))
