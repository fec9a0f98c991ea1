import math
import os
import subprocess
import sys
from dataclasses import replace
from typing import ClassVar, get_args

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_pretrained import save

from topickeep.core import plugins
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.io import parquet
from topickeep.summarizers import Summarizer, Workload, run
from topickeep.summarizers.lead import Lead
from topickeep.summarizers.lexrank import LexRank
from topickeep.summarizers.mmr import MMR
from topickeep.summarizers.other_cluster import OtherCluster
from topickeep.summarizers.sumy import Sumy
from topickeep.summarizers.textrank import TextRank
from topickeep.text.budget import count_words
from topickeep.text.words import words

COPIES = {"gold", "other_cluster", "imported"}  # they hand on texts that others wrote
KINDS = {name: plugins.find(Summarizer, name, "method") for name in plugins.names(Summarizer) if name not in COPIES}
GENERATORS = {name: kind for name, kind in KINDS.items() if kind.gpu}
WRITERS = {name: kind() for name, kind in KINDS.items() if name not in GENERATORS}
WRITERS |= {f"sumy {name}": Sumy(algorithm=name) for name in get_args(Sumy.model_fields["algorithm"].annotation)}
WRITERS |= {"continuous lexrank": LexRank(threshold=None)}


@pytest.fixture
def prepare(request, tmp_path_factory):
    """The work that a summarizer would be given."""

    def prepare(summarizer, clusters, words):
        if summarizer.annotated:
            return request.getfixturevalue("language").workload(summarizer, clusters, words)
        work = Workload(clusters, words, model=tmp_path_factory.mktemp("model"))
        for step in summarizer.steps():
            if not step.optional:
                step.train(work, work.model)
        return work

    return prepare


@pytest.fixture
def summarize(prepare):
    def summarize(summarizer, *documents, words=50):
        return dict(run(summarizer, prepare(summarizer, [Cluster("c", list(documents))], words)))["c"]

    return summarize


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("summarizer", WRITERS.values(), ids=WRITERS)
class TestContract:
    def test_it_fills_the_budget_and_never_passes_it(self, summarizer, prepare, clusters):
        work = prepare(summarizer, clusters[:4], 40)
        for budget in 3, 40:
            for _, summary in run(summarizer, replace(work, words=budget)):
                assert budget / 2 <= count_words(summary) <= budget

    def test_a_summary_does_not_depend_on_the_shard(self, summarizer, prepare, clusters):
        work = prepare(summarizer, clusters[:4], 40)
        shards = replace(work, clusters=work.clusters[:0:-1]), replace(work, clusters=work.clusters[:1])
        assert dict(run(summarizer, work)) == {key: text for shard in shards for key, text in run(summarizer, shard)}

    def test_no_sentence_is_repeated(self, summarizer, summarize):
        first = "The dam broke on Monday. Bakers rose early."
        documents = [first, "The dam broke on Monday.", "THE DAM BROKE ON MONDAY!"]
        assert summarize(summarizer, *documents).lower().count("dam broke") == 1

    @pytest.mark.parametrize(
        "documents", [["Rain fell.", "Bakers rose.", "!!!"], ["...", "123"], ["It is.", "So it is."], ["Река вышла."]]
    )
    def test_degenerate_input_gives_words_and_no_wordless_line(self, summarizer, summarize, documents):
        lines = summarize(summarizer, *documents).split("\n")
        assert all(map(words, lines))

    def test_no_text_gives_an_empty_summary(self, summarizer, summarize):
        assert summarize(summarizer) == summarize(summarizer, "", "...") == ""


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generator_keeps_the_contract_that_holds_whatever_it_has_learned(name, clusters, tmp_path):
    options = {"model": save("bart", tmp_path), "min_tokens": 9} if name == "pretrained" else {"preset": "tiny"}
    system, work = GENERATORS[name](**options), Workload(clusters, 12, model=tmp_path, scratch=tmp_path / "scratch")
    for step in system.steps():
        step.train(work, tmp_path)
    together = dict(run(system, work))
    assert all(
        0 < count_words(text) <= 12 and len({*text.split("\n")}) == len(text.split("\n")) for text in together.values()
    )
    parquet.write_clusters(tmp_path, clusters)
    shards = [replace(work, clusters=parquet.read_clusters(tmp_path, shard, 5, system.batch)) for shard in range(5)]
    assert {key: text for shard in shards for key, text in run(system, shard)} == together


NOUNS = ["dam", "river", "flood", "rain", "ballot", "bank", "goal"]
bags = st.lists(st.lists(st.sampled_from(NOUNS), min_size=2, max_size=6), min_size=2, max_size=7)


def cosine(bags, first, second):
    def weights(bag):
        return [bag.count(word) * math.log((1 + len(bags)) / max(1, sum(word in b for b in bags))) for word in NOUNS]

    a, b = weights(first), weights(second)
    return sum(x * y for x, y in zip(a, b, strict=True)) / (math.hypot(*a) * math.hypot(*b))


def assert_ranked_by(summarizer, bags, weight):
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(bags)))
    graph.add_weighted_edges_from((i, j, weight(i, j)) for i in range(len(bags)) for j in range(len(bags)))
    scores = nx.pagerank(graph, tol=1e-12, max_iter=1000)
    ranked = [scores[index] for index in summarizer.rank([" ".join(bag) for bag in bags], Cluster("c", []))]
    assert ranked == pytest.approx(sorted(scores.values(), reverse=True), abs=1e-6)


@given(bags)
def test_lexrank_follows_its_paper(bags):
    assert_ranked_by(LexRank(), bags, lambda i, j: float(cosine(bags, bags[i], bags[j]) > 0.1))
    assert_ranked_by(LexRank(threshold=None), bags, lambda i, j: cosine(bags, bags[i], bags[j]))


@given(bags)
def test_textrank_follows_its_paper(bags):
    def overlap(i, j):
        return (i != j) * len({*bags[i]} & {*bags[j]}) / (math.log(len(bags[i])) + math.log(len(bags[j])))

    assert_ranked_by(TextRank(), bags, overlap)


def test_mmr_trades_relevance_for_novelty():
    sentences, cluster = ["dam river flood", "dam river flood rain", "dam river", "ballot bank"], Cluster("c", [])
    assert list(MMR(diversity=0).rank(sentences, cluster)) == [0, 2, 1, 3]
    assert list(MMR(diversity=0.5).rank(sentences, cluster))[:2] == [0, 3]


def test_sumys_summaries_do_not_change_with_the_order_of_its_sets():
    script = """
from topickeep.datasets.demo import Demo
from topickeep.summarizers.sumy import Sumy
clusters = [cluster for _, cluster in Demo().read([], "test")]
print([Sumy(algorithm=name).summarize(cluster, 100) for name in ("lsa", "lex_rank") for cluster in clusters])
"""
    runs = (os.environ | {"PYTHONHASHSEED": seed} for seed in "123")
    assert len({subprocess.check_output([sys.executable, "-c", script], env=env) for env in runs}) == 1


def test_lead_takes_the_documents_in_turn(summarize):
    assert summarize(Lead(), "One rose. Two rose.", "Three fell. Four fell.", words=4) == "One rose.\nThree fell."


def test_other_cluster_never_gives_a_clusters_own_text():
    clusters = [Cluster("a", ["Rain."], ["Wet."]), Cluster("b", ["Votes."]), Cluster("c", ["Goals."], ["Won."])]
    assert dict(run(OtherCluster(), Workload(clusters, 9))) == {"a": "Votes.", "b": "Won.", "c": "Wet."}
    assert not dict(run(OtherCluster(), Workload(clusters[:1], 9)))


class Cheat(Summarizer):
    answer: ClassVar = None

    def summarize(self, cluster, words):
        return self.answer or f"<unk> {cluster.references}"


def test_a_users_class_sees_no_references_and_its_markup_is_removed(clusters, monkeypatch):
    assert dict(run(Cheat(), Workload(clusters[:1], 9))) == {"s0": "[]"}
    monkeypatch.setattr(Cheat, "answer", ["a list"])
    with pytest.raises(InputError, match="returned a list, not a text, for cluster 's0'"):
        dict(run(Cheat(), Workload(clusters, 9)))
