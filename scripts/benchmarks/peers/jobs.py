"""Single jobs as other libraries do them: `jobs.py NAME CORPUS [SUMMARIES]` prints the seconds after the imports.

Each function imports what it needs, and returns the work. None of them cleans or checks its input.
"""

import importlib
import json
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

Work = Callable[[list[dict], list[str]], object]


def sumy(module: str, name: str) -> Callable[[list[str]], str]:
    """With its stemmer and word tokenizer, but with sentencex for its sentence model, which needs a download."""
    import nltk
    import sentencex
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.nlp.tokenizers import Tokenizer
    from sumy.utils import get_stop_words

    tokenizer = Tokenizer.__new__(Tokenizer)
    tokenizer._word_tokenizer = nltk.NLTKWordTokenizer()
    summarizer = getattr(importlib.import_module(f"sumy.summarizers.{module}"), name)(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")

    def summarize(documents: list[str]) -> str:
        texts = [text for document in documents for text in sentencex.segment("en", document) if text.strip()]
        document = ObjectDocumentModel([Paragraph([Sentence(text, tokenizer) for text in texts])])
        return "\n".join(map(str, summarizer(document, 10)))

    return summarize


def each(summarize: Callable[[list[str]], object]) -> Work:
    return lambda corpus, _: [summarize(record["documents"]) for record in corpus]


def mmr() -> Work:
    import numpy as np
    import sentencex
    from sklearn.feature_extraction.text import TfidfVectorizer

    def summarize(documents: list[str]) -> list[str]:
        texts = [text for document in documents for text in sentencex.segment("en", document)]
        vectors, chosen = TfidfVectorizer().fit_transform([*texts, "none"]), []
        cosines = (vectors @ vectors.T).toarray()[:-1, :-1]
        for _ in texts[:10]:
            chosen.append(np.argmax(cosines.mean(axis=1) - cosines[chosen].max(axis=0, initial=0)))
        return [texts[index] for index in chosen]

    return each(summarize)


def spacy(on_summaries: bool) -> Work:
    import spacy

    from topickeep.text.annotation.packages import cached

    def work(corpus: list[dict], summaries: list[str]) -> object:
        texts = [text for record in corpus for text in record["references" if on_summaries else "documents"]]
        return list(
            spacy.load(cached("spacy_model")).pipe(
                texts + summaries, disable=[] if on_summaries else ["parser"], batch_size=32
            )
        )

    return work


def t5() -> Work:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    def work(corpus: list[dict], _: list[str]) -> None:
        tokenizer, model = (
            kind.from_pretrained("google-t5/t5-small") for kind in (AutoTokenizer, AutoModelForSeq2SeqLM)
        )
        texts = [f"summarize: {' '.join(record['documents'])}" for record in corpus]
        for start in range(0, len(texts), 8):
            batch = tokenizer(texts[start : start + 8], truncation=True, padding=True, return_tensors="pt")
            model.generate(**batch, num_beams=4, min_new_tokens=30, max_new_tokens=140, no_repeat_ngram_size=3)

    return work


def rouge(package: str) -> Work:
    scorer = importlib.import_module(f"{package}.rouge_scorer").RougeScorer(
        ["rouge1", "rouge2", "rougeL", "rougeLsum"], True
    )
    return lambda corpus, summaries: scorer.score_batch([record["references"][0] for record in corpus], summaries)


def kl() -> Work:
    from study import divergences, fit, prepare

    def work(corpus: list[dict], summaries: list[str]) -> object:
        clusters = [record["documents"] for record in corpus]
        _, dictionary, bags = prepare(clusters)
        return divergences(fit(dictionary, bags, 25), clusters, bags, {"one": summaries})

    return work


def keywords() -> Work:
    from sklearn.feature_extraction.text import TfidfVectorizer

    def work(corpus: list[dict], summaries: list[str]) -> object:
        vectorizer = TfidfVectorizer(stop_words="english")
        weights = vectorizer.fit_transform(" ".join(record["documents"]) for record in corpus)
        return weights.multiply(vectorizer.transform(summaries).sign()).sum(axis=1) / weights.sum(axis=1)

    return work


def copying(corpus: list[dict], summaries: list[str]) -> object:
    def pairs(text: str) -> set[tuple[str, str]]:
        return set(pairwise(re.findall(r"\w+", text.lower())))

    return [len(pairs(own) & pairs(" ".join(one["documents"]))) for one, own in zip(corpus, summaries, strict=True)]


JOBS: dict[str, Callable[[], Work]] = {
    "sumy LexRank": lambda: each(sumy("lex_rank", "LexRankSummarizer")),
    "sumy TextRank": lambda: each(sumy("text_rank", "TextRankSummarizer")),
    "sumy LSA": lambda: each(sumy("lsa", "LsaSummarizer")),
    "sumy random": lambda: each(sumy("random", "RandomSummarizer")),
    "scikit-learn MMR": mmr,
    "spaCy's tagging alone": partial(spacy, False),
    "spaCy's parsing alone": partial(spacy, True),
    "transformers, t5-small": t5,
    "rouge-score-rs": partial(rouge, "rouge_score_rs"),
    "gensim, one model": kl,
    "scikit-learn keyword recall": keywords,
    "Python sets": lambda: copying,
    "str.split": lambda: lambda _, summaries: [len(summary.split()) for summary in summaries],
}

if __name__ == "__main__":
    work, start = JOBS[sys.argv[1]](), time.perf_counter()
    corpus, *others = (list(map(json.loads, Path(name).read_text().splitlines())) for name in sys.argv[2:])
    work(corpus, [row["summary"] for rows in others for row in rows])
    print(time.perf_counter() - start)
