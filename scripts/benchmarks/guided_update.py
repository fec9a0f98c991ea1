"""How much of a cluster's first half of documents does a summary of its second half repeat?"""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from common import row

import numpy as np
from guided import annotated_from_command_line, summaries

from topickeep.core.records import Annotation, Cluster
from topickeep.rouge.scoring import score
from topickeep.rouge.settings import RougeSettings
from topickeep.summarizers.guided import Guided
from topickeep.summarizers.keeper import Keeper
from topickeep.text.words import words

SYSTEMS = [
    (Guided, {"run": 1}),
    (Guided, {"run": 2}),
    (Guided, {"run": 2, "dimensions": 20}),
    (Keeper, {}),
]


class Means(NamedTuple):
    repeated: float
    rouge1: float
    words: float


def halved(cluster: Cluster) -> Cluster:
    """With the first half of its documents as the earlier ones."""
    middle = len(cluster.documents) // 2
    return replace(
        cluster,
        earlier_documents=cluster.documents[:middle],
        documents=cluster.documents[middle:],
        annotation=Annotation(cluster.annotation.documents[middle:]),
    )


def repeated(summary: str, cluster: Cluster) -> float:
    """The share of the summary's bigrams that the earlier documents hold."""
    earlier_bigrams = {bigram for document in cluster.earlier_documents for bigram in pairwise(words(document))}
    summary_bigrams = [bigram for line in summary.split("\n") for bigram in pairwise(words(line))]
    repeats = sum(bigram in earlier_bigrams for bigram in summary_bigrams)
    return repeats / max(len(summary_bigrams), 1)


def measure(system: Guided | Keeper, clusters: list[Cluster]) -> Means:
    texts = summaries(system, clusters)
    references = [cluster.references for cluster in clusters]
    repeated_shares = list(map(repeated, texts, clusters))
    rouge1 = score(texts, references, ["rouge1"], RougeSettings())["rouge1"]
    lengths = [len(text.split()) for text in texts]
    return Means(np.mean(repeated_shares), rouge1.mean(), np.mean(lengths))


def main() -> None:
    clusters = [halved(cluster) for cluster in annotated_from_command_line(__doc__) if len(cluster.documents) > 1]
    row(f"{len(clusters)} clusters, without and with the update", "bigrams repeated", "less by", "ROUGE-1 F", "words")
    for method, options in SYSTEMS:
        plain = measure(method(update=False, **options), clusters)
        update = measure(method(update=True, **options), clusters)
        reduction = 1 - update.repeated / plain.repeated
        row(
            f"{method.__name__} {options}",
            f"{plain.repeated:.3g}, {update.repeated:.3g}",
            f"{reduction:.0%}",
            f"{plain.rouge1:.3g}, {update.rouge1:.3g}",
            f"{plain.words:.3g}, {update.words:.3g}",
        )


if __name__ == "__main__":
    main()
