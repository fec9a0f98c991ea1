"""A chat model behind any OpenAI-compatible server, such as vLLM, llama.cpp or a hosted API."""

from typing import ClassVar

from pydantic import Field

from topickeep.chat.answers import Answer
from topickeep.chat.prompts import fill, rough_tokens
from topickeep.chat.settings import Address, ChatSettings
from topickeep.core.notes import quoted
from topickeep.core.progress import log
from topickeep.core.records import Request
from topickeep.summarizers import Cluster, Explained, Summarizer, Workload
from topickeep.text.budget import whole_sentences
from topickeep.text.outputs import clean_summary
from topickeep.text.prompts import INSTRUCTION, TOKENS_PER_WORD, with_words

SERVER_SECONDS = 1000  # for each megabyte of sources, at one request at a time; a guess


class Endpoint(ChatSettings, Summarizer):
    url: Address = Field(description="The server's address, such as http://localhost:8000/v1.")
    model: str = Field(description="The model's name on that server.")
    prompt: str = Field(
        INSTRUCTION, pattern=r"\{documents\}", description="Text with {documents}, and perhaps {words}."
    )

    sharded: ClassVar = False
    mem_mb: ClassVar = 300

    def seconds(self, megabytes: float) -> float:
        return SERVER_SECONDS * megabytes / self.concurrency

    def requests(self, cluster: Cluster, words: int) -> list[Request]:
        prompt, _ = self._prompt(cluster, words)
        return [Request(len(rough_tokens(prompt)), round(TOKENS_PER_WORD * words))]

    def summarize_all(self, work: Workload) -> list[Explained]:
        from topickeep.chat.client import Chat, Question

        questions, shares_read = [], []
        for cluster in work.clusters:
            prompt, input_kept = self._prompt(cluster, work.words)
            questions.append(Question(cluster.id, prompt))
            shares_read.append(input_kept)
        answers = Chat(self.url, self.model, self).ask(questions)

        outputs = []
        for answer, input_kept in zip(answers, shares_read, strict=True):
            outputs.append(_explained(answer or Answer("", declined=True), input_kept, work.words))
        _warn_of_faults([cluster.id for cluster in work.clusters], outputs)
        return outputs

    def _prompt(self, cluster: Cluster, words: int) -> tuple[str, float]:
        return fill(with_words(self.prompt, words), cluster.documents, self.input_tokens)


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
    if cut_short := [cluster_id for cluster_id, output in by_id.items() if output.measures["cut_short"]]:
        log.warning(f"a limit on tokens cut short the answer for {quoted(cut_short)}. See `output_tokens`.")
    if unanswered := [cluster_id for cluster_id, output in by_id.items() if output.summary is None]:
        log.warning(f"no summary for {quoted(unanswered)}: the model refused, or wrote nothing besides reasoning.")
