"""What every summarizer must do. A new file in summarizers/ is tested here without being listed."""

from dataclasses import replace
from typing import get_args

import pytest
from studies import summaries_by
from tiny_models import save

from topickeep.core import plugins
from topickeep.core.records import Cluster
from topickeep.io.clusters import read_clusters, write_clusters
from topickeep.io.parquet import Shard
from topickeep.summarizers import Summarizer, Workload
from topickeep.summarizers.lexrank import LexRank
from topickeep.summarizers.sumy import Sumy
from topickeep.text.budget import count_words
from topickeep.text.words import words

COPIES = {"gold", "other_cluster", "imported"}  # they hand on texts that others wrote
KINDS = {name: plugins.find(Summarizer, name, "method") for name in plugins.names(Summarizer) if name not in COPIES}
GENERATORS = {name: kind for name, kind in KINDS.items() if kind.gpu}
WRITERS = {name: kind() for name, kind in KINDS.items() if name not in {*GENERATORS, "endpoint"}}  # It needs a server.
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
        return (summaries_by(summarizer, prepare(summarizer, [Cluster("c", list(documents))], words)))["c"]

    return summarize


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("summarizer", WRITERS.values(), ids=WRITERS)
class TestContract:
    def test_it_fills_the_budget_and_never_passes_it(self, summarizer, prepare, clusters):
        work = prepare(summarizer, clusters[:4], 40)
        for budget in 3, 40:
            for _, summary in summaries_by(summarizer, replace(work, words=budget)).items():
                assert budget / 2 <= count_words(summary) <= budget

    def test_a_summary_does_not_depend_on_the_shard(self, summarizer, prepare, clusters):
        work = prepare(summarizer, clusters[:4], 40)
        shards = replace(work, clusters=work.clusters[:0:-1]), replace(work, clusters=work.clusters[:1])
        assert (summaries_by(summarizer, work)) == {
            key: text for shard in shards for key, text in summaries_by(summarizer, shard).items()
        }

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
    together = summaries_by(system, work)
    assert all(
        0 < count_words(text) <= 12 and len({*text.split("\n")}) == len(text.split("\n")) for text in together.values()
    )
    write_clusters(path := tmp_path / "clusters.parquet", tmp_path / "references.parquet", clusters)
    shards = [replace(work, clusters=read_clusters(path, shard=Shard(n, 5, system.batch))) for n in range(1, 6)]
    assert {key: text for shard in shards for key, text in summaries_by(system, shard).items()} == together
