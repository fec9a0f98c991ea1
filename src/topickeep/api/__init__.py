"""The Python API, which the command line calls. It calls the same functions as the workflow's stages."""

from topickeep.api.agreeing import agree
from topickeep.api.comparing import compare
from topickeep.api.loading import load
from topickeep.api.own_code import as_metric
from topickeep.api.running import StudyFailed, run
from topickeep.api.scoring import score
from topickeep.api.summarizing import summarize, summarize_corpus
from topickeep.core.errors import InputError

__all__ = [
    "InputError",
    "StudyFailed",
    "agree",
    "as_metric",
    "compare",
    "load",
    "run",
    "score",
    "summarize",
    "summarize_corpus",
]
