RATED = [{"dataset": name} for name, dataset in study.datasets.items() if dataset.ratings]
CITED = {name: dataset.published for name, dataset in study.datasets.items() if dataset.published}

# One job for each metric, or for each shard of a slow one. It scores every system, which share the sources' side.
stage = score_stage("score", gpu=False)


rule score:
    input:
        **all_undated(
            clusters=rules.prepare.output.clusters,
            tokens=rules.prepare.output.tokens,
            junk=rules.prepare.output.junk,
            references=when(metric_is("reads_references"), rules.prepare.output.references),
            summaries=all_summaries,
            model=lambda wildcards: model_of(fanout.metric_steps[wildcards.dataset, wildcards.metric]),
            spacy_model=when(metric_is("parsed"), fetched("spacy_model")),
        ),
    output:
        scores=work("score/{dataset}/{metric}/{shard}/scores.parquet"),
        dropped=work("score/{dataset}/{metric}/{shard}/dropped.parquet"),
        remarks=work("score/{dataset}/{metric}/{shard}/remarks.parquet"),
    log:
        logs("score/{dataset}/{metric}/{shard}"),
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        metric=metric,
        names=lambda wildcards: study.metrics[wildcards.metric].names,
        systems=systems,
        shard=lambda wildcards: int(wildcards.shard),
        shards=lambda wildcards: fanout.score_shards(wildcards.dataset, wildcards.metric),
        golds=lambda wildcards: fanout.golds(wildcards.dataset),
        spacy_model=when(metric_is("parsed"), study.resources.spacy_model, otherwise=None),
    message:
        TITLE
    shell:
        JOB


# The same on a GPU.
stage = score_stage("score_gpu", gpu=True, where="gpu")


use rule score as score_gpu with:
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,


# People's ratings, as further scores.
stage = run.stage("ratings")


rule ratings:
    input:
        clusters=rules.prepare.output.clusters,
        roster=rules.prepare.output.roster,
    output:
        scores=work("ratings/{dataset}/scores.parquet"),
    log:
        logs("ratings/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        file=lambda wildcards: settings(wildcards).ratings,
        encoding=lambda wildcards: settings(wildcards).encoding,
        systems=systems,
    message:
        TITLE
    shell:
        JOB


# Means, intervals, paired tests and ranks.
stage = run.stage("leaderboard", seconds=0.1, mem_mb=12)


rule leaderboard:
    input:
        kept=rules.topics_kept.output.scores,
        divergences=for_each_system(rules.kl.output.scores),
        scores=for_each_metric(rules.score.output.scores),
        dropped=for_each_metric(rules.score.output.dropped),
        remarks=for_each_metric(rules.score.output.remarks),
        summaries=all_summaries,
        ratings=when(lambda wildcards: settings(wildcards).ratings, rules.ratings.output.scores),
        flags=flags,
    output:
        leaderboard=result("{dataset}/leaderboard.csv"),
        unflagged=result("{dataset}/leaderboard_unflagged.csv"),
        comparisons=result("{dataset}/comparisons.csv"),
        runs=result("{dataset}/runs.csv"),
        metrics=result("{dataset}/metrics.csv"),
        scores=result("{dataset}/scores.parquet"),
        dropped=result("{dataset}/dropped.parquet"),
        remarks=result("{dataset}/remarks.parquet"),
        by_seed=work("leaderboard/{dataset}/by_seed.parquet"),
    log:
        logs("leaderboard/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        systems=systems,
        rows=rows,
    message:
        TITLE
    shell:
        JOB


# The orderings under every K, prior and divergence.
stage = run.stage("robustness")


rule robustness:
    input:
        sweep=for_each_system(rules.kl.output.sweep),
        comparisons=rules.leaderboard.output.comparisons,
    output:
        robustness=result("{dataset}/robustness.csv"),
        orderings=result("{dataset}/orderings.csv"),
        relative=result("{dataset}/relative.csv"),
        relative_terms=work("robustness/{dataset}/relative_terms.parquet"),
    log:
        logs("robustness/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        systems=systems,
        rows=rows,
    message:
        TITLE
    shell:
        JOB


# Section 4 of Sim et al.: the three questions. Then the results by slice, and the lean to the first document.
stage = run.stage("answers", seconds=0.3, mem_mb=16)


rule answers:
    input:
        scores=rules.leaderboard.output.by_seed,
        comparisons=rules.leaderboard.output.comparisons,
        documents=rules.infer.output.documents,
        gold=rules.kl.output.vectors.replace("{system}", "gold"),
        slices=rules.prepare.output.slices,
        flags=flags,
    output:
        answers=result("{dataset}/answers.csv"),
        families=result("{dataset}/families.csv"),
        family_tests=result("{dataset}/family_tests.csv"),
        slices=result("{dataset}/slices.csv"),
        slice_comparisons=result("{dataset}/slice_comparisons.csv"),
        lean=result("{dataset}/lean.csv"),
    log:
        logs("answers/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        rows=rows,
        methods=lambda wildcards: fanout.methods(wildcards.dataset),
        sliced_metrics=[study.rank_by, "topics_kept", "kl", "content_kept", "words", *study.chosen_metrics],
    message:
        TITLE
    shell:
        JOB


# What was flagged, what was removed, and what the topic model knows.
stage = run.stage("audit")


rule audit:
    input:
        roster=rules.prepare.output.roster,
        markup=rules.prepare.output.markup,
        flags=rules.prepare.output.flags,
        junk=rules.prepare.output.junk,
        sentences=rules.prepare.output.sentences,
        documents=rules.infer.output.documents,
        summaries=all_summaries,
        vectors=for_each_system(rules.kl.output.vectors),
        source_notes=rules.prepare.output.notes,
        system_notes=lambda wildcards: expand(
            rules.summarize.output.notes, dataset=wildcards.dataset, system=systems(wildcards), shard=1
        ),
    output:
        audit=result("{dataset}/audit.csv"),
        flagged_documents=result("{dataset}/flagged_documents.csv"),
    log:
        logs("audit/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        systems=systems,
        rows=rows,
    message:
        TITLE
    shell:
        JOB


# How each metric agrees with the ratings.
stage = run.stage("agreement", seconds=0.2, mem_mb=12, only=RATED)


rule agreement:
    input:
        scores=rules.leaderboard.output.scores,
        metrics=rules.leaderboard.output.metrics,
    output:
        agreement=result("{dataset}/agreement.csv"),
    log:
        logs("agreement/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    message:
        TITLE
    shell:
        JOB


# Datasets side by side: paired on the same clusters, and otherwise relative to their controls.
stage = run.stage("compare_datasets", only=[{}] if len(fanout.datasets) > 1 else [])


rule compare_datasets:
    input:
        clusters=for_each_dataset(rules.prepare.output.clusters),
        scores=for_each_dataset(rules.leaderboard.output.by_seed),
        terms=for_each_dataset(rules.robustness.output.relative_terms),
        relative=for_each_dataset(rules.robustness.output.relative),
    output:
        table=result("datasets.csv"),
        paired=result("datasets_paired.csv"),
        text=result("datasets.md"),
    log:
        logs("compare_datasets"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        datasets=fanout.datasets,
        rows=lambda wildcards: [fanout.rows(name) for name in fanout.datasets],
        rank_by=study.rank_by,
    message:
        TITLE
    shell:
        JOB


# Our means beside published figures.
stage = run.stage("compare_published", only=[{}] if CITED else [])


rule compare_published:
    input:
        leaderboards=expand(rules.leaderboard.output.leaderboard, dataset=list(CITED)),
    output:
        table=result("published.csv"),
        latex=result("published.tex"),
    log:
        logs("compare_published"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        figures=lambda wildcards: CITED,
    message:
        TITLE
    shell:
        JOB
