"""Junk documents against the Multi-News+ votes (Choi et al. 2024), which are model-labelled."""

import argparse
from pathlib import Path

from common import row, timed

import numpy as np

from topickeep.core.records import Cluster
from topickeep.datasets import cleaned
from topickeep.datasets.corpus import Corpus
from topickeep.io.files.rows import read_records
from topickeep.text.junk import find_junk
from topickeep.text.markup import clean
from topickeep.text.ragged import owners, starts_of
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized
from topickeep.text.vectors import tfidf

MAJORITY = 3  # of five votes
BATCH_SIZES = 100, 20, 1  # clusters
GOOD_PRECISION = 0.9


def voted_irrelevant(raw_clusters: list[Cluster], votes: dict[str, list[int]]) -> np.ndarray:
    """For each document that cleaning keeps."""
    verdicts = []
    for cluster in raw_clusters:
        for document, count in zip(cluster.documents, votes[cluster.id], strict=True):
            if any(map(str.isalnum, clean(document))):
                verdicts.append(count >= MAJORITY)
    return np.array(verdicts)


def by_references(clusters: list[Cluster], is_irrelevant: np.ndarray) -> None:
    """How far shared words could go if a detector saw the references, as the voters did."""
    documents = [text for cluster in clusters for text in cluster.documents]
    vectors = tfidf(documents + [cluster.references[0] for cluster in clusters])
    reference_rows = len(documents) + owners(starts_of(len(cluster.documents) for cluster in clusters))
    cosines = (vectors[: len(documents)] * vectors[reference_rows]).sum(axis=1)
    hits = is_irrelevant[np.argsort(cosines, kind="stable")].cumsum()  # as ever more documents are flagged
    precisions = hits / np.arange(1, len(hits) + 1)
    best_recall = hits[precisions >= GOOD_PRECISION].max(initial=0) / hits[-1]
    print(f"By cosine to the reference, the best recall at precision {GOOD_PRECISION} is {best_recall:.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("votes", type=Path, help="records of id and votes, with 0 to 5 votes for each document")
    arguments = parser.parse_args()
    votes = {record["id"]: record["votes"] for _, record in read_records(arguments.votes, ["votes"])}
    raw_clusters = [cluster for _, cluster in Corpus().read([arguments.corpus], "test")]
    is_irrelevant = voted_irrelevant(raw_clusters, votes)

    clusters = [cleaned(cluster) for cluster in raw_clusters]
    documents = [cluster.documents for cluster in clusters]
    row("Clusters at a time", "Documents", "Voted irrelevant", "Flagged", "Precision", "Recall", "Seconds")
    for size in len(documents), *BATCH_SIZES:
        batches = [documents[start : start + size] for start in range(0, len(documents), size)]
        runs = [timed(find_junk, Tokenized.of(batch, split_sentences)) for batch in batches]
        seconds = sum(batch_seconds for batch_seconds, _ in runs)
        is_flagged = np.concatenate([junk.documents for _, junk in runs])

        hits = (is_flagged & is_irrelevant).sum()
        precision = hits / is_flagged.sum()
        recall = hits / is_irrelevant.sum()
        counts = len(is_flagged), is_irrelevant.sum(), is_flagged.sum()
        row(size, *counts, f"{precision:.3f}", f"{recall:.3f}", f"{seconds:.1f}")
    by_references(clusters, is_irrelevant)


if __name__ == "__main__":
    main()
