"""From clusters to summaries, with a pretrained model."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from transformers import GenerationConfig

from topickeep.core.workload import Explained, Workload
from topickeep.devices import device
from topickeep.neural.batching import Shrinking
from topickeep.neural.hub import load
from topickeep.neural.precision import number_type
from topickeep.summarizers.pretrained.conversion import CONVERTED
from topickeep.summarizers.pretrained.engines import Settings, WithCTranslate2, WithTransformers
from topickeep.summarizers.pretrained.prompts import Prompter, default_prompt, positions
from topickeep.text.budget import whole_sentences
from topickeep.text.markup import clean

if TYPE_CHECKING:
    from topickeep.summarizers.pretrained import Pretrained

TOKENS_A_WORD = 1.4


def summaries(options: "Pretrained", work: Workload) -> Iterator[Explained]:
    folder = options.model if isinstance(options.model, Path) else work.base or work.model
    assert folder, "a download comes first"
    settings = settle(options, folder, work.words)
    config, tokenizer, memory = settings.config, settings.tokenizer, Shrinking()
    converted = work.model / CONVERTED if work.model else None
    engine = (
        WithCTranslate2(converted, settings) if converted and converted.exists() else WithTransformers(folder, settings)
    )
    room = positions(config, tokenizer) - (0 if config.is_encoder_decoder else settings.generation.max_new_tokens)
    template = (options.prompt or default_prompt(config)).replace("{words}", str(work.words))
    chat = bool(tokenizer.chat_template) and not config.is_encoder_decoder
    prompter = Prompter(tokenizer, template, min(room, options.input_tokens or room), chat)
    for start in range(0, len(work.clusters), options.batch):
        inputs, kept = zip(
            *(prompter(cluster.documents) for cluster in work.clusters[start : start + options.batch]), strict=True
        )
        outputs = memory.run(inputs, lambda pieces: [output for piece in pieces for output in engine(piece)])
        for output, share in zip(outputs, kept, strict=True):
            text = clean(tokenizer.decode(output, skip_special_tokens=True))
            yield Explained(whole_sentences(text, work.words), [], {"input_kept": share})


def settle(options: "Pretrained", folder: Path, words: int) -> Settings:
    """The model's own settings for generation, less sampling, with the user's changes and the dataset's length."""
    config, tokenizer = load("AutoConfig", folder), load("AutoTokenizer", folder)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    # Older models keep these settings in config.json.
    generation = load(
        "GenerationConfig",
        folder,
        config_file_name=next(name for name in ("generation_config.json", "config.json") if (folder / name).exists()),
    )
    longest = round(TOKENS_A_WORD * words)
    shortest = generation.min_length or 1 if options.min_tokens is None else options.min_tokens
    kept = [
        "bos_token_id",
        "eos_token_id",
        "decoder_start_token_id",
        "forced_bos_token_id",
        "early_stopping",
        "length_penalty",
        "no_repeat_ngram_size",
        "repetition_penalty",
    ]
    fresh = GenerationConfig(  # type: ignore[no-untyped-call]
        **{name: getattr(generation, name) for name in kept},
        pad_token_id=tokenizer.pad_token_id,
        do_sample=False,
        num_beams=options.beam or generation.num_beams or 1,
        min_new_tokens=min(shortest, longest),
        max_new_tokens=longest,
    )
    return Settings(config, tokenizer, fresh, device(), _precision(options.precision, config))


def _precision(wanted: str, config: Any) -> str:
    if wanted != "auto":
        return wanted
    fastest = number_type("auto", device())
    overflows = "t5" in config.model_type or config.model_type == "pegasus" or config.dtype == torch.bfloat16
    return "float32" if fastest == torch.float16 and overflows else str(fastest).removeprefix("torch.")
