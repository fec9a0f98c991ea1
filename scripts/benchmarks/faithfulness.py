"""faithfulness against people's ratings, against constructed errors, and against a plain transformers loop."""

import argparse
import gzip
import json
import tempfile
import time
import tomllib
from pathlib import Path

from common import row

import numpy as np
import pandas as pd
import torch
from scipy.stats import mannwhitneyu

from topickeep.analysis.agreement import correlations
from topickeep.core.records import Cluster
from topickeep.core.workload import Workload
from topickeep.metrics import Batch, Sources
from topickeep.metrics.faithfulness import DEFAULT_MODEL, LEAST_SUPPORT, Faithfulness
from topickeep.metrics.faithfulness.checking import Checker
from topickeep.neural.hub import load
from topickeep.text.budget import count_words

RATINGS = {
    "qags_cnndm": "consistency",
    "summeval_rows": "consistency",
    "ragtruth_summary": "faithful",
    "summeval_op": "faithfulness",
    "dialsummeval": "consistency",
}
DEVELOPED_ON = ["qags_cnndm", "summeval_rows", "ragtruth_summary"]  # the first third of the clusters of each
TRUE_KINDS = ["paraphrase", "fusion"]
FALSE_KINDS = ["negation", "roles", "number", "name", "fragment"]
TIMED_SUMMARIES = 8


def read_ratings(folder: Path, name: str, limit: int | None = None) -> tuple[list[Cluster], pd.DataFrame]:
    """The clusters, and a table of their summaries with each one's rating and its cluster's place."""
    with gzip.open(folder / f"{name}.jsonl.gz") as file:
        records = [record for record in map(json.loads, file) if not record["system"].startswith("human")]
    documents = {record["id"]: record["documents"] for record in records}
    clusters = [Cluster(cluster_id, texts) for cluster_id, texts in documents.items()]
    places = {cluster_id: place for place, cluster_id in enumerate(documents)}
    rated = [(places[record["id"]], record["summary"], record["ratings"][RATINGS[name]]) for record in records]
    table = pd.DataFrame(rated, columns=["place", "summary", "rating"])
    table["is_development"] = (table.place < len(clusters) // 3) & (name in DEVELOPED_ON)
    return clusters, table[table.place < (limit or len(clusters))].copy()


def scores(model: Path, clusters: list[Cluster], places: list[int], summaries: list[str]) -> list[float]:
    batch = Batch(Sources(clusters, model), places, [clusters[place] for place in places], summaries, ["faithfulness"])
    return list(Faithfulness(model=model).score_all(batch))


def figures(table: pd.DataFrame, column: str) -> list[str]:
    """Spearman over all summaries, its mean within clusters, and the AUC where the rating is yes or no."""
    paired = pd.DataFrame({"x": table[column], "y": table.rating, "z": table.words})
    pooled = correlations(paired, np.zeros(len(table))).plain.mean()
    within = correlations(paired, table.place).plain.mean()
    auc = np.nan
    if set(table.rating) == {0, 1}:
        faithful, unfaithful = table[column][table.rating == 1], table[column][table.rating == 0]
        auc = mannwhitneyu(faithful, unfaithful).statistic / (len(faithful) * len(unfaithful))
    return ["" if np.isnan(figure) else f"{figure:.3f}" for figure in (pooled, within, auc)]


def agreement(model: Path, folder: Path, names: list[str], limit: int | None) -> None:
    row("Set", "Part", "Summaries", "Spearman", "Within clusters", "AUC", "The same for word count")
    for name in names:
        clusters, table = read_ratings(folder, name, limit)
        table["score"] = scores(model, clusters, list(table.place), list(table.summary))
        table["words"] = table.summary.map(count_words)
        parts = {"whole": table}
        if name in DEVELOPED_ON:
            parts |= {"development": table[table.is_development], "held out": table[~table.is_development]}
        for part, rows in parts.items():
            row(name, part, len(rows), *figures(rows, "score"), " / ".join(filter(None, figures(rows, "words"))))


def constructed_cases(model: Path) -> None:
    stories = tomllib.loads(Path(__file__).with_name("faithfulness_cases.toml").read_text(encoding="utf-8"))["story"]
    cluster = Cluster("stories", [story["text"] for story in stories])
    row("Kind of claim", "Judged rightly", "Mean support", "Judged rightly in lower case")
    for kind in TRUE_KINDS + FALSE_KINDS:
        claims = [story[kind] for story in stories if kind in story]
        both_cases = claims + [claim.lower() for claim in claims]
        support = np.reshape(scores(model, [cluster], [0] * len(both_cases), both_cases), (2, -1))
        right = ((support >= LEAST_SUPPORT) == (kind in TRUE_KINDS)).sum(axis=1)
        row(kind, f"{right[0]} of {len(claims)}", f"{support[0].mean():.2f}", f"{right[1]} of {len(claims)}")


def speed(model: Path, folder: Path) -> None:
    """The pairs that the metric asks about for some of QAGS, by the engine and by a loop, in CPU seconds."""
    clusters, table = read_ratings(folder, "qags_cnndm", TIMED_SUMMARIES)
    checker = Checker(Sources(clusters).tokens, model)
    engine = checker.entailer.probabilities
    pairs, engine_values, engine_seconds = [], [], []

    def timed_engine(premises: list[str], hypotheses: list[str]) -> np.ndarray:
        start = time.process_time()
        probabilities = engine(premises, hypotheses)
        engine_seconds.append(time.process_time() - start)
        pairs.extend(zip(premises, hypotheses, strict=True))
        engine_values.extend(probabilities[:, 0])
        return probabilities

    checker.entailer.probabilities = timed_engine
    checker.check(list(table.place), list(table.summary))

    tokenizer = load("AutoTokenizer", model)
    network = load("AutoModelForSequenceClassification", model, dtype=torch.float32).eval()
    entailment = checker.entailer.columns.index(0)
    start = time.process_time()
    with torch.inference_mode():
        inputs = (tokenizer(*pair, truncation="only_first", return_tensors="pt") for pair in pairs)
        loop_values = [network(**pair).logits.softmax(dim=1)[0, entailment].item() for pair in inputs]
    loop_seconds = time.process_time() - start

    differences = np.abs(np.subtract(engine_values, loop_values))
    row("Pairs", "Plain loop, s", "Engine, s", "Times as fast", "Mean difference", "Largest difference")
    seconds = [loop_seconds, sum(engine_seconds), loop_seconds / sum(engine_seconds)]
    row(len(pairs), *(f"{value:.1f}" for value in seconds), f"{differences.mean():.4f}", f"{differences.max():.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["agreement", "cases", "speed"])
    parser.add_argument("--ratings", type=Path, help="a folder with SET.jsonl.gz for each set of ratings")
    parser.add_argument("--sets", nargs="+", choices=list(RATINGS), default=list(RATINGS))
    parser.add_argument("--limit", type=int, help="only so many clusters of each set")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    if arguments.part != "cases" and not arguments.ratings:
        parser.error(f"{arguments.part} needs --ratings")

    with tempfile.TemporaryDirectory() as scratch:
        model = Path(arguments.model)
        if download := Faithfulness(model=arguments.model).step():
            model = Path(scratch)
            download.train(Workload([], 0), model)
        if arguments.part == "agreement":
            agreement(model, arguments.ratings, arguments.sets, arguments.limit)
        elif arguments.part == "cases":
            constructed_cases(model)
        else:
            speed(model, arguments.ratings)


if __name__ == "__main__":
    main()
