"""The data audit."""

import pandas as pd

from topickeep.report.standings import Results
from topickeep.report.tables.cells import Shown, formatted


def source_audit(results: Results) -> pd.DataFrame:
    """The audit's counts and totals for the source documents, indexed by what was counted."""
    return results["audit"].query("system == 'sources'").set_index("item")


def audit_table(results: Results) -> Shown:
    audit = results["audit"]
    audit = audit[(audit.system == "sources") | (audit["count"] > 0)]
    cells = {
        "Texts": audit.system.tolist(),
        "Item": audit["item"].tolist(),
        "Count": formatted(audit["count"], ",.0f"),
        "Share": formatted(audit["count"] / audit.total, ".1%"),
    }
    caption = "What was read, empty, cut off, flagged or removed, and how many words the topic model knows."
    return Shown(pd.DataFrame(cells), caption)
