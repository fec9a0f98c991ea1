from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import studies
from studies import scored_by

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster, Sentence
from topickeep.io.ratings import read_ratings
from topickeep.metrics import Sources, be
from topickeep.metrics.be import BasicElements, elements
from topickeep.metrics.copying import COVERAGE, Copying
from topickeep.metrics.rouge import Rouge
from topickeep.text.keywords import Keywords
from topickeep.text.tokenized import Tokenized


def test_copy_rate_and_coverage_by_hand():
    cluster = Cluster("c", ["The dam didn't hold. River rose.", "The dam burst, police report.", "Dam ballot."])
    summaries = ["the dam did n't hold , police claim", "Dam."]
    found, _ = scored_by(Copying(), [cluster, Cluster("d", ["Dam."])], summaries, ["copy_rate", *COVERAGE])
    # Pairs: the dam, dam didn, didn t, t hold | hold police, police claim. Own words: hold of hold, river, rose.
    assert [values[0] for values in found.values()] == pytest.approx([4 / 6, 1 / 3, 1 / 3, 0])
    assert np.isnan([values[1] for values in found.values()]).all()


def test_rouge_splits_sentences_and_scores_gold_against_the_other_references():
    clusters = [
        Cluster("a", ["x"], ["Dams broke. Rain fell.", "Rain fell. Dams broke."]),
        Cluster("b", ["x"], ["One."]),
    ]
    golds = [cluster.references[0] for cluster in clusters]
    found, _ = scored_by(Rouge(), clusters, golds, ["rougeL", "rougeLsum"], is_gold=True)
    assert found == {"rougeL": [0.5], "rougeLsum": [1.0]}


def test_keywords_are_the_clusters_own_terms_counted_by_stem():
    sources = ["News: dams, dams and a dam hit the river in 2011.", "News of a river.", "News today."]
    assert Keywords("abc", Tokenized.one_a_group(sources)).counts("a", ["A dam and dams.", "They hit it."], 2) == {
        "dams": [2, 0],
        "hit": [0, 1],
    }


def test_redundancy_by_hand():
    cluster = Cluster("c", ["x"], earlier_documents=["The dam broke.", "Rain fell."])
    found, _ = scored_by(
        Copying(), [cluster, Cluster("d", ["x"])], ["The dam broke, rain stopped."] * 2, ["redundancy"]
    )
    assert found["redundancy"] == pytest.approx([0.5, np.nan], nan_ok=True)


def test_the_lean_by_hand():
    """Of the telling words, the first document has two (dam twice) and the others six. `river` is in both."""
    documents = ["The dam, the dam and the river.", "The river had rain, mud and fish.", "Police, boats and cars."]
    summaries = ["A dam.", "The dam had mud.", "Boats on a river.", "A river."]
    leans = [scored_by(Copying(), [Cluster("c", documents)], [text])[0]["first_lean"][0] for text in summaries]
    assert leans == pytest.approx([1 - 1 / 4, 1 / 2 - 1 / 4, -1 / 4, 0])


def parsed(*tokens):
    lemmas, heads, relations = map(list, zip(*tokens, strict=True))
    return [Sentence("", lemmas, [], lemmas, [], [], heads, relations)]


def test_basic_elements_by_hand(monkeypatch):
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
    parses = {
        "summary": summary,
        "one": parsed(("dam", 1, "nsubj"), ("break", 1, "ROOT")),
        "other": parsed(("rain", 1, "nsubj"), ("fall", 1, "ROOT")),
    }
    annotator = SimpleNamespace(texts=lambda texts, parse: [parses[text] for text in texts])
    monkeypatch.setattr(be, "Annotator", lambda model: annotator)
    monkeypatch.setattr(studies, "Sources", partial(Sources, spacy_model=Path("model")))
    found, _ = scored_by(BasicElements(), [Cluster("c", [], ["one", "other"])], ["summary"])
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
    (tmp_path / "r.csv").write_text(f"system;id;pyramid\n{row}\n")
    with pytest.raises(InputError, match=message):
        read_ratings(tmp_path / "r.csv", ["lexrank"], {"a"})
