"""What every metric must do. A new file in metrics/ is tested here without being listed."""

import math
from dataclasses import replace
from functools import partial

import pytest
import studies
import tiny_models
from studies import scored_by, stories

from topickeep.core import plugins
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.metrics import Metric, Sources

METRICS = {name: plugins.find(Metric, name, "metric") for name in plugins.names(Metric)}
CLUSTERS = [
    replace(
        cluster,
        documents=[f"{text} Only{number} was here." for number, text in enumerate(cluster.documents)],
        earlier_documents=cluster.documents[:1],
    )
    for cluster in stories(6)
]
SUMMARIES = [f"{cluster.documents[0][:100]} {cluster.references[0][:80]}" for cluster in CLUSTERS]


@pytest.fixture(params=METRICS.values(), ids=METRICS)
def metric(request, monkeypatch):
    if request.param.parsed:
        model = request.getfixturevalue("language").spacy_model
        monkeypatch.setattr(studies, "Sources", partial(Sources, spacy_model=model))
    if request.param is METRICS["judge"]:
        return request.param(url=request.getfixturevalue("judge_url"), model="shared-words")
    if request.param is METRICS["bertscore"]:
        return request.param(model=request.getfixturevalue("roberta"), layer=1)
    if request.param in (METRICS["faithfulness"], METRICS["facts_kept"]):
        return request.param(model=tiny_models.save_nli(request.getfixturevalue("tmp_path")))
    return request.param()


def values(metric, clusters=CLUSTERS, summaries=SUMMARIES, names=None):
    return scored_by(metric, clusters, summaries, names)[0]


@pytest.mark.filterwarnings("error::RuntimeWarning")
class TestContract:
    def test_it_declares_titles_directions_and_a_signature(self, metric):
        assert metric.signature()
        for measure in metric.measures().values():
            assert measure.title
            assert measure.higher_is_better in {True, False, None}

    def test_a_score_depends_on_its_own_cluster_and_summary_alone(self, metric):
        together = values(metric)
        alone = values(metric, CLUSTERS[4:2:-1], SUMMARIES[4:2:-1])
        for name in metric.measures():
            assert not any(map(math.isnan, together[name]))
            assert alone[name] == pytest.approx(together[name][4:2:-1])

    def test_a_measure_does_not_depend_on_which_others_are_asked_for(self, metric):
        last = list(metric.measures())[-1]
        assert values(metric, names=[last])[last] == values(metric)[last]

    def test_degenerate_texts_give_a_number_or_none(self, metric):
        odd = ["", "...", "It is.", "Река", "dam " * 2000]
        clusters = [
            Cluster(str(n), [text or "a"], [text or "a"], earlier_documents=["a"]) for n, text in enumerate(odd)
        ]
        for summaries in odd, odd[::-1]:
            assert all(len(column) == len(odd) for column in values(metric, clusters, summaries).values())

    def test_it_reads_references_only_if_it_says_so(self, metric):
        others = [replace(cluster, references=["The match was a draw."]) for cluster in CLUSTERS]
        assert (values(metric, others) != values(metric)) == metric.reads_references

    def test_a_metric_where_more_is_better_prefers_a_summary_of_the_right_cluster(self, metric):
        right = values(metric)
        wrong = values(metric, summaries=SUMMARIES[1:] + SUMMARIES[:1])
        rising = [name for name, measure in metric.measures().items() if measure.higher_is_better]
        rising = [name for name in rising if name != "judge_coherence"]  # It sees the summary alone.
        assert [name for name in rising if sum(right[name]) <= sum(wrong[name])] == []


class Faulty(Metric):
    higher_is_better = True
    answer: object = None

    def score(self, cluster, summary):
        if self.answer == "raise":
            raise ZeroDivisionError
        return self.answer if cluster.id == "s1" else 0


@pytest.mark.parametrize("answer", ["high", math.inf, [1]])
def test_a_value_that_is_no_score_is_refused_with_its_cluster(answer):
    with pytest.raises(InputError, match=r"Faulty gave .* for cluster 's1'"):
        values(Faulty(answer=answer))


def test_none_is_no_score_and_an_error_names_its_cluster():
    assert math.isnan(values(Faulty())["faulty"][1])
    with pytest.raises(ZeroDivisionError, match="at cluster 's2'"):
        values(Faulty(answer="raise"), CLUSTERS[2:], SUMMARIES[2:])


def test_a_metric_without_a_direction_is_refused():
    class Vague(Metric):
        pass

    with pytest.raises(InputError, match="Vague must set higher_is_better"):
        Vague.measures()
