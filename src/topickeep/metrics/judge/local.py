"""A judge that runs in this process, by greedy search."""

from collections.abc import Sequence
from pathlib import Path

from topickeep.chat.answers import Answer
from topickeep.chat.settings import ChatSettings
from topickeep.metrics.judge.asking import NO_REPLY, Case, Reply, warn_of_no_room
from topickeep.neural.pretrained.batches import Batcher
from topickeep.neural.pretrained.engines import WithTransformers
from topickeep.neural.pretrained.model_settings import settle
from topickeep.neural.pretrained.prompts import Prompter
from topickeep.text.prompts import PromptTooLong

ANSWER_TOKENS = 200


class OnThisMachine:
    def __init__(self, folder: Path, options: ChatSettings) -> None:
        self.input_tokens = options.input_tokens
        self.output_tokens = options.output_tokens or ANSWER_TOKENS
        self.settings = settle(folder, beam=1, shortest=0)
        self.batcher = Batcher(WithTransformers(folder, self.settings))

    def ask(self, cases: Sequence[Case]) -> list[Reply]:
        prompts = {}
        for place, case in enumerate(cases):
            prompter = Prompter.for_model(self.settings, case.template, self.input_tokens, self.output_tokens)
            try:
                prompts[place] = prompter(case.documents)
            except PromptTooLong as error:
                warn_of_no_room(case, error)

        replies = [NO_REPLY] * len(cases)
        outputs = self.batcher.generate([prompt.tokens for prompt in prompts.values()], self.output_tokens)
        for (place, prompt), output in zip(prompts.items(), outputs, strict=True):
            replies[place] = Reply(self._answer(output).text(), prompt.input_kept)
        return replies

    def _answer(self, output: list[int]) -> Answer:
        tokenizer = self.settings.tokenizer
        has_ended = output[-1] in tokenizer.all_special_ids
        return Answer(tokenizer.decode(output, skip_special_tokens=True), cut_short=not has_ended)
