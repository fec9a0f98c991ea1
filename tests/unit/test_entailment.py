import random

import numpy as np
import pytest
import tiny_models
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from studies import THEMES
from tokenizers import processors

from topickeep.core.errors import InputError
from topickeep.neural import encoders
from topickeep.neural.entailment import Entailer
from topickeep.neural.entailment_labels import meanings_by_trial

WORDS = " ".join(THEMES).split()
MOST_TOKENS = 32
SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 8,  # so that far tokens share a bucket
    "max_position_embeddings": MOST_TOKENS,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pooler_hidden_size": 16,
}
LAYOUTS = {
    "deberta-v3": ("deberta-v2", DEBERTA_V3),
    "another deberta": ("deberta-v2", DEBERTA_V3 | {"share_att_key": False}),
    "bert": ("bert", {}),
}


def save(folder, layout="deberta-v3", labels=("entailment", "neutral", "contradiction"), spread=0.4):
    """A model whose answers differ widely between pairs."""
    torch.manual_seed(0)
    words = tiny_models.tokenizer("bert")
    words.backend_tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A </s> $B </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    family, options = LAYOUTS[layout]
    options = options | SIZES | {"vocab_size": len(words), "pad_token_id": 1, "initializer_range": spread}
    config = transformers.AutoConfig.for_model(family, id2label=dict(enumerate(labels)), **options)
    for part in transformers.AutoModelForSequenceClassification.from_config(config), words:
        part.save_pretrained(folder)
    return folder


def plain_loop(folder, premises, hypotheses):
    words = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder).eval()
    with torch.inference_mode():
        inputs = [words(*pair, return_tensors="pt") for pair in zip(premises, hypotheses, strict=True)]
        return np.array([network(**pair).logits.softmax(dim=1)[0].numpy() for pair in inputs])


def texts(count, seed):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=rng.randint(1, 14))) for _ in range(count)]


PREMISES, HYPOTHESES = texts(20, seed=0), texts(20, seed=1)


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    monkeypatch.setenv("TOPICKEEP_DEVICE", "cpu")
    monkeypatch.setattr(encoders, "has_bfloat16", lambda: False)


def spy_on_batches(entailer, most_pairs=None):
    sizes, classify = [], entailer._classify

    def watched(batch):
        if most_pairs and len(batch["input_ids"]) > most_pairs:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        sizes.append(len(batch["input_ids"]))
        return classify(batch)

    entailer._classify = watched
    return sizes


@pytest.mark.parametrize("layout", LAYOUTS)
def test_batches_give_what_transformers_gives_for_each_pair_alone(tmp_path, monkeypatch, layout):
    monkeypatch.setitem(encoders.BATCH_TOKENS, "cpu", 100)
    entailer = Entailer(save(tmp_path, layout))
    expected = plain_loop(tmp_path, PREMISES, HYPOTHESES)
    assert (entailer.packed is not None) == (layout == "deberta-v3")
    assert np.ptp(expected, axis=0).max() > 0.05
    assert entailer.probabilities(PREMISES, HYPOTHESES) == pytest.approx(expected, abs=1e-5)


def test_bfloat16_stays_close_to_float32(tmp_path, monkeypatch):
    monkeypatch.setattr(encoders, "has_bfloat16", lambda: True)
    entailer = Entailer(save(tmp_path, spread=0.2))
    expected = plain_loop(tmp_path, PREMISES, HYPOTHESES)
    assert entailer.encoder.model.dtype == torch.bfloat16
    assert entailer.probabilities(PREMISES, HYPOTHESES) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("labels", "columns"),
    [
        (["CONTRADICTION", "ENTAILMENT", "NEUTRAL"], [2, 0, 1]),
        (["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"], [0, 2, 1]),
        (["not_entailment", "entailment"], [1, 0]),
        (["hallucinated", "consistent"], [1, 0]),
    ],
)
def test_the_labels_order_is_read_from_the_model(tmp_path, labels, columns):
    probabilities = Entailer(save(tmp_path, labels=labels)).probabilities(PREMISES[:3], HYPOTHESES[:3])
    assert probabilities[:, columns] == pytest.approx(plain_loop(tmp_path, PREMISES[:3], HYPOTHESES[:3]), abs=1e-5)
    assert probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("labels", [["NEGATIVE", "POSITIVE"], ["LABEL_0", "LABEL_1"], ["sad", "neutral", "glad"]])
def test_a_model_with_other_labels_is_refused(tmp_path, labels):
    with pytest.raises(InputError, match=f"is no entailment model: its labels are {labels[0]}"):
        Entailer(save(tmp_path, labels=labels))


@pytest.mark.parametrize(
    ("labels", "answers", "meanings"),
    [
        (2, [1, 0, 0] * 2, [1, 0]),
        (3, [1, 2, 0] * 2, [2, 0, 1]),
        (2, [1, 1, 1, 0, 0, 0], None),  # It reads the hypothesis's mood.
        (2, [1, 0, 1] * 2, None),  # It reads whether the two texts share a subject.
        (3, [1, 0, 0] * 2, None),
        (3, [0, 1, 2, 0, 2, 1], None),
    ],
)
def test_numbered_labels_are_told_by_the_answers_to_plain_cases(labels, answers, meanings):
    assert meanings_by_trial(lambda pairs: np.eye(labels)[answers]) == meanings


def test_a_model_that_gives_nan_is_an_error_and_not_a_score(tmp_path):
    entailer = Entailer(save(tmp_path))
    entailer.encoder.model.classifier.bias.data.fill_(torch.nan)
    with pytest.raises(InputError, match="gives NaN"):
        entailer.probabilities(["dam"], ["rain"])


def test_the_premise_is_cut_and_the_hypothesis_is_not(tmp_path):
    hypothesis = " ".join(WORDS[:25])
    probabilities = Entailer(save(tmp_path)).probabilities([" ".join(WORDS)], [hypothesis])
    what_fits = " ".join(WORDS[: MOST_TOKENS - 25 - 3])
    assert probabilities == pytest.approx(plain_loop(tmp_path, [what_fits], [hypothesis]), abs=1e-5)


def test_empty_and_endless_texts_get_probabilities(tmp_path):
    entailer = Entailer(save(tmp_path))
    assert entailer.probabilities([], []).shape == (0, 3)
    assert entailer.probabilities(["", "dam", "dam"], ["", "", "dam " * 99]).sum(axis=1) == pytest.approx(1)


def test_a_repeated_pair_is_computed_once(tmp_path):
    entailer = Entailer(save(tmp_path))
    sizes = spy_on_batches(entailer)
    probabilities = entailer.probabilities(PREMISES * 2, HYPOTHESES * 2)
    assert sum(sizes) == len(PREMISES)
    assert (probabilities[:20] == probabilities[20:]).all()


def test_a_batch_is_halved_until_it_fits_in_memory(tmp_path):
    entailer = Entailer(save(tmp_path))
    expected = entailer.probabilities(PREMISES, HYPOTHESES)
    sizes = spy_on_batches(entailer, most_pairs=6)
    assert entailer.probabilities(PREMISES, HYPOTHESES) == pytest.approx(expected, abs=1e-5)
    assert sizes == [5, 5, 5, 5]


@given(st.lists(st.integers(0, 60)), st.integers(1, 100))
def test_every_row_is_in_one_batch_and_only_a_single_row_exceeds_the_budget(lengths, tokens):
    batches = list(encoders.batches_by_length(lengths, tokens))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[row] for row in batch) <= tokens
