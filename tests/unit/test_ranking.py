from dataclasses import replace

import numpy as np
import pytest

from topickeep.analysis.ranking import compare, rank, shared
from topickeep.analysis.stats import FEWEST_CLUSTERS
from topickeep.core.records import Measure
from topickeep.io.scores import Score

IDS = [f"c{number}" for number in range(200)]
LOWER, HIGHER, NEITHER = (Measure("", direction) for direction in (False, True, None))


def score(level, seed=0, ids=IDS, noise=0.1, measure=LOWER):
    return Score(ids, level + noise * np.random.default_rng(seed).normal(size=(len(ids), 3)), measure=measure)


def column(values, measure=LOWER):
    return Score(IDS[: len(values)], np.array(values, float)[:, None], measure=measure)


def ranked(**systems):
    board, pairs = rank({system: {"kl": own} for system, own in systems.items()})
    return board.set_index("system"), pairs.set_index(["system", "other"])


def test_ties_share_a_range_of_ranks_and_each_metric_has_its_direction():
    levels = {"best": 0.1, "twin": 0.3, "other twin": 0.3, "worst": 0.5}
    measures = {"kl": LOWER, "rouge2": HIGHER, "words": NEITHER}
    board, pairs = rank(
        {
            name: {metric: score(level, n, measure=measure) for metric, measure in measures.items()}
            for n, (name, level) in enumerate(levels.items())
        }
    )
    ranks = board.set_index(["metric", "system"])[["rank_from", "rank_to"]].sort_index(level=0, sort_remaining=False)
    assert ranks.loc["kl"].to_numpy().tolist() == [[1, 1], [2, 3], [2, 3], [4, 4]]
    assert ranks.loc["rouge2"].to_numpy().tolist() == [[4, 4], [2, 3], [2, 3], [1, 1]]
    assert ranks.loc["words"].isna().all(axis=None)
    assert pairs.query("metric == 'kl'").verdict.tolist().count("tie") == 1


def test_scores_with_different_signatures_are_not_ranked_together():
    odd = Score(IDS, score(0.9).values, "fewer references", HIGHER)
    board, pairs = rank(
        {
            "gold": {"rouge2": odd},
            "a": {"rouge2": score(0.1, measure=HIGHER)},
            "b": {"rouge2": score(0.2, measure=HIGHER)},
        }
    )
    assert pairs[["system", "other"]].to_numpy().tolist() == [["b", "a"]]
    assert board.rank_to.tolist() == pytest.approx([np.nan, 2, 1], nan_ok=True)


def test_a_copy_without_its_worst_clusters_gains_nothing():
    full = column(np.random.default_rng(0).lognormal(size=100))
    picky = full.where(full.values[:, 0] < np.sort(full.values[:, 0])[-9])
    board, pairs = ranked(full=full, picky=picky, third=replace(full, values=2 * full.values))

    same = ["mean", "low", "high", "median", "n", "rank_from", "rank_to"]
    assert board.loc["full", same].tolist() == board.loc["picky", same].tolist()
    assert board.n.tolist() == pairs.n.tolist() == [91, 91, 91]
    assert board.own_n.tolist() == [100, 91, 100]
    assert board.own_mean["full"] == pytest.approx(full.values.mean())
    assert pairs.loc[("full", "picky"), ["difference", "p", "win_rate", "verdict"]].tolist() == [0, 1, 0.5, "tie"]


def test_gold_is_measured_on_its_part_of_the_shared_clusters_and_shrinks_nobody():
    systems = {"gold": score(0.1, ids=IDS[:50]), "a": score(0.5, 1, ids=IDS[20:]), "b": score(0.9, 2)}
    assert {name: own.ids for name, own in shared(systems).items()} == {
        "gold": IDS[20:50],
        "a": IDS[20:],
        "b": IDS[20:],
    }
    board, pairs = ranked(**systems)
    assert pairs.n.to_dict() == {("gold", "a"): 30, ("gold", "b"): 30, ("a", "b"): 180}
    assert board.rank_from.tolist() == board.rank_to.tolist() == [1, 2, 3]


def test_another_signature_shrinks_nobody():
    systems = {"a": score(0.1), "odd": replace(score(0.2, ids=IDS[:5]), signature="odd")}
    assert {name: len(own.ids) for name, own in shared(systems).items()} == {"a": 200, "odd": 5}


def test_without_a_shared_cluster_there_is_no_mean_rank_or_test():
    board, pairs = ranked(a=score(0.1, ids=IDS[:100]), b=score(0.9, ids=IDS[100:]))
    assert pairs.empty
    assert board[["mean", "median", "rank_from", "rank_to"]].isna().all(axis=None)
    assert board.n.tolist() == [0, 0]
    assert board.own_mean.tolist() == pytest.approx([0.1, 0.9], abs=0.02)


def test_gold_outside_the_shared_clusters_takes_no_rank():
    board, _ = ranked(gold=score(0.1, ids=IDS[:9]), a=score(0.5, ids=IDS[9:]), b=score(0.9, 1))
    assert board.rank_to.tolist() == pytest.approx([np.nan, 1, 2], nan_ok=True)


@pytest.mark.parametrize(("measure", "sign"), [(LOWER, -1), (HIGHER, 1)])
def test_medians_and_wins_by_hand(measure, sign):
    gains = np.array([9, 3, 2, 2, 2, 1, 0, 0, -1, -4])
    board, pairs = ranked(weak=column([10] * 10, measure), strong=column(10 + sign * gains, measure))
    row = pairs.loc["strong", "weak"]
    assert row[["difference", "median_difference"]].tolist() == pytest.approx([sign * 1.4, sign * 1.5])
    assert row[["wins", "losses", "win_rate"]].tolist() == [6, 2, 0.7]
    assert board["median"].tolist() == [10, 10 + sign * 1.5]


@pytest.mark.parametrize(
    ("clusters", "verdict", "ranks"),
    [(1, "too few", [1, 2]), (FEWEST_CLUSTERS - 1, "too few", [1, 2]), (FEWEST_CLUSTERS, "better", [1, 1])],
)
def test_too_few_clusters_give_no_verdict(clusters, verdict, ranks):
    board, pairs = ranked(a=score(0.1, ids=IDS[:clusters]), b=score(9, 1, ids=IDS[:clusters]))
    assert pairs.verdict.tolist() == [verdict]
    assert pairs.p.isna().all() == (verdict == "too few")
    assert board.loc["a", ["rank_from", "rank_to"]].tolist() == ranks


@pytest.mark.parametrize("clusters", [50, 200])
def test_two_seeds_that_scale_a_divergence_still_set_an_unrelated_summary_apart(clusters):
    rng = np.random.default_rng(0)

    def divergences(level, spread):
        hidden = spread * (rng.normal(size=(clusters, 1)) + 0.5 * rng.normal(size=(clusters, 2)))
        return Score(IDS[:clusters], level * np.exp(hidden) * [0.8, 1.2], measure=LOWER)

    systems = {f"system {number}": divergences(0.03, 1) for number in range(8)}
    board, _ = ranked(**systems, other_cluster=divergences(3.3, 0.4))
    assert board.rank_from["other_cluster"] == 9


def only_pair(gains):
    (row,) = compare("score", {"a": column(gains), "b": column(np.zeros(len(gains)))}, higher_is_better=True)
    return row


def test_a_broad_win_rests_on_no_handful_even_when_it_is_narrow():
    noise = np.random.default_rng(0).normal(size=200)
    row = only_pair(0.16 + (noise - noise.mean()) / noise.std())
    assert 0.01 < row["p"] < 0.05
    assert np.isnan(row["decided_by"])


def test_a_win_rests_on_the_clusters_without_which_the_means_change_places():
    row = only_pair([0.01] * 91 + [-0.15] * 8 + [2])  # The total is 1.71, and -0.29 without the last.
    assert (row["verdict"], row["decided_by"]) == ("better", 1)


def test_a_win_rests_on_the_clusters_that_hold_most_of_it_and_all_of_the_evidence():
    row = only_pair([0] * 94 + [1] * 6)  # Without four, a third of the lead is left, in two clusters.
    assert (row["verdict"], row["decided_by"]) == ("better", 4)


def test_one_huge_cluster_does_not_decide_a_win_that_the_others_show():
    row = only_pair([*np.linspace(0.1, 0.2, 99), 100])
    assert row["verdict"] == "better"
    assert np.isnan(row["decided_by"])


@pytest.mark.parametrize("draw", range(10))
def test_with_two_seeds_an_unrelated_summary_never_ties_with_a_close_one(draw):
    """The seeds scale the divergences differently, and one of them misplaces a tenth of the unrelated summaries."""
    rng = np.random.default_rng(draw)
    ids = [str(number) for number in range(48)]
    unrelated = rng.gamma(5, 0.45, (48, 1)) * [0.9, 1.1] + rng.gamma(1, 0.2, (48, 2))
    unrelated[:5, 0] = 0.01
    systems = {"lead": Score(ids, rng.gamma(1, 0.04, (48, 2))), "other_cluster": Score(ids, unrelated)}
    (pair,) = compare("kl", systems, higher_is_better=False)
    assert pair["p"] < 1e-4
