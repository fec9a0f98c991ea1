"""From clusters to summaries, with a pretrained model."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from topickeep.core.workload import Explained, Workload
from topickeep.neural.shrinking import Shrinking
from topickeep.summarizers.pretrained.conversion import CONVERTED
from topickeep.summarizers.pretrained.engines import Tokens, WithCTranslate2, WithTransformers
from topickeep.summarizers.pretrained.model_settings import Settings, settle
from topickeep.summarizers.pretrained.prompts import Prompter, default_prompt, most_positions
from topickeep.text.budget import whole_sentences
from topickeep.text.outputs import clean_summary

if TYPE_CHECKING:
    from topickeep.summarizers.pretrained import Pretrained


def summaries(options: "Pretrained", work: Workload) -> Iterator[Explained]:
    """Each cluster's summary, with the share of its tokens that the model read."""
    folder = _model_folder(options, work)
    settings = settle(options, folder, work.words)
    engine = _engine(folder, settings, work)
    prompter = _prompter(options, settings, work.words)

    def generate(pieces: list[Tokens]) -> list[list[int]]:
        outputs = []
        for piece in pieces:
            outputs += engine(piece)
        return outputs

    shrinking = Shrinking()
    for start in range(0, len(work.clusters), options.batch):
        clusters = work.clusters[start : start + options.batch]
        prompts = [prompter(cluster.documents) for cluster in clusters]
        outputs = shrinking.run([prompt.tokens for prompt in prompts], generate)
        for prompt, output in zip(prompts, outputs, strict=True):
            text = clean_summary(settings.tokenizer.decode(output, skip_special_tokens=True))
            yield Explained(whole_sentences(text, work.words), [], {"input_kept": prompt.input_kept})


def _model_folder(options: "Pretrained", work: Workload) -> Path:
    """The user's folder, or else the download. That is `work.base` if a conversion came after it."""
    if isinstance(options.model, Path):
        return options.model
    download = work.base or work.model
    assert download, "a download comes first"
    return download


def _engine(folder: Path, settings: Settings, work: Workload) -> WithCTranslate2 | WithTransformers:
    if work.model and (work.model / CONVERTED).exists():
        return WithCTranslate2(work.model / CONVERTED, settings)
    return WithTransformers(folder, settings)


def _prompter(options: "Pretrained", settings: Settings, words: int) -> Prompter:
    is_causal = not settings.config.is_encoder_decoder
    limit = most_positions(settings.config, settings.tokenizer)
    if is_causal:  # The summary takes its positions after the prompt.
        limit -= settings.generation.max_new_tokens
    if options.input_tokens:
        limit = min(limit, options.input_tokens)

    template = options.prompt or default_prompt(settings.config)
    template = template.replace("{words}", str(words))
    chat = is_causal and bool(settings.tokenizer.chat_template)
    return Prompter(settings.tokenizer, template, limit, chat)
