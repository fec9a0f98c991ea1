"""facts_kept against people's ratings of coverage, and on gold against random sentences of the same length."""

import argparse
from pathlib import Path

from common import load, record, row

import pandas as pd
from studies import TEST

import topickeep
from topickeep.analysis.agreement import correlations
from topickeep.analysis.stats import interval
from topickeep.core.records import Cluster
from topickeep.summarizers.random import Random
from topickeep.text.budget import count_words, extract
from topickeep.text.sentences import split_all

RATINGS = {
    "summeval_rows": "relevance",
    "summeval_op": "aspect_coverage",
    "dialsummeval": "relevance",
    "newsroom": "informativeness",
}
METRICS = ["words", "topics_kept", "content_kept", "facts_kept"]
NATIVE = "multi_news_native/test.src.cleaned"


def scored(clusters: list[dict[str, object]], systems: dict[str, object], metrics: list[str]) -> pd.DataFrame:
    """A row for each id and system, and a column for each metric."""
    scores = topickeep.score(clusters, systems, metrics, check=False, partial=True, allow_copies=True)
    return scores.pivot(index=["id", "system"], columns="metric", values="value")


def correlations_by_cluster(path: Path, rating: str) -> pd.DataFrame:
    """A row for each cluster and metric. The development part is every other cluster, from the first."""
    rated = pd.read_json(path, lines=True, dtype={"id": str, "system": str})
    rated = rated[~rated.system.str.startswith("human")]
    clusters = rated.drop_duplicates("id")[["id", "documents"]]
    systems = {system: dict(zip(rows.id, rows.summary, strict=True)) for system, rows in rated.groupby("system")}
    scores = scored(clusters.to_dict("records"), systems, METRICS)
    ratings = rated.set_index(["id", "system"]).ratings.str[rating]

    tables = {}
    for metric in METRICS:
        columns = pd.DataFrame({"x": scores[metric], "y": ratings, "z": scores.words}).dropna()
        tables[metric] = correlations(columns, columns.index.get_level_values("id"))
    table = pd.concat(tables, names=["metric", "id"]).reset_index()
    return table.assign(part=table.id.isin(clusters.id[::2]).map({True: "development", False: "held out"}))


def against_people(folder: Path) -> None:
    tables = {name: correlations_by_cluster(folder / f"{name}.jsonl.gz", rating) for name, rating in RATINGS.items()}
    table = pd.concat(tables, names=["set", "row"]).reset_index()
    table = pd.concat([table, table.assign(part="all")])
    for part, rows in table.groupby("part"):
        means = rows.groupby(["set", "metric"])[["plain", "controlled"]].mean().unstack()  # sets x (statistic, metric)
        means.loc["mean"] = means.mean()
        row(f"{part}: Spearman, then length controlled", *METRICS, "facts_kept less content_kept, controlled")
        for name, values in means.iterrows():
            cells = [f"{values['plain', metric]:.3f}, {values['controlled', metric]:.3f}" for metric in METRICS]
            gain = values["controlled", "facts_kept"] - values["controlled", "content_kept"]
            row(name, *cells, f"{gain:+.3f}" if name == "mean" else gain_with_interval(rows[rows.set == name]))


def gain_with_interval(rows: pd.DataFrame) -> str:
    controlled = rows.pivot(index="id", columns="metric", values="controlled")
    gain = interval((controlled.facts_kept - controlled.content_kept).dropna().to_numpy()[:, None])
    return f"{gain.mean:+.3f} [{gain.low:+.3f}, {gain.high:+.3f}]"


def random_of_golds_length(cluster: Cluster) -> str:
    sentences = split_all(cluster.documents)
    return extract(sentences, Random().rank(sentences, cluster), count_words(cluster.references[0]))


def against_random(path: Path, count: int) -> None:
    """On odd clusters, since some of the even ones were in view when the metric was designed."""
    clusters = [cluster for cluster in load(path)[1::2] if cluster.documents and cluster.references][:count]
    systems: dict[str, object] = {
        "reference": [cluster.references[0] for cluster in clusters],
        "drawn": list(map(random_of_golds_length, clusters)),
    }
    scores = scored(list(map(record, clusters)), systems, ["content_kept", "facts_kept"])
    row(f"{path.parent.name}, {len(clusters)} clusters", "Gold", "Random", "Gold wins")
    for metric in scores:
        values = scores[metric].unstack().dropna()
        gold_wins = values.reference > values.drawn
        row(metric, f"{values.reference.mean():.3f}", f"{values.drawn.mean():.3f}", f"{gold_wins.mean():.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/benchmarks.md says")
    parser.add_argument("--clusters", type=int, default=50, help="of each version of Multi-News")
    arguments = parser.parse_args()
    against_people(arguments.data / "judgements")
    for corpus in NATIVE, TEST:
        against_random(arguments.data / corpus, arguments.clusters)
