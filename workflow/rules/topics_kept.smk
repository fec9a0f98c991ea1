# The default score, which junk, length and sentence order do not decide.

# Its own topic models, which never see the junk.
stage = run.stage("kept_model", needs=lambda wildcards: estimates.fitting_kept(wildcards.dataset))


rule kept_model:
    input:
        tokens=rules.prepare.output.tokens,
        junk=rules.prepare.output.junk,
    output:
        models=result("{dataset}/topic_model/kept_models.npz"),
        vocabulary=result("{dataset}/topic_model/kept_vocabulary.txt"),
    log:
        logs("kept_model/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        seeds=study.topics.seed_list(),
        min_texts=study.topics.min_texts,
    message:
        TITLE
    shell:
        JOB


# One job scores every system, so that they share the sources' side.
stage = run.stage("topics_kept", needs=lambda wildcards: estimates.scoring_kept(wildcards.dataset))


rule topics_kept:
    input:
        clusters=rules.prepare.output.clusters,
        tokens=rules.prepare.output.tokens,
        junk=rules.prepare.output.junk,
        models=rules.kept_model.output.models,
        vocabulary=rules.kept_model.output.vocabulary,
        summaries=all_summaries,
    output:
        scores=work("topics_kept/{dataset}/scores.parquet"),
        random_band=result("{dataset}/random_band.csv"),
    log:
        logs("topics_kept/{dataset}"),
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
