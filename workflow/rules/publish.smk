run.consult_store(rules)


# Snakemake takes a file that exists for done. This job is asked for whenever the results folder is not what the study
# asks for, and `publish` follows it. It has no input, since Snakemake passes over a job that comes after a due one.
rule outdated:
    output:
        touch(work("outdated/{what}")),
    localrule: True
    message:
        "The results are outdated."


# Wait for every job that the targets need.
rule results_ready:
    input:
        ancient(run.last_outputs),
    output:
        touch(work("results_ready/{what}")),
    wildcard_constraints:
        what=run.waiting_constraint,
    localrule: True
    message:
        "The results are ready."


# Copy every result from the store, check each copy, and move aside what the study no longer makes.
rule publish:
    input:
        outdated=run.outdated,
        ready=ancient(str(run.workspace.ready)),
    output:
        receipt=str(run.workspace.receipt),
        results=[published(path) for path in run.results],
    log:
        logs("publish"),
    localrule: True
    conda:
        "../../envs/cpu.yaml"
    message:
        "publish"
    shell:
        JOB


run.prepare_workspace(rules.outdated.rule.name, rules.publish.rule.name)
