"""The command line and the Python API."""

import json
import os
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest
from studies import ROOT, write_jsonl

import topickeep
from topickeep.cli import main
from topickeep.cli.options import flags_as_pairs, settings
from topickeep.core.extras import explaining_missing

QUICK = {"counts": [2, 4], "seeds": 3, "sweep_seeds": 2}


def test_both_give_the_workflows_summaries_and_scores(finished, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(finished.folder)
    expected = finished.table("summaries.parquet").query("system == 'lexrank'")[["id", "summary"]]
    main(["summarize", "test.jsonl", "--words", "40"])
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == expected.to_dict("records")
    assert topickeep.summarize_corpus("test.jsonl", words=40).to_dict("records") == expected.to_dict("records")

    def values(table):
        return (
            table.query("system == 'theirs' and metric in ['kl', 'rouge2']").set_index(["metric", "id"]).value.to_dict()
        )

    wanted = values(finished.table("scores.parquet"))
    assert (
        values(topickeep.score("test.jsonl", "theirs.txt", "kl, rouge2", topics=QUICK, save_topic_model=tmp_path / "m"))
        == wanted
    )
    for model in tmp_path / "m", "results/news/topic_model":
        main(["score", "test.jsonl", "theirs.txt", "--topic-model", str(model), "-o", str(tmp_path / "s.parquet")])
        assert values(pd.read_parquet(tmp_path / "s.parquet")) == wanted


def test_every_shape_of_input_in_memory_scores_alike(clusters):
    records, texts = [asdict(cluster) for cluster in clusters[:6]], [cluster.documents[0] for cluster in clusters[:6]]
    by_id = {record["id"]: text for record, text in zip(records, texts, strict=True)}
    frame = pd.DataFrame({"id": list(by_id), "summary": texts})[::-1]
    expected = topickeep.score(records, texts, ["rouge1", "words"])
    assert len(expected) == 12
    for corpus, summaries in (pd.DataFrame(records), by_id), (iter(records), frame), (records, {"system": texts}):
        pd.testing.assert_frame_equal(topickeep.score(corpus, summaries, ["rouge1", "words"]), expected)
    both = topickeep.score([record["documents"] for record in records], {"a": texts, "gold": texts}, ["words"])
    assert both.system.unique().tolist() == ["a", "gold"]


def test_summarize_takes_one_text_and_a_methods_options():
    assert topickeep.summarize("Rain fell. Dams broke.", "lead", 2) == "Rain fell."
    with pytest.raises(topickeep.InputError, match="Did you mean 'diversity'"):
        topickeep.summarize(["Rain fell."], "mmr", diversty=1)


def test_aspects_and_earlier_documents_reach_the_guided_summarizer(language):
    facts = [
        "The old dam on the river broke after heavy rain.",
        "Rescuers pulled nine injured people from their homes.",
    ]
    assert topickeep.summarize(facts, "guided", 12, aspects=["Who was injured?"]) == facts[1]
    assert (
        topickeep.summarize(facts, "guided", 12, aspects=["Who was injured?"], earlier_documents=facts[1:]) == facts[0]
    )


def test_a_network_is_trained_on_the_way(clusters):
    records = [asdict(cluster) for cluster in clusters]
    table = topickeep.summarize_corpus(records[:2], "copy_transformer", 10, train=records, preset="tiny")
    assert table.summary.str.split().str.len().between(3, 10).tolist() == [True, True]


def test_options_are_read_as_in_a_study():
    flags = [
        "--search.beam",
        "8",
        "--max-overlap=0.3",
        "--threshold",
        "null",
        "--prompt",
        "{documents} in: brief",
        "--x",
        "[a, b]",
    ]
    expected = {
        "search": {"beam": 8},
        "max_overlap": 0.3,
        "threshold": None,
        "prompt": "{documents} in: brief",
        "x": ["a", "b"],
    }
    assert settings(flags_as_pairs(flags)) == expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("summarize tst.jsonl", "Did you mean 'test.jsonl'"),
        ("summarize test.jsonl --method lexrnk", "Did you mean 'lexrank'"),
        ("summarize test.jsonl --words 0", "words: Input should be greater than 0"),
        ("summarize test.jsonl -o test.jsonl", "would be overwritten"),
        ("summarize test.jsonl --method hi_map", "must be trained"),
        ("score test.jsonl theirs.txt --metrics rogue2", "Did you mean 'rouge2'"),
        ("score test.jsonl theirs.txt --topic-model store", "is not a saved topic model"),
        ("score test.jsonl mine.py --metrics words", "mine.py has .* summaries, but the dataset has 24 clusters"),
        ("run none.yaml", "no such study"),
        ("init", "is already there"),
    ],
)
def test_a_mistake_is_one_message(command, message, finished, monkeypatch):
    monkeypatch.chdir(finished.folder)
    with pytest.raises(SystemExit, match=f"^Error: [^\n]*{message}[^\n]*$"):
        main(command.split())


def test_a_missing_extra_names_its_command():
    with pytest.raises(topickeep.InputError, match="scripts/setup neural"), explaining_missing():
        raise ModuleNotFoundError(name="torch")


def test_help_loads_no_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "topickeep", "--help"], capture_output=True, text=True
    )
    assert "summarize" in done.stdout
    assert not re.search(r"\| +(numpy|pydantic|snakemake|yaml)$", done.stderr, re.MULTILINE)


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md"])
def test_the_commands_in_the_docs_work(page, tmp_path, clusters, language):
    write_jsonl(tmp_path / "corpus.jsonl", clusters)
    (tmp_path / "outputs.txt").write_text("".join(f"{cluster.documents[0]}\n" for cluster in clusters))
    for folder, text in ("articles", clusters[0].documents[0]), ("old_articles", clusters[0].documents[1]):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.txt").write_text(text)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    commands = [["bash", "-ec", "".join(blocks(page, "sh"))], [sys.executable, "-c", "".join(blocks(page, "python"))]]
    for snakefile in blocks(page, "snakemake"):
        (tmp_path / "Outer").write_text(snakefile)
        commands.append(["snakemake", "results/topics/news/summaries.parquet", "-s", "Outer", "--cores", "1"])
    for command in commands:
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def test_the_example_summarizer_in_the_docs_works(tmp_path, monkeypatch):
    (tmp_path / "longest.py").write_text(blocks("docs/extending.md", "python")[0])
    monkeypatch.syspath_prepend(tmp_path)
    assert topickeep.summarize("It fell. The dam broke.", "longest:Longest", 3) == "The dam broke."
