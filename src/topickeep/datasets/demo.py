"""The demo: the 300 news articles that gensim ships (Lee et al. 2005), grouped into stories."""

from pathlib import Path
from typing import ClassVar

from pydantic import Field, PositiveInt

from topickeep.core.records import Cluster
from topickeep.datasets import Dataset, PlacedClusters, Split
from topickeep.io.files.decoding import read_lines

FARTHEST = 0.8  # mean cosine distance within a story
LARGEST = 6


class Demo(Dataset):
    words: PositiveInt = Field(100, description="The most words that a summary may have.")

    needs_path: ClassVar = False
    gold: ClassVar = "stand-in reference"

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        from gensim.test.utils import datapath
        from scipy.cluster.hierarchy import fclusterdata

        from topickeep.text.budget import extract
        from topickeep.text.sentences import split_sentences
        from topickeep.text.vectors import tfidf

        path = Path(datapath("lee_background.cor"))
        articles = list(dict.fromkeys(line.strip() for line in read_lines(path)))
        labels = fclusterdata(tfidf(articles).toarray(), FARTHEST, "distance", metric="cosine", method="average")
        groups: dict[int, list[str]] = {}
        for label, article in zip(labels, articles, strict=True):
            groups.setdefault(label, []).append(article)
        if split == "train":  # the articles in no story, each with its own opening to write
            for number, sentences in enumerate(
                split_sentences(group[0]) for group in groups.values() if len(group) == 1
            ):
                yield (
                    str(path),
                    Cluster(
                        f"article-{number}", [" ".join(sentences)], [extract(sentences, range(len(sentences)), 100)]
                    ),
                )
            return
        for number, story in enumerate((group[:LARGEST] for group in groups.values() if len(group) > 1), 1):
            held_out = split_sentences(story.pop()) if len(story) > 2 else []
            opening = extract(held_out, range(len(held_out)), 100)
            yield str(path), Cluster(f"story-{number}", story, [opening])
