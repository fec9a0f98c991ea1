"""How much of a cluster's first half of documents does a summary of its second half repeat?"""

from itertools import pairwise

from common import row

import numpy as np
from guided import annotated_from_command_line, articles, as_update, summaries

from topickeep.core.records import Cluster
from topickeep.rouge.scoring import score
from topickeep.rouge.settings import RougeSettings
from topickeep.summarizers.guided import Guided
from topickeep.summarizers.keeper import Keeper
from topickeep.text.words import words


def halved(cluster: Cluster) -> Cluster:
    middle = len(cluster.documents) // 2
    return as_update(cluster, articles(cluster)[:middle], articles(cluster)[middle:])


def repeated(summary: str, cluster: Cluster) -> float:
    """The share of the summary's bigrams that the earlier documents hold."""
    earlier = {bigram for document in cluster.earlier_documents for bigram in pairwise(words(document))}
    found = [bigram in earlier for line in summary.split("\n") for bigram in pairwise(words(line))]
    return sum(found) / max(len(found), 1)


def measure(system: Guided | Keeper, clusters: list[Cluster]) -> list[float]:
    texts = [made.summary for made in summaries(system, clusters)]
    rouge = score(texts, [cluster.references for cluster in clusters], ["rouge1"], RougeSettings())["rouge1"]
    return [np.mean(list(map(repeated, texts, clusters))), rouge.mean(), np.mean([len(text.split()) for text in texts])]


if __name__ == "__main__":
    clusters = [halved(cluster) for cluster in annotated_from_command_line(__doc__) if len(cluster.documents) > 1]
    row(f"{len(clusters)} clusters, without and with the update", "bigrams repeated", "less by", "ROUGE-1 F", "words")
    for kind, options in (
        (Guided, {"run": 1}),
        (Guided, {"run": 2}),
        (Guided, {"run": 2, "dimensions": 20}),
        (Keeper, {}),
    ):
        plain, new = (measure(kind(update=update, **options), clusters) for update in (False, True))
        shares, rouge, length = (f"{before:.3g}, {after:.3g}" for before, after in zip(plain, new, strict=True))
        row(f"{kind.__name__} {options}", shares, f"{1 - new[0] / plain[0]:.0%}", rouge, length)
