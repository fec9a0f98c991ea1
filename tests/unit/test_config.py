import re
import runpy

import pytest
import yaml
from studies import ROOT

from topickeep.config import load_study
from topickeep.core import plugins
from topickeep.core.errors import InputError
from topickeep.core.plugins import kind
from topickeep.summarizers import Summarizer


def load(text):
    return load_study(yaml.safe_load(text), "study.yaml")


def test_datasets_and_systems_replace_the_demos_and_other_sections_merge():
    study = load("{datasets: {x: {format: multi_xscience}}, systems: {mmr: }, topics: {fit_on: all}}")
    assert list(study.datasets) == ["x"]
    assert list(study.systems) == ["gold", "mmr", "lead", "random", "other_cluster"]
    assert (study.topics.fit_on, study.topics.counts) == ("all", [5, 10, 15, 20, 25, 30])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sytems: {}", "unknown key 'sytems'. Did you mean 'systems'?"),
        ("topics: {count: [5]}", "topics: unknown key 'count'. Did you mean 'counts'?"),
        ("topics: {counts: [1]}", "topics.counts: Input should be greater than or equal to 2"),
        ("topics: {fit_on: source}", "topics.fit_on: Input should be 'sources' or 'all'"),
        ("systems: {lexrnk: }", "systems.lexrnk: unknown method 'lexrnk'. Did you mean 'lexrank'?"),
        ("systems: {a: {metod: mmr}}", "Did you mean 'method'?"),
        ("systems: {mmr: {diversty: 1}}", "systems.mmr: unknown key 'diversty'. Did you mean 'diversity'?"),
        ("systems: {hi_map: {training: {step: 9}}}", "training: unknown key 'step'. Did you mean 'steps'?"),
        (
            "{systems: {hi_map: }, datasets: {a: {test: config.yaml}}}",
            "must be trained, but the dataset 'a' has no `train`",
        ),
        ("systems: {a: lexrank}", "such as {method: lexrank}"),
        ("systems: {gold: {method: mmr}}", "has its own row 'gold'"),
        ("systems: {imported: }", "files: is required"),
        ("systems: {imported: {files: {dmo: config.yaml}}}", "unknown dataset 'dmo'. Did you mean 'demo'?"),
        (
            "systems: {imported: {files: {demo: confg.yaml}}}",
            "'confg.yaml' does not exist. Did you mean 'config.yaml'?",
        ),
        ("systems: {a: {method: 'nowhere:A'}}", "cannot import 'nowhere'"),
        ("systems: {a: {method: 'pathlib:Path'}}", "must inherit from topickeep.summarizers.Summarizer"),
        ("metrics: [rouge2_recal]", "metrics: unknown metric 'rouge2_recal'. Did you mean 'rouge2_recall'?"),
        ("rouge: {stem: false}", "rouge: unknown key 'stem'. Did you mean 'stemming'?"),
        ("datasets: {a: {format: multinews}}", "Did you mean 'multi_news'?"),
        ("datasets: {a: {words: 9}}", "give the path of the clusters as `test`"),
        ("datasets: {../a: {format: demo}}", "'../a' must be at most 60 letters"),
    ],
)
def test_a_mistake_is_named_with_the_nearest_valid_name(text, message, monkeypatch):
    monkeypatch.chdir(ROOT)
    with pytest.raises(InputError, match=f"^study.yaml: .*{re.escape(message)}"):
        load(text)


def test_the_papers_study_is_the_papers():
    study = load((ROOT / "workflow/studies/paper.yaml").read_text())
    assert [dataset.topics for dataset in study.datasets.values()] == [25, 5]
    assert study.topics.fit_on == "all"
    assert len(study.systems) == 8 + 4


def test_the_study_of_all_methods_has_them_all():
    study = load((ROOT / "workflow/studies/all_methods.yaml").read_text())
    need_more = {"imported", "endpoint"}  # the user's files, or their server
    assert {kind(system) for system in study.systems.values()} == set(plugins.names(Summarizer)) - need_more


def test_the_configuration_page_is_current():
    script = runpy.run_path(ROOT / "scripts/document_config.py")
    assert script["PAGE"].read_text() == script["page"]()


def test_a_metrics_settings_ask_for_it_and_for_what_is_shown_with_it():
    judge = {"url": "http://127.0.0.1:9/v1", "model": "any"}
    study = load_study({"metrics": ["rouge2"], "judge": judge, "faithfulness": {"revision": "v1"}}, "study.yaml")
    assert study.chosen_metrics == ["rouge2", "faithfulness", "judge", "judge_unparsed"]
    assert study.metrics["faithfulness"].metric.revision == "v1"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rank_by": "words"}, "rank_by: 'words' only describes summaries"),
        ({"rank_by": "rogue2"}, "rank_by: unknown metric 'rogue2'. Did you mean 'rouge2'"),
        ({"metrics": ["faithfulness"], "datasets": {"de": {"format": "demo", "language": "de"}}}, "reads only English"),
    ],
)
def test_a_metric_that_cannot_serve_is_refused_before_any_job(settings, message):
    with pytest.raises(InputError, match=message):
        load_study(settings, "study.yaml")
