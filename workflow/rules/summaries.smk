# One job for each system, dataset and shard. Each summary is kept as soon as it is made.
stage = summarize_stage("summarize", lambda system: not (system.light or system.gpu), where="queue", is_expensive=True)


rule summarize:
    input:
        **all_undated(
            clusters=rules.prepare.output.clusters,
            sentences=rules.prepare.output.sentences,
            references=when(system_is("reads_references"), rules.prepare.output.references),
            roster=when(system_is("light"), rules.prepare.output.roster),
            annotations=when(system_is("annotated"), lambda wildcards: annotations_of(wildcards.dataset)),
            wordnet=when(system_is("annotated"), fetched("wordnet")),
            model=lambda wildcards: model_of(system_steps(wildcards)),
            base=lambda wildcards: model_of(system_steps(wildcards), back=2),
        ),
    output:
        summaries=work("summarize/{dataset}/{system}/{shard}/summaries.parquet"),
        notes=work("summarize/{dataset}/{system}/{shard}/notes.parquet"),
    log:
        logs("summarize/{dataset}/{system}/{shard}"),
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        system=system,
        words=lambda wildcards: fanout.words(wildcards.dataset, wildcards.system),
        shard=lambda wildcards: int(wildcards.shard),
        shards=lambda wildcards: fanout.shards(wildcards.dataset, wildcards.system),
        wordnet=when(system_is("annotated"), study.resources.wordnet, otherwise=None),
    message:
        TITLE
    shell:
        JOB


# The same on a GPU.
stage = summarize_stage("summarize_gpu", lambda system: system.gpu, where="gpu", is_expensive=True)


use rule summarize as summarize_gpu with:
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,


# Gold, the controls and imported outputs, which take the whole dataset in one quick job.
stage = summarize_stage("summarize_light", lambda system: system.light and not system.gpu)


use rule summarize as summarize_light with:
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,


# The shards of one system's summaries as one table.
stage = run.stage("join", seconds=0.01, mem_mb=2)


rule join:
    input:
        shards=lambda wildcards: expand(
            rules.summarize.output.summaries,
            dataset=wildcards.dataset,
            system=wildcards.system,
            shard=range(1, fanout.shards(wildcards.dataset, wildcards.system) + 1),
        ),
    output:
        table=work("join/{dataset}/{system}/summaries.parquet"),
    log:
        logs("join/{dataset}/{system}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    message:
        TITLE
    shell:
        JOB


# Every system's summaries in one table.
stage = run.stage("collect", seconds=0.1, mem_mb=12)


rule collect:
    input:
        clusters=rules.prepare.output.clusters,
        roster=rules.prepare.output.roster,
        summaries=all_summaries,
    output:
        summaries=result("{dataset}/summaries.parquet"),
        skipped=result("{dataset}/skipped.csv"),
        explanations=result("{dataset}/explanations.csv"),
    log:
        logs("collect/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        systems=systems,
    message:
        TITLE
    shell:
        JOB
