"""facts_kept, with a scripted entailment model, so that every value can be worked out by hand."""

import math
import random

import numpy as np
import pytest
import tiny_models
from studies import stories

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.metrics import Batch, Sources
from topickeep.metrics.facts_kept import FactsKept, facts
from topickeep.metrics.facts_kept.clauses import clauses
from topickeep.metrics.facts_kept.coverage import Coverage
from topickeep.metrics.facts_kept.passages import LONGEST, nearest, passages
from topickeep.metrics.facts_kept.turns import speakers
from topickeep.text.language import reading_in

ENTAILED, NEUTRAL, CONTRADICTED = np.eye(3)
TRIAL = "Smith was guilty. Smith stole from Jones."
CHAT = "Ann: I'm baking a cake for you.\nBob: Thanks! My train leaves at noon."


class Scripted:
    """Gives the first verdict whose two phrases are in the premise and the hypothesis, or else neutral."""

    def __init__(self, *verdicts):
        self.verdicts = verdicts
        self.pairs = []

    def probabilities(self, premises, hypotheses):
        pairs = list(zip(premises, hypotheses, strict=True))
        self.pairs += pairs
        return np.array([self.verdict(*pair) for pair in pairs]).reshape(-1, 3)

    def verdict(self, premise, hypothesis):
        fitting = (verdict for first, second, verdict in self.verdicts if first in premise and second in hypothesis)
        return next(fitting, NEUTRAL)


@pytest.fixture(scope="module")
def coverage(language):
    """One for all the tests, since spaCy is slow to load."""
    shared = Coverage([], language.spacy_model, Scripted())

    def of(documents, model=None, aspects=()):
        shared.clusters = [Cluster("c", documents, aspects=list(aspects))]
        shared.entailer = model or Scripted()
        shared.known.clear()
        return shared

    return of


def score(coverage, summary):
    return coverage.measure([0], [summary])[0][0]


def remarks(coverage, summary):
    return coverage.measure([0], [summary])[0][1]


def weights(coverage):
    return {fact.text: fact.weight for fact in coverage.source_facts(0).facts}


class TestClauses:
    @pytest.mark.parametrize(
        ("sentence", "expected"),
        [
            ("The dam burst and the town flooded.", ["The dam burst", "the town flooded"]),
            ("The mayor was arrested and charged.", ["The mayor was arrested", "The mayor was charged"]),
            ("They found the pilot, who had survived.", ["They found the pilot", "the pilot had survived"]),
            ("The town was closed because the dam had failed.", ["The town was closed", "the dam had failed"]),
            ("Police said that the driver fled.", ["the driver fled"]),
        ],
    )
    def test_each_statement_becomes_a_clause_with_its_subject(self, language, sentence, expected):
        [[parsed]] = language.annotator.texts([sentence], parse=True)
        assert [clause.text for clause in clauses(parsed)] == expected

    @pytest.mark.parametrize(
        "sentence",
        [
            "Police denied that the driver fled",
            "Police did not say that the driver fled",
            "The town will flood if the dam bursts",
            "She will resign or face a trial",
        ],
    )
    def test_what_is_not_asserted_is_not_split_off(self, language, sentence):
        [[parsed]] = language.annotator.texts([f"{sentence}."], parse=True)
        assert clauses(parsed) == [(sentence, sentence)]

    @pytest.mark.parametrize(
        ("sentence", "core"),
        [
            ("On Monday, the old judge did not sign the order in Paris.", "the judge did not sign the order"),
            ("Smith stole from Jones on Monday.", "Smith stole from Jones"),
        ],
    )
    def test_a_core_loses_the_details_and_keeps_the_negation(self, language, sentence, core):
        [[parsed]] = language.annotator.texts([sentence], parse=True)
        assert [clause.core for clause in clauses(parsed)] == [core]


class TestPassages:
    def test_a_dialogue_is_put_in_the_third_person(self):
        texts = [passage.text for passage in passages(CHAT, speakers(CHAT))]
        assert texts == ["Ann is baking a cake for Bob.", "Thanks!", "Bob's train leaves at noon."]

    def test_you_is_left_where_several_people_listen(self):
        assert passages("Ann: I saw you.", ["Ann", "Bob", "Cy"])[0].text == "Ann saw you."

    def test_an_article_with_a_few_labelled_lines_is_no_dialogue(self):
        assert speakers("Update: it rained.\nPhoto: the dam.\nThe dam burst.\nThe town flooded.") == []

    def test_the_nearest_passages_add_what_is_still_missing(self):
        candidates = passages("The dam burst. The dam burst again. It was sunny. The town flooded.", [])
        assert nearest(candidates, ["dam", "burst", "town"], 6) == "The dam burst. The town flooded."


class TestWeights:
    def test_a_fact_weighs_its_prominence_times_the_roots_of_its_terms_mentions(self, coverage):
        second = 1 / 1.1
        smith = math.sqrt(1 + second)
        guilty = smith + 1
        stole = second * (smith + 2 * math.sqrt(second))
        expected = {"Smith was guilty": guilty / (guilty + stole), "Smith stole from Jones": stole / (guilty + stole)}
        assert weights(coverage([TRIAL])) == pytest.approx(expected)

    def test_a_fact_in_two_documents_outweighs_one_in_one(self, coverage):
        by_text = weights(coverage(["The dam burst.", "the dam burst !", "The mayor resigned."]))
        assert by_text["The dam burst"] / by_text["The mayor resigned"] == pytest.approx(2**1.5)

    def test_junk_and_copied_documents_change_nothing(self, coverage):
        clean = weights(coverage([TRIAL]))
        junk = "Please enable JavaScript in your browser to view this page."
        assert weights(coverage([f"{junk} {TRIAL}", TRIAL, junk])) == pytest.approx(clean)

    def test_an_aspect_raises_the_facts_that_have_its_words(self, coverage):
        documents = ["The dam burst.", "Repairs began."]
        expected = {"Repairs began": 7 / 8, "The dam burst": 1 / 8}
        assert weights(coverage(documents, aspects=["Who will repair it?"])) == pytest.approx(expected)

    def test_only_the_heaviest_passages_of_a_large_cluster_become_facts(self, coverage, monkeypatch):
        monkeypatch.setattr(facts, "MOST_PASSAGES", 2)
        documents = ["The mayor resigned.", "The dam burst.", "The dam leaked."]
        assert set(weights(coverage(documents))) == {"The dam burst", "The dam leaked"}


class TestScores:
    def test_a_copy_keeps_everything_without_the_model(self, coverage):
        model = Scripted()
        assert coverage([TRIAL], model).measure([0], ["smith was guilty . smith stole from jones ."]) == [
            (pytest.approx(1), [])
        ]
        assert model.pairs == []

    def test_a_paraphrase_keeps_what_it_entails(self, coverage):
        model = Scripted(("convicted", "guilty", ENTAILED), ("robbed", "stole", ENTAILED))
        assert score(coverage([TRIAL], model), "He was convicted, for he robbed her.") == pytest.approx(1)

    def test_a_summary_that_contradicts_the_facts_earns_nothing(self, coverage):
        model = Scripted(("not guilty", "was guilty", CONTRADICTED), ("Jones stole", "Smith stole", CONTRADICTED))
        assert score(coverage([TRIAL], model), "Smith was not guilty. Jones stole from Smith.") == 0

    @pytest.mark.parametrize("denial", ["It is not true that", "It's false that", "There is no evidence that"])
    def test_a_denied_copy_earns_nothing_even_if_the_model_is_fooled(self, coverage, denial):
        assert score(coverage([TRIAL], Scripted(("", "", ENTAILED))), f"{denial} Smith stole from Jones.") == 0

    def test_a_changed_currency_is_no_copy(self, coverage):
        model = Scripted(("", "", CONTRADICTED))
        assert score(coverage(["Smith stole $500 from Jones."], model), "Smith stole £500 from Jones.") == 0

    def test_a_sentence_that_the_sources_contradict_lends_no_words(self, coverage):
        model = Scripted(("Smith stole", "It is a myth", CONTRADICTED))
        assert score(coverage([TRIAL], model), "It is a myth that Smith stole from Jones.") == 0

    def test_what_follows_from_a_facts_own_sentence_does_not_contradict_it(self, coverage):
        model = Scripted(("Smith stole", "thief", ENTAILED), ("thief", "Smith stole", CONTRADICTED))
        assert score(coverage(["Smith stole from Jones."], model), "Smith is a thief.") == pytest.approx(1 / 3)

    def test_a_contradicted_fact_loses_the_credit_for_its_words(self, coverage):
        model = Scripted(("Jones stole", "Smith stole", CONTRADICTED))
        assert score(coverage(["Smith stole from Jones."], model), "Jones stole from Smith.") == 0

    @pytest.mark.parametrize(("verdict", "support"), [(ENTAILED, 1), (NEUTRAL, 0.75)])
    def test_part_of_a_fact_earns_its_share_of_the_terms(self, coverage, verdict, support):
        model = Scripted(("Smith stole", "Smith is a thief", verdict))
        assert score(coverage(["Smith stole from Jones."], model), "Smith is a thief.") == pytest.approx(support / 3)

    def test_an_entailed_core_earns_nothing_for_its_details(self, coverage):
        model = Scripted(("", "Ohio", NEUTRAL), ("gave way", "The dam burst", ENTAILED))
        assert score(coverage(["The dam burst on Monday in Ohio."], model), "It gave way.") == pytest.approx(3 / 4)

    def test_the_end_of_a_long_summary_without_stops_is_read(self, coverage):
        filler = " ".join(f"the w{number}" for number in range(1000))
        model = Scripted(("dam collapsed", "The dam burst", ENTAILED))
        assert score(coverage(["The dam burst."], model), f"{filler} dam collapsed") == pytest.approx(1)
        assert max(len(text) for pair in model.pairs for text in pair) < 3 * LONGEST

    def test_keywords_and_repeats_are_discounted(self, coverage):
        [cluster] = stories(1)
        sentence = cluster.documents[0].split(". ")[0] + ". "
        measured = coverage(cluster.documents)
        assert score(measured, sentence * 5) < score(measured, sentence) / 2
        keywords = " ".join(dict.fromkeys(" ".join(cluster.documents).lower().replace(".", "").split()[4:]))
        assert score(measured, keywords.replace("the ", "").replace("and ", "")) < 0.75 * 0.6

    def test_sources_without_a_fact_give_no_score_and_an_empty_summary_gets_zero(self, coverage):
        assert score(coverage(["It is."]), "It is.") is None
        assert score(coverage([TRIAL]), "") == 0

    def test_scores_lie_between_0_and_1_whatever_the_model_says(self, coverage):
        rng = random.Random(0)
        for cluster in stories(4):
            verdicts = np.random.default_rng(0).dirichlet([0.3] * 3, 10)
            cues = rng.sample(cluster.documents[0].split(), 10)
            model = Scripted(*(("", cue, verdict) for cue, verdict in zip(cues, verdicts, strict=True)))
            summaries = [*cluster.documents, *cluster.references, " ".join(cluster.documents)]
            for value, listed in coverage(cluster.documents, model).measure([0] * 5, summaries):
                assert 0 < value <= 1
                assert len(listed) <= 8
                assert [remark.value for remark in listed] == sorted((remark.value for remark in listed), reverse=True)


class TestRemarks:
    def test_a_dropped_fact_has_its_share_and_its_sentence_as_in_the_source(self, coverage):
        measured = coverage(["The dam burst.", "Police said that the\nmayor resigned."])
        assert remarks(measured, "The dam burst.") == [
            ("the mayor resigned", "Police said that the\nmayor resigned.", pytest.approx(0.5))
        ]

    def test_a_turn_is_quoted_as_it_was_said(self, coverage):
        [remark] = remarks(coverage([CHAT]), "Bob: My train leaves at noon.")
        assert remark[:2] == ("Ann is baking a cake for Bob", "I'm baking a cake for you.")

    def test_facts_that_say_the_same_are_listed_once(self, coverage):
        measured = coverage(["The old dam burst.", "The dam burst on Monday.", "The mayor resigned."])
        assert [remark.text for remark in remarks(measured, "")] == ["The dam burst on Monday", "The mayor resigned"]


class TestPlugIn:
    def batch(self, spacy_model=None):
        clusters = [Cluster("c", [TRIAL])]
        return Batch(Sources(clusters, spacy_model=spacy_model), [0], clusters, [""], ["facts_kept"])

    def test_it_files_its_remarks_under_the_clusters_id(self, language, tmp_path):
        batch = self.batch(language.spacy_model)
        assert FactsKept(model=tiny_models.save_nli(tmp_path)).score_all(batch) == [0]
        assert {remark.text for remark in batch.remarks["c"]} == {"Smith was guilty", "Smith stole from Jones"}

    def test_a_model_that_cannot_say_contradiction_is_refused(self, tmp_path):
        model = tiny_models.save_nli(tmp_path, ["entailment", "not_entailment"])
        with pytest.raises(InputError, match="a label for contradiction"):
            FactsKept(model=model).score_all(self.batch(tmp_path))

    def test_another_language_is_refused(self):
        with reading_in("de"), pytest.raises(InputError, match="only in English, but the dataset is in 'de'"):
            FactsKept().score_all(self.batch())

    def test_a_name_is_downloaded_and_a_folder_is_not(self, tmp_path):
        assert FactsKept(model="org/name", revision="v1").step().revision == "v1"
        assert FactsKept(model=tmp_path).step() is None
