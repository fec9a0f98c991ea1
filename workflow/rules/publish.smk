# Snakemake takes a file that exists for done. This job is asked for whenever the results folder is not what the study
# asks for, and `publish` follows it.
rule outdated:
    output:
        touch(work("outdated/{what}")),
    localrule: True
    message:
        "The results are outdated."


run.consult_store(rules)
SHOWN = (".png", ".html", "table.csv")  # by `snakemake --report`


# Copy every result from the store, check each copy, and move aside what the study no longer makes.
rule publish:
    input:
        outdated=run.outdated,
        last=ancient(run.last_outputs),
    output:
        receipt=str(run.workspace.receipt),
        results=[report(path, category="Results") if path.endswith(SHOWN) else path for path in run.results],
    log:
        logs("publish"),
    localrule: True
    conda:
        "../../envs/cpu.yaml"
    message:
        "publish"
    shell:
        JOB
