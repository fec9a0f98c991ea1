import math
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import rankdata, spearmanr
from studies import scored_by, stories, write_jsonl

import topickeep
from topickeep.analysis.agreement import agreement
from topickeep.cli import main
from topickeep.core.records import Cluster
from topickeep.metrics import Sources
from topickeep.metrics.content_kept import ContentKept, synonyms
from topickeep.metrics.content_kept.with_synonyms import WithSynonyms

FLOOD = [
    (
        "A storm broke the dam above Marlow on Monday, and the river flooded the town. Rescuers took 40 children from a"
        " school by boat. The mayor said that the dam had been weak for years. A bakery stayed open."
    ),
    "The river flooded Marlow after its dam broke in a storm. Engineers will inspect other dams in the valley.",
]


def kept(*summaries, documents=FLOOD, metric=None):
    clusters = [Cluster(str(n), documents) for n in range(len(summaries))]
    values, dropped = scored_by(metric or ContentKept(), clusters, summaries)
    return values["content_kept"], dropped


def test_by_hand():
    # dam is in sentences 0 and 1, burst in 0, rain and fall in 1. The summary has two content words.
    dam, burst, rain = (1 + 1 / 1.1) ** 1.5, 1, (1 / 1.1) ** 1.5
    (value,), dropped = kept("Rain, dams.", documents=["Dam burst. Dam rain fell."])
    assert value == pytest.approx((dam + rain) / math.sqrt((dam + burst + 2 * rain) * (dam + burst)))
    assert dropped == [("0", "burst, fell", "Dam burst.")]


def test_the_ends_of_the_scale():
    values, dropped = kept("", "Bankers raised prices.", FLOOD[0], documents=FLOOD[:1])
    assert values == pytest.approx([0, 0, 1])
    assert dropped[2] == ("2", "", "")
    assert np.isnan(kept("It is.", documents=["So it is."])[0]).all()


def test_junk_in_the_sources_counts_for_nothing():
    with_notice = [*FLOOD, "Please enable JavaScript in your browser."]
    assert kept(FLOOD[1], documents=with_notice)[0] == kept(FLOOD[1])[0]


def test_word_order_and_inflection_do_not_matter_but_importance_does():
    copied, reworded, minor = kept(
        "A storm broke the dam and the river flooded the town.",
        "Rivers flood the towns, as storms are breaking a dam.",
        "A bakery stayed open and the engineers will inspect the valley.",
    )[0]
    assert copied == pytest.approx(reworded)
    assert minor < copied / 2


def test_irregular_and_regular_forms_all_match():
    assert kept("Smith wins. The shots and the wounds.", documents=["Smith won. The shot and the wound."])[0] == [1]


def test_two_systems_have_no_length_controlled_correlation():
    rows = [
        (s, c, metric, s + c) for s in range(2) for c in range(3) for metric in ("content_kept", "rating_a", "words")
    ]
    found = agreement(pd.DataFrame(rows, columns=["system", "id", "metric", "value"]), []).iloc[0]
    assert found.spearman == 1
    assert np.isnan(found.length_controlled)


def test_lists_and_repeats_lose_to_a_summary_of_their_length():
    real, *others = kept(
        "When a storm broke its dam, the river flooded Marlow, and children had to be taken from their school by boat.",
        "dam storm broke river flooded Marlow Monday town rescuers 40 children school boat mayor weak years bakery"
        " stayed open engineers inspect",
        "A storm broke the Marlow dam flood. " * 3,
    )[0]
    assert real > 2 * max(others)


def test_an_article_scraped_twice_is_no_more_important():
    assert kept("The dam was weak.", documents=[*FLOOD, FLOOD[1]])[0] == pytest.approx(kept("The dam was weak.")[0])


@given(
    st.lists(
        st.lists(st.sampled_from(["dam", "river", "the", "of", "rose", ".", "40", "Река"])).map(" ".join),
        min_size=2,
        max_size=5,
    )
)
def test_a_score_is_within_bounds_and_without_junk_depends_on_its_own_cluster_alone(texts):
    clusters = [Cluster(str(n), [f"{text} storm", *texts[:n]]) for n, text in enumerate(texts)]
    groups = [clusters, *([cluster] for cluster in clusters)]
    assume(not any(Sources(group).content.junk.sentences for group in groups))
    together, all_dropped = scored_by(ContentKept(), clusters, texts[::-1])
    for summary, cluster, value, dropped in zip(
        texts[::-1], clusters, together["content_kept"], all_dropped, strict=True
    ):
        (alone,), ((_, words, _),) = kept(summary, documents=cluster.documents)
        assert 0 <= value <= 1 + 1e-9
        assert alone == pytest.approx(value)
        assert Counter(words.split(", ")) == Counter(dropped[1].split(", "))


def test_a_new_word_stands_in_for_its_nearest_synonym(monkeypatch, tmp_path):
    vectors = {"barrage": [1, 0, 0], "dam": [0.8, 0.6, 0], "weir": [0.7, 0, 0.714], "burst": [0, 0, 1]}
    encoder = SimpleNamespace(embed=lambda words: np.array([vectors[word] for word in words]))
    monkeypatch.setattr(synonyms, "Encoder", lambda folder: encoder)
    (value,), dropped = kept("Barrage.", documents=["Dam weir burst."], metric=WithSynonyms(embeddings=tmp_path))
    assert (value, dropped) == (pytest.approx(0.8 / math.sqrt(3)), [("0", "weir, burst", "Dam weir burst.")])


def test_words_are_embedded_as_the_encoder_reads_them(tmp_path):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dam", "##s", "river"]
    tokenizer = BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    model = BertModel(BertConfig(vocab_size=8, hidden_size=8, num_hidden_layers=1, num_attention_heads=1)).eval()
    for part in tokenizer, model:
        part.save_pretrained(tmp_path)
    expected = model(torch.tensor([[2, 5, 6, 3]])).last_hidden_state[0].mean(0).detach().numpy()
    assert synonyms.Encoder(tmp_path).embed(["river", "dams"])[1] == pytest.approx(
        expected / np.linalg.norm(expected), abs=1e-5
    )
    table = topickeep.score([FLOOD], ["The dam broke."], "content_kept", content_kept={"embeddings": str(tmp_path)})
    assert table.value.tolist() == kept("The dam broke.")[0]
    assert tmp_path.name in table.attrs["signatures"]["content_kept"]


def test_agreement_equals_scipys_and_a_regression_on_length():
    values = np.random.default_rng(0).integers(6, size=(3, 5, 9)).astype(float)  # metrics x clusters x systems
    rows = [(s, c, ["kl", "rating_good", "words"][m], value) for (m, c, s), value in np.ndenumerate(values)]
    found = (
        agreement(pd.DataFrame(rows, columns=["system", "id", "metric", "value"]), ["kl"]).set_index("metric").loc["kl"]
    )

    def partial(x, y, z):
        x, y, z = map(rankdata, (x, y, z))
        return np.corrcoef(*(own - np.polyval(np.polyfit(z, own, 1), z) for own in (x, y)))[0, 1]

    kl, rating, length = values
    assert found.spearman == pytest.approx(np.mean([spearmanr(-x, y)[0] for x, y in zip(kl, rating, strict=True)]))
    assert found.length_controlled == pytest.approx(np.mean(list(map(partial, -kl, rating, length))))
    assert found.pooled == pytest.approx(spearmanr(-kl.ravel(), rating.ravel())[0])
    assert found.by_system == pytest.approx(spearmanr(-kl.mean(0), rating.mean(0))[0])


def test_the_commands_agree_with_ratings_and_say_what_was_dropped(tmp_path, capsys):
    clusters = stories(6)
    corpus, ratings = write_jsonl(tmp_path / "corpus.jsonl", clusters), tmp_path / "ratings.csv"
    rated = [(f"first {n}", c.id, " ".join(c.documents[:n]), n) for c in clusters for n in (1, 3)]
    pd.DataFrame(rated, columns=["System", "ID", "Summary", "Coverage"]).to_csv(ratings, sep=";", index=False)
    main(["agree", str(corpus), str(ratings), "--metrics", "covers_later", "-o", str(tmp_path / "out.csv")])
    found = pd.read_csv(tmp_path / "out.csv").set_index("metric").loc["words"]
    assert (found.rating, found.spearman, found.clusters, found.summaries) == ("coverage", 1, 6, 12)

    (tmp_path / "mine.txt").write_text("The river flooded Marlow.\n")
    write_jsonl(corpus, [Cluster("flood", FLOOD)])
    main(["score", str(corpus), str(tmp_path / "mine.txt"), "--metrics", "words", "--explain"])
    assert "Dropped: dam, storm, broke," in capsys.readouterr().out
