import random
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from studies import stories

import topickeep
from topickeep.config import load_study
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.summarizers import Workload
from topickeep.summarizers.keeper import Keeper, survey
from topickeep.summarizers.keeper.flow import Flow
from topickeep.summarizers.keeper.learning import learn
from topickeep.summarizers.keeper.mixture import Mixtures
from topickeep.summarizers.keeper.passages import passages
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import Learned
from topickeep.summarizers.keeper.search import Choices, anneal, divergence
from topickeep.summarizers.keeper.trimming import wordings
from topickeep.text.tokenized import Tokenized
from topickeep.topics.divergence import kl
from topickeep.workflow.fanout import Fanout

RAID = "Police arrested the owner of the bakery on Monday"
QUAKE = [
    "A strong earthquake struck the coast of Peru on Monday morning. The earthquake was felt along the coast of Peru "
    "for a minute. Volunteers brought tents and blankets to the stadium. Scientists placed the fault under the coast.",
    "The earthquake on Monday was the strongest in Peru for years. The coast of Peru lies on a long active fault.",
]


@pytest.fixture(scope="module")
def surveyed(tmp_path_factory):
    """Stories whose last, short document is on another theme."""
    plain = stories(48)
    clusters = [
        replace(one, documents=[*one.documents, plain[n - 1].documents[0][:200]]) for n, one in enumerate(plain)
    ]
    survey.Survey.of(clusters).save(folder := tmp_path_factory.mktemp("survey"))
    return Workload(clusters, 60, model=folder)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (f"HOUSTON (AP) — {RAID}.", [f"{RAID}."]),
        (f"However, {RAID.lower()}.", [f"{RAID.capitalize()}."]),
        (f"{RAID}, which angered him.", [f"{RAID}, which angered him.", f"{RAID}."]),
        (f"{RAID} after a long", [f"{RAID}."]),
        ("Smith, 34, was hurt (badly).", ["Smith, 34, was hurt (badly).", "Smith was hurt."]),
        ("After a long day, the mayor resigned.", ["After a long day, the mayor resigned.", "The mayor resigned."]),
        (f'"{RAID} (today), which is bad," Jo said.', [f'"{RAID} (today), which is bad," Jo said.']),
        ("The owner of the bakery was not hurt at all during the raid.", None),
        ("The long and costly repair of the old town dam after the flood is over.", None),
        ("Police said that the tall man who owned the bakery during the war has died.", None),
        ("World War I killed many, i.e. millions, near I-95 in the U.S.", None),
        (
            "The Associated Press (AP) reported the fire.",
            ["The Associated Press (AP) reported the fire.", "The Associated Press reported the fire."],
        ),
        (
            "We train a network (CNN) on images.",
            ["We train a network (CNN) on images.", "We train a network on images."],
        ),
        ("The World Health Organization (WHO)-led mission arrived.", None),
        ("Apple (AAPL) -- the largest firm -- grew.", ["Apple (AAPL) -- the largest firm -- grew.", "Apple grew."]),
        ("( associated press ) louisville, ky. ( ap ) — a lawyer has fled.", ["A lawyer has fled."]),
        ("And then I left.", []),
        ("I was so ashamed of it.", []),
        ("They were given the chance to", []),
    ],
)
def test_trimming_leaves_whole_true_sentences(sentence, expected):
    assert list(wordings(sentence)) == ([sentence] if expected is None else expected)


def test_a_sentence_that_points_back_comes_only_with_the_one_before():
    first, second = "The mayor spoke at the hall on Monday.", "She promised to mend the old dam."
    reading = Reading([f"{first} {second}", "He left the town in a great hurry."])
    assert [passage.text for passage in passages(reading, range(3), 15)] == [first, f"{first}\n{second}"]


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_optimum_of_a_small_problem(seed, surveyed):
    rng, size = np.random.default_rng(seed), 6
    words, sentences = rng.integers(5, 15, size), np.array([0, 0, 1, 2, 3, 4])
    grams, gains = rng.integers(12, size=(size, 5)), -np.sort(-rng.random((12, 2), np.float32))
    flow = Flow(rng.random(size) / 20, rng.random((size, size)) / 20, np.zeros((size, size)))

    def value(order):
        overlap = sum(gains[gram, :uses].sum() for gram, uses in enumerate(np.bincount(grams[order].ravel())))
        return (
            np.log(overlap / (words[order].sum() + 20)) - flow.start[order[0]] - flow.next[order[:-1], order[1:]].sum()
        )

    orders = [list(order) for count in range(1, 6) for order in permutations(range(size), count)]
    best = max((order for order in orders if words[order].sum() <= 30 and not {0, 1} <= {*order}), key=value)
    choices = Choices(sentences, sentences, words, np.arange(size + 1) * 5, grams.ravel(), gains)
    mixtures = Mixtures(survey.Survey.load(surveyed.model))
    mixture = mixtures.of(Tokenized.of([["dam"]] * size, str.splitlines), mixtures.targets([["dam"]])[0])
    assert anneal(choices, flow, mixture, 30, 20.0, 0.0, 5000).tolist() == best


def test_the_quick_divergence_follows_the_real_one(surveyed):
    mixtures, documents = Mixtures(survey.Survey.load(surveyed.model)), surveyed.clusters[0].documents
    texts = [" ".join(documents), documents[0] + documents[3], documents[0], documents[3]]
    target, *own = mixtures.targets([documents, *([text] for text in texts)]) + 1e-12
    quick = []
    for text in texts:
        mixture = mixtures.of(Tokenized.of([[text]], str.splitlines), target.astype(np.float32))
        quick.append(divergence(mixture, mixture.tokens, 4, *np.empty((2, len(mixture.target)), np.float32)))
    assert quick == pytest.approx([kl(target.T, theta.T).mean() for theta in own], rel=0.3, abs=0.02)


def test_the_topic_weight_lowers_the_divergence_under_a_model_that_it_never_saw(surveyed):
    summaries = {
        str(weight): [made.summary for made in Keeper(topic_weight=weight).summarize_all(surveyed)]
        for weight in (0, 0.6)
    }
    corpus, topics = [cluster.documents for cluster in surveyed.clusters], {"counts": [6], "seeds": 3}
    means = topickeep.score(corpus, summaries, "kl", topics=topics, check=False).groupby("system").value.mean()
    assert means["0.6"] < means["0"] / 2


def test_no_study_can_grade_it_with_one_of_its_own_models():
    with pytest.raises(InputError, match="seeds"):
        load_study({"topics": {"seeds": [survey.FIRST_SEED]}}, "study")


def marked(count, seed):
    """People copy the one sentence that has the word verdict, which is never first."""
    clusters = []
    for cluster in stories(count, seed):
        first, *rest = cluster.documents[0].replace(". ", ".\n").split("\n")
        rest.insert(random.Random(cluster.id).randrange(6), key := f"The verdict on {cluster.id} came in quite late.")
        clusters.append(Cluster(cluster.id, [" ".join([first, *rest]), *cluster.documents[1:]], [key]))
    return clusters


def test_it_learns_what_references_keep_and_the_model_serves_again(tmp_path):
    learn(marked(80, 1)).save(tmp_path / "salience.npz")
    corpus = [cluster.documents for cluster in marked(8, 2)]
    for options, expected in ({"checkpoint": tmp_path}, 8), ({}, 0):
        table = topickeep.summarize_corpus(corpus, "keeper", 12, topic_weight=0, **options)
        assert table.summary.str.contains("verdict").sum() == expected


def test_training_needs_references_and_a_damaged_model_is_named(tmp_path):
    with pytest.raises(InputError, match="no cluster of the train split has a reference"):
        learn([Cluster("a", ["The dam broke."])])
    (tmp_path / "salience.npz").write_text("<html>")
    with pytest.raises(InputError, match=r"salience\.npz: is not what keeper's training writes"):
        Learned.load(tmp_path / "salience.npz")


@pytest.mark.parametrize(("dataset", "trainings"), [({}, 1), ({"train": __file__}, 2)])
def test_it_trains_once_for_all_weights_and_only_with_a_train_split(dataset, trainings):
    systems = {"keeper": None, "closer": {"method": "keeper", "topic_weight": 0.8}}
    fanout = Fanout(load_study({"datasets": {"d": {"test": __file__} | dataset}, "systems": systems}, "study"))
    assert len(fanout.steps) == trainings
    assert ({"dataset": "d", "system": "keeper", "file": "salience.npz"} in fanout.training_files()) == (trainings == 2)


def test_aspects_and_earlier_documents_steer_it():
    plain = topickeep.summarize(QUAKE, "keeper", 22)
    assert "Volunteers" not in plain
    assert "Volunteers" in topickeep.summarize(QUAKE, "keeper", 22, aspects=["What did volunteers do?"])
    update = topickeep.summarize(QUAKE, "keeper", 22, earlier_documents=[plain])
    assert not {*update.split("\n")} & {*plain.split("\n")}
    assert "earthquake" in plain.split("\n")[0]


def test_boilerplate_is_left_out():
    junk = "Please enable cookies in your browser to continue. You can always change this in your privacy settings."
    corpus = [[junk, *cluster.documents] for cluster in stories(8)]
    assert not topickeep.summarize_corpus(corpus, "keeper", 100).summary.str.contains("cookies|privacy").any()


def test_captions_and_run_on_credits_are_left_out():
    furniture = "The coast of Peru after the earthquake (Photo: Jo Li). Advertisement The earthquake was felt in Peru."
    summary = topickeep.summarize([f"{QUAKE[0]} {furniture}", QUAKE[1]], "keeper", 100)
    assert "Volunteers" in summary
    assert not {"after", "Advertisement"} & set(summary.split())


def test_a_large_budget_is_filled():
    documents = [text for cluster in stories(30) for text in cluster.documents]
    assert 1600 < len(topickeep.summarize(documents, "keeper", 2000).split()) <= 2000
