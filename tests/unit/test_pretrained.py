import json
import random
from collections import Counter
from types import SimpleNamespace

import pytest
import torch
import transformers
from tiny_models import model_class, save, tokenizer

from topickeep.config import load_study
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.neural.hub import Download
from topickeep.neural.pretrained import batches
from topickeep.neural.pretrained.engines import WithCTranslate2, WithTransformers
from topickeep.neural.pretrained.model_settings import _precision, settle
from topickeep.neural.pretrained.prompts import Prompter
from topickeep.neural.pretrained.sampling import Draw, Sampling
from topickeep.summarizers import Workload, run
from topickeep.summarizers.pretrained import Pretrained
from topickeep.summarizers.pretrained.generation import Loaded
from topickeep.workflow.estimates import Estimates
from topickeep.workflow.fanout import Fanout
from topickeep.workflow.model_size import millions_by_name, millions_in_folder

CLUSTERS = [Cluster("long", ["river " * 100, "ballot " * 100, "bank loan"]), Cluster("short", ["goal coach league"])]
BEAMS = {"num_beams": 3, "early_stopping": True, "min_length": 6, "no_repeat_ngram_size": 2, "length_penalty": 2.0}
MANY_ENDS = {"min_new_tokens": 4, "eos_token_id": [2, 7, 9, 11, 20]}
LLAMA3_ROTARY = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 16,
}


def prepared(system, folder):
    made = folder / "converted" if system.steps() else None
    for step in system.steps():
        step.train(Workload([], 0), made)
    return Workload(CLUSTERS, 6, model=made)


def summarize(model, folder, **options):
    system = Pretrained(model=model, min_tokens=8, **options)
    rows = list(run(system, prepared(system, folder)))
    return {row.id: row.summary for row in rows}, [(row.id, *item) for row in rows for item in row.measures.items()]


def writer_for(model, **options):
    system = Pretrained(model=model, **options)
    return Loaded(system, prepared(system, model.parent))


def written(writer, inputs, words):
    return writer.write([Cluster("c", documents) for documents in inputs], words)


def random_prompts(count):
    chance = random.Random(1)
    return [[chance.randrange(5, 30) for _ in range(chance.randrange(3, 16))] for _ in range(count)]


def generate_alone(network, prompt, **options):
    tokens = torch.tensor([prompt])
    if network.config.model_type == "led":
        options["global_attention_mask"] = (torch.arange(len(prompt)) == 0).long()[None]
    output = network.generate(tokens, max_new_tokens=10, **options)[0].tolist()
    return output[1 if network.config.is_encoder_decoder else len(prompt) :]


@pytest.mark.parametrize(
    ("family", "generation", "changes", "engine"),
    [
        ("bart", {"forced_bos_token_id": 0, "min_length": 5, "no_repeat_ngram_size": 3}, {}, WithCTranslate2),
        ("pegasus", MANY_ENDS, {}, WithCTranslate2),
        ("t5", {"no_repeat_ngram_size": 2}, {}, WithCTranslate2),
        ("llama", MANY_ENDS, {"rope_parameters": LLAMA3_ROTARY}, WithCTranslate2),
        ("mistral", {}, {}, WithCTranslate2),
        ("qwen2", {}, {}, WithCTranslate2),
        ("qwen3", {"do_sample": True, "top_k": 20, "temperature": 0.6}, {}, WithCTranslate2),
        ("bart", BEAMS, {}, WithTransformers),
        ("bart", {"repetition_penalty": 1.5}, {}, WithTransformers),
        ("pegasus", {"num_beams": 3, "length_penalty": 0.8}, {}, WithTransformers),
        ("t5", BEAMS, {}, WithTransformers),
        ("t5", {"suppress_tokens": list(range(5, 30)), "encoder_no_repeat_ngram_size": 1}, {}, WithTransformers),
        ("led", BEAMS, {}, WithTransformers),
        ("llama", {"repetition_penalty": 1.5}, {}, WithTransformers),
        ("llama", {"no_repeat_ngram_size": 1}, {}, WithTransformers),
        ("llama", {}, {"head_dim": 4}, WithTransformers),
        ("mistral", {}, {"sliding_window": 4}, WithTransformers),
        ("gemma3", {}, {}, WithTransformers),
        ("mistral3", {}, {}, WithTransformers),
    ],
)
def test_a_batch_gets_what_generate_gives_each_prompt_alone(family, generation, changes, engine, tmp_path):
    model = save(family, tmp_path, generation=generation, **changes)
    writer = writer_for(model)
    assert type(writer.batcher.engine) is engine
    assert (tmp_path / "converted").exists() == (engine is WithCTranslate2)

    network = model_class(family).from_pretrained(model)
    prompts = random_prompts(5)
    expected = [generate_alone(network, prompt, do_sample=False) for prompt in prompts]
    assert list(writer.batcher.generate(prompts, 10)) == expected


@pytest.mark.parametrize("family", ["llama", "gemma3", "mistral3"])
def test_a_causal_model_leaves_room_for_its_answer_wherever_its_limit_is_written(family, tmp_path):
    prompter = Prompter.for_model(settle(save(family, tmp_path)), "{documents} dam", None, output_tokens=14)
    assert prompter.room() == 64 - 14 - len(["<s>", "user", "dam", "<s>"])


@pytest.mark.parametrize("family", ["bart", "llama"])
def test_both_engines_write_the_same_and_record_what_they_read(family, tmp_path):
    model = save(family, tmp_path)
    summaries, kept = summarize(model, tmp_path)
    assert (summaries, kept) == summarize(model, tmp_path, engine="transformers")
    assert any(summaries.values())
    assert kept[0][:2] == ("long", "input_kept")
    assert 0.1 < kept[0][2] < 0.25 < kept[1][2] == 1


@pytest.mark.parametrize("options", [{"beam": 1}, {"engine": "ctranslate2"}, {"precision": "int8"}])
def test_a_model_with_beams_gets_ctranslate2_only_by_the_users_choice(options, tmp_path, caplog):
    writer = writer_for(save("bart", tmp_path, generation=BEAMS), **options)
    assert type(writer.batcher.engine) is WithCTranslate2
    assert len(list(written(writer, [["river"], ["goal"]], 6))) == 2
    assert ("int8 can make a model invent" in caplog.text) == ("precision" in options)


def test_options_that_rule_ctranslate2_out_need_no_conversion_and_options_that_clash_are_refused(tmp_path):
    assert Pretrained(model=tmp_path, beam=2).steps() == Pretrained(model=tmp_path, temperature=1).steps() == []
    for clash in {"beam": 2}, {"precision": "int8"}, {"engine": "ctranslate2"}:
        with pytest.raises(ValueError, match="temperature"):
            Pretrained(model=tmp_path, temperature=1, **clash)
    with pytest.raises(InputError, match="CTranslate2 cannot run this model"):
        writer_for(save("led", tmp_path), precision="int8")


def test_the_settings_for_summarization_apply_to_summaries_alone(tmp_path):
    for_task = {"summarization": BEAMS | {"prefix": "dam ", "max_length": 200}}
    model = save("t5", tmp_path, task_specific_params=for_task)
    writer = writer_for(model)
    assert writer.template == "dam {documents}"
    network = model_class("t5").from_pretrained(model)
    prompts = random_prompts(3)
    assert list(writer.batcher.generate(prompts, 10)) == [generate_alone(network, each, **BEAMS) for each in prompts]
    assert settle(model).beams == 1


@pytest.mark.parametrize("engine", ["auto", "transformers"])
def test_a_budget_beyond_the_decoders_positions_gets_what_fits(engine, tmp_path):
    writer = writer_for(save("bart", tmp_path), engine=engine, min_tokens=500)
    (summary,) = written(writer, [["river dam"]], words=500)
    assert 0 < writer.count(summary.summary) <= 32


def test_documents_fit_whole_exactly_when_they_fit_the_room(tmp_path):
    writer = writer_for(save("led", tmp_path))
    assert writer.room(words=6) == 32 - 2  # a separator and the end mark
    assert writer.count("river dam") == 2
    inputs = [["river " * 30], ["river " * 20, "dam " * 10]]
    assert [summary.measures["input_kept"] for summary in written(writer, inputs, 6)] == [1, 29 / 30]


def test_a_long_cluster_is_read_whole_by_merging_and_in_part_by_selecting(tmp_path):
    system = Pretrained(model=save("bart", tmp_path), engine="transformers", min_tokens=4)
    work = Workload([Cluster("c", ["River dam bank. " * 12, "Goal coach league. Ballot loan. " * 6])], 6)
    shares_read = {}
    for long_input in "share", "select", "merge":
        (row,) = run(Pretrained(**dict(system) | {"long_input": long_input}), work)
        shares_read[long_input] = row.measures["input_kept"]
    assert shares_read["select"] < shares_read["share"] < shares_read["merge"] == 1


def test_a_card_on_which_ctranslate2_fails_gets_transformers_unless_the_user_insists(tmp_path, monkeypatch):
    monkeypatch.setattr("topickeep.summarizers.pretrained.generation.ctranslate2_fault", lambda _: "No cuBLAS.")
    model = save("llama", tmp_path)
    work = prepared(Pretrained(model=model), tmp_path)
    assert type(Loaded(Pretrained(model=model), work).batcher.engine) is WithTransformers
    with pytest.raises(InputError, match="No cuBLAS"):
        Loaded(Pretrained(model=model, engine="ctranslate2"), work)


def test_no_chat_template_can_tell_the_date_even_one_that_is_kept_for_the_processor(tmp_path):
    model = save("mistral3", tmp_path)
    (model / "chat_template.jinja").unlink()
    template = "{% macro day() %}{{ strftime_now('%Y-%m-%d') }}{% endmacro %}{{ 'dam' if day() == '2024-07-26' }}"
    (model / "chat_template.json").write_text(json.dumps({"chat_template": template}))
    settings = settle(model)
    assert settings.tokenizer.decode(Prompter.for_model(settings, "{documents}", None, 8).encode([])) == "dam"


def test_batches_hold_prompts_of_like_length_and_follow_the_free_memory(tmp_path):
    batcher = writer_for(save("llama", tmp_path), engine="transformers").batcher
    lengths = [10, 50, 12, 48, 49, 11]
    assert batcher.plan(lengths, longest=8) == [[1, 4, 3], [2, 5, 0]]
    batcher.free_bytes = 2.5 * batches.bytes_for(batcher.engine, 50, 8)
    assert batcher.plan(lengths, longest=8) == [[1, 4], [3], [2, 5, 0]]
    batcher.free_bytes = 0
    assert len(batcher.plan(lengths, longest=8)) == 6


def test_a_summary_comes_before_later_batches_run_and_a_batch_that_is_too_large_is_divided(tmp_path, monkeypatch):
    writer = writer_for(save("bart", tmp_path), engine="transformers")
    inputs = [["river"], ["goal " * 20], ["dam"], ["bank"]]
    expected = list(written(writer, inputs, 4))
    sizes = []
    generate = writer.batcher.engine.model.generate

    def on_a_small_card(input_ids, **options):
        sizes.append(len(input_ids))
        if len(input_ids) > 1:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return generate(input_ids, **options)

    monkeypatch.setattr(writer.batcher.engine.model, "generate", on_a_small_card)
    summaries = written(writer, inputs, 4)
    assert (next(summaries), sizes) == (expected[0], [3, 1, 1, 1])
    assert list(summaries) == expected[1:]


@pytest.mark.parametrize(
    ("loader", "engine"), [("torch.nn.Module.to", "transformers"), ("ctranslate2.Translator", "auto")]
)
def test_a_model_that_does_not_fit_is_a_clear_error(loader, engine, tmp_path, monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("CUDA failed with error out of memory")

    model = save("bart", tmp_path)
    monkeypatch.setattr(loader, fail)
    with pytest.raises(InputError, match=r"does not fit in memory in float32\. Use a smaller .* float16 or int8"):
        writer_for(model, engine=engine)


@pytest.mark.parametrize("family", ["t5", "llama"])
def test_a_sample_depends_on_the_seed_and_the_cluster_but_not_on_the_batch(family, tmp_path):
    model = save(family, tmp_path, generation=BEAMS if family == "t5" else {})
    prompts = random_prompts(4)
    first, second = (writer_for(model, temperature=3, seed=seed).batcher for seed in (1, 2))
    together = list(first.generate(prompts, 10))
    assert together == [output for prompt in prompts for output in first.generate([prompt], 10)]
    assert all(ours != theirs for ours, theirs in zip(together, second.generate(prompts, 10), strict=True))


def test_draws_follow_the_tempered_and_cut_distribution():
    draw = Draw(Sampling(temperature=0.5, seed=0, cuts={"top_k": 3}), [[number] for number in range(4000)], "cpu")
    scores = torch.tensor([4.0, 3, 2, 1]).log().expand(4000, 4)
    counts = Counter(draw(None, scores).argmax(-1).tolist())
    assert [counts[token] / 4000 for token in range(4)] == pytest.approx([16 / 29, 9 / 29, 4 / 29, 0], abs=0.025)


@pytest.mark.parametrize(
    ("name", "millions"),
    [
        ("meta-llama/Llama-3.1-8B-Instruct", 8000),
        ("Qwen/Qwen3-30B-A3B", 30_000),
        ("Qwen/Qwen2.5-0.5B", 500),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", 135),
        ("mistralai/Mixtral-8x7B-v0.1", 56_000),
        ("google/flan-t5-xl", 3000),
        ("lab-70b/model-4bit", 1000),
    ],
)
def test_a_name_suggests_a_size(name, millions):
    assert millions_by_name(name) == millions


def test_memory_requests_follow_the_name_until_the_weights_are_there(tmp_path):
    model = save("llama", tmp_path)
    millions = transformers.AutoModelForCausalLM.from_pretrained(model).num_parameters() / 1e6
    assert millions_in_folder(model) == millions

    (tmp_path / "corpus.jsonl").write_text('{"id": "a", "documents": ["Rain fell."]}')
    models = {"own": str(model), "named": "lab/model-7b"}
    systems = {label: {"method": "pretrained", "model": name} for label, name in models.items()}
    settings = {"datasets": {"news": {"test": str(tmp_path / "corpus.jsonl")}}, "systems": systems}
    link = tmp_path / "link"
    estimates = Estimates(Fanout(load_study(settings, "study.yaml")), step_output=lambda step_id: str(link))

    def beyond_own():
        summarizing = estimates.summarizing("news", "named").mem_mb - estimates.summarizing("news", "own").mem_mb
        return summarizing, estimates.step("news.named.2").mem_mb - estimates.step("news.own.1").mem_mb

    assert all(3 * 7000 < megabytes < 6 * 7000 for megabytes in beyond_own())
    link.symlink_to(model / "config.json")
    assert beyond_own() == (0, 0)


def test_a_local_judges_memory_request_follows_its_model(tmp_path):
    (tmp_path / "corpus.jsonl").write_text('{"id": "a", "documents": ["Rain fell."]}')
    (tmp_path / "config.json").write_text('{"dtype": "float32"}')
    (tmp_path / "pytorch_model.bin").write_bytes(bytes(4_000_000))  # a million parameters

    def request(**options):
        datasets = {"news": {"test": str(tmp_path / "corpus.jsonl")}}
        study = load_study({"datasets": datasets, "metrics": ["judge"], "judge": options}, "study.yaml")
        return Estimates(Fanout(study)).scoring("news", "judge").mem_mb

    assert request(model="lab/model-14b") - request(model=str(tmp_path)) == pytest.approx(4 * (14_000 - 1))
    assert request(model="lab/model-14b", url="http://localhost:1/v1") < 2000


def test_a_long_input_is_shared_among_documents_and_primera_gets_its_separators(tmp_path):
    words = tokenizer("led")
    tokens, kept = Prompter(words, "{documents}", 12, chat=False)(CLUSTERS[0].documents)
    assert words.decode(tokens) == "river river river <doc-sep> ballot ballot ballot <doc-sep> bank loan <doc-sep> </s>"
    assert kept == 8 / 202
    model = save("led", tmp_path)
    inputs = WithTransformers(model, settle(model)).inputs([tokens])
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
