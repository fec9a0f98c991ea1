# The names and input functions that the rules share.
#
# Before each rule, `run.stage` names the module in src/topickeep/stages that its jobs call, and says what they cost.
# That module's `run` gets the rule's inputs and params by name. The user's own files are params, not inputs: they enter
# a job's key by their content, where Snakemake would go by their dates.

from topickeep.core import plugins
from topickeep.store.params import ModuleName
from topickeep.workflow.description import describe, describe_for_figures

study, fanout, estimates = run.study, run.fanout, run.estimates
work, folder, result, logs = run.work, run.folder, run.result, run.logs
TITLE = "{rule} {wildcards}"
JOB = run.job_command
SHOWN = (".png", ".html", "table.csv")  # by `snakemake --report`


def undated(path):
    """`ancient`, on a copy: it would otherwise mark the very object that other rules get as `rules.<rule>.output`."""
    return ancient(path if callable(path) else "".join(path))


def all_undated(**inputs):
    """For a rule that others are made from with `use rule`, which passes over `inputflags`."""
    return {name: undated(path) for name, path in inputs.items()}


def when(condition, value, otherwise=()):
    """An input or a param that only some jobs have. `value` may be a function of the wildcards too."""

    def choose(wildcards):
        if not condition(wildcards):
            return otherwise
        return value(wildcards) if callable(value) else value

    return choose


def published(path):
    """With `update`, Snakemake leaves the old file in place, and puts it back if the job fails."""
    return update(report(path, category="Results") if path.endswith(SHOWN) else path)


# Datasets


def settings(wildcards):
    return study.datasets[wildcards.dataset]


def for_each_dataset(*paths):
    return [file for path in paths for file in expand(path, dataset=fanout.datasets)]


def downloads(split):
    def files(wildcards):
        wanted = fanout.downloads(wildcards.dataset, split).values()
        return [rules.download.output.file.format(checksum=file.sha256[:12], file=file.name) for file in wanted]

    return files


def flags(wildcards):
    """Flagged documents, where they are still in the dataset."""
    return [] if settings(wildcards).drop_flagged else rules.prepare.output.flags


def fetched(name):
    """A language resource, unless the user has a copy of their own, which is then a param of the same name."""
    return [] if getattr(study.resources, name) else rules.fetch.output.folder.format(resource=name)


def annotations_of(dataset):
    if fanout.annotation_shards(dataset) == 1:
        return rules.annotate.output.annotations.format(dataset=dataset, shard=1)
    return rules.join_annotations.output.table.format(dataset=dataset)


# Steps, such as a training


def step_use(wildcards):
    """The step of a job of `train`, with what it is given."""
    return fanout.steps[wildcards.step]


def step_is_annotated(wildcards):
    return step_use(wildcards).step.annotated


def seen_by_step(name):
    """That output of `prepare` or `prepare_train`, for the split that a step learns from."""

    def file(wildcards):
        step = step_use(wildcards).step
        outputs = rules.prepare_train.output if step.split == "train" else rules.prepare.output
        is_hidden = step.split is None or (name == "references" and not step.sees_references())
        if is_hidden or name not in outputs.keys():
            return []
        return outputs[name].format(dataset=step_use(wildcards).dataset)

    return file


def model_of(steps, back=1):
    """The folder that the last of those steps filled, or the one before it."""
    return rules.train.output.folder.format(step=steps[-back].id) if len(steps) >= back else []


def step_stage(name, gpu=False, code="plug-in", **options):
    """Only a step's own code is in its key, so that no other edit costs a training."""
    uses = [use for use in fanout.steps.values() if (use.step.rule, use.step.gpu) == (name.removesuffix("_gpu"), gpu)]
    return run.stage(
        name,
        "topickeep.stages.train",
        needs=lambda wildcards: estimates.step(wildcards.step),
        only=[{"step": use.id} for use in uses],
        name=lambda wildcards: step_use(wildcards).name,
        dataset=lambda wildcards: step_use(wildcards).dataset,
        code=code,
        is_expensive=True,
        **options,
    )


# Systems


def system(wildcards):
    return fanout.systems(wildcards.dataset)[wildcards.system]


def system_is(quality):
    """Whether a job's summarizer sets that class variable."""
    return lambda wildcards: getattr(system(wildcards), quality)


def system_steps(wildcards):
    return fanout.system_steps[wildcards.dataset, wildcards.system]


def systems(wildcards):
    return list(fanout.systems(wildcards.dataset))


def rows(wildcards):
    """The runs behind each row of the results. The wildcard `system` is a run's label."""
    return fanout.rows(wildcards.dataset)


def rivals(wildcards):
    return fanout.rivals(wildcards.dataset)


def for_each_system(path):
    return lambda wildcards: expand(path, dataset=wildcards.dataset, system=systems(wildcards))


def summaries_of(dataset, label):
    if fanout.shards(dataset, label) == 1:
        return rules.summarize.output.summaries.format(dataset=dataset, system=label, shard=1)
    return rules.join.output.table.format(dataset=dataset, system=label)


def all_summaries(wildcards):
    return [summaries_of(wildcards.dataset, label) for label in systems(wildcards)]


def summarize_stage(name, takes, **options):
    """`takes` says whether a summarizer is this rule's."""
    jobs = []
    for dataset in fanout.datasets:
        labels = [label for label, summarizer in fanout.systems(dataset).items() if takes(summarizer)]
        jobs += [{"dataset": dataset, "system": label} for label in labels]
    return run.stage(
        name,
        "topickeep.stages.summarize",
        needs=lambda wildcards: estimates.summarizing(wildcards.dataset, wildcards.system),
        only=jobs,
        **options,
    )


# Topic models


def for_each_k(*paths):
    def files(wildcards):
        counts = fanout.topic_counts(wildcards.dataset)
        return [file for k in counts for file in expand(paths, dataset=wildcards.dataset, topics=k)]

    return files


def fitting(models):
    """The needs of a job that fits so many topic models."""
    return lambda wildcards: estimates.fitting(wildcards.dataset, models)


def inferring(seconds):
    """The needs of a job that takes so long for each megabyte under each topic model."""
    return lambda wildcards: estimates.inferring(wildcards.dataset, seconds)


# Metrics


def metric(wildcards):
    return study.metrics[wildcards.metric].metric


def metric_is(quality):
    """Whether a job's metric sets that class variable."""
    return lambda wildcards: getattr(metric(wildcards), quality)


def for_each_metric(path):
    """That file of every shard of every metric."""

    def files(wildcards):
        shards = {name: fanout.score_shards(wildcards.dataset, name) for name in study.metrics}
        return [
            file
            for name, count in shards.items()
            for file in expand(path, dataset=wildcards.dataset, metric=name, shard=range(1, count + 1))
        ]

    return files


def score_stage(name, gpu, **options):
    labels = [label for label, wanted in study.metrics.items() if wanted.metric.gpu == gpu]
    return run.stage(
        name,
        "topickeep.stages.score",
        needs=lambda wildcards: estimates.scoring(wildcards.dataset, wildcards.metric),
        only=[{"dataset": dataset, "metric": label} for dataset in fanout.datasets for label in labels],
        name=lambda wildcards: wildcards.metric,
        is_expensive=lambda wildcards: metric(wildcards).batch is not None,
        **options,
    )
