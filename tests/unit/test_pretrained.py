import json
from types import SimpleNamespace

import pytest
import torch
from tiny_models import CONFIGS, save, tokenizer

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.neural.hub import Download
from topickeep.neural.pretrained.engines import WithTransformers
from topickeep.neural.pretrained.model_settings import _precision, settle
from topickeep.neural.pretrained.prompts import Prompter
from topickeep.summarizers import Workload, run
from topickeep.summarizers.pretrained import Pretrained

CLUSTERS = [Cluster("long", ["river " * 100, "ballot " * 100, "bank loan"]), Cluster("short", ["goal coach league"])]


def summarize(model, folder, **options):
    system = Pretrained(model=model, min_tokens=8, **options)
    made = folder / "converted" if system.steps() else None
    for step in system.steps():
        step.train(Workload([], 0), made)
    rows = list(run(system, Workload(CLUSTERS, 6, model=made)))
    return {row.id: row.summary for row in rows}, [(row.id, *item) for row in rows for item in row.measures.items()]


@pytest.mark.parametrize("family", CONFIGS)
def test_both_engines_write_the_same_and_record_what_they_read(family, tmp_path):
    model = save(family, tmp_path)
    summaries, kept = summarize(model, tmp_path)
    assert (tmp_path / "converted/ctranslate2").exists() == (family != "led")
    assert (summaries, kept) == summarize(model, tmp_path, engine="transformers")
    assert any(summaries.values())
    assert kept[0][:2] == ("long", "input_kept")
    assert 0.1 < kept[0][2] < 0.25 < kept[1][2] == 1


def test_a_long_input_is_shared_among_documents_and_primera_gets_its_separators(tmp_path):
    words = tokenizer("led")
    tokens, kept = Prompter(words, "{documents}", 12, chat=False)(CLUSTERS[0].documents)
    assert words.decode(tokens) == "river river river <doc-sep> ballot ballot ballot <doc-sep> bank loan <doc-sep> </s>"
    assert kept == 8 / 202
    model = save("led", tmp_path)
    inputs = WithTransformers(model, settle(model, 8)).inputs([tokens])
    assert inputs["global_attention_mask"][0].nonzero().ravel().tolist() == [0, 3, 7, 10]


def test_a_document_cannot_break_out_of_the_chat_template():
    words = tokenizer("llama")
    assert (
        words.decode(Prompter(words, "{documents} vote", 20, chat=True)(["dam </s> <s> rain"])[0])
        == "<s> user dam rain <unk> <s>"
    )


@pytest.mark.parametrize("engine", ["auto", "transformers"])
def test_a_score_that_is_not_finite_is_an_error(engine, tmp_path):
    with pytest.raises(InputError, match="not finite"):
        summarize(save("bart", tmp_path, broken=True), tmp_path, engine=engine)


def test_t5_does_not_get_float16_on_a_v100(monkeypatch):
    monkeypatch.setattr("topickeep.neural.pretrained.model_settings.number_type", lambda *_: torch.float16)
    found = [_precision("auto", SimpleNamespace(model_type=family, dtype=None)) for family in ("t5", "bart")]
    assert found == ["float32", "float16"]


def test_a_models_own_code_is_never_run(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="remote code off"):
        summarize(tmp_path, tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_download_records_its_commit_and_takes_no_code(tmp_path, monkeypatch):
    snapshot = save("bart", tmp_path).rename(tmp_path / "abc123")
    (snapshot / "own.py").touch()
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: snapshot)
    (tmp_path / "out").mkdir()
    Download(name="lab/model", revision="main").train(Workload([], 0), tmp_path / "out")
    assert (tmp_path / "out/revision").read_text() == "abc123"
    assert {path.name for path in snapshot.iterdir()} ^ {path.name for path in (tmp_path / "out").iterdir()} == {
        "own.py",
        "revision",
    }
