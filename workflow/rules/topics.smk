# The analysis of Sim et al. (2022). The sections are those of that paper.

# The words and texts that LDA is fitted on.
stage = run.stage("vocabulary", seconds=0.04, mem_mb=7)


rule vocabulary:
    input:
        tokens=rules.prepare.output.tokens,
        summaries=lambda wildcards: [
            summaries_of(wildcards.dataset, label) for label in fanout.fitted_on(wildcards.dataset)
        ],
    output:
        texts=work("vocabulary/{dataset}/texts.npz"),
        vocabulary=result("{dataset}/topic_model/vocabulary.txt"),
    log:
        logs("vocabulary/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        min_texts=study.topics.min_texts,
        max_share=study.topics.max_share,
    message:
        TITLE
    shell:
        JOB


# Section 3.1: one job for each K.
stage = run.stage("lda", needs=fitting(study.topics.sweep_seeds + len(study.topics.other_alphas)), where="queue")


rule lda:
    input:
        texts=rules.vocabulary.output.texts,
    output:
        models=work("lda/{dataset}/{topics}/models.npz"),
        other_priors=[work(f"lda/{{dataset}}/{{topics}}/models-{alpha}.npz") for alpha in study.topics.further_alphas()],
    log:
        logs("lda/{dataset}/{topics}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        topics=lambda wildcards: int(wildcards.topics),
        seeds=study.topics.seed_list()[: study.topics.sweep_seeds],
        alpha=study.topics.alpha,
        other_alphas=study.topics.further_alphas(),
        engine=ModuleName(study.topics.engine_module()),
        eta=study.topics.eta,
        sweeps=study.topics.passes(),
    message:
        TITLE
    shell:
        JOB


# Section 3.2: the whole sweep from one count.
stage = run.stage("coherence", seconds=0.02, mem_mb=2)


rule coherence:
    input:
        texts=rules.vocabulary.output.texts,
        sweep=for_each_k(rules.lda.output.models),
    output:
        coherence=result("{dataset}/coherence.csv"),
    log:
        logs("coherence/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        words=study.topics.coherence_words,
    message:
        TITLE
    shell:
        JOB


# The chosen K, with all its seeds. A K that the dataset fixes needs no coherence.
stage = run.stage("choose_topics", published_twice=["topics.csv"], needs=fitting(len(study.topics.seed_list())))


rule choose_topics:
    input:
        texts=rules.vocabulary.output.texts,
        candidates=lambda wildcards: expand(
            rules.lda.output.models,
            dataset=wildcards.dataset,
            topics=settings(wildcards).topics or fanout.topic_counts(wildcards.dataset),
        ),
        coherence=when(lambda wildcards: not settings(wildcards).topics, rules.coherence.output.coherence),
    output:
        models=result("{dataset}/topic_model/models.npz"),
        topics=result("{dataset}/topics.csv"),
        topics_with_model=result("{dataset}/topic_model/topics.csv"),
    log:
        logs("choose_topics/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        seeds=study.topics.seed_list(),
        engine=ModuleName(study.topics.engine_module()),
        eta=study.topics.eta,
        sweeps=study.topics.passes(),
    message:
        TITLE
    shell:
        JOB


# The sources' topic vectors under every model, and their random extracts. All systems share them.
stage = run.stage("infer", needs=inferring(seconds=0.005))


rule infer:
    input:
        clusters=rules.prepare.output.clusters,
        tokens=rules.prepare.output.tokens,
        vocabulary=rules.vocabulary.output.vocabulary,
        models=rules.choose_topics.output.models,
        sweep=for_each_k(rules.lda.output.models, *rules.lda.output.other_priors),
    output:
        documents=work("infer/{dataset}/documents.parquet"),
        means=work("infer/{dataset}/means.parquet"),
        sweep_means=work("infer/{dataset}/sweep_means.npz"),
        extracts=work("infer/{dataset}/extracts.npz"),
    log:
        logs("infer/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        words=lambda wildcards: settings(wildcards).words,
    message:
        TITLE
    shell:
        JOB


# Section 3.4: one system's divergence from the sources.
stage = run.stage("kl", needs=inferring(seconds=0.004))


rule kl:
    input:
        summaries=lambda wildcards: summaries_of(wildcards.dataset, wildcards.system),
        clusters=rules.prepare.output.clusters,
        vocabulary=rules.vocabulary.output.vocabulary,
        models=rules.choose_topics.output.models,
        sweep=for_each_k(rules.lda.output.models, *rules.lda.output.other_priors),
        means=rules.infer.output.means,
        sweep_means=rules.infer.output.sweep_means,
        extracts=rules.infer.output.extracts,
    output:
        scores=work("kl/{dataset}/{system}/scores.parquet"),
        sweep=work("kl/{dataset}/{system}/sweep.parquet"),
        vectors=work("kl/{dataset}/{system}/vectors.parquet"),
    log:
        logs("kl/{dataset}/{system}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        equal_words=lambda wildcards: settings(wildcards).common_length(),
    message:
        TITLE
    shell:
        JOB


# Section 3.3: texts per topic.
stage = run.stage("cluster", seconds=0.07, mem_mb=8)


rule cluster:
    input:
        topics=rules.choose_topics.output.topics,
        documents=rules.infer.output.documents,
        means=rules.infer.output.means,
        vectors=for_each_system(rules.kl.output.vectors),
    output:
        topic_counts=result("{dataset}/topic_counts.csv"),
        topic_shifts=result("{dataset}/topic_shifts.csv"),
    log:
        logs("cluster/{dataset}"),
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


# Section 3.5: word-level distances.
stage = run.stage("heatmap", seconds=0.13, mem_mb=8)


rule heatmap:
    input:
        clusters=rules.prepare.output.clusters,
        tokens=rules.prepare.output.tokens,
        vocabulary=rules.vocabulary.output.vocabulary,
        models=rules.choose_topics.output.models,
        topics=rules.choose_topics.output.topics,
        means=rules.infer.output.means,
        summaries=all_summaries,
        vectors=for_each_system(rules.kl.output.vectors),
        scores=for_each_system(rules.kl.output.scores),
    output:
        heatmap=result("{dataset}/heatmap.csv"),
        keywords=result("{dataset}/keywords.csv"),
    log:
        logs("heatmap/{dataset}"),
    localrule: stage.is_local
    conda:
        stage.environment
    resources:
        **stage.resources,
    params:
        systems=systems,
        rows=rows,
        rivals=rivals,
        cluster=lambda wildcards: settings(wildcards).heatmap_cluster,
        topic=lambda wildcards: settings(wildcards).heatmap_topic,
    message:
        TITLE
    shell:
        JOB
