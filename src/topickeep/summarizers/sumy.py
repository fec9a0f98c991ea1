"""sumy's algorithms, with our sentences and words in place of its tokenizer, which needs a download."""

import importlib
import warnings
from types import SimpleNamespace
from typing import Any, ClassVar, Literal

from pydantic import Field

from topickeep.summarizers import Cluster, Extractive
from topickeep.text.words import stemmer, stop_words, words

NO_WORDS = [" "]  # Edmundson's method refuses an empty list, and a space matches no word.
SIGNIFICANT_DIGITS = 9  # Ratings that agree in so many digits tie.


class Sumy(Extractive):
    algorithm: Literal["lsa", "luhn", "sum_basic", "kl", "lex_rank", "text_rank", "reduction", "edmundson"] = Field(
        "lsa", description="The module of sumy.summarizers to run."
    )
    bonus_words: list[str] = Field([], description="For edmundson: words that mark a sentence as important.")
    stigma_words: list[str] = Field([], description="For edmundson: words that mark it as unimportant.")

    seconds_per_megabyte: ClassVar = 30.0
    most_sentences: ClassVar = 1000  # Some of its algorithms take cubic time.

    def rank(self, sentences: list[str], cluster: Cluster) -> list[int]:
        # sumy keeps its ratings by sentence, so that a repeated sentence would take its last, worst rating.
        distinct = [text for text in dict.fromkeys(sentences) if _has_content(text)]
        rated = self._rate(distinct, cluster.title) if distinct else []
        if not rated:
            return list(range(len(sentences)))
        return [sentences.index(distinct[sentence.order]) for sentence in sorted(rated, key=_best_first)]

    def _rate(self, sentences: list[str], title: str) -> list[Any]:
        """sumy's record of each sentence, which has its `rating` and its `order` among the sentences."""
        import numpy as np

        document = _document(sentences, title)
        all_rated: list[Any] = []

        def keep_all(rated: list[Any]) -> list[Any]:
            """sumy returns no ratings, but it shows them to the function that chooses the summary's sentences."""
            all_rated.extend(rated)
            return rated

        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            summarizer = self._summarizer()
            summarizer(document, keep_all)
        return all_rated

    def _summarizer(self) -> Any:
        module = importlib.import_module(f"sumy.summarizers.{self.algorithm}")
        by_lower_case_name = {name.lower(): value for name, value in vars(module).items()}
        summarizer_class = by_lower_case_name[self.algorithm.replace("_", "") + "summarizer"]
        summarizer = summarizer_class(stemmer())
        summarizer.stop_words = stop_words()
        if self.algorithm == "edmundson":
            summarizer.null_words = stop_words()
            summarizer.bonus_words = self.bonus_words or NO_WORDS
            summarizer.stigma_words = self.stigma_words or NO_WORDS
        return summarizer


def _has_content(sentence: str) -> bool:
    return not stop_words().issuperset(words(sentence))


def _document(sentences: list[str], title: str) -> Any:
    """The sentences as one paragraph of sumy's, under the title as a heading."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence

    tokenizer = SimpleNamespace(to_words=lambda text: tuple(words(text)))
    heading = [Sentence(title, tokenizer, is_heading=True)] if title else []
    body = [Sentence(text, tokenizer) for text in sentences]
    return ObjectDocumentModel([Paragraph(heading + body)])


def _best_first(sentence: Any) -> tuple[float, int]:
    """A key to sort by falling rating, and then by position.

    sumy sums over sets, whose order changes from run to run, so equal ratings differ in their last digits.
    """
    rounded_rating = float(f"{sentence.rating:.{SIGNIFICANT_DIGITS}g}")
    return -rounded_rating, sentence.order
