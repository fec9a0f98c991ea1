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
PEOPLE = 5  # who picked sentences from each article

Picks = list[list[str]]  # by article, then by person: the sentences picked, one a line
Measure = Callable[[list[str], Picks], np.ndarray]


def read(path: Path) -> dict[str, list[str]]:
    """Each article, with each person's choice of its sentences."""
    picks_by_article = {}
    _, *records = re.split(r"(?m)^(?=Sentence 0: )", path.read_text(encoding="utf-8"))
    for record in records:
        article, *answers = re.split(r"(?m)^Annotator \d+: ", record)
        _, *raw_sentences = re.split(r"(?m)^Sentence \d+: ", article)
        sentences = [" ".join(sentence.split()) for sentence in raw_sentences]
        picks = []
        for answer in answers:
            numbers = sorted(map(int, re.findall(r"(\d+) \(importance", answer)))
            picks.append("\n".join(sentences[number] for number in numbers))
        picks_by_article["\n\n".join(sentences)] = picks
    return picks_by_article


def rouge2_f(texts: list[str], picks: Picks) -> np.ndarray:
    return score(texts, picks, ["rouge2"], RougeSettings())["rouge2"]


def sentence_f(texts: list[str], picks: Picks) -> np.ndarray:
    """F over whole sentences, averaged over the people."""
    means = []
    for text, article_picks in zip(texts, picks, strict=True):
        means.append(np.mean([_f_for_one_person(text, pick) for pick in article_picks]))
    return np.array(means)


def _f_for_one_person(text: str, pick: str) -> float:
    """A part of a sentence matches too, because our splitter may cut one of theirs in two."""
    our_sentences = text.split("\n")
    their_sentences = pick.split("\n")
    matches = 0
    for theirs in filter(None, their_sentences):
        matches += any(ours in theirs or theirs in ours for ours in filter(None, our_sentences))
    return 2 * matches / (len(our_sentences) + len(their_sentences))


def match_system(
    measure: Measure, texts: dict[str, list[str]], picks: dict[str, Picks], guide: str, aspect: str
) -> np.ndarray:
    return measure(texts[guide], picks[aspect])


def match_people(measure: Measure, picks: dict[str, Picks], guide: str, aspect: str) -> np.ndarray:
    """Each person's picks against the others': how far the aspects can be told apart at all."""
    scores = []
    for person in range(PEOPLE):
        persons_picks = [article[person] for article in picks[guide]]
        others_picks = [article[:person] + article[person + 1 :] for article in picks[aspect]]
        scores.append(measure(persons_picks, others_picks))
    return np.mean(scores, axis=0)


def compare(label: str, match: Callable[[str, str], np.ndarray]) -> None:
    """`match(guide, aspect)` scores each article's summary, guided by one aspect, against the picks for one."""
    scores = {}
    for aspect, other_aspect in permutations(FILES):
        scores[aspect] = np.array([match(aspect, aspect), match(other_aspect, aspect)])  # guides x articles
    scores["both"] = np.mean(list(scores.values()), axis=0)
    for aspect, (guided_by_it, guided_by_other) in scores.items():
        gains = guided_by_it - guided_by_other
        test = paired_test(gains[:, None])
        difference = f"{test.mean:.3f} ({test.low:.3f} to {test.high:.3f})"
        row(label, aspect, f"{guided_by_it.mean():.3f}", f"{guided_by_other.mean():.3f}", difference, f"{test.p:.2g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds eq_100_geo.txt and eq_100_rescue.txt")
    parser.add_argument("--words", type=int, default=100, help="the budget; half the articles have under 212 words")
    arguments = parser.parse_args()
    by_aspect = {aspect: read(arguments.folder / file) for aspect, file in FILES.items()}
    articles = [article for article in by_aspect["geography"] if article in by_aspect["recovery"]]
    picks = {aspect: [by_aspect[aspect][article] for article in articles] for aspect in FILES}
    clusters = annotate([Cluster(str(number), [article]) for number, article in enumerate(articles)])

    texts_by_system = {}
    for wording, questions in WORDINGS.items():
        for method in Guided, Keeper:
            texts_by_system[f"{method.__name__}, wording {wording}"] = {
                aspect: summaries(method(aspects=[question]), clusters, arguments.words)
                for aspect, question in questions.items()
            }

    for unit, measure in ("sentences", sentence_f), ("rouge2", rouge2_f):
        row(f"{len(articles)} articles, F over {unit}", "picks for", "guided by it", "by the other", "difference", "p")
        for label, texts in texts_by_system.items():
            compare(label, partial(match_system, measure, texts, picks))
        compare("people", partial(match_people, measure, picks))


if __name__ == "__main__":
    main()
