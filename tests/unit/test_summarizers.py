import math
import os
import subprocess
import sys
from typing import ClassVar

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import summaries_by

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.summarizers import Summarizer, Workload
from topickeep.summarizers.lead import Lead
from topickeep.summarizers.lexrank import LexRank
from topickeep.summarizers.mmr import MMR
from topickeep.summarizers.other_cluster import OtherCluster
from topickeep.summarizers.textrank import TextRank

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


def test_lead_takes_the_documents_in_turn():
    assert (
        Lead().summarize(Cluster("c", ["One rose. Two rose.", "Three fell. Four fell."]), 4) == "One rose.\nThree fell."
    )


def test_other_cluster_never_gives_a_clusters_own_text():
    clusters = [Cluster("a", ["Rain."], ["Wet."]), Cluster("b", ["Votes."]), Cluster("c", ["Goals."], ["Won."])]
    assert (summaries_by(OtherCluster(), Workload(clusters, 9))) == {"a": "Votes.", "b": "Won.", "c": "Wet."}
    assert not (summaries_by(OtherCluster(), Workload(clusters[:1], 9)))


class Cheat(Summarizer):
    answer: ClassVar = None

    def summarize(self, cluster, words):
        return self.answer or f"<unk> {cluster.references}"


def test_a_users_class_sees_no_references_and_its_markup_is_removed(clusters, monkeypatch):
    assert (summaries_by(Cheat(), Workload(clusters[:1], 9))) == {"s0": "[]"}
    monkeypatch.setattr(Cheat, "answer", ["a list"])
    with pytest.raises(InputError, match="at cluster 's0': Cheat returned a list, not a text"):
        (summaries_by(Cheat(), Workload(clusters, 9)))
