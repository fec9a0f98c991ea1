"""Datasets side by side: paired where they hold the same clusters, and otherwise relative to their own controls."""

from pathlib import Path

from topickeep.analysis.datasets import Results, paired_tests, relative_differences
from topickeep.analysis.runs import Rows, pooled
from topickeep.io.clusters import read_clusters
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import read_scores
from topickeep.report.datasets import across_datasets
from topickeep.report.markdown import escape
from topickeep.stages import Outputs


def run(
    output: Outputs,
    clusters: list[Path],
    scores: list[Path],
    terms: list[Path],
    relative: list[Path],
    datasets: list[str],
    rows: list[Rows],
    rank_by: str,
) -> None:
    results = dict(zip(datasets, map(_results, clusters, scores, terms, relative, rows), strict=True))
    differences = relative_differences(results)
    pairs = paired_tests(results)
    write_csv(output.table, differences)
    write_csv(output.paired, pairs)
    lines = ["# Datasets side by side", ""]
    for heading, sentences in across_datasets(differences, pairs, rank_by).items():
        lines += [f"## {escape(heading)}", "", *(f"- {escape(sentence)}" for sentence in sentences), ""]
    output.text.write_text("\n".join(lines), encoding="utf-8")


def _results(clusters: Path, scores: Path, terms: Path, relative: Path, rows: Rows) -> Results:
    documents = {cluster.id: frozenset(map(hash, cluster.documents)) for cluster in read_clusters(clusters)}
    return Results(documents, pooled(read_scores(scores), rows), pooled(read_scores(terms), rows), read_csv(relative))
