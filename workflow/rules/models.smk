# What a system learns, or a metric needs, before any summary is made or scored. Systems that differ only in how they
# use a model share its job.
stage = step_stage("train", where="queue")


rule train:
    input:
        **all_undated(
            clusters=seen_by_step("clusters"),
            references=seen_by_step("references"),
            sentences=seen_by_step("sentences"),
            annotations=when(step_is_annotated, lambda wildcards: annotations_of(step_use(wildcards).dataset)),
            wordnet=when(step_is_annotated, fetched("wordnet")),
            model=lambda wildcards: model_of(step_use(wildcards).earlier),
            base=lambda wildcards: model_of(step_use(wildcards).earlier, back=2),
        ),
    output:
        folder=folder("train/{step}"),
    log:
        logs("train/{step}"),
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        step=lambda wildcards: step_use(wildcards).step,
        words=lambda wildcards: step_use(wildcards).words,
        wordnet=when(step_is_annotated, study.resources.wordnet, otherwise=None),
    message:
        TITLE
    shell:
        JOB


# The same on a GPU.
stage = step_stage("train_gpu", gpu=True, where="gpu")


use rule train as train_gpu with:
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,


# Download a pretrained model. Its key is its name and revision alone, so a branch never moves under a study.
stage = step_stage("fetch_model", where="login", code="none")


use rule train as fetch_model with:
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,


# Convert it for CTranslate2.
stage = step_stage("convert", where="queue")


use rule train as convert with:
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,


# The files of a trained model that belong among the results.
stage = run.stage("training_file", only=fanout.training_files())


rule training_file:
    input:
        model=lambda wildcards: model_of([fanout.step_with_file(wildcards.dataset, wildcards.system, wildcards.file)]),
    output:
        file=result("{dataset}/training/{system}/{file}"),
    log:
        logs("training_file/{dataset}/{system}/{file}"),
    wildcard_constraints:
        **stage.constraints,
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    message:
        TITLE
    shell:
        JOB
