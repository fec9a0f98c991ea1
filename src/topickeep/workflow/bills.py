"""How much a due job would ask of a server that may charge for it."""

from collections.abc import Callable, Mapping
from itertools import islice

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster, Request
from topickeep.io.files.decoding import decoding_as
from topickeep.text.language import ENGLISH, reading_in
from topickeep.workflow.fanout import MEGABYTES_A_CLUSTER, Fanout

SAMPLED_CLUSTERS = 200
WORDS_A_MEGABYTE = 170_000


def bill(fanout: Fanout, rule: str, wildcards: Mapping[str, str]) -> str:
    """A sentence about one system's summaries or one metric's scores. It is empty if they need no server."""
    if rule not in {"summarize", "score"}:
        return ""
    dataset = wildcards["dataset"]
    if rule == "summarize":
        label = wildcards["system"]
        system = fanout.systems(dataset)[label]
        return _bill(fanout, dataset, lambda cluster: system.requests(cluster, fanout.words(dataset, label)))
    metric, names = fanout.study.metrics[wildcards["metric"]]
    budgets = [fanout.words(dataset, scored_label) for scored_label in fanout.systems(dataset)]

    def for_all_systems(cluster: Cluster) -> list[Request]:
        return [request for words in budgets for request in metric.requests(cluster, words, names)]

    return _bill(fanout, dataset, for_all_systems)


def _bill(fanout: Fanout, dataset: str, requests_for: Callable[[Cluster], list[Request]]) -> str:
    try:
        if not requests_for(Cluster("", [""])):
            return ""
        sample, cluster_count = _sample(fanout, dataset)
        requests = [request for cluster in sample for request in requests_for(cluster)]
    except InputError:  # The job that meets this fault will report it.
        return ""
    scale = cluster_count / max(len(sample), 1)
    input_tokens = scale * sum(request.input_tokens for request in requests)
    output_tokens = scale * sum(request.output_tokens for request in requests)
    return (
        f" Unless it can reuse answers, it needs about {scale * len(requests):,.0f} requests, with"
        f" {_rounded(input_tokens)} tokens in and {_rounded(output_tokens)} out, besides reasoning."
    )


def _sample(fanout: Fanout, dataset: str) -> tuple[list[Cluster], int]:
    """Clusters from all through the dataset, and how many it has."""
    settings = fanout.study.datasets[dataset]
    if fanout.downloads(dataset, "test"):  # Only its size is known so far.
        usual_cluster = Cluster("", ["word " * round(WORDS_A_MEGABYTE * MEGABYTES_A_CLUSTER)])
        return [usual_cluster], settings.limit or round(fanout.megabytes(dataset) / MEGABYTES_A_CLUSTER)
    with reading_in(settings.language or ENGLISH), decoding_as(settings.encoding, settings.language):
        placed_clusters = settings.read(fanout.files(dataset, "test"), "test")
        clusters = [cluster for _, cluster in islice(placed_clusters, settings.limit)]
    stride = max(1, len(clusters) // SAMPLED_CLUSTERS)
    return clusters[::stride], len(clusters)


def _rounded(tokens: float) -> str:
    """To two significant digits."""
    return f"{float(f'{tokens:.2g}'):,.0f}"
