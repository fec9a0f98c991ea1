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

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from gensim.parsing.preprocessing import STOPWORDS
from jobs import sumy

MARKUP = re.compile("<blank>|<unk>|</?t>|newline_char|story_separator_special_tag")
summarizer = cache(sumy)
Bags = list[list[tuple[int, int]]]


def tokens(text: str) -> list[str]:
    return [word for word in re.findall("[a-z]{3,}", text.lower()) if word not in STOPWORDS]


def prepare(clusters: list[list[str]]) -> tuple[list[list[str]], Dictionary, Bags]:
    dictionary = Dictionary(texts := [tokens(text) for documents in clusters for text in documents])
    dictionary.filter_extremes(no_below=min(5, 1 + len(texts) // 50), no_above=0.5)
    return texts, dictionary, list(map(dictionary.doc2bow, texts))


def fit(dictionary: Dictionary, bags: Bags, topics: int) -> LdaModel:
    return LdaModel(bags, topics, dictionary, passes=10, eval_every=None, random_state=0)


def fit_and_judge(
    texts: list[list[str]], dictionary: Dictionary, bags: Bags, topics: int
) -> tuple[LdaModel, list[float]]:
    model = fit(dictionary, bags, topics)
    judge = partial(CoherenceModel, model, texts=texts, corpus=bags, dictionary=dictionary, processes=1)
    return model, [judge(coherence=measure).get_coherence() for measure in ("u_mass", "c_v")]


def divergences(model: LdaModel, clusters: list[list[str]], bags: Bags, systems: dict[str, list[str]]) -> dict:
    def vectors(some: Bags) -> np.ndarray:
        return (gamma := model.inference(some)[0]) / gamma.sum(axis=1, keepdims=True)

    sizes = np.array(list(map(len, clusters)))
    sources = np.add.reduceat(vectors(bags), sizes.cumsum() - sizes) / sizes[:, None]
    found = {name: vectors([model.id2word.doc2bow(tokens(text)) for text in own]) for name, own in systems.items()}
    return {name: (theta, (sources * np.log(sources / theta)).sum(axis=1)) for name, theta in found.items()}


def extract(documents: list[str]) -> list[str]:
    return [
        summarizer(*kind)(documents)
        for kind in [("lex_rank", "LexRankSummarizer"), ("text_rank", "TextRankSummarizer")]
    ]


def controls(clusters: list[list[str]], gold: list[str]) -> dict[str, list[str]]:
    sentences = [re.split(r"(?<=[.!?])\s+", " ".join(documents)) for documents in clusters]
    return {
        "lead": [" ".join(own[:10]) for own in sentences],
        "random": [" ".join(random.sample(own, len(own))[:10]) for own in sentences],
        "other_cluster": gold[1:] + gold[:1],
    }


@cache
def scorer() -> object:
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)


def rouge(reference: str, summary: str) -> list[float]:
    lines = (re.sub(r"(?<=[.!?]) +", "\n", text) for text in (reference, summary))
    return [found.fmeasure for found in scorer().score(*lines).values()]


def main(test: Path, outputs: Path, figures: Path) -> None:
    import matplotlib.pyplot as plt

    ids = (outputs / "ids.txt").read_text().split()
    by_id = {record["id"]: record for record in map(json.loads, gzip.decompress(test.read_bytes()).splitlines())}
    clusters, gold = [by_id[key]["documents"] for key in ids], [by_id[key]["references"][0] for key in ids]
    systems = {
        name: MARKUP.sub(" ", gzip.decompress((outputs / f"{name}.txt.gz").read_bytes()).decode()).split("\n")[
            : len(ids)
        ]
        for name in ("lexrank", "textrank", "hi_map", "copy_transformer")
    }
    texts, dictionary, bags = prepare(clusters)
    with Pool(2) as pool:
        sweep = pool.map_async(partial(fit_and_judge, texts, dictionary, bags), range(30, 0, -5), 1)
        systems["sumy lexrank"], systems["sumy textrank"] = zip(*pool.map(extract, clusters, 50), strict=True)
        systems |= controls(clusters, gold)
        scores = {name: pool.starmap_async(rouge, zip(gold, own, strict=True), 50) for name, own in systems.items()}
        model = max(sweep.get(), key=lambda found: found[1][1])[0]
        found = divergences(model, clusters, bags, systems | {"gold": gold})
        print({name: (np.mean(own.get(), axis=0), found[name][1].mean()) for name, own in scores.items()})
    drawings = {
        "coherence": lambda: plt.plot([coherence for _, coherence in sweep.get()]),
        "topic_counts": lambda: plt.hist([theta.argmax(axis=1) for theta, _ in found.values()]),
        "kl": lambda: plt.bar(list(found), [kl.mean() for _, kl in found.values()]),
        "heatmap": lambda: plt.imshow(abs(np.subtract.outer(*[np.sort(model.get_topics()[0])[-10:]] * 2))),
    }
    for name, draw in drawings.items():
        draw()
        for suffix in "png", "pdf":
            plt.savefig(figures / f"{name}.{suffix}")
        plt.close()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
