"""A study reads files as the commands do, and its audit says how."""

import json

import pandas as pd
from studies import SUMMARIES, stories

AUDIT = "results/news/audit.csv"


def test_named_columns_a_code_page_and_a_results_table_reach_the_scores_and_the_audit(project):
    clusters = stories(12)
    outputs = [f"Café news: {cluster.documents[-1][:100].strip()}" for cluster in clusters]
    table = pd.DataFrame(
        {
            "key": [cluster.id for cluster in clusters],
            "wire": [json.dumps(cluster.documents) for cluster in clusters],
            "summary": [cluster.references[0] for cluster in clusters],
            "generated_summary": [f"<think>Hm.</think>{output}<|im_end|>" for output in outputs],
        }
    )
    table.to_csv(project.folder / "corpus.csv", index=False, encoding="cp850")
    table[::-1].to_csv(project.folder / "theirs.csv", index=False, encoding="cp850")
    project.configure(
        datasets={"news": {"test": "corpus.csv", "encoding": "cp850", "columns": {"id": "key", "documents": "wire"}}},
        systems={"theirs": {"method": "imported", "files": "theirs.csv", "encoding": "cp850"}},
    )
    project.run(AUDIT, SUMMARIES)

    theirs = project.table("summaries.parquet").query("system == 'theirs'")
    assert dict(zip(theirs.id, theirs.summary, strict=True)) == dict(zip(table.key, outputs, strict=True))
    counts = project.table("audit.csv").set_index(["system", "item"])["count"]
    assert counts["sources", "documents: the column 'wire'"] == 12
    assert counts["sources", "references: the column 'summary'"] == 12
    assert counts["theirs", "summaries: the column 'generated_summary'"] == 12
    assert counts["theirs", "matched by id, in the column 'key'"] == 12
    assert counts["theirs", "markup removed: reasoning block"] == 12


def test_references_given_as_outputs_stop_a_study(project):
    (project.folder / "theirs.txt").write_text("".join(f"{cluster.references[0]}\n" for cluster in stories(24)))
    assert "allow_copies" in project.run(SUMMARIES, succeeds=False).output
