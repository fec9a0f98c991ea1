"""The Python API, which the command line calls. It calls the same functions as the workflow's stages."""

from topickeep.api.agreeing import agree
from topickeep.api.scoring import score
from topickeep.api.summarizing import summarize, summarize_corpus
from topickeep.core.errors import InputError

__all__ = ["InputError", "agree", "score", "summarize", "summarize_corpus"]
