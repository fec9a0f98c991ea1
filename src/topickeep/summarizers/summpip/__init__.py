"""SummPip (Zhao et al. 2020): link the sentences, cluster the graph, and compress each cluster into one sentence."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field

from topickeep.core.plugins import UserPath
from topickeep.summarizers import Summarizer, Workload


class SummPip(Summarizer):
    annotated: ClassVar[bool] = True
    learns: ClassVar[bool] = True
    reads_words: ClassVar[bool] = False
    seconds_per_megabyte: ClassVar[float] = 4.0

    fusion: Literal["checked", "unchecked"] = Field(
        "checked",
        description="`checked` keeps a sentence whole and adds only fuller names and noun phrases from others. "
        "`unchecked` is the paper's path through a word graph, which may be false.",
    )
    clusters: int | None = Field(None, ge=1, description="Clusters of sentences; null makes enough to fill the budget.")
    vectors: UserPath | None = Field(
        None, description="Word vectors in word2vec's or GloVe's format; null trains Word2Vec on the sources."
    )
    seed: int = Field(88, ge=0, lt=2**32, description="Seeds Word2Vec.")
    sentence_similarity: float = Field(0.5, ge=0, le=1, description="Link sentences whose cosine exceeds this.")
    word_similarity: float = Field(
        0.65, ge=0, le=1, description="A noun stands for a verb's derived noun if their cosine exceeds this."
    )
    fused_sentences: int = Field(
        5, ge=1, description="A word graph holds this many of its cluster's most central; 1 turns either fusion off."
    )
    shared_words: int | None = Field(
        2,
        ge=1,
        description="An unchecked path changes sentence only after this many words that both share, and as many verbs "
        "in each; null allows every path.",
    )
    min_words: int = Field(8, ge=1, description="The fewest words in an unchecked compression.")
    candidates: int = Field(50, ge=1, description="The cheapest unchecked paths, which keyphrases rerank.")
    search_steps: int = Field(5000, ge=1, description="The search of one word graph stops after this many steps.")

    def train(self, work: Workload, folder: Path) -> None:
        from topickeep.summarizers.summpip.word_vectors import Corpus, from_file, word2vec
        from topickeep.text.junk import LeftOut

        if self.fusion == "checked":
            LeftOut.of(work.clusters).save(folder)
        corpus = Corpus(work.clusters)
        vectors = from_file(self.vectors, corpus) if self.vectors else word2vec(corpus, self.seed)
        vectors.whitened().save(folder)

    def summarize_all(self, work: Workload) -> Iterator[str]:
        from topickeep.summarizers.summpip.pipeline import summarize
        from topickeep.summarizers.summpip.sentence_graph import Linker
        from topickeep.summarizers.summpip.word_vectors import WordVectors
        from topickeep.text.annotation.wordnet import WordNet
        from topickeep.text.junk import LeftOut
        from topickeep.text.quotable import quotable

        assert work.model is not None
        assert work.wordnet is not None
        vectors = WordVectors.load(work.model)
        wordnet = WordNet(work.wordnet)
        linker = Linker(vectors, wordnet.derived_nouns, self.word_similarity, self.sentence_similarity)
        left_out = LeftOut.load(work.model) if self.fusion == "checked" else None
        for cluster in work.clusters:
            documents = quotable(cluster, left_out, as_tokens=True) if left_out else cluster.annotation.documents
            yield summarize(documents, work.words, linker, self)
