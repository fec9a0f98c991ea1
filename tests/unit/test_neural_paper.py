"""What the `paper` preset takes from Fabbri et al.'s code."""

import json
import math
from types import SimpleNamespace

import pytest
import torch

from topickeep.core.records import Cluster
from topickeep.neural.batching import collate
from topickeep.neural.decoding import summaries
from topickeep.neural.model import Model
from topickeep.neural.network import Network, Output
from topickeep.neural.search import length_penalty, score
from topickeep.neural.settings import Search, Shape
from topickeep.neural.vocabulary import Vocabulary, detokenize, tokenize
from topickeep.summarizers import Workload
from topickeep.summarizers.copy_transformer import CopyTransformer
from topickeep.summarizers.hi_map import HiMap
from topickeep.summarizers.pointer_generator import PointerGenerator
from topickeep.text.language import reading_in

VOCABULARY = Vocabulary.learn([["a", "b", ".", "x"]], 4)
NARROW = {"width": 64, "layers": 1, "feed_forward": 128, "attention": 64}


def network_of(method, **changes):
    torch.manual_seed(0)
    return Model.new(method.kind, method(shape=NARROW | changes).shape, VOCABULARY).network


def test_the_stepwise_coverage_penalty_is_divided_by_the_length_penalty_too():
    # At 187 tokens, ((5 + 187) / 6) ** 0.9 is 32 ** 0.9, which is 22.627. Two units of excess attention cost 10.
    terms = torch.tensor(-100.0), torch.tensor(2.0), length_penalty(187, HiMap().search)
    for method in PointerGenerator, HiMap, CopyTransformer:
        assert float(score(*terms, method().search)) == pytest.approx(-110 / 22.627, abs=1e-3)
        assert float(score(*terms, method(preset="small").search)) == pytest.approx(-100 / 22.627 - 10, abs=1e-3)


class Parrot(Network):
    """It would say 'a b .' for ever. Its second choice is always 'x'."""

    def read(self, batch, tokens):
        numbers = VOCABULARY.numbers
        logits = torch.full((*tokens.shape, len(VOCABULARY)), -20.0)
        logits[..., numbers["x"]] = -5
        logits[..., numbers["a"]][(tokens != numbers["a"]) & (tokens != numbers["b"])] = 0
        logits[..., numbers["b"]][tokens == numbers["a"]] = 0
        logits[..., numbers["."]][tokens == numbers["b"]] = 0
        return Output(logits, torch.zeros(*tokens.shape, batch.source.shape[1]), None)

    def start(self, batch, beam, steps):
        return SimpleNamespace(step=lambda tokens, *_: self.read(batch, tokens), follow=lambda parents: None)

    def search_numbers(self, *sizes):
        return 0


@pytest.mark.parametrize(("method", "expected"), [(PointerGenerator, "a b . a b . a"), (HiMap, "a b . a b x a")])
def test_a_trigram_with_a_full_stop_may_repeat_except_in_hi_map(method, expected, monkeypatch):
    monkeypatch.setattr("topickeep.neural.decoding.whole_sentences", lambda text, words: text)
    system = method(search={"beam": 1, "shortest": 1, "longest": 1})
    parrot = Model(method.kind, system.shape, VOCABULARY, Parrot(len(VOCABULARY), 1))
    (written,) = summaries(parrot, Workload([Cluster("1", ["a"])], 7), system.search, "float32", "cpu", 1)
    assert tokenize(written.summary) == expected.split()


@pytest.mark.parametrize("method", [PointerGenerator, HiMap])
def test_recurrent_weights_start_uniform_within_a_tenth(method):
    weights = [weight.detach() for weight in network_of(method).parameters() if weight.requires_grad]
    assert all(weight.abs().max() <= 0.1 for weight in weights)
    for weight in weights:
        if weight.numel() > 1000:
            assert float(weight.std()) == pytest.approx(0.1 / math.sqrt(3), rel=0.05)


def test_each_of_the_transformers_matrices_starts_within_glorots_bound():
    weights = network_of(CopyTransformer).state_dict()
    bounds = {
        "embedding.weight": math.sqrt(6 / (9 + 64)),
        "project.weight": math.sqrt(6 / (9 + 64)),
        "layers.0.own.query.weight": math.sqrt(6 / (64 + 64)),
        "layers.0.own.key_value.weight": math.sqrt(6 / (64 + 64)),  # two square matrices
        "layers.0.feed.1.weight": math.sqrt(6 / (64 + 128)),
    }
    for name, bound in bounds.items():
        assert 0.98 * bound < weights[name].abs().max() <= bound
    assert weights["encoded.weight"].eq(1).all()


@torch.no_grad()
def test_attention_weights_and_the_hidden_layer_drop_out_in_training_only():
    layer = network_of(CopyTransformer, dropout=0, heads=1).encoder[0]
    layer.own.out = torch.nn.Identity()
    states, only_key = torch.zeros(1, 5000, 64), torch.ones(1, 1, 1, 64)

    def attention_weights():  # With one key, the weight is 1 before dropout.
        return layer.own(states, None, lambda _: (only_key, only_key))[0][0, :, 0]

    def hidden_values():
        return layer.feed[2](torch.ones(5000))

    for values in attention_weights(), hidden_values():
        assert values.unique().tolist() == [0, 1.25]
        assert float((values == 0).float().mean()) == pytest.approx(0.2, abs=0.02)
    layer.eval()
    assert attention_weights().eq(1).all()
    assert hidden_values().eq(1).all()


@pytest.mark.parametrize("tied_output", [False, True])
def test_an_unread_words_embedding_learns_only_if_it_is_the_output_layer_too(tied_output):
    assert not CopyTransformer().shape.tied_output
    network = network_of(CopyTransformer, tied_output=tied_output)
    loss, _ = network.loss(collate([VOCABULARY.encode(["a", "b"], ["b"])], VOCABULARY, "cpu"))
    loss.backward()
    assert network.embedding.weight.grad[VOCABULARY.numbers["x"]].any() == tied_output


def test_a_network_that_was_stored_without_the_later_settings_loads_with_a_tied_output(tmp_path):
    stored = Model.new("copy_transformer", CopyTransformer(preset="tiny").shape, VOCABULARY)
    stored.save(tmp_path)
    description = json.loads((tmp_path / "network.json").read_text())
    for name in "tied_output", "initialisation", "inner_dropout":
        del description["shape"][name]
    (tmp_path / "network.json").write_text(json.dumps(description))
    assert Model.load(tmp_path, "copy_transformer").shape == stored.shape


def test_the_other_presets_keep_their_settings():
    system = CopyTransformer(preset="small")
    assert system.search == Search(beam=4)
    assert system.shape == Shape(**system.shape.model_dump(exclude={"initialisation", "inner_dropout", "tied_output"}))


def test_turkish_capitals_fold_and_come_back():
    text = "Irmak İzmir'de taştı. İki ev yıkıldı."
    with reading_in("tr"):
        assert tokenize(text) == ["ırmak", "izmir'de", "taştı", ".", "iki", "ev", "yıkıldı", "."]
        assert detokenize(tokenize(text), ["İzmir'de"]) == text
    assert tokenize("It hit İzmir") == ["it", "hit", "izmir"]
