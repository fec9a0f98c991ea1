"""Functions, classes and instances as methods and metrics."""

import functools

import pandas as pd
import pytest

import topickeep
from topickeep import InputError
from topickeep.metrics import Metric
from topickeep.metrics.rouge import Rouge
from topickeep.summarizers import Extractive
from topickeep.summarizers.lead import Lead

TEXT = "It fell. The old dam broke."
CORPUS = [
    {"id": "dam", "documents": [TEXT], "references": ["Dams broke."]},
    {"id": "cup", "documents": ["United lost the cup.", "Fans left."]},
]
SUMMARIES = ["The dam broke.", "United lost."]


class Longest(Extractive):
    reverse: bool = True

    def rank(self, sentences, cluster):
        return sorted(range(len(sentences)), key=lambda place: len(sentences[place]), reverse=self.reverse)


class LongWords(Metric):
    letters: int = 4
    higher_is_better = False

    def score(self, cluster, summary):
        return sum(len(word) >= self.letters for word in summary.split())


def last_words(documents, words, mark=""):
    return " ".join(documents[0].split()[-words:]) + mark


def characters(cluster, summary):
    return len(summary)


def values(metrics):
    table = topickeep.score(CORPUS, SUMMARIES, metrics)
    return table.groupby("metric", sort=False).value.agg(list).to_dict()


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        (Longest, {}, "The old dam broke."),
        (Longest, {"reverse": False, "words": 2}, "It fell."),
        (Longest(reverse=False), {"words": 2}, "It fell."),
        (Lead(), {"words": 2}, "It fell."),
        (last_words, {"words": 2}, "dam broke."),
        (last_words, {"words": 1, "mark": ".."}, "broke..."),
        (functools.partial(last_words, mark=".."), {"words": 1}, "broke..."),
        (lambda c, n: c.documents[0][:n], {"words": 2}, "It"),
        (lambda title: title, {"title": "Floods"}, "Floods"),
    ],
)
def test_a_method_may_be_a_class_an_instance_or_a_function(method, options, expected):
    assert topickeep.summarize(TEXT, method, **{"words": 4} | options) == expected


def test_a_function_cannot_read_the_references():
    table = topickeep.summarize_corpus(CORPUS, lambda cluster, words: f"Saw {len(cluster.references)}.")
    assert table.summary.tolist() == ["Saw 0.", "Saw 0."]


@pytest.mark.parametrize(
    ("metrics", "expected"),
    [
        (characters, {"characters": [14, 12]}),
        (LongWords, {"long_words": [1, 2]}),
        (LongWords(letters=6), {"long_words": [1, 1]}),
        (
            [lambda c, s: len(c.documents), "words", lambda summary: 7],
            {"lambda": [1, 2], "words": [3, 2], "lambda_2": [7, 7]},
        ),
        ({"six": LongWords(letters=6), "Any, at all": LongWords(letters=1)}, {"six": [1, 1], "Any, at all": [3, 2]}),
        ({"first": lambda summary, references: len(references[0])}, {"first": [11]}),
        (["rouge1", Rouge(stemming=False)], {"rouge1": [pytest.approx(2 / 5)]}),
        (["rouge1", Rouge], {"rouge1": [pytest.approx(4 / 5)]}),
    ],
)
def test_a_metric_may_be_a_class_an_instance_or_a_function(metrics, expected):
    assert values(metrics) == expected
    assert list(values(metrics)) == list(expected)


def test_only_a_function_with_a_direction_gives_ranks():
    brevity = topickeep.as_metric(characters, "brevity", higher_is_better=False)
    scores = topickeep.score(CORPUS, {"long": SUMMARIES, "short": ["Dam.", "Cup."]}, [characters, brevity])
    assert scores.attrs["higher_is_better"] == {"characters": None, "brevity": False}
    assert topickeep.compare(scores).comparisons[["metric", "system"]].values.tolist() == [["brevity", "short"]]


def test_agree_turns_round_a_function_for_which_less_is_better():
    rows = [(f"s{size}", record["id"], "Dam " * size, -size) for size in (1, 2, 3) for record in CORPUS]
    ratings = pd.DataFrame(rows, columns=["system", "id", "summary", "quality"])
    metrics = [characters, topickeep.as_metric(characters, "brevity", higher_is_better=False)]
    spearman = topickeep.agree(CORPUS, ratings, metrics=metrics).set_index("metric").spearman
    assert spearman[["characters", "brevity"]].tolist() == pytest.approx([-1, 1])


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        (lambda summary, reference: 0, r"lambda\(summary, reference\) must take \(cluster, summary\)"),
        (len, r"must take \(cluster, summary\)"),
        (lambda summary: "high", "gave 'high' for cluster 'dam'"),
        ({"words": characters}, "would be named 'words', as another metric is"),
        ([LongWords(), LongWords(letters=2)], "two metrics are named 'long_words'"),
        ({"mine": Rouge()}, "names its own measures"),
        ({"mine": "rouge2"}, "Put it in a list"),
        ({"a:b": characters}, "no colon"),
        ([3], "not int"),
        (Longest, "topickeep.metrics.Metric, not Longest"),
    ],
)
def test_an_unfit_metric_is_refused(metrics, message):
    with pytest.raises(InputError, match=message):
        values(metrics)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (Longest(), {"reverse": False}, "is an instance, so give it 'reverse'"),
        (Longest, {"revers": False}, "Did you mean 'reverse'"),
        (last_words, {"marks": "!"}, "unexpected keyword argument 'marks'"),
        (lambda references: "", {}, r"must take \(cluster, words\)"),
        (lambda documents: documents, {}, "returned a list"),
        (None, {}, "not NoneType"),
    ],
)
def test_an_unfit_method_is_refused(method, options, message):
    with pytest.raises(InputError, match=message):
        topickeep.summarize(TEXT, method, **options)


def test_a_functions_own_error_keeps_its_type_and_says_what_it_was_given():
    with pytest.raises(TypeError) as failure:
        topickeep.summarize_corpus(CORPUS, lambda texts, budget: texts[0])
    assert failure.value.__notes__ == ["lambda was given (cluster, words)", "at cluster 'dam'"]
