import numpy as np
import pytest
from studies import scored_by, stories
from tiny_models import save

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.metrics import Sources
from topickeep.metrics._scoring import Scorer
from topickeep.metrics.bertscore import BertScore
from topickeep.metrics.bertscore.embedding import Embedder

NAMES = ["bertscore_precision", "bertscore_recall", "bertscore"]
SUMMARIES = ["river flood hit the dam.", " Río: bank loan\nand a vote. ", "goal coach " * 100]  # The last is too long.
REFERENCES = [
    ["The dam and the river.", "rain storm flood, and a rescue boat"],
    ["bank market shares"],
    ["league goal"],
]
# What bert-score 0.3.13 gives for those texts with the tiny model, under transformers 5: precision, recall and F.
PLAIN = [[0.79064, 0.81887, 0.80451], [0.65446, 0.77457, 0.70947], [0.76306, 0.82069, 0.79083]]
WITH_IDF = [[0.80705, 0.87734, 0.83573], [0.7003, 0.814, 0.75288], [0.75883, 0.833, 0.79419]]
RESCALED = [[0.58129, 0.69812, 0.72073], [0.30892, 0.62429, 0.58495], [0.52612, 0.70115, 0.70118]]


def scores(model, summaries=SUMMARIES, references=REFERENCES, **options):
    clusters = [Cluster(str(number), ["A source."], texts) for number, texts in enumerate(references)]
    values, _ = scored_by(BertScore(**{"model": model, "layer": 2} | options), clusters, summaries, NAMES)
    return np.array([values[name] for name in NAMES]).T


def test_the_values_are_the_packages(roberta, tmp_path, caplog):
    (baseline := tmp_path / "baseline.tsv").write_text("LAYER,P,R,F\n0,0,0,0\n1,0.1,0.1,0.1\n2,0.5,0.4,0.3\n")
    for options, expected in ({}, PLAIN), ({"layer": 3, "idf": True}, WITH_IDF), ({"baseline": baseline}, RESCALED):
        np.testing.assert_allclose(scores(roberta, prefix_space=False, **options), expected, atol=1e-5)
    assert "only a text's first 128 tokens" in caplog.text


def test_the_first_word_is_read_as_if_after_a_space(roberta):
    embedder = Embedder(roberta, 1, prefix_space=True, exact=True)
    spelt = list(map(embedder.tokenizer.convert_ids_to_tokens, embedder.tokenize(["\nriver dam ", " "])))
    assert spelt == [["<s>", "Ġriver", "Ġdam", "</s>"], ["<s>", "</s>"]]


def test_a_copy_scores_one_an_empty_text_zero_and_swapping_the_texts_swaps_precision_and_recall(roberta):
    first, second = ([cluster.references[0] for cluster in stories(8, seed)] for seed in (1, 2))
    forward = scores(roberta, first, [[text] for text in second])
    np.testing.assert_allclose(scores(roberta, second, [[text] for text in first]), forward[:, [1, 0, 2]], atol=1e-6)
    np.testing.assert_allclose(scores(roberta, ["dam", " "], [["rain", "dam"], ["dam"]]), [[1] * 3, [0] * 3], atol=1e-6)


def test_each_reference_is_embedded_once_for_all_systems(roberta, monkeypatch):
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    sources = Sources([Cluster("a", ["A source."], ["river dam", "rain"])])
    metric = BertScore(model=roberta, layer=1)
    for summary, is_gold in ("flood", False), ("storm", False), ("river dam", True):
        scorer = Scorer(metric, NAMES, sources, is_gold)
        (scored,) = scorer.score(scorer.pairs({"a": summary}))
        assert 0 < scored.values[2] < 0.99
    assert embedded == ["river dam", "rain", "flood", "storm"]


def test_an_encoder_decoder_is_read_by_its_encoder(tmp_path):
    values = scores(save("bart", tmp_path), ["river dam", "goal"], [["river dam"]] * 2, layer=1)
    assert values[1, 2] < values[0, 2] == pytest.approx(1)


def test_the_default_is_the_packages_for_english_and_only_idf_reads_other_clusters():
    assert BertScore().signature().startswith("metric:bertscore|model:roberta-large|layer:17|idf:no|baseline:none")
    assert (BertScore().reads_other_clusters, BertScore(idf=True).reads_other_clusters) == (False, True)


def test_a_layer_that_is_unknown_or_missing_is_refused(roberta, tmp_path):
    with pytest.raises(InputError, match="set `layer`"):
        BertScore(model="lab/own").step()
    with pytest.raises(InputError, match="has only 3"):
        scores(roberta, layer=4)
    (baseline := tmp_path / "baseline.tsv").write_text("LAYER,P,R,F\n0,0,0,0\n")
    with pytest.raises(InputError, match="one row for layer 2"):
        scores(roberta, baseline=baseline)
