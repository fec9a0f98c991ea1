"""The demo: the 300 news articles that gensim ships (Lee et al. 2005), grouped into stories."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from pydantic import Field, PositiveInt

from topickeep.core.records import Cluster
from topickeep.datasets import Dataset, PlacedClusters, Split
from topickeep.io.files.decoding import read_lines

FARTHEST = 0.8  # Two groups of articles are one story if their mean cosine distance is at most this.
LARGEST_STORY = 6  # articles
FEWEST_DOCUMENTS = 2  # A story gives up an article for its reference only if so many remain.
REFERENCE_WORDS = 100


class Demo(Dataset):
    words: PositiveInt = Field(100, description="The most words that a summary may have.")

    needs_path: ClassVar = False
    gold: ClassVar = "stand-in reference"

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        from gensim.test.utils import datapath

        path = Path(datapath("lee_background.cor"))
        lines = [line.strip() for line in read_lines(path)]
        distinct_articles = list(dict.fromkeys(lines))
        groups = _group_by_subject(distinct_articles)
        clusters = _lone_articles(groups) if split == "train" else _stories(groups)
        for cluster in clusters:
            yield str(path), cluster


def _group_by_subject(articles: list[str]) -> list[list[str]]:
    from scipy.cluster.hierarchy import fclusterdata

    from topickeep.text.vectors import tfidf

    vectors = tfidf(articles).toarray()  # (articles, terms)
    labels = fclusterdata(vectors, FARTHEST, "distance", metric="cosine", method="average")  # (articles,)
    groups: dict[int, list[str]] = {}
    for label, article in zip(labels, articles, strict=True):
        groups.setdefault(label, []).append(article)
    return list(groups.values())


def _lone_articles(groups: list[list[str]]) -> Iterator[Cluster]:
    """The train split has the articles that are in no story. Each one's reference is its own opening."""
    from topickeep.text.sentences import split_sentences

    articles = [group[0] for group in groups if len(group) == 1]
    for number, article in enumerate(articles):
        sentences = split_sentences(article)
        yield Cluster(f"article-{number}", documents=[" ".join(sentences)], references=[_opening(sentences)])


def _stories(groups: list[list[str]]) -> Iterator[Cluster]:
    """The test split has the stories. The opening of a story's last article stands in for a reference."""
    from topickeep.text.sentences import split_sentences

    stories = [group[:LARGEST_STORY] for group in groups if len(group) > 1]
    for number, articles in enumerate(stories, 1):
        held_out_sentences = []
        if len(articles) > FEWEST_DOCUMENTS:
            held_out_sentences = split_sentences(articles.pop())
        yield Cluster(f"story-{number}", documents=articles, references=[_opening(held_out_sentences)])


def _opening(sentences: list[str]) -> str:
    from topickeep.text.budget import extract

    return extract(sentences, range(len(sentences)), REFERENCE_WORDS)
