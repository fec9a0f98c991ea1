"""Each verdict of the findings, both ways, from made-up scores through the real tests and tables."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest

from topickeep.analysis import datasets, relative
from topickeep.analysis.families import families, family_tests
from topickeep.analysis.lean import leans
from topickeep.analysis.ranking import rank
from topickeep.analysis.runs import spread
from topickeep.analysis.slices import by_slice
from topickeep.core.records import Measure
from topickeep.io.result_csv import read_tables, write_csv
from topickeep.io.scores import Score, measures_of, of_metric
from topickeep.report import overview
from topickeep.report.answers import on_families, on_gold
from topickeep.report.breakdown import on_lean, on_slices
from topickeep.report.datasets import across_datasets
from topickeep.report.findings import _markdown_sentence
from topickeep.report.headline import headline
from topickeep.report.rankings import on_ranking
from topickeep.report.tables.by_metric import Boards
from topickeep.report.tables.leaderboard import leaderboard_table
from topickeep.topics.measures import TOPIC_MEASURES

CONTROLS = ["lead", "random", "other_cluster"]
MEASURES = TOPIC_MEASURES | {"rouge2": Measure("ROUGE-2", True), "content_kept": Measure("Content kept", True)}
IDS = [f"c{number}" for number in range(60)]
HALVES = {"half": {cluster_id: "early" if place < 30 else "late" for place, cluster_id in enumerate(IDS)}}


def scores_of(levels, clusters=60, noise=0.01):
    """`levels` are by system and metric: a number, or one for each cluster."""
    rng = np.random.default_rng(0)

    def score(metric, level):
        values = np.broadcast_to(level, len(IDS))[:, None] + noise * rng.normal(size=(len(IDS), 3))
        return Score(IDS[:clusters], values[:clusters], "same", MEASURES.get(metric, Measure(metric, None)))

    return {system: {metric: score(metric, level) for metric, level in own.items()} for system, own in levels.items()}


def kept(clusters=60, **levels):
    levels = {"random": 0.8, "other_cluster": 0.1} | levels
    return scores_of({system: {"topics_kept": level} for system, level in levels.items()}, clusters)


def study(scores, rank_by="topics_kept", rows=None, **facts):
    rivals = [system for system in scores if system not in ["gold", *CONTROLS]]
    board, pairs = rank(scores)
    pairs = pd.concat([pairs.assign(clusters="all"), pairs.assign(clusters="unflagged")])
    members = families(scores, rivals)
    slice_board, slice_pairs = by_slice(scores, HALVES, [rank_by])
    results = {
        "leaderboard": board,
        "comparisons": pairs,
        "metrics": pd.DataFrame(
            [(name, *measure) for name, measure in measures_of(scores).items()], columns=["metric", *Measure._fields]
        ),
        "families": pd.DataFrame(members.items(), columns=["system", "family"]),
        "family_tests": family_tests(
            scores, members, flagged=[], methods={system: system[:2] for system in rivals}, pairs=pairs
        ),
        "runs": spread({metric: of_metric(scores, metric) for metric in measures_of(scores)}, rows or {}),
        "slices": slice_board,
        "slice_comparisons": slice_pairs,
        "topics": pd.DataFrame({"topic": [1, 2]}),
    }
    with TemporaryDirectory() as folder:  # The report reads its tables from their files.
        for name, table in results.items():
            write_csv(Path(folder, f"{name}.csv"), table)
        results = read_tables(Path(folder).iterdir())
    about = {"rivals": rivals, "controls": CONTROLS, "rank_by": rank_by, "equal_words": 100, "gold": "reference"}
    about |= {"systems": {}, "budgets": {}, "run_counts": {}, "baselines": dict.fromkeys(scores, "random")}
    return results, about | {"dataset": "news", "chosen_metrics": ["rouge2"]} | facts


def said(section, scores, **options):
    return " ".join(section(*study(scores, **options)))


@pytest.mark.parametrize(
    ("levels", "words"),
    [
        ({"a": 0.9, "b": 0.7}, "a comes first, with 0.9"),
        ({"a": 0.7, "b": 0.9}, "b comes first, with 0.9"),
        ({"a": 0.9, "b": 0.7}, "on 60 of 60 clusters."),
        ({"a": 0.9, "b": 0.9}, "cannot be told apart"),
        ({"a": 0.9, "b": 0.9, "c": 0.5}, "but cannot be told from"),
        ({"a": 0.9, "b": 0.8, "c": 0.7}, "Better than random: a. Level with random: b. Worse than random: c."),
        ({"a": 0.7, "b": 0.8, "c": 0.9}, "Better than random: c. Level with random: b. Worse than random: a."),
    ],
)
def test_the_ranking(levels, words):
    assert words in said(on_ranking, kept(**levels))


def test_a_significant_gap_that_is_tiny_says_so():
    scores = kept(a=0.9, c=0.7)
    scores["b"] = {"topics_kept": replace(scores["a"]["topics_kept"], values=scores["a"]["topics_kept"].values - 0.001)}
    assert "The gaps at the top are small: a and b lie within 0.0010" in said(on_ranking, scores)
    assert "small" not in said(on_ranking, kept(a=0.9, c=0.7))


def test_one_system_is_never_the_best():
    text = said(on_ranking, kept(a=0.9))
    assert "a scores 0.9" in text
    assert not any(word in text for word in ("first", "best", "lowest"))


def test_the_ranking_follows_the_direction_of_the_chosen_metric():
    scores = scores_of({"a": {"topics_kept": 0.9, "kl": 0.5}, "b": {"topics_kept": 0.7, "kl": 0.2}})
    for rank_by, order in ("topics_kept", ["a", "b"]), ("kl", ["b", "a"]):
        first, second = on_ranking(*study(scores, rank_by))
        assert f"{order[0]} comes first" in first
        assert f"{order[1]} comes first" in second
        assert overview.wide(*study(scores, rank_by)).system.tolist() == order
    assert said(on_ranking, scores, rank_by="rouge2").startswith("This dataset has no scores by rouge2, so topics_kept")


def test_leaving_out_bad_clusters_does_not_take_the_headline():
    scores = kept(a=np.r_[[0.1] * 9, [0.9] * 51])
    scores["picky"] = {"topics_kept": scores["a"]["topics_kept"].where(np.arange(60) >= 9)}
    text = said(on_ranking, scores)
    assert "a and picky cannot be told apart" in text
    assert "use the 51 clusters that all the systems have, of 60. Clusters are missing from picky (9)." in text


def test_a_lead_that_a_few_clusters_decide_says_so():
    results, about = study(kept(a=0.9, b=0.7))
    assert "rests on" not in " ".join(on_ranking(results, about))
    pairs = results["comparisons"]
    pairs.loc[(pairs.system == "a") & (pairs.other == "b"), "decided_by"] = 3
    assert "The lead of a over b rests on only 3 clusters." in " ".join(on_ranking(results, about))


def two_families(clusters=60, **levels):
    """Systems named e... are extractive. Those whose first two letters agree have one method."""
    return scores_of(
        {
            system: {"topics_kept": level, "copy_rate": 0.99 if system.startswith("e") else 0.5}
            | dict.fromkeys(["kl", "kl_excess", "kl_equal_length"], 1 - level)
            for system, level in levels.items()
        },
        clusters,
    )


@pytest.mark.parametrize(
    ("levels", "verdict"),
    [
        ({"e1": 0.9, "e2": 0.9, "a": 0.7}, "yes."),
        ({"e1": 0.7, "e2": 0.7, "a": 0.9}, "no, the abstractive ones do."),
        ({"e1": 0.8, "e2": 0.8, "a": 0.8}, "no difference can be shown."),
        ({"e1": 0.95, "e2": 0.78, "a": 0.8}, "yes. That fails without e1."),
        ({"e1": 0.95, "e1b": 0.95, "e2": 0.78, "a": 0.8}, "yes. That fails without e1 and e1b."),
    ],
)
def test_the_families(levels, verdict):
    by_topics_kept, by_kl, *_ = on_families(*study(two_families(**levels)))
    assert by_topics_kept.startswith(f"By topics_kept, {verdict} Extractive less")
    assert by_kl.endswith(f"for length, {verdict}")


def test_the_families_never_differ_where_the_leaderboard_tells_none_of_their_systems_apart():
    scores = two_families(e=0.9, a=0.6)
    ties = study(scores)[0]["comparisons"].assign(verdict="tie")
    assert set(family_tests(scores, families(scores, ["e", "a"]), [], {"e": "e", "a": "a"}, ties).verdict) == {"tie"}
    assert "The abstractive side rests on a alone." in said(on_families, scores)


def test_too_few_scores_by_one_metric_leave_the_others_findings():
    scores = scores_of({"a": {"topics_kept": 0.9, "rouge2": 0.2}, "b": {"topics_kept": 0.7, "rouge2": 0.1}})
    for own in scores.values():
        own["rouge2"] = own["rouge2"].where(np.arange(60) < 5)
    first, second = on_ranking(*study(scores, "rouge2"))
    assert first.startswith("By rouge2, this study cannot say: every system has a score on 5 clusters")
    assert "a comes first" in second


def test_a_gap_that_only_one_control_for_length_shows_is_no_finding():
    scores = two_families(e=0.9, a=0.6)
    scores["a"]["kl_equal_length"] = scores["e"]["kl_equal_length"]
    gaps = study(scores)[0]["family_tests"].set_index("measure")
    assert gaps.low["gap"] < 0.3 < gaps.high["gap"]
    assert gaps.low["gap_topics_kept"] < 0.3 < gaps.high["gap_topics_kept"]
    assert "the two controls do not agree" in said(on_families, scores)
    assert "it needs a system that copies" in said(on_families, two_families(e=0.9))


@pytest.mark.parametrize(
    ("level", "verdict"),
    [(0.9, "Yes, and more closely"), (0.8, "Yes, not measurably"), (0.6, "Yes, but less"), (0.1, "That cannot be")],
)
def test_gold(level, verdict):
    assert said(on_gold, kept(gold=level)).startswith(verdict)


def test_slices():
    assert "no two systems are shown to change places" in said(on_slices, kept(a=0.95, b=0.85))
    crossing = kept(a=np.repeat([0.99, 0.85], 30), b=0.88)
    assert "a beats b overall, but loses to it in the group 'late'." in said(on_slices, crossing)
    means = study(crossing)[0]["slices"].set_index(["system", "group"])["mean"]
    assert [means["a", "early"], means["a", "late"]] == pytest.approx([0.99, 0.85], abs=0.005)


def test_the_lean():
    scores = scores_of({name: {"first_lean": lean} for name, lean in {"a": 0.3, "b": -0.2, "random": 0.005}.items()})
    first, later, neither, _ = on_lean({"lean": leans(scores)})
    assert first.startswith("Towards the first document: a +0.30")
    assert later.startswith("Towards the later ones: b -0.20")
    assert neither == "No lean can be shown for random."


def test_three_clusters_claim_nothing():
    texts = [
        said(on_ranking, kept(3, a=0.9, b=0.2)),
        said(on_families, two_families(3, e=0.9, a=0.2)),
        said(on_gold, kept(3, gold=0.9)),
        said(on_slices, kept(35, a=0.9, b=0.2)),
        " ".join(on_lean({"lean": leans(scores_of({"a": {"first_lean": 0.5}}, 3))})),
    ]
    for text in texts:
        assert "his study cannot say" in text
        assert text.count(".") == 1


def test_a_mean_over_other_clusters_than_its_row_says_how_many():
    scores = scores_of({"a": {"topics_kept": 0.9, "rouge2": 0.25}}, noise=0)
    scores["a"]["rouge2"] = scores["a"]["rouge2"].where(np.arange(60) < 2)
    cells, _ = leaderboard_table(*study(scores), "leaderboard")
    assert cells.loc[0, ["ROUGE-2", "n"]].tolist() == ["0.2500 (n = 2)", "60"]


def dataset(gain, text=0):
    """Its clusters differ far more than any `gain` does, so only a paired test can find one."""
    difficulty = np.random.default_rng(1).uniform(0.2, 0.8, 60)
    scores = scores_of({"a": {"topics_kept": difficulty + gain}})
    sweep = scores_of(
        {
            "a": {"K=5 alpha=0.1 js": difficulty - gain, "K=5 alpha=0.1 js_random": 0.1},
            "other_cluster": {"K=5 alpha=0.1 js": 0.9},
        }
    )
    documents = dict.fromkeys(IDS, frozenset([text]))
    return datasets.Results(documents, scores, sweep, relative.by_topics(sweep))


def compared(**named):
    differences = datasets.relative_differences(named)
    sections = across_datasets(differences, datasets.paired_tests(named), "topics_kept")
    return differences, [sentence for sentences in sections.values() for sentence in sentences[1:]]


@pytest.mark.parametrize(
    ("gain", "verdict"),
    [(0.02, "a is better on long than on short"), (-0.02, "a is better on short than"), (0, "a shows no difference")],
)
def test_datasets_with_the_same_clusters_are_compared_paired(gain, verdict):
    differences, (sentence,) = compared(long=dataset(gain), short=dataset(0))
    assert sentence.startswith(verdict)
    assert differences.paired.all()
    assert differences.difference[0] == pytest.approx(gain / 0.8, abs=0.001)
    assert differences.high[0] - differences.low[0] < 0.01


@pytest.mark.parametrize(
    ("gain", "verdict"),
    [(0.15, "a is closer to its sources on x"), (-0.15, "a is closer to its sources on y"), (0.02, "a shows no")],
)
def test_datasets_that_share_only_their_ids_are_not(gain, verdict):
    differences, (sentence,) = compared(x=dataset(gain), y=dataset(0, text=1))
    assert sentence.startswith(verdict)
    assert not differences.paired.any()


def test_ten_datasets_give_one_sentence_for_a_system():
    _, sentences = compared(**{f"d{number}": dataset(number / 50, text=number) for number in range(10)})
    assert len(sentences) == 1
    assert "on d9 than on d0" in sentences[0]


def test_unequal_budgets_are_said_first_and_each_is_set_against_its_own_random_sentences():
    scores = kept(a=0.7, b=0.9, c=0.7, short=0.6)
    budgets = {"a": 50, "short": 50, "b": 100, "c": 250, "random": 250}
    results, about = study(scores, budgets=budgets, baselines={"a": "short", "c": "random"}, rivals=["a", "b", "c"])
    warning, overall, at_50, at_100, at_250 = on_ranking(results, about)
    assert warning.startswith("The rows have budgets of 50, 100 and 250 words.")
    assert overall.startswith("By topics_kept, across unequal budgets, b comes first")
    assert at_50.endswith("Better than random: a.")
    assert "No row of random sentences has this budget" in at_100
    assert at_250.endswith("Worse than random: c.")


def opening(scores, **options):
    return headline(*study(scores, **options))


@pytest.mark.parametrize(
    ("levels", "sentence"),
    [
        ({"a": 0.9, "b": 0.7}, r"By Topics kept, a comes first with 0\.\d+, and beats every other system .*"),
        ({"a": 0.7, "b": 0.9}, r"By Topics kept, b comes first .*"),
        ({"a": 0.9, "b": 0.9, "c": 0.5}, r"By Topics kept, no system wins outright: [ab] .* but ties with [ab]\."),
        ({"a": 0.9}, r"By Topics kept, a scores 0\.\d+\."),
        ({"a": 0.9, "b": 0.8, "c": 0.7}, r"Against .*, a does better; b ties with them; c does worse\."),
        ({"a": 0.7, "b": 0.6}, r"Against .*, every system does worse\."),
        ({"a": 0.9, "gold": 0.7}, r"Gold, the reference summary, scores worse than random sentences\."),
        ({"a": 0.9, "gold": 0.9}, r"Gold, the reference summary, beats random sentences\."),
    ],
)
def test_the_pages_opening(levels, sentence):
    assert any(re.fullmatch(sentence, said) for said in opening(kept(**levels)))


def test_the_opening_counts_the_systems_that_it_has_no_room_to_name():
    first, against_random, _ = opening(kept(low=0.5, **{f"s{number}": 0.9 for number in range(6)}))
    assert first.endswith("but ties with 5 others.")
    assert against_random.endswith("6 systems do better; low does worse.")


def test_the_opening_says_when_even_its_leader_only_ties_with_random_sentences():
    first, against_random, _ = opening(kept(low=0.5, **{f"s{number}": 0.8 for number in range(4)}))
    leader = re.search(r"s\d", first)[0]
    assert "no system does measurably better" in against_random
    assert against_random.endswith(f"measurably better: {leader} and 3 others tie with them; low does worse.")


def test_the_opening_says_when_its_leader_aims_at_the_score():
    systems = {"a": "keeper, with its defaults", "b": "lexrank"}
    assert "a picks its sentences for their topics" in " ".join(opening(kept(a=0.9, b=0.7), systems=systems))
    assert "picks its sentences" not in " ".join(opening(kept(a=0.7, b=0.9), systems=systems))


def test_the_opening_says_when_another_metric_beats_its_leader():
    def by_kl(a, b):
        return " ".join(opening(scores_of({"a": {"topics_kept": 0.9, "kl": a}, "b": {"topics_kept": 0.7, "kl": b}})))

    assert "a loses to b by KL divergence." in by_kl(0.5, 0.2)
    assert "loses" not in by_kl(0.2, 0.5) + by_kl(0.2, 0.2)


def test_the_opening_keeps_to_five_sentences_and_puts_its_cautions_first():
    scores = kept(a=0.9, b=0.7, gold=0.6)
    scores["b"]["topics_kept"] = scores["b"]["topics_kept"].where(np.arange(60) >= 9)
    _, budgets, _, missing, limits = opening(scores, budgets={"a": 50, "b": 100})
    assert "different word budgets" in budgets
    assert missing == "Only the 51 clusters that every system covers are compared, of 60."
    assert "does not say whether a summary is true" in limits
    (sentence,) = opening(kept(3, a=0.9, b=0.2))
    assert sentence.startswith("This study cannot rank its systems: they share 3 clusters")


def test_each_metrics_board_has_its_own_order_ranks_and_ties():
    levels = {"a": (0.9, 0.5), "b": (0.7, 0.2), "random": (0.8, 0.2)}
    scores = scores_of({system: {"topics_kept": kept, "kl": kl} for system, (kept, kl) in levels.items()}, noise=0)
    boards = Boards.of(*study(scores), "all")
    columns = ["System", "Rank", "Against the top", "Against random"]
    assert boards.table("topics_kept").cells[columns].to_numpy().tolist() == [
        ["a", "1", "", "better"],
        ["random†", "2", "worse", ""],
        ["b", "3", "worse", "worse"],
    ]
    assert boards.table("kl").cells[columns].to_numpy().tolist() == [
        ["b", "1–2", "", "tie"],
        ["random†", "1–2", "tie", ""],
        ["a", "3", "worse", "worse"],
    ]
    assert [point["ties"] for point in boards.points("kl")] == [[1], [0], []]


def test_markdown_shows_a_name_as_it_is_and_an_option_as_code():
    assert _markdown_sentence("Add `metrics` for _x_ and a_b.") == r"Add `metrics` for \_x\_ and a_b."
