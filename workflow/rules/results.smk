# Every system's summaries in one table.
use rule job as collect with:
    wildcard_constraints:
        stage="collect",
    localrule: study.is_quick("collect")


# What each summary dropped.
use rule job as dropped with:
    wildcard_constraints:
        stage="dropped",
    localrule: study.is_quick("dropped")


# Findings, the methods paragraph, and LaTeX tables.
use rule job as export with:
    wildcard_constraints:
        stage="export",
    localrule: study.is_quick("export")


# One job for each figure.
use rule job as plot with:
    wildcard_constraints:
        stage="plot",
    localrule: study.is_quick("plot")


# The clusters for the report's explorer.
use rule job as explore with:
    wildcard_constraints:
        stage="explore",
    localrule: study.is_quick("explore")


# One page with everything.
use rule job as report with:
    wildcard_constraints:
        stage="report",
    localrule: study.is_quick("report")


# Copy a file from the store to its stable name.
rule publish:
    input:
        study.publish_inputs,
    output:
        study.result,
    log:
        study.result_log,
    wildcard_constraints:
        file=study.other_names,
    localrule: True
    conda:
        "../../envs/cpu.yaml"
    params:
        stored=study.stored,
    message:
        "publish {output}"
    shell:
        "part={output:q}.$$.part; trap 'rm -f -- \"$part\"' EXIT; "
        'cp -- {params.stored:q} "$part" 2>&1 | tee {log:q} >&2; mv -- "$part" {output:q}'


# The same, for the files that `snakemake --report` shows.
use rule publish as publish_shown with:
    output:
        report(study.result, category="Results", labels={"file": "{file}"}),
    wildcard_constraints:
        file=study.shown_names,
    localrule: True
