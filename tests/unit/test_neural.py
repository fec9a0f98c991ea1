import copy
import math
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from studies import summaries_by

from topickeep.core.errors import InputError
from topickeep.neural import trainer
from topickeep.neural.batching import collate, token_batches
from topickeep.neural.lessons import Pair
from topickeep.neural.model import Model
from topickeep.neural.pointer_generator import Decoder
from topickeep.neural.precision import number_type
from topickeep.neural.search import beam_search
from topickeep.neural.settings import Schedule, Search, Shape
from topickeep.neural.vocabulary import END, SEPARATOR, START, UNKNOWN, Vocabulary, detokenize, source_tokens, tokenize
from topickeep.summarizers import Workload
from topickeep.summarizers.hi_map import HiMap
from topickeep.text.budget import share, whole_sentences

torch.set_num_threads(1)
KINDS = ["pointer_generator", "hi_map", "transformer", "copy_transformer"]
WORDS = list("abcdefghij")
VOCABULARY = Vocabulary.learn([[*WORDS, "name", "."]], 20)
FREE = Search(beam=3, coverage_penalty=0, block_ngrams=0)


def model(kind, **changes):
    torch.manual_seed(0)
    sizes = {"width": 32, "embedding": 16, "attention": 16, "layers": 2, "heads": 2, "feed_forward": 64}
    shape = Shape(vocabulary=20, source_tokens=20, coverage=0.1 * (kind == "pointer_generator"), **sizes | changes)
    return Model.new(kind, shape, VOCABULARY)


def toy(size, seed):
    """Write the first word, then the word after 'name', which is often unknown, then a full stop."""
    rng, pairs = np.random.default_rng(seed), []
    for _ in range(size):
        before, after = (rng.choice(WORDS, rng.integers(1, 4)).tolist() for _ in range(2))
        name = rng.choice([*WORDS, *(f"unknown{seed}{n}" for n in range(10))])
        pairs.append(Pair([[*before, ".", "name", str(name), *after]], [before[0], str(name), "."]))
    return pairs


def train(model, path, steps, **changes):
    schedule = Schedule(**{"steps": steps, "batch_tokens": 400, "rate": 0.01, "validate_every": 5, "clip": 1} | changes)
    return trainer.Trainer(model, schedule, "cpu", path / "checkpoint").fit(toy(1000, 0), 10)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    @cache
    def trained(kind):
        made = model(kind)
        rate = 0.005 if kind == "transformer" else 0.01  # At the higher rate, rounding can decide whether it learns.
        train(made, tmp_path_factory.mktemp(kind), 400, rate=rate, validate_every=100, warmup=20, decay="linear")
        made.network.eval()
        return made

    return trained


def batch_of(pairs):
    examples = [pair.example(VOCABULARY, 20, 10) for pair in pairs]
    return examples, collate(examples, VOCABULARY, "cpu")


@pytest.mark.parametrize("kind", KINDS)
def test_each_network_learns_the_toy_task_and_those_that_copy_write_unknown_words(kind, trained):
    pairs = toy(100, 1)
    examples, batch = batch_of(pairs)
    found = beam_search(trained(kind).network, batch, FREE, 1, 6)
    right = np.array(
        [VOCABULARY.decode(best, e.extra) == pair.summary for best, e, pair in zip(found, examples, pairs, strict=True)]
    )
    unknown = np.array([bool(example.extra) for example in examples])
    assert right[~unknown].mean() > 0.9
    assert not right[unknown].any() if kind == "transformer" else right[unknown].mean() > 0.9


@torch.no_grad()
def naive_search(network, batch, search, shortest, longest, exempt):
    """One cluster, one hypothesis at a time, each read again from its start."""
    live, finished = [([], 0.0, 0.0)], []
    for length in range(1, longest + 1):
        going, ending = [], []
        for tokens, total, _ in live:
            output = network.read(batch, torch.tensor([[START, *tokens]]))
            penalty = search.coverage_penalty * float((output.attention[0].sum(0) - 1).clamp(min=0).sum())
            for word, chance in enumerate(network.probabilities(output, batch.source)[0, -1].log().tolist()):
                longer, n = [*tokens, word], search.block_ngrams
                divisor = ((5 + length) / 6) ** search.length_penalty
                score = (total + chance) / divisor - penalty / (divisor if search.stepwise_penalty else 1)
                repeats = n and any(longer[i : i + n] == longer[-n:] for i in range(len(longer) - n))
                if word == END and length > shortest:
                    ending.append((tokens, score))
                elif word > SEPARATOR and (not repeats or set(longer[-n:]) & set(exempt)):
                    going.append((longer, total + chance, score))
        live = sorted(going, key=lambda each: -each[2])[: search.beam]
        finished += [each for each in ending if each[1] >= live[-1][2]]
        if any(score > live[0][2] for _, score in ending):
            break
    else:
        finished.append((live[0][0], live[0][2]))
    return max(finished, key=lambda each: each[1])[0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("search", "shortest"),
    [
        (FREE, 1),
        (Search(beam=3, coverage_penalty=0.5, block_ngrams=2), 6),
        (Search(beam=1, block_ngrams=1), 4),
        (Search(beam=2, block_ngrams=2, stepwise_penalty=True, exempt_tokens=["."], cuda_graphs=True), 6),
    ],
)
def test_batched_beam_search_equals_a_naive_one(kind, search, shortest, trained):
    pairs = toy(5, 2)
    exempt = [VOCABULARY.numbers[token] for token in search.exempt_tokens]
    for network in trained(kind).network, model(kind).network.eval():
        expected = [naive_search(network, batch_of([pair])[1], search, shortest, 9, exempt) for pair in pairs]
        assert beam_search(network, batch_of(pairs)[1], search, shortest, 9, exempt) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_the_loss_is_that_of_the_distribution_that_search_uses(kind):
    network, (_, batch) = model(kind).network.eval(), batch_of([Pair([["a", "x", "x"]], ["x", "a", "y"])])
    output = network.read(batch, torch.tensor([[START, *batch.target[0, :-1]]]))
    chances = network.probabilities(output, batch.source)[0].log()
    target = batch.target[0].where(batch.target[0] < chances.shape[1], UNKNOWN)
    torch.testing.assert_close(chances.exp().sum(-1), torch.ones(4))
    torch.testing.assert_close(network.loss(batch)[1], -chances[range(4), target].sum().detach())


def test_the_coverage_loss_by_hand():
    network, (_, batch) = model("pointer_generator").network, batch_of([Pair([["a"]], ["a", "b"])])
    torch.nn.init.zeros_(network.energy)  # even attention: every step after the first overlaps wholly
    loss, likelihood = network.loss(batch)
    assert float(loss.detach() - likelihood) == pytest.approx(0.1 * 2, abs=1e-5)


def test_mmr_changes_hi_maps_attention_by_the_papers_equations_and_its_weights_learn():
    network = model("hi_map").network
    _, batch = batch_of([Pair([list("ab.cd.e.f")], list("ab"))])
    network.loss(batch)[0].backward()
    for part in network.similar, network.redundant, network.sentence_encoder:
        assert all(weight.grad.abs().sum() > 0 for weight in part.parameters())

    with torch.no_grad():
        decoder = Decoder(network, batch)
        state, _ = decoder.advance(decoder.first_state(1), network.embed(torch.tensor([[START]])))
        sentences = network.sentence_encoder(decoder.states[:, [2, 5, 7, 9]], torch.tensor([4]))[0][0]
        relevance = network.similar(sentences) @ state.output[0, 0]
        overlap = [
            [math.exp(math.tanh(b @ network.redundant(a))) for j, b in enumerate(sentences) if j != i]
            for i, a in enumerate(sentences)
        ]
        mmr = (0.5 * relevance - 0.5 * torch.tensor([max(row) / sum(row) for row in overlap])).softmax(0)
        without = copy.copy(decoder)
        without.bias = lambda _: 0
        word = network.embed(batch.target[:, :1])
        weighted, plain = (each.advance(state, word)[1].attention[0, 0] for each in (decoder, without))
    expected = plain * mmr[[0, 0, 0, 1, 1, 1, 2, 2, 3, 3]]
    torch.testing.assert_close(weighted, expected / expected.sum())
    assert not torch.allclose(weighted, plain, atol=1e-4)


@pytest.mark.parametrize(("kind", "optimizer"), [("hi_map", "adagrad"), ("copy_transformer", "adam")])
def test_an_interrupted_training_equals_an_uninterrupted_one(kind, optimizer, tmp_path, monkeypatch):
    def losses(curve):
        return [(row["training_loss"], row["validation_loss"]) for row in curve]

    options = {"optimizer": optimizer, "copy_steps": 3, "short_steps": 5}
    whole, resumed = model(kind, dropout=0.2), model(kind, dropout=0.2)
    expected = train(whole, tmp_path / "whole", 15, **options)
    update = trainer.Trainer.update
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
        patch.setattr(
            trainer.Trainer, "update", lambda self, examples, step: update(self, examples, step) if step < 8 else 1 / 0
        )
        with pytest.raises(ZeroDivisionError):
            train(model(kind, dropout=0.2), tmp_path, 15, **options)
    steps = []
    monkeypatch.setattr(
        trainer.Trainer, "update", lambda self, examples, step: (steps.append(step), update(self, examples, step))
    )
    assert losses(train(resumed, tmp_path, 15, **options)) == losses(expected)
    assert steps == list(range(8, 16))
    torch.testing.assert_close(resumed.network.state_dict(), whole.network.state_dict(), rtol=0, atol=0)


def test_training_stops_early_and_keeps_its_best_weights(tmp_path, monkeypatch):
    made, seen, validate = model("transformer"), [], trainer.Trainer.validate
    levels = [3.0, 2.0, 2.5, 2.4, 1.0]

    def scripted(self, examples):
        seen.append(made.network.bias.detach().clone())
        with monkeypatch.context() as patch:
            patch.setattr(self, "validation_loss", lambda *_: levels[len(seen) - 1])
            validate(self, examples)

    monkeypatch.setattr(trainer.Trainer, "validate", scripted)
    assert len(train(made, tmp_path, 100, patience=2)) == 4
    assert torch.equal(made.network.bias, seen[1])


def test_running_out_of_memory_shrinks_the_batch_and_keeps_the_gradient(tmp_path):
    whole, small = model("copy_transformer"), model("copy_transformer")
    loss = small.network.loss

    def limited(batch, *settings, **named):
        if len(batch.source) > 5:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return loss(batch, *settings, **named)

    small.network.loss = limited
    curves = [
        train(each, tmp_path / name, 5, optimizer="adagrad") for name, each in (("whole", whole), ("small", small))
    ]
    assert curves[1][0]["validation_loss"] == pytest.approx(curves[0][0]["validation_loss"], rel=1e-5)


@pytest.mark.parametrize("kind", ["hi_map", "copy_transformer"])
@pytest.mark.parametrize("precision", ["float16", "bfloat16"])
def test_mixed_precision_follows_full_precision(kind, precision, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # it has no float16 LSTM, nor bfloat16 on older CPUs
    full, mixed = (
        train(model(kind), tmp_path / p, 20, precision=p)[-1]["validation_loss"] for p in ("float32", precision)
    )
    assert mixed == pytest.approx(full, rel=0.25)


def test_a_v100_gets_float16_though_torch_would_emulate_bfloat16(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation)
    assert number_type("auto", "cuda") == torch.float16


def test_a_loss_or_score_that_is_not_finite_is_an_error(tmp_path):
    broken = model("copy_transformer")
    broken.network.bias.data[7] = torch.nan
    with pytest.raises(InputError, match="loss is not finite by step 5"):
        train(broken, tmp_path, 5)
    with pytest.raises(InputError, match="no finite score"):
        beam_search(broken.network.eval(), batch_of(toy(2, 0))[1], FREE, 1, 5)


def test_a_checkpoint_replaces_training_and_a_wrong_one_is_named(trained, tmp_path, clusters):
    trained("hi_map").save(tmp_path)
    system = HiMap(checkpoint=tmp_path)
    assert not system.steps()
    assert (summaries_by(system, Workload(clusters[:2], 5))) == (
        summaries_by(HiMap(), Workload(clusters[:2], 5, model=tmp_path))
    )
    with pytest.raises(InputError, match="holds a hi_map, not a transformer"):
        Model.load(tmp_path, "transformer")


def test_a_change_to_the_search_retrains_nothing():
    assert HiMap(search={"beam": 9}).steps() == HiMap().steps() != HiMap(training={"steps": 9}).steps()


@given(st.lists(st.integers(0, 30), min_size=1, max_size=6), st.integers(0, 80))
def test_the_input_budget_is_used_up_and_shared_fairly(lengths, budget):
    kept = share(lengths, budget)
    assert sum(kept) == min(budget, sum(lengths))
    assert all(own == length or max(kept) - 1 <= own < length for own, length in zip(kept, lengths, strict=True))


def test_each_document_gives_its_opening():
    assert source_tokens([list("abcde"), ["x"], list("pqrs")], 5) == [
        "a",
        "b",
        "<doc-sep>",
        "x",
        "<doc-sep>",
        "p",
        "q",
        "<doc-sep>",
    ]


def test_token_batches_hold_each_example_once_with_little_padding():
    lengths = np.random.default_rng(0).integers(10, 300, 500)
    batches = token_batches(lengths, 2000, np.random.default_rng(0))
    assert sorted(index for batch in batches for index in batch) == list(range(500))
    assert sum(len(batch) * lengths[batch].max() for batch in batches) < 1.15 * lengths.sum()


def test_tokens_become_ordinary_text_again():
    text = 'The BBC said, "it cost $3.5 million" (too much). It didn\'t last.'
    assert detokenize(tokenize(text), ["BBC news"]) == text
    assert whole_sentences("It rained all day. It rained all day. Then the", 20) == "It rained all day."
