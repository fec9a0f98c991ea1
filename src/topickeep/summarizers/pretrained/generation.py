"""From clusters to summaries, with a pretrained model."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from topickeep.core.workload import Explained, Workload
from topickeep.neural.pretrained.engines import WithCTranslate2, WithTransformers, generate
from topickeep.neural.pretrained.model_settings import Settings, settle
from topickeep.neural.pretrained.prompts import Prompter, default_prompt
from topickeep.neural.shrinking import Shrinking
from topickeep.summarizers.pretrained.conversion import CONVERTED
from topickeep.text.budget import whole_sentences
from topickeep.text.outputs import clean_summary
from topickeep.text.prompts import TOKENS_PER_WORD, with_words

if TYPE_CHECKING:
    from topickeep.summarizers.pretrained import Pretrained


def summaries(options: "Pretrained", work: Workload) -> Iterator[Explained]:
    """Each cluster's summary, with the share of its tokens that the model read."""
    folder = _model_folder(options, work)
    settings = settle(folder, round(TOKENS_PER_WORD * work.words), options.min_tokens, options.beam, options.precision)
    engine = _engine(folder, settings, work)
    template = with_words(options.prompt or default_prompt(settings.config), work.words)
    prompter = Prompter.for_model(settings, template, options.input_tokens)

    shrinking = Shrinking()
    for start in range(0, len(work.clusters), options.batch):
        clusters = work.clusters[start : start + options.batch]
        prompts = [prompter(cluster.documents) for cluster in clusters]
        outputs = generate(engine, [prompt.tokens for prompt in prompts], shrinking)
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
