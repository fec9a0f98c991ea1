"""What makes the networks fast on a card, as far as a CPU can show it."""

from unittest.mock import MagicMock

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

from topickeep.neural import additive, graphs, likelihood, search
from topickeep.neural.additive import Terms
from topickeep.neural.ahead import ahead
from topickeep.neural.batching import bucket, collate
from topickeep.neural.decoding import clusters_that_fit
from topickeep.neural.lessons import Pair
from topickeep.neural.model import Model
from topickeep.neural.optimizers import Adagrad
from topickeep.neural.settings import Schedule, Search, Shape
from topickeep.neural.trainer import Trainer
from topickeep.neural.vocabulary import Vocabulary
from topickeep.summarizers.copy_transformer import CopyTransformer

torch.set_num_threads(1)
aten = torch.ops.aten
KINDS = ["pointer_generator", "hi_map", "transformer", "copy_transformer"]
VOCABULARY = Vocabulary.learn(["abcdefgh."], 20)
# These read a value, have a shape that depends on values, or copy a new tensor from the host.
WAITING = {
    aten._local_scalar_dense,
    aten.item,
    aten.is_nonzero,
    aten.equal,
    aten.nonzero,
    aten.masked_select,
    aten._unique2,
    aten.isin,
    aten.repeat_interleave,
    aten._pack_padded_sequence,
    aten.lift_fresh,
}
INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}


class Tape(TorchDispatchMode):
    """Every operation that runs, and those among them for which a host would wait for its card."""

    def __init__(self):
        super().__init__()
        self.operations = []
        self.waits = []

    def __torch_dispatch__(self, operation, types, arguments=(), named=None):
        name = operation.overloadpacket
        by_mask = name in INDEXING and any(index is not None and index.dtype == torch.bool for index in arguments[1])
        if by_mask or name in WAITING:
            self.waits.append(name)
        result = operation(*arguments, **named or {})
        shapes = [getattr(part, "shape", None) for part in tree_leaves(result)]
        self.operations.append((operation, arguments, named or {}, result, shapes))
        return result

    def replay(self):
        """As a graph does: the same operations on the same outside tensors and shapes, and none of the Python."""
        remade = {}
        for operation, arguments, named, result, shapes in self.operations:
            new_arguments, new_named = tree_map(lambda value: remade.get(id(value), value), (arguments, named))
            with torch.no_grad():
                new_result = operation(*new_arguments, **new_named)
            for old, new, shape in zip(tree_leaves(result), tree_leaves(new_result), shapes, strict=True):
                if isinstance(old, torch.Tensor):
                    assert new.shape == shape
                    remade[id(old)] = new


class TapeRecorder:
    replays = 0

    def warm_up(self, work):
        work()

    def record(self, work):
        with Tape() as tape:
            work()
        assert not tape.waits
        done_already = [True]  # Unlike CUDA's recording, this one has done the work of the first replay.

        def replay():
            if not (done_already and done_already.pop()):
                self.replays += 1
                tape.replay()

        return replay


@pytest.fixture(autouse=True)
def _as_on_a_card(monkeypatch):
    monkeypatch.setattr(additive, "MOST_KEPT_FEATURES", 0)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # It has no float16, and keeps state off the tape.
    monkeypatch.setattr(torch, "inference_mode", torch.no_grad)


@pytest.fixture
def recorder(monkeypatch):
    recorder = TapeRecorder()
    monkeypatch.setattr(graphs, "recorder_for", lambda device: recorder)
    return recorder


def model(kind):
    torch.manual_seed(0)
    sizes = {"width": 8, "embedding": 4, "attention": 6, "layers": 1, "heads": 2, "feed_forward": 8}
    return Model.new(kind, Shape(vocabulary=20, source_tokens=20, coverage=kind == KINDS[0], **sizes), VOCABULARY)


def examples(seed, target_length=9):
    """Nine of them, whose longest source and target both need padding to fill a bucket."""
    generator = torch.Generator().manual_seed(seed)

    def text(length):
        return ["abcdefgh.xy"[index] for index in torch.randint(11, (length,), generator=generator)]

    pairs = [Pair([text(16 - row)], text(target_length - 1 - row % 3)) for row in range(9)]
    return [pair.example(VOCABULARY, 20, 20) for pair in pairs]


def trainer_for(kind, path, **changes):
    optimizer = "adam" if "transformer" in kind else "adagrad"
    options = {"steps": 9, "batch_tokens": 1, "rate": 0.01, "validate_every": 9, "clip": 1, "optimizer": optimizer}
    return Trainer(model(kind), Schedule(smoothing=0.1, **options | changes), "cpu", path)


def test_the_tape_sees_the_usual_waits():
    values = torch.ones(3)
    for wait in values.sum().item, lambda: bool(values.any()), lambda: values[values > 0], lambda: torch.tensor([1]):
        with Tape() as tape:
            wait()
        assert tape.waits


@pytest.mark.parametrize("kind", KINDS)
def test_an_update_with_loss_scaling_never_waits(kind, tmp_path):
    trainer = trainer_for(kind, tmp_path, precision="float16")
    prepared = trainer.prepare(examples(0))
    with Tape() as tape:
        trainer.update(prepared, 1)
    assert tape.operations
    assert not tape.waits


@pytest.mark.parametrize("kind", KINDS)
def test_a_search_waits_only_every_eighth_step_and_at_its_ends(kind):
    batch = collate(examples(0), VOCABULARY, "cpu")
    network = model(kind).network.eval()
    with Tape() as tape:
        search.beam_search(network, batch, Search(beam=2), 1, 17, [VOCABULARY.numbers["."]])
    assert len(tape.waits) == 1 + 2 + 2  # to copy the length penalties, at steps 8 and 16, and to check the result


@pytest.mark.parametrize("kind", KINDS)
def test_replayed_updates_on_padded_batches_equal_plain_ones(kind, recorder, tmp_path):
    plain, replayed = (trainer_for(kind, tmp_path, cuda_graphs=choice, optimizer="adagrad") for choice in (False, True))
    for step, target_length in enumerate([9, 10, 4, 9, 4, 10, 4], 1):
        for trainer in plain, replayed:
            trainer.update(trainer.prepare(examples(step, target_length)), step)
    assert (len(replayed.learn.graphs), recorder.replays) == (2, 3)
    assert float(replayed.total_loss) == pytest.approx(float(plain.total_loss), rel=1e-6)
    torch.testing.assert_close(replayed.network.state_dict(), plain.network.state_dict(), rtol=0, atol=1e-6)


def test_a_replay_in_mixed_precision_reads_the_new_weights_and_loss_scale(recorder, tmp_path):
    options = {"precision": "float16", "cuda_graphs": True, "rate": 0.3}
    plain, replayed = (trainer_for("pointer_generator", tmp_path, **options) for _ in range(2))
    plain.learn.recorder = None
    for trainer in plain, replayed:
        trainer.scaler.set_growth_interval(1)
        for step in range(1, 6):
            trainer.update(trainer.prepare(examples(step)), step)
    assert recorder.replays == 3
    torch.testing.assert_close(replayed.network.state_dict(), plain.network.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("kind", KINDS)
def test_a_replayed_search_equals_a_plain_one(kind, recorder, monkeypatch):
    monkeypatch.setattr(search, "STEPS_PER_GRAPH", 8)
    network, batch = model(kind).network.eval(), collate(examples(0), VOCABULARY, "cpu")
    plain, replayed = (
        search.beam_search(network, batch, Search(beam=3, cuda_graphs=choice), 11, 16, [VOCABULARY.numbers["."]])
        for choice in (False, True)
    )
    assert replayed == plain
    assert recorder.replays == 16 - 3 * 2  # Each of three graphs takes a step to warm up and one to record.


def test_a_graph_that_cannot_be_recorded_gives_way_to_plain_steps(recorder, caplog):
    def refuse(work):
        raise RuntimeError("operation not permitted when stream is capturing")

    recorder.record = refuse
    total = torch.zeros(())
    add = graphs.Replayed(total.add_, total.device, enabled=True)
    for number in 1, 2, 3, 4:
        add(torch.tensor(number))
    assert total == 10
    assert caplog.text.count("going on without CUDA graphs") == 1


def test_a_failed_recording_puts_the_cards_generator_back(monkeypatch):
    cuda = MagicMock()
    cuda.graph.return_value.__exit__.side_effect = RuntimeError("operation failed during capture")
    monkeypatch.setattr(graphs, "torch", MagicMock(cuda=cuda))
    with pytest.raises(RuntimeError, match="during capture"):
        graphs.Recorder().record(lambda: None)
    generator = cuda.default_generators[0]
    generator.graphsafe_set_state.assert_called_once_with(generator.clone_state.return_value)


def test_buckets_are_few_and_waste_under_a_quarter():
    assert sorted({bucket(size) for size in range(256, 513)}) == [256, 320, 384, 448, 512]
    assert all(size <= bucket(size) < 1.25 * size for size in range(1, 2000))


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_likelihood_and_its_gradient_are_torchs_cross_entropy(smoothing, monkeypatch):
    monkeypatch.setattr(likelihood, "CPU_CHUNK", 30)
    torch.manual_seed(0)
    logits, target, weights = torch.randn(3, 5, 7, requires_grad=True), torch.randint(7, (3, 5)), torch.randn(3, 5)
    expected = -torch.nn.functional.cross_entropy(logits.mT, target, reduction="none", label_smoothing=smoothing)
    smoothed, plain = likelihood.log_likelihoods(logits.clone(), target, smoothing)
    torch.testing.assert_close(smoothed, expected)
    torch.testing.assert_close(plain, -torch.nn.functional.cross_entropy(logits.mT, target, reduction="none"))
    torch.testing.assert_close(*(torch.autograd.grad(each, logits, weights) for each in (smoothed, expected)))


@pytest.mark.parametrize("terms", [3, 5])
def test_the_attentions_gradient_agrees_with_finite_differences(terms):
    torch.manual_seed(0)
    shapes = [(2, 1, 4, 3), (2, 2, 1, 3), (3,), (2, 2, 4), (3,)]
    inputs = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes[:terms]]
    assert torch.autograd.gradcheck(lambda *values: Terms(*values).scores(), inputs)


def test_training_keeps_one_copy_of_the_logits_and_no_steps_attention_features():
    batch = collate(examples(0), VOCABULARY, "cpu")
    saved = []
    with torch.autograd.graph.saved_tensors_hooks(lambda tensor: saved.append(tensor) or tensor, lambda same: same):
        model("pointer_generator").network.loss(batch)

    def copies(size):
        return len({tensor.data_ptr() for tensor in saved if tensor.numel() == size})

    assert copies(batch.target.numel() * len(VOCABULARY)) == 1
    assert copies(batch.source.numel() * 6) == 1  # the keys


def test_adagrad_equals_torchs_and_skips_a_step_that_overflowed():
    ours, theirs = (torch.tensor([1.0, -2.0], requires_grad=True) for _ in range(2))
    optimizers = Adagrad([ours], 0.15), torch.optim.Adagrad([theirs], 0.15, initial_accumulator_value=0.1)
    for weight, optimizer in zip((ours, theirs), optimizers, strict=True):
        scaler = torch.GradScaler("cpu")
        for factors in [1, 2], [1, torch.inf], [3, 1]:
            optimizer.zero_grad()
            scaler.scale((weight**2 * torch.tensor(factors)).sum()).backward()
            scaler.unscale_(optimizer)
            scaler.step(optimizer)
            scaler.update()
    torch.testing.assert_close(ours, theirs)
    assert ours[0] < 0.9


def test_search_batches_follow_the_cards_memory():
    shape = CopyTransformer().shape
    with torch.device("meta"):
        paper = Model.new("copy_transformer", shape, Vocabulary(list(map(str, range(50_000)))))
    # A cluster has 4 layers x 2 x 512 x (500 + 5 x 300) x 2 bytes of keys and values, and 5 x 50,000 x 12 for words.
    sizes = [clusters_that_fit(paper, 5, 300, torch.float16, card) for card in (10**6, 16 * 10**9, 80 * 10**9)]
    assert sizes == [1, 8 * 10**9 // (16_384_000 + 3_000_000), 512]


def test_items_made_ahead_keep_their_order_and_their_errors():
    items = ahead(6 // number for number in (1, 2, 0))
    assert [next(items), next(items)] == [6, 3]
    with pytest.raises(ZeroDivisionError):
        next(items)
