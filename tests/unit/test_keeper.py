import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from studies import stories

import topickeep
from topickeep.config import load_study
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.summarizers import Workload
from topickeep.summarizers.keeper import Keeper
from topickeep.summarizers.keeper.flow import Flow
from topickeep.summarizers.keeper.gains import importance_shares
from topickeep.summarizers.keeper.learning import learn
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import Learned
from topickeep.summarizers.keeper.search import Choices, Topics, anneal, topics_kept
from topickeep.summarizers.keeper.steps import SurveySources
from topickeep.summarizers.keeper.topics import FIRST_SEED, TopicModels
from topickeep.text.tokenized import Tokenized
from topickeep.topics.kept.profiles import Profiles, agreement
from topickeep.workflow.fanout import Fanout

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
    SurveySources().train(Workload(clusters, 0), folder := tmp_path_factory.mktemp("survey"))
    return Workload(clusters, 60, model=folder)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_optimum_of_a_small_problem(seed):
    rng, size = np.random.default_rng(seed), 7
    words, sentences = rng.integers(5, 15, size), np.array([0, 0, 1, 2, 3, 4, 5])
    grams, gains = rng.integers(12, size=(size, 5)), -np.sort(-rng.random((12, 2), np.float32))
    repetition = np.tril(rng.random((size, size)) / 20, -1)
    introduced, assumed = np.array([0, 0, 0, 0, 1, 0, 0]), np.array([0, 0, 1, 0, 0, 0, 0])
    flow = Flow(
        np.array([0, 0, 0, 0, 1, 1, 1]),
        rng.random(size) / 5,
        rng.random(size) / 20,
        repetition,
        introduced,
        assumed,
        0.1,
    )
    vectors, sources = words[:, None] * rng.normal(size=(size, 3)), rng.normal(size=3)

    def value(chosen):
        overlap = sum(gains[gram, :uses].sum() for gram, uses in enumerate(np.bincount(grams[chosen].ravel())))
        profile = vectors[chosen].sum(axis=0) / words[chosen].sum()
        agreement = 1 - ((profile - sources) ** 2).sum() / (profile @ profile + sources @ sources)
        openings = [chosen[0], *[passage for passage in chosen if passage >= 4][:1]]
        jumps = [passage for passage in chosen if passage == 4 or sentences[passage] - 1 not in sentences[chosen]]
        breaks = flow.opening[openings].min() + flow.jump[jumps].sum()
        breaks += repetition[np.ix_(chosen, chosen)].max(axis=1).sum()
        breaks += 0.1 * (2 in chosen and 4 not in chosen)
        return 0.7 * np.log(overlap / (words[chosen].sum() + 20)) + 0.3 * agreement - breaks

    subsets = [list(chosen) for count in range(1, 7) for chosen in combinations(range(size), count)]
    best = max((chosen for chosen in subsets if words[chosen].sum() <= 30 and not {0, 1} <= {*chosen}), key=value)
    choices = Choices(sentences, sentences, words, np.arange(size + 1) * 5, grams.ravel(), gains, 20.0)
    products = (vectors @ vectors.T).astype(np.float32), (vectors @ sources).astype(np.float32)
    assert anneal(choices, flow, Topics(words, *products, sources @ sources, 0.0), 30, 0.3, 5000).tolist() == best


def test_the_searchs_topic_score_is_the_metrics_for_a_long_summary(surveyed):
    models, cluster = TopicModels.load(surveyed.model), surveyed.clusters[0]
    chosen = Tokenized.of([[cluster.documents[0], cluster.documents[3]]])
    summary = Profiles.of(chosen, models.vocabulary, models.word_profiles[None])._replace(words=np.array([[np.inf]]))
    expected = agreement(summary, models.source_profiles[:1, None], models.source_variances[:1, None]).item()
    assert 0.1 < expected < 0.99
    assert topics_kept(models.products(cluster.id, cluster.documents), np.array([0, 3])) == pytest.approx(expected)


def test_the_topic_weight_raises_topics_kept_under_models_that_it_never_saw(surveyed):
    summaries = {
        str(weight): [output.summary for output in Keeper(topic_weight=weight).summarize_all(surveyed)]
        for weight in (0, 0.9)
    }
    corpus = [cluster.documents for cluster in surveyed.clusters]
    scores = topickeep.score(corpus, summaries, "topics_kept", topics={"seeds": 1}, check=False)
    means = scores[scores.metric == "topics_kept"].groupby("system").value.mean()
    assert 1 - means["0.9"] < (1 - means["0"]) / 2


def test_a_steered_summary_ignores_the_sources_topics_unless_the_user_weighs_them(surveyed):
    def steered(**options):
        return [output.summary for output in Keeper(aspects=["What flood?"], **options).summarize_all(surveyed)]

    assert steered() == steered(topic_weight=0) != steered(topic_weight=0.65)


def test_coverage_is_shared_among_content_words_by_their_mentions_outside_junk():
    documents = ["The dam broke.", "The dam held.", "Dam cookies."]
    reading = Reading(documents, quotable=[documents[:1], documents[1:2], [""]])
    shares = importance_shares(reading)
    assert sorted(shares[shares > 0]) == pytest.approx(np.array([1, 1, 2**1.5]) / (2 + 2**1.5))


def test_no_study_can_grade_it_with_one_of_its_own_models():
    with pytest.raises(InputError, match="seeds"):
        load_study({"topics": {"seeds": [FIRST_SEED]}}, "study")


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
        learn([Cluster("a", ["The dam broke."]), Cluster("b", ["* * *"], ["The dam broke."])])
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


@pytest.mark.parametrize("leaning", ["He said", "Quispe said", "This means"])
def test_it_does_not_open_on_a_sentence_that_needs_another(leaning):
    first = f"{leaning} the strong earthquake struck the coast of Peru on Monday and broke the coast road."
    second = "Rescuers led by Daniel Quispe reached the villages on the coast of Peru."
    assert topickeep.summarize([first, second], "keeper", 40).startswith("Rescuers")


def test_an_appeal_for_a_missing_boy_is_left_out_once_he_is_found():
    found = "The boy who vanished from Lima zoo was found safe on Tuesday, police said."
    missing = "The boy is still missing after a visit to Lima zoo. The zoo closed its gates for the whole day."
    summary = topickeep.summarize([found, missing], "keeper", 60)
    assert summary == f"{found}\nThe zoo closed its gates for the whole day."


def test_it_does_not_tell_the_same_news_twice():
    leads = ["Rebels seized the ancient city of Palmyra on Wednesday.", "On Wednesday rebels seized ancient Palmyra."]
    details = ["The museum had moved its statues to the capital.", "Gas fields lie to the north of the ruins."]
    documents = [f"{lead} {detail}" for lead, detail in zip(leads, details, strict=True)]
    assert topickeep.summarize(documents, "keeper", 40).count("seized") == 1


def test_an_explanation_counts_the_junk_before_its_sentence(tmp_path):
    work = Workload([Cluster("c", [f"Click here to subscribe to our newsletter. {QUAKE[0]}"])], 100, model=tmp_path)
    SurveySources().train(work, tmp_path)
    (output,) = Keeper().summarize_all(work)
    assert output.reasons[0].sentence.startswith("A strong earthquake")
    assert output.reasons[0].why.startswith("sentence 2 of its source")


def test_a_large_budget_is_filled(monkeypatch):
    monkeypatch.setattr("topickeep.summarizers.keeper.flow.REPETITION", 0)  # These stories have few words.
    documents = [text for cluster in stories(30) for text in cluster.documents]
    assert 1600 < len(topickeep.summarize(documents, "keeper", 2000).split()) <= 2000
