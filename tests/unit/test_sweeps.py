import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from topickeep.config import LABEL, load_study
from topickeep.config.sweeps import expand
from topickeep.core.errors import InputError
from topickeep.summarizers import Summarizer
from topickeep.workflow.description import describe
from topickeep.workflow.fanout import Fanout

SERVER = "method: endpoint, url: 'http://localhost:8000/v1', model: m"


class Wordy(Summarizer):
    words: str = "own"
    temperature: float = 0
    seed: int = 0


def fanout_of(systems):
    systems = yaml.safe_load(f"{{{systems}}}")
    settings = {"datasets": {"news": {"format": "multi_news", "words": 200}}, "systems": systems}
    return Fanout(load_study(settings, "study.yaml"))


def labels_of(systems):
    return fanout_of(systems).rival_runs("news")


def test_a_sweep_is_the_product_of_its_lists_and_each_row_has_its_own_options():
    fanout = fanout_of("mmr: {sweep: {diversity: [0.2, 1], words: [50, 100]}}, lexrank: {words: 80}, textrank: ")
    systems = fanout.systems("news")
    settings = {row: (dict(systems[row]).get("diversity"), fanout.words("news", row)) for row in fanout.rivals("news")}
    assert settings == {
        "mmr_diversity-0.2_words-50": (0.2, 50),
        "mmr_diversity-0.2_words-100": (0.2, 100),
        "mmr_diversity-1_words-50": (1, 50),
        "mmr_diversity-1_words-100": (1, 100),
        "lexrank": (None, 80),
        "textrank": (None, 200),
    }


@pytest.mark.parametrize(
    ("sweep", "names"),
    [
        ("prompt: ['Sum up {documents}', 'List {documents}']", ["prompt-1", "prompt-2"]),
        ("prompt: {short: 'Sum up {documents}', bullets: 'List {documents}'}", ["prompt-short", "prompt-bullets"]),
        ("model: [org/small, org/big-1.5B]", ["model-small", "model-big-1.5B"]),
        ("model: [a/final, b/Final, c/best]", ["model-1", "model-2", "model-best"]),
        ("input_tokens: [null, 512]", ["input_tokens-none", "input_tokens-512"]),
    ],
)
def test_how_values_are_named(sweep, names):
    model = "" if sweep.startswith("model") else "model: m, "
    labels = labels_of(f"a: {{method: endpoint, url: 'http://localhost/v1', {model}sweep: {{{sweep}}}}}")
    assert labels == [f"a_{name}" for name in names]


def test_keys_shrink_to_initials_where_a_label_would_be_too_long():
    sweep = "{length_penalty: [0.9], coverage_penalty: [5], block_ngrams: [3]}"
    assert labels_of(f"copy_transformer: {{sweep: {sweep}}}") == ["copy_transformer_lp-0.9_cp-5_bn-3"]


@given(
    st.lists(
        st.text(min_size=1).filter(lambda text: not text.strip("/").rpartition("/")[2].isdigit()),
        min_size=1,
        max_size=4,
        unique=True,
    )
)
def test_any_texts_get_labels_that_are_safe_and_unique(texts):
    labels = [variant.label for variant in expand("a", Wordy, {}, {"words": texts}, pool=[])]
    assert all(LABEL.fullmatch(label) for label in labels)
    assert len({label.casefold() for label in labels}) == len(texts)


@pytest.mark.parametrize("sweep", ["beam: [1, 4]", "search.beam: [1, 4]", "search: {beam: [1, 4]}"])
def test_a_sweep_of_the_search_trains_once(sweep):
    fanout = fanout_of(f"hi_map: {{search: {{block_ngrams: 2}}, sweep: {{{sweep}}}}}")
    searches = {row: fanout.systems("news")[row].search for row in fanout.rivals("news")}
    assert {row: (search.beam, search.block_ngrams) for row, search in searches.items()} == {
        "hi_map_beam-1": (1, 2),
        "hi_map_beam-4": (4, 2),
    }
    assert len(fanout.steps) == 1


def test_each_seed_trains_once_and_its_runs_share_a_row():
    fanout = fanout_of("hi_map: {sweep: {seed: [1, 2, 3], beam: [1, 4]}}")
    assert sorted(use.step.schedule.seed for use in fanout.steps.values()) == [1, 2, 3]
    assert fanout.rivals("news") == ["hi_map_beam-1", "hi_map_beam-4"]
    assert fanout.rows("news")["hi_map_beam-4"] == {seed: f"hi_map_beam-4_seed-{seed}" for seed in "123"}


def test_a_selectors_seed_makes_runs_of_a_model_that_does_not_sample():
    options = f"{SERVER}, input_tokens: 99, long_input: select, selector: {{method: random}}"
    fanout = fanout_of(f"a: {{{options}, sweep: {{selector.seed: [1, 2]}}}}")
    assert [fanout.systems("news")[run].selector.seed for run in fanout.rows("news")["a"].values()] == [1, 2]


def test_rows_share_a_download_and_a_conversion():
    four = fanout_of("a: {method: pretrained, model: org/m, sweep: {beam: [1, 4], words: [50, 100]}}")
    assert [use.step.rule for use in four.steps.values()] == ["fetch_model", "convert"]


def test_a_row_that_does_not_sample_gets_one_run():
    rows = fanout_of(f"a: {{{SERVER}, sweep: {{temperature: [0, 0.7], seed: [1, 2]}}}}").rows("news")
    assert (list(rows["a_temperature-0"]), list(rows["a_temperature-0.7"])) == (["1"], ["1", "2"])


def test_other_options_can_be_pooled_as_seeds_are():
    fanout = fanout_of("a: {method: imported, sweep: {files: [README.md, config.yaml]}, pool: files}")
    assert list(fanout.rows("news")["a"].values()) == ["a_files-README.md", "a_files-config.yaml"]


def test_a_users_class_keeps_its_own_option_named_words_and_may_always_use_its_seed():
    fanout = fanout_of("a: {method: 'test_sweeps:Wordy', words: few, sweep: {seed: [1, 2]}}")
    assert (fanout.systems("news")["a_seed-2"].words, fanout.words("news", "a_seed-2")) == ("few", 200)


def test_the_rows_of_a_swept_control_are_controls_and_the_baselines_of_their_budget():
    about = describe(fanout_of("mmr: {sweep: {words: [50, 99, 200]}}, random: {sweep: {words: [50]}}"), "news")
    assert about["controls"] == ["lead", "random", "other_cluster", "random_words-50"]
    assert [about["baselines"].get(row) for row in about["rivals"]] == ["random_words-50", None, "random"]


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ("mmr: {sweep: {diversty: [1]}}", "systems.mmr: sweep.diversty: unknown key 'diversty'. Did you mean 'diver"),
        ("mmr: {swep: {diversity: [1]}}", "systems.mmr: unknown key 'swep'. Did you mean 'sweep'?"),
        ("mmr: {sweep: }", "systems.mmr: sweep: expected options with a list"),
        ("mmr: {sweep: {diversity: []}}", "systems.mmr: sweep.diversity: give at least one value"),
        ("mmr: {sweep: {diversity: 0.5}}", "sweep.diversity: expected a list of values"),
        ("mmr: {sweep: {diversity: [1, 1.0]}}", "sweep.diversity: the value '1.0' is given twice"),
        ("mmr: {sweep: {diversity: [0.5, '0.50']}}", "mmr_diversity-0.50: its options are those of mmr_diversity-0.5"),
        ("mmr: {sweep: {diversity: [0, 2]}}", "sweep, at mmr_diversity-2: diversity: Input should be less than"),
        ("mmr: {sweep: {diversity: {a/b: 1}}}", "sweep.diversity: the name 'a/b' must be"),
        ("mmr: {sweep: {diversity: {a: 0, A: 1}}}", "sweep.diversity: two values would both be labelled 'a'"),
        ("mmr: {sweep: {diversity.x: [1]}}", "diversity: Input should be a valid number"),
        ("mmr: {diversity: 1, sweep: {diversity: [0]}}", "sweep.diversity: 'diversity' is both fixed and swept"),
        ("hi_map: {search: {beam: 2}, sweep: {beam: [1]}}", "sweep.beam: 'search.beam' is both fixed and swept"),
        ("hi_map: {sweep: {beam: [1], search.beam: [2]}}", "'search.beam' is swept twice"),
        ("mmr: {sweep: {words: [0]}}", "words: Input should be greater than 0"),
        ("mmr: {sweep: {method: [lead]}}", "sweep.method: a sweep keeps to one method"),
        ("mmr: {sweep: {seed: [1, 2]}}", "systems.mmr: sweep.seed: this method has no seed"),
        (f"a: {{{SERVER}, sweep: {{seed: [1, 2]}}}}", "sweep.seed: every run would be the same, since nothing is"),
        ("hi_map: {checkpoint: docs, sweep: {seed: [1, 2]}}", "which `checkpoint` replaces"),
        ("a: {method: imported, files: README.md, words: 9}", "systems.a: words: imported summaries are scored as"),
        ("mmr: {sweep: {words: [9]}, pool: diversity}", "systems.mmr: pool: 'diversity' is not in the sweep"),
        ("mmr: {sweep: {words: [9, 10]}, pool: words}", "systems.mmr: pool: rows with different budgets"),
        ("mmr: {pool: diversity}", "this system has no `sweep`"),
        ("mmr: {sweep: {words: [9]}}, mmr_words-9: {method: lead}", "systems.mmr_words-9 has the label 'mmr_words-9'"),
        (f"{'a' * 58}: {{method: mmr, sweep: {{words: [9]}}}}", "is over 60 characters"),
        (
            f"random: {{sweep: {{seed: {list(range(51))}, words: [1, 2]}}}}",
            "sweep: 51 of seed x 2 of words make 102 combinations, and the limit is 100",
        ),
    ],
)
def test_a_fault_names_the_system_the_key_and_the_cause(systems, message):
    with pytest.raises(InputError, match=re.escape(message)):
        fanout_of(systems)
