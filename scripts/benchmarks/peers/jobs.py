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

SENTENCES = 10  # in an extract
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
    summarizer_class = getattr(importlib.import_module(f"sumy.summarizers.{module}"), name)
    summarizer = summarizer_class(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")

    def summarize(documents: list[str]) -> str:
        texts = [text for document in documents for text in sentencex.segment("en", document) if text.strip()]
        paragraph = Paragraph([Sentence(text, tokenizer) for text in texts])
        chosen = summarizer(ObjectDocumentModel([paragraph]), SENTENCES)
        return "\n".join(map(str, chosen))

    return summarize


def each(summarize: Callable[[list[str]], object]) -> Work:
    return lambda corpus, _: [summarize(record["documents"]) for record in corpus]


def mmr() -> Work:
    import numpy as np
    import sentencex
    from sklearn.feature_extraction.text import TfidfVectorizer

    def summarize(documents: list[str]) -> list[str]:
        sentences = [text for document in documents for text in sentencex.segment("en", document)]
        vectors = TfidfVectorizer().fit_transform([*sentences, "none"])  # it refuses texts without any word
        cosines = (vectors @ vectors.T).toarray()[:-1, :-1]  # sentences x sentences
        chosen = []
        for _ in sentences[:SENTENCES]:
            relevance = cosines.mean(axis=1)
            redundancy = cosines[chosen].max(axis=0, initial=0)
            chosen.append(np.argmax(relevance - redundancy))
        return [sentences[index] for index in chosen]

    return each(summarize)


def spacy(parse: bool) -> Work:
    """It tags the documents, or parses the references and the summaries."""
    import spacy

    from topickeep.text.annotation.packages import cached

    field = "references" if parse else "documents"
    disabled = [] if parse else ["parser"]

    def annotate(corpus: list[dict], summaries: list[str]) -> object:
        texts = [text for record in corpus for text in record[field]]
        pipeline = spacy.load(cached("spacy_model"))
        return list(pipeline.pipe(texts + summaries, disable=disabled, batch_size=32))

    return annotate


def t5() -> Work:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    def summarize(corpus: list[dict], _: list[str]) -> None:
        tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
        model = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
        texts = [f"summarize: {' '.join(record['documents'])}" for record in corpus]
        for start in range(0, len(texts), 8):
            batch = tokenizer(texts[start : start + 8], truncation=True, padding=True, return_tensors="pt")
            model.generate(**batch, num_beams=4, min_new_tokens=30, max_new_tokens=140, no_repeat_ngram_size=3)

    return summarize


def rouge() -> Work:
    from rouge_score_rs.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rougeL", "rougeLsum"], use_stemmer=True)

    def score(corpus: list[dict], summaries: list[str]) -> object:
        references = [record["references"][0] for record in corpus]
        return scorer.score_batch(references, summaries)

    return score


def kl() -> Work:
    from study import divergences, fit, prepare

    def score(corpus: list[dict], summaries: list[str]) -> object:
        clusters = [record["documents"] for record in corpus]
        _, dictionary, bags = prepare(clusters)
        model = fit(dictionary, bags, 25)
        return divergences(model, clusters, bags, {"one": summaries})

    return score


def keywords() -> Work:
    from sklearn.feature_extraction.text import TfidfVectorizer

    def score(corpus: list[dict], summaries: list[str]) -> object:
        vectorizer = TfidfVectorizer(stop_words="english")
        weights = vectorizer.fit_transform(" ".join(record["documents"]) for record in corpus)  # clusters x words
        is_in_summary = vectorizer.transform(summaries).sign()
        return weights.multiply(is_in_summary).sum(axis=1) / weights.sum(axis=1)

    return score


def copied_pairs(corpus: list[dict], summaries: list[str]) -> list[int]:
    def word_pairs(text: str) -> set[tuple[str, str]]:
        return set(pairwise(re.findall(r"\w+", text.lower())))

    counts = []
    for record, summary in zip(corpus, summaries, strict=True):
        source_pairs = word_pairs(" ".join(record["documents"]))
        counts.append(len(word_pairs(summary) & source_pairs))
    return counts


def lengths(_: list[dict], summaries: list[str]) -> list[int]:
    return [len(summary.split()) for summary in summaries]


JOBS: dict[str, Callable[[], Work]] = {
    "sumy LexRank": lambda: each(sumy("lex_rank", "LexRankSummarizer")),
    "sumy TextRank": lambda: each(sumy("text_rank", "TextRankSummarizer")),
    "sumy LSA": lambda: each(sumy("lsa", "LsaSummarizer")),
    "sumy random": lambda: each(sumy("random", "RandomSummarizer")),
    "scikit-learn MMR": mmr,
    "spaCy's tagging alone": partial(spacy, parse=False),
    "spaCy's parsing alone": partial(spacy, parse=True),
    "transformers, t5-small": t5,
    "rouge-score-rs": rouge,
    "gensim, one model": kl,
    "scikit-learn keyword recall": keywords,
    "Python sets": lambda: copied_pairs,
    "str.split": lambda: lengths,
}


def read_records(file: str) -> list[dict]:
    return list(map(json.loads, Path(file).read_text().splitlines()))


def main(name: str, corpus_file: str, summaries_file: str | None = None) -> None:
    job = JOBS[name]()
    start = time.perf_counter()
    corpus = read_records(corpus_file)
    summaries = [record["summary"] for record in read_records(summaries_file)] if summaries_file else []
    job(corpus, summaries)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
