"""Our paper-size Transformer, or a pretrained model, beside batched transformers.generate on one core."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import load, record, timed
from speed import Row

import torch
import transformers
from studies import TEST

import topickeep
from topickeep.core.records import Cluster
from topickeep.neural.batching import collate
from topickeep.neural.model import Model
from topickeep.neural.search import beam_search
from topickeep.neural.vocabulary import Example, Vocabulary
from topickeep.summarizers import Summarizer, Workload, run
from topickeep.summarizers.pretrained import Pretrained
from topickeep.summarizers.transformer import Transformer

SOURCE_TOKENS = 500
FIRST_WORD = 5  # the numbers below it are special tokens


def bart_like(preset: Transformer, vocabulary_size: int) -> transformers.BartForConditionalGeneration:
    shape = preset.shape
    config = transformers.BartConfig(
        vocab_size=vocabulary_size,
        d_model=shape.width,
        encoder_layers=shape.layers,
        decoder_layers=shape.layers,
        encoder_attention_heads=shape.heads,
        decoder_attention_heads=shape.heads,
        encoder_ffn_dim=shape.feed_forward,
        decoder_ffn_dim=shape.feed_forward,
    )
    return transformers.BartForConditionalGeneration(config).eval()


def our_transformer(clusters: int, steps: int) -> Row:
    """Random weights and a forced length, so that both sides do the same work."""
    preset = Transformer()
    vocabulary = Vocabulary(list(map(str, range(preset.shape.vocabulary))))
    network = Model.new("transformer", preset.shape, vocabulary).network.eval()
    bart = bart_like(preset, len(vocabulary))
    sources = torch.randint(FIRST_WORD, len(vocabulary), (clusters, SOURCE_TOKENS))
    batch = collate([Example(tokens, [], []) for tokens in sources.tolist()], vocabulary, "cpu")

    def with_transformers() -> None:
        bart.generate(
            sources,
            num_beams=preset.search.beam,
            min_new_tokens=steps,
            max_new_tokens=steps,
            no_repeat_ngram_size=preset.search.block_ngrams,
        )

    our_seconds, _ = timed(beam_search, network, batch, preset.search, steps, steps)
    peer_seconds, _ = timed(with_transformers)
    job = f"Decoding {steps} tokens, paper-size Transformer"
    return Row(job, f"{clusters} cut", our_seconds, peer="transformers, a BART of that size", peer_warm=peer_seconds)


def summaries(system: Summarizer, workload: Workload) -> dict[str, str]:
    return {written.id: written.summary for written in run(system, workload)}


def describe(clusters: list[Cluster], texts: dict[str, str], peer_texts: dict[str, str]) -> str:
    scores = topickeep.score(map(record, clusters), texts, ["rouge1", "rouge2"], check=False)
    rouge = 100 * scores.groupby("metric").value.mean()
    identical = len(texts.items() & peer_texts.items())
    return f"ROUGE {rouge['rouge1']:.1f} / {rouge['rouge2']:.1f}; {identical} texts are the peer's"


def pretrained(name: str, clusters: list[Cluster], words: int) -> Iterator[Row]:
    """Loading the model is timed too; downloading and converting it, which happen once, are not."""
    with tempfile.TemporaryDirectory() as download_folder, tempfile.TemporaryDirectory() as conversion_folder:
        downloaded = Path(download_folder)
        converted = Path(conversion_folder)
        download, conversion = Pretrained(model=name).steps()
        download.train(Workload([], 0), downloaded)
        conversion.train(Workload([], 0, model=downloaded), converted)

        peer = Pretrained(model=name, engine="transformers")
        peer_seconds, peer_texts = timed(summaries, peer, Workload(clusters, words, model=downloaded))

        workload = Workload(clusters, words, model=converted, base=downloaded)
        systems = {"float32": Pretrained(model=name), "int8": Pretrained(model=name, precision="int8")}
        for precision, system in systems.items():
            seconds, texts = timed(summaries, system, workload)
            yield Row(
                f"{name}, {precision}",
                f"{len(clusters)} cut",
                seconds,
                peer="transformers, float32",
                peer_warm=peer_seconds,
                note=describe(clusters, texts, peer_texts),
            )


def rows(data: Path, work: Path) -> Iterator[Row]:
    yield our_transformer(clusters=8, steps=200)
    yield from pretrained("facebook/bart-large-cnn", load(data / TEST)[:4], words=100)
