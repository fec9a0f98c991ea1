"""Scores, without a study."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

from topickeep.api.importing import Texts, dataset_and_importers, read_all
from topickeep.api.inputs import Corpus, File, Reading, Summaries, corpus_path, systems_files
from topickeep.api.own_code import Metrics, asked_for
from topickeep.api.scratch import scratch_folder
from topickeep.api.steps import run_steps
from topickeep.config import load_sections, typed_metrics
from topickeep.config.plugins import Wanted, completed, load_metrics, measure_names
from topickeep.config.sections import Topics
from topickeep.core.errors import InputError, at
from topickeep.core.extras import explaining_missing
from topickeep.core.progress import log
from topickeep.core.records import Remark
from topickeep.core.workload import Step, Workload
from topickeep.datasets import Dataset
from topickeep.metrics import Sources
from topickeep.text.annotation.packages import fetch
from topickeep.text.language import ENGLISH, reading_in
from topickeep.topics.measures import DIVERGENCE_MEASURES, KEPT_MEASURES

if TYPE_CHECKING:
    import pandas as pd

    from topickeep.io.scores import Scores

DEFAULT = ["topics_kept", "kl", "js", "kl_random", "content_kept", "words", "copy_rate"]


class Explanations(NamedTuple):
    dropped: list[tuple[str, ...]]  # system, id, words and sentence
    remarks: list[tuple[str, str, str, list[dict[str, object]]]]  # system, id, metric and its remarks


def score(
    corpus: Corpus,
    summaries: Summaries,
    metrics: Metrics | None = None,
    *,
    ids: File | None = None,
    check: bool | Literal["unless_by_id"] = True,
    partial: bool = False,
    allow_copies: bool = False,
    topic_model: File | None = None,
    save_topic_model: File | None = None,
    topics: Mapping[str, Any] | None = None,
    rouge: Mapping[str, Any] | None = None,
    content_kept: Mapping[str, Any] | None = None,
    faithfulness: Mapping[str, Any] | None = None,
    facts_kept: Mapping[str, Any] | None = None,
    bertscore: Mapping[str, Any] | None = None,
    judge: Mapping[str, Any] | None = None,
    explain: bool = False,
    **reading: Unpack[Reading],
) -> "pd.DataFrame":
    """A table of `system`, `id`, `metric` and `value`. `compare` turns it into intervals, ranks and ties.

    `summaries` is a path, texts in the corpus's order, texts by id, a DataFrame, or several of those by system name.
    `metrics` holds names, `Metric` instances and classes, and functions of `(cluster, summary)`; see `as_metric`.
    `topics`, and the settings of each metric, are as in a study. `ids`, `check`, `partial` and `allow_copies` are the
    options of `imported`, and `format`, `language`, `columns`, `encoding` and `layout` those of a dataset.
    `explain` adds the columns `dropped_words` and `dropped_sentence`, which the rows of `content_kept` fill.
    It also adds `remarks`: the unsupported claims of `faithfulness`, and the dropped facts of `facts_kept`.
    The table's `attrs` hold each metric's `signatures` and `higher_is_better`.
    """
    with scratch_folder() as scratch, explaining_missing():
        corpus_file = corpus_path(corpus, reading, scratch)
        options = {"ids": ids, "check": check, "partial": partial, "allow_copies": allow_copies}
        dataset, importers = dataset_and_importers(corpus_file, systems_files(summaries, scratch), reading, options)
        with at("options"):
            sections = load_sections(
                {
                    "topics": topics,
                    "rouge": rouge,
                    "content_kept": content_kept,
                    "faithfulness": faithfulness,
                    "facts_kept": facts_kept,
                    "bertscore": bertscore,
                    "judge": judge,
                }
            )
        asked = asked_for(metrics)
        typed = asked.typed or [*DEFAULT, *typed_metrics(sections)]
        typed = completed([*typed, "content_kept"] if explain else typed, sections)
        wanted = load_metrics(typed, sections, {"corpus": dataset}, asked.instances)

        with reading_in(dataset.language or ENGLISH):
            clusters, texts = read_all(dataset, importers)
            sources = Sources(clusters)
            scores, explanations = _score_with_metrics(sources, texts, wanted, scratch.folder)
            if save_topic_model or DIVERGENCE_MEASURES.keys() & typed:
                divergences = _divergences(sources, texts, sections.topics, dataset, topic_model, save_topic_model)
                scores = {system: scores[system] | divergences[system] for system in texts}
            if save_topic_model or KEPT_MEASURES.keys() & typed:
                kept = _topics_kept(sources, texts, sections.topics, topic_model, save_topic_model)
                scores = {system: scores[system] | kept[system] for system in texts}
    return _table(scores, measure_names(typed), explanations if explain else None, is_named=bool(asked.typed))


def _score_with_metrics(
    sources: Sources, texts: Texts, wanted: Mapping[str, Wanted], folder: Path
) -> tuple["Scores", Explanations]:
    from topickeep.metrics._scoring import Scorer

    scores: Scores = {system: {} for system in texts}
    explanations = Explanations([], [])
    for name, (metric, names) in wanted.items():
        step = metric.step()
        sources.model = _run_step(step, sources, folder / name) if step else None
        if metric.parsed:
            sources.spacy_model = fetch("spacy_model")
        scorer = Scorer(metric, names, sources)
        for system, summaries in texts.items():
            scored = list(scorer.score(scorer.pairs(summaries)))
            scores[system] |= scorer.by_name(scored)
            for row in scored:
                if row.dropped:
                    explanations.dropped.append((system, row.id, *row.dropped))
                if row.remarks:
                    remarks = [dict(zip(Remark._fields, remark, strict=True)) for remark in row.remarks]
                    explanations.remarks.append((system, row.id, names[0], remarks))
    return scores, explanations


def _run_step(step: Step, sources: Sources, folder: Path) -> Path:
    work = Workload(sources.clusters if step.split else [], words=0, scratch=folder / "scratch").seen_by(step)
    (model,) = run_steps([step], lambda *_: work, folder)
    return model


def _divergences(
    sources: Sources, texts: Texts, settings: Topics, dataset: Dataset, saved: File | None, save_to: File | None
) -> "Scores":
    from topickeep.api.topic_models import TopicModel
    from topickeep.topics.preservation import Preservation

    if saved:
        model = TopicModel.load(Path(saved))
    else:
        all_summaries = [text for summaries in texts.values() for text in summaries.values()]
        model = TopicModel.fit(sources.tokens, all_summaries, settings)
    if save_to:
        model.save(Path(save_to))
    source_topics = model.source_topics([cluster.id for cluster in sources.clusters], sources.tokens, dataset.words)
    equal_words = dataset.common_length()
    return {system: Preservation(source_topics, summaries, equal_words).scores() for system, summaries in texts.items()}


def _topics_kept(
    sources: Sources, texts: Texts, settings: Topics, saved: File | None, save_to: File | None
) -> "Scores":
    from topickeep.api.topic_models import load_kept_model, save_kept_model
    from topickeep.topics.kept.scoring import TopicsKept, fit

    model = load_kept_model(Path(saved)) if saved else None
    model = model or fit(sources.content, settings.seed_list(), settings.min_texts)
    if save_to:
        save_kept_model(model, Path(save_to))
    scorer = TopicsKept([cluster.id for cluster in sources.clusters], sources.content, model)
    return {system: scorer.scores(summaries) for system, summaries in texts.items()}


def _table(scores: "Scores", names: list[str], explanations: Explanations | None, is_named: bool) -> "pd.DataFrame":
    import pandas as pd

    from topickeep.api.by_seed import BySeed
    from topickeep.io.scores import defined, long_table, measures_of

    shown = {
        system: defined({name: by_metric[name] for name in names if name in by_metric})
        for system, by_metric in scores.items()
    }
    measures = measures_of(shown)
    if missing := [name for name in names if name not in measures]:
        message = f"no summary has a value for {', '.join(missing)}. It may need references, or words that it knows."
        if is_named and not measures:
            raise InputError(message)
        log.warning(message)
    table = pd.DataFrame(long_table(shown))
    if explanations:
        dropped = pd.DataFrame(explanations.dropped, columns=["system", "id", "dropped_words", "dropped_sentence"])
        remarks = pd.DataFrame(explanations.remarks, columns=["system", "id", "metric", "remarks"])
        table = table.merge(dropped.assign(metric="content_kept"), how="left")
        table = table.merge(remarks.astype(dict.fromkeys(["system", "id", "metric"], str)), how="left")
    table.attrs["signatures"] = {
        name: score.signature for by_metric in shown.values() for name, score in by_metric.items()
    }
    table.attrs["higher_is_better"] = {name: measure.higher_is_better for name, measure in measures.items()}
    table.attrs["by_seed"] = BySeed(shown)
    return table
