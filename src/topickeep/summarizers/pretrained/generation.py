"""From documents to summaries, with a pretrained model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from topickeep.core.workload import Explained, Workload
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


class Summary(NamedTuple):
    text: str
    input_kept: float  # the share of the documents' tokens that the model read


class Writer:
    """A system's model, loaded once for a job."""

    def __init__(self, options: "Pretrained", work: Workload) -> None:
        folder = _model_folder(options, work)
        self.settings = settle(
            folder, TASK, options.min_tokens, options.beam, options.precision, options.temperature, options.seed
        )
        self.template = options.prompt or default_prompt(self.settings)
        self.input_tokens = options.input_tokens
        self.batcher = Batcher(_engine(folder, self.settings, work))

    def summaries(self, inputs: Iterable[Sequence[str]], words: int) -> Iterator[Summary]:
        """A summary of each list of documents, in order, as soon as it is made."""
        prompter = self._prompter(words)
        waiting = iter(inputs)
        while prompts := [prompter(documents) for documents in islice(waiting, self.batcher.window)]:
            outputs = self.batcher.generate([prompt.tokens for prompt in prompts], self._longest(words))
            for prompt, output in zip(prompts, outputs, strict=True):
                text = clean_summary(self.settings.tokenizer.decode(output, skip_special_tokens=True))
                yield Summary(whole_sentences(text, words), prompt.input_kept)

    def room(self, words: int, documents: int = 1) -> int:
        """How many tokens that many documents may have together, in a prompt for a summary of that many words."""
        return self._prompter(words).room(documents)

    def count_tokens(self, text: str) -> int:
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


def summaries(options: "Pretrained", work: Workload) -> Iterator[Explained]:
    """Each cluster's summary, with the share of its tokens that the model read."""
    writer = Writer(options, work)
    for summary in writer.summaries((cluster.documents for cluster in work.clusters), work.words):
        yield Explained(summary.text, [], {"input_kept": summary.input_kept})


def _model_folder(options: "Pretrained", work: Workload) -> Path:
    """The user's folder, or else the download. That is `work.base` if a conversion came after it."""
    if isinstance(options.model, Path):
        return options.model
    download = work.base or work.model
    assert download, "a download comes first"
    return download


def _engine(folder: Path, settings: Settings, work: Workload) -> Engine:
    if work.model and (work.model / CONVERTED).exists():
        return WithCTranslate2(work.model / CONVERTED, settings)
    return WithTransformers(folder, settings)
