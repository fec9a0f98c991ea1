import numpy as np
import pytest
from studies import stories

from topickeep.core.errors import InputError
from topickeep.core.records import Annotation, Cluster, Sentence
from topickeep.io import parquet
from topickeep.io.scores import read_scores
from topickeep.metrics import Batch
from topickeep.metrics.be import BasicElements, elements
from topickeep.metrics.copying import Copying
from topickeep.metrics.redundancy import Redundancy
from topickeep.metrics.rouge import Rouge
from topickeep.stages import ratings, score
from topickeep.text.keywords import Keywords
from topickeep.text.screening import screen

JUNK = "Please enable cookies in your browser to continue. You can always change this later in your privacy settings."


def test_copy_rate_and_coverage_by_hand():
    cluster = Cluster("c", ["The dam didn't hold. River rose.", "The dam burst, police report.", "Dam ballot."])
    found = Copying().score(
        Batch(["the dam did n't hold , police claim", "Dam."], [cluster, Cluster("d", ["Dam."])]), []
    )
    # Pairs: the dam, dam didn, didn t, t hold | hold police, police claim. Own words: hold of hold, river, rose.
    assert [values[0] for values in found.values()] == pytest.approx([4 / 6, 1 / 3, 1 / 3, 0])
    assert np.isnan([values[1] for values in found.values()]).all()


def test_rouge_splits_sentences_and_scores_gold_against_the_other_references(tmp_path):
    clusters = [
        Cluster("a", ["x"], ["Dams broke. Rain fell.", "Rain fell. Dams broke."]),
        Cluster("b", ["x"], ["One."]),
    ]
    parquet.write_clusters(tmp_path, clusters)
    parquet.write_summaries(tmp_path, {cluster.id: cluster.references[0] for cluster in clusters})
    parquet.write_rows(tmp_path / "measures.parquet", parquet.MEASURES, [])
    score.run(tmp_path, tmp_path, tmp_path, [(Rouge(), ["rougeL", "rougeLsum"])], is_gold=True)
    found = read_scores({"gold": [tmp_path]})["gold"]
    assert {name: each.means() for name, each in found.items()} == {"rougeL": {"a": 0.5}, "rougeLsum": {"a": 1.0}}


def test_boilerplate_and_copies_are_flagged_even_when_cut_short():
    clusters = [cluster.documents for cluster in stories(12)]
    for documents, end in zip(clusters, [None, -9, -15], strict=False):
        documents.append(JUNK[:end])
    clusters[3].append(clusters[3][1].upper())
    clusters[4][0] += f" {JUNK[:50]}"  # an article with a banner is still an article
    flags = {
        (row, place): flag for row, flags in enumerate(screen(clusters)) for place, flag in enumerate(flags) if flag
    }
    assert flags == {(0, 3): "boilerplate", (1, 3): "boilerplate", (2, 3): "boilerplate", (3, 3): "duplicate"}


def test_an_abstract_that_many_papers_cite_is_not_boilerplate():
    clusters = [cluster.documents for cluster in stories(40)]
    for documents in clusters[::4]:  # the ten on its theme
        documents.append("We model the river flood after a dam breaks. Our levee design withstands storm and rain.")
    assert not any(map(any, screen(clusters)))


def test_keywords_are_the_clusters_own_terms_counted_by_stem():
    sources = ["News: dams, dams and a dam hit the river in 2011.", "News of a river.", "News today."]
    assert Keywords(dict(zip("abc", sources, strict=True))).counts("a", ["A dam and dams.", "They hit it."], 2) == {
        "dams": [2, 0],
        "hit": [0, 1],
    }


def test_redundancy_by_hand():
    cluster = Cluster("c", ["x"], earlier_documents=["The dam broke.", "Rain fell."])
    assert Redundancy().score(Batch(["The dam broke, rain stopped."], [cluster]), [])["redundancy"].tolist() == [0.5]


def parsed(*tokens):
    lemmas, heads, relations = map(list, zip(*tokens, strict=True))
    return [Sentence("", lemmas, [], lemmas, [], [], heads, relations)]


def test_basic_elements_by_hand():
    # The old dam broke in town.
    summary = parsed(
        ("the", 2, "det"),
        ("old", 2, "amod"),
        ("dam", 3, "nsubj"),
        ("break", 3, "ROOT"),
        ("in", 3, "prep"),
        ("town", 4, "pobj"),
    )
    assert list(elements(summary[0])) == [("dam", "old"), ("break", "dam"), ("break", "town")]
    references = [parsed(("dam", 1, "nsubj"), ("break", 1, "ROOT")), parsed(("rain", 1, "nsubj"), ("fall", 1, "ROOT"))]
    found = BasicElements().score(Batch([""], [Cluster("c", [], annotation=Annotation([], references))], [summary]), [])
    assert {name: values[0] for name, values in found.items()} == pytest.approx(
        {"be_recall": 1 / 2, "be_precision": 1 / 6, "be": 1 / 4}, abs=1e-4
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("lexrnk;a;1", "line 2: the study has no system 'lexrnk'. Did you mean 'lexrank'"),
        ("lexrank;z;1", "line 2: the dataset has no cluster 'z'"),
        ("lexrank;a;0,5", "line 2: 'pyramid' must be a number with a decimal point"),
    ],
)
def test_a_bad_rating_names_its_line(tmp_path, row, message):
    parquet.write_rows(tmp_path / "roster.parquet", parquet.ROSTER, [("a", True, 1, 1)])
    (tmp_path / "r.csv").write_text(f"system;id;pyramid\n{row}\n")
    with pytest.raises(InputError, match=message):
        ratings.run(tmp_path, tmp_path / "r.csv", tmp_path, "lexrank", ["lexrank"])
