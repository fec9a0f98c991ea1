"""The study as one would write it with sumy, gensim and rouge-score: `study.py TEST OUTPUTS FIGURES`, on two cores.

It fits one model for each K, and scores the same ten rows as a study. It has no intervals, audit, checks or report.
"""

import gzip
import json
import random
import re
import sys
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from gensim.parsing.preprocessing import STOPWORDS
from jobs import SENTENCES, sumy

MARKUP = re.compile("<blank>|<unk>|</?t>|newline_char|story_separator_special_tag")
IMPORTED = "lexrank", "textrank", "hi_map", "copy_transformer"
TOPIC_COUNTS = 30, 25, 20, 15, 10, 5  # the slowest first
CHUNK = 50  # clusters that a process takes at once
Bags = list[list[tuple[int, int]]]

summarizer = cache(sumy)


class Fitted(NamedTuple):
    model: LdaModel
    u_mass: float
    c_v: float


class Preserved(NamedTuple):
    topics: np.ndarray  # summaries x topics
    kl: np.ndarray


def tokens(text: str) -> list[str]:
    return [word for word in re.findall("[a-z]{3,}", text.lower()) if word not in STOPWORDS]


def prepare(clusters: list[list[str]]) -> tuple[list[list[str]], Dictionary, Bags]:
    texts = [tokens(text) for documents in clusters for text in documents]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=min(5, 1 + len(texts) // 50), no_above=0.5)
    return texts, dictionary, list(map(dictionary.doc2bow, texts))


def fit(dictionary: Dictionary, bags: Bags, topics: int) -> LdaModel:
    return LdaModel(bags, topics, dictionary, passes=10, eval_every=None, random_state=0)


def fit_and_judge(texts: list[list[str]], dictionary: Dictionary, bags: Bags, topics: int) -> Fitted:
    model = fit(dictionary, bags, topics)
    judge = partial(CoherenceModel, model, texts=texts, corpus=bags, dictionary=dictionary, processes=1)
    u_mass = judge(coherence="u_mass").get_coherence()
    c_v = judge(coherence="c_v").get_coherence()
    return Fitted(model, u_mass, c_v)


def topic_shares(model: LdaModel, bags: Bags) -> np.ndarray:
    gamma, _ = model.inference(bags)  # texts x topics
    return gamma / gamma.sum(axis=1, keepdims=True)


def divergences(
    model: LdaModel, clusters: list[list[str]], bags: Bags, systems: dict[str, list[str]]
) -> dict[str, Preserved]:
    sizes = np.array(list(map(len, clusters)))
    first_documents = sizes.cumsum() - sizes
    source_topics = np.add.reduceat(topic_shares(model, bags), first_documents) / sizes[:, None]  # clusters x topics
    by_system = {}
    for name, summaries in systems.items():
        summary_bags = [model.id2word.doc2bow(tokens(summary)) for summary in summaries]
        summary_topics = topic_shares(model, summary_bags)
        kl = (source_topics * np.log(source_topics / summary_topics)).sum(axis=1)
        by_system[name] = Preserved(summary_topics, kl)
    return by_system


def extract(documents: list[str]) -> tuple[str, str]:
    lexrank = summarizer("lex_rank", "LexRankSummarizer")
    textrank = summarizer("text_rank", "TextRankSummarizer")
    return lexrank(documents), textrank(documents)


def controls(clusters: list[list[str]], gold: list[str]) -> dict[str, list[str]]:
    leads = []
    random_extracts = []
    for documents in clusters:
        sentences = re.split(r"(?<=[.!?])\s+", " ".join(documents))
        shuffled = random.sample(sentences, len(sentences))
        leads.append(" ".join(sentences[:SENTENCES]))
        random_extracts.append(" ".join(shuffled[:SENTENCES]))
    return {"lead": leads, "random": random_extracts, "other_cluster": gold[1:] + gold[:1]}


@cache
def scorer() -> object:
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)


def one_sentence_a_line(text: str) -> str:
    return re.sub(r"(?<=[.!?]) +", "\n", text)


def rouge(reference: str, summary: str) -> list[float]:
    scores = scorer().score(one_sentence_a_line(reference), one_sentence_a_line(summary))
    return [score.fmeasure for score in scores.values()]


def read_corpus(path: Path, ids: list[str]) -> tuple[list[list[str]], list[str]]:
    """Those clusters' documents, and their references."""
    lines = gzip.decompress(path.read_bytes()).splitlines()
    by_id = {record["id"]: record for record in map(json.loads, lines)}
    clusters = [by_id[cluster_id]["documents"] for cluster_id in ids]
    gold = [by_id[cluster_id]["references"][0] for cluster_id in ids]
    return clusters, gold


def read_outputs(path: Path, count: int) -> list[str]:
    text = gzip.decompress(path.read_bytes()).decode()
    return MARKUP.sub(" ", text).split("\n")[:count]


def draw(folder: Path, sweep: list[Fitted], model: LdaModel, preserved: dict[str, Preserved]) -> None:
    import matplotlib.pyplot as plt

    def save(name: str) -> None:
        for suffix in "png", "pdf":
            plt.savefig(folder / f"{name}.{suffix}")
        plt.close()

    plt.plot([(fitted.u_mass, fitted.c_v) for fitted in sweep])
    save("coherence")
    plt.hist([system.topics.argmax(axis=1) for system in preserved.values()])
    save("topic_counts")
    plt.bar(list(preserved), [system.kl.mean() for system in preserved.values()])
    save("kl")
    top_weights = np.sort(model.get_topics()[0])[-10:]
    plt.imshow(abs(np.subtract.outer(top_weights, top_weights)))
    save("heatmap")


def main(test: Path, outputs: Path, figures: Path) -> None:
    ids = (outputs / "ids.txt").read_text().split()
    clusters, gold = read_corpus(test, ids)
    systems = {name: read_outputs(outputs / f"{name}.txt.gz", len(ids)) for name in IMPORTED}
    texts, dictionary, bags = prepare(clusters)
    with Pool(2) as pool:
        pending_sweep = pool.map_async(partial(fit_and_judge, texts, dictionary, bags), TOPIC_COUNTS, chunksize=1)
        extracts = pool.map(extract, clusters, CHUNK)
        systems["sumy lexrank"] = [lexrank for lexrank, _ in extracts]
        systems["sumy textrank"] = [textrank for _, textrank in extracts]
        systems |= controls(clusters, gold)
        pending_rouge = {
            name: pool.starmap_async(rouge, zip(gold, summaries, strict=True), CHUNK)
            for name, summaries in systems.items()
        }
        sweep = pending_sweep.get()
        model = max(sweep, key=lambda fitted: fitted.c_v).model
        preserved = divergences(model, clusters, bags, systems | {"gold": gold})
        for name, pending in pending_rouge.items():
            print(name, np.mean(pending.get(), axis=0), preserved[name].kl.mean())
    draw(figures, sweep, model, preserved)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
