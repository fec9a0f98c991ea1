"""A small study worked out again in plain NumPy, from raw text to verdicts. Nothing here imports topickeep."""

import json
import random
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from studies import THEMES, Project

WORDS = [theme.split() for theme in THEMES[:3]]
VOCABULARY = [word for theme in WORDS for word in theme]
ALPHA = ETA = 0.1
EQUAL_WORDS = 24
# In `usual` the systems that copy follow the sources' mixture. In `reversed` the system that does not copy does.
DATASETS = ["usual", "reversed"]
SYSTEMS = ["copier", "twin", "writer"]

pytestmark = pytest.mark.xdist_group("oracle")


def sentence(rng, theme):
    return f"The {' '.join(rng.choices(WORDS[theme], k=7))}."


def write_dataset(folder, name, rng):
    clusters, summaries = [], {system: [] for system in SYSTEMS}
    for number in range(40):
        major, minor = rng.sample(range(3), 2)
        majors = [sentence(rng, major) for _ in range(12)]
        minors = [sentence(rng, minor) for _ in range(6)]
        documents = [" ".join(majors[:8]), " ".join(majors[8:] + minors[:1]), " ".join(minors[1:])]
        clusters.append({"id": f"c{number}", "documents": documents})
        for system in "copier", "twin":
            mixed = [*rng.sample(majors, 2), rng.choice(minors), *rng.sample(majors, rng.randint(0, 2))]
            summaries[system].append(mixed if name == "usual" else rng.sample(majors, len(mixed)))
        themes = [major, major, major, major] if name == "usual" else [major, minor, major, minor]
        summaries["writer"].append([sentence(rng, theme) for theme in themes])
    (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(cluster)}\n" for cluster in clusters))
    for system, texts in summaries.items():
        (folder / f"{name}-{system}.txt").write_text("".join(f"{' '.join(text)}\n" for text in texts))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("oracle"))
    rng = random.Random(0)
    for name in DATASETS:
        write_dataset(project.folder, name, rng)
    project.configure(
        datasets={name: {"test": f"{name}.jsonl", "words": 40, "equal_words": EQUAL_WORDS} for name in DATASETS},
        systems={
            system: {"method": "imported", "check": False, "files": {name: f"{name}-{system}.txt" for name in DATASETS}}
            for system in SYSTEMS
        },
        topics={"counts": [3], "seeds": 3, "other_alphas": [], "max_share": 1, "sweeps": 200},
        metrics=[],
    )
    project.run(*(f"results/{name}/{file}" for name in DATASETS for file in PUBLISHED))
    return project.folder


PUBLISHED = [
    "findings.md",
    "scores.parquet",
    "leaderboard.csv",
    "comparisons.csv",
    "answers.csv",
    "topic_model/models.npz",
    "topic_model/vocabulary.txt",
]


def word_counts(text):
    words = re.findall("[a-z]+", text.lower())
    return np.array([words.count(word) for word in VOCABULARY], float)


def topic_models(study, name):
    """Seeds x words x topics, with the words in this file's order."""
    folder = study / "results" / name / "topic_model"
    vocabulary = (folder / "vocabulary.txt").read_text().split()
    assert sorted(vocabulary) == sorted(VOCABULARY)
    return np.load(folder / "models.npz")["phi"][:, [vocabulary.index(word) for word in VOCABULARY]].astype(float)


def topic_vectors(text, models):
    """Seeds x topics, by plain expectation-maximisation."""
    counts = word_counts(text)
    theta = np.full((len(models), 3), 1 / 3)
    for _ in range(50):
        joint = models * theta[:, None, :]
        responsibility = joint / joint.sum(axis=2, keepdims=True)
        expected = np.einsum("w,swk->sk", counts, responsibility) + ALPHA
        theta = expected / expected.sum(axis=1, keepdims=True)
    return theta


def documents_of(study, name):
    return [json.loads(line)["documents"] for line in (study / f"{name}.jsonl").read_text().splitlines()]


def divergences(study, name, system, words=None):
    """Clusters x seeds: KL(sources || summary), of the summaries' first `words`."""
    models = topic_models(study, name)
    summaries = (study / f"{name}-{system}.txt").read_text().splitlines()
    rows = []
    for documents, summary in zip(documents_of(study, name), summaries, strict=True):
        source = np.mean([topic_vectors(document, models) for document in documents], axis=0)
        kept = topic_vectors(" ".join(summary.split()[:words]), models)
        rows.append((source * np.log(source / kept)).sum(axis=1))
    return np.array(rows)


@pytest.mark.parametrize("name", DATASETS)
def test_the_fitted_topics_are_the_planted_themes_word_frequencies(study, name):
    counts = sum(word_counts(document) for documents in documents_of(study, name) for document in documents)
    planted = counts[:, None] * np.repeat(np.eye(3), 10, axis=0) + ETA
    planted /= planted.sum(axis=0)
    for model in topic_models(study, name):
        by_theme = model[:, model[::10].argmax(axis=1)]
        np.testing.assert_allclose(by_theme, planted, atol=0.003)


@pytest.mark.parametrize("name", DATASETS)
@pytest.mark.parametrize(("metric", "words"), [("kl", None), ("kl_equal_length", EQUAL_WORDS)])
def test_each_summarys_divergence_and_each_systems_mean(study, name, metric, words):
    scores = pd.read_parquet(study / "results" / name / "scores.parquet").set_index(["metric", "system"]).sort_index()
    board = pd.read_csv(study / "results" / name / "leaderboard.csv").set_index(["metric", "system"])
    for system in SYSTEMS:
        expected = divergences(study, name, system, words)
        np.testing.assert_allclose(scores.value[metric, system], expected.mean(axis=1), rtol=0.005, atol=0.001)
        assert board["mean"][metric, system] == pytest.approx(expected.mean(), rel=0.002)


@pytest.mark.parametrize("name", DATASETS)
def test_the_paired_tests_and_the_ranks(study, name):
    means = {system: divergences(study, name, system).mean(axis=1) for system in SYSTEMS}
    pairs = pd.read_csv(study / "results" / name / "comparisons.csv").query("metric == 'kl' and clusters == 'all'")
    pairs = pairs.set_index(["system", "other"])
    for pair in combinations(SYSTEMS, 2):
        closer, farther = sorted(pair, key=lambda system: means[system].mean())
        row = pairs.loc[closer, farther]
        test = stats.ttest_rel(means[closer], means[farther])  # every seed finds the same topics, so seeds add nothing
        assert [row.low, row.high] == pytest.approx(list(test.confidence_interval()), abs=0.003)
        assert row.verdict == ("better" if "writer" in pair else "tie")
        assert (test.pvalue < 0.001) == ("writer" in pair)
    ranks = pd.read_csv(study / "results" / name / "leaderboard.csv").query("metric == 'kl'").set_index("system")
    closer, farther = ("copier", "writer") if name == "usual" else ("writer", "copier")
    assert ranks.rank_to[closer] < ranks.rank_from[farther]


@pytest.mark.parametrize(("name", "verdict"), [("usual", "yes."), ("reversed", "no, the abstractive ones do.")])
def test_the_findings_say_what_the_numbers_show(study, name, verdict):
    kl = {system: divergences(study, name, system).mean() for system in SYSTEMS}
    gap = kl["writer"] - (kl["copier"] + kl["twin"]) / 2
    answers = pd.read_csv(study / "results" / name / "answers.csv").set_index("measure")
    assert answers.value["gap"] == pytest.approx(gap, rel=0.002)
    assert (gap > 0) == (name == "usual")
    findings = (study / "results" / name / "findings.md").read_text()
    assert f"under two controls for length, {verdict}" in findings
    assert f"- By topics_kept, {verdict}" in findings
    assert "Extractive, by copy rate: copier and twin. Abstractive: writer." in findings
    assert f"rewards length and copied junk, {min(kl, key=kl.get)} " in findings
