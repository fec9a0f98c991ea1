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


def undated(path):
    """`ancient`, on a copy: it would otherwise mark the very object that other rules get as `rules.<rule>.output`."""
    return ancient(path if callable(path) else "".join(path))


def settings(wildcards):
    return study.datasets[wildcards.dataset]


def systems(wildcards):
    return list(fanout.systems(wildcards.dataset))


def rivals(wildcards):
    return fanout.rivals(wildcards.dataset)


def when(condition, path):
    """An input that only some jobs have."""
    return lambda wildcards: path if condition(wildcards) else []


def for_each_system(path):
    return lambda wildcards: expand(path, dataset=wildcards.dataset, system=systems(wildcards))


def for_each_dataset(*paths):
    return [file for path in paths for file in expand(path, dataset=fanout.datasets)]


def for_each_k(*paths):
    def files(wildcards):
        counts = fanout.topic_counts(wildcards.dataset)
        return [file for k in counts for file in expand(paths, dataset=wildcards.dataset, topics=k)]

    return files


def for_each_metric(path):
    return lambda wildcards: expand(path, dataset=wildcards.dataset, metric=list(study.metrics))


def downloads(split):
    def files(wildcards):
        wanted = fanout.downloads(wildcards.dataset, split).values()
        return [rules.download.output.file.format(checksum=file.sha256[:12], file=file.name) for file in wanted]

    return files


def fetched(name):
    """A language resource, unless the user has a copy of their own."""
    return [] if getattr(study.resources, name) else rules.fetch.output.folder.format(resource=name)


def own_copy(name, is_needed):
    """The param that stands in for `fetched`."""
    return lambda wildcards: getattr(study.resources, name) if is_needed(wildcards) else None


def annotations_of(dataset):
    if fanout.annotation_shards(dataset) == 1:
        return rules.annotate.output.annotations.format(dataset=dataset, shard=1)
    return rules.join_annotations.output.table.format(dataset=dataset)


def summaries_of(dataset, system):
    if fanout.shards(dataset, system) == 1:
        return rules.summarize.output.summaries.format(dataset=dataset, system=system, shard=1)
    return rules.join.output.table.format(dataset=dataset, system=system)


def all_summaries(wildcards):
    return [summaries_of(wildcards.dataset, system) for system in systems(wildcards)]


def flags(wildcards):
    """Flagged documents, where they are still in the dataset."""
    return [] if settings(wildcards).drop_flagged else rules.prepare.output.flags


def step_use(wildcards):
    """The step of a job of `train`, with what it is given."""
    return fanout.steps[wildcards.step]


def seen_by_step(name):
    """That output of `prepare` or `prepare_train`, for the split that a step learns from."""

    def file(wildcards):
        step = step_use(wildcards).step
        outputs = rules.prepare_train.output if step.split == "train" else rules.prepare.output
        is_hidden = step.split is None or (name == "references" and not step.sees_references())
        return (
            [] if is_hidden or name not in outputs.keys() else outputs[name].format(dataset=step_use(wildcards).dataset)
        )

    return file


def model_of(steps, back=1):
    """The folder that the last of those steps filled, or the one before it."""
    return rules.train.output.folder.format(step=steps[-back].id) if len(steps) >= back else []


def steps_of_rule(name, gpu=False):
    return [{"step": use.id} for use in fanout.steps.values() if use.step.rule == name and use.step.gpu == gpu]


def step_stage(name, only, **options):
    """Only a step's own code is in its key, so that no other edit costs a training."""
    return run.stage(
        name,
        "topickeep.stages.train",
        needs=lambda wildcards: estimates.step(wildcards.step),
        only=only,
        name=lambda wildcards: step_use(wildcards).name,
        dataset=lambda wildcards: step_use(wildcards).dataset,
        is_expensive=True,
        **{"code": "plug-in"} | options,
    )


def system(wildcards):
    return fanout.systems(wildcards.dataset)[wildcards.system]


def summarize_stage(name, takes, **options):
    only = [
        {"dataset": dataset, "system": label}
        for dataset in fanout.datasets
        for label, summarizer in fanout.systems(dataset).items()
        if takes(summarizer)
    ]
    needs = lambda wildcards: estimates.summarizing(wildcards.dataset, wildcards.system)
    return run.stage(name, "topickeep.stages.summarize", needs=needs, only=only, **options)


def metric(wildcards):
    return study.metrics[wildcards.metric].metric


def score_stage(name, gpu, **options):
    taken = [label for label, wanted in study.metrics.items() if wanted.metric.gpu == gpu]
    return run.stage(
        name,
        "topickeep.stages.score",
        needs=lambda wildcards: estimates.scoring(wildcards.dataset, wildcards.metric),
        only=[{"dataset": dataset, "metric": label} for dataset in fanout.datasets for label in taken],
        name=lambda wildcards: wildcards.metric,
        is_expensive=lambda wildcards: metric(wildcards).batch is not None,
        **options,
    )
