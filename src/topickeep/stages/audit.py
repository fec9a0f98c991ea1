"""What was wrong with the data, what was removed from it, and how much of it the topic model knows."""

from pathlib import Path

from topickeep.io import parquet
from topickeep.io.result_csv import write_csv


def run(out: Path, prepared: Path, flags: Path, summaries: dict[str, Path], vectors: dict[str, Path]) -> None:
    roster = [row for row in parquet.read_roster(prepared) if row.in_limit]
    listed, kept = sum(row.listed_documents for row in roster), sum(row.documents for row in roster)
    empty, flagged = sum(not row.documents for row in roster), parquet.read(flags / "flags.parquet").to_pandas()
    rows: list[tuple[str, str, int, int | None]] = [
        ("sources", "empty clusters", empty, len(roster)),
        ("sources", "empty documents", listed - kept, listed),
        ("sources", "duplicate documents", (flagged.flag == "duplicate").sum(), kept),
        ("sources", "boilerplate documents", (flagged.flag == "boilerplate").sum(), kept),
        ("sources", "flagged clusters", flagged.id.nunique(), len(roster) - empty),
    ]
    for name, folder in {"sources": prepared, **summaries}.items():
        words = parquet.read(vectors[name] / "theta.parquet", "known_words", "content_words").to_pandas()
        if len(words):
            rows.append((name, "content words in the vocabulary", words.known_words.sum(), words.content_words.sum()))
            rows.append((name, "texts with no known word", (words.known_words == 0).sum(), len(words)))
        rows += [
            (name, f"markup removed: {token}", count, None)
            for token, count in parquet.read_markup(folder).most_common()
        ]
    write_csv(out / "audit.csv", rows, ["system", "item", "count", "total"])
    write_csv(out / "flagged_documents.csv", flagged)
