"""Does a summary guided by an aspect match the sentences picked for it in AspectNews (Ahuja et al. 2022)?"""

import argparse
import re
from collections.abc import Callable
from functools import partial
from itertools import permutations
from pathlib import Path

from common import row

import numpy as np
from guided import annotate, summaries

from topickeep.analysis.stats import paired_test
from topickeep.core.records import Cluster
from topickeep.rouge.scoring import score
from topickeep.rouge.settings import RougeSettings
from topickeep.summarizers.guided import Guided
from topickeep.summarizers.keeper import Keeper

FILES = {"geography": "eq_100_geo.txt", "recovery": "eq_100_rescue.txt"}
WORDINGS = {
    "from the names": {
        "geography": "Where was it? What is the geography, region or location?",
        "recovery": "What were the recovery, rescue and aid efforts?",
    },
    "the dataset's own": {
        "geography": "geography, region, or location",
        "recovery": "recovery and aid efforts (death toll and injuries, foreign/domestic government assistance, "
        "impact on survivors)",
    },
}


def read(path: Path) -> dict[str, list[str]]:
    """Each article, with each person's choice of its sentences."""
    found = {}
    for record in re.split(r"(?m)^(?=Sentence 0: )", path.read_text(encoding="utf-8"))[1:]:
        text, *picks = re.split(r"(?m)^Annotator \d+: ", record)
        sentences = [" ".join(sentence.split()) for sentence in re.split(r"(?m)^Sentence \d+: ", text)[1:]]
        numbers = [sorted(map(int, re.findall(r"(\d+) \(importance", pick))) for pick in picks]
        found["\n\n".join(sentences)] = ["\n".join(sentences[number] for number in pick) for pick in numbers]
    return found


def rouge2(texts: list[str], references: list[list[str]]) -> np.ndarray:
    return score(texts, references, ["rouge2"], RougeSettings())["rouge2"]


def sentences(texts: list[str], references: list[list[str]]) -> np.ndarray:
    """F over whole sentences, averaged over the people. Our splitter may cut one of theirs in two."""

    def f(text: str, picks: str) -> float:
        ours, theirs = text.split("\n"), picks.split("\n")
        return (
            2
            * sum(any(line in pick or pick in line for line in ours if line) for pick in theirs if pick)
            / len(ours + theirs)
        )

    return np.array([np.mean([f(text, picks) for picks in own]) for text, own in zip(texts, references, strict=True)])


def compare(label: str, match: Callable[[str, str], np.ndarray]) -> None:
    """`match` scores each article's summary, guided by one aspect, against the picks for one."""
    scores = {name: np.array([match(name, name), match(other, name)]) for name, other in permutations(FILES)}
    for name, (own, other) in (scores | {"both": np.mean(list(scores.values()), axis=0)}).items():
        test = paired_test((own - other)[:, None])
        difference = f"{test.mean:.3f} ({test.low:.3f} to {test.high:.3f})"
        row(label, name, f"{own.mean():.3f}", f"{other.mean():.3f}", difference, f"{test.p:.2g}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds eq_100_geo.txt and eq_100_rescue.txt")
    parser.add_argument("--words", type=int, default=100, help="the budget; half the articles have under 212 words")
    arguments = parser.parse_args()
    picked = {name: read(arguments.folder / file) for name, file in FILES.items()}
    texts = [text for text in picked["geography"] if text in picked["recovery"]]
    clusters = annotate([Cluster(str(number), [text]) for number, text in enumerate(texts)])

    picks = {name: [picked[name][text] for text in texts] for name in FILES}

    def system(
        measure: Callable[..., np.ndarray], kind: type, asked: dict[str, str], guide: str, aspect: str
    ) -> np.ndarray:
        made = summaries(kind(aspects=[asked[guide]]), clusters, arguments.words)
        return measure([one.summary for one in made], picks[aspect])

    def people(measure: Callable[..., np.ndarray], guide: str, aspect: str) -> np.ndarray:
        """Each person's picks against the others': how far the aspects can be told apart at all."""
        scores = [
            measure([five[n] for five in picks[guide]], [five[:n] + five[n + 1 :] for five in picks[aspect]])
            for n in range(5)
        ]
        return np.mean(scores, axis=0)

    for measure in sentences, rouge2:
        row(
            f"{len(texts)} articles, F over {measure.__name__}",
            "picks for",
            "guided by it",
            "by the other",
            "difference",
            "p",
        )
        for wording, asked in WORDINGS.items():
            for kind in Guided, Keeper:
                compare(f"{kind.__name__}, wording {wording}", partial(system, measure, kind, asked))
        compare("people", partial(people, measure))
