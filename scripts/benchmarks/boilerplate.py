"""Boilerplate flags against the Multi-News+ votes (Choi et al. 2024), which are model-labelled."""

import argparse
from pathlib import Path

from common import row

import numpy as np

from topickeep.datasets import cleaned
from topickeep.datasets.corpus import Corpus
from topickeep.io.files.rows import read_records
from topickeep.text.markup import clean
from topickeep.text.screening import boilerplate

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("votes", type=Path, help="records of id and votes, with 0 to 5 votes for each document")
    arguments = parser.parse_args()
    votes = {record["id"]: record["votes"] for _, record in read_records(arguments.votes, ["votes"])}
    clusters = [cluster for _, cluster in Corpus().read([arguments.corpus], "test")]
    irrelevant = np.array(
        [
            count >= 3
            for cluster in clusters
            for text, count in zip(cluster.documents, votes[cluster.id], strict=True)
            if any(map(str.isalnum, clean(text)))
        ]
    )
    flagged = boilerplate([cleaned(cluster).documents for cluster in clusters])
    hits = (flagged & irrelevant).sum()
    row("Documents", "Voted irrelevant", "Flagged", "Precision", "Recall")
    row(len(flagged), irrelevant.sum(), flagged.sum(), f"{hits / flagged.sum():.3f}", f"{hits / irrelevant.sum():.3f}")
