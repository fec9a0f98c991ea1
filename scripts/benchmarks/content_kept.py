"""content_kept against SummEval's relevance ratings, and against texts that should not beat a real summary."""

import argparse
import gzip
import json
from collections import Counter
from itertools import cycle, islice, product
from pathlib import Path

from common import load, record, row

import numpy as np
import pandas as pd
from studies import TEST

import topickeep
from topickeep.analysis.agreement import correlations
from topickeep.core.records import Cluster
from topickeep.metrics import Batch, Sources
from topickeep.metrics.content_kept.importance import Importance
from topickeep.metrics.content_kept.matching import Matching
from topickeep.text.budget import count_words, first_words
from topickeep.text.prose import FunctionWords, fresh_share
from topickeep.text.tokenized import Tokenized
from topickeep.text.vectors import tfidf
from topickeep.text.words import stop_words, words
from topickeep.topics.engines import cvb0
from topickeep.topics.inference import infer
from topickeep.topics.vocabulary import learn

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FOLDS = 10
HALF_PLACES = 1, 3, 10, 30, 1e9
POWERS = 0.5, 1, 1.5, 2, 3
NEAR_DUPLICATE = 0.5  # a TF-IDF cosine between two clusters' sources


def read_summeval(path: Path) -> tuple[list[Cluster], pd.DataFrame]:
    """The articles, and a table of their summaries with each one's relevance."""
    clusters = []
    ratings = []
    with gzip.open(path) as file:
        for article in map(json.loads, file):
            cluster = Cluster(article["doc_id"], [article["src"]], article["ref_summs"])
            clusters.append(cluster)
            for system, output in article["sys_summs"].items():
                ratings.append((cluster.id, system, output["sys_summ"], output["scores"]["relevance"]))
    return clusters, pd.DataFrame(ratings, columns=["id", "system", "summary", "relevance"])


def correlations_by_setting(clusters: list[Cluster], ratings: pd.DataFrame) -> list[pd.DataFrame]:
    """For each setting that the metric could have had, every article's correlations with relevance."""
    sources = Sources(clusters)
    row_by_id = {cluster.id: number for number, cluster in enumerate(clusters)}
    rows = [row_by_id[cluster_id] for cluster_id in ratings.id]
    batch = Batch(sources, rows, [clusters[number] for number in rows], list(ratings.summary), ["content_kept"])
    prose_discount = fresh_share(batch.tokens) * FunctionWords(sources.content.sources).variety(batch.tokens, rows)
    lengths = ratings.summary.map(count_words)

    tables = []
    for half_place, power in product(HALF_PLACES, POWERS):
        importance = Importance(sources.content.sources, half_place, power)
        kept = Matching(importance, batch.tokens, rows).kept()
        for values in kept, kept * prose_discount:
            columns = pd.DataFrame({"x": values, "y": ratings.relevance, "z": lengths})
            tables.append(correlations(columns, ratings.id))
    return tables


def cross_validated(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Each article's correlations, under the setting that did best on the articles of the other folds."""
    fold_of_article = np.arange(len(tables[0])) % FOLDS
    held_out_parts = []
    for fold in range(FOLDS):
        is_held_out = fold_of_article == fold
        training_means = [table.plain[~is_held_out].mean() for table in tables]
        best_table = tables[np.argmax(training_means)]
        held_out_parts.append(best_table[is_held_out])
    return pd.concat(held_out_parts)


def against_people(path: Path) -> None:
    clusters, ratings = read_summeval(path)
    corpus = list(map(record, clusters))
    by_default = topickeep.agree(corpus, ratings)
    print(by_default.round(3).to_string())
    with_synonyms = topickeep.agree(corpus, ratings, metrics="content_kept", content_kept={"embeddings": ENCODER})
    print(with_synonyms.round(3).to_string())
    held_out = cross_validated(correlations_by_setting(clusters, ratings))
    row(f"{FOLDS}-fold cross-validation", held_out.mean().round(3).to_dict())


def summaries(clusters: list[Cluster], method: str, budget: int) -> list[str]:
    return topickeep.summarize_corpus(map(record, clusters), method, budget).summary.tolist()


def of_other_stories(clusters: list[Cluster]) -> dict[str, list[str]]:
    """For each cluster, a real summary of the most similar other story."""
    sources = [" ".join(cluster.documents) for cluster in clusters]
    word_vectors = tfidf(sources)
    word_cosines = (word_vectors @ word_vectors.T).toarray()  # clusters x clusters
    is_other_story = word_cosines < NEAR_DUPLICATE

    counts = learn(Tokenized.one_a_group(sources)).counts()
    model = cvb0.fit(counts, topics=25, alpha=0.1, eta=0.1, seed=0, sweeps=40)
    topic_roots = np.sqrt(infer(counts, model[None], 0.1)[:, 0])  # clusters x topics
    topic_overlaps = topic_roots @ topic_roots.T  # clusters x clusters

    extracts = summaries(clusters, "lexrank", 250)
    impostors = {}
    for name, similarities in ("topics", topic_overlaps), ("words", word_cosines):
        nearest = (similarities * is_other_story).argmax(axis=1)
        impostors[f"LexRank of the nearest story by {name}"] = [extracts[number] for number in nearest]
    return impostors


def not_prose(clusters: list[Cluster]) -> dict[str, list[str]]:
    """For each cluster, texts that have its words and its reference's length, but that nobody would call a summary."""
    content_words = []
    keywords = []  # the distinct content words, the commonest first
    for cluster in clusters:
        cluster_words = [word for word in words(" ".join(cluster.documents)) if word not in stop_words()]
        content_words.append(cluster_words)
        keywords.append([word for word, _ in Counter(cluster_words).most_common()])
    impostors = {
        "keywords": list(map(", ".join, keywords)),
        "keywords joined by 'and the'": list(map(" and the ".join, keywords)),
        "the sources without stop words": list(map(" ".join, content_words)),
        "the first 40 words, repeated": summaries(clusters, "lead", 40),
        "the first 80 words, repeated": summaries(clusters, "lead", 80),
    }
    lengths = [count_words(cluster.references[0]) for cluster in clusters]
    return {name: list(map(repeated_to_length, texts, lengths)) for name, texts in impostors.items()}


def repeated_to_length(text: str, length: int) -> str:
    more_than_enough = islice(cycle(text.split()), 2 * length)
    return first_words(" ".join(more_than_enough), length)


def against_impostors(path: Path) -> None:
    clusters = [cluster for cluster in load(path) if cluster.documents and cluster.references]
    impostors = of_other_stories(clusters) | not_prose(clusters)
    systems = impostors | {"reference": [cluster.references[0] for cluster in clusters]}
    # The check would refuse the summaries of other stories as misaligned.
    scores = topickeep.score(map(record, clusters), systems, "content_kept", check=False, allow_copies=True)
    values = scores.pivot(index="id", columns="system", values="value")
    row(f"Against gold, whose mean is {values.reference.mean():.3f}", "Mean", "Beats gold")
    for name in impostors:
        beats_gold = values[name] > values.reference
        row(name, f"{values[name].mean():.3f}", f"{beats_gold.mean():.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/benchmarks.md says")
    data = parser.parse_args().data
    against_people(data / "judgements/summeval.jsonl.gz")
    against_impostors(data / TEST)
