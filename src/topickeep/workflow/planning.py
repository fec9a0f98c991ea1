"""Which jobs a study needs, and which of their files are its results."""

from typing import Any

from topickeep.config import Study
from topickeep.report import TEMPLATES
from topickeep.store.keys import Entry, Module
from topickeep.workflow.costs import Needs
from topickeep.workflow.datasets import MODEL_FILES, DatasetPlanner
from topickeep.workflow.description import describe
from topickeep.workflow.jobs import Plan

TABLES = {
    "collect": ["skipped", "explanations"],
    "coherence": ["coherence"],
    "choose_topics": ["topics"],
    "leaderboard": ["leaderboard", "leaderboard_unflagged", "comparisons"],
    "robustness": ["robustness", "orderings", "relative"],
    "answers": ["answers", "families"],
    "cluster": ["topic_counts", "topic_shifts"],
    "heatmap": ["heatmap", "keywords"],
    "audit": ["audit", "flagged_documents"],
}
FIGURES = {  # the tables and the settings that each one shows
    "coherence": (["coherence", "topics"], []),
    "topic_counts": (["topic_counts"], ["controls", "gold"]),
    "kl": (["leaderboard", "topics"], ["controls", "gold", "equal_words"]),
    "heatmap": (["heatmap", "keywords"], ["gold"]),
    "topic_shifts": (["topic_shifts"], []),
    "tradeoffs": (["leaderboard"], ["controls", "metrics"]),
    "differences": (["comparisons"], ["equal_words"]),
}
LATEX = ["leaderboard", "leaderboard_unflagged", "orderings", "robustness", "systems", "audit", "methods"]
EXPLORER_BYTES = 8_000_000  # for all the datasets together


def plan_study(study: Study) -> Plan:
    plan, sections, compared = Plan(), dict[str, Any](), None
    for name, dataset in study.datasets.items():
        planner = DatasetPlanner(plan, study, name, dataset)
        about = describe(planner)
        entries = {entry.stage: entry for entry in _analyse(planner, about["rivals"])}
        tables = {table: entries[stage] for stage, names in TABLES.items() for table in names}
        _export(planner, entries, tables, about)
        figures = _draw(planner, tables, about)
        sections[name] = {"tables": tables, "about": about, "figures": figures, "explorer": entries["explore"]}
    if len(sections) > 1:
        relative = {name: own["tables"]["relative"] for name, own in sections.items()}
        compared = plan.add("compare_datasets", "compare_datasets", "all", Needs(), datasets=relative)
        plan.publish("", compared, "datasets.csv", "datasets.md")
    if cited := {name: dataset.published for name, dataset in study.datasets.items() if dataset.published}:
        boards = {name: sections[name]["tables"]["leaderboard"] for name in cited}
        entry = plan.add("compare_published", "compare_published", "all", Needs(), leaderboards=boards, figures=cited)
        plan.publish("", entry, "published.csv", "published.tex")
    parts = {"templates": TEMPLATES, "datasets": list(sections.values()), "compared": compared}
    plan.publish("", plan.add("report", "report", "all", Needs(), **parts), "report.html")
    return plan


def _analyse(planner: DatasetPlanner, rivals: list[str]) -> list[Entry]:
    add, dataset, clusters, summaries = planner.add, planner.dataset, planner.clusters, planner.summaries
    sweep, coherence, model = planner.topic_model()
    sources, vectors = (
        planner.source_vectors(model, sweep),
        {label: planner.vectors(label, model) for label in summaries},
    )
    kl = {label: planner.divergence(label, model, sweep) for label in summaries}
    scored = {label: planner.score(label) for label in summaries}
    scores = {label: [kl[label], scored[label]] for label in summaries}
    for label, own in scores.items() if dataset.ratings else []:
        own.append(
            add("ratings", label, file=dataset.ratings, clusters=clusters, system=label, systems=list(summaries))
        )
    flags = None if dataset.drop_flagged else planner.flags
    leaderboard = add("leaderboard", scores=scores, flags=flags)
    if dataset.ratings:
        planner.plan.publish(planner.name, add("agreement", leaderboard=leaderboard), "agreement.csv")
    shown = {
        "clusters": clusters,
        "summaries": summaries,
        "scores": kl,
        "model": model,
        "sources": sources,
        "rivals": rivals,
    }
    audited = {"prepared": planner.prepared, "flags": planner.flags, "vectors": {"sources": sources} | vectors}
    return [
        *(coherence, model, leaderboard),
        add("collect", clusters=clusters, systems=summaries),
        add("dropped", scores=scored),
        add("robustness", scores=kl, leaderboard=leaderboard),
        add("answers", scores=scores, rivals=rivals, flags=flags, sources=sources, gold=vectors["gold"]),
        add("cluster", model=model, sources=sources, systems=vectors),
        add("heatmap", **shown, systems=vectors, cluster=dataset.heatmap_cluster, topic=dataset.heatmap_topic),
        add("explore", **shown, kept=scored, size=EXPLORER_BYTES // len(planner.study.datasets)),
        add("audit", **audited, summaries=summaries),
    ]


def _export(
    planner: DatasetPlanner, entries: dict[str, Entry], tables: dict[str, Entry], about: dict[str, Any]
) -> None:
    plan, name = planner.plan, planner.name
    for table, entry in tables.items():
        plan.publish(name, entry, f"{table}.csv")
    plan.publish(name, entries["collect"], "summaries.parquet")
    plan.publish(name, entries["dropped"], "dropped.parquet")
    plan.publish(name, entries["leaderboard"], "scores.parquet")
    plan.publish(f"{name}/topic_model", entries["choose_topics"], *MODEL_FILES)
    for (label, file), entry in planner.trained.items():
        plan.publish(f"{name}/training/{label}", entry, file)
    exported = planner.add("export", tables=tables, about=about)
    plan.publish(name, exported, "findings.md", "methods.md", "table.csv")
    plan.publish(f"{name}/latex", exported, *(f"{table}.tex" for table in LATEX))


def _draw(planner: DatasetPlanner, tables: dict[str, Entry], about: dict[str, Any]) -> dict[str, Entry]:
    plan, name, figures = planner.plan, planner.name, {}
    for figure, (used, facts) in FIGURES.items():
        module, inputs = Module(f"topickeep.report.figures.{figure}"), {table: tables[table] for table in used}
        settings = {fact: about[fact] for fact in ["dataset", *facts]}
        figures[figure] = planner.add("plot", figure, figure=module, tables=inputs, **settings)
        plan.publish(f"{name}/figures", figures[figure], f"{figure}.png", f"{figure}.pdf")
    trainings = {label: entry for (label, file), entry in planner.trained.items() if file == "losses.csv"}
    for label, training in trainings.items():
        curve = Module("topickeep.report.figures.losses")
        entry = planner.add(
            "plot", f"{label} losses", figure=curve, tables={"losses": training}, title=f"{label} on {name}"
        )
        plan.publish(f"{name}/training/{label}", entry, "losses.png", "losses.pdf")
    return figures
