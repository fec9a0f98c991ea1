from topickeep.text.annotation.packages import PACKAGES

# One file of a public dataset. Compute nodes often have no internet.
stage = run.stage("download", where="login", code="none", unkeyed=["url"], is_expensive=True)


rule download:
    output:
        file=work("download/{checksum}/{file}"),
    log:
        logs("download/{checksum}/{file}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        url=lambda wildcards: fanout.download(wildcards.checksum)[0],
        sha256=lambda wildcards: fanout.download(wildcards.checksum)[1].sha256,
    message:
        TITLE
    shell:
        JOB


# spaCy's model or WordNet, by way of the user's cache.
stage = run.stage("fetch", where="login", code="none", name=lambda wildcards: wildcards.resource, is_expensive=True)


rule fetch:
    output:
        folder=folder("fetch/{resource}"),
    log:
        logs("fetch/{resource}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        name="{resource}",
        sha256=lambda wildcards: PACKAGES[wildcards.resource].sha256,
    message:
        TITLE
    shell:
        JOB


# Read the test split, and split it into sentences and words once for every later step.
stage = run.stage(
    "prepare", needs=lambda wildcards: estimates.reading(3 * fanout.file_megabytes(wildcards.dataset, "test"))
)


rule prepare:
    input:
        downloads=downloads("test"),
    output:
        clusters=work("prepare/{dataset}/clusters.parquet"),
        references=work("prepare/{dataset}/references.parquet"),
        sentences=work("prepare/{dataset}/sentences.parquet"),
        tokens=work("prepare/{dataset}/tokens.parquet"),
        junk=work("prepare/{dataset}/junk.npz"),
        roster=work("prepare/{dataset}/roster.parquet"),
        markup=work("prepare/{dataset}/markup.parquet"),
        flags=work("prepare/{dataset}/flags.parquet"),
        notes=work("prepare/{dataset}/notes.parquet"),
        slices=work("prepare/{dataset}/slices.parquet"),
    log:
        logs("prepare/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        files=lambda wildcards: fanout.files(wildcards.dataset, "test"),
        dataset=lambda wildcards: settings(wildcards).reader("test"),
        drop_flagged=lambda wildcards: settings(wildcards).drop_flagged,
    message:
        TITLE
    shell:
        JOB


# Read the train split, for systems that learn.
stage = run.stage(
    "prepare_train",
    needs=lambda wildcards: estimates.reading(fanout.file_megabytes(wildcards.dataset, "train")),
)


rule prepare_train:
    input:
        downloads=downloads("train"),
    output:
        clusters=work("prepare_train/{dataset}/clusters.parquet"),
        references=work("prepare_train/{dataset}/references.parquet"),
    log:
        logs("prepare_train/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        files=lambda wildcards: fanout.files(wildcards.dataset, "train"),
        dataset=lambda wildcards: settings(wildcards).reader("train"),
    message:
        TITLE
    shell:
        JOB


# Tags and entities, in shards, for every system that needs them.
stage = run.stage(
    "annotate", needs=lambda wildcards: estimates.annotating(wildcards.dataset), where="queue", is_expensive=True
)


rule annotate:
    input:
        clusters=rules.prepare.output.clusters,
        spacy_model=fetched("spacy_model"),
    output:
        annotations=work("annotate/{dataset}/{shard}/annotations.parquet"),
    log:
        logs("annotate/{dataset}/{shard}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        spacy_model=study.resources.spacy_model,
        shard=lambda wildcards: int(wildcards.shard),
        shards=lambda wildcards: fanout.annotation_shards(wildcards.dataset),
    message:
        TITLE
    shell:
        JOB


# The annotations' shards as one table.
stage = run.stage("join_annotations", "topickeep.stages.join", seconds=0.3, mem_mb=40)


rule join_annotations:
    input:
        shards=lambda wildcards: expand(
            rules.annotate.output.annotations,
            dataset=wildcards.dataset,
            shard=range(1, fanout.annotation_shards(wildcards.dataset) + 1),
        ),
    output:
        table=work("join_annotations/{dataset}/annotations.parquet"),
    log:
        logs("join_annotations/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    message:
        TITLE
    shell:
        JOB
