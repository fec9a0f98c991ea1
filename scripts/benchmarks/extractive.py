"""LexRank and TextRank beside sumy's, from raw documents to summary, on one core."""

import re

from common import clusters_from_command_line, row, timed

import nltk
import sentencex
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from topickeep.records import Cluster
from topickeep.summarizers import Summarizer
from topickeep.summarizers.lexrank import LexRank
from topickeep.summarizers.textrank import TextRank
from topickeep.text.vectors import stems


class OfflineTokenizer(Tokenizer):
    """sumy's word tokenizer without the sentence model, which needs a download."""

    def __init__(self) -> None:
        self._word_tokenizer = nltk.NLTKWordTokenizer()


class RegexTokenizer:
    to_words = staticmethod(re.compile(r"[^\W\d_]+").findall)


def sumy(kind: type, clusters: list[Cluster], stripped: bool) -> None:
    summarizer, tokenizer = (kind(), RegexTokenizer()) if stripped else (kind(Stemmer("english")), OfflineTokenizer())
    summarizer.stop_words = get_stop_words("english")
    for cluster in clusters:
        texts = [text for document in cluster.documents for text in sentencex.segment("en", document) if text.strip()]
        summarizer(ObjectDocumentModel([Paragraph([Sentence(text, tokenizer) for text in texts])]), 10)


def ours(summarizer: Summarizer, clusters: list[Cluster]) -> None:
    stems().clear()
    stems().__init__(stems().term)
    for cluster in clusters:
        summarizer.summarize(cluster, 250)


if __name__ == "__main__":
    clusters = clusters_from_command_line(__doc__)
    row(f"{len(clusters):,} clusters", "topickeep", "sumy", "sumy, no stemmer, regex words")
    for summarizer, kind in (LexRank(), LexRankSummarizer), (TextRank(), TextRankSummarizer):
        seconds = sorted(timed(ours, summarizer, clusters)[0] for _ in range(3))[1]
        peers = [timed(sumy, kind, clusters, stripped)[0] for stripped in (False, True)]
        row(type(summarizer).__name__, f"{seconds:.2f} s", *(f"{peer:.1f} s ({peer / seconds:.0f}x)" for peer in peers))
