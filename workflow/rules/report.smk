from topickeep.report import TEMPLATES

FIGURES = plugins.modules_in("report.figures")
FIGURE_TABLES = sorted({table for name in FIGURES for table in plugins.declared(f"report.figures.{name}", "TABLES")})
LATEX_TABLES = [
    "leaderboard",
    "leaderboard_unflagged",
    "neighbours",
    "slices",
    "orderings",
    "robustness",
    "systems",
    "audit",
]
EXPLORER_BYTES = 8_000_000  # for all the datasets together
# The tables that the findings and the page are written from.
TABLES = [
    rules.coherence.output.coherence,
    rules.choose_topics.output.topics,
    *rules.cluster.output,
    rules.leaderboard.output.leaderboard,
    rules.leaderboard.output.unflagged,
    rules.leaderboard.output.comparisons,
    rules.leaderboard.output.metrics,
    rules.leaderboard.output.runs,
    rules.robustness.output.robustness,
    rules.robustness.output.orderings,
    *rules.answers.output,
    rules.audit.output.audit,
]

# Findings, the methods paragraph, and LaTeX tables.
stage = run.stage("export", seconds=0, mem_mb=0)


rule export:
    input:
        tables=TABLES,
    output:
        findings=result("{dataset}/findings.md"),
        methods=result("{dataset}/methods.md"),
        table=result("{dataset}/table.csv"),
        options=result("{dataset}/options.csv"),
        latex_methods=result("{dataset}/latex/methods.tex"),
        latex_tables=[result(f"{{dataset}}/latex/{name}.tex") for name in LATEX_TABLES],
    log:
        logs("export/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        about=lambda wildcards: describe(fanout, wildcards.dataset),
    message:
        TITLE
    shell:
        JOB


# Every figure in src/topickeep/report/figures, from the tables that it declares.
stage = run.stage("plot", needs=lambda wildcards: estimates.drawing(len(FIGURES)))


rule plot:
    input:
        tables=[result(f"{{dataset}}/{name}.csv") for name in FIGURE_TABLES],
    output:
        png=[result(f"{{dataset}}/figures/{name}.png") for name in FIGURES],
        pdf=[result(f"{{dataset}}/figures/{name}.pdf") for name in FIGURES],
        svg=[result(f"{{dataset}}/figures/{name}.svg") for name in FIGURES],
        settings=result("{dataset}/figures/settings.json"),
    log:
        logs("plot/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        figures=[ModuleName(f"topickeep.report.figures.{name}") for name in FIGURES],
        about=lambda wildcards: describe_for_figures(fanout, wildcards.dataset),
    message:
        TITLE
    shell:
        JOB


# A network's loss curve.
stage = run.stage(
    "plot_losses", "topickeep.stages.plot", only=[job for job in fanout.training_files() if job["file"] == "losses.csv"]
)


rule plot_losses:
    input:
        tables=[rules.training_file.output.file.replace("{file}", "losses.csv")],
    output:
        png=[result("{dataset}/training/{system}/losses.png")],
        pdf=[result("{dataset}/training/{system}/losses.pdf")],
    log:
        logs("plot_losses/{dataset}/{system}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        figures=[ModuleName("topickeep.report.figures._losses")],
        about=lambda wildcards: {"title": f"{wildcards.system} on {wildcards.dataset}"},
    message:
        TITLE
    shell:
        JOB


# The clusters for the report's explorer.
stage = run.stage("explore", seconds=0.15, mem_mb=16)


rule explore:
    input:
        clusters=rules.prepare.output.clusters,
        tokens=rules.prepare.output.tokens,
        junk=rules.prepare.output.junk,
        flags=flags,
        vocabulary=rules.vocabulary.output.vocabulary,
        models=rules.choose_topics.output.models,
        topics=rules.choose_topics.output.topics,
        means=rules.infer.output.means,
        summaries=all_summaries,
        scores=rules.leaderboard.output.by_seed,
        dropped=rules.leaderboard.output.dropped,
        remarks=rules.leaderboard.output.remarks,
    output:
        explorer=work("explore/{dataset}/explorer.json"),
    log:
        logs("explore/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        systems=systems,
        rivals=lambda wildcards: fanout.rival_runs(wildcards.dataset),
        room=EXPLORER_BYTES // len(fanout.datasets),
    message:
        TITLE
    shell:
        JOB


# One page with everything.
stage = run.stage("report", seconds=0, mem_mb=0)


rule report:
    input:
        tables=for_each_dataset(*TABLES),
        figures=for_each_dataset(*rules.plot.output.svg),
        explorers=for_each_dataset(rules.explore.output.explorer),
        compared=(
            [rules.compare_datasets.output.table, rules.compare_datasets.output.paired]
            if len(fanout.datasets) > 1
            else []
        ),
    output:
        page=result("report.html"),
    log:
        logs("report"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        templates=TEMPLATES,
        about=lambda wildcards: [describe(fanout, name) for name in fanout.datasets],
        captions={name: plugins.declared(f"report.figures.{name}", "CAPTION") for name in FIGURES},
    message:
        TITLE
    shell:
        JOB
