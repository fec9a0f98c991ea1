"""A chat model behind any OpenAI-compatible server, such as vLLM, llama.cpp or a hosted API."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from pydantic import Field, model_validator

from topickeep.chat.answers import Answer
from topickeep.chat.prompts import fill, rough_tokens
from topickeep.chat.settings import Address, ChatSettings
from topickeep.core.errors import InputError
from topickeep.core.notes import quoted
from topickeep.core.progress import log
from topickeep.core.records import Request
from topickeep.summarizers import Cluster, Explained, Workload
from topickeep.summarizers._long_inputs import Prompted
from topickeep.summarizers._long_inputs.merging import merged
from topickeep.text.budget import whole_sentences
from topickeep.text.outputs import clean_summary
from topickeep.text.prompts import INSTRUCTION, TOKENS_PER_WORD, with_words

SERVER_SECONDS = 1000  # for each megabyte of sources, at one request at a time; a guess


class Endpoint(ChatSettings, Prompted):
    url: Address = Field(description="The server's address, such as http://localhost:8000/v1.")
    model: str = Field(description="The model's name on that server.")
    prompt: str = Field(
        INSTRUCTION, pattern=r"\{documents\}", description="Text with {documents}, and perhaps {words}."
    )

    sharded: ClassVar = False
    mem_mb: ClassVar = 300

    def seconds(self, megabytes: float) -> float:
        return SERVER_SECONDS * megabytes / self.concurrency

    @model_validator(mode="after")
    def _select_needs_a_limit(self) -> Self:
        if self.long_input == "select" and self.input_tokens is None:
            raise InputError("long_input: `select` needs `input_tokens`, since a server does not tell its limit.")
        return self

    def requests(self, cluster: Cluster, words: int) -> list[Request]:
        rehearsal = Rehearsal(self)
        if self.long_input == "merge":
            merged([cluster], rehearsal, words)
        else:  # A selection fills the prompt as the documents' openings do, and takes longer to make.
            rehearsal.write([cluster], words)
        return rehearsal.requests

    def summarize_all(self, work: Workload) -> list[Explained]:
        outputs = list(self.summaries_by(Served(self), work, self.seed or 0, at_once=max(len(work.clusters), 1)))
        _warn_of_faults([cluster.id for cluster in work.clusters], outputs)
        return outputs


@dataclass
class Served:
    """The model behind the server, as a `Writer`."""

    options: Endpoint

    def room(self, words: int) -> int | None:
        if self.options.input_tokens is None:
            return None
        empty_prompt, _ = self.prompt([], words)
        return max(self.options.input_tokens - self.count(empty_prompt), 1)

    def count(self, text: str) -> int:
        return len(rough_tokens(text))

    def write(self, clusters: Sequence[Cluster], words: int) -> list[Explained]:
        from topickeep.chat.client import Chat, Question

        questions, shares_read = [], []
        for cluster in clusters:
            prompt, input_kept = self.prompt(cluster.documents, words)
            questions.append(Question(cluster.id, prompt))
            shares_read.append(input_kept)
        answers = Chat(self.options.url, self.options.model, self.options).ask(questions)

        outputs = []
        for answer, input_kept in zip(answers, shares_read, strict=True):
            outputs.append(_explained(answer or Answer("", declined=True), input_kept, words))
        return outputs

    def prompt(self, documents: Sequence[str], words: int) -> tuple[str, float]:
        return fill(with_words(self.options.prompt, words), documents, self.options.input_tokens)


@dataclass
class Rehearsal(Served):
    """Sends nothing. It notes each request, and answers with as many words as were asked for."""

    requests: list[Request] = field(default_factory=list)

    def write(self, clusters: Sequence[Cluster], words: int) -> list[Explained]:
        answer_tokens = round(TOKENS_PER_WORD * words)
        for cluster in clusters:
            prompt, _ = self.prompt(cluster.documents, words)
            self.requests.append(Request(self.count(prompt), answer_tokens))
        return [Explained(" word" * answer_tokens, [], {"input_kept": 1.0})] * len(clusters)


def _explained(answer: Answer, input_kept: float, words: int) -> Explained:
    summary = whole_sentences(clean_summary(answer.text()), words)
    measures = {
        "input_kept": input_kept,
        "input_tokens": answer.input_tokens,
        "output_tokens": answer.output_tokens,
        "cut_short": answer.cut_short,
        "refused": answer.is_refusal(),
    }
    return Explained(summary or None, [], {name: value for name, value in measures.items() if value is not None})


def _warn_of_faults(ids: list[str], outputs: list[Explained]) -> None:
    by_id = dict(zip(ids, outputs, strict=True))
    if cut_short := [cluster_id for cluster_id, output in by_id.items() if output.measures.get("cut_short")]:
        log.warning(f"a limit on tokens cut short the answer for {quoted(cut_short)}. See `output_tokens`.")
    if unanswered := [cluster_id for cluster_id, output in by_id.items() if output.summary is None]:
        log.warning(f"no summary for {quoted(unanswered)}: the model refused, or wrote nothing besides reasoning.")
