"""From a model's outputs to a table and a figure for a paper.

Run it in a folder with `corpus.jsonl` and `outputs.txt`, which has one summary a line, or paste it into a notebook.
"""

from pathlib import Path

import topickeep

CORPUS = "corpus.jsonl"
WORDS = 100  # Give the baselines about the length of your model's summaries.


def opening(documents, words):
    return " ".join(documents[0].split()[:words])


def distinct_words(summary):
    words = summary.lower().split()
    return len(set(words)) / len(words) if words else None


systems = {
    "Our model": "outputs.txt",
    "LexRank": topickeep.summarize_corpus(CORPUS, "lexrank", WORDS),
    "Opening": topickeep.summarize_corpus(CORPUS, opening, WORDS),
}
variety = topickeep.as_metric(distinct_words, "Variety", higher_is_better=True)
scores = topickeep.score(CORPUS, systems, ["topics_kept", "rouge2", variety, "words"], allow_copies=True)

results = topickeep.compare(scores, dataset="our test set")
print(results)

Path("table.tex").write_text(results.latex(), encoding="utf-8")
results.figure("scores").savefig("scores.pdf")
