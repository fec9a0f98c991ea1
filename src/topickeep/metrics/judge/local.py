"""A judge that runs in this process, by greedy search."""

from collections.abc import Sequence
from pathlib import Path

from topickeep.chat.answers import Answer
from topickeep.chat.settings import ChatSettings
from topickeep.metrics.judge.asking import NO_REPLY, Case, Reply, warn_of_no_room
from topickeep.neural.pretrained.engines import WithTransformers, generate
from topickeep.neural.pretrained.model_settings import settle
from topickeep.neural.pretrained.prompts import Prompter
from topickeep.neural.shrinking import Shrinking
from topickeep.text.prompts import PromptTooLong

ANSWER_TOKENS = 200
PROMPTS_AT_ONCE = 8


class OnThisMachine:
    def __init__(self, folder: Path, options: ChatSettings) -> None:
        self.input_tokens = options.input_tokens
        self.settings = settle(folder, options.output_tokens or ANSWER_TOKENS, beam=1, shortest=0)
        self.engine = WithTransformers(folder, self.settings)
        self.shrinking = Shrinking()

    def ask(self, cases: Sequence[Case]) -> list[Reply]:
        prompts = {}
        for place, case in enumerate(cases):
            try:
                prompts[place] = Prompter.for_model(self.settings, case.template, self.input_tokens)(case.documents)
            except PromptTooLong as error:
                warn_of_no_room(case, error)

        replies = [NO_REPLY] * len(cases)
        longest_first = sorted(prompts, key=lambda place: -len(prompts[place].tokens))  # for the least padding
        for start in range(0, len(longest_first), PROMPTS_AT_ONCE):
            places = longest_first[start : start + PROMPTS_AT_ONCE]
            outputs = generate(self.engine, [prompts[place].tokens for place in places], self.shrinking)
            for place, output in zip(places, outputs, strict=True):
                replies[place] = Reply(self._answer(output).text(), prompts[place].input_kept)
        return replies

    def _answer(self, output: list[int]) -> Answer:
        tokenizer = self.settings.tokenizer
        has_ended = output[-1] in tokenizer.all_special_ids  # with an end mark, or the padding after one
        return Answer(tokenizer.decode(output, skip_special_tokens=True), cut_short=not has_ended)
