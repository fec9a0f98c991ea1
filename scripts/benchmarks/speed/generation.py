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
from topickeep.neural.hub import Download
from topickeep.neural.model import Model
from topickeep.neural.pretrained.model_settings import settle
from topickeep.neural.pretrained.prompts import Prompter, default_prompt
from topickeep.neural.search import beam_search
from topickeep.neural.vocabulary import Example, Vocabulary
from topickeep.summarizers import Summarizer, Workload, run
from topickeep.summarizers.pretrained import Pretrained
from topickeep.summarizers.pretrained.conversion import TASK
from topickeep.summarizers.transformer import Transformer
from topickeep.text.budget import whole_sentences
from topickeep.text.outputs import clean_summary
from topickeep.text.prompts import TOKENS_PER_WORD, with_words

SOURCE_TOKENS = 500
FIRST_WORD = 5  # the numbers below it are special tokens
DEFAULT = {"float32": {}}
WITH_CTRANSLATE2 = {"CTranslate2": {"engine": "ctranslate2"}, "int8": {"precision": "int8"}}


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


def with_plain_generate(folder: Path, prompts: list[list[int]], words: int) -> list[str]:
    """transformers alone, under the model's own settings, with all the prompts in one batch."""
    config = transformers.AutoConfig.from_pretrained(folder)
    kind = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    model = kind.from_pretrained(folder, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    for_task = (getattr(config, "task_specific_params", None) or {}).get("summarization", {})
    options = {name: value for name, value in for_task.items() if name not in {"prefix", "max_length"}}

    padding_side = "right" if config.is_encoder_decoder else "left"
    inputs = tokenizer.pad({"input_ids": prompts}, padding_side=padding_side, return_tensors="pt")
    outputs = model.generate(**inputs, **options, max_new_tokens=round(TOKENS_PER_WORD * words), do_sample=False)
    if not config.is_encoder_decoder:
        outputs = outputs[:, inputs["input_ids"].shape[1] :]
    texts = tokenizer.batch_decode(outputs, skip_special_tokens=True)
    return [whole_sentences(clean_summary(text), words) for text in texts]


def pretrained(name: str, clusters: list[Cluster], words: int, variants: dict[str, dict]) -> Iterator[Row]:
    """Loading the model is timed too; downloading and converting it, which happen once, are not."""
    with tempfile.TemporaryDirectory() as temporary:
        downloaded = Path(temporary)
        Download(name=name, revision="main").train(Workload([], 0), downloaded)

        settings = settle(downloaded, TASK)
        template = with_words(default_prompt(settings), words)
        prompter = Prompter.for_model(settings, template, None, round(TOKENS_PER_WORD * words))
        prompts = [prompter(cluster.documents).tokens for cluster in clusters]
        peer_seconds, peer_summaries = timed(with_plain_generate, downloaded, prompts, words)
        peer_texts = {cluster.id: text for cluster, text in zip(clusters, peer_summaries, strict=True)}

        for variant, options in variants.items():
            system = Pretrained(model=downloaded, **options)
            with tempfile.TemporaryDirectory() as converted:
                for conversion in system.steps():
                    conversion.train(Workload([], 0), Path(converted))
                seconds, texts = timed(summaries, system, Workload(clusters, words, model=Path(converted)))
            yield Row(
                f"{name}, {variant}",
                f"{len(clusters)} cut",
                seconds,
                peer="transformers, float32",
                peer_warm=peer_seconds,
                note=describe(clusters, texts, peer_texts),
            )


def rows(data: Path, work: Path) -> Iterator[Row]:
    yield our_transformer(clusters=8, steps=200)
    clusters = load(data / TEST)
    yield from pretrained("facebook/bart-large-cnn", clusters[:4], 100, DEFAULT | WITH_CTRANSLATE2)
    yield from pretrained("google-t5/t5-small", clusters[:8], 100, DEFAULT | WITH_CTRANSLATE2)
    yield from pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", clusters[:8], 100, DEFAULT)
