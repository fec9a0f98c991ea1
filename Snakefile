import sys

sys.path.insert(0, f"{workflow.current_basedir}/src")

from topickeep.workflow import ending
from topickeep.workflow.rules import Rules

study = Rules(config, workflow)


rule all:
    input:
        study.targets,


include: "workflow/rules/job.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/summaries.smk"
include: "workflow/rules/topics.smk"
include: "workflow/rules/comparisons.smk"
include: "workflow/rules/results.smk"


onstart:
    study.launcher.start_nursery()


onsuccess:
    ending.record_jobs(study)
    ending.show_results(study)


onerror:
    ending.explain_failure(study)
