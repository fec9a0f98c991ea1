"""sumy's algorithms, with our sentences and words in place of its tokenizer, which needs a download."""

import importlib
import warnings
from types import SimpleNamespace
from typing import Any, ClassVar, Literal

from pydantic import Field

from topickeep.summarizers import Cluster, Extractive
from topickeep.text.words import stemmer, stop_words, words


class Sumy(Extractive):
    algorithm: Literal["lsa", "luhn", "sum_basic", "kl", "lex_rank", "text_rank", "reduction", "edmundson"] = Field(
        "lsa", description="The module of sumy.summarizers to run."
    )
    bonus_words: list[str] = Field([], description="For edmundson: words that mark a sentence as important.")
    stigma_words: list[str] = Field([], description="For edmundson: words that mark it as unimportant.")

    seconds_per_megabyte: ClassVar = 30.0
    most_sentences: ClassVar = 1000  # some of its algorithms take cubic time

    def rank(self, sentences: list[str], cluster: Cluster) -> list[int]:
        import numpy as np
        from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence

        tokenizer = SimpleNamespace(to_words=lambda text: tuple(words(text)))
        # sumy keeps its ratings by sentence, so that a repeated sentence would take its last, worst rating.
        distinct = [sentences.index(text) for text in dict.fromkeys(sentences) if set(words(text)) - stop_words()]
        title = [Sentence(cluster.title, tokenizer, is_heading=True)] if cluster.title else []
        document = ObjectDocumentModel([Paragraph(title + [Sentence(sentences[i], tokenizer) for i in distinct])])
        ranking: list[int] = []

        def keep_ranking(rated: list[Any]) -> list[Any]:
            # sumy sums over sets, whose order changes from run to run, so equal ratings differ in their last digits.
            steady = sorted(rated, key=lambda sentence: (-float(f"{sentence.rating:.9g}"), sentence.order))
            ranking.extend(distinct[sentence.order] for sentence in steady)
            return rated

        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            if distinct:
                self._summarizer()(document, keep_ranking)
        return ranking or list(range(len(sentences)))

    def _summarizer(self) -> Any:
        module = importlib.import_module(f"sumy.summarizers.{self.algorithm}")
        name = f"{self.algorithm.replace('_', '')}summarizer"
        (kind,) = (value for key, value in vars(module).items() if key.lower() == name)
        summarizer = kind(stemmer())
        summarizer.stop_words = stop_words()
        if self.algorithm == "edmundson":  # it refuses empty lists; no word is a space
            summarizer.null_words = stop_words()
            summarizer.bonus_words = self.bonus_words or [" "]
            summarizer.stigma_words = self.stigma_words or [" "]
        return summarizer
