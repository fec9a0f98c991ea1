import pytest

TABLES = [
    f"results/news/{name}"
    for name in ["leaderboard.csv", "comparisons.csv", "scores.parquet", "runs.csv", "options.csv"]
]


def test_a_sweep_gives_rows_pools_its_seeds_and_makes_only_what_is_new(project):
    before = project.table("leaderboard.csv").set_index(["system", "metric"])["mean"]
    project.add_system("lexrank", {"sweep": {"words": [20, 40]}})
    project.add_system("random", {"sweep": {"seed": [0, 1]}})
    titles = project.run("results/news/findings.md", "results/news/summaries.parquet", *TABLES).titles

    # The store has the budget of 40 and the seed 0 from before, under other labels.
    board = project.table("leaderboard.csv").set_index(["system", "metric"])["mean"]
    assert {title.split()[2] for title in titles if title.startswith(("summarize", "kl "))} == {
        "lexrank_words-20",
        "random_seed-1",
    }
    assert not any(title.startswith(("lda", "kept_model")) for title in titles)
    assert board["lexrank_words-40", "kl"] == before["lexrank", "kl"]
    assert board["lexrank_words-20", "words"] <= 20 < board["lexrank_words-40", "words"]

    run_means = project.table("scores.parquet").query("metric == 'kl'").groupby("system").value.mean()
    runs = project.table("runs.csv").query("metric == 'kl'").set_index("run")["mean"]
    assert runs.to_dict() == pytest.approx(run_means[["random_seed-0", "random_seed-1"]].to_dict())
    assert board["random", "kl"] == pytest.approx(runs.mean())
    assert set(runs.index) <= set(project.table("summaries.parquet").system)
    assert set(runs.index).isdisjoint(project.table("comparisons.csv").system)
    assert project.table("options.csv").to_numpy().tolist() == [
        ["lexrank_words-20", "lexrank_words-20", "words", 20],
        ["lexrank_words-40", "lexrank_words-40", "words", 40],
        ["random", "random_seed-0", "seed", 0],
        ["random", "random_seed-1", "seed", 1],
    ]
    assert b"The rows have budgets of 20 and 40 words." in project.results()["findings.md"]
    assert b"| Topics kept | Median | Budget | Runs | KL |" in project.results()["findings.md"]
