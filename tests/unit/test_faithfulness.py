import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from topickeep.core.errors import InputError
from topickeep.metrics import Batch, Cluster, Sources
from topickeep.metrics.faithfulness import Faithfulness, checking
from topickeep.metrics.faithfulness.claims import claims_of
from topickeep.text.language import reading_in
from topickeep.text.spelling import detokenized, wording
from topickeep.text.words import words

TRIAL = (
    "Martin Smith appeared in court in Leeds. He stole £48,000 from his partner. The judge didn't believe him. "
    "If he repays the money, he will avoid prison. It is not true that the firm has closed. Was the bank to blame? No! "
    "Sign up for our newsletter."
)
FILLER = " ".join(f"Rain fell on valley number {number} all through the night." for number in range(200))
APPEAL = f"{FILLER} An appeal is planned for March. Costs rose by 2.5 percent. {FILLER}"
CLUSTER = Cluster("trial", [TRIAL, APPEAL])
METRIC = Faithfulness()
NEARLY_ONE = pytest.approx(1, abs=0.02)


class WordCounter:
    """Stands in for a model: a premise entails whatever is made of its words."""

    def __init__(self):
        self.pairs = []

    def probabilities(self, premises, hypotheses):
        pairs = list(zip(premises, hypotheses, strict=True))
        self.pairs += pairs
        lacking = np.array([len(set(words(hypothesis)) - set(words(premise))) for premise, hypothesis in pairs])
        entailed = np.where(lacking, 1e-4 / np.maximum(lacking, 1), 0.9999)
        return np.column_stack([entailed, 1 - entailed, 0 * entailed])


@pytest.fixture
def model(monkeypatch):
    counter = WordCounter()
    monkeypatch.setattr(checking.Checker, "entailer", counter)
    return counter


def score(summary, sources=None, row=0, metric=METRIC):
    sources = sources or Sources([CLUSTER])
    cluster = sources.clusters[row]
    batch = Batch(sources, [row], [cluster], [summary], ["faithfulness"])
    (value,) = metric.score_all(batch)
    return value, batch.remarks[cluster.id]


def test_the_score_is_the_share_of_supported_claims(model):
    value, _ = score("The judge didn't believe him. Smith appeared in Leeds. An appeal is planned. Aliens landed.")
    assert value == pytest.approx(3 / 4, abs=0.02)


def test_unsupported_claims_are_named_as_worded_with_their_evidence_and_the_worst_first(model):
    _, remarks = score("Smith appeared in Leeds.\nappeal  dropped .\nCosts fell sharply last winter.")
    assert [remark.text for remark in remarks] == ["Costs fell sharply last winter.", "appeal  dropped ."]
    assert [remark.evidence for remark in remarks] == ["Costs rose by 2.5 percent.", "An appeal is planned for March."]
    assert remarks[0].value < remarks[1].value < 0.5


@pytest.mark.parametrize(
    ("probability", "support"),
    [(0.5, 1 / (1 + math.exp(-2 * 0.75**2))), (1 / 101, 1 / 11)],
    ids=["doubt", "firm refusal"],
)
def test_shared_wording_tips_a_doubt_but_not_a_firm_refusal(model, probability, support):
    model.probabilities = lambda premises, _: np.array([[probability, 1 - probability, 0]] * len(premises))
    three_triples_of_four = "Martin Smith appeared in court today."
    assert score(three_triples_of_four)[0] == pytest.approx(support)


@pytest.mark.parametrize(
    "copy",
    [
        "He stole £48,000 from his partner.",
        "he stole £ 48,000 from his partner . the judge did n't believe him .",
        "he stole # 48,000 from his partner .",
        "the judge didn ' t believe him . costs rose by 2.5 percent .",
        "“The judge didn’t believe him”",
        "An appeal is planned for March He stole £48,000 from his partner",
        "Martin Smith appeared\nin court in Leeds.",
    ],
)
def test_a_copy_is_supported_without_the_model(model, copy):
    assert score(copy) == (1, [])
    assert model.pairs == []


@pytest.mark.parametrize(
    "near_copy",
    [
        "He will avoid prison.",
        "He repays the money, he will avoid prison.",
        "The firm has closed.",
        "Costs rose by 25 percent.",
        "Costs rose by -2.5 percent.",
        "He stole $48,000 from his partner.",
        "Was the bank to blame.",
        "No Martin Smith appeared in court in Leeds.",
        "Artin Smith appeared in court in Leeds.",
    ],
)
def test_a_fragment_or_a_changed_sign_is_put_to_the_model(model, near_copy):
    score(near_copy)
    assert model.pairs[0][1] == near_copy


def test_evidence_is_gathered_from_several_long_documents(model):
    assert score("An appeal is planned in Leeds.")[0] == NEARLY_ONE
    assert [premise for premise, _ in model.pairs] == [
        "Martin Smith appeared in court in Leeds. An appeal is planned for March."
    ]


def test_a_sentence_with_a_pronoun_comes_with_the_one_before_it(model):
    score("A partner was robbed of £48,000.")
    assert model.pairs[0][0] == "Martin Smith appeared in court in Leeds. He stole £48,000 from his partner."


def test_only_a_claim_in_doubt_is_checked_against_a_longer_passage(model):
    score("Smith appeared in Leeds. Costs dropped.")
    assert [hypothesis for _, hypothesis in model.pairs] == ["Smith appeared in Leeds.", *["Costs dropped."] * 3]
    assert "An appeal is planned for March. Costs rose by 2.5 percent. Rain fell" in model.pairs[2][0]
    lengths = [len(words(premise)) for premise, _ in model.pairs[1:]]
    assert lengths[0] <= 90 < lengths[1] <= 220 < lengths[2] <= 350


def test_a_short_source_is_not_read_twice(model):
    score("Costs fell.", Sources([Cluster("short", ["Costs rose. Nobody minded."])]))
    assert [premise for premise, _ in model.pairs] == ["Costs rose.", "Costs rose. Nobody minded."]


def test_the_model_reads_lower_cased_and_tokenized_text_as_prose(model):
    score("smith did n't appear in leeds ( a city ) .")
    assert model.pairs[0][1] == "Smith didn't appear in Leeds (a city)."


def test_quotation_marks_are_closed_up():
    assert detokenized("`` we ' ll pay $ 5 , '' she said -LRB- twice -RRB- .") == '"we\'ll pay $5," she said (twice).'


@pytest.mark.parametrize("summary", ["", " \n", "...", "1.", "Key points:", "Sign up for our newsletter."])
def test_a_summary_that_claims_nothing_gets_zero(model, summary):
    assert score(summary) == (0, [])


@pytest.mark.parametrize(
    "padding", ["The judge didn't believe him.", "the judge did n't believe him .", "Sign up for our newsletter."]
)
def test_repeats_and_copied_furniture_do_not_raise_the_share(model, padding):
    summary = "The judge didn't believe him. Aliens landed."
    assert score(f"{summary}\n{padding}") == score(summary)


def test_sources_without_words_support_nothing(model):
    assert score("Aliens landed.", Sources([Cluster("blank", ["", "..."])]))[0] < 0.02


def test_a_cluster_is_indexed_once_for_all_systems_and_apart_from_the_others(model, monkeypatch):
    indexed = []
    evidence = checking.Evidence
    monkeypatch.setattr(checking, "Evidence", lambda *arguments: indexed.append(1) or evidence(*arguments))
    sources = Sources([Cluster("other", ["Aliens landed.", "Smith fled."]), CLUSTER])
    summaries = ["Aliens landed.", "Smith appeared in Leeds."]
    together = [score(summary, sources, row=1) for summary in summaries]
    assert len(indexed) == 1
    assert together == [score(summary) for summary in summaries]


def test_another_language_needs_another_model(model):
    with reading_in("de"):
        with pytest.raises(InputError, match=r"is in 'de'\. Set its option `model`"):
            score("Smith floh.")
        assert score("Smith in Leeds.", metric=Faithfulness(model="someone/multilingual"))[0] == NEARLY_ONE


def test_a_name_is_downloaded_and_a_folder_is_not(tmp_path):
    step = Faithfulness(model="someone/checker", revision="abc").step()
    assert (step.name, step.revision) == ("someone/checker", "abc")
    assert Faithfulness(model=tmp_path).step() is None


PARTS = ["Smith", "fled", " ", " ", ". ", "\n", "\r", '"', " ' ", "(", "? ", "Mr. ", "2.5", ":", "x" * 700, "no " * 300]


@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join))
@example("Smith fled.\t)")
def test_claims_are_distinct_substrings_that_fit_in_the_model(summary):
    claims = claims_of(summary)
    assert len(set(claims)) == len(claims)
    assert all(claim in summary and len(claim) <= 601 for claim in claims)


@pytest.mark.parametrize(
    ("one", "other"), [("–5 degrees", "5 degrees"), ("≤ 5 mg", "≥ 5 mg"), ("take .5 mg", "take 5 mg"), ("₹500", "₽500")]
)
def test_a_sign_that_changes_an_amount_is_part_of_the_wording(one, other):
    assert wording(one) != wording(other)


@pytest.mark.parametrize("claim", ["Twelve children killed:", "People killed:\n- 300", "Arrested:\nTom Baker"])
def test_a_heading_that_states_something_is_a_claim(claim):
    assert claims_of(f"{claim}\nKey points:\nThe dam broke on Monday.") == [claim, "The dam broke on Monday."]
