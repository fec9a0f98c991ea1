"""From documents to summaries, with a pretrained model."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.core.records import Cluster
from topickeep.core.workload import Explained, Workload
from topickeep.devices import ctranslate2_fault
from topickeep.neural.pretrained.batches import Batcher
from topickeep.neural.pretrained.engines import Engine, WithCTranslate2, WithTransformers
from topickeep.neural.pretrained.model_settings import Settings, settle
from topickeep.neural.pretrained.prompts import Prompter, default_prompt
from topickeep.summarizers.pretrained.conversion import CONVERTED, TASK
from topickeep.text.budget import whole_sentences
from topickeep.text.outputs import clean_summary
from topickeep.text.prompts import TOKENS_PER_WORD, with_words

if TYPE_CHECKING:
    from topickeep.summarizers.pretrained import Pretrained


class Loaded:
    """A system's model, loaded once for a job, as a `Writer`."""

    def __init__(self, options: "Pretrained", work: Workload) -> None:
        folder = _model_folder(options, work)
        self.settings = settle(
            folder, TASK, options.min_tokens, options.beam, options.precision, options.temperature, options.seed
        )
        self.template = options.prompt or default_prompt(self.settings)
        self.input_tokens = options.input_tokens
        self.batcher = Batcher(_engine(options, folder, self.settings, work))

    def write(self, clusters: Sequence[Cluster], words: int) -> Iterator[Explained]:
        """Each summary comes as soon as it is made."""
        prompter = self._prompter(words)
        waiting = iter(clusters)
        while prompts := [prompter(cluster.documents) for cluster in islice(waiting, self.batcher.window)]:
            outputs = self.batcher.generate([prompt.tokens for prompt in prompts], self._longest(words))
            for prompt, output in zip(prompts, outputs, strict=True):
                text = clean_summary(self.settings.tokenizer.decode(output, skip_special_tokens=True))
                yield Explained(whole_sentences(text, words), [], {"input_kept": prompt.input_kept})

    def room(self, words: int) -> int:
        return max(self._prompter(words).room(), 1)

    def count(self, text: str) -> int:
        return len(self.settings.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _prompter(self, words: int) -> Prompter:
        template = with_words(self.template, words)
        return Prompter.for_model(self.settings, template, self.input_tokens, self._longest(words))

    def _longest(self, words: int) -> int:
        """The most tokens of an output. A decoder of its own, as in BART, has only so many positions."""
        wanted = round(TOKENS_PER_WORD * words)
        config = self.settings.config
        if config.is_encoder_decoder:
            for name in ("max_decoder_position_embeddings", "max_position_embeddings"):
                if positions := getattr(config, name, None):
                    return min(wanted, int(positions))
        return wanted


def _model_folder(options: "Pretrained", work: Workload) -> Path:
    """The user's folder, or else the download. That is `work.base` if a conversion came after it."""
    if isinstance(options.model, Path):
        return options.model
    download = work.base or work.model
    assert download, "a download comes first"
    return download


def _engine(options: "Pretrained", folder: Path, settings: Settings, work: Workload) -> Engine:
    """CTranslate2 if the model was converted, and it works on this device."""
    if work.model and (work.model / CONVERTED).exists():
        fault = ctranslate2_fault(settings.precision)
        if fault is None:
            if settings.precision == "int8":
                log.warning("int8 can make a model invent facts that it would not in float32. Check its summaries.")
            return WithCTranslate2(work.model / CONVERTED, settings)
        if options.insists_on_ctranslate2():
            raise InputError(fault)
        log.warning(f"transformers will run this model. {fault}")
    return WithTransformers(folder, settings)
