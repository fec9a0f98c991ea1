"""content_kept against SummEval's relevance ratings, and against texts that should not beat a real summary."""

import argparse
import gzip
import json
from collections import Counter
from itertools import cycle, islice, product
from pathlib import Path

from common import load, row

import numpy as np
import pandas as pd
from studies import TEST

import topickeep
from topickeep.analysis.agreement import correlations
from topickeep.core.records import Cluster
from topickeep.metrics import Batch
from topickeep.metrics.content_kept import ContentKept
from topickeep.metrics.content_kept.matching import Matching
from topickeep.metrics.content_kept.prose import fresh_share, function_word_variety
from topickeep.summarizers.lead import Lead
from topickeep.summarizers.lexrank import LexRank
from topickeep.text.budget import count_words, first_words
from topickeep.text.vectors import tfidf
from topickeep.text.words import stop_words, words
from topickeep.topics.engines import cvb0
from topickeep.topics.inference import infer
from topickeep.topics.vocabulary import learn

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FOLDS, NEAR_DUPLICATE = 10, 0.5  # the second is a TF-IDF cosine between two clusters' sources


def cross_validated(corpus: list[dict], ratings: pd.DataFrame) -> pd.DataFrame:
    """Each article's correlations, under the settings that did best on the articles of the other folds."""
    sources, found = {record["id"]: record["documents"] for record in corpus}, []
    own, texts, rows = Batch(ratings.summary, [Cluster(key, sources[key]) for key in ratings.id]).encoded
    discounts = 1, fresh_share(own) * function_word_variety(own, texts, rows)
    for half_place, power, discount in product([1, 3, 10, 30, 1e9], [0.5, 1, 1.5, 2, 3], discounts):
        values = Matching(own, texts, rows, half_place, power).kept() * discount
        table = pd.DataFrame({"x": values, "y": ratings.relevance, "z": ratings.summary.map(count_words)})
        found.append(correlations(table, ratings.id))
    folds = np.arange(len(found[0])) % FOLDS
    return pd.concat(max(found, key=lambda own: own.plain[folds != n].mean())[folds == n] for n in range(FOLDS))


def against_people(path: Path) -> None:
    with gzip.open(path) as file:
        articles = list(map(json.loads, file))
    corpus = [{"id": one["doc_id"], "documents": [one["src"]], "references": one["ref_summs"]} for one in articles]
    ratings = pd.DataFrame(
        {"id": one["doc_id"], "system": name, "summary": own["sys_summ"], "relevance": own["scores"]["relevance"]}
        for one in articles
        for name, own in one["sys_summs"].items()
    )
    print(topickeep.agree(corpus, ratings).round(3).to_string())
    print(
        topickeep.agree(corpus, ratings, None, "content_kept", content_kept={"embeddings": ENCODER})
        .round(3)
        .to_string()
    )
    row(f"{FOLDS}-fold cross-validation", cross_validated(corpus, ratings).mean().round(3).to_dict())


def impostors(clusters: list[Cluster]) -> dict[str, list[str]]:
    sources, lengths = [" ".join(c.documents) for c in clusters], [count_words(c.references[0]) for c in clusters]
    vectors, counts = tfidf(sources), learn(sources).counts()
    cosines = (vectors @ vectors.T).toarray()
    roots = np.sqrt(infer(counts, cvb0.fit(counts, 25, 0.1, 0.1, 0, 40)[None], 0.1)[:, 0])
    extracts = [LexRank().summarize(cluster, 250) for cluster in clusters]
    found = {
        f"LexRank of the nearest story by {name}": [extracts[n] for n in (near * (cosines < NEAR_DUPLICATE)).argmax(1)]
        for name, near in {"topics": roots @ roots.T, "words": cosines}.items()
    }
    keywords = [
        [word for word, _ in Counter(words(text)).most_common() if word not in stop_words()] for text in sources
    ]
    repeated = {
        "keywords": [", ".join(own) for own in keywords],
        "keywords joined by 'and the'": [" and the ".join(own) for own in keywords],
        "the sources without stop words": [" ".join(w for w in words(t) if w not in stop_words()) for t in sources],
        **{f"the first {n} words, repeated": [Lead().summarize(c, n) for c in clusters] for n in (40, 80)},
    }
    for name, texts in repeated.items():
        found[name] = [
            first_words(" ".join(islice(cycle(text.split()), 2 * length)), length)
            for text, length in zip(texts, lengths, strict=True)
        ]
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="laid out as docs/benchmarks.md says")
    data = parser.parse_args().data
    against_people(data / "judgements/summeval.jsonl.gz")
    clusters = [cluster for cluster in load(data / TEST) if cluster.documents and cluster.references]
    gold = ContentKept().score(Batch([cluster.references[0] for cluster in clusters], clusters), [])["content_kept"]
    row(f"Against gold, whose mean is {np.nanmean(gold):.3f}", "Mean", "Beats gold")
    for name, texts in impostors(clusters).items():
        values = ContentKept().score(Batch(texts, clusters), [])["content_kept"]
        row(name, f"{np.nanmean(values):.3f}", f"{(values > gold).mean():.1%}")
