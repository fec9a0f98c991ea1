"""Our paper-size Transformer, or a pretrained model, beside batched transformers.generate on one core."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import load, timed
from speed import Row

import torch
import transformers
from studies import TEST

from topickeep.core.records import Cluster
from topickeep.metrics import Batch
from topickeep.metrics.rouge import Rouge
from topickeep.neural.batching import collate
from topickeep.neural.model import Model
from topickeep.neural.search import beam_search
from topickeep.neural.vocabulary import Example, Vocabulary
from topickeep.summarizers import Workload, run
from topickeep.summarizers.pretrained import Pretrained
from topickeep.summarizers.transformer import Transformer


def own_transformer(clusters: int, steps: int) -> Row:
    """Random weights and a forced length, so that both sides do the same work."""
    preset = Transformer()
    shape, search, vocabulary = preset.shape, preset.search, Vocabulary(list(map(str, range(preset.shape.vocabulary))))
    network, source = (
        Model.new("transformer", shape, vocabulary).network.eval(),
        torch.randint(5, len(vocabulary), (clusters, 500)),
    )
    sizes = {"layers": shape.layers, "attention_heads": shape.heads, "ffn_dim": shape.feed_forward}
    sides = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.BartConfig(vocab_size=len(vocabulary), d_model=shape.width, **sides)
    peer = transformers.BartForConditionalGeneration(config).eval()
    batch = collate([Example(tokens, [], []) for tokens in source.tolist()], vocabulary, "cpu")
    ours, _ = timed(beam_search, network, batch, search, steps, steps)
    lengths = {"min_new_tokens": steps, "max_new_tokens": steps, "no_repeat_ngram_size": search.block_ngrams}
    theirs, _ = timed(lambda: peer.generate(source, num_beams=search.beam, **lengths))
    job = f"Decoding {steps} tokens, paper-size Transformer"
    return Row(job, f"{clusters} cut", ours, peer="transformers, a BART of that size", peer_warm=theirs)


def pretrained(name: str, clusters: list[Cluster], words: int) -> Iterator[Row]:
    """Loading the model is timed too; downloading and converting it, which happen once, are not."""
    with tempfile.TemporaryDirectory() as folder:
        made = [Path(folder, "download"), Path(folder, "converted")]
        for step, out, earlier in zip(Pretrained(model=name).steps(), made, [None, made[0]], strict=True):
            out.mkdir()
            step.train(Workload([], 0, model=earlier), out)
        systems = {
            "transformers.generate, float32": (Pretrained(model=name, engine="transformers"), {"model": made[0]}),
            "float32": (Pretrained(model=name), {"base": made[0], "model": made[1]}),
            "int8": (Pretrained(model=name, precision="int8"), {"base": made[0], "model": made[1]}),
        }
        results = []
        for label, (system, folders) in systems.items():
            results.append(timed(dict, run(system, Workload(clusters, words, **folders))))
            (slowest, expected), (seconds, found) = results[0], results[-1]
            rouge = Rouge().score(Batch(list(found.values()), clusters), ["rouge1", "rouge2"])
            scores = " / ".join(f"{100 * rouge[metric].mean():.1f}" for metric in ("rouge1", "rouge2"))
            note = f"ROUGE {scores}; {len(found.items() & expected.items())} texts are the peer's"
            if results[1:]:
                job, size = f"{name}, {label}", f"{len(clusters)} cut"
                yield Row(job, size, seconds, peer="transformers, float32", peer_warm=slowest, note=note)


def rows(data: Path, work: Path) -> Iterator[Row]:
    yield own_transformer(8, 200)
    yield from pretrained("facebook/bart-large-cnn", load(data / TEST)[:4], 100)
