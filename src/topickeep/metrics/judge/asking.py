"""What a judge is asked and what it replies, and the judge that is behind a server."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from topickeep.chat.prompts import fill
from topickeep.chat.settings import ChatSettings
from topickeep.core.progress import log
from topickeep.text.prompts import PromptTooLong


class Case(NamedTuple):
    cluster_id: str
    template: str  # It holds the summary already.
    documents: list[str]


class Reply(NamedTuple):
    text: str  # without reasoning
    input_kept: float


NO_REPLY = Reply("", 0.0)


class Asker(Protocol):
    def ask(self, cases: Sequence[Case]) -> list[Reply]: ...


class OnServer:
    def __init__(self, url: str, model: str, settings: ChatSettings) -> None:
        from topickeep.chat.client import Chat

        self.chat = Chat(url, model, settings)

    def ask(self, cases: Sequence[Case]) -> list[Reply]:
        from topickeep.chat.client import Question

        questions, shares_read = {}, {}
        for place, case in enumerate(cases):
            try:
                prompt, shares_read[place] = fill(case.template, case.documents, self.chat.settings.input_tokens)
                questions[place] = Question(case.cluster_id, prompt)
            except PromptTooLong as error:
                warn_of_no_room(case, error)

        replies = [NO_REPLY] * len(cases)
        for place, answer in zip(questions, self.chat.ask(list(questions.values())), strict=True):
            if answer:
                replies[place] = Reply(answer.text(), shares_read[place])
        return replies


def warn_of_no_room(case: Case, error: PromptTooLong) -> None:
    log.warning(f"the judge cannot be asked about cluster '{case.cluster_id}': with the summary in it, {error}")
