"""What a chat model answered, and how much of that is an answer."""

import re
from collections import Counter
from typing import NamedTuple

from topickeep.text.chat import answer_of

# Where the prompt itself opens the reasoning block, reasoning that is cut short has no tag at all.
REASONING_OPENING = re.compile(
    r"\s*(?:(?:Okay|Ok|Alright|All right|Hmm|So|First),? (?:so|let|I|we|the user)\b"
    r"|(?:I|We) (?:need|have) to (?:summari[sz]e|rate|produce|write)|The user (?:wants|asks|is asking|has)"
    r"|Let(?: me|['’]s) (?:think|tackle|start|break|see)|(?:Here['’]s a )?[Tt]hinking [Pp]rocess)"
)
REFUSAL = re.compile(
    r"\s*(?:(?:I['’]m|I am) (?:\w+ )?sorry|Sorry|I apologi[sz]e|Unfortunately|As an AI[^,.]*)?[,.]? ?(?:but )?"
    r"I(?: cannot| can not| can['’]t| won['’]t| will not| must decline to|(?: am|['’]m) (?:unable|not able) to) "
    r"(?:help(?! but)|assist|comply|fulfill?|provide|summari[sz]e|create|generate|produce|write|do that|continue)\b"
)


class Answer(NamedTuple):
    content: str  # as the model wrote it
    cut_short: bool = False  # by a limit on tokens
    declined: bool = False  # The server itself says so.
    input_tokens: int | None = None  # Not every server counts them.
    output_tokens: int | None = None

    def text(self) -> str:
        """Without reasoning. It is empty if the model refused, or never finished reasoning."""
        return "" if self.is_refusal() else self._after_reasoning()

    def is_refusal(self) -> bool:
        return self.declined or bool(REFUSAL.match(self._after_reasoning()))

    def _after_reasoning(self) -> str:
        text = answer_of(self.content, Counter()).strip()
        has_no_tags = text == self.content.strip()
        return "" if self.cut_short and has_no_tags and REASONING_OPENING.match(text) else text
