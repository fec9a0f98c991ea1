import sys

sys.path.insert(0, f"{workflow.current_basedir}/src")

from topickeep.workflow import ending
from topickeep.workflow.run import Run

run = Run(config)


rule all:
    input:
        lambda wildcards: [*run.results, run.outdated],
    message:
        "all"


wildcard_constraints:
    dataset="[^/]+",


include: "workflow/rules/common.smk"


# The store decides by content which of these rules' jobs are due, so Snakemake must not go by dates.
inputflags:
    undated,


include: "workflow/rules/data.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/summaries.smk"
include: "workflow/rules/topics.smk"
include: "workflow/rules/topics_kept.smk"
include: "workflow/rules/comparisons.smk"
include: "workflow/rules/report.smk"


inputflags:
    *[],


for users_rules in study.rules:

    include: users_rules.absolute()


include: "workflow/rules/publish.smk"


onstart:
    run.start()


onsuccess:
    ending.report_success(run)


onerror:
    ending.explain_failure(run)
